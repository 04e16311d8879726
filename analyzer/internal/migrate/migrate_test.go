package migrate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

const (
	variable = "variable \"names\" {\n  default = [\"web\", \"api\"]\n}\n"
	counted  = "resource \"aws_x\" \"y\" {\n  count = length(var.names)\n  name  = var.names[count.index]\n}\n"
)

func names(list string) files { return files{"terraform.tfvars": "names = " + list + "\n"} }

// wantUntouched runs a command that must leave the work tree as it is.
func (p *project) wantUntouched(code int, text string, args ...string) {
	p.t.Helper()
	before := p.git("diff")
	p.run("", append([]string{"migrate"}, args...)...).want(code, text)
	if after := p.git("diff"); after != before {
		p.t.Errorf("files changed:\n%s", after)
	}
}

func TestUsage(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + counted, "other/main.tf": variable + strings.Replace(counted, `"y"`, `"z"`, 1)})
	p.wantUntouched(2, "what is deployed")
	p.wantUntouched(2, "nowhere", "--base", "nowhere")
	p.wantUntouched(2, "cannot use stdin as the state: it is empty", "--state", "-")
	p.wantUntouched(2, "not a regular file", "--state", "other")
	p.wantUntouched(2, "not the address", "y", "--base", "main")
	p.wantUntouched(2, "no resource or module call aws_x.typo", "aws_x.typo", "--base", "main")
	p.wantUntouched(2, "cd other && tfsteady migrate aws_x.z --base main", "aws_x.z", "--base", "main")
	p.wantUntouched(0, "+moved {", "--base", "main", "--diff")
	p.write(files{"broken.tf": "output \"ids\" { value = aws_x.y[*].id"})
	p.wantUntouched(2, "broken.tf:1", "--base", "main")
}

func TestCodeForOldVersions(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + strings.Replace(counted, "length(var.names)", `"${length(var.names)}"`, 1)})
	p.wantUntouched(0, "the new code needs 1.1", "--base", "main", "--diff")
	p.commit(files{"outputs.tf": `output "none" { value = "${list("")}" }`})
	p.wantUntouched(1, "upgrade it first", "--base", "main")
}

func TestSecondRunHasNothingToDo(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + counted})
	p.run("", "migrate", "--base", "main").want(0, "Wrote main.tf")
	p.wantUntouched(0, "nothing to migrate", "--base", "main")
	p.wantUntouched(0, "keyed by name already", "aws_x.y", "--base", "main")
}

func TestOneBlockIsDeclinedAndAnotherMigrated(t *testing.T) {
	numbered := "resource \"aws_x\" \"n\" {\n  count = length(var.names)\n  name  = \"${var.names[count.index]}${sort(var.names)[count.index]}\"\n}\n"
	p := newProject(t, files{"main.tf": variable + counted, "n.tf": numbered})
	p.wantUntouched(0, "aws_x.n reads the same collection and stays", "aws_x.y", "--base", "main", "--diff")
	p.run("", "migrate", "--base", "main").want(1, "migrated aws_x.y")
	if p.read("n.tf") != numbered {
		t.Errorf("the declined block changed:\n%s", p.read("n.tf"))
	}
}

func TestBaseIsTheRevisionItself(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + counted})
	p.commit(names(`["web", "api"]`))
	p.git("branch", "feature")
	p.commit(files{"unrelated.tf": ""})
	p.git("switch", "--quiet", "feature")
	p.commit(names(`["db", "web", "api"]`))
	p.wantUntouched(0, "from = aws_x.y[0]\n+  to   = aws_x.y[\"web\"]", "--base", "main", "--diff")

	p.git("switch", "--quiet", "main")
	p.commit(names(`["api"]`))
	p.git("switch", "--quiet", "feature")
	p.wantUntouched(1, "the branch is stale", "--base", "main")
}

