package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

var passesNullOn = []string{"try", "lookup", "element", "one", "tolist", "toset", "sensitive", "nonsensitive"}

// MayBeNull implements [analyzer.Pass.MayBeNull]. It reads the code, since a value
// that joins several alternatives keeps no trace of a null among them.
func (a *Analysis) MayBeNull(f *scope.Frame, expr hclsyntax.Expression) bool {
	seen := map[hclsyntax.Expression]bool{}
	var null func(hclsyntax.Expression) bool
	null = func(expr hclsyntax.Expression) bool {
		expr = f.Module.Definition(expr)
		if seen[expr] || len(seen) > maxSpelling {
			return !seen[expr]
		}
		seen[expr] = true
		if v := a.Eval(f, expr); v.IsKnown() {
			return v.IsNull()
		}
		switch e := expr.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr, *hclsyntax.TemplateExpr:
			return false
		case *hclsyntax.ConditionalExpr:
			return null(e.TrueResult) || null(e.FalseResult)
		case *hclsyntax.FunctionCallExpr:
			return slices.Contains(passesNullOn, e.Name) && slices.ContainsFunc(e.Args, null)
		}
		if bound := f.Module.Bind(expr); bound.Target == scope.Var && len(bound.Rest) == 0 {
			fallback := f.Module.Variables[bound.Name].Default
			return fallback != nil && null(fallback)
		}
		v := a.defined(f, expr)
		return v.partial || len(only(v.is, analyzer.Ref, analyzer.Literal)) == 0
	}
	return null(expr)
}
