package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// switchedOff reports whether the route may be absent whenever its argument holds
// the id, because what chooses the id also has a say in whether the route exists.
func (m misplacedTarget) switchedOff() bool {
	if m.only || m.arg.attr == nil {
		return false
	}
	r := m.route
	exists := r.presence()
	switches := slices.Concat(exists.tests, exists.sizes)
	if len(switches) == 0 {
		return false
	}
	search, deciding := newLocalSearch(r.pass), map[string]bool{}
	for _, s := range switches {
		search.holds(s.expr, func(e hclsyntax.Expression) bool {
			if ref, ok := e.(*hclsyntax.ScopeTraversalExpr); ok {
				deciding[quote(r.pass, ref)] = true
			}
			return false
		})
	}
	decides := func(e hclsyntax.Expression) bool {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		return ok && deciding[quote(r.pass, ref)]
	}
	choices, _ := search.choicesOf(m.src.Expr, m.arg.attr.Expr)
	return slices.ContainsFunc(choices, func(t switchTest) bool {
		return !follow([]switchTest{t}, exists.tests) && search.holds(t.expr, decides)
	})
}

// choicesOf returns the conditions that hold on the first way from expr to part.
func (s *localSearch) choicesOf(part, expr hclsyntax.Expression) (tests []switchTest, found bool) {
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		choice, isChoice := e.(*hclsyntax.ConditionalExpr)
		switch {
		case found || e == part:
			found = true
		case isChoice:
			tests, found = s.choicesOf(part, choice.TrueResult)
			want := found
			if !found {
				tests, found = s.choicesOf(part, choice.FalseResult)
			}
			if found {
				tests = appendTests(s.pass, tests, choice.Condition, want)
			}
		default:
			tests, found = s.choicesOf(part, s.definition(e))
		}
		return !found && !isChoice
	})
	return tests, found
}
