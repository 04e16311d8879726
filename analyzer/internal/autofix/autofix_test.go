package autofix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// rewriting returns a rule that replaces expressions by their text. Each pass
// gives one fix, for all files at once if together is set, and else for each.
func rewriting(replacements map[string]string, together bool) *analyzer.Rule {
	return &analyzer.Rule{Name: "rewrite", Severity: analyzer.Error, Run: func(p *analyzer.Pass) {
		var fix *analyzer.Fix
		for _, b := range p.Module.Blocks {
			at := b.Attrs[0].Expr.Range()
			text, ok := replacements[p.Text(at)]
			if !ok {
				continue
			}
			if fix == nil || !together {
				fix = &analyzer.Fix{Safe: true}
				p.Report(analyzer.Finding{Block: b, Range: at, Fix: fix})
			}
			fix.Edits = append(fix.Edits, analyzer.Edit{Range: at, Text: text})
		}
	}}
}

func TestPlan(t *testing.T) {
	for name, tt := range map[string]struct {
		replacements map[string]string
		together     bool
		want, notice string
	}{
		"one fix leads to another":  {replacements: map[string]string{"1": "3", "3": "4", "2": "5"}, want: "a = 4|b = 5|"},
		"one fix spans two files":   {replacements: map[string]string{"1": "3", "2": "4"}, together: true, want: "a = 3b = 4|"},
		"a result would not parse":  {replacements: map[string]string{"1": "(", "2": "5"}, want: "b = 5|", notice: "would not parse"},
		"two fixes undo each other": {replacements: map[string]string{"1": "3", "3": "1"}, notice: "do not settle"},
	} {
		t.Run(name, func(t *testing.T) {
			top := t.TempDir()
			for file, src := range map[string]string{"a.tf": "locals { a = 1 }", "b.tf": "locals { b = 2 }"} {
				if err := os.WriteFile(filepath.Join(top, file), []byte(src), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			dirs := []string{vfs.Resolve(vfs.Disk{}, vfs.Name(top))}
			options := func(fsys vfs.FS) engine.Options {
				return engine.Options{
					Loader: &scope.Loader{FS: fsys, Fence: vfs.Fence{Roots: dirs}},
					Rules:  []*analyzer.Rule{rewriting(tt.replacements, tt.together)},
				}
			}
			check := func(fsys vfs.FS, dirs []string) *engine.Result { return engine.Check(t.Context(), options(fsys), dirs) }
			planner := Planner{Options: options(vfs.Disk{}), Recheck: check}
			batches, notices := planner.Plan(t.Context(), check(vfs.Disk{}, dirs))

			var got strings.Builder
			for _, batch := range batches {
				for _, change := range batch.Changes {
					got.WriteString(strings.TrimSuffix(strings.TrimPrefix(string(change.New), "locals { "), " }"))
				}
				got.WriteString("|")
			}
			if got.String() != tt.want {
				t.Errorf("got %q, want %q", &got, tt.want)
			}
			if (len(notices) > 0) != (tt.notice != "") || len(notices) > 0 && !strings.Contains(notices[0].Message, tt.notice) {
				t.Errorf("notices = %v, want %q", notices, tt.notice)
			}
		})
	}
}
