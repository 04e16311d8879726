package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func traverse(v value, steps hcl.Traversal) value {
	for _, s := range steps {
		if name, ok := stepName(s); ok {
			v = v.field(name)
		} else {
			v = v.elem()
		}
	}
	return v
}

func stepName(s hcl.Traverser) (string, bool) {
	switch s := s.(type) {
	case hcl.TraverseAttr:
		return s.Name, true
	case hcl.TraverseIndex:
		return fieldName(s.Key)
	default:
		return "", false
	}
}

// fieldName spells a known string or whole number as the name of a field.
func fieldName(key cty.Value) (string, bool) {
	switch {
	case !key.IsKnown() || key.IsNull():
		return "", false
	case key.Type() == cty.String:
		return key.AsString(), true
	case key.Type() == cty.Number:
		n := key.AsBigFloat()
		if !n.IsInt() || n.MantExp(nil) > 32 {
			return "", false
		}
		return n.Text('f', 0), true
	default:
		return "", false
	}
}

// index is coll[key], or element(coll, key), written at expr.
func (a *Analysis) index(f *scope.Frame, expr hclsyntax.Expression, coll value, keyExpr hclsyntax.Expression) value {
	key := a.expr(f, keyExpr)
	elem := a.selected(coll, key)
	if coll.shape == analyzer.ShapeMap || key.text {
		return elem // the author wrote down which number means which element
	}
	return elem.tainted(a.picks(f, expr, coll, key))
}

// selected is the element of coll at key. It is no position even if key is one:
// the element at a position is whatever the list holds there.
func (a *Analysis) selected(coll, key value) value {
	if len(key.is) == 1 && !key.partial && key.is[0].kind == analyzer.Literal {
		if name, ok := fieldName(key.is[0].lit); ok {
			return coll.field(name)
		}
	}
	elem := coll.elem()
	if len(coll.names) > 1 && !alike(elem) {
		elem = elem.marked(guarded)
	}
	return elem.tainted(only(usesOf(key), analyzer.Pick, analyzer.Ref, analyzer.Volatile))
}

// alike reports whether all that v may be is one attribute of one resource type.
func alike(v value) bool {
	return !v.partial && !slices.ContainsFunc(v.is, func(s source) bool {
		first := v.is[0]
		return s.kind != analyzer.Ref || s.attr != first.attr || s.block.Labels[0] != first.block.Labels[0]
	})
}

// picks returns a Pick of coll if key is computed from this module's count.index.
func (a *Analysis) picks(f *scope.Frame, expr hclsyntax.Expression, coll, key value) []source {
	for _, s := range usesOf(key) {
		if s.kind == analyzer.Position && s.block != nil && s.frame == f {
			pick := start(origin{kind: analyzer.Pick, frame: f, expr: expr, of: coll, block: s.block}, "picked by count.index")
			pick[0].marks = s.marks & (divided | wrapped)
			return pick
		}
	}
	return nil
}
