package value

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// FromCty imports a value that carries no marks. It gives up as soon as the value
// is past a limit, however much of it is shared.
func FromCty(v cty.Value) *Value {
	room := MaxWeight
	return fromCty(v, 0, &room)
}

func fromCty(v cty.Value, depth int, room *int) *Value {
	*room--
	ty := v.Type()
	switch {
	case depth > MaxDepth:
		return TooDeep()
	case !v.IsKnown():
		return Fail("an expression that cannot be read").Settled()
	case v.IsNull():
		return NullOf(ty)
	case ty == cty.String:
		*room -= len(v.AsString()) / BytesPerWeight
		return str(v)
	case ty == cty.Number:
		return number(v)
	case ty == cty.Bool:
		return Truth(v.True())
	}
	var keys, elems []*Value
	for it := v.ElementIterator(); it.Next(); {
		key, elem := it.Element()
		if ty.IsObjectType() || ty.IsMapType() {
			keys = append(keys, Str(key.AsString()))
		}
		elems = append(elems, fromCty(elem, depth+1, room))
		if *room < 0 {
			return TooBig()
		}
	}
	switch {
	case ty.IsListType():
		return collection(List, ty, nil, elems)
	case ty.IsSetType():
		return collection(Set, ty, nil, elems)
	case ty.IsMapType():
		return collection(Map, ty, keys, elems)
	case ty.IsObjectType():
		return collection(Object, cty.DynamicPseudoType, keys, elems)
	default:
		return NewTuple(elems)
	}
}

// Cty exports the value without marks, sensitive parts included.
func (v *Value) Cty() cty.Value { return v.export(false) }

// Public exports the value with an unknown in place of each sensitive part.
func (v *Value) Public() cty.Value { return v.export(true) }

func (v *Value) export(hide bool) cty.Value {
	if hide && v.WhollySensitive() {
		return cty.UnknownVal(v.Type())
	}
	if !v.IsCollection() {
		return v.scalar
	}
	elems := each(v.elems, func(elem *Value) cty.Value { return elem.export(hide) })
	switch empty := len(elems) == 0; {
	case v.IsMapping():
		return v.exportMapping(elems)
	case v.kind == List && empty:
		return cty.ListValEmpty(v.Type().ElementType())
	case v.kind == Set && empty:
		return cty.SetValEmpty(v.Type().ElementType())
	case v.kind == List && cty.CanListVal(elems):
		return cty.ListVal(elems)
	case v.kind == Set && cty.CanSetVal(elems):
		return cty.SetVal(elems)
	default:
		return cty.TupleVal(elems)
	}
}

func (v *Value) exportMapping(elems []cty.Value) cty.Value {
	attrs := make(map[string]cty.Value, len(elems))
	for i, key := range v.keys {
		attrs[key.Text()] = elems[i]
	}
	switch {
	case v.kind == Map && len(attrs) == 0:
		return cty.MapValEmpty(v.Type().ElementType())
	case v.kind == Map && cty.CanMapVal(attrs):
		return cty.MapVal(attrs)
	default:
		return cty.ObjectVal(attrs)
	}
}

// String returns the value on one line, for a message. It hides what is not printable,
// and quotes control characters.
func (v *Value) String() string {
	switch {
	case v.WhollySensitive(), v.IsPrimitive() && !v.Printable():
		return Hidden
	case v.kind == Unknown:
		return v.term.String()
	case v.kind == Null:
		return "null"
	case v.kind == String:
		return strconv.Quote(v.Text())
	case v.IsPrimitive():
		return v.Text()
	}
	parts := each(v.elems, (*Value).String)
	if !v.IsMapping() {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for i, key := range v.keys {
		name := key.Text()
		if !hclsyntax.ValidIdentifier(name) || !key.Printable() {
			name = key.String()
		}
		parts[i] = name + " = " + parts[i]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// String spells out an unknown that is a plain reference.
func (t *term) String() string {
	switch {
	case t.cause != nil && t.cause.Reason <= Symbol:
		return t.cause.Name
	case t.op != "index" || t.args[0].kind != Unknown || !t.args[1].IsPrimitive():
		return "(unknown)"
	case hclsyntax.ValidIdentifier(t.args[1].Text()) && t.args[1].Printable():
		return t.args[0].String() + "." + t.args[1].Text()
	default:
		return t.args[0].String() + "[" + t.args[1].String() + "]"
	}
}
