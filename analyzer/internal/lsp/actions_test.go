package lsp

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
)

// spelling reports each argument whose value is a key of its table, and offers to
// replace the value. One named far is repaired in the first block of the module.
var spelling = &analyzer.Rule{
	Name: "spelling", Doc: "Finds some words.\n\n## Why\nTo test fixes.", Severity: analyzer.Warning,
	Run: func(p *analyzer.Pass) {
		table := map[string]string{"sure": "[\n    1,\n  ]", "twice": "sure", "maybe": "2", "breaks": "{{"}
		for _, b := range p.Module.Blocks {
			for _, a := range b.Attrs {
				at := a.Expr.Range()
				text, ok := table[p.Text(at)]
				if !ok {
					continue
				}
				fix := &analyzer.Fix{Title: "respell it", Safe: text != "2", Edits: []analyzer.Edit{{Range: at, Text: text}}}
				if first := p.Module.Blocks[0].Range; a.Name == "far" {
					fix.Edits = append(fix.Edits, analyzer.Edit{Range: hcl.Range{Filename: first.Filename, Start: first.Start, End: first.Start}, Text: "# far\n"})
				}
				p.Report(analyzer.Finding{Block: b, Range: at, Message: "misspelt", Hint: "respell it", Fix: fix})
			}
		}
	},
}

func titles(actions []codeAction) []string {
	var list []string
	for _, a := range actions {
		list = append(list, a.Title)
	}
	return list
}

func (c *client) wantText(name, want string) {
	c.t.Helper()
	if got := c.text(name); got != want {
		c.t.Fatalf("%s holds\n%q, want\n%q", name, got, want)
	}
}

func TestQuickFix(t *testing.T) {
	c := start(t, files{"main.tf": ""}, spelling)
	c.edit("main.tf", "\ufeffoutput \"é😀\" { value = maybe }\r\noutput \"b\" {\r\n  value = sure\r\n}\r\n")
	actions := c.actions("main.tf", "value = sure")
	want := []string{"Respell it", "Apply all safe tfsteady fixes in this file", "Ignore spelling for output.b", "Ignore spelling in all of main.tf"}
	if !slices.Equal(titles(actions), want) || !actions[0].IsPreferred || actions[0].Diagnostics[0].Code != "spelling" {
		t.Fatalf("got %+v", actions)
	}
	c.apply(actions[0])
	if actions = c.actions("main.tf", "maybe", kindQuickFix); len(actions) != 3 || actions[0].IsPreferred {
		t.Fatalf("got %+v", actions)
	}
	c.apply(actions[0])
	c.wantText("main.tf", "\ufeffoutput \"é😀\" { value = 2 }\r\noutput \"b\" {\r\n  value = [\r\n    1,\r\n  ]\r\n}\r\n")
	c.want()
	if actions = c.actions("main.tf", "value"); len(actions) != 0 {
		t.Errorf("got %+v with no finding", actions)
	}
}

func TestIgnoreActions(t *testing.T) {
	for choice, comment := range []string{"# tfsteady:ignore count-over-keys\n", "# tfsteady:ignore-file count-over-keys\n"} {
		c := start(t, files{"main.tf": counted, "locals.tf": byKey})
		c.open("main.tf")
		c.apply(c.actions("main.tf", "input")[choice])
		c.wantText("main.tf", comment+counted)
		c.want()
	}
}

func TestFixAllTakesOnlySafeFixesWithinTheFile(t *testing.T) {
	const before = "\ufefflocals {\r\n  a = twice\r\n  b = maybe\r\n  far = sure\r\n}\r\n"
	c := start(t, files{"first.tf": "output \"a\" {\n  value = sure\n}\n"}, spelling)
	c.edit("main.tf", before)
	actions := c.actions("main.tf", "locals", "source")
	if len(actions) != 1 || actions[0].Kind != kindFixAll || len(actions[0].Edit.Changes) != 1 {
		t.Fatalf("got %+v", actions)
	}
	c.apply(actions[0])
	c.wantText("main.tf", strings.Replace(before, "twice", "[\r\n    1,\r\n  ]", 1))

	for _, text := range []string{c.text("main.tf"), "locals {\n  a = breaks\n}\n"} {
		c.edit("main.tf", text)
		if actions = c.actions("main.tf", "locals", kindFixAll); len(actions) != 0 {
			t.Errorf("got %+v for %q", actions, text)
		}
	}
}

func TestFixAllSparesATemplateThatAClosedModuleNeeds(t *testing.T) {
	c := start(t, files{"a/main.tf": renders("x"), "scripts/boot": "DIR=/srv\necho ${DIR}\n"})
	c.open("scripts/boot")
	if got := c.actions("scripts/boot", "echo", kindFixAll); len(got) != 1 {
		t.Fatalf("got %+v with one user", got)
	}
	c.write(files{"b/main.tf": renders("DIR")})
	if got := c.actions("scripts/boot", "echo", kindFixAll); len(got) != 0 {
		t.Errorf("got %+v, which would break the other user", got)
	}
}

func TestFixInAnotherFile(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, files{"first.tf": "output \"a\" {}\n", "main.tf": "locals {\n  far = maybe\n}\n"})
	c := connect(t, dir, spelling)
	c.initialize(object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}})
	c.open("main.tf")
	fix := c.actions("main.tf", "maybe")[0]
	if all := fix.Edit.DocumentChanges; len(all) != 2 || all[0].TextDocument.Version != nil || *all[1].TextDocument.Version != c.serial {
		t.Fatalf("got %+v", fix.Edit)
	}

	c.write(files{"first.tf": "\n\noutput \"a\" {}\n"})
	if got := titles(c.actions("main.tf", "maybe")); slices.Contains(got, fix.Title) {
		t.Errorf("got %q for a file that has changed since the check", got)
	}
	c.open("first.tf")
	c.apply(c.actions("main.tf", "maybe")[0])
	c.wantText("first.tf", "\n\n# far\noutput \"a\" {}\n")
}

func TestKeptFindingHasNoFix(t *testing.T) {
	c := start(t, files{"main.tf": "locals {\n  a = sure\n}\n"}, spelling)
	c.open("main.tf")
	c.want("main.tf: spelling: sure")
	c.replace("main.tf", "locals", "x = \nlocals")
	c.want("main.tf: spelling: sure", "main.tf: invalid-file")
	if got := titles(c.actions("main.tf", "sure")); len(got) != 2 || !strings.HasPrefix(got[0], "Ignore") {
		t.Errorf("got %q", got)
	}
}

func TestHoverShowsTheRulesPage(t *testing.T) {
	c := start(t, files{"main.tf": "# tfsteady:ignore volatile-value,x\n" + counted + byKey})
	c.open("main.tf")
	for text, want := range map[string]string{"names[": "# count-over-keys\n", "tile-value": "# volatile-value\n", "length": ""} {
		var got *hover
		c.call("textDocument/hover", hoverParams{identifier{c.uri("main.tf")}, c.at("main.tf", text)}, &got)
		if (got == nil) != (want == "") || got != nil && (!strings.Contains(got.Contents.Value, want) || !strings.Contains(got.Contents.Value, "## Instead")) {
			t.Errorf("over %q: got %+v", text, got)
		}
	}
}
