package deploy_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// files maps names to text, in which «OLD¦NEW» marks what a change edits. A file that is
// empty on one side does not exist there.
type files = map[string]string

var edits = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)

// write lays out one side in dir.
func write(t testing.TB, dir string, content files, side string) {
	t.Helper()
	for name, text := range content {
		name = filepath.Join(dir, name)
		err := os.RemoveAll(name)
		if text = edits.ReplaceAllString(text, side); text != "" {
			err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func tempDir(t testing.TB) string {
	t.Helper()
	return vfs.OSPath(vfs.Resolve(vfs.Disk{}, vfs.Name(t.TempDir())))
}

func snapshot(t *testing.T, fsys vfs.FS, dir, workspace string) *deploy.Snapshot {
	t.Helper()
	top := vfs.Name(dir)
	fence := vfs.Fence{Roots: []string{top}}
	return deploy.NewSnapshot(t.Context(), deploy.Options{
		Loader: &scope.Loader{FS: fsys, Fence: fence}, Config: &config.Set{FS: fsys, Fence: fence}, Top: top, Workspace: workspace,
	})
}

// describe returns a deployment's name, with the base names of its var files if it has several.
func describe(d *deploy.Deployment) string {
	text := d.Name
	if names := d.VarFiles(); len(names) > 1 {
		for i := range names {
			names[i] = strings.TrimSuffix(filepath.Base(names[i]), ".tfvars")
		}
		text += "(" + strings.Join(names, "+") + ")"
	}
	if d.Workspace != "" && !strings.HasSuffix(d.Name, d.Workspace) {
		text += "@" + d.Workspace
	}
	if d.Sample {
		text += "(sample)"
	}
	if d.Source == deploy.Library {
		text += "(library)"
	}
	return text
}

const (
	resource = "resource \"r\" \"x\" {}\n"
	provider = "provider \"aws\" {}\n"
	required = "variable \"a\" {}\nvariable \"b\" {}\n"
	optional = "variable \"a\" { default = 0 }\nvariable \"b\" { default = 0 }\n"
)

func call(source string) string { return fmt.Sprintf("module \"m\" {\n  source = %q\n}\n", source) }

func local(expr string) string { return "locals {\n  x = " + expr + "\n}\n" }

func TestList(t *testing.T) {
	const table = "{ dev = 1, prod = 2 }"
	for _, c := range []struct {
		name            string
		content         files
		workspace, want string
	}{
		{"a root", files{"main.tf": optional, "terraform.tfvars": "a = 1", "x.auto.tfvars": "b = 1"}, "", "."},
		{"a called module", files{"app/main.tf": call("../lib"), "lib/main.tf": resource}, "", "app"},
		{"a call in a comment", files{"app/main.tf": "# " + strings.ReplaceAll(call("../lib"), "\n", " "), "lib/main.tf": resource}, "", "app lib"},
		{"a computed call", files{"app/main.tofu": local(`"../lib"`) + "module \"m\" {\n  source = local.x\n}\n", "lib/main.tf": resource}, "", "app"},
		{"called and applied", files{"app/main.tf": call("../lib"), "lib/main.tf": "terraform {\n  backend \"s3\" {}\n}\n"}, "", "app lib"},
		{"nothing calls it", files{"modules/x/main.tf": resource}, "", ""},
		{"published", files{"main.tf": resource, "examples/a/main.tf": call("../..")}, "", "examples/a(sample)"},
		{"a root with a test", files{"main.tf": provider, "tests/a/main.tf": call("../..")}, "", ". tests/a(sample)"},
		{"excluded", files{"a/main.tf": resource, "b/main.tf": resource, ".tfsteady.hcl": `exclude = ["b"]`}, "", "a"},

		{"var files", files{"main.tf": optional, "dev.tfvars": "a = 1", "prod.tfvars.json": `{"a": 2}`}, "", ". dev.tfvars prod.tfvars.json"},
		{"no root without them", files{"main.tf": required, "dev.tfvars": "a = 1", "prod.tfvars": "a = 2"}, "", "dev.tfvars prod.tfvars"},
		{
			"samples", files{"main.tf": required, "example.tfvars": "a = 1", "prod.sample.tfvars": "a = 1", "tests/x.tfvars": "a = 1", "example.com.tfvars": "a = 1"},
			"", "example.com.tfvars",
		},
		{"backend settings", files{"main.tf": `variable "region" {}`, "backend.tfvars": "region = 1\nbucket = 1"}, "", "."},
		{
			"layers", files{"main.tf": required, "common.tfvars": "a = 1", "dev.tfvars": "b = 1", "prod.tfvars": "b = 2", "prod.secrets.tfvars": "a = 2"},
			"", "dev.tfvars(common+dev) prod.tfvars(common+prod+prod.secrets)",
		},
		{
			"a layer that all need", files{"main.tf": required, "account.tfvars": "a = 1", "dev.tfvars": "b = 1", "prod.tfvars": "b = 2"},
			"", "dev.tfvars(account+dev) prod.tfvars(account+prod)",
		},
		{
			"a stage that has only its layer", files{"main.tf": optional, "dev/common.tfvars": "a = 1", "dev/x.tfvars": "b = 1", "prod/common.tfvars": "a = 2"},
			"", ". dev/x.tfvars(common+x) prod/common.tfvars",
		},
		{"only named like a layer", files{"main.tf": required, "shared.tfvars": "a = 1", "prod.tfvars": "a = 2"}, "", "prod.tfvars shared.tfvars"},
		{
			"a folder for each stage", files{"main.tf": required, "dev/x.tfvars": "a = 1", "dev/y.tfvars": "b = 1", "prod/x.tfvars": "a = 1", "prod/y.tfvars": "b = 1"},
			"", "dev/x.tfvars(x+y) prod/x.tfvars(x+y)",
		},
		{"beside the root", files{"tf/main.tf": required, "envs/prod.tfvars": "a = 1"}, "", "tf:../envs/prod.tfvars"},
		{
			"named after a root", files{"dev/main.tf": required, "prod/main.tf": required, "vars/dev.tfvars": "a = 1", "vars/prod.tfvars": "a = 1"},
			"", "dev:../vars/dev.tfvars prod:../vars/prod.tfvars",
		},
		{
			"shared between roots", files{"x/main.tf": `variable "a" {}`, "y/main.tf": `variable "b" {}`, "prod.tfvars": "a = 1\nb = 1"},
			"", "x:../prod.tfvars y:../prod.tfvars",
		},
		{"of no root", files{"main.tf": optional, "prod.tfvars": "c = 1"}, "", ". stray:prod.tfvars"},

		{"a table", files{"main.tf": local(table + "[terraform.workspace]")}, "", "dev prod"},
		{"a named workspace", files{"main.tf": local(table + "[terraform.workspace]")}, "qa", "qa"},
		{"through a local value", files{"main.tf": local(`"app-${terraform.workspace}"`) + `output "o" { value = { app-dev = 1, other = 2 }[local.x] }`}, "", "dev"},
		{"in a child", files{"main.tf": call("./m"), "m/main.tf": local(table + "[terraform.workspace]")}, "", "dev prod"},
		{"in a tfvars file", files{"main.tf": required + local("var.a[terraform.workspace]"), "terraform.tfvars": "a = " + table}, "", "dev prod"},
		{"with a fallback", files{"main.tf": local("lookup(" + table + ", terraform.workspace, 0)")}, "", "default dev prod"},
		{"only compared", files{"main.tf": local(`terraform.workspace == "default" ? 0 : 1`)}, "", "any-other-workspace default"},
		{"a table and a comparison", files{"main.tf": local("[lookup(" + table + `, terraform.workspace, 0), terraform.workspace != "qa"]`)}, "", "default dev prod qa"},
		{"compared in vain", files{"main.tf": local("[" + table + `[terraform.workspace], terraform.workspace == "qa"]`)}, "", "dev prod"},
		{"under another's name", files{"main.tf": local(table + `[terraform.workspace == "default" ? "dev" : terraform.workspace]`)}, "", "default dev prod"},
		{"in a list", files{"main.tf": local(`contains(["a", "b"], terraform.workspace)`)}, "", "a b default"},
		{"by a prefix", files{"main.tf": local(`[startswith(terraform.workspace, "p"), terraform.workspace == "dev"]`)}, "", "default dev ."},
		{"by a prefix, within a table", files{"main.tf": local("[" + table + `[terraform.workspace], startswith(terraform.workspace, "p")]`)}, "", "dev prod"},
		{"by a prefix, into a table", files{"main.tf": local(table + `[startswith(terraform.workspace, "pr-") ? "dev" : terraform.workspace]`)}, "", "dev prod ."},
		{
			"compared in a child", files{
				"main.tf":   local("terraform.workspace") + "module \"m\" {\n  source = \"./m\"\n  a = local.x\n}\n",
				"m/main.tf": optional + local(`var.a == "prod"`),
			}, "", "default prod",
		},
		{
			"stages times regions", files{"main.tf": required, "env/dev.tfvars": "a = 1", "env/prod.tfvars": "a = 2", "eu.tfvars": "b = 1", "us.tfvars": "b = 2"},
			"", "env/dev.tfvars+eu.tfvars(dev+eu) env/dev.tfvars+us.tfvars(dev+us) env/prod.tfvars+eu.tfvars(prod+eu) env/prod.tfvars+us.tfvars(prod+us)",
		},
		{
			"stages that set different variables", files{"main.tf": required, "dev.tfvars": "a = 1", "prod.tfvars": "a = 2", "qa.tfvars": "b = 1", "uat.tfvars": "b = 2"},
			"", "dev.tfvars prod.tfvars qa.tfvars uat.tfvars",
		},
		{
			"a stage's file in its folder", files{"main.tf": required, "prod/prod.tfvars": "a = 1", "prod/eu.tfvars": "b = 1", "prod/us.tfvars": "b = 2"},
			"", "prod/eu.tfvars(prod+eu) prod/us.tfvars(prod+us)",
		},
		{"not shown", files{"main.tf": local(`"app-${terraform.workspace}"`)}, "", "."},
		{
			"files", files{"main.tf": local(`file("${path.module}/envs/${terraform.workspace}.yaml")`), "envs/a.yaml": "1", "envs/b.yaml": "1", "envs/c.txt": "1"},
			"", "a b",
		},
		{"folders", files{"main.tf": resource, "terraform.tfstate.d/a/terraform.tfstate": "{}", "terraform.tfstate": "{}"}, "", "a default"},
		{
			"var files named after them", files{"main.tf": optional + local(table+"[terraform.workspace]"), "dev.tfvars": "a = 1", "prod.tfvars": "a = 2"},
			"", "dev.tfvars@dev prod.tfvars@prod",
		},
		{"one without a var file", files{"main.tf": required + local(table+"[terraform.workspace]"), "dev.tfvars": "a = 1"}, "", "dev.tfvars@dev prod"},
		{"one of them named", files{"main.tf": optional + local(table+"[terraform.workspace]"), "dev.tfvars": "a = 1", "prod.tfvars": "a = 2"}, "dev", "dev.tfvars@dev"},

		{
			"declared", files{
				"app/main.tf": optional, "app/x.tfvars": "a = 1", "app/y.tfvars": "a = 1", "app/z.tfvars": "a = 1", "other/main.tf": resource,
				".tfsteady.hcl": "deployment \"live\" {\n  dir = \"app\"\n  var_files = [\"y.tfvars\", \"x.tfvars\"]\n  workspace = \"w\"\n}\n",
			}, "", "live(y+x)@w other",
		},
		{
			"a unit", files{"modules/x/main.tf": "terraform {\n  backend \"s3\" {}\n}\n", "live/a/terragrunt.hcl": `terraform { source = "../../modules//x" }`},
			"", "live/a",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := tempDir(t)
			write(t, dir, c.content, "")
			s := snapshot(t, vfs.Disk{}, dir, c.workspace)
			var got []string
			for _, d := range s.Under(s.Top) {
				got = append(got, describe(d))
			}
			for _, name := range s.Strays() {
				got = append(got, "stray:"+vfs.Rel(s.Top, name))
			}
			if err := s.CheckConfig(); err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}

func TestVarFilesBesideLinkedVariables(t *testing.T) {
	dir := tempDir(t)
	write(t, dir, files{"inputs.tf": `variable "a" {}`, "app/main.tf": `resource "t" "x" {}`, "tfvars/prod.tfvars": "a = 1"}, "$2")
	if err := os.Symlink("../inputs.tf", filepath.Join(dir, "app", "inputs.tf")); err != nil {
		t.Skip(err)
	}
	all := snapshot(t, vfs.Disk{}, dir, "").Of(vfs.Name(filepath.Join(dir, "app")))
	if len(all) != 1 || describe(all[0]) != "app:../tfvars/prod.tfvars" {
		t.Errorf("got %v", all)
	}
}

func TestPrecedenceOfDeclaredInputs(t *testing.T) {
	dir := tempDir(t)
	code := "output \"o\" { value = \"${var.a} ${var.b} ${var.c} ${var.d} ${var.e} ${terraform.workspace}\" }\n"
	for _, name := range "abcde" {
		code += fmt.Sprintf("variable \"%c\" { default = \"default\" }\n", name)
	}
	write(t, dir, files{
		"main.tofu": code, "terraform.tfvars": "a = \"auto\"\nb = \"auto\"\nc = \"auto\"", "x.tfvars": "a = \"file\"\nb = \"file\"",
		".tfsteady.hcl": `deployment "live" {
  dir       = "."
  var_files = ["x.tfvars"]
  vars      = { a = "vars" }
  env       = { TF_VAR_c = "env", TF_VAR_d = "env", TF_WORKSPACE = "blue" }
}`,
	}, "")
	s := snapshot(t, vfs.Disk{}, dir, "")
	tree, err := s.Of(s.Top)[0].Load()
	if err != nil {
		t.Fatal(err)
	}
	root := tree.Root()
	got := root.Value(root.Frame.Module.Outputs["o"].Attr("value").Expr).Value.Text()
	if want := "vars file auto env default blue"; got != want || tree.Tool != deploy.OpenTofu {
		t.Errorf("got %q with %s, want %q with OpenTofu", got, tree.Tool, want)
	}
}

func TestFaultsInADeploymentBlock(t *testing.T) {
	for body, want := range map[string]string{
		``:                                     "needs dir",
		`dir = "/srv"`:                         "relative path",
		"dir = \".\"\nvar_file = []":           `unknown key "var_file"`,
		"dir = \".\"\nvar_files = \"a\"":       "list of paths",
		"dir = \".\"\nvars = { a = file(1) }":  "must be a literal",
		"dir = \".\"\nenv = { A = [] }":        "quoted string",
		"dir = \".\"\n}\ndeployment \"a\" {\n": "has a block already",
	} {
		dir := tempDir(t)
		write(t, dir, files{".tfsteady.hcl": "deployment \"a\" {\n" + body + "\n}\n"}, "")
		err := cmp.Or(snapshot(t, vfs.Disk{}, dir, "").CheckConfig(), errors.New("no error"))
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", body, err, want)
		}
	}
}
