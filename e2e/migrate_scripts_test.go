//go:build tools

package e2e

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

const handedOver = `variable "names" {}
variable "ranks" {}
variable "on" {
  default = false
}
resource "terraform_data" "x" {
  count            = length(var.names)
  triggers_replace = var.names[count.index]
}
resource "terraform_data" "ranked" {
  for_each         = { for i, rank in var.ranks : i => rank }
  triggers_replace = each.value
}
resource "terraform_data" "optional" {
  count            = var.on ? length(var.names) : 0
  triggers_replace = var.names[count.index]
}
`

// The lists disagree and need quoting. The new keys of ranked are its old ones in a chain or a cycle.
var handedInputs = map[string]string{
	"dev":  "names = [\"web\", \"api\"]\nranks = [\"1\", \"2\", \"3\"]\n",
	"prod": `names = ["api", "it's $HOME", "a\"b", "$${c}", "x\\y *"]` + "\nranks = [\"2\", \"0\", \"1\", \"z\"]\n",
}

// handOver saves the scripts, applies the patch, and returns the scripts' directory.
func (w *workspace) handOver(dir string) string {
	w.t.Helper()
	scripts := filepath.Join(w.t.TempDir(), "by hand")
	r := w.in(dir).tfsteady("migrate", "--base", "HEAD", "--scripts", scripts)
	if r.code != 1 || w.git("status", "--porcelain") != "" {
		w.t.Fatalf("want a refusal that changes nothing, got %s", r)
	}
	_, command, _ := strings.Cut(r.stdout, "\n\n  ")
	command, _, _ = strings.Cut(command, "\n")
	w.in(dir).must("sh", "-c", command)
	return scripts
}

// The scripts for workspaces run as they are, from anywhere in the repository.
func TestMigrateScriptsForWorkspaces(t *testing.T) {
	t.Parallel()
	w := newRepo(t, files{
		"my infra/main.tf": handedOver, "my infra/versions.tofu": "", ".gitignore": ".terraform\nterraform.tfstate*\n",
		"my infra/dev.tfvars": handedInputs["dev"], "my infra/prod.tfvars": handedInputs["prod"],
	})
	root := w.in("my infra")
	vars := func(name string) []string {
		return []string{"-var-file=" + name + ".tfvars", "-var=on=" + strconv.FormatBool(name == "prod")}
	}
	for name := range handedInputs {
		root.must("tofu", "workspace", "new", name)
		root.apply(vars(name)...)
	}
	scripts := w.handOver("my infra")
	for name := range handedInputs {
		script := filepath.Join(scripts, "my-infra-"+name+".sh")
		w.must("sh", script)
		root.must("tofu", "workspace", "select", name)
		if got := changes(root.plan(vars(name)...)); len(got) > 0 {
			t.Errorf("the plan of %s has %q", name, got)
		}
		before := root.must("tofu", "state", "pull")
		if r := w.run("sh", script); r.code == 0 || root.must("tofu", "state", "pull") != before {
			t.Errorf("a second run for %s must stop at once, got %s", name, r)
		}
	}
}

func TestMigrateScriptsForUnits(t *testing.T) {
	t.Parallel()
	content := files{"app/main.tf": handedOver + "terraform {\n  backend \"local\" {}\n}\n", ".gitignore": ".terraform*\n.terragrunt-cache\n*.tfstate*\n"}
	for name, inputs := range handedInputs {
		// Terragrunt passes a list as JSON, which only a typed variable reads.
		content["live/"+name+"/terragrunt.hcl"] = migratetest.Unit("../../app", strings.ReplaceAll(inputs, `"$${c}", `, ""))
	}
	content["app/main.tf"] = strings.ReplaceAll(content["app/main.tf"], `s" {}`, `s" { type = list(string) }`)
	w := newRepo(t, content)
	w.useTerragrunt()
	for name := range handedInputs {
		w.in("live/"+name).terragrunt("apply", "-auto-approve")
	}
	scripts := w.handOver("live/dev")
	for name := range handedInputs {
		w.must("sh", filepath.Join(scripts, "live-"+name+".sh"))
		w.in("live/" + name).wantOnlyMovesInUnit()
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
