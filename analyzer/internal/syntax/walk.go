package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Mentions reports whether a reference in expr starts with name.
func Mentions(expr hclsyntax.Expression, name string) bool {
	found := false
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		ref, ok := inner.(*hclsyntax.ScopeTraversalExpr)
		found = found || ok && ref.Traversal.RootName() == name
		return !found
	})
	return found
}

// EachAttribute visits the arguments of a block and of those nested in it. The
// for_each of a dynamic block has no name.
func EachAttribute(b *analyzer.Block, visit func(name string, expr hclsyntax.Expression)) {
	if b.Repeat != nil {
		visit("", b.Repeat)
	}
	for _, a := range b.Attrs {
		visit(a.Name, a.Expr)
	}
	for _, nested := range b.Blocks {
		EachAttribute(nested, visit)
	}
}

// Inside reports whether one range lies within another.
func Inside(inner, outer hcl.Range) bool {
	return inner.Filename == outer.Filename && inner.Start.Byte >= outer.Start.Byte && inner.End.Byte <= outer.End.Byte
}
