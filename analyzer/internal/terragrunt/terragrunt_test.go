package terragrunt_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type files = map[string]string

func newReader(t *testing.T, content files) *terragrunt.Reader {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	top := vfs.Resolve(vfs.Disk{}, vfs.Name(dir))
	return &terragrunt.Reader{Loader: &scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{top}}}, Top: top}
}

// deploy returns a unit, and the root module as Terraform sees it there.
func deploy(t *testing.T, r *terragrunt.Reader, dir string, env terragrunt.Environment) (*terragrunt.Unit, *eval.Module) {
	t.Helper()
	dir = path.Join(r.Top, dir)
	u := r.Unit(dir, env)
	m, err := r.Loader.LoadOverlaid(u.Module, dir, u.Generated)
	if err = errors.Join(u.Err, err); err != nil {
		t.Fatal(dir, err, u.Unresolved)
	}
	top := scope.NewFrames(m, u.Inputs, nil)[0]
	top.Overlay = dir
	return u, eval.NewRoot(top)
}

func ask(t *testing.T, root *eval.Module, text string) eval.Result {
	t.Helper()
	expr, err := syntax.ParseExpression("", []byte(text))
	if err != nil {
		t.Fatal(err.Message)
	}
	return root.Value(expr)
}

func TestAgreesWithTerragrunt(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/units.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for saved, save := range map[string]func(string) string{
		"clean":             func(text string) string { return text },
		"with BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n") },
	} {
		content := files{}
		for _, f := range archive.Files {
			if content[f.Name] = string(f.Data); path.Ext(f.Name) == ".hcl" {
				content[f.Name] = save(string(f.Data))
			}
		}
		r := newReader(t, content)
		for name, want := range content {
			if path.Base(name) != "want.json" {
				continue
			}
			u, root := deploy(t, r, path.Dir(name), terragrunt.Environment{Values: map[string]string{"STAGE": "prod", "EMPTY": ""}})
			seen := root.Value(root.Frame.Module.Outputs["seen"].Attr("value").Expr).Value
			text, _ := ctyjson.SimpleJSONValue{Value: seen.Cty()}.MarshalJSON()
			if got := strings.ReplaceAll(string(text), filepath.ToSlash(vfs.OSPath(r.Top)), "ROOT") + "\n"; got != want || len(u.Unresolved) > 0 {
				t.Errorf("%s, %s:\n got %s %v %v\nwant %s", name, saved, got, seen.Causes(), u.Unresolved, want)
			}
		}
	}
}

const module = `
variable "a" { default = "default" }
variable "b" { default = "default" }
variable "l" {
  type    = list(string)
  default = []
}`

// inPlace returns a repository whose unit u has its code beside it.
func inPlace(t *testing.T, unit string, others files) *terragrunt.Reader {
	t.Helper()
	content := files{"u/main.tf": module, "u/terragrunt.hcl": unit}
	maps.Copy(content, others)
	return newReader(t, content)
}

