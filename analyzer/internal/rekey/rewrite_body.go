package rekey

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// body replaces each selection by position, and gives any other use of it a slot.
func (r *rewriter) body(rep *repeat.Repetition) error {
	var triggers hcl.Range
	if a := rep.Block.Lifecycle("replace_triggered_by"); a != nil {
		triggers = a.SrcRange
	}
	picks := rep.Selections()
	if len(r.done)+len(picks) > maxEdits {
		return obstacle.New(obstacle.TooManyEdits, maxEdits)
	}
	for _, pick := range picks {
		if r.isDone(pick.Expr.Range()) {
			continue
		}
		text, err := r.picked(rep, pick, analyzer.Inside(pick.Expr.Range(), triggers))
		if err != nil {
			return err
		}
		if text != "" {
			r.replace(withQuotes(rep.Block, pick.Expr), text)
		}
	}
	var err error
	syntax.EachAttribute(rep.Block, func(name string, expr hclsyntax.Expression) {
		analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
			if err == nil && !r.isDone(inner.Range()) {
				err = r.leftover(rep, cmp.Or(name, "a dynamic block"), inner)
			}
			return err == nil
		})
	})
	return err
}

func (r *rewriter) leftover(rep *repeat.Repetition, argument string, expr hclsyntax.Expression) error {
	if loop, ok := expr.(*hclsyntax.ForExpr); ok && (loop.KeyVar == "each" || loop.ValVar == "each") && rep.Counted() {
		return obstacle.New(obstacle.EachHidden, argument)
	}
	if !slices.Contains(rep.PositionSymbols(), r.Bind(expr).Target) {
		return nil
	}
	text, err := r.slot(rep, argument, expr)
	if err == nil {
		r.replace(withQuotes(rep.Block, expr), text)
	}
	return err
}

// withQuotes returns the range of an expression, with the "${ }" around it if that holds nothing
// else. An object's key needs them.
func withQuotes(b *analyzer.Block, expr hclsyntax.Expression) hcl.Range {
	at := expr.Range()
	b.Inspect(func(outer hclsyntax.Expression) bool {
		if wrap, ok := outer.(*hclsyntax.TemplateWrapExpr); ok && wrap.Wrapped == expr {
			at = wrap.Range()
		}
		_, isKey := outer.(*hclsyntax.ObjectConsKeyExpr)
		return !isKey && analyzer.Inside(expr.Range(), outer.Range())
	})
	return at
}

// picked returns what stands for a selection in the new code, or "" if it is not
// one by position. In replace_triggered_by only each.key is allowed.
func (r *rewriter) picked(rep *repeat.Repetition, pick eval.Selection, keyOnly bool) (string, error) {
	if !r.Closed(pick.Collection) {
		return "", nil
	}
	if rep.Form == repeat.Map && r.Same(pick.Collection, rep.Collection) && r.picksKey(rep, pick.Key) {
		return "each.value", nil // m[keys(m)[count.index]]
	}
	if text := r.fromFactor(rep, pick); text != "" {
		return text, nil
	}
	if rep.IsPick(pick) && !r.RepeatsLeader(rep) {
		return "each.value", nil
	}
	if !keyOnly && r.countsAlong(rep, pick.Collection) {
		r.placeIn(rep, pick.Key)
		return "", nil
	}
	if !rep.IsPosition(pick.Key) {
		if r.computesPosition(rep, pick.Key) {
			return "", r.checkSlot(rep, pick)
		}
		return "", nil
	}
	list, suffix := r.Unsplat(pick.Collection)
	switch other := r.Member(r.RepeatedBlock(list)); {
	case other != nil && other.Block == rep.Leader && r.RepeatsLeader(rep) && !keyOnly:
		return "each.value" + suffix, nil
	case other != nil && !r.inStep(rep, other):
		return "", obstacle.New(obstacle.SecondList, other.Name(), rep.Name())
	case other != nil:
		return r.fromMember(rep, other, pick, suffix), nil
	case r.RepeatsLeader(rep):
	case rep.Form == repeat.Map:
		if m, isKeys := r.MapOf(list); m != nil && (r.Same(m, rep.Collection) || r.proves(m, rep.Collection)) {
			return r.fromMap(rep, m, isKeys, suffix)
		}
	case r.holdsElement(rep) && r.Same(pick.Collection, rep.Collection):
		return "each.value", nil
	case r.holdsElement(rep) && r.Same(list, rep.Collection):
		return "each.value" + suffix, nil
	}
	if !keyOnly {
		if text := r.beside(rep, pick); text != "" {
			return text, nil
		}
	}
	return "", r.checkSlot(rep, pick)
}

