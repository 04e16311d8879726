package rekey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A slotMode says what becomes of a position that also feeds a number, a name or a
// second list. It can go into a table of slots, by key.
type slotMode int

// The modes.
const (
	// noSlots makes such a position an obstacle.
	noSlots slotMode = iota
	// frozenSlots writes today's positions down, so that they no longer shift.
	frozenSlots
	// computedSlots works them out from the list. It serves where the elements are not
	// known: the keys are then stable, and what the position feeds is not.
	computedSlots
)

// slot returns what stands for a use of the position in an argument of a member.
func (r *rewriter) slot(rep *repeat.Repetition, argument string, use hclsyntax.Expression) (string, error) {
	refused := obstacle.New(obstacle.PositionFeeds, r.Brief(use), argument)
	if r.slots == noSlots || r.inCallers || r.Bind(use).Target == scope.Each || argument == "replace_triggered_by" || runsOnDestroy(rep.Block, use) {
		return "", refused
	}
	if !r.addTable(rep, argument) {
		return "", refused
	}
	return "local." + r.tables[rep] + "[each.key]", nil
}

// addTable gives a member its table of slots, for something that the position feeds. It reports
// false if it can have none.
func (r *rewriter) addTable(rep *repeat.Repetition, fed string) bool {
	if r.tables[rep] == "" {
		table, ok := r.table(rep)
		if !ok {
			return false
		}
		r.tables[rep] = r.declareTable(rep, table)
	}
	r.noteSlotted(fed)
	return true
}

func (r *rewriter) noteSlotted(fed string) {
	if !slices.Contains(r.Slotted, fed) {
		r.Slotted = append(r.Slotted, fed)
	}
}

// numbering returns the loop of a local value that computes something from the position of each
// of the member's elements, as in [for i, zone in l : cidrsubnet(range, 8, i)], or nil.
func (r *rewriter) numbering(rep *repeat.Repetition, expr hclsyntax.Expression) *hclsyntax.ForExpr {
	loop, ok := r.Definition(expr).(*hclsyntax.ForExpr)
	if !ok || loop == analyzer.Unwrap(expr) || loop.KeyExpr != nil || loop.CondExpr != nil || !rep.Counted() || !r.Same(loop.CollExpr, rep.Collection) {
		return nil
	}
	picksByIt := func(inner hclsyntax.Expression) bool { return analyzer.Mentions(selector(inner), loop.KeyVar) }
	if loop.KeyVar == "" || !analyzer.Mentions(loop.ValExpr, loop.KeyVar) || analyzer.Holds(loop.ValExpr, picksByIt) {
		return nil
	}
	return loop
}

// freeze puts slots in the place of the positions in such a loop, and reports whether it could.
func (r *rewriter) freeze(rep *repeat.Repetition, loop *hclsyntax.ForExpr, name string) bool {
	if r.slots == computedSlots {
		r.noteSlotted(name) // the loop computes them as it is
		return true
	}
	if r.slots == noSlots || !r.addTable(rep, name) {
		return false
	}
	analyzer.Inspect(loop.ValExpr, func(inner hclsyntax.Expression) bool {
		if bound := r.Bind(inner); bound.Target == scope.ForKey && bound.For == loop {
			r.replace(inner.Range(), "local."+r.tables[rep]+"["+r.Key.text(loop.ValVar)+"]")
		}
		return true
	})
	r.dropIndex(loop)
	return true
}

// runsOnDestroy reports whether an expression serves a provisioner that can name no local value.
func runsOnDestroy(b *analyzer.Block, expr hclsyntax.Expression) bool {
	holds := func(nested *analyzer.Block) bool { return analyzer.Inside(expr.Range(), nested.Range) }
	return slices.ContainsFunc(b.Nested("provisioner"), func(p *analyzer.Block) bool {
		return p.Attr("when") != nil && (holds(p) || slices.ContainsFunc(b.Nested("connection"), holds))
	})
}

// freezable reports whether a pick that is not the member's element keeps its meaning
// with a frozen position. One from a list that runs beside the member's would go wrong
// as soon as an element is removed from both.
func (r *rewriter) freezable(rep *repeat.Repetition, pick eval.Selection) bool {
	list, _ := r.Unsplat(pick.Collection)
	if r.isPool(rep, list) {
		return true
	}
	if dealt := repeat.Wraps(pick) || zoneNames.MatchString(r.Code(list)); !dealt || r.OriginOf(list) == r.OriginOf(rep.Collection) || r.Member(r.RepeatedBlock(list)) != nil {
		return false
	}
	if bound := r.Bind(r.Definition(list)); bound.Target == scope.Resource {
		return !r.readsEach(rep, list)
	}
	return r.inWrittenOrder(list) && !slices.ContainsFunc(r.instances, func(m *eval.Module) bool { return m.Value(list).Value.Positional() })
}

