package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// withDefaults fills in the defaults of the optional attributes in a type
// expression. HCL's typeexpr would evaluate them without a budget.
func (e *env) withDefaults(v *value.Value, ty hclsyntax.Expression) *value.Value {
	if paren, ok := ty.(*hclsyntax.ParenthesesExpr); ok {
		return e.withDefaults(v, paren.Expression)
	}
	call, ok := ty.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 || !e.Charge(1+v.Len()/4) {
		return v
	}
	switch {
	case call.Name == "optional" && len(call.Args) > 1 && v.Kind() == value.Null:
		return e.withDefaults(e.eval(call.Args[1]), call.Args[0])
	case call.Name == "optional":
		return e.withDefaults(v, call.Args[0])
	case !v.IsCollection() && v.IfOn() != v:
		return value.Derive(opDefaults, v).Guarded(e.withDefaults(v.IfOn(), ty))
	case !v.IsCollection():
		return v
	}
	var filled *value.Value
	switch inner := call.Args[0].(type) {
	case *hclsyntax.ObjectConsExpr:
		filled = e.objectDefaults(v, inner)
	case *hclsyntax.TupleConsExpr:
		if len(inner.Exprs) != v.Len() {
			return v
		}
		filled = v.Rebuild(func(i int, elem *value.Value) *value.Value { return e.withDefaults(elem, inner.Exprs[i]) })
	case *hclsyntax.FunctionCallExpr:
		filled = v.Rebuild(func(_ int, elem *value.Value) *value.Value { return e.withDefaults(elem, inner) })
	default:
		return v
	}
	return filled.SensitiveIf(v.WhollySensitive())
}

func (e *env) objectDefaults(v *value.Value, ty *hclsyntax.ObjectConsExpr) *value.Value {
	if !v.IsMapping() {
		return v
	}
	entries := make([]value.Entry, 0, len(ty.Items))
	for _, item := range ty.Items {
		name, _ := analyzer.KeyName(item.KeyExpr)
		attr := v.Get(name)
		if attr == nil {
			attr = null()
		}
		entries = append(entries, value.Entry{Key: value.Str(name), Value: e.withDefaults(attr, item.ValueExpr)})
	}
	return value.NewObject(entries)
}
