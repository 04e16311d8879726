package repeat

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Switches are the on/off conditions of some blocks and of the calls above them. They
// let a module be evaluated as a deployment that has them on would see it.
//
// A condition is known by its text, so that it holds wherever its module repeats it,
// in any version of that module. The zero value has none.
type Switches struct {
	on map[condition]*value.Value
	// free holds those that may be false although the blocks have elements.
	free []condition
	// blocks holds the blocks and the calls, by the prefix of their frame.
	blocks map[string]map[addrs.Step]bool
	// nodes caches on for each expression that was evaluated.
	nodes map[hclsyntax.Expression]*value.Value
}

type condition struct{ dir, text string }

// Add takes in the conditions of a block, and of the calls that lead to its frame.
func (sw *Switches) Add(frame *scope.Frame, b *analyzer.Block) {
	if sw.on == nil {
		sw.on, sw.blocks = map[condition]*value.Value{}, map[string]map[addrs.Step]bool{}
	}
	sw.nodes = map[hclsyntax.Expression]*value.Value{}
	for ; b != nil; frame, b = frame.Parent, frame.Call {
		if sw.blocks[frame.Prefix()] == nil {
			sw.blocks[frame.Prefix()] = map[addrs.Step]bool{}
		}
		sw.blocks[frame.Prefix()][addrs.StepOf(b, addrs.Key{})] = true
		s := Source{frame.Module}
		if count := b.Attr("count"); count != nil {
			lengths, guards, _ := s.factors(count.Expr, 0)
			sw.addGuards(s, guards, lengths...)
			for _, collection := range lengths {
				sw.addCollection(frame, collection)
			}
		} else if forEach := b.Attr("for_each"); forEach != nil {
			sw.addCollection(frame, forEach.Expr)
		}
		if enabled := b.Lifecycle("enabled"); enabled != nil {
			sw.addGuards(s, s.Conjuncts(enabled.Expr))
		}
	}
}

// addCollection takes in the conditions without which a collection is empty.
func (sw *Switches) addCollection(frame *scope.Frame, expr hclsyntax.Expression) {
	for range MaxHops {
		s := Source{frame.Module}
		on, guards := s.SwitchedOn(s.Peel(expr, "toset", "tolist", "tomap", "sort", "keys", "values"), s.IsEmpty)
		sw.addGuards(s, guards)
		loop, isLoop := s.Definition(on).(*hclsyntax.ForExpr)
		variable, isVariable := s.Whole(s.Definition(on), scope.Var)
		switch {
		case len(guards) > 0:
			expr = on
		case isLoop:
			if loop.CondExpr != nil {
				sw.addGuards(s, s.Conjuncts(loop.CondExpr))
			}
			expr = loop.CollExpr
		case isVariable && frame.Argument(variable.Name) != nil:
			expr, frame = frame.Argument(variable.Name), frame.Parent
		default:
			return
		}
	}
}

func (sw *Switches) addGuards(s Source, guards []Guard, counted ...hclsyntax.Expression) {
	for _, g := range guards {
		expr, on := g.Expr, value.Truth(!g.Negated)
		if not, ok := expr.(*hclsyntax.UnaryOpExpr); ok && not.Op == hclsyntax.OpLogicalNot {
			expr, on = analyzer.Unwrap(not.Val), value.Truth(g.Negated)
		}
		if g.factor != nil {
			expr, on = g.factor, value.Int(1)
		}
		if _, constant := expr.(*hclsyntax.LiteralValueExpr); expr == nil || constant || !s.Closed(expr) {
			continue
		}
		c := conditionOf(s.Module, expr)
		if sw.on[c] != nil {
			continue
		}
		sw.on[c] = on
		if !slices.ContainsFunc(counted, func(list hclsyntax.Expression) bool { return s.onlyNotEmpty(g, s.OriginOf(list)) }) {
			sw.free = append(sw.free, c)
		}
	}
}

func conditionOf(m *scope.Module, expr hclsyntax.Expression) condition {
	return condition{m.Dir, strings.Join(strings.Fields(m.Text(expr.Range())), "")}
}

