package rules

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// resourceType returns the type of a managed resource, and "" for any other block.
func resourceType(b *analyzer.Block) string {
	if b.Type != "resource" || len(b.Labels) != 2 {
		return ""
	}
	return b.Labels[0]
}

// argument returns the expression of a block's argument, or nil.
func argument(b *analyzer.Block, name string) hclsyntax.Expression {
	if a := b.Attr(name); a != nil {
		return unwrap(a.Expr)
	}
	return nil
}

// blankValue reports whether v is null or "", which providers take as not set.
func blankValue(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal(""))
}

// blank reports whether an argument is absent or known to be null or "".
func blank(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	return expr == nil || blankValue(pass.Eval(expr))
}

// knownString returns the value of a known string, or of a bool as text.
func knownString(pass *analyzer.Pass, expr hclsyntax.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	return scalarText(pass.Eval(expr))
}

func scalarText(v cty.Value) (string, bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Bool && v.True():
		return "true", true
	case v.Type() == cty.Bool:
		return "false", true
	default:
		return "", false
	}
}

// sameArgument reports whether two blocks both omit their arguments, or give
// them provably one value.
func sameArgument(pass *analyzer.Pass, a, b hclsyntax.Expression) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return pass.Same(a, b)
}

// mentions reports whether expr refers to a name, such as var or an iterator.
func mentions(expr hclsyntax.Expression, name string) bool {
	found := false
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		ref, ok := e.(*hclsyntax.ScopeTraversalExpr)
		found = found || ok && ref.Traversal.RootName() == name
		return !found
	})
	return found
}

// origins lists the references and the constants other than null and "" that a
// value may be.
func origins(flow analyzer.Flow) []analyzer.Source {
	var found []analyzer.Source
	for _, src := range flow.Is() {
		if src.Kind == analyzer.Ref || src.Kind == analyzer.Literal && !blankValue(src.Value) {
			found = append(found, src)
		}
	}
	return found
}

// sameOrigin reports whether two sources are one constant, or one attribute of
// one block. Of a repeated block they may still be different instances.
func sameOrigin(a, b analyzer.Source) bool {
	if a.Kind == analyzer.Literal && b.Kind == analyzer.Literal {
		return a.Value.RawEquals(b.Value)
	}
	return a.Kind == b.Kind && a.In == b.In && a.Block == b.Block && a.Attr == b.Attr
}

// isSingle reports whether sameOrigin means the same value for this source: it is
// a constant, or a name or id of a block that has one instance.
func isSingle(src analyzer.Source) bool {
	if src.Kind == analyzer.Literal {
		return true
	}
	last := src.Attr[strings.LastIndex(src.Attr, "_")+1:]
	return repetition(src.Block) == nil && !strings.Contains(src.Attr, ".") && (last == "id" || last == "arn" || last == "name")
}

// ignoresChanges reports whether ignore_changes covers an argument or part of it.
func ignoresChanges(b *analyzer.Block, name string) bool {
	return ignoredChanges(b).coversPartOf([]string{name})
}
