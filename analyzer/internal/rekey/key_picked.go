package rekey

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A stage may pick a whole collection, as in local.all[var.stage]. What the code reads from
// that by name is a setting, and varies. What it goes over are the elements, each of which is
// the same wherever it occurs. So a picked collection gets copies of its single values, and
// it is by the copy that a setting is known, through any local value, merge or call.

// picks holds the original of each copy.
type picks map[*value.Value]*value.Value

// pick returns v with copies of its single values.
func (p picks) pick(v *value.Value) *value.Value {
	if !v.IsPrimitive() {
		return v.Map(func(key, elem *value.Value) (*value.Value, *value.Value) { return key, p.pick(elem) })
	}
	if p[v] != nil {
		return v
	}
	twin := *v
	p[&twin] = v
	return &twin
}

// unpick returns v with the originals.
func (p picks) unpick(v *value.Value) *value.Value {
	if p[v] != nil {
		return p[v]
	}
	return v.Map(func(key, elem *value.Value) (*value.Value, *value.Value) { return key, p.unpick(elem) })
}

// read returns the value of an expression, marked if it is a setting.
func (p picks) read(m *scope.Module, expr hclsyntax.Expression, v *value.Value) *value.Value {
	if len(p) == 0 {
		return v
	}
	switch bound, by := m.Bind(expr), selector(expr); {
	case bound.Target == scope.ForValue && bound.For.KeyExpr != nil && len(bound.Rest) == 0 && copies(m, bound.For):
		return v
	case bound.Target == scope.ForValue, bound.Target == scope.EachValue, bound.Target == scope.Iterator, bound.Target == scope.SplatItem:
		return p.unpick(v)
	case by != nil && !(repeat.Source{Module: m}).Closed(by):
		return p.unpick(v)
	case p[v] != nil:
		return marked(v)
	default:
		return v
	}
}

// copies reports whether a loop builds a map that has the keys of the one that it goes over.
func copies(m *scope.Module, loop *hclsyntax.ForExpr) bool {
	key := m.Bind(loop.KeyExpr)
	return key.Target == scope.ForKey && key.For == loop && m.Bind(loop.ValExpr).Target == scope.ForValue
}
