//go:build tools

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// What migrate prints for environments that disagree must work as it stands.
func TestMigrateByHand(t *testing.T) {
	t.Parallel()
	w := newRepo(t, files{
		"main.tf": `variable "names" {}
resource "terraform_data" "x" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}
`,
		"dev.tfvars":  `names = ["web", "api"]`,
		"prod.tfvars": `names = ["api", "it's $HOME", "a\"b", "$${c}"]`,
		".gitignore":  ".terraform\nterraform.tfstate*\n",
	})
	environments := []string{"dev", "prod"}
	for _, name := range environments {
		w.must("tofu", "workspace", "new", name)
		w.apply("-var-file=" + name + ".tfvars")
	}
	r := w.tfsteady("migrate", "--base", "HEAD")
	if r.code != 1 || w.git("status", "--porcelain") != "" {
		t.Fatalf("want a refusal that changes nothing, got %s", r)
	}

	w.git("apply", w.scratch("patch", r.stdout))
	for _, name := range environments {
		_, commands, _ := strings.Cut(r.stdout, "deployed with "+name+".tfvars\n")
		script := "set -e\n"
		for line := range strings.Lines(commands) {
			rest, ok := strings.CutPrefix(line, "TF_WORKSPACE="+name+" terraform ")
			if !ok {
				break
			}
			script += "TF_WORKSPACE=" + name + " tofu " + rest
		}
		w.must("sh", "-c", script)
		w.must("tofu", "workspace", "select", name)
		if got := changes(w.plan("-var-file=" + name + ".tfvars")); len(got) > 0 {
			t.Errorf("the plan of %s has %q", name, got)
		}
	}
}

// A call to a module in another package moves like any other. In a state, only the
// installed copy says which argument holds the element.
func TestMigrateCallOfAGitModule(t *testing.T) {
	t.Parallel()
	remote := newRepo(t, files{"main.tf": `variable "name" {}
resource "terraform_data" "x" { triggers_replace = "svc-${var.name}" }
`})
	w := newRepo(t, files{
		"main.tf": `variable "names" {}
module "a" {
  source = "git::file://` + filepath.ToSlash(remote.dir) + `"
  count  = length(var.names)
  name   = var.names[count.index]
}
`,
		"terraform.tfvars": `names = ["web", "api"]`,
		".gitignore":       ".terraform\nterraform.tfstate*\n",
	})
	w.apply()
	for _, mode := range [][]string{{"--base", "HEAD"}, {"--state", "terraform.tfstate"}} {
		w.write(files{"terraform.tfvars": `names = ["api", "db"]`})
		w.must(binary(t), append([]string{"migrate"}, mode...)...)
		w.wantChanges(`create module.a["db"].terraform_data.x`, `delete module.a["web"].terraform_data.x`)
		w.git("checkout", "--", ".")
	}
}