func TestUnknowns(t *testing.T) {
	const dependency = "dependency \"net\" {\n config_path = \"../vpc\"\n mock_outputs = { id = \"mock\" }\n}\n"
	arguments := func(text string) string {
		return "terraform {\n extra_arguments \"x\" {\n commands = [\"plan\"]\n" + text + "\n}\n}\ninputs = { a = \"a\" }"
	}
	for _, tt := range []struct{ unit, want, unresolved string }{
		{`inputs = { a = run_cmd("touch", "ran"), b = "b" }`, `? "b" []`, "a: run_cmd"},
		{`inputs = { a = try(get_aws_account_id(), "caught") }`, `? "default" []`, "a: get_aws_account_id()"},
		{`inputs = { a = get_env("PATH"), b = get_env("PATH", "unread") }`, `? "unread" []`, "a: the environment variable PATH"},
		{dependency + `inputs = { l = ["x", try(dependency.net.outputs.id, "")] }`, `"default" "default" ["x", (unknown)]`, "l: the outputs of ../vpc"},
		{`inputs = merge({ a = "a" }, yamldecode(sops_decrypt_file("s.yaml")), { b = "b" })`, `? "b" ?`, "a: sops_decrypt_file"},
		{"locals { all = merge(jsondecode(read_tfvars_file(\"no.tfvars\")), { b = \"b\" }) }\ninputs = local.all", `? "b" ?`, "inputs: no.tfvars, which is not in the repository"},
		{"include { path = find_in_parent_folders(\"no.hcl\") }\nterraform { source = \".\" }\ninputs = { a = \"a\" }", `"a" ? ?`, "inputs: no.hcl, which is not in the repository"},
		{`inputs = { a = read_terragrunt_config("../../beyond.hcl", "fallback") }`, `? "default" []`, "a: ../../beyond.hcl, which is not in the repository"},
		{`inputs = { a = try(read_terragrunt_config("../partly.hcl"), {}).locals.known }`, `"k" "default" []`, ""},
		{`inputs = { a = read_terragrunt_config("../loop.hcl").locals.a }`, `? "default" []`, "a: an invalid expression (a cycle of references)"},
		{`inputs = { l = [for i in range(1000) : [for j in range(1000) : j]] }`, `"default" "default" ?`, "l: a value past the limit"},
		{arguments(`required_var_files = ["secret.tfvars"]`), `"a" ? ?`, "extra_arguments.x: secret.tfvars, which is not in the repository"},
		{arguments(`arguments = ["-var=a=${get_env("A")}", "-lock-timeout=${get_env("T")}"]`), `? "default" []`, "a: the environment variable A"},
	} {
		r := inPlace(t, tt.unit, files{
			"partly.hcl": "locals {\n known = \"k\"\n unknown = run_cmd(\"date\")\n}",
			"loop.hcl":   `locals { a = read_terragrunt_config("loop.hcl") }`,
		})
		u, root := deploy(t, r, "u", terragrunt.Environment{})
		var got, unresolved []string
		for _, name := range []string{"a", "b", "l"} {
			if v := ask(t, root, "var."+name).Value; v.Kind() == value.Unknown {
				got = append(got, "?")
			} else {
				got = append(got, v.String())
			}
		}
		for _, each := range u.Unresolved {
			unresolved = append(unresolved, each.Part+": "+each.Cause.String())
		}
		if all := strings.Join(unresolved, "; "); strings.Join(got, " ") != tt.want || !strings.Contains(all, tt.unresolved) || (tt.unresolved == "") != (all == "") {
			t.Errorf("%s\n got %s; %s\nwant %s; %s", tt.unit, got, all, tt.want, tt.unresolved)
		}
	}
}

// An unknown is the same in two revisions only if all that goes into it is.
func TestIdentityOfUnknowns(t *testing.T) {
	dependency := func(label, dir string) string {
		return fmt.Sprintf("dependency %q { config_path = %q }\ninputs = { a = dependency.%[1]s.outputs.id }", label, dir)
	}
	generated := func(command string) string {
		return "generate \"g\" {\n path = \"g.tf\"\n contents = \"locals { g = \\\"x-${run_cmd(\"" + command + "\")}\\\" }\"\n}"
	}
	for name, tt := range map[string]struct {
		old, now files
		same     bool
	}{
		"a renamed dependency": {files{"u/terragrunt.hcl": dependency("x", "../vpc")}, files{"u/terragrunt.hcl": dependency("y", "../vpc/")}, true},
		"another dependency":   {files{"u/terragrunt.hcl": dependency("x", "../vpc")}, files{"u/terragrunt.hcl": dependency("x", "../net")}, false},
		"the same secrets":     {files{"u/s.yaml": "1"}, files{"u/s.yaml": "1"}, true},
		"other secrets":        {files{"u/s.yaml": "1"}, files{"u/s.yaml": "2"}, false},
		"another default":      {files{}, files{"u/main.tf": `variable "a" { default = "other" }`}, false},
		"the same generated":   {files{"u/terragrunt.hcl": generated("a")}, files{"u/terragrunt.hcl": generated("a")}, true},
		"another generated":    {files{"u/terragrunt.hcl": generated("a")}, files{"u/terragrunt.hcl": generated("b")}, false},
	} {
		var ids []value.ID
		for _, side := range []files{tt.old, tt.now} {
			_, root := deploy(t, inPlace(t, `inputs = yamldecode(sops_decrypt_file("s.yaml"))`, side), "u", terragrunt.Environment{})
			v := ask(t, root, "var.a").Value
			if root.Frame.Module.Locals["g"] != nil {
				v = ask(t, root, "local.g").Value
			}
			if ids = append(ids, new(value.Identifier).ID(v)); v.Known() {
				t.Errorf("%s: %s is known", name, v)
			}
		}
		if (ids[0] == ids[1]) != tt.same || ids[0].Vague {
			t.Errorf("%s: the identities are %v", name, ids)
		}
	}
}

func TestOpenEnvironment(t *testing.T) {
	r := inPlace(t, `inputs = { a = get_env("A", "x"), b = try(get_env("B"), "y") }`, nil)
	if _, root := deploy(t, r, "u", terragrunt.Environment{}); ask(t, root, "[var.a, var.b]").Value.String() != `["x", "y"]` {
		t.Error("the defaults are not assumed")
	}
	if _, root := deploy(t, r, "u", terragrunt.Environment{Open: true}); ask(t, root, "var.a").Value.Known() || ask(t, root, "var.b").Value.Known() {
		t.Error("a default is taken in an open environment")
	}
}

