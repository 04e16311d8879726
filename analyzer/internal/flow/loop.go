package flow

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// defined is the value of an expression that symbols refer to again and again.
func (a *Analysis) defined(f *scope.Frame, expr hclsyntax.Expression) value {
	return a.define(f, expr, func() value { return a.expr(f, expr) })
}

func (a *Analysis) loop(f *scope.Frame, e *hclsyntax.ForExpr) value {
	coll := a.defined(f, e.CollExpr)
	elem := a.expr(f, e.ValExpr)
	order := func() []source { return a.orderAsList(f, e.CollExpr, coll) }
	// The collection may itself be picked, and then so is all that is made from it.
	picked := only(gather(nil, coll.uses, coll.way), analyzer.Pick)
	if e.KeyExpr == nil {
		return a.loopedList(elem, order).tainted(picked)
	}
	if e.Group {
		elem = a.loopedList(elem, order)
	}
	key := a.expr(f, e.KeyExpr).along(step(e.KeyExpr.Range(), "becomes the key", ""))
	return a.mapOf(key, elem).tainted(picked)
}

func (a *Analysis) loopedList(elem value, order func() []source) value {
	list := a.listOf(elem, order)
	list.looped = true
	return list
}

// listOf is a list of any number of elem.
func (a *Analysis) listOf(elem value, order func() []source) value {
	return a.make(node{
		shape: analyzer.ShapeList, parts: []value{elem.marked(inner)}, partial: true,
		orderFn: order,
		elemFn:  func() value { return elem },
	})
}

// mapOf is a map of any number of key => elem.
func (a *Analysis) mapOf(key, elem value) value {
	return a.make(node{
		shape: analyzer.ShapeMap, parts: []value{key.marked(inner), elem.marked(inner)}, partial: true,
		keyFn:  func() value { return key },
		elemFn: func() value { return elem },
	})
}

// setOf is the set of the elements of coll.
func (a *Analysis) setOf(f *scope.Frame, expr hclsyntax.Expression, coll value) value {
	set := a.reordered(f, expr, coll, analyzer.Set, "a set, which Terraform orders by value")
	set.shape = analyzer.ShapeSet
	return set
}

// reordered is the list of the elements of coll, in an order that expr imposes.
func (a *Analysis) reordered(f *scope.Frame, expr hclsyntax.Expression, coll value, kind analyzer.Kind, note string) value {
	return a.listOf(coll.elem(), func() []source {
		if coll.shape == analyzer.ShapeNull || coll.empty() {
			return nil
		}
		return start(origin{kind: kind, frame: f, expr: expr, of: coll}, note)
	})
}

// orderAsList returns what decides the order in which a loop visits coll.
func (a *Analysis) orderAsList(f *scope.Frame, expr hclsyntax.Expression, coll value) []source {
	if coll.shape == analyzer.ShapeMap && !coll.empty() {
		return start(origin{kind: analyzer.Keys, frame: f, expr: expr, of: coll}, "a map, which is visited in the order of its keys")
	}
	return coll.order()
}

// keyOf is what the first symbol of a for sees in coll. It is a position only in
// a proven list.
func (a *Analysis) keyOf(coll value) value {
	switch coll.shape {
	case analyzer.ShapeSet:
		return coll.elem()
	case analyzer.ShapeList:
		if order := coll.order(); len(order) > 0 {
			return a.position(order[0].frame, order[0].expr, coll)
		}
		return a.scalar(nil)
	default:
		return coll.mapKey()
	}
}

// position is an index into list, made at expr.
func (a *Analysis) position(f *scope.Frame, expr hclsyntax.Expression, list value) value {
	if !list.editable() {
		return a.scalar(nil)
	}
	is := start(origin{kind: analyzer.Position, frame: f, expr: expr, of: list}, "numbered by position here")
	return a.make(node{shape: analyzer.ShapeScalar, is: is})
}

// loopKey is the first symbol of a loop over the expression.
func (a *Analysis) loopKey(f *scope.Frame, over hclsyntax.Expression) value {
	type keyOf struct{ hclsyntax.Expression }
	return a.define(f, keyOf{over}, func() value {
		coll := a.defined(f, over)
		if coll.shape == analyzer.ShapeList {
			return a.position(f, over, coll)
		}
		key := a.keyOf(coll)
		key.marks &^= perInstance
		return key.marked(passed)
	})
}

// loopValue is the last symbol of a loop over the expression.
func (a *Analysis) loopValue(f *scope.Frame, over hclsyntax.Expression) value {
	coll := a.defined(f, over)
	coll.marks &^= perInstance // what differs between its elements is not about the instance
	return coll.elem().marked(passed)
}

// mentions reports whether the expression holds a reference that match accepts.
func mentions(m *scope.Module, expr hclsyntax.Expression, match func(scope.Binding) bool) bool {
	return analyzer.Holds(expr, func(e hclsyntax.Expression) bool {
		_, isReference := e.(*hclsyntax.ScopeTraversalExpr)
		return isReference && match(m.Bind(e))
	})
}

func (a *Analysis) splat(f *scope.Frame, e *hclsyntax.SplatExpr) value {
	coll := a.defined(f, e.Source)
	if single(coll) {
		return a.listOf(a.expr(f, e.Each), nil)
	}
	list := a.loopedList(a.expr(f, e.Each), coll.order)
	list.splat = true
	return list
}

func (a *Analysis) splatItem(f *scope.Frame, e *hclsyntax.SplatExpr) value {
	coll := a.defined(f, e.Source)
	if single(coll) {
		return coll
	}
	return coll.elem()
}

// single reports whether a splat wraps v in a list instead of visiting it.
func single(v value) bool {
	return v.shape == analyzer.ShapeMap || v.shape == analyzer.ShapeScalar
}
