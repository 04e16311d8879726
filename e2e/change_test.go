//go:build tools

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	changeCount = flag.Int("changes", 45, "how many generated refactorings and edits to compare with real plans")
	changeSeed  = flag.Uint64("change-seed", 1, "the seed of those changes")
)

// changeBatch is how many changes share one apply and one plan.
const changeBatch = 45

func (c changeCase) String() string {
	text := fmt.Sprintf("%s (%s)", c.name, strings.Join(c.steps, "; "))
	for _, name := range slices.Sorted(maps.Keys(c.after)) {
		switch before, after := c.before[name], c.after[name]; {
		case before != after:
			text += fmt.Sprintf("\n--- %s before\n%s--- %[1]s after\n%[3]s", name, before, after)
		case after != "":
			text += fmt.Sprintf("\n--- %s\n%s", name, after)
		}
	}
	return text
}

// own keeps the changes to the case's objects.
func (c changeCase) own(changes []string) []string {
	return slices.DeleteFunc(slices.Clone(changes), func(change string) bool {
		return !strings.Contains(change, " module."+c.name+".")
	})
}

// destructive keeps the deletes and replaces among changes.
func destructive(changes []string) []string {
	return slices.DeleteFunc(changes, func(c string) bool {
		return !strings.HasPrefix(c, "delete ") && !strings.HasPrefix(c, "replace ")
	})
}

// lacking returns those of all that some lacks.
func lacking(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func TestChangesAgreeWithPlans(t *testing.T) {
	t.Parallel()
	g := &changeGenerator{rand.New(rand.NewPCG(*changeSeed, 0))}
	cases := make([]changeCase, *changeCount)
	for n := range cases {
		cases[n] = g.generate(n)
	}
	exact, destroying, repaired := 0, 0, 0
	for batch := range slices.Chunk(cases, changeBatch) {
		w := deployAndChange(t, batch)
		planned, said := changes(w.plan()), w.verdict()
		if r := w.tfsteady("--base", "HEAD", "--fix"); r.code > 1 {
			t.Fatal(r)
		}
		plannedAfterFix, saidAfterFix := changes(w.plan()), w.verdict()
		for _, c := range batch {
			if c.agrees(t, "as written", planned, said) && c.agrees(t, "after --fix", plannedAfterFix, saidAfterFix) {
				exact++
			}
			lost, left := destructive(c.own(planned)), c.own(plannedAfterFix)
			destroying += min(1, len(lost))
			switch {
			case c.pure && len(left) > 0:
				t.Errorf("after --fix the plan has %q in %s", left, c)
			case len(destructive(slices.Clone(left))) > len(lost):
				t.Errorf("--fix turned %q into %q in %s", lost, left, c)
			case c.pure && len(lost) > 0:
				repaired++
			}
		}
	}
	t.Logf("%d of %d changes match exactly; %d destroy something, and --fix repaired %d refactorings", exact, len(cases), destroying, repaired)
	if exact*10 < len(cases)*9 || destroying*2 < len(cases) || repaired*8 < len(cases) {
		t.Error("too few changes match, destroy anything or are repaired")
	}
}

// deployAndChange applies the cases as they were, and writes them as they are.
func deployAndChange(t *testing.T, batch []changeCase) *workspace {
	t.Helper()
	before, after := files{".gitignore": ".terraform\n*.tfstate*\n"}, files{}
	for _, c := range batch {
		maps.Copy(before, c.before)
		maps.Copy(after, c.after)
		// The extension tells tfsteady the tool: only OpenTofu implies moves of calls.
		before["main.tofu"] += fmt.Sprintf("module %q {\n  source = \"./%[1]s\"\n}\n", c.name)
	}
	w := newRepo(t, before)
	w.apply()
	w.write(after)
	return w
}

// agrees reports whether tfsteady names exactly what a plan destroys. It may leave an
// object open, but neither invent a change nor pass over one in silence.
func (c changeCase) agrees(t *testing.T, when string, planned []string, said verdict) bool {
	t.Helper()
	want, got := destructive(c.own(planned)), c.own(said.destroyed())
	invented, missed := lacking(got, want), lacking(want, got)
	switch {
	case len(invented) > 0:
		t.Errorf("%s, invented %q; the plan has %q in %s", when, invented, c.own(planned), c)
	case len(missed) > 0 && !said.doubtsIn(c.name+"/"):
		t.Errorf("%s, missed %q; the plan has %q in %s", when, missed, c.own(planned), c)
	case len(missed) > 0:
		t.Logf("%s, left open %q in %s", when, missed, c)
	default:
		return true
	}
	return false
}
