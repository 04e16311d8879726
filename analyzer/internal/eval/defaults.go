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
		filled = rebuild(v, func(i int) *value.Value { return e.withDefaults(v.Elems()[i], inner.Exprs[i]) })
	case *hclsyntax.FunctionCallExpr:
		filled = rebuild(v, func(i int) *value.Value { return e.withDefaults(v.Elems()[i], inner) })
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

// rebuild returns an object or a tuple with the keys of v and new elements.
func rebuild(v *value.Value, elem func(i int) *value.Value) *value.Value {
	if v.IsMapping() {
		entries := make([]value.Entry, v.Len())
		for i, key := range v.Keys() {
			entries[i] = value.Entry{Key: key, Value: elem(i)}
		}
		return value.NewObject(entries)
	}
	elems := make([]*value.Value, v.Len())
	for i := range elems {
		elems[i] = elem(i)
	}
	return value.NewTuple(elems)
}
