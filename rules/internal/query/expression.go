package query

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// CallTo returns expr if it calls one of the functions with an argument, or nil.
func CallTo(expr hclsyntax.Expression, functions ...string) *hclsyntax.FunctionCallExpr {
	if call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && slices.Contains(functions, call.Name) {
		return call
	}
	return nil
}

// Selection takes from[key] apart, or a call of element, lookup or slice. Both are
// nil for any other expression.
func Selection(expr hclsyntax.Expression) (from, key hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return e.Collection, analyzer.Unwrap(e.Key)
	case *hclsyntax.FunctionCallExpr:
		if CallTo(e, "element", "lookup", "slice") != nil && len(e.Args) > 1 {
			return e.Args[0], analyzer.Unwrap(e.Args[1])
		}
	}
	return nil, nil
}

// StartsWith reports whether expr is a reference whose first names are these.
func StartsWith(expr hclsyntax.Expression, root string, attr ...string) bool {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || ref.Traversal.RootName() != root || len(ref.Traversal) <= len(attr) {
		return false
	}
	for i, name := range attr {
		if AttributeName(ref.Traversal[i+1]) != name {
			return false
		}
	}
	return true
}

// AttributeName returns the name in .name, ["name"] or [0], or "".
func AttributeName(step hcl.Traverser) string {
	switch s := step.(type) {
	case hcl.TraverseAttr:
		return s.Name
	case hcl.TraverseIndex:
		if s.Key.Type() == cty.Number && s.Key.IsKnown() && !s.Key.IsNull() {
			return s.Key.AsBigFloat().String()
		}
		name, _ := analyzer.KeyName(&hclsyntax.LiteralValueExpr{Val: s.Key})
		return name
	default:
		return ""
	}
}

// Reaches is like [analyzer.Holds], and also looks into the local values that expr names.
func Reaches(pass *analyzer.Pass, expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	seen := map[hclsyntax.Expression]bool{}
	var visit func(hclsyntax.Expression) bool
	visit = func(e hclsyntax.Expression) bool {
		if seen[e] {
			return false
		}
		seen[e] = true
		return match(e) || StartsWith(e, "local") && analyzer.Holds(pass.Definition(e), visit)
	}
	return analyzer.Holds(expr, visit)
}

// ReachesUpTo is like [Reaches], and also looks into the arguments that set the variables,
// in each call between pass and its caller top.
func ReachesUpTo(pass, top *analyzer.Pass, expr hclsyntax.Expression, match func(*analyzer.Pass, hclsyntax.Expression) bool) bool {
	type place struct {
		in *analyzer.Pass
		e  hclsyntax.Expression
	}
	seen := map[place]bool{}
	var visit func(in *analyzer.Pass, expr hclsyntax.Expression) bool
	visit = func(in *analyzer.Pass, expr hclsyntax.Expression) bool {
		if expr == nil || seen[place{in, expr}] {
			return false
		}
		seen[place{in, expr}] = true
		return Reaches(in, expr, func(e hclsyntax.Expression) bool {
			if ref, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && in != top && StartsWith(ref, "var") && len(ref.Traversal) > 1 {
				return visit(in.Caller, in.Call.Argument(AttributeName(ref.Traversal[1])))
			}
			return match(in, e)
		})
	}
	return visit(pass, expr)
}
