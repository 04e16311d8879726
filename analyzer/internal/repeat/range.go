package repeat

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// readRange reads a count that is no length of what the block reads. The block follows
// one with the same count that it picks from, or else stands for the elements of its
// first pick that no condition holds back. It reports false, and leaves rep, without one.
func (all *Reader) readRange(rep *Repetition) bool {
	count, guards := all.SwitchedOn(rep.Argument.Expr, all.isZero)
	origin := "range(" + all.canonical(count) + ")"
	for _, b := range rep.Followed() {
		if lead, err := all.read(b); err == nil && lead.Origin == origin {
			rep.Series, rep.Leader = lead.Series, b
			rep.Guards, rep.Inherited = guards, -1
			if Condition(guards) == Condition(lead.Guards) {
				rep.Inherited = len(guards)
			}
			rep.Reads = slices.ContainsFunc(rep.Selections(), func(pick eval.Selection) bool { return all.Same(pick.Collection, lead.Collection) })
			return true
		}
	}
	picks := slices.DeleteFunc(rep.Selections(), func(pick eval.Selection) bool {
		if from := Arguments(pick.Expr, 2, "element"); from != nil && from[0] != pick.Collection && !all.measures(count, pick.Collection) {
			return true // this count may reach the padding
		}
		list, _ := all.Unsplat(pick.Collection)
		_, ofInstances := all.Whole(all.Definition(list), scope.Resource, scope.Call)
		return ofInstances || all.ListsInstances(pick.Collection) || !all.Closed(pick.Collection) || !rep.isOffset(pick.Key) || rep.HeldBack(pick.Expr)
	})
	if len(picks) == 0 {
		return false
	}
	// element() wraps, so a list that it reads may be the shorter one.
	pick := picks[max(0, slices.IndexFunc(picks, func(pick eval.Selection) bool { return !Wraps(pick) }))]
	rep.Series = Series{Form: Range, Collection: analyzer.Unwrap(pick.Collection), Origin: origin, Count: analyzer.Unwrap(count), Pick: pick}
	rep.Guards, rep.Reads = guards, true
	if rep.IsPosition(pick.Key) && all.measures(count, pick.Collection) {
		rep.Form = List
	}
	return true
}

// ListsInstances reports whether a list puts a keyed block in order, as in [for v in l : x[v]].
func (s Source) ListsInstances(expr hclsyntax.Expression) bool {
	list, _ := s.Unsplat(expr)
	loop, ok := s.Definition(list).(*hclsyntax.ForExpr)
	if !ok {
		return false
	}
	value := loop.ValExpr
	if attribute, ok := value.(*hclsyntax.RelativeTraversalExpr); ok {
		value = attribute.Source
	}
	instance, ok := value.(*hclsyntax.IndexExpr)
	return ok && s.RepeatedBlock(instance.Collection) != nil
}

// isOffset reports whether expr is the position, or that plus or minus a constant.
func (rep *Repetition) isOffset(expr hclsyntax.Expression) bool {
	for _, op := range []*hclsyntax.Operation{hclsyntax.OpAdd, hclsyntax.OpSubtract} {
		if lhs, rhs, ok := operands(expr, op); ok {
			return rep.IsPosition(lhs) && rep.Closed(rhs)
		}
	}
	return rep.IsPosition(expr)
}

// HeldBack reports whether a part of the block may go unevaluated, or fail unnoticed.
func (rep *Repetition) HeldBack(part hclsyntax.Expression) bool {
	held := false
	for _, nested := range rep.Block.Blocks {
		held = held || (nested.Repeat != nil && analyzer.Inside(part.Range(), nested.Range))
	}
	rep.Block.Inspect(func(expr hclsyntax.Expression) bool {
		if !analyzer.Inside(part.Range(), expr.Range()) {
			return false
		}
		switch e := expr.(type) {
		case *hclsyntax.ConditionalExpr, *hclsyntax.ForExpr:
			held = true
		case *hclsyntax.FunctionCallExpr:
			held = held || e.Name == "try" || e.Name == "can"
		}
		return true
	})
	return held
}

// Wraps reports whether a pick starts again at the end of its list.
func Wraps(pick eval.Selection) bool {
	_, _, modulo := operands(pick.Key, hclsyntax.OpModulo)
	return modulo || Arguments(pick.Expr, 2, "element") != nil
}

// IsPick reports whether a selection yields the element of a Range.
func (rep *Repetition) IsPick(pick eval.Selection) bool {
	return rep.Form == Range && rep.Same(pick.Collection, rep.Pick.Collection) && rep.canonical(pick.Key) == rep.canonical(rep.Pick.Key)
}

// Bounded reports whether the count of a Range is known to stay within its list.
func (rep *Repetition) Bounded() bool {
	least := Arguments(rep.Definition(rep.Count), 2, "min")
	return !Wraps(rep.Pick) || slices.ContainsFunc(least, func(bound hclsyntax.Expression) bool { return rep.measures(bound, rep.Collection) })
}

// measures reports whether a number is the length of a list, or of the two that make it.
func (s Source) measures(number, list hclsyntax.Expression) bool {
	if length := Arguments(s.Definition(number), 1, "length"); length != nil {
		return s.Same(length[0], list)
	}
	lhs, rhs, isSum := operands(s.Definition(number), hclsyntax.OpAdd)
	parts := Arguments(s.Definition(list), 2, "concat")
	if !isSum || parts == nil || Arguments(s.Definition(lhs), 1, "length") == nil || Arguments(s.Definition(rhs), 1, "length") == nil {
		return false
	}
	return (s.measures(lhs, parts[0]) && s.measures(rhs, parts[1])) || (s.measures(lhs, parts[1]) && s.measures(rhs, parts[0]))
}

// picked returns the expression for a Range's elements. Its loop's symbol is count, so
// that the pick can stand as it is written.
func (rep *Repetition) picked() hclsyntax.Expression {
	index := hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.LiteralValueExpr{Val: cty.StringVal("index")}, ValueExpr: symbol("i")}
	return &hclsyntax.ForExpr{ValVar: "count", ValExpr: rep.Pick.Expr, CollExpr: &hclsyntax.ForExpr{
		ValVar: "i", ValExpr: &hclsyntax.ObjectConsExpr{Items: []hclsyntax.ObjectConsItem{index}},
		CollExpr: &hclsyntax.FunctionCallExpr{Name: "range", Args: []hclsyntax.Expression{rep.Count}},
	}}
}

func symbol(name string) hclsyntax.Expression {
	return &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: name}}}
}
