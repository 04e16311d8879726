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

func TestEnabledAgreesWithPlans(t *testing.T) {
	t.Parallel()
	enabled := func(on string) string { return "lifecycle {\n    enabled = " + on + "\n  }" }
	var sides [2]string
	for header, bodies := range map[string][2]string{
		`resource "terraform_data" "off"`:       {enabled("true"), enabled("false")},
		`resource "terraform_data" "gains"`:     {"", enabled("true")},
		`resource "terraform_data" "uncounted"`: {"count = 1", enabled("true")},
		`resource "terraform_data" "counted"`:   {enabled("true"), "count = 1"},
		`resource "terraform_data" "both"`:      {"count = 1", enabled("false")},
		`resource "terraform_data" "user"`:      {"triggers_replace = terraform_data.off == null", "triggers_replace = terraform_data.off == null"},
		`module "off"`:                          {"source = \"./m\"\n  " + enabled("true"), "source = \"./m\"\n  " + enabled("false")},
		`module "uncounted"`:                    {"source = \"./m\"\n  count = 1", "source = \"./m\"\n  " + enabled("true")},
	} {
		for n, body := range bodies {
			sides[n] += header + " {\n  " + body + "\n}\n"
		}
	}
	w := newRepo(t, files{".gitignore": ".terraform\n*.tfstate*\n", "main.tofu": sides[0], "m/main.tf": `resource "terraform_data" "a" {}`})
	w.apply()
	w.write(files{"main.tofu": sides[1]})
	if want, got := destructive(changes(w.plan())), w.verdict().destroyed(); len(want) != 4 || !slices.Equal(got, want) {
		t.Errorf("got %q; the plan has %q", got, want)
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
