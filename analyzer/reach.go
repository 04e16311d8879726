package analyzer

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Reaches is like [Holds], and also looks into the local values that expr names.
func (p *Pass) Reaches(expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	return p.ReachesUpTo(p, expr, func(_ *Pass, e hclsyntax.Expression) bool { return match(e) })
}

// ReachesUpTo is like [Pass.Reaches], and also looks into the arguments that set the variables,
// in each call between p and its caller top.
func (p *Pass) ReachesUpTo(top *Pass, expr hclsyntax.Expression, match func(*Pass, hclsyntax.Expression) bool) bool {
	type place struct {
		in   *Pass
		expr hclsyntax.Expression
	}
	seen := map[place]bool{}
	var search func(in *Pass, expr hclsyntax.Expression) bool
	search = func(in *Pass, expr hclsyntax.Expression) bool {
		return Holds(expr, func(e hclsyntax.Expression) bool {
			if seen[place{in, e}] {
				return false
			}
			seen[place{in, e}] = true
			root, name := namesOf(e)
			if root == "var" && in != top {
				return search(in.Caller, in.Call.Argument(name))
			}
			return match(in, e) || (root == "local" && search(in, in.Definition(e)))
		})
	}
	return search(p, expr)
}

// namesOf returns the first two names of a reference, or "".
func namesOf(expr hclsyntax.Expression) (root, name string) {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(ref.Traversal) < 2 {
		return "", ""
	}
	switch step := ref.Traversal[1].(type) {
	case hcl.TraverseAttr:
		name = step.Name
	case hcl.TraverseIndex:
		name, _ = KeyName(&hclsyntax.LiteralValueExpr{Val: step.Key})
	}
	return ref.Traversal.RootName(), name
}
