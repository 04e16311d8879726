package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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
		bound := f.Module.Bind(expr)
		if bound.Target == scope.EachValue {
			if mayBe, decided := a.nullInEach(f, bound); decided {
				return mayBe
			}
		}
		if bound.Target == scope.Var && len(bound.Rest) == 0 {
			fallback := f.Module.Variables[bound.Name].Default
			return fallback != nil && null(fallback)
		}
		v := a.defined(f, expr)
		return v.partial || len(only(v.is, analyzer.Ref, analyzer.Literal)) == 0
	}
	return null(expr)
}

// nullInEach answers for each.value.NAME, from the elements as the module stands, or else from
// the type of the variable that they are.
func (a *Analysis) nullInEach(f *scope.Frame, each scope.Binding) (mayBe, decided bool) {
	over := each.Block.Argument("for_each")
	if over == nil || len(each.Rest) != 1 {
		return false, false
	}
	if all := a.Usual(f, over); all.IsWhollyKnown() && !all.IsNull() && all.CanIterateElements() && all.LengthInt() > 0 {
		return slices.ContainsFunc(all.AsValueSlice(), func(elem cty.Value) bool {
			field, diags := each.Rest.TraverseRel(elem)
			return diags.HasErrors() || field.IsNull()
		}), true
	}
	input := f.Module.Bind(f.Module.Definition(over))
	if input.Target != scope.Var || len(input.Rest) > 0 {
		return false, false
	}
	name, _ := stepName(each.Rest[0])
	ty := f.Module.Variables[input.Name].Type()
	if !ty.IsMapType() || !ty.ElementType().IsObjectType() || !ty.ElementType().HasAttribute(name) {
		return false, false
	}
	return ty.ElementType().AttributeOptional(name), true
}
