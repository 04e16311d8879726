package migrate_test

import (
	"maps"
	"strings"
	"testing"
)

func TestTerragruntUnits(t *testing.T) {
	const (
		source = "terraform {\n  source = \"../../m\"\n}\n"
		inputs = "inputs = { names = [\"a\", \"b\"] }\n"
	)
	varFiles := func(argument string) string {
		return "terraform {\n source = \"../../m\"\n extra_arguments \"x\" {\n commands = [\"apply\"]\n" + argument + " = [\"local.tfvars\"]\n}\n}\n" + inputs
	}
	generate := func(name, contents string) string {
		return "generate \"g\" {\n path = \"" + name + "\"\n if_exists = \"overwrite\"\n contents = <<E\n" + contents + "\nE\n}\n"
	}
	for name, tt := range map[string]struct {
		unit   string
		others files
		// want is a key that is moved to, or else why it declines. assumed is the key with
		// --assume-defaults, where that differs.
		want, assumed string
	}{
		"inputs":                  {unit: source + inputs, want: `["b"]`},
		"a tfvars file beside it": {unit: source + inputs, others: files{"live/u/terraform.tfvars": `names = ["x", "y"]`}, want: `["y"]`},
		"a generated tfvars file": {unit: source + inputs + generate("g.auto.tfvars", `names = ["x", "y"]`), want: "g.auto.tfvars"},
		"an ignored plan":         {unit: source + inputs, others: files{".gitignore": "tfplan\n", "live/u/tfplan": "x"}, want: `["b"]`},
		"ignored values":          {unit: source + inputs, others: files{".gitignore": "*.tfvars\n", "live/u/terraform.tfvars": `names = ["x"]`}, want: "terraform.tfvars"},
		"ignored data beside it": {unit: source, want: "names.json", others: files{
			"m/main.tf":  "locals { names = jsondecode(file(\"names.json\")) }\n" + strings.ReplaceAll(counted, "var.", "local."),
			".gitignore": "names.json\n", "live/u/names.json": `["x", "y"]`,
		}},
		"a call that another unit generates": {unit: source + inputs, want: "terragrunt.hcl", others: files{
			"live/v/terragrunt.hcl": generate("main.tf", "module \"m\" {\n source = \"${get_repo_root()}/m\"\n names = [\"x\"]\n}"),
		}},
		"a call that is generated from a file": {unit: source + inputs, want: "terragrunt.hcl", others: files{
			"live/v/terragrunt.hcl": generate("main.tf", `${file("call.txt")}`),
			"live/v/call.txt":       "module \"m\" {\n source = \"../../m\"\n names = [\"x\"]\n}",
		}},
		"a generated provider": {unit: source + inputs + generate("p.tf", `provider "aws" { region = "${get_env("R")}" }`), want: `["b"]`},
		"a data file beside it": {unit: source, want: `["y"]`, others: files{
			"m/main.tf":    "locals { names = jsondecode(file(\"names.json\")) }\n" + strings.ReplaceAll(counted, "var.", "local."),
			"m/names.json": `["a", "b"]`, "live/u/names.json": `["x", "y"]`,
		}},
		"a default of get_env": {unit: source + `inputs = { names = split(",", get_env("N", "a,b")) }`, want: "environment variable N", assumed: `["b"]`},
		"an absent config": {
			unit: source + `inputs = read_terragrunt_config("local.hcl", { inputs = { names = ["a", "b"] } }).inputs`, want: "local.hcl", assumed: `["b"]`,
		},
		"an absent optional var file": {unit: varFiles("optional_var_files"), want: "local.tfvars", assumed: `["b"]`},
		"an absent required var file": {unit: varFiles("required_var_files"), want: "local.tfvars"},
		"secrets merged over inputs":  {unit: source + `inputs = merge({ names = ["a"] }, yamldecode(sops_decrypt_file("s.yaml")))`, want: "is sensitive"},
		"a mocked dependency": {
			unit: source + "dependency \"d\" {\n config_path = \"../d\"\n mock_outputs = { names = [\"a\"] }\n}\ninputs = { names = dependency.d.outputs.names }",
			want: "outputs of ../d",
		},
		"generated code that refers to it": {unit: source + inputs + generate("o.tf", `output "o" { value = aws_x.y[0].id }`), want: "adds o.tf"},
		"an override beside it":            {unit: source + inputs, others: files{"live/u/override.tf": `resource "aws_x" "y" { count = 1 }`}, want: "adds override.tf"},
	} {
		t.Run(name, func(t *testing.T) {
			content := files{"m/main.tf": `variable "names" { type = list(string) }` + "\n" + counted, "live/u/terragrunt.hcl": tt.unit}
			maps.Copy(content, tt.others)
			p := newProject(t, content)
			p.wary = true
			t.Chdir("live/u")
			expect := func(want string, args ...string) {
				t.Helper()
				if strings.HasPrefix(want, "[") {
					p.wantUntouched(0, "aws_x.y"+want, args...)
				} else {
					p.wantUntouched(1, want, args...)
				}
			}
			expect(tt.want, "--base", "main", "--diff")
			if tt.assumed == "" {
				tt.assumed = tt.want
			}
			expect(tt.assumed, "--base", "main", "--diff", "--assume-defaults")
		})
	}
}

func TestStateOfAUnit(t *testing.T) {
	for input, want := range map[string]string{
		"dependency.d.outputs.names":                    moved("1", "api"),
		`yamldecode(sops_decrypt_file("s.yaml")).names`: "is sensitive",
	} {
		p := newProject(t, files{
			"m/main.tf":             required + counted,
			"live/u/terragrunt.hcl": "terraform {\n  source = \"../../m\"\n}\ndependency \"d\" {\n  config_path = \"../d\"\n}\ninputs = { names = " + input + " }\n",
		})
		t.Chdir("live/u")
		if got := p.run(holding("web", "api"), "migrate", "--state", "-", "--diff"); !strings.Contains(got.output, want) {
			t.Errorf("with %s, want %q in:\n%s", input, want, got.output)
		}
	}
}
