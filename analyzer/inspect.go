package analyzer

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Inspect calls visit for expr and, wherever visit returns true, for the
// expressions inside it. A bare object key is a name, so it is not entered.
func Inspect(expr hclsyntax.Expression, visit func(hclsyntax.Expression) bool) {
	if expr == nil || !visit(expr) {
		return
	}
	each := func(inner ...hclsyntax.Expression) {
		for _, e := range inner {
			Inspect(e, visit)
		}
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		each(e.Parts...)
	case *hclsyntax.TemplateWrapExpr:
		each(e.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		each(e.Tuple)
	case *hclsyntax.ParenthesesExpr:
		each(e.Expression)
	case *hclsyntax.FunctionCallExpr:
		each(e.Args...)
	case *hclsyntax.TupleConsExpr:
		each(e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			each(item.KeyExpr, item.ValueExpr)
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if _, named := KeyName(e); !named {
			each(e.Wrapped)
		}
	case *hclsyntax.ConditionalExpr:
		each(e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		each(e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		each(e.Val)
	case *hclsyntax.IndexExpr:
		each(e.Collection, e.Key)
	case *hclsyntax.RelativeTraversalExpr:
		each(e.Source)
	case *hclsyntax.SplatExpr:
		each(e.Source, e.Each)
	case *hclsyntax.ForExpr:
		each(e.CollExpr, e.KeyExpr, e.ValExpr, e.CondExpr)
	}
}

// Inspect calls [Inspect] on every expression of the block and of the blocks
// nested in it.
func (b *Block) Inspect(visit func(hclsyntax.Expression) bool) {
	Inspect(b.Repeat, visit)
	for _, a := range b.Attrs {
		Inspect(a.Expr, visit)
	}
	for _, n := range b.Blocks {
		n.Inspect(visit)
	}
}

// Unwrap removes what does not change a value: parentheses, and the "${...}" that
// 0.11 needs around everything.
func Unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Unwrap(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Unwrap(e.Wrapped)
	default:
		return expr
	}
}

// Holds reports whether expr, or any expression inside it, matches.
func Holds(expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	found := false
	Inspect(expr, func(inner hclsyntax.Expression) bool {
		found = found || match(inner)
		return !found
	})
	return found
}

// Holds reports whether any expression of the block, or of those nested in it, matches.
func (b *Block) Holds(match func(hclsyntax.Expression) bool) bool {
	found := false
	b.Inspect(func(expr hclsyntax.Expression) bool {
		found = found || match(expr)
		return !found
	})
	return found
}

// Mentions reports whether a reference in expr starts with a name, such as var or an iterator.
func Mentions(expr hclsyntax.Expression, name string) bool {
	return Holds(expr, func(inner hclsyntax.Expression) bool {
		ref, ok := inner.(*hclsyntax.ScopeTraversalExpr)
		return ok && ref.Traversal.RootName() == name
	})
}

// Inside reports whether one range lies within another.
func Inside(inner, outer hcl.Range) bool {
	return inner.Filename == outer.Filename && inner.Start.Byte >= outer.Start.Byte && inner.End.Byte <= outer.End.Byte
}
