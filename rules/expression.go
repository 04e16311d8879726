package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file looks at how an expression is written.

// callTo returns expr if it calls one of the functions with an argument, or nil.
func callTo(expr hclsyntax.Expression, functions ...string) *hclsyntax.FunctionCallExpr {
	if call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && slices.Contains(functions, call.Name) {
		return call
	}
	return nil
}

// selection takes from[key] apart, or a call of element, lookup or slice. Both are
// nil for any other expression.
func selection(expr hclsyntax.Expression) (from, key hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return e.Collection, analyzer.Unwrap(e.Key)
	case *hclsyntax.FunctionCallExpr:
		if callTo(e, "element", "lookup", "slice") != nil && len(e.Args) > 1 {
			return e.Args[0], analyzer.Unwrap(e.Args[1])
		}
	}
	return nil, nil
}

// holds reports whether expr, or any expression in it, matches.
func holds(expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	found := false
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		found = found || match(e)
		return !found
	})
	return found
}

// startsWith reports whether expr is a reference whose first names are these.
func startsWith(expr hclsyntax.Expression, root string, attr ...string) bool {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || ref.Traversal.RootName() != root || len(ref.Traversal) <= len(attr) {
		return false
	}
	for i, name := range attr {
		if attributeName(ref.Traversal[i+1]) != name {
			return false
		}
	}
	return true
}

// mentions reports whether expr refers to a name, such as var or an iterator.
func mentions(expr hclsyntax.Expression, name string) bool {
	return holds(expr, func(e hclsyntax.Expression) bool { return startsWith(e, name) })
}

// attributeName returns the name in .name, ["name"] or [0], or "".
func attributeName(step hcl.Traverser) string {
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

// extent is the range of an expression. The parser's range for a splat leaves out
// some of what follows the star, and for an index some of what precedes it.
func extent(expr hclsyntax.Expression) hcl.Range {
	whole := expr.Range()
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if r := e.Range(); r.Filename == whole.Filename && !r.Empty() {
			whole = hcl.RangeOver(whole, r)
		}
		return true
	})
	return whole
}

func inside(inner, outer hcl.Range) bool {
	return inner.Filename == outer.Filename && inner.Start.Byte >= outer.Start.Byte && inner.End.Byte <= outer.End.Byte
}
