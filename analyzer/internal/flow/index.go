package flow

import (
	"slices"
	"strings"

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
func (a *Analysis) index(f *scope.Frame, expr hclsyntax.Expression, coll value, keyExpr hclsyntax.Expression, key value) value {
	if coll.shape == analyzer.ShapeMap || key.text {
		return a.entry(f, expr, coll, keyExpr, key)
	}
	return a.chosen(f, coll, keyExpr, key).tainted(a.picks(f, expr, coll, key))
}

// entry is the value of a map at key. Reading it by count.index is no pick, since
// the author wrote down which number means which element, unless the map's keys
// are positions themselves.
func (a *Analysis) entry(f *scope.Frame, expr hclsyntax.Expression, coll value, keyExpr hclsyntax.Expression, key value) value {
	if ref, ok := analyzer.Unwrap(keyExpr).(*hclsyntax.ScopeTraversalExpr); ok {
		if bound := f.Module.Bind(ref); bound.Target == scope.EachKey && a.repeatsOver(f, bound.Block, coll) {
			return coll.elem().marked(passed | perInstance) // each.value, spelled the long way
		}
	}
	elem := a.chosen(f, coll, keyExpr, key)
	if mentions(f.Module, keyExpr, isEach) {
		elem = elem.marked(perInstance)
	}
	if coll.shape != analyzer.ShapeMap || !has(key.ownUses(), analyzer.Position) {
		return elem
	}
	for _, s := range only(usesOf(coll.mapKey()), analyzer.Position) {
		if s.of.node != nil {
			numbered := a.listOf(coll.elem(), s.of.along(s.wholeWay()).order)
			return elem.tainted(a.picks(f, expr, numbered, key))
		}
	}
	return elem
}

func (a *Analysis) repeatsOver(f *scope.Frame, b *analyzer.Block, coll value) bool {
	forEach := b.Attr("for_each")
	return forEach != nil && a.defined(f, forEach.Expr).node == coll.node
}

func isEach(b scope.Binding) bool { return b.Target == scope.EachKey || b.Target == scope.EachValue }

// chosen is like selected, for a key that is written in f.
func (a *Analysis) chosen(f *scope.Frame, coll value, keyExpr hclsyntax.Expression, key value) value {
	return a.selected(coll, key).unless(func() bool { return a.usuallyChosen(f, coll, keyExpr) })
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
	if len(coll.names) > 1 && !alike(elem) && !idsOfOneKind(elem, len(coll.names)) {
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

// idsOfOneKind reports whether v is any of so many constants that agree up to their
// first dash, as the ids in a table by environment do.
func idsOfOneKind(v value, many int) bool {
	prefix := func(s source) string {
		if s.kind != analyzer.Literal || s.lit.Type() != cty.String {
			return ""
		}
		return s.lit.AsString()[:strings.Index(s.lit.AsString(), "-")+1]
	}
	return len(v.is) >= many && prefix(v.is[0]) != "" &&
		!slices.ContainsFunc(v.is, func(s source) bool { return prefix(s) != prefix(v.is[0]) })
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
