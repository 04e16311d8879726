package flow

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (a *Analysis) conditional(f *scope.Frame, e *hclsyntax.ConditionalExpr) value {
	if cond := a.Eval(f, e.Condition); cond.Type() == cty.Bool && cond.IsKnown() && !cond.IsNull() {
		return a.decided(f, e, cond.True())
	}
	yes, no := a.branch(f, e, e.TrueResult), a.branch(f, e, e.FalseResult)
	either := a.join(yes, no)
	if atMostOne(yes) && atMostOne(no) {
		// on ? [x] : [] is a switch, and has no order to speak of.
		n := either.mapped(func(part value) value { return part })
		n.orderFn, n.fixed = nil, true
		either = a.make(n)
	}
	return either.tainted(tested(usesOf(a.expr(f, e.Condition))))
}

// decided follows the one branch that a known condition takes.
func (a *Analysis) decided(f *scope.Frame, e *hclsyntax.ConditionalExpr, cond bool) value {
	taken, other := e.TrueResult, e.FalseResult
	if !cond {
		taken, other = other, taken
	}
	v := a.expr(f, taken)
	if v.tuple && a.expr(f, other).shape == analyzer.ShapeSet {
		v = a.setOf(f, e, v) // both branches take one type
	}
	if len(f.Top().Inputs) > 0 {
		return v.uncertain() // other inputs may take the other branch
	}
	return v
}

func atMostOne(v value) bool { return v.tuple && len(v.alts) <= 1 }

// branch returns one result of a conditional. What reached it through a variable
// or a loop is guarded, since the condition may exist to sort exactly such values:
// kind == "nat" ? target : null.
func (a *Analysis) branch(f *scope.Frame, e *hclsyntax.ConditionalExpr, result hclsyntax.Expression) value {
	v := a.expr(f, result).unlessChosen(func() bool { return a.usuallyTaken(f, e, result) })
	if v.collection() || len(v.is) == 0 {
		return v
	}
	if subject := presenceTest(e.Condition); subject != nil && a.Same(f, subject, f, result) {
		return v
	}
	if choosesBetweenInputs(f, e) {
		return v
	}
	n := v.mapped(func(part value) value { return part })
	for i := range n.is {
		if n.is[i].marks&passed != 0 {
			n.is[i].marks |= guarded
		}
	}
	return a.make(n)
}

// choosesBetweenInputs matches public ? var.a : var.b, where the condition looks at
// neither. Each of the two is passed in order to be chosen.
func choosesBetweenInputs(f *scope.Frame, e *hclsyntax.ConditionalExpr) bool {
	for _, result := range []hclsyntax.Expression{e.TrueResult, e.FalseResult} {
		ref, ok := result.(*hclsyntax.ScopeTraversalExpr)
		if !ok {
			return false
		}
		input := f.Module.Bind(ref)
		if input.Target != scope.Var || mentions(f.Module, e.Condition, func(b scope.Binding) bool { return b.Target == scope.Var && b.Name == input.Name }) {
			return false
		}
	}
	return true
}

// presenceTest returns x if the condition only compares x with null or "".
func presenceTest(cond hclsyntax.Expression) hclsyntax.Expression {
	switch e := cond.(type) {
	case *hclsyntax.ParenthesesExpr:
		return presenceTest(e.Expression)
	case *hclsyntax.BinaryOpExpr:
		if (e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual) && blank(e.RHS) {
			return e.LHS
		}
	}
	return nil
}

func blank(expr hclsyntax.Expression) bool {
	if lit, ok := expr.(*hclsyntax.LiteralValueExpr); ok && lit.Val.IsNull() {
		return true
	}
	text, ok := analyzer.KeyName(expr)
	return ok && text == ""
}
