package engine_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const keyedByKey = `
resource "terraform_data" "x" {
  for_each = { for k, v in var.units : k => v }
}
`

func TestLoading(t *testing.T) {
	const found = "for-each-index terraform_data.x"
	untyped := `variable "units" {}` + keyedByKey
	for name, tt := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"an override changes a type": {map[string]string{
			"main.tf": untyped, "a_override.tf": `variable "units" { type = list(string) }`,
		}, []string{found}},
		"an override replaces the for_each": {map[string]string{
			"main.tf":     `variable "units" { type = list(string) }` + keyedByKey,
			"override.tf": `resource "terraform_data" "x" { for_each = toset(var.units) }`,
		}, nil},
		"an override replaces a local": {map[string]string{
			"main.tf":          "locals { units = {} }" + strings.ReplaceAll(keyedByKey, "var.", "local."),
			"override.tf.json": `{"locals": {"units": ["a", "b"]}}`,
		}, []string{found}},
		"auto.tfvars beats terraform.tfvars": {map[string]string{
			"main.tf": untyped, "terraform.tfvars": `units = ["a"]`, "a.auto.tfvars.json": `{"units": {"a": 1}}`,
		}, nil},
		"tfvars beats the default": {map[string]string{
			"main.tf": `variable "units" { default = {} }` + keyedByKey, "terraform.tfvars": `units = ["a"]`,
		}, []string{found}},
		"the type beats tfvars": {map[string]string{
			"main.tf": `variable "units" { type = set(string) }` + keyedByKey, "terraform.tfvars": `units = ["a"]`,
		}, nil},
		"another tfvars file is not loaded": {map[string]string{"main.tf": untyped, "prod.tfvars": `units = ["a"]`}, nil},
		"a broken file hides no other": {map[string]string{
			"main.tf": `variable "units" { type = list(any) }` + keyedByKey, "half.tf": `locals { a = `,
		}, []string{found, "invalid-file "}},
		"two modules feed each other": {map[string]string{
			"main.tf": "module \"a\" {\n source = \"./m\"\n units = module.b.names\n}\nmodule \"b\" {\n source = \"./m\"\n units = module.a.table\n}",
			"m/m.tf":  untyped + "output \"names\" { value = [\"a\"] }\noutput \"table\" { value = { a = 1 } }",
		}, []string{"for-each-index module.a.terraform_data.x"}},
		"the nearest caller is blamed": {map[string]string{
			"main.tf":    "module \"top\" {\n source = \"./mid\"\n}",
			"mid/m.tf":   "module \"a\" {\n source = \"./m\"\n units = [1, 2]\n}",
			"mid/m/m.tf": untyped,
		}, []string{"for-each-index module.a.terraform_data.x"}},
		"a list passes through two calls": {map[string]string{
			"main.tf":    "module \"top\" {\n source = \"./mid\"\n units = [1, 2]\n}",
			"mid/m.tf":   "variable \"units\" {}\nmodule \"a\" {\n source = \"./m\"\n units = var.units\n}",
			"mid/m/m.tf": untyped,
		}, []string{"for-each-index module.top.module.a.terraform_data.x"}},
		"a cycle is unknown": {map[string]string{
			"main.tf": "locals {\n units = concat(local.more, [1])\n more = local.units\n}" + strings.ReplaceAll(keyedByKey, "var.", "local."),
		}, nil},
	} {
		if got := verdicts(checkAll(t, treeOf(t, tt.files))); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestLimitsGiveNotices(t *testing.T) {
	var chain, fork strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&chain, "l%d = local.l%d\n", i, i+1)
	}
	for i := range 40 {
		fmt.Fprintf(&fork, "l%d = var.on ? local.l%d.a : local.l%[2]d.b\n", i, i+1)
	}
	user := "variable \"on\" {}\n" + strings.ReplaceAll(keyedByKey, "var.units", "local.l0")
	fanout := map[string]string{"d12/main.tf": ""}
	for i := range 12 {
		fanout[fmt.Sprintf("d%d/main.tf", i)] = fmt.Sprintf("module \"a\" { source = \"../d%d\" }\nmodule \"b\" { source = \"../d%[1]d\" }", i+1)
	}
	for want, files := range map[string]map[string]string{
		"nested references":        {"main.tf": user + "locals {\n" + chain.String() + "}"},
		"analysis steps":           {"main.tf": user + "locals {\n" + fork.String() + "l40 = var.on\n}"},
		"limit of 1000 module":     fanout,
		"read as Terraform 0.11":   {"main.tf": `variable "v" { type = "map" default = {} }`},
		"encrypted with git-crypt": {"main.tf": "", "terraform.tfvars": "\x00GITCRYPT\x00\x8f("},
		"it calls itself":          {"main.tf": `module "m" { source = "./" }`},
		`"./gone" cannot be read`:  {"main.tf": `module "m" { source = "./gone" }`},
		"outside the repository o": {"main.tf": `module "m" { source = "../" }`},
	} {
		result := checkAll(t, treeOf(t, files))
		if len(result.Findings) > 0 || !slices.ContainsFunc(result.Notices, func(n scope.Notice) bool { return strings.Contains(n.Message, want) }) {
			t.Errorf("want only a notice that says %q: %v %v", want, result.Findings, result.Notices)
		}
	}
}

func TestALinkCannotLeaveTheFence(t *testing.T) {
	outside := treeOf(t, map[string]string{"secret": "hunter2 ("})
	root := treeOf(t, map[string]string{"main.tf": ""})
	if err := os.Symlink(vfs.OSPath(outside+"/secret"), vfs.OSPath(root+"/x.tf")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	result := engine.Check(t.Context(), optionsFor(root), []string{root})
	if len(result.Errors) != 1 || strings.Contains(fmt.Sprintf("%s", result.Sources), "hunter2") {
		t.Errorf("got %+v", result)
	}
}

func TestAPanickingRuleDoesNotStopTheRun(t *testing.T) {
	root := treeOf(t, map[string]string{"main.tf": `variable "units" { type = list(any) }` + keyedByKey})
	opts := optionsFor(root)
	opts.Rules = slices.Insert(opts.Rules, 0, &analyzer.Rule{Name: "faulty", Run: func(*analyzer.Pass) { panic("boom") }})
	result := engine.Check(t.Context(), opts, []string{root})
	if len(result.Findings) != 1 || len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Error(), "rule faulty") {
		t.Errorf("got %+v", result)
	}
}
