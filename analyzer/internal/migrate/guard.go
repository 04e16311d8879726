package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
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

// unlessEmpty splits a collection that is empty when it is off or null.
func (s source) unlessEmpty(expr hclsyntax.Expression) (hclsyntax.Expression, []guard) {
	if args := arguments(s.resolve(expr), 2, "coalesce"); args != nil && s.isEmpty(args[1]) {
		return args[0], []guard{{text: operand(s, args[0]) + " != null"}}
	}
	return s.switchedOn(expr, s.isEmpty)
}

// isSwitch reports whether expr can only be 0 or 1, as lookup({ (on) = 1 }, "true", 0).
func (s source) isSwitch(expr hclsyntax.Expression) bool {
	if args := arguments(expr, 1, "signum"); args != nil {
		return arguments(args[0], 1, "length") != nil
	}
	args := arguments(expr, 3, "lookup")
	if args == nil {
		return false
	}
	isBit := func(expr hclsyntax.Expression) bool { return s.isZero(expr) || s.text(expr) == "1" }
	table, ok := s.resolve(s.peel(args[0], "tomap")).(*hclsyntax.ObjectConsExpr)
	return ok && isBit(args[2]) && !slices.ContainsFunc(table.Items, func(item hclsyntax.ObjectConsItem) bool { return !isBit(item.ValueExpr) })
}

func (s source) conjuncts(cond hclsyntax.Expression) []guard {
	if lhs, rhs, ok := operands(cond, hclsyntax.OpLogicalAnd); ok {
		return append(s.conjuncts(lhs), s.conjuncts(rhs)...)
	}
	return []guard{{text: s.text(cond), expr: analyzer.Unwrap(cond)}}
}

func (s source) negation(cond hclsyntax.Expression) guard {
	if not, ok := analyzer.Unwrap(cond).(*hclsyntax.UnaryOpExpr); ok && not.Op == hclsyntax.OpLogicalNot {
		return guard{text: s.text(not.Val), expr: analyzer.Unwrap(not.Val)}
	}
	return guard{text: s.text(cond), expr: analyzer.Unwrap(cond), negated: true}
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
