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