func TestReadsAndSources(t *testing.T) {
	r := newReader(t, files{
		"m/main.tf": module, "root.hcl": "locals { l = yamldecode(file(\"l.yaml\")) }\ninputs = { l = local.l, b = \"b\" }", "l.yaml": "[x]", "other.hcl": "",
		"live/u/terragrunt.hcl": "include { path = find_in_parent_folders(\"root.hcl\") }\nterraform { source = \"../../m\" }",
		"live/u/data/a.txt":     "", "live/u/README.md": "", "live/u/below/v/terragrunt.hcl": "",
	})
	u, root := deploy(t, r, "live/u", terragrunt.Environment{})
	var got []string
	for _, name := range u.Reads {
		got = append(got, vfs.Rel(r.Top, name))
	}
	if want := []string{"l.yaml", "live/root.hcl", "live/u/data", "live/u/terragrunt.hcl", "root.hcl"}; !slices.Equal(got, want) {
		t.Errorf("it reads %q, want %q", got, want)
	}
	got = nil
	for _, source := range ask(t, root, "var.l").Sources() {
		got = append(got, source.Name+"@"+path.Base(source.Range.Filename))
	}
	if want := []string{"var.l@root.hcl", "inputs.l@root.hcl", "the type of var.l@main.tf", "local.l@root.hcl", "@l.yaml"}; !slices.Equal(got, want) {
		t.Errorf("the sources are %q, want %q", got, want)
	}
}

func TestCode(t *testing.T) {
	for source, want := range map[string]string{
		`"../m"`: "m", `"..//m/"`: "m", `"sub"`: "u/sub", `"file://${get_repo_root()}/m"`: "m", `null`: "u",
		`"git::..//m?ref=v1"`: "remote", `"tfr:///org/vpc/aws?version=1.0.0"`: "remote", `"github.com/org/mods//m"`: "remote",
		`"git::https://me:${get_env("TOKEN")}@git.invalid/mods.git//m?ref=${get_env("REF")}"`: "remote",
		`"git::https://git.invalid/mods.git//${get_env("M")}"`:                                "", `get_env("SOURCE")`: "",
		`"../absent"`: "", `"../.."`: "", `"../${get_env("M")}"`: "",
	} {
		r := newReader(t, files{"m/main.tf": "", "u/sub/main.tf": "", "u/terragrunt.hcl": "terraform { source = " + source + " }"})
		code := r.Code(path.Join(r.Top, "u"), terragrunt.Environment{})
		got := vfs.Rel(r.Top, code.Module)
		if code.Remote != "" {
			got += "remote"
		}
		if got != want || (code.Doubt != nil) != (want == "") {
			t.Errorf("%s leads to %q with the doubt %v, want %q", source, got, code.Doubt, want)
		}
	}
}

func TestBrokenFiles(t *testing.T) {
	const includes = `include { path = "../root.hcl" }`
	for broken, r := range map[string]*terragrunt.Reader{
		"terragrunt.hcl": inPlace(t, "inputs = {", nil),
		"root.hcl":       inPlace(t, includes, files{"root.hcl": "inputs = " + strings.Repeat("[", 100_000)}),
	} {
		err, ok := errors.AsType[*fs.PathError](r.Unit(path.Join(r.Top, "u"), terragrunt.Environment{}).Err)
		if !ok || path.Base(err.Path) != broken || errors.Is(err, scope.ErrLimit) != (broken == "root.hcl") {
			t.Errorf("with a broken %s the error is %v", broken, err)
		}
	}
}

func TestReadsOtherUnits(t *testing.T) {
	for text, want := range map[string]bool{
		`include { path = find_in_parent_folders() }`:                           false,
		`include { path = "${get_repo_root()}/common/app.hcl" }`:                false,
		`inputs = read_terragrunt_config(find_in_parent_folders("env.hcl"))`:    false,
		`# see "../vpc/terragrunt.hcl"`:                                         false,
		`include { path = "../vpc/terragrunt.hcl" }`:                            true,
		`inputs = read_terragrunt_config("../vpc")`:                             true,
		`inputs = read_terragrunt_config("${local.name}.hcl")`:                  true,
		`inputs = read_terragrunt_config(find_in_parent_folders("vpc/${a.b}"))`: true,
	} {
		if r := inPlace(t, text, nil); r.ReadsOtherUnits(path.Join(r.Top, "u", terragrunt.UnitFile)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
