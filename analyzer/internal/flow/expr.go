package flow

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (a *Analysis) expr(f *scope.Frame, expr hclsyntax.Expression) value {
	if !a.enter() {
		return a.nothing()
	}
	defer a.leave()

	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return a.constant(f, e, e.Val)
	case *hclsyntax.ParenthesesExpr:
		return a.expr(f, e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return a.expr(f, e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return a.template(f, e)
	case *hclsyntax.TemplateJoinExpr:
		return a.scalar(usesOf(a.expr(f, e.Tuple)))
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.AnonSymbolExpr:
		return a.reference(f, e)
	case *hclsyntax.RelativeTraversalExpr:
		return traverse(a.expr(f, e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return a.index(f, e, a.expr(f, e.Collection), e.Key, a.expr(f, e.Key))
	case *hclsyntax.SplatExpr:
		return a.splat(f, e)
	case *hclsyntax.TupleConsExpr:
		return a.brackets(f, e)
	case *hclsyntax.ObjectConsExpr:
		return a.object(f, e.Items)
	case *hclsyntax.ObjectConsKeyExpr:
		if name, ok := analyzer.KeyName(e); ok {
			return a.constant(f, e, cty.StringVal(name))
		}
		return a.expr(f, e.Wrapped)
	case *hclsyntax.ForExpr:
		return a.loop(f, e)
	case *hclsyntax.ConditionalExpr:
		return a.conditional(f, e)
	case *hclsyntax.BinaryOpExpr:
		return a.binary(f, e)
	case *hclsyntax.UnaryOpExpr:
		return a.scalar(usesOf(a.expr(f, e.Val)))
	case *hclsyntax.FunctionCallExpr:
		return a.call(f, e)
	default:
		return a.nothing()
	}
}

func (a *Analysis) exprs(f *scope.Frame, exprs []hclsyntax.Expression) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = a.expr(f, e)
	}
	return values
}

// constant describes a value that is known, and that came from expr.
func (a *Analysis) constant(f *scope.Frame, expr hclsyntax.Expression, v cty.Value) value {
	switch ty := v.Type(); {
	case !v.IsKnown() || !a.enter():
		return a.nothing()
	case v.IsNull():
		a.leave()
		return a.null()
	case ty.IsPrimitiveType():
		a.leave()
		is := start(origin{kind: analyzer.Literal, frame: f, expr: expr, lit: v}, "written here")
		return a.make(node{shape: analyzer.ShapeScalar, is: is})
	default:
		defer a.leave()
		return a.constantCollection(f, expr, v)
	}
}

func (a *Analysis) constantCollection(f *scope.Frame, expr hclsyntax.Expression, v cty.Value) value {
	if ty := v.Type(); ty.IsObjectType() || ty.IsMapType() {
		return a.constantRecord(f, expr, v.AsValueMap())
	}
	if !v.CanIterateElements() {
		return a.nothing()
	}
	var items []value
	for _, item := range v.AsValueSlice() {
		items = append(items, a.constant(f, expr, item))
	}
	if v.Type().IsSetType() {
		return a.setOf(f, expr, a.tuple(f, expr, items))
	}
	return a.tuple(f, expr, items)
}

// constantRecord describes each field when it is read, since a decoded file has many and
// a constant uses nothing.
func (a *Analysis) constantRecord(f *scope.Frame, expr hclsyntax.Expression, fields map[string]cty.Value) value {
	record := a.make(node{
		shape: analyzer.ShapeMap, names: slices.Sorted(maps.Keys(fields)), closed: true, partial: true,
		fieldFn: func(name string) value {
			if v, ok := fields[name]; ok {
				return a.constant(f, expr, v)
			}
			return a.null().marked(guarded)
		},
	})
	record.elemFn = func() value {
		elems := make([]value, len(record.names))
		for i, name := range record.names {
			elems[i] = record.field(name)
		}
		return a.join(elems...)
	}
	return record
}

func (a *Analysis) template(f *scope.Frame, e *hclsyntax.TemplateExpr) value {
	if len(e.Parts) == 0 {
		return a.constant(f, e, cty.StringVal(""))
	}
	if text, ok := e.Parts[0].(*hclsyntax.LiteralValueExpr); ok && len(e.Parts) == 1 && text.Val.Type() == cty.String {
		return a.constant(f, e, text.Val)
	}
	if text, ok := analyzer.KeyName(e); ok {
		return a.constant(f, e, cty.StringVal(text))
	}
	var filled []value
	for _, part := range e.Parts {
		if _, fixed := part.(*hclsyntax.LiteralValueExpr); !fixed {
			filled = append(filled, a.expr(f, part))
		}
	}
	v := a.edited(filled, usesOf(filled...))
	v.text = len(e.Parts) > 1
	return v
}

// brackets is [...]. In 0.11 a list that is interpolated between them is spliced
// in, and ["${list}"] is how lists are passed. Nobody writes that to nest one.
func (a *Analysis) brackets(f *scope.Frame, e *hclsyntax.TupleConsExpr) value {
	items := a.exprs(f, e.Exprs)
	splices := func(i int) bool {
		_, interpolated := e.Exprs[i].(*hclsyntax.TemplateWrapExpr)
		return interpolated && items[i].sequence()
	}
	switch {
	case len(items) == 1 && splices(0):
		return a.sameOrder(items[0])
	case !f.Module.Legacy || !slices.ContainsFunc(items, value.sequence):
		return a.tuple(f, e, items)
	}
	for i := range items {
		if !splices(i) {
			items[i] = a.tuple(f, e, []value{items[i]})
		}
	}
	return a.concatenated(items)
}

// tuple is a list of the given items.
func (a *Analysis) tuple(f *scope.Frame, expr hclsyntax.Expression, items []value) value {
	n := node{
		shape: analyzer.ShapeList, tuple: true, alts: items, parts: items, partial: true,
		elemFn: func() value { return a.join(items...) },
		keyFn:  a.null,
		fieldFn: func(name string) value {
			if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(items) {
				return items[i]
			}
			return a.null()
		},
	}
	if len(items) > 0 {
		n.orderFn = func() []source {
			return start(origin{kind: analyzer.Written, frame: f, expr: expr}, "a list in the order written")
		}
	}
	return a.make(n)
}

func (a *Analysis) object(f *scope.Frame, items []hclsyntax.ObjectConsItem) value {
	fields := make([]field, 0, len(items))
	var keys, values []value
	for _, item := range items {
		v := a.expr(f, item.ValueExpr)
		if name, ok := analyzer.KeyName(item.KeyExpr); ok {
			fields = append(fields, field{name, v})
		} else {
			keys, values = append(keys, a.expr(f, item.KeyExpr)), append(values, v)
		}
	}
	return a.record(fields, keys, values)
}

type field struct {
	name string
	value
}

// record is an object of named fields, and of further values under computed keys. Of two
// fields with one name the later stays.
func (a *Analysis) record(fields []field, keys, values []value) value {
	slices.SortStableFunc(fields, func(x, y field) int { return strings.Compare(x.name, y.name) })
	names := make([]string, 0, len(fields))
	elems := append(make([]value, 0, len(values)+len(fields)+len(keys)), values...)
	for i, one := range fields {
		if i+1 == len(fields) || fields[i+1].name != one.name {
			names, elems = append(names, one.name), append(elems, one.value)
		}
	}
	return a.make(node{
		shape: analyzer.ShapeMap, names: names, closed: len(keys) == 0, partial: true,
		parts:  append(elems, keys...),
		elemFn: func() value { return a.join(elems...) },
		keyFn:  func() value { return a.join(append(slices.Clip(keys), a.scalar(nil))...) },
		fieldFn: func(name string) value {
			if i, found := slices.BinarySearch(names, name); found {
				return elems[len(values)+i]
			}
			return a.join(values...).marked(guarded)
		},
	})
}

func (a *Analysis) binary(f *scope.Frame, e *hclsyntax.BinaryOpExpr) value {
	left, right := usesOf(a.expr(f, e.LHS)), usesOf(a.expr(f, e.RHS))
	if e.Op.Type == cty.Bool {
		return a.scalar(tested(gather(left, right, way{})))
	}
	switch byLength := has(right, analyzer.Length); {
	case e.Op == hclsyntax.OpMultiply:
		left, right = mark(left, analyzer.Length, multiplied), mark(right, analyzer.Length, multiplied)
	case e.Op == hclsyntax.OpDivide && byLength:
		left = mark(left, analyzer.Position, divided)
	case e.Op == hclsyntax.OpModulo:
		left = mark(left, analyzer.Position, wrapped)
	}
	return a.scalar(gather(left, right, way{}))
}

// tested returns what the outcome of a test still uses. A yes or no holds no
// position, no length and no time.
func tested(uses []source) []source {
	return only(uses, analyzer.Pick, analyzer.Ref)
}
