package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A guard is one condition under which a block has instances at all.
type guard struct {
	// text is the condition, which must be false if negated is set.
	text    string
	negated bool
	// expr is the condition as it is written. It is nil for one that we made up.
	expr hclsyntax.Expression
}

// switchedOn splits cond ? on : OFF, either way round, where isOff tells what OFF is.
func (s source) switchedOn(expr hclsyntax.Expression, isOff func(hclsyntax.Expression) bool) (hclsyntax.Expression, []guard) {
	var guards []guard
	for range maxHops {
		choice, ok := s.resolve(expr).(*hclsyntax.ConditionalExpr)
		switch {
		case ok && isOff(choice.FalseResult):
			expr, guards = choice.TrueResult, append(guards, s.conjuncts(choice.Condition)...)
		case ok && isOff(choice.TrueResult):
			expr, guards = choice.FalseResult, append(guards, s.negation(choice.Condition))
		default:
			return expr, guards
		}
	}
	return expr, guards
}

func (s source) conjuncts(cond hclsyntax.Expression) []guard {
	if lhs, rhs, ok := operands(cond, hclsyntax.OpLogicalAnd); ok {
		return append(s.conjuncts(lhs), s.conjuncts(rhs)...)
	}
	return []guard{{text: s.text(cond), expr: bare(cond)}}
}

func (s source) negation(cond hclsyntax.Expression) guard {
	if not, ok := bare(cond).(*hclsyntax.UnaryOpExpr); ok && not.Op == hclsyntax.OpLogicalNot {
		return guard{text: s.text(not.Val), expr: bare(not.Val)}
	}
	return guard{text: s.text(cond), expr: bare(cond), negated: true}
}

func (s source) isZero(expr hclsyntax.Expression) bool { return s.text(expr) == "0" }

func (s source) isEmpty(expr hclsyntax.Expression) bool {
	return slices.Contains([]string{"{}", "[]"}, s.canonical(s.peel(expr, "toset", "tomap")))
}

// onlyNotEmpty reports whether a guard says no more than that the collection with
// the given origin has elements, which for_each does not need to be told.
func (s source) onlyNotEmpty(g guard, origin string) bool {
	test, ok := g.expr.(*hclsyntax.BinaryOpExpr)
	if !ok || !s.isZero(test.RHS) {
		return false
	}
	length := arguments(s.resolve(test.LHS), 1, "length")
	if length == nil || s.originName(length[0]) != origin {
		return false
	}
	if g.negated {
		return test.Op == hclsyntax.OpEqual
	}
	return test.Op == hclsyntax.OpGreaterThan || test.Op == hclsyntax.OpNotEqual
}

// condition returns the expression that is true if all the guards hold.
func condition(guards []guard) string {
	var parts []string
	for _, g := range guards {
		text := g.text
		binary, isBinary := g.expr.(*hclsyntax.BinaryOpExpr)
		_, isChoice := g.expr.(*hclsyntax.ConditionalExpr)
		if isChoice || isBinary && (g.negated || binary.Op == hclsyntax.OpLogicalOr && len(guards) > 1 || strings.Contains(text, "\n")) {
			text = "(" + text + ")"
		}
		if g.negated {
			text = "!" + text
		}
		if !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " && ")
}

// choose returns the expression that is on if all the guards hold, and else off.
func choose(guards []guard, on, off string) string {
	switch {
	case len(guards) == 0:
		return on
	case len(guards) == 1 && guards[0].negated:
		return condition([]guard{{text: guards[0].text, expr: guards[0].expr}}) + " ? " + off + " : " + on
	default:
		return condition(guards) + " ? " + on + " : " + off
	}
}