// Any reports whether there is a condition at all.
func (sw *Switches) Any() bool { return len(sw.on) > 0 }

// On returns the override that makes the conditions hold below a root. It spares each
// module instance whose blocks could not be on, as where their list is null.
func (sw *Switches) On(root *eval.Module) eval.Override {
	spared := map[string]bool{}
	override := func(m *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
		if on := sw.valueOf(m.Frame.Module, expr); on != nil && !spared[m.Address.String()] {
			return on
		}
		return evaluate()
	}
	for sw.Any() {
		before := len(spared)
		for _, m := range sw.unexpanded(root.With(override)) {
			for m.Call != nil && spared[m.Address.String()] {
				m = m.Call.Expansion.Module
			}
			spared[m.Address.String()] = true
		}
		if len(spared) == before {
			break
		}
	}
	return override
}

// Everywhere is the override that makes the conditions hold in every module instance.
func (sw *Switches) Everywhere(m *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
	if on := sw.valueOf(m.Frame.Module, expr); on != nil {
		return on
	}
	return evaluate()
}

// Off returns overrides that go around [Switches.On]. Each condition is false in one of them, and
// the others of its set are not. Unrelated sets share an override, so that there are few.
func Off(sets ...*Switches) []eval.Override {
	holders := map[condition][]*Switches{}
	for _, sw := range sets {
		for _, c := range sw.free {
			holders[c] = append(holders[c], sw)
		}
	}
	var rounds []*Switches
	var overrides []eval.Override
	taken := map[*Switches][]*Switches{}
	for _, sw := range sets {
		for _, c := range sw.free {
			if holders[c][0] != sw {
				continue
			}
			n := slices.IndexFunc(rounds, func(round *Switches) bool {
				return !slices.ContainsFunc(holders[c], func(holder *Switches) bool { return slices.Contains(taken[holder], round) })
			})
			if n < 0 {
				n, rounds = len(rounds), append(rounds, &Switches{on: map[condition]*value.Value{}, nodes: map[hclsyntax.Expression]*value.Value{}})
				overrides = append(overrides, rounds[n].Everywhere)
			}
			rounds[n].on[c] = value.Int(0)
			if sw.on[c].Kind() == value.Bool {
				rounds[n].on[c] = value.Truth(!sw.on[c].True())
			}
			for _, holder := range holders[c] {
				taken[holder] = append(taken[holder], rounds[n])
			}
		}
	}
	return overrides
}

func (sw *Switches) valueOf(m *scope.Module, expr hclsyntax.Expression) *value.Value {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr,
		*hclsyntax.BinaryOpExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.ConditionalExpr:
	default:
		return nil
	}
	on, seen := sw.nodes[expr]
	if !seen && sw.Any() {
		on = sw.on[conditionOf(m, expr)]
		sw.nodes[expr] = on
	}
	return on
}

// unexpanded returns the module instances in which one of the blocks has unknown instances.
func (sw *Switches) unexpanded(m *eval.Module) []*eval.Module {
	var found []*eval.Module
	byAddress := func(a, b addrs.Step) int { return addrs.Address{a}.Compare(addrs.Address{b}) }
	for _, step := range slices.SortedFunc(maps.Keys(sw.blocks[m.Frame.Prefix()]), byAddress) {
		b := moves.Block(m.Frame.Module, step)
		if b == nil {
			continue
		}
		x := m.Expand(b)
		if !x.Known {
			return []*eval.Module{m}
		}
		for _, instance := range x.Instances {
			if child, err := instance.Child(); err == nil {
				found = append(found, sw.unexpanded(child)...)
			}
		}
	}
	return found
}

// Exists tells whether a block has instances in the counterpart of m below a root.
func Exists(b *analyzer.Block, m, root *eval.Module) (exists, known bool) {
	if m.Call != nil {
		call := m.Call.Expansion
		if exists, known := Exists(call.Block, call.Module, root); !exists {
			return false, known
		}
	}
	other := m.Counterpart(root)
	if other == nil {
		return false, true
	}
	x := other.Expand(b)
	return x.Known && len(x.Instances) > 0, x.Known
}
