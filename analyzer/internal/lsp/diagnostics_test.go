package lsp

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const (
	counted = `resource "terraform_data" "host" {
  count = length(local.names)
  input = ["é😀", local.names[count.index]]
}
`
	byKey   = "locals {\n  names = keys(var.hosts)\n}\n\nvariable \"hosts\" {\n  type = map(string)\n}\n"
	byList  = "locals {\n  names = [\"a\", \"b\"]\n}\n"
	keysHit = "main.tf: count-over-keys: local.names\n"
	listHit = "main.tf: count-over-list: local.names\n"
)

func TestFindingHasRuleHintAndTrail(t *testing.T) {
	for name, save := range map[string]*strings.Replacer{"LF": strings.NewReplacer(), "CRLF": strings.NewReplacer("\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			c := start(t, files{"main.tf": save.Replace(counted), "locals.tf": "\ufefflocals { names = keys({ \"😀\" = var.x }) }\n"})
			c.open("main.tf")
			c.want(keysHit)
			got := c.latest["main.tf"]
			d := got.Diagnostics[0]
			if *got.Version != 1 || d.Severity != severityWarning || d.Source != "tfsteady" || !strings.Contains(d.Message, "\nhint: ") {
				t.Errorf("got %+v", got)
			}
			step := d.Related[0].Location
			if text := c.under("locals.tf", step.Range); c.path(step.URI) != "locals.tf" || text != `keys({ "😀" = var.x })` {
				t.Errorf("the trail starts at %q in %s", text, step.URI)
			}
		})
	}
}

func TestUnsavedEditsReachSiblings(t *testing.T) {
	c := start(t, files{"main.tf": counted, "locals.tf": byKey})
	c.open("locals.tf")
	c.want(keysHit)
	c.edit("locals.tf", byList)
	c.want(listHit)
	c.edit("locals.tf", "")
	c.want()
	c.edit("new.tf", byList)
	c.want(listHit)
	c.close("new.tf")
	c.close("locals.tf")
	c.want()
	c.open("main.tf")
	c.want(keysHit)
}

func TestModuleThatIsNotSavedYet(t *testing.T) {
	c := start(t, files{"README.md": ""})
	c.edit("new/module/main.tf", counted+byKey)
	c.want("new/module/" + keysHit)
}

func TestEveryEditIsAnswered(t *testing.T) {
	c := start(t, files{"main.tf": byList})
	for range 3 {
		c.edit("main.tf", c.text("main.tf")+"\n")
		c.next() // with no request to prompt it
		if got := c.latest["main.tf"]; got.Version == nil || *got.Version != c.serial {
			t.Fatalf("got %+v for version %d", got, c.serial)
		}
	}
}

func TestBurstOfEditsEndsWithTheLast(t *testing.T) {
	c := start(t, files{"locals.tf": byKey})
	for i := range 200 {
		c.edit("main.tf", strings.Repeat("\n", i)+counted)
	}
	c.want(keysHit)
}

func TestHalfTypedCodeKeepsTheLastFindings(t *testing.T) {
	c := start(t, files{"main.tf": counted, "locals.tf": byKey})
	c.open("main.tf")
	c.want(keysHit)
	for _, typed := range []string{"res", "resource \"a", "resource \"a\" \"b\" {\n  x = "} {
		c.edit("main.tf", typed+"\n"+counted)
		c.want(keysHit, "main.tf: invalid-file")
	}
	c.replace("main.tf", "local.names[", "local.other[")
	c.want("main.tf: invalid-file")

	c.edit("main.tf", counted)
	c.want(keysHit)
	c.edit("locals.tf", byKey+"output {{")
	c.want(keysHit, "locals.tf: invalid-file")
	c.edit("locals.tf", "")
	c.want()
}

func TestEveryPrefixOfAFileIsSurvived(t *testing.T) {
	c := start(t, files{"README.md": ""})
	whole := byKey + counted
	for i := range whole {
		c.edit("main.tf", whole[:i])
		c.actions("main.tf", "")
	}
	c.edit("main.tf", whole)
	c.want(keysHit)
}

func TestEditOfAChildReachesItsOpenCaller(t *testing.T) {
	c := start(t, files{
		"root/main.tf":  "variable \"m\" {}\nmodule \"c\" {\n  source = \"../child\"\n  names = keys(var.m)\n}\n",
		"child/main.tf": "variable \"names\" {}\n",
	})
	c.open("root/main.tf")
	c.want()
	c.edit("child/main.tf", c.text("child/main.tf")+strings.ReplaceAll(counted, "local.", "var."))
	c.want("child/main.tf: count-over-list", "root/main.tf: count-over-keys: keys(var.m)\n")
	c.close("child/main.tf")
	c.want()
}

func TestTfvarsBufferChecksItsModule(t *testing.T) {
	c := start(t, files{"main.tf": `variable "v" {}
resource "terraform_data" "x" {
  for_each = { for k, v in var.v : k => v }
  input    = each.value
}
`})
	c.edit("terraform.tfvars", `v = { a = "b" }`)
	c.want()
	c.edit("terraform.tfvars", `v = ["a"]`)
	c.want("main.tf: for-each-index")
}

// renders returns a module that renders ../scripts/boot with one variable.
func renders(variable string) string {
	return "output \"o\" {\n  value = templatefile(\"${path.module}/../scripts/boot\", { " + variable + " = 1 })\n}\n"
}

