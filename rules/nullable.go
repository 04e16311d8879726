package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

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
		switch e := unwrap(expr).(type) {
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
