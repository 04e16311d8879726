package route

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
)

// switchedOff reports whether the route may be absent whenever its argument holds
// the id, because what chooses the id also has a say in whether the route exists.
func (m Mismatch) switchedOff() bool {
	if m.only || m.Arg.attr == nil {
		return false
	}
	r := m.Route
	exists := r.presence()
	switches := slices.Concat(exists.Tests, exists.Sizes)
	if len(switches) == 0 {
		return false
	}
	deciding := map[string]bool{}
	for _, s := range switches {
		r.pass.Reaches(s.Expr, func(e hclsyntax.Expression) bool {
			if ref, ok := e.(*hclsyntax.ScopeTraversalExpr); ok {
				deciding[hint.Quote(r.pass, ref)] = true
			}
			return false
		})
	}
	decides := func(e hclsyntax.Expression) bool {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		return ok && deciding[hint.Quote(r.pass, ref)]
	}
	return slices.ContainsFunc(m.choices(), func(c analyzer.Condition) bool {
		return !exists.Implies(c) && r.pass.Reaches(c.Expr, decides)
	})
}

// choices returns the conditions under which the argument takes the id.
func (m Mismatch) choices() []analyzer.Condition {
	pass := m.Route.pass
	leadsToID := func(branch hclsyntax.Expression) bool {
		return pass.Reaches(branch, func(e hclsyntax.Expression) bool { return e == m.Source.Expr })
	}
	var all []analyzer.Condition
	pass.Reaches(m.Arg.attr.Expr, func(e hclsyntax.Expression) bool {
		if choice, ok := e.(*hclsyntax.ConditionalExpr); ok {
			if want := leadsToID(choice.TrueResult); want || leadsToID(choice.FalseResult) {
				all = append(all, analyzer.Condition{In: pass, Expr: choice.Condition, Want: want}.Parts()...)
			}
		}
		return e == m.Source.Expr
	})
	return all
}
