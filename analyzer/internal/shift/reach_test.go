package shift_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

var (
	overVariable = block(`variable "l"`, `default = ["z"]`) + block(`resource "r" "x"`, "count = length(var.l); a = var.l[count.index]")
	overLocal    = root(inserted, counted)["main.tf"]
)

func TestInputs(t *testing.T) {
	const shifted = "r.x[1]>r.x[2]"
	check(t, []scenario{
		{"auto-loaded", files{"main.tf": overVariable, "a.auto.tfvars": inserted}, shifted},
		{"environment below", files{"main.tf": overVariable, "envs/prod.tfvars": inserted, "envs/dev.tfvars": `l = ["b"]`}, shifted},
		{"environment beside", files{"tf/main.tf": overVariable, "envs/prod/terraform.tfvars": inserted}, shifted},
		{"new environment", files{"main.tf": overVariable, "prod.tfvars": `«¦l = ["a", "z"]»`}, ""},
		{"environment of no module", files{"main.tf": overVariable, "prod.tfvars": `k = [«1¦2»]`}, "notice: ...no root module declares..."},
		{
			"ignored", files{"main.tf": overVariable + "«¦locals {}\n»" + block("locals", "k = «1¦2»"), ".gitignore": "*.tfvars", "terraform.tfvars": `«¦l = ["a", "z"]»`},
			"notice: git does not hold this file...",
		},
		{"default that is overridden", files{"main.tf": strings.Replace(overVariable, `"z"`, `«¦"n", »"z"`, 1), "terraform.tfvars": `l = ["z"]`}, ""},
		{"yaml", with(root(`l = yamldecode(file("${path.module}/data/l.yaml"))`, counted), files{"data/l.yaml": "- a\n«¦- n1\n»- b"}), shifted},
		{"absolute path", with(root(`l = jsondecode(file(pathexpand("${abspath(path.module)}/l.json")))`, counted), files{"l.json": `["a", «¦"n", »"b"]`}), shifted},
		{"csv elsewhere", files{"tf/main.tf": root(`l = csvdecode(file("../l.csv"))`, counted)["main.tf"], "l.csv": "name\na\n«¦n\n»b"}, shifted},
		{
			"fileset", files{"tf/main.tf": root(`l = tolist(fileset("../users", "*"))`, counted)["main.tf"], "users/a": "1", "users/b": "«¦2»", "users/c": "3"},
			shifted,
		},
		{
			"every caller", files{"m/main.tf": overLocal, "a/main.tf": block(`module "a"`, `source = "../m"`), "b/main.tf": block(`module "b"`, `source = "../m"`)},
			"module.a.r.x[1]>module.a.r.x[2] module.b.r.x[1]>module.b.r.x[2]",
		},
	})
	check(t, []scenario{
		{"named", files{"main.tf": overVariable, "prod.tfvars": inserted}, shifted},
		{"named and new", files{"main.tf": overVariable, "prod.tfvars": `«¦l = ["a", "z"]»`}, "notice: the base does not hold..."},
	}, "--var-file", "prod.tfvars")
	check(t, []scenario{{"another root", files{"a/main.tf": overLocal, "b/main.tf": overVariable}, ""}}, "b")
	check(t, []scenario{{"the caller of a file", files{"m/main.tf": overLocal, "main.tf": block(`module "m"`, `source = "./m"`)}, "module.m.r.x[1]>..."}}, "m/main.tf")
}

