//go:build tools

package e2e

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

// Each case is applied once, then migrated from git and from the state.
func TestMigrateCases(t *testing.T) {
	t.Parallel()
	for i, c := range migratetest.Load(t, "../testdata/migrate") {
		if c.Get("tofu") == "cannot" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			m := deploy(t, c)
			// The two formats of a state take turns.
			dump := [][]string{{"state", "pull"}, {"show", "-json"}}[i%2]
			state := m.scratch("state.json", m.must("tofu", dump...))
			m.write(c.Edit)
			if c.Get("refresh") != "" {
				m.apply("-refresh-only")
				state = m.scratch("state.json", m.must("tofu", dump...))
			}
			m.git("add", "--all")
			proven := ""
			if c.Get("only") != "state" {
				proven = m.migrate("base", "HEAD", proven)
			}
			m.migrate("state", state, proven)
		})
	}
}

// A migration is a case that has been applied.
type migration struct {
	*workspace
	migratetest.Case
	vars []string
}

func deploy(t *testing.T, c migratetest.Case) migration {
	t.Helper()
	content := maps.Clone(c.Deployed)
	content[".gitignore"] += "\n.terraform\n*.tfstate*\n"
	m := migration{workspace: newRepo(t, content), Case: c}
	if file := c.Get("var-file"); file != "" {
		m.vars = []string{"-var-file=" + file}
	}
	if len(c.Earlier) > 0 {
		m.write(c.Earlier)
		m.apply(m.vars...)
		m.write(content)
	}
	m.apply(m.vars...)
	return m
}

// scratch writes a file outside the repository and returns its path.
func (w *workspace) scratch(name, text string) string {
	w.t.Helper()
	path := w.t.TempDir() + string(os.PathSeparator) + name
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// migrate runs one mode, checks the result unless its diff is proven already, undoes
// it, and returns that diff.
func (m migration) migrate(mode, deployed, proven string) string {
	m.t.Helper()
	r := m.in(m.Get("dir")).tfsteady(m.Args("--"+mode, deployed)...)
	code, text := m.Outcome(mode)
	diff := m.git("diff")
	if output := r.stdout + r.stderr; r.code != code || !strings.Contains(output, text) || strings.Contains(output+diff, "hunter2") {
		m.t.Fatalf("--%s: want exit %d with %q and no secret, got %s", mode, code, text, r)
	}
	if (diff == "") != (code != 0) || m.git("ls-files", "--others", "--exclude-standard") != "" {
		m.t.Fatalf("--%s: exit %d, with this diff:\n%s", mode, code, diff)
	}
	if diff != "" && diff != proven {
		m.t.Logf("--%s:\n%s", mode, diff)
		m.prove()
	}
	m.git("checkout", "--", ".")
	m.write(m.Edit)
	return diff
}

func (m migration) prove() {
	m.t.Helper()
	plan := m.plan(m.vars...)
	if got := changes(plan); !slices.Equal(got, m.Plan()) {
		m.t.Fatalf("the plan has %q, want %q", got, m.Plan())
	}
	if len(m.Edit) == 0 {
		m.wantSameOutputs(plan)
	}
	if !strings.Contains(m.Name, "unformatted") {
		m.must("tofu", "fmt", "-check", "-diff", "-recursive")
	}
	m.planFromEmptyState(m.vars...)
	for _, overlay := range []files{m.Other, m.Later} {
		if len(overlay) == 0 {
			continue
		}
		undo := m.layOver(overlay)
		if maps.Equal(overlay, m.Other) {
			m.planFromEmptyState(m.vars...)
		} else {
			m.wantOnlyCreates(m.plan(m.vars...))
		}
		undo()
	}
}

// layOver writes files, and returns a function that puts back what was there.
func (w *workspace) layOver(content files) (undo func()) {
	w.t.Helper()
	before := files{}
	for name := range content {
		if _, err := os.Stat(w.path(name)); err == nil {
			before[name] = w.read(name)
		}
	}
	w.write(content)
	return func() {
		for name := range content {
			if err := os.Remove(w.path(name)); err != nil {
				w.t.Fatal(err)
			}
		}
		w.write(before)
	}
}

func (w *workspace) wantSameOutputs(plan *tfjson.Plan) {
	w.t.Helper()
	for name, change := range plan.OutputChanges {
		if !change.Actions.NoOp() {
			w.t.Errorf("the output %s changes from %v to %v", name, change.Before, change.After)
		}
	}
}

func (w *workspace) planFromEmptyState(args ...string) {
	w.t.Helper()
	w.must("tofu", append([]string{"plan", "-no-color", "-state=absent.tfstate"}, args...)...)
}

func (w *workspace) wantOnlyCreates(plan *tfjson.Plan) {
	w.t.Helper()
	got := changes(plan)
	if len(got) == 0 || slices.ContainsFunc(got, func(change string) bool { return !strings.HasPrefix(change, "create ") }) {
		w.t.Errorf("a later insertion plans %q, want only creates", got)
	}
}
