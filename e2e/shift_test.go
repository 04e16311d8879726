//go:build tools

package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

var (
	shiftEdits = flag.Int("shift-edits", 58, "how many generated edits to compare with real plans")
	shiftSeed  = flag.Uint64("shift-seed", 1, "the seed of those edits")
)

// shiftBatch is how many edits share one apply and one plan.
const shiftBatch = 58

// A proposedMove is a moved block that missing-move asks for.
type proposedMove struct{ Dir, From, To string }

// shifts spells a move out for each of a plan's objects that it would take along.
// The move's module must be the root, or be called by the name of its folder.
func (m proposedMove) shifts(plan *tfjson.Plan) []string {
	if m.Dir != "." {
		m.From, m.To = "module."+m.Dir+"."+m.From, "module."+m.Dir+"."+m.To
	}
	var shifts []string
	for _, c := range plan.ResourceChanges {
		rest, within := strings.CutPrefix(c.Address, m.From)
		if within && c.Change.Before != nil && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			shifts = append(shifts, cmp.Or(c.PreviousAddress, c.Address)+" > "+m.To+rest)
		}
	}
	if shifts == nil {
		return []string{m.From + " > " + m.To}
	}
	return shifts
}

// reportedShifts returns the objects that tfsteady finds at another address than in
// HEAD, as "FROM > TO", whether or not another element takes the old one.
func (w *workspace) reportedShifts(plan *tfjson.Plan) []string {
	w.t.Helper()
	r := w.tfsteady("--base", "HEAD", "--only", "instance-shift,missing-move", "--format", "json")
	var report struct {
		Findings []struct {
			Shifts []struct{ From, To string }
			Moves  []proposedMove
		}
	}
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil || r.code != min(1, len(report.Findings)) {
		w.t.Fatalf("%v: %s", err, r)
	}
	var shifts []string
	for _, f := range report.Findings {
		for _, s := range f.Shifts {
			shifts = append(shifts, s.From+" > "+s.To)
		}
		for _, m := range f.Moves {
			shifts = append(shifts, m.shifts(plan)...)
		}
	}
	return slices.Sorted(slices.Values(shifts))
}

var instanceKey = regexp.MustCompile(`\[[^]]*\]`)

// plannedShifts returns the objects that a plan changes or destroys although the
// element in their input.who is wanted at another address of the same block.
func plannedShifts(plan *tfjson.Plan) []string {
	element := func(c *tfjson.ResourceChange, object any) string {
		attrs, _ := object.(map[string]any)
		input, _ := attrs["input"].(map[string]any)
		return fmt.Sprint(instanceKey.ReplaceAllString(c.Address, ""), " ", input["who"])
	}
	wanted := map[string]string{}
	for _, c := range plan.ResourceChanges {
		if c.Change.After != nil {
			wanted[element(c, c.Change.After)] = c.Address
		}
	}
	var shifts []string
	for _, c := range plan.ResourceChanges {
		if to := wanted[element(c, c.Change.Before)]; c.Change.Before != nil && to != "" && to != c.Address && !c.Change.Actions.NoOp() {
			shifts = append(shifts, cmp.Or(c.PreviousAddress, c.Address)+" > "+to)
		}
	}
	return slices.Sorted(slices.Values(shifts))
}

func TestShiftsAgreeWithPlans(t *testing.T) {
	t.Parallel()
	g := &shiftGenerator{Rand: rand.New(rand.NewPCG(*shiftSeed, 0))}
	cases := make([]shiftCase, *shiftEdits)
	for n := range cases {
		cases[n] = g.generate(n)
	}
	exact, shifting, instances := 0, 0, 0
	for batch := range slices.Chunk(cases, shiftBatch) {
		planned, reported := compareBatch(t, batch)
		for _, c := range batch {
			foreign := func(shift string) bool { return !strings.HasPrefix(shift, "module."+c.name+".") }
			want, got := slices.DeleteFunc(slices.Clone(planned), foreign), slices.DeleteFunc(slices.Clone(reported), foreign)
			shifting, instances = shifting+min(1, len(want)), instances+len(want)
			switch story := fmt.Sprintf("%s (%s)\nplanned:  %q\nreported: %q\n%q", c.name, c.about, want, got, c.sides); {
			case slices.Equal(got, want):
				exact++
			case slices.ContainsFunc(got, func(shift string) bool { return !slices.Contains(want, shift) }):
				t.Errorf("invented a shift in %s", story)
			default:
				t.Logf("missed a shift in %s", story)
			}
		}
	}
	t.Logf("%d of %d edits match exactly; the plans of %d shift %d instances", exact, len(cases), shifting, instances)
	if exact*100 < len(cases)*95 || shifting*3 < len(cases) {
		t.Error("too few edits match, or too few shift anything")
	}
}

