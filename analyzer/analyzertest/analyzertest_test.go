package analyzertest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/analyzertest"
)

// recorder collects what would fail a test.
type recorder struct {
	testing.TB
	failures strings.Builder
}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(&r.failures, format+"\n", args...) }

// renaming reports each argument named "old", and fixes it with the text.
func renaming(text string, safe bool) *analyzer.Rule {
	return &analyzer.Rule{Name: "no-old", Severity: analyzer.Warning, Run: func(pass *analyzer.Pass) {
		for _, b := range pass.Module.Blocks {
			if a := b.Attr("old"); a != nil {
				fix := &analyzer.Fix{Safe: safe, Edits: []analyzer.Edit{{Range: a.NameRange, Text: text}}}
				pass.Report(analyzer.Finding{Block: b, Range: a.NameRange, Message: "old is set", Hint: "rename it", Fix: fix})
			}
		}
	}}
}

func TestRun(t *testing.T) {
	type files = map[string]string
	const wanted = "b {\n  old = 1 # want `^warning: old is set \\[no-old\\]\\nrename`\n}\n"
	fixed := strings.Replace(wanted, "old", "new", 1)
	safe, unsafe := renaming("new", true), renaming("new", false)
	for _, tt := range []struct {
		files files
		rule  *analyzer.Rule
		want  string
	}{
		{files{"a.tf": wanted, "a.tf.golden": fixed}, safe, ""},
		{files{"a.tf": wanted, "a.tf.unsafe.golden": fixed}, unsafe, ""},
		{files{"a.tf": "// want+2 \"old\"\nb {\n  old = 1\n}\n"}, unsafe, ""},
		{files{"a.tf.json": "{\"module\": {\"m\": {\"old\": 1, \"//\": \"# want `old`\"}}}"}, renaming(`"new"`, false), ""},
		{files{"a.tf": "b {\n  old = 1\n}\n"}, unsafe, "a.tf:2: unexpected warning: old is set"},
		{files{"a.tf": "b {\n  old = 1 # want \"old\" \"old\"\n}\n"}, unsafe, "a.tf:2: no finding matches `old`"},
		{files{"a.tf": "", "t.tpl": "x # want \"old\"\n"}, safe, "t.tpl:1: no finding matches"},
		{files{"a.tf": "# want \"(\"\n"}, safe, "bad want comment"},
		{files{"a.tf": "b {\n"}, safe, "[invalid-file]"},
		{files{"a.txt": ""}, safe, "holds no Terraform file"},
		{files{"a.tf": wanted}, safe, "has no .golden file"},
		{files{"a.tf": wanted, "a.tf.golden": fixed}, unsafe, "the fixes give something else"},
		{files{"a.tf": wanted}, renaming("(", false), "would not parse"},
		{files{"a.tf": wanted}, renaming(" old", false), "the fixes leave or cause"},
		{files{"a.tf": wanted}, renaming("old", false), "a fix changes nothing"},
	} {
		dir := t.TempDir()
		for name, content := range tt.files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		r := &recorder{TB: t}
		analyzertest.Run(r, dir, tt.rule)
		if got := r.failures.String(); (got == "") != (tt.want == "") || !strings.Contains(got, tt.want) {
			t.Errorf("%q: got failures %q, want %q", tt.files, got, tt.want)
		}
	}
}
