//go:build tools

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsteady/tfsteady/internal/migratetest"
)

var migrateRuns = flag.Int("migrate-runs", 40, "how many generated modules to migrate, in batches of 20")

// Every sample is migrated twice: as it is deployed, and with its list edited. Git
// and the state take turns to say what is deployed.
func TestMigrateGenerated(t *testing.T) {
	t.Parallel()
	const size = 20
	var runs, declined, declinedEdited atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d samples: %d migrated as deployed, %d with the list edited", runs.Load(), runs.Load()-declined.Load(), runs.Load()-declinedEdited.Load())
		// Where only a map's values are stored, a state cannot tell a replaced entry from
		// an edited one, so more are declined after an edit.
		if 10*declined.Load() > runs.Load() || 5*declinedEdited.Load() > runs.Load() {
			t.Error("too many were declined")
		}
	})
	for first := 0; first < *migrateRuns; first += size {
		t.Run(fmt.Sprint("seeds from ", first), func(t *testing.T) {
			t.Parallel()
			batch := migratetest.Batch(first, size)
			batch.Files[".gitignore"] = ".terraform\n*.tfstate*\n"
			w := newRepo(t, batch.Files)
			w.apply()
			modes := [][]string{{"--base", "HEAD"}, {"--state", "terraform.tfstate"}}
			if first/size%2 == 1 {
				slices.Reverse(modes)
			}
			runs.Add(size)

			left := w.migrateSamples(modes[0])
			declined.Add(int64(len(left)))
			plan := w.plan()
			if got := changes(plan); len(got) > 0 {
				t.Errorf("the plan has %q", got)
			}
			w.wantSameOutputs(plan)
			w.planFromEmptyState()
			w.write(batch.Inserted)
			w.wantOnlyCreates(without(w.plan(), left))

			w.git("checkout", "--", ".")
			w.write(batch.Edited)
			left = w.migrateSamples(modes[1])
			declinedEdited.Add(int64(len(left)))
			w.wantOnlyTheEdit(without(w.plan(), left), size-len(left))
		})
	}
}

// Each family of forms is migrated with each kind of evidence that serves it.
func TestMigrateForms(t *testing.T) {
	t.Parallel()
	for _, f := range migratetest.Families(*migrateRuns * 2 / 5) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			w := newRepo(t, f.Files)
			vars := "-var-file=" + w.scratch("unseen.tfvars", f.Unseen)
			for _, dir := range f.Dirs {
				if f.Name == "units" {
					w.in(dir).terragrunt("apply", "-auto-approve")
				} else {
					w.in(dir).apply(vars)
				}
			}
			for _, mode := range []struct {
				serves bool
				flags  []string
			}{{f.Base, []string{"--base", "HEAD"}}, {f.State, []string{"--state", "terraform.tfstate"}}} {
				if !mode.serves {
					continue
				}
				w.in(f.Dirs[0]).must(binary(t), slices.Concat([]string{"migrate"}, mode.flags, f.Args)...)
				for _, dir := range f.Dirs {
					if f.Name == "units" {
						w.in(dir).wantOnlyMovesInUnit()
						continue
					}
					plan := w.in(dir).plan(vars)
					if got := changes(plan); len(got) > 0 {
						t.Errorf("after %s the plan of %s has %q", mode.flags[0], dir, got)
					}
					w.wantSameOutputs(plan)
					w.in(dir).planFromEmptyState(vars)
				}
				w.git("checkout", "--", ".")
			}
		})
	}
}

func (w *workspace) useTerragrunt() {
	w.env = append(slices.Clip(w.env), "TG_TF_PATH="+tool(w.t, "tofu"), "TG_NON_INTERACTIVE=true")
}

func (w *workspace) terragrunt(args ...string) string {
	w.t.Helper()
	w.useTerragrunt()
	return w.must("terragrunt", args...)
}

func (w *workspace) wantOnlyMovesInUnit() {
	w.t.Helper()
	if plan := w.terragrunt("plan", "-no-color"); !strings.Contains(plan, "0 to add, 0 to change, 0 to destroy") && !strings.Contains(plan, "No changes") {
		w.t.Errorf("the plan of %s is not empty:\n%s", w.dir, plan)
	}
}

// migrateSamples returns the IDs of those that were declined.
func (w *workspace) migrateSamples(mode []string) map[string]bool {
	w.t.Helper()
	r := w.tfsteady(append([]string{"migrate"}, mode...)...)
	if r.code > 1 {
		w.t.Fatal(r)
	}
	for _, outcome := range strings.Split("\n"+r.stdout, "\ndeclined ")[1:] {
		lines := strings.SplitN(outcome, "\n", 3)
		w.t.Logf("%s declined %s:%s", mode[0], lines[0], lines[1])
	}
	return migratetest.Declined(r.stdout)
}

// without drops the changes of some samples from a plan.
func without(plan *tfjson.Plan, ids map[string]bool) *tfjson.Plan {
	plan.ResourceChanges = slices.DeleteFunc(plan.ResourceChanges, func(c *tfjson.ResourceChange) bool { return ids[migratetest.IDOf(c.Address)] })
	return plan
}

// wantOnlyTheEdit checks a plan for one element added and one removed in each sample:
// as many creates as deletes, and no object deleted that is then created again.
func (w *workspace) wantOnlyTheEdit(plan *tfjson.Plan, samples int) {
	w.t.Helper()
	balance, seen := map[string]int{}, map[string]bool{}
	for _, c := range plan.ResourceChanges {
		id, object := migratetest.IDOf(c.Address), c.Change.Before
		switch actions := c.Change.Actions; {
		case actions.NoOp():
			continue
		case actions.Create():
			balance[id]++
			object = c.Change.After
		case actions.Delete():
			balance[id]--
		default:
			w.t.Errorf("the plan would %s %s", actions, c.Address)
		}
		// A new follower holds an id that is not known yet.
		if attrs, _ := object.(map[string]any); attrs["triggers_replace"] != nil {
			element := fmt.Sprint(id, attrs["triggers_replace"])
			if seen[element] {
				w.t.Errorf("the plan deletes and creates %s", element)
			}
			seen[element] = true
		}
	}
	if len(balance) != samples {
		w.t.Errorf("the plan changes %d samples, want %d", len(balance), samples)
	}
	for id, excess := range balance {
		if excess != 0 {
			w.t.Errorf("in sample %s, creates minus deletes is %d", id, excess)
		}
	}
}
