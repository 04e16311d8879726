package shift_test

import (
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
		{"csv elsewhere", files{"tf/main.tf": root(`l = csvdecode(file("../l.csv"))`, counted)["main.tf"], "l.csv": "name\na\n«¦n\n»b"}, shifted},
		{
			"fileset", files{"tf/main.tf": root(`l = tolist(fileset("../users", "*"))`, counted)["main.tf"], "users/a": "1", "users/b": "«¦2»", "users/c": "3"},
			shifted,
		},
		{
			"every caller", files{"m/main.tf": overLocal, "a/main.tf": block(`module "a"`, `source = "../m"`), "b/main.tf": block(`module "b"`, `source = "../m"`)},
			"module.a.r.x[1]>module.a.r.x[2]\nmodule.b.r.x[1]>module.b.r.x[2]",
		},
		{
			"other callers", files{
				"m/main.tf": "variable \"on\" {}\n" + root(`l = [for v in [«¦"n", »"a"] : v if contains(var.on, v)]`, counted)["main.tf"],
				"main.tf":   block(`module "m"`, `source = "./m"; on = []`),
			},
			"notice: this change may shift the instances of r.x for callers...",
		},
	})
	check(t, []scenario{
		{"named", files{"main.tf": overVariable, "prod.tfvars": inserted}, shifted},
		{"named and new", files{"main.tf": overVariable, "prod.tfvars": `«¦l = ["a", "z"]»`}, "notice: the base does not hold..."},
	}, "--var-file", "prod.tfvars")
	check(t, []scenario{{"another root", files{"a/main.tf": overLocal, "b/main.tf": overVariable}, ""}}, "b")
	check(t, []scenario{{"the caller of a file", files{"m/main.tf": overLocal, "main.tf": block(`module "m"`, `source = "./m"`)}, "module.m.r.x[1]>..."}}, "m/main.tf")
}

func TestInstalledModules(t *testing.T) {
	call := func(version, l string) files {
		return files{"main.tf": block(`module "v"`, `source = "acme/vpc/aws"; version = "`+version+`"; name = "«p¦q»"; `+l)}
	}
	installed := files{
		".terraform/modules/v/main.tf": "«¦variable \"name\" {}\n" + overVariable + "»",
		".terraform/modules/modules.json": `«¦{"Modules": [{"Key": "", "Source": "", "Dir": "."},
			{"Key": "v", "Source": "example.com/acme/vpc/aws", "Version": "1.2.0", "Dir": ".terraform/modules/v"}]}»`,
	}
	check(t, []scenario{
		{"installed", with(with(call("~> 1.0", inserted), installed), files{".gitignore": ".terraform"}), "module.v.r.x[1]>module.v.r.x[2]"},
		{"not ignored", with(call("~> 1.0", inserted), installed), "module.v.r.x[1]>module.v.r.x[2]"},
		{"absent", call("~> 1.0", inserted), "notice: cannot tell whether the change to l shifts instances inside module.v: its source is not in..."},
		{"absent, and only a string changes", call("~> 1.0", `l = ["a"]`), ""},
		{"outdated", with(call("2.0.0", inserted), installed), "notice: ...another source or version..."},
		{"upgraded", with(call("«~> 1.0¦1.2.0»", inserted), installed), "notice: ...its source or version has changed"},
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

func TestText(t *testing.T) {
	const long = "l = [\n  \"a\",\n«  \"gone\",\n¦»  \"b\",\n]"
	product := func(p, l string) files {
		return root(p+"; "+l, `for_each = { for i, v in setproduct(local.p, local.l) : i => v }; a = each.value`)
	}
	secret := block(`variable "l"`, `sensitive = true; default = ["hunter1", «¦"hunter2", »"hunter3"]`)
	for name, c := range map[string]struct {
		files      files
		want, lack []string
	}{
		"insertion": {
			root(`other = «1¦2»; `+inserted, counted+"; b = local.other"),
			[]string{`adding "n" moves 1 of the 2 instances of r.x`, "main.tf:3:13", `[1] was "b", becomes "n"`, "end of the list", "run this here", "tfsteady migrate r.x --base HEAD\n"},
			nil,
		},
		"removal": {root(long, counted), []string{`removing "gone"`, "main.tf:4:3", `[2] was "b" and is destroyed`}, []string{"end of the list"}},
		"line endings converted": {
			files{"main.tf": overVariable, "terraform.tfvars": "l = [«¦\r»\n\"a\",«¦\r»\n«\"gone\",\n¦»\"b\",«¦\r»\n]"},
			[]string{"terraform.tfvars:3:1"},
			nil,
		},
		"sorted":        {root(`l = sort(["a", «¦"b", »"c"])`, counted), nil, []string{"end of the list"}},
		"first factor":  {product(`p = ["p", «¦"n", »"q"]`, `l = ["a", "b"]`), []string{"end of the list"}, nil},
		"second factor": {product(`p = ["p", "q"]`, inserted), []string{`["1"] was ("p", "b"), becomes ("p", "n")`}, []string{"end of the list"}},
		"environment": {
			files{"tf/main.tf": overVariable, "tf/my envs/prod.tfvars": "token = \"hunter\"\n" + inserted},
			[]string{"(with tf/my envs/prod.tfvars)", "prod.tfvars:2:11", "run this in tf", "--var-file 'my envs/prod.tfvars'"},
			nil,
		},
		"rewrite": {
			root(`l = ["a"]`, `«count = 1¦for_each = toset(local.l)»; a = «local.l[0]¦each.key»`),
			[]string{"changing count to for_each", "main.tf:5:", "from = r.x[0]", `to   = r.x["a"]`},
			nil,
		},
		"sensitive": {root("l = var.l", counted, secret), []string{"adding an element", "main.tf:10:"}, []string{"hunter"}},
		"sensitive in the child": {
			files{"m/main.tf": root("l = var.l", counted, block(`variable "l"`, "sensitive = true"))["main.tf"], "main.tf": block(`module "m"`, `source = "./m"; l = [«¦"hunter2", »"hunter3"]`)},
			[]string{"adding an element"},
			[]string{"hunter"},
		},
		"sensitive field": {
			root(`l = [«¦{ name = "n", k = sensitive("hunter1") }, »{ name = "a", k = sensitive("hunter2") }]`, counted),
			[]string{`adding "n"`},
			[]string{"hunter"},
		},
		"ignored on the block": {
			files{"main.tf": strings.Replace(overVariable, "resource", "# tfsteady:ignore instance-shift  cattle\nresource", 1), "terraform.tfvars": inserted},
			[]string{"no findings", "1 finding ignored"},
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.files)
			out := run(t)
			for _, want := range c.want {
				if !strings.Contains(out, want) {
					t.Errorf("the output lacks %q:\n%s", want, out)
				}
			}
			for _, unwanted := range c.lack {
				if !strings.Contains(out, "error[instance-shift]") || strings.Contains(out+run(t, "--format", "json"), unwanted) {
					t.Errorf("want a finding without %q:\n%s", unwanted, out)
				}
			}
		})
	}
}