func TestTemplateBufferChecksTheModulesThatRenderIt(t *testing.T) {
	c := start(t, files{"a/main.tf": renders("name"), "b/main.tf": renders("name"), "scripts/boot": "echo ${name}\n"})
	c.open("scripts/boot")
	c.want()
	c.replace("scripts/boot", "echo", "echo é😀 ${DIR:-/srv}")
	c.want("scripts/boot: unescaped-template: ${DIR:-/srv}\n")

	c.apply(c.actions("scripts/boot", "echo", kindFixAll)[0])
	c.wantText("scripts/boot", "echo é😀 $${DIR:-/srv} ${name}\n")
	c.want()
}

func TestTemplateIsIgnoredAtTheBlockThatRendersIt(t *testing.T) {
	c := start(t, files{"a/main.tf": renders("name"), "scripts/boot": "echo ${HOME}\n"})
	c.open("scripts/boot")
	c.apply(c.actions("scripts/boot", "echo")[1])
	c.wantText("a/main.tf", "# tfsteady:ignore unescaped-template\n"+renders("name"))
	c.want()
}

func TestTemplateThatIsNotSavedYet(t *testing.T) {
	c := start(t, files{"a/main.tf": renders("name")})
	c.open("a/main.tf")
	c.want("a/main.tf: ../scripts/boot: not checked")
	c.edit("scripts/boot", "echo ${HOME}\n")
	c.want("scripts/boot: unescaped-template")
}

func TestConfigIsFollowed(t *testing.T) {
	c := start(t, files{".git/HEAD": "", "a/main.tf": counted + byKey})
	c.open("a/main.tf")
	c.want("a/" + keysHit)

	c.write(files{".tfsteady.hcl": `rule "count-over-keys" { severity = "error" }`})
	c.notify("workspace/didChangeWatchedFiles", watchedFilesParams{[]identifier{{c.uri(".tfsteady.hcl")}}})
	c.want("a/" + keysHit)
	if got := c.latest["a/main.tf"].Diagnostics[0].Severity; got != severityError {
		t.Errorf("the severity is %d", got)
	}

	c.write(files{".tfsteady.hcl": `exclude = ["a/**"]`}) // by an editor that watches no files
	c.notify("textDocument/didSave", object{"textDocument": identifier{c.uri("a/main.tf")}})
	c.want()

	c.edit(".tfsteady.hcl", "\nexclud = []\n")
	c.want(".tfsteady.hcl: unknown", "a/main.tf: not checked: ../.tfsteady.hcl:2: unknown")
	if got := c.under(".tfsteady.hcl", c.latest[".tfsteady.hcl"].Diagnostics[0].Range); got != "exclud" {
		t.Errorf("the error is on %q", got)
	}
	c.edit(".tfsteady.hcl", "")
	c.want("a/" + keysHit)
}

func TestChangesOnDiskAreWatched(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, files{"main.tf": counted, "locals.tf": byKey})
	c := connect(t, dir)
	c.initialize(object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}})
	c.open("main.tf")
	c.want(keysHit)
	if len(c.others) != 1 || c.others[0].Method != "client/registerCapability" {
		t.Fatalf("the server sent %+v", c.others)
	}
	c.send(object{"id": c.others[0].ID, "result": nil})
	c.must(os.Remove(vfs.OSPath(path.Join(c.root, "locals.tf"))))
	c.notify("workspace/didChangeWatchedFiles", watchedFilesParams{[]identifier{{c.uri("locals.tf")}}})
	c.want()
	if len(c.others) != 1 {
		t.Errorf("the server answered an answer: %+v", c.others[1:])
	}
}

func TestLinksKeepTheEditorsNames(t *testing.T) {
	c := start(t, files{"real/mod/main.tf": counted, "real/shared/locals.tf": byKey, "real/mod/other.tf": ""})
	c.link("alias", "real")
	c.link("real/mod/locals.tf", "../shared/locals.tf")
	c.open("alias/mod/other.tf")
	c.want("alias/mod/" + keysHit)
	c.edit("alias/shared/locals.tf", byList)
	c.want("alias/mod/" + listHit)
}

func TestTheFenceHolds(t *testing.T) {
	c := start(t, files{
		"outside/main.tf": "secret = {{",
		"repo/.git/HEAD":  "",
		"repo/main.tf":    "module \"m\" {\n  source = \"../outside\"\n}\n",
	})
	c.link("repo/link.tf", "../outside/main.tf")
	c.open("repo/main.tf")
	c.want("repo/main.tf: link.tf: not checked: outside the repository", "repo/main.tf: module.m was not followed")
}

func TestNoticeGoesToItsFileIfThatIsOpen(t *testing.T) {
	c := start(t, files{"a/main.tf": "module \"b\" {\n  source = \"../b\"\n}\n", "b/main.tf": "module \"a\" {\n  source = \"../a\"\n}\n"})
	c.open("a/main.tf")
	c.want("a/main.tf: ../b/main.tf: module.a was not followed")
	c.open("b/main.tf")
	c.want("a/main.tf: module.b was not followed", "b/main.tf: module.a was not followed")
}

func TestMessagesHoldNoEscapes(t *testing.T) {
	c := start(t, files{"main.tf": ""})
	c.edit("main.tf", strings.ReplaceAll(counted, "local.names", "keys(var.m[\"\x1b[2J\"])"))
	c.settle()
	if shown := fmt.Sprint(c.latest["main.tf"].Diagnostics); strings.Contains(shown, "\x1b") || !strings.Contains(shown, `\x1b[2J`) {
		t.Errorf("the editor shows %q", shown)
	}
}
