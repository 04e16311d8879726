package flow

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (a *Analysis) variable(f *scope.Frame, v *scope.Variable) value {
	return a.define(f, v, func() value {
		name := v.Block.Labels[0]
		in := input{a: a, frame: f, name: name, at: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: v.Block.Header}}
		through := step(v.Block.Header, "through var.", name)
		through.marks = passed

		if arg := f.Argument(name); arg != nil {
			given := a.defined(f.Parent, arg).along(step(arg.Range(), "passed to ", f.Call.Address()))
			if v.Default != nil && !v.Flag("nullable", true) {
				given = a.join(given, a.defined(f, v.Default).marked(guarded))
			}
			return in.converted(v.Type(), given.along(through))
		}
		if f.Parent != nil && v.Default != nil {
			return in.converted(v.Type(), a.defined(f, v.Default).along(through))
		}
		if given := cmp.Or(scope.Given(f.Inputs, v), f.Module.AutoValue(v)); given != nil {
			in.given = step(given.Range(), "this value gives the type of var.", name)
		}
		return in.declared(v.Type(), a.example(f, v).along(through))
	})
}

// example is one value that a top module's variable takes.
func (a *Analysis) example(f *scope.Frame, v *scope.Variable) value {
	for _, expr := range []hclsyntax.Expression{scope.Given(f.Inputs, v), f.Module.AutoValue(v), v.Default} {
		if expr != nil {
			return a.expr(f, expr)
		}
	}
	return a.null()
}

// An input builds the values of one variable.
type input struct {
	a     *Analysis
	frame *scope.Frame
	name  string
	at    hclsyntax.Expression // stands for the declaration
	// given leads from the tfvars value, so that a check of that file shows what it causes.
	given way
}

// declared is any value of type ty. Where the type is open, the example gives the
// shape. The example's constants are among what it may be, but never all.
func (in input) declared(ty cty.Type, example value) value {
	n := node{
		shape: shapeOf(ty), is: example.maybe(), partial: true, names: example.names,
		elemFn:  func() value { return in.declared(elemType(ty), example.elem()) },
		fieldFn: func(name string) value { return in.declared(fieldType(ty, name), example.field(name)) },
	}
	var from way
	if n.shape == analyzer.ShapeUnknown && example.shape != analyzer.ShapeNull {
		n.shape, from = example.shape, in.given
	}
	if ty.IsObjectType() {
		n.names = slices.Sorted(maps.Keys(ty.AttributeTypes()))
	}
	v := in.a.make(n)
	v.orderFn = func() []source { return in.order(v, from) }
	return v
}

func (in input) order(v value, from way) []source {
	o := &origin{kind: analyzer.Input, frame: in.frame, expr: in.at, of: v}
	switch v.shape {
	case analyzer.ShapeSet:
		o.kind = analyzer.Set
		return []source{{o, from.then(step(in.at.Range(), "a set, which Terraform orders by value: var.", in.name))}}
	case analyzer.ShapeMap:
		return nil
	default:
		return []source{{o, from.then(step(in.at.Range(), "a list from var.", in.name))}}
	}
}

// converted is v after conversion to the type ty.
func (in input) converted(ty cty.Type, v value) value {
	if ty == cty.DynamicPseudoType || v.shape == analyzer.ShapeNull {
		return v
	}
	n := v.mapped(func(part value) value { return part })
	n.shape, n.looped = shapeOf(ty), false
	n.elemFn = func() value { return in.converted(elemType(ty), v.elem()) }
	n.fieldFn = func(name string) value {
		field := in.converted(fieldType(ty, name), v.field(name))
		if ty.IsObjectType() && ty.HasAttribute(name) && ty.AttributeOptional(name) && field.shape == analyzer.ShapeNull {
			return in.declared(fieldType(ty, name), field) // it may have a default
		}
		return field
	}
	if ty.IsObjectType() {
		n.names, n.closed = slices.Sorted(maps.Keys(ty.AttributeTypes())), false
	}
	out := in.a.make(n)
	if ty.IsSetType() && !v.empty() {
		out.orderFn = func() []source { return in.order(out, way{}) }
	}
	return out
}

func shapeOf(ty cty.Type) analyzer.Shape {
	switch {
	case ty.IsPrimitiveType():
		return analyzer.ShapeScalar
	case ty.IsListType() || ty.IsTupleType():
		return analyzer.ShapeList
	case ty.IsSetType():
		return analyzer.ShapeSet
	case ty.IsMapType() || ty.IsObjectType():
		return analyzer.ShapeMap
	default:
		return analyzer.ShapeUnknown
	}
}

func elemType(ty cty.Type) cty.Type {
	if ty.IsCollectionType() {
		return ty.ElementType()
	}
	return cty.DynamicPseudoType
}

func fieldType(ty cty.Type, name string) cty.Type {
	if ty.IsObjectType() && ty.HasAttribute(name) {
		return ty.AttributeType(name)
	}
	if i, err := strconv.Atoi(name); err == nil && ty.IsTupleType() && i >= 0 && i < ty.Length() {
		return ty.TupleElementType(i)
	}
	return elemType(ty)
}