func TestWhatGitCannotKnow(t *testing.T) {
	t.Run("a tfvars file that was never committed", func(t *testing.T) {
		p := newProject(t, files{"main.tf": variable + counted})
		p.write(names(`["api", "web"]`))
		p.wantUntouched(1, "use --state", "--base", "main")
	})
	t.Run("a switch in a tfvars file that was renamed", func(t *testing.T) {
		p := newProject(t, files{
			"main.tf":    variable + "variable \"on\" { default = false }\n" + strings.Replace(counted, "length(var.names)", "var.on ? length(var.names) : 0", 1),
			"old.tfvars": "on = true\n",
		})
		p.git("mv", "old.tfvars", "prod.tfvars")
		p.wantUntouched(0, `to   = aws_x.y["api"]`, "--base", "main", "--diff")
	})
	t.Run("a file outside the repository", func(t *testing.T) {
		p, outside := newProject(t, files{"main.tf": variable + counted}), &project{t: t, dir: t.TempDir()}
		outside.write(names(`["api", "web"]`))
		p.wantUntouched(1, "use --state", "--base", "main", "--var-file", filepath.Join(outside.dir, "terraform.tfvars"))
	})
	t.Run("a root that was moved", func(t *testing.T) {
		p := newProject(t, files{"old/main.tf": variable + counted})
		p.git("mv", "old/main.tf", "main.tf")
		p.wantUntouched(1, "is not in main", "--base", "main")
	})
	t.Run("a child that was remote", func(t *testing.T) {
		p := newProject(t, files{"main.tf": `module "a" { source = "acme/x/aws" }`})
		p.write(files{"main.tf": `module "a" { source = "./x" }`, "x/main.tf": variable + counted})
		p.wantUntouched(1, "module.a cannot be evaluated", "--base", "main")
	})
	switched := variable + "variable \"on\" { default = false }\n" + strings.Replace(counted, "length(var.names)", "var.on ? length(var.names) : 0", 1)
	t.Run("which files are used together", func(t *testing.T) {
		p := newProject(t, files{
			"main.tf": strings.Replace(switched, `["web", "api"]`, "[]", 1), "lists.tfvars": `names = ["db"]`, "prod.tfvars": "on = true",
		})
		p.wantUntouched(0, `to   = aws_x.y["db"]`, "--base", "main", "--diff")
	})
	t.Run("an environment variable", func(t *testing.T) {
		p := newProject(t, files{"main.tf": variable + counted})
		t.Setenv("TF_VAR_names", `["hunter2"]`)
		p.wantUntouched(1, "TF_VAR_names", "--base", "main")
	})
}

func TestOtherUsersOfTheCode(t *testing.T) {
	t.Run("a linked file", func(t *testing.T) {
		p := newProject(t, files{"main.tf": variable + counted, "staging/backend.tf": ""})
		if err := os.Symlink("../main.tf", "staging/main.tf"); err != nil {
			t.Skip(err)
		}
		p.wantUntouched(1, "shared with staging", "--base", "main")
	})
	t.Run("terragrunt", func(t *testing.T) {
		p := newProject(t, files{
			"main.tf": `module "a" { source = "./modules/x" }`, "modules/x/main.tf": variable + counted,
			"live/terragrunt.hcl": "terraform {\n  source = \"../modules//x\"\n}\n",
		})
		p.wantUntouched(1, "applied by itself and also used by this module", "--base", "main")
	})
	for name, text := range map[string]string{
		"live/terragrunt.hcl": "terraform {\n  source = \"${get_parent_terragrunt_dir()}/..//x\" # shared\n}\n",
		"computed.tf":         "variable \"at\" {}\nmodule \"b\" { source = \"${var.at}/x\" }",
		"stage/main.tf":       "variable \"at\" {}\nmodule \"b\" { source = var.at }",
		"up/terragrunt.hcl":   "terraform {\n  source = \"${local.example}/..\"\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, files{"main.tf": `module "a" { source = "./modules/x" }`, "modules/x/main.tf": variable + counted, name: text})
			p.wantUntouched(1, name, "--base", "main")
		})
	}
	t.Run("a source in a local value", func(t *testing.T) {
		p := newProject(t, files{
			"main.tf": `module "a" { source = "./modules/x" }`, "modules/x/main.tf": variable + counted,
			"stage/main.tofu": "locals { at = \"../modules/x\" }\nmodule \"b\" { source = local.at }",
		})
		p.wantUntouched(0, "+++ b/stage/main.tofu", "--base", "main", "--diff")
	})
	t.Run("the address of the repository", func(t *testing.T) {
		call := func(repository string) files {
			return files{"stage/main.tf": `module "a" { source = "git::https://example.test/acme/` + repository + `.git//modules/x?ref=main" }`}
		}
		p := newProject(t, files{"main.tf": `module "a" { source = "./modules/x" }`, "modules/x/main.tf": variable + counted})
		p.commit(call("another"))
		p.wantUntouched(0, "+moved {", "--base", "main", "--diff")
		p.commit(call(filepath.Base(p.dir)))
		p.wantUntouched(1, "stage/main.tf", "--base", "main")
	})
	t.Run("an example of a published module", func(t *testing.T) {
		p := newProject(t, files{"main.tf": variable + counted, "examples/basic/main.tf": `module "a" { source = "../.." }`})
		p.wantUntouched(1, "only by examples or tests (examples/basic)", "--base", "main")
		t.Chdir("examples/basic")
		p.wantUntouched(1, "real callers cannot be seen", "--base", "main")
	})
	t.Run("a root that only a comment calls", func(t *testing.T) {
		p := newProject(t, files{
			"main.tf": `module "a" { source = "./x" }` + "\n# source = \"./staging\"", "x/main.tf": variable + counted,
			"staging/main.tf": `module "a" { source = "../x" }`,
		})
		p.wantUntouched(0, "+++ b/staging/main.tf", "--base", "main", "--diff")
	})
	t.Run("a call in a comment is none", func(t *testing.T) {
		p := newProject(t, files{"main.tf": variable + counted, "old/main.tf": `# module "a" { source = ".." }`})
		p.wantUntouched(0, "+moved {", "--base", "main", "--diff")
	})
}