// placeIn has an expression work the position out from the list, and not from a slot.
func (r *rewriter) placeIn(rep *repeat.Repetition, expr hclsyntax.Expression) {
	keys := r.keysInOrder(rep)
	if r.Key.isElement() {
		keys = r.Code(rep.Collection) // with its tolist, since index takes no set
	}
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		if r.Bind(inner).Target == scope.CountIndex {
			r.replace(inner.Range(), "index("+keys+", each.key)")
			r.Placed = true
		}
		_, isChoice := inner.(*hclsyntax.ConditionalExpr)
		return isChoice || selector(inner) == nil // a pick inside it is rewritten by itself
	})
}

// fromMember spells a pick from another member. That may be off, so the pick keeps its fallback.
func (r *rewriter) fromMember(rep, other *repeat.Repetition, pick eval.Selection, suffix string) string {
	text := other.Block.Address() + "[each.key]" + suffix
	ownSwitch := slices.ContainsFunc(other.Guards, func(g repeat.Guard) bool {
		return !slices.ContainsFunc(rep.Guards, func(own repeat.Guard) bool { return own.Text == g.Text && own.Negated == g.Negated })
	})
	if args := repeat.Arguments(pick.Expr, 3, "lookup"); args != nil && suffix == "" {
		return "lookup(" + other.Block.Address() + ", each.key, " + r.Code(args[2]) + ")"
	}
	if args := repeat.Arguments(pick.Expr, 2, "element"); args != nil && args[0] != pick.Collection && ownSwitch {
		return "(" + choose(other.Guards, text, `""`) + ")"
	}
	return text
}

// fromFactor spells a pick from one factor of a product, or returns "".
func (r *rewriter) fromFactor(rep *repeat.Repetition, pick eval.Selection) string {
	if rep.Form != repeat.Product || rep.FactorPicked(pick) < 0 {
		return ""
	}
	part := rep.FactorPicked(pick)
	factor, element := []hclsyntax.Expression{rep.Collection, rep.Fast}[part], "each.value["+strconv.Itoa(part)+"]"
	list, suffix := r.Unsplat(pick.Collection)
	switch m, isKeys := r.MapOf(list); {
	case m != nil && r.Same(m, factor) && !isKeys:
		return r.Operand(m) + "[" + element + "]" + suffix
	case m != nil && r.Same(m, factor), r.Same(pick.Collection, factor):
		return element
	case r.Same(list, factor) && !rep.Maps[part]:
		return element + suffix
	default:
		return ""
	}
}

// checkSlot fails unless a pick from a second list can be made by a slot.
func (r *rewriter) checkSlot(rep *repeat.Repetition, pick eval.Selection) error {
	if r.slots == computedSlots || (r.slots == frozenSlots && r.freezable(rep, pick)) {
		return nil
	}
	return obstacle.New(obstacle.SecondList, r.Brief(pick.Collection), rep.Name())
}

// computesPosition reports whether expr is arithmetic on the member's position.
func (r *rewriter) computesPosition(rep *repeat.Repetition, expr hclsyntax.Expression) bool {
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.BinaryOpExpr:
		return r.computesPosition(rep, e.LHS) || r.computesPosition(rep, e.RHS)
	case *hclsyntax.ConditionalExpr:
		return r.computesPosition(rep, e.TrueResult) || r.computesPosition(rep, e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return slices.ContainsFunc(e.Args, func(arg hclsyntax.Expression) bool { return r.computesPosition(rep, arg) }) && e.Name != "element" && e.Name != "lookup"
	default:
		return rep.IsPosition(e)
	}
}

// holdsElement reports whether each.value is the element at the old position.
func (r *rewriter) holdsElement(rep *repeat.Repetition) bool {
	return rep.KeyedByIndex() && (rep.Loop == nil || r.Code(rep.Loop.ValExpr) == rep.Loop.ValVar)
}

// picksKey reports whether expr is keys(m)[count.index] for the member's own map.
func (r *rewriter) picksKey(rep *repeat.Repetition, expr hclsyntax.Expression) bool {
	return slices.ContainsFunc(rep.Selections(), func(pick eval.Selection) bool {
		if pick.Expr != analyzer.Unwrap(expr) || !rep.IsPosition(pick.Key) {
			return false
		}
		m, isKeys := r.MapOf(pick.Collection)
		return isKeys && r.Same(m, rep.Collection)
	})
}

// fromMap spells a pick from the keys or values of the member's map, or of one that
// has the same keys.
func (r *rewriter) fromMap(rep *repeat.Repetition, m hclsyntax.Expression, isKeys bool, suffix string) (string, error) {
	var ids value.Identifier
	keys := func(v *value.Value) value.ID { return ids.ID(value.NewTuple(v.Keys())) }
	for _, in := range r.instances {
		if own := in.Value(rep.Collection).Value; own.Len() > 0 && keys(own) != keys(in.Value(m).Value) {
			return "", obstacle.New(obstacle.SecondMap, r.Brief(m), rep.Name())
		}
	}
	switch {
	case isKeys:
		return "each.key", nil
	case r.Same(m, rep.Collection):
		return "each.value" + suffix, nil
	default:
		return r.Operand(m) + "[each.key]" + suffix, nil
	}
}
