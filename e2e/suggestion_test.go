//go:build tools

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

type place struct{ Line, Column int }

// A positionFinding is a finding of a rule about count or for_each, as the JSON report has it.
type positionFinding struct {
	Rule, File, Address, Hint string
	Suggestion                *struct {
		Edits []struct {
			File, Text string
			Range      struct{ Start, End place }
		}
	}
}

const positionRules = "count-over-keys,count-over-list,for-each-index,setproduct-index"

// positionFindings also returns those of invalid-file.
func (w *workspace) positionFindings(dir string) []positionFinding {
	w.t.Helper()
	var report struct{ Findings []positionFinding }
	out := w.must(binary(w.t), "--format", "json", "--fail-on", "never", "--only", positionRules+",invalid-file", dir)
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		w.t.Fatal(err)
	}
	return report.Findings
}

// suggest applies a finding's suggestion as a client of the report would, and returns the
// files as they were.
func (w *workspace) suggest(f positionFinding) files {
	w.t.Helper()
	old, now := files{}, files{}
	for _, e := range slices.Backward(f.Suggestion.Edits) {
		if _, read := old[e.File]; !read {
			old[e.File], now[e.File] = w.read(e.File), w.read(e.File)
		}
		lines := strings.SplitAfter(old[e.File], "\n")
		offset := func(at place) int {
			return len(strings.Join(lines[:at.Line-1], "")) + len(string([]rune(lines[at.Line-1])[:at.Column-1]))
		}
		now[e.File] = now[e.File][:offset(e.Range.Start)] + e.Text + now[e.File][offset(e.Range.End):]
	}
	w.write(now)
	return old
}

// objects lists what a plan creates and outputs, without the addresses.
func (w *workspace) objects(args ...string) []string {
	w.t.Helper()
	var all []string
	add := func(parts ...any) {
		text, err := json.Marshal(parts)
		if err != nil {
			w.t.Fatal(err)
		}
		all = append(all, string(text))
	}
	plan := w.plan(args...)
	for _, c := range plan.ResourceChanges {
		add(c.Name, c.Change.After, c.Change.AfterUnknown)
	}
	for name, c := range plan.OutputChanges {
		add(name, c.After, c.AfterUnknown)
	}
	slices.Sort(all)
	return all
}

// The suggestions are checked on values that are made up, and planned with real ones.
func TestSuggestionsPlanTheSameObjects(t *testing.T) {
	t.Parallel()
	content := files{}
	for _, name := range []string{"main.tf", "child/main.tf", "inputs/on", "inputs/off"} {
		content[name] = source(t, "testdata/suggestions/"+name)
	}
	w := newWorkspace(t, content)
	w.must("tofu", "init", "-no-color")
	want := map[string][]string{}
	for _, inputs := range []string{"-var-file=inputs/on", "-var-file=inputs/off"} {
		want[inputs] = w.objects(inputs)
	}
	found := w.positionFindings(".")
	if len(found) < 15 {
		t.Errorf("only %d blocks are reported", len(found))
	}
	for _, f := range found {
		if f.Suggestion == nil {
			t.Errorf("%s has no suggestion: %s", f.Address, f.Hint)
			continue
		}
		old := w.suggest(f)
		for inputs, objects := range want {
			if got := w.objects(inputs); !slices.Equal(got, objects) {
				t.Errorf("%s with %s plans\n%q, want\n%q", f.Address, inputs, got, objects)
			}
		}
		w.write(old)
	}
}