func TestAllFilesOrNone(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + counted, "outputs.tf": `output "ids" { value = aws_x.y[*].id }`})
	if err := os.Chmod("outputs.tf", 0o400); err != nil {
		t.Fatal(err)
	}
	p.wantUntouched(2, "read-only", "--base", "main")
}

// A kill between two files must leave a plan that fails, never one that destroys.
func TestMovesAreWrittenFirstAndKeysLast(t *testing.T) {
	t.Run("a child", func(t *testing.T) {
		p := newProject(t, files{
			"z.tf": `module "a" { source = "./a" }`, "a/main.tf": variable + counted,
			"a/outputs.tf": `output "id" { value = try(aws_x.y[0].id, null) }`,
		})
		p.run("", "migrate", "--base", "main").want(0, "Wrote z.tf, a/outputs.tf, a/main.tf.")
	})
	t.Run("keys beside the moves of another block", func(t *testing.T) {
		p := newProject(t, files{
			"a.tf": variable + counted + `locals { numbered = { for i, v in ["p", "q"] : i => v } }`,
			"b.tf": "resource \"aws_x\" \"z\" {\n  for_each = local.numbered\n  name     = each.value\n}\n",
		})
		p.run("", "migrate", "--base", "main").want(0, "Wrote b.tf, a.tf.")
	})
}

func TestManualPatchLeavesOutWhatWasWritten(t *testing.T) {
	p := newProject(t, files{
		"a.tf": strings.NewReplacer("var.names", `["p", "q"]`, `"y"`, `"a"`).Replace(counted), "b.tf": variable + counted,
		"prod.tfvars": `names = ["db"]`,
	})
	got := p.run("", "migrate", "aws_x.a", "aws_x.y", "--base", "main")
	if got.want(1, "+++ b/b.tf"); !strings.Contains(got.output, "Wrote a.tf.") || strings.Contains(got.output, "+++ b/a.tf") {
		t.Errorf("got:\n%s", got.output)
	}
}

func TestUnformattedFileKeepsItsAlignment(t *testing.T) {
	p := newProject(t, files{"main.tf": variable + "resource \"aws_x\" \"y\" {\n\tcount     = length(var.names)\n\tfull_name = var.names[count.index]\n}\n"})
	p.wantUntouched(0, "+\tfor_each  = {", "--base", "main", "--diff")
}

func TestFilesStayAsTheyWereSaved(t *testing.T) {
	const commented = "resource \"aws_x\" \"y\" {\n  count = (\n    # caf\xe9\n    length(var.names)\n  )\n  name = var.names[count.index]\n} # end"
	const want = "resource \"aws_x\" \"y\" {\n  # caf\xe9\n  for_each = { for name in var.names : name => name }\n  name     = each.value\n} # end\n" +
		"\nmoved {\n  from = aws_x.y[0]\n  to   = aws_x.y[\"web\"]\n}\n\nmoved {\n  from = aws_x.y[1]\n  to   = aws_x.y[\"api\"]\n}\n"
	saved := func(text string) string { return "\xef\xbb\xbf" + strings.ReplaceAll(text, "\n", "\r\n") }
	p := newProject(t, files{"variables.tf": variable, "main.tf": saved(commented)})
	p.run("", "migrate", "--base", "main").want(0, "Wrote main.tf")
	if got := p.read("main.tf"); got != saved(want) {
		t.Errorf("got:\n%q\nwant:\n%q", got, saved(want))
	}
}

// What OpenTofu makes of the same samples is tested in e2e.
func TestOrdinaryShapesMigrate(t *testing.T) {
	p := newProject(t, migratetest.Batch(0, 40).Files)
	p.run("", "migrate", "--base", "main").want(0, "Wrote")
	p.run("", "--base", "main", "--only", "instance-shift").want(0, "")
	p.wantUntouched(0, "nothing to migrate", "--base", "main")
}

func TestScripts(t *testing.T) {
	p := newProject(t, files{"main.tf": required + counted, "dev.tfvars": `names = ["a", "b"]`, "prod.tfvars": `names = ["b"]`})
	p.wantUntouched(1, "TF_WORKSPACE=${1:?", "--base", "main")
	p.wantUntouched(1, "sh out/prod.sh", "--base", "main", "--scripts", "out")
	p.wantUntouched(2, "--scripts", "--base", "main", "--scripts", "out")
	if script := p.read("out/prod.sh"); !strings.HasSuffix(script, "\nterraform state mv 'aws_x.y[0]' 'aws_x.y[\"b\"]'\n") {
		t.Errorf("got:\n%s", script)
	}
	p.commit(files{".tfsteady.hcl": `deployment "dev" {
  dir       = "."
  var_files = ["dev.tfvars"]
}
deployment "prod" {
  dir       = "."
  var_files = ["prod.tfvars"]
  workspace = "live"
  env       = { REGION = "eu west", DB_PASSWORD = "hunter2" }
}`})
	p.wantUntouched(1, ": \"${DB_PASSWORD:?}\"\nexport REGION='eu west'\nexport TF_WORKSPACE=live\n", "--base", "main")
	p.wantUntouched(1, "export TF_WORKSPACE=default\n", "--base", "main")
}