// zoneNames matches a list of zones. It is not edited along with the lists that are spread over it.
var zoneNames = regexp.MustCompile(`^(var|local)\.(.*[._])?(azs|zones|availability_zone|(az|zone)_names)$`)

// isPool reports whether a list is what a data source returns, such as the zones of a region,
// while the member's is written by hand. No edit removes an element from both.
func (r *rewriter) isPool(rep *repeat.Repetition, list hclsyntax.Expression) bool {
	return r.inWrittenOrder(rep.Collection) && !slices.ContainsFunc(r.instances, func(m *eval.Module) bool {
		at, data := dataSourceOf(m.Frame, list)
		own := rep.Collection
		for f := m.Frame; data != nil && f != at && own != nil; f = f.Parent {
			own = f.Argument(f.Module.Bind(f.Module.Definition(own)).Name)
		}
		if data == nil || own == nil {
			return data == nil
		}
		// One that is asked about the member's list may answer element by element.
		s := repeat.Source{Module: at.Module}
		return slices.ContainsFunc(s.Closure(data), func(b *analyzer.Block) bool {
			return slices.ContainsFunc(s.Uses(b), func(use repeat.Use) bool { return analyzer.Inside(use.Range, own.Range()) })
		})
	})
}

// table returns the map from each new key to the old one. It reports false if frozen
// positions cannot serve every instance of the module.
func (r *rewriter) table(rep *repeat.Repetition) (string, bool) {
	if r.slots == computedSlots && r.lists == nil {
		return r.computedTable(rep), true
	}
	var keys, positions []string
	slots := map[addrs.Key]addrs.Key{}
	for _, m := range r.instances {
		elements, _ := rep.Elements(m) // Choose has checked both
		assigned, _ := r.KeysIn(rep, m)
		for _, e := range elements {
			key := assigned[e.Position]
			if slot, seen := slots[key]; seen && slot != e.Position {
				return "", false
			} else if !seen {
				name, _ := key.Name()
				keys, positions = append(keys, name), append(positions, Quote(e.Position))
			}
			slots[key] = e.Position
		}
	}
	return object(keys, positions), true
}

func (r *rewriter) computedTable(rep *repeat.Repetition) string {
	symbol := r.symbol(rep)
	index, list, key, old := "i", r.Operand(rep.Collection), r.Key.text(symbol), "i"
	switch rep.Form {
	case repeat.Map:
		symbol, list, key = "key", "keys("+r.Code(rep.Collection)+")", "key"
	case repeat.Product, repeat.Range:
		list = r.list(rep)
	case repeat.Loop:
		index, old = rep.Loop.KeyVar, r.Code(rep.Loop.KeyExpr)
	default:
	}
	if !rep.Counted() && rep.Form != repeat.Keyed && !strings.HasPrefix(old, "tostring(") {
		old = "tostring(" + old + ")"
	}
	if rep.Loop != nil && rep.Loop.CondExpr != nil {
		old += " if " + r.Code(rep.Loop.CondExpr)
	}
	head := "for " + strings.TrimPrefix(index+", "+symbol, ", ") + " in " + list
	guards := rep.Guards
	if slices.ContainsFunc(r.Group, func(other *repeat.Repetition) bool {
		return len(other.Guards) == 0 && other.Reads && r.list(other) == r.list(rep)
	}) {
		guards = nil // the list is read whatever they say
	}
	return choose(guards, objectLoop(len(choose(guards, "", "{}")), head, key+" => "+old), "{}")
}

var lastName = regexp.MustCompile(`^(?:var|local)\.(?:[\w-]+\.)*([\w-]+)$`)

// declareTable returns the name of a local value that is a table, and adds it if no
// other block has the same.
func (r *rewriter) declareTable(rep *repeat.Repetition, table string) string {
	for name, existing := range r.added {
		if existing == table {
			return name
		}
	}
	stem := rep.Block.Labels[len(rep.Block.Labels)-1]
	if match := lastName.FindStringSubmatch(r.Code(r.Peel(rep.Collection, "tolist", "sort"))); match != nil {
		stem = match[1]
	}
	name := stem + "_slots"
	for n := 2; r.Locals[name] != nil || r.added[name] != ""; n++ {
		if r.Locals[name] != nil && slices.Equal(strings.Fields(r.Text(r.Locals[name].Expr.Range())), strings.Fields(table)) {
			return name
		}
		name = stem + "_slots_" + strconv.Itoa(n)
	}
	r.added[name], r.declared = table, append(r.declared, name)
	comment := ""
	if r.slots == frozenSlots {
		comment = "  # An element keeps its slot for good. Give a new element one that is free.\n"
	}
	// It goes below the list if that is a local value, and else below the block.
	anchor := rep.Block.Range
	if _, list := r.Local(rep.Collection); list != nil && Editable(list.Range().Filename) == nil {
		anchor = blockAround(r.File(list.Range().Filename), list.Range()).Range
	}
	r.declare(anchor, comment, name, table)
	return name
}