func compareBatch(t *testing.T, batch []shiftCase) (planned, reported []string) {
	t.Helper()
	side := func(n int) files {
		content := files{"inner/main.tf": innerModule, ".gitignore": ".terraform\n*.tfstate*\n"}
		for _, c := range batch {
			maps.Copy(content, c.sides[n])
			content["terraform.tfvars"] += c.values[n]
		}
		return content
	}
	w := newRepo(t, side(0))
	w.apply()
	w.write(side(1))
	plan := w.plan()
	return plannedShifts(plan), w.reportedShifts(plan)
}

func TestShiftsOfAProduct(t *testing.T) {
	t.Parallel()
	values := func(rules string) files {
		return files{"prod.tfvars": "rules = [" + rules + "]\n"}
	}
	w := newRepo(t, files{".gitignore": "*.tfstate*\n", "main.tf": `
variable "rules" { type = set(string) }
locals { pairs = setproduct([for n in range(8) : "vpc-${n + 1}"], var.rules) }
resource "terraform_data" "link" {
  for_each         = { for i, pair in tolist(local.pairs) : i => pair }
  input            = { who = join("/", each.value) }
  triggers_replace = each.value
}`})
	w.write(values(`"rule-a", "rule-b", "rule-d", "rule-e", "rule-f"`))
	w.commit("five rules")
	w.apply("-var-file=prod.tfvars")
	w.write(values(`"rule-a", "rule-b", "rule-d", "rule-e", "rule-f", "rule-c"`))

	plan := w.plan("-var-file=prod.tfvars")
	actions := strings.Join(changes(plan), "\n")
	if replaced, created := strings.Count(actions, "replace "), strings.Count(actions, "create "); replaced != 38 || replaced+created != 46 {
		t.Errorf("the plan replaces %d and creates %d", replaced, created)
	}
	if got := w.reportedShifts(plan); len(got) != 38 || !slices.Equal(got, plannedShifts(plan)) {
		t.Errorf("reported %q, planned %q", got, plannedShifts(plan))
	}
	const message = `adding "rule-c" moves 38 of the 40 instances of terraform_data.link to other addresses`
	if r := w.tfsteady("--base", "HEAD"); !strings.Contains(r.stdout, message) || !strings.Contains(r.stdout, "prod.tfvars:1:60") {
		t.Error(r)
	}
}

// What init writes about a git module must be recognised as the call's source.
func TestShiftsInAnInstalledModule(t *testing.T) {
	t.Parallel()
	library := newRepo(t, files{"net/main.tf": "variable \"l\" {}\n" + shiftResource("x", "count = length(var.l)", "var.l[count.index]", "0")})
	call := func(list string) files {
		source := "git::file:///" + strings.TrimPrefix(strings.ReplaceAll(library.dir, `\`, "/"), "/") + "//net?ref=main"
		return files{".gitignore": ".terraform\n*.tfstate*\n", "main.tf": fmt.Sprintf("module \"net\" {\nsource = %q\nl = [%s]\n}\n", source, list)}
	}
	w := newRepo(t, call(`"a", "c"`))
	w.apply()
	w.write(call(`"a", "b", "c"`))
	plan := w.plan()
	if got, want := w.reportedShifts(plan), plannedShifts(plan); len(want) != 1 || !slices.Equal(got, want) {
		t.Errorf("reported %q, planned %q", got, want)
	}
}

// A subnet is inserted, and the association that joins it to a route table follows it.
func TestShiftsOfAnAssociation(t *testing.T) {
	t.Parallel()
	const count = "count = length(local.l)"
	network := func(list string) files {
		return files{".gitignore": "*.tfstate*\n", "main.tf": "locals { l = [" + list + "] }\n" +
			shiftResource("subnet", count, "local.l[count.index]", "0") +
			shiftResource("table", count, "count.index", "0") +
			shiftResource("join", count, "terraform_data.subnet[count.index].input.who", "terraform_data.table[count.index].input.who")}
	}
	w := newRepo(t, network(`"a", "c", "d"`))
	w.apply()
	w.write(network(`"a", "b", "c", "d"`))
	plan := w.plan()
	if got, want := w.reportedShifts(plan), plannedShifts(plan); len(want) != 4 || !slices.Equal(got, want) {
		t.Errorf("reported %q, planned %q", got, want)
	}
}