func TestUnchangedEnvironments(t *testing.T) {
	prefixed := func(variable string) string {
		return block(`variable "v"`, variable) + root(`l = concat([«¦"n"»], var.v)`, counted)["main.tf"]
	}
	byName := "variable \"env\" {}\n" + root(`l = yamldecode(file("${var.env}.yaml"))`, counted)["main.tf"]
	many := files{"main.tf": prefixed("default = []")}
	for n := range 40 {
		many[fmt.Sprint(n, ".tfvars")] = "v = []"
	}
	check(t, []scenario{
		{"each", files{"main.tf": prefixed(""), "envs/a.tfvars": `v = ["a"]`, "envs/b.tfvars": `v = ["a", "b"]`}, "r.x[0]>r.x[1] r.x[1]>r.x[2]"},
		{"alike", files{"main.tf": prefixed(""), "a.tfvars": `v = ["a"]`, "b.tfvars": `v = ["b"]`}, "r.x[0]>r.x[1]"},
		{"empty default", files{"main.tf": prefixed("default = []"), "prod.tfvars": `v = ["a"]`}, "r.x[0]>r.x[1]"},
		{"beside", files{"tf/main.tf": prefixed(""), "envs/prod.tfvars": `v = ["a"]`}, "r.x[0]>r.x[1]"},
		{"of another root", files{"a/main.tf": prefixed("default = []"), "b/main.tf": `variable "v" {}`, "b/prod.tfvars": `v = ["a"]`}, ""},
		{"ignored", files{"main.tf": prefixed("default = []"), ".gitignore": "*.tfvars", "p.tfvars": `v = ["a"]`}, "r.x[0]>r.x[1]\nnotice: git does not hold..."},
		{"an example", files{"main.tf": prefixed("default = []"), "example.tfvars": `v = ["a"]`}, ""},
		{"defaults that cannot be applied", files{"main.tf": prefixed(`default = ["a"]`) + `variable "env" {}`, "prod.tfvars": "env = 1\nv = []"}, ""},
		{"chooses a file", files{"main.tf": byName, "p.yaml": "«¦- n1\n»- a", "p.tfvars": `env = "p"`}, "r.x[0]>r.x[1]"},
		{"no file is chosen", files{"main.tf": byName, "p.yaml": "«¦- n1\n»- a"}, "notice: cannot tell ... var.env, which has no value..."},
		{"another kind of file", files{"main.tf": byName, "p.yaml": "- a", "README.md": "«a¦b»"}, ""},
		{"many", many, ""},
	})
	check(t, []scenario{
		{"another is named", files{"main.tf": prefixed(""), "a.tfvars": `v = []`, "b.tfvars": `v = ["b"]`}, ""},
	}, "--var-file", "a.tfvars")
}

func TestInstalledModules(t *testing.T) {
	call := func(version, l string) files {
		return files{"main.tf": block(`module "v"`, `source = "acme/vpc/aws"; version = "`+version+`"; name = "«p¦q»"; `+l)}
	}
	installed := files{
		".terraform/modules/v/main.tf": "«¦variable \"name\" {}\n" + overVariable + "»",
		".terraform/modules/modules.json": `«¦{"Modules": [{"Key": "", "Source": "", "Dir": "."},
			{"Key": "v", "Source": "registry.terraform.io/acme/vpc/aws", "Version": "1.2.0", "Dir": ".terraform/modules/v"}]}»`,
	}
	check(t, []scenario{
		{"installed", with(with(call("~> 1.0", inserted), installed), files{".gitignore": ".terraform"}), "module.v.r.x[1]>module.v.r.x[2]"},
		{"not ignored", with(call("~> 1.0", inserted), installed), "module.v.r.x[1]>module.v.r.x[2]"},
		{"absent", call("~> 1.0", inserted), "notice: cannot tell what changing l and name does inside module.v: its source is not in..."},
		{"absent, and only a string changes", call("~> 1.0", `l = ["a"]`), "notice: cannot tell what changing name does..."},
		{"outdated", with(call("2.0.0", inserted), installed), "notice: ...another source or version..."},
		{"upgraded", with(call("«~> 1.0¦1.2.0»", inserted), installed), "notice: cannot tell what the new source or version of module.v..."},
		{
			"a counted call that is absent", root(inserted, "", block(`module "v"`, `source = "acme/vpc/aws"; `+counted)),
			"module.v[1]>module.v[2]",
		},
	})
}

func TestUnreadableValues(t *testing.T) {
	enter(t, files{"main.tf": overLocal + strings.NewReplacer(`"z"`, `«¦"n", »"z"`, `"x"`, `"y"`).Replace(overVariable)})
	if err := os.Symlink("absent", "terraform.tfvars"); err != nil {
		t.Skip(err)
	}
	if got := summary(t); !strings.HasPrefix(got, "r.x[1]>r.x[2]\nnotice: ") || strings.Contains(got, "r.y[") {
		t.Errorf("got %q", got)
	}
}

func TestMovedRoot(t *testing.T) {
	enter(t, files{"old/main.tf": overLocal + "# " + strings.Repeat("unchanged ", 20)})
	if err := os.Rename("old", "new"); err != nil {
		t.Fatal(err)
	}
	git(t, "add -A")
	if got := summary(t); got != "r.x[1]>r.x[2]" {
		t.Errorf("got %q", got)
	}
}
