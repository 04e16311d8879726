package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file asks what an argument may be, and whether two are the same.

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

// sameAcross is like sameArgument for expressions of two modules. It can tell only
// if they are the same module or one calls the other.
func sameAcross(p *analyzer.Pass, a hclsyntax.Expression, q *analyzer.Pass, b hclsyntax.Expression) bool {
	switch {
	case calls(p, q):
		return sameArgument(q, a, b)
	case calls(q, p):
		return sameArgument(p, a, b)
	default:
		return false
	}
}

// calls reports whether inner is outer, or a module that outer calls at any depth.
func calls(outer, inner *analyzer.Pass) bool {
	return strings.HasPrefix(inner.Prefix, outer.Prefix)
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

// mayBeNull reports whether an argument may turn out to be null, which is the
// same as leaving it out. An input is taken to be given unless it defaults to null.
func mayBeNull(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	seen := map[hclsyntax.Expression]bool{}
	var null func(hclsyntax.Expression) bool
	null = func(expr hclsyntax.Expression) bool {
		if seen[expr] || len(seen) > maxLocalsRead {
			return !seen[expr]
		}
		seen[expr] = true
		if v := pass.Eval(expr); v.IsKnown() {
			return v.IsNull()
		}
		switch e := analyzer.Unwrap(expr).(type) {
		case *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr, *hclsyntax.TemplateExpr:
			return false
		case *hclsyntax.ConditionalExpr:
			return null(e.TrueResult) || null(e.FalseResult)
		case *hclsyntax.FunctionCallExpr:
			return slices.Contains(passesNullOn, e.Name) && slices.ContainsFunc(e.Args, null)
		case *hclsyntax.ScopeTraversalExpr:
			if value, ok := declaredValue(pass, e); ok {
				return value != nil && null(value)
			}
		}
		flow := pass.Flow(expr)
		return !flow.Complete() || len(origins(flow)) == 0
	}
	return null(expr)
}

var passesNullOn = []string{"try", "lookup", "element", "one", "tolist", "toset", "sensitive", "nonsensitive"}

// declaredValue returns the value of local.NAME, or the default of var.NAME, which
// is nil if it has none. It reports false for any other expression.
func declaredValue(pass *analyzer.Pass, expr hclsyntax.Expression) (hclsyntax.Expression, bool) {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(ref.Traversal) != 2 {
		return nil, false
	}
	root, name := ref.Traversal.RootName(), attributeName(ref.Traversal[1])
	for _, b := range pass.Module.Blocks {
		switch {
		case root == "var" && b.Type == "variable" && b.Labels[0] == name:
			return argument(b, "default"), true
		case root == "local" && b.Type == "locals" && b.Labels[0] == name:
			return argument(b, name), true
		}
	}
	return nil, false
}
