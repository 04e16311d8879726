package repeat

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Guard is one condition under which a block has instances at all.
type Guard struct {
	// Text is the condition, which must be false if Negated is set.
	Text    string
	Negated bool
	// Expr is the condition as it is written. It is nil for one that we made up.
	Expr hclsyntax.Expression
	// factor is set for a condition that was made up from a factor of 0 or 1.
	factor hclsyntax.Expression
}

// SwitchedOn splits cond ? on : OFF, either way round, where isOff tells what OFF is.
func (s Source) SwitchedOn(expr hclsyntax.Expression, isOff func(hclsyntax.Expression) bool) (hclsyntax.Expression, []Guard) {
	var guards []Guard
	for range MaxHops {
		choice, ok := s.Definition(expr).(*hclsyntax.ConditionalExpr)
		switch {
		case ok && isOff(choice.FalseResult):
			expr, guards = choice.TrueResult, append(guards, s.Conjuncts(choice.Condition)...)
		case ok && isOff(choice.TrueResult):
			expr, guards = choice.FalseResult, append(guards, s.negation(choice.Condition))
		default:
			return expr, guards
		}
	}
	return expr, guards
}

// unlessEmpty splits a collection that is empty when it is off or null.
func (s Source) unlessEmpty(expr hclsyntax.Expression) (hclsyntax.Expression, []Guard) {
	if args := Arguments(s.Definition(expr), 2, "coalesce"); args != nil && s.IsEmpty(args[1]) {
		return args[0], []Guard{{Text: s.Operand(args[0]) + " != null"}}
	}
	return s.SwitchedOn(expr, s.IsEmpty)
}

// isSwitch reports whether expr can only be 0 or 1, as lookup({ (on) = 1 }, "true", 0).
func (s Source) isSwitch(expr hclsyntax.Expression) bool {
	if args := Arguments(expr, 1, "signum"); args != nil {
		return Arguments(args[0], 1, "length") != nil
	}
	args := Arguments(expr, 3, "lookup")
	if args == nil {
		return false
	}
	isBit := func(expr hclsyntax.Expression) bool { return s.isZero(expr) || s.Code(expr) == "1" }
	table, ok := s.Definition(s.Peel(args[0], "tomap")).(*hclsyntax.ObjectConsExpr)
	return ok && isBit(args[2]) && !slices.ContainsFunc(table.Items, func(item hclsyntax.ObjectConsItem) bool { return !isBit(item.ValueExpr) })
}

// Conjuncts splits a condition into the parts that must each hold.
func (s Source) Conjuncts(cond hclsyntax.Expression) []Guard {
	if lhs, rhs, ok := operands(cond, hclsyntax.OpLogicalAnd); ok {
		return append(s.Conjuncts(lhs), s.Conjuncts(rhs)...)
	}
	return []Guard{{Text: s.Code(cond), Expr: analyzer.Unwrap(cond)}}
}

func (s Source) negation(cond hclsyntax.Expression) Guard {
	if not, ok := analyzer.Unwrap(cond).(*hclsyntax.UnaryOpExpr); ok && not.Op == hclsyntax.OpLogicalNot {
		return Guard{Text: s.Code(not.Val), Expr: analyzer.Unwrap(not.Val)}
	}
	return Guard{Text: s.Code(cond), Expr: analyzer.Unwrap(cond), Negated: true}
}

func (s Source) isZero(expr hclsyntax.Expression) bool { return s.Code(expr) == "0" }

// IsEmpty reports whether expr spells out an empty collection.
func (s Source) IsEmpty(expr hclsyntax.Expression) bool {
	return slices.Contains([]string{"{}", "[]"}, s.canonical(s.Peel(expr, "toset", "tomap")))
}

// onlyNotEmpty reports whether a guard says no more than that the collection with
// the given origin has elements, which for_each does not need to be told.
func (s Source) onlyNotEmpty(g Guard, origin string) bool {
	test, ok := g.Expr.(*hclsyntax.BinaryOpExpr)
	if !ok || !s.isZero(test.RHS) {
		return false
	}
	length := Arguments(s.Definition(test.LHS), 1, "length")
	if length == nil || s.OriginOf(length[0]) != origin {
		return false
	}
	if g.Negated {
		return test.Op == hclsyntax.OpEqual
	}
	return test.Op == hclsyntax.OpGreaterThan || test.Op == hclsyntax.OpNotEqual
}

// Condition returns the expression that is true if all the guards hold.
func Condition(guards []Guard) string {
	var parts []string
	for _, g := range guards {
		text := g.Text
		binary, isBinary := g.Expr.(*hclsyntax.BinaryOpExpr)
		_, isChoice := g.Expr.(*hclsyntax.ConditionalExpr)
		if isChoice || (isBinary && (g.Negated || (binary.Op == hclsyntax.OpLogicalOr && len(guards) > 1) || strings.Contains(text, "\n"))) {
			text = "(" + text + ")"
		}
		if g.Negated {
			text = "!" + text
		}
		if !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " && ")
}
