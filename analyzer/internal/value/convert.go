package value

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// MaxSetWeight bounds the weight of a set of collections, which go-cty must order.
const MaxSetWeight = 10_000

// Convert returns v as the given type, which may hold dynamic parts and optional
// attributes. Unlike go-cty's, its cost is linear in the weight of v.
func Convert(v *Value, ty cty.Type) *Value {
	switch {
	case ty == cty.DynamicPseudoType:
		return v
	case v.IsHandle() && ty.IsObjectType():
		return toObject(v, ty)
	case v.kind == Unknown && v.IfOn() != v && ty.IsCollectionType():
		return v.Typed(ty).Guarded(Convert(v.IfOn(), ty))
	case v.kind == Unknown:
		return v.Typed(ty)
	case !v.IsPrimitive() && len(v.elems) == 0 && !convertible(v.Type(), ty):
		return mismatch() // a null, or an empty collection, of another type
	case v.kind == Null:
		return NullOf(ty.WithoutOptionalAttributesDeep())
	default:
		return convertKnown(v, ty).SensitiveIf(v.WhollySensitive())
	}
}

func convertKnown(v *Value, ty cty.Type) *Value {
	ordered := v.IsSequence() || v.kind == Set
	switch {
	case v.IsPrimitive() && ty.IsPrimitiveType():
		return toPrimitive(v, ty)
	case ordered && ty.IsListType():
		return toCollection(v, List, cty.List, ty.ElementType())
	case ordered && ty.IsSetType():
		return toSet(toCollection(v, List, cty.List, ty.ElementType()))
	case v.IsMapping() && ty.IsMapType():
		return toCollection(v, Map, cty.Map, ty.ElementType())
	case v.IsMapping() && ty.IsObjectType():
		return toObject(v, ty)
	case ordered && ty.IsTupleType() && ty.Length() == len(v.elems):
		elems := make([]*Value, len(v.elems))
		for i, elem := range v.elems {
			elems[i] = Convert(elem, ty.TupleElementType(i))
		}
		return NewTuple(elems)
	default:
		return mismatch()
	}
}

func mismatch() *Value { return Fail("a value has the wrong type") }

func toPrimitive(v *Value, ty cty.Type) *Value {
	var converted *Value
	switch {
	case v.scalar.Type() == ty:
		return v
	case ty == cty.String:
		converted = Str(v.Text())
	case v.kind == String && ty == cty.Number:
		converted = ParseNumber(v.Text())
	default:
		result, err := convert.Convert(v.scalar, ty)
		if err != nil {
			return mismatch()
		}
		converted = FromCty(result)
	}
	if converted.kind != Unknown {
		converted.flags, converted.term = v.flags, v.term
	}
	return converted
}

// ParseNumber reads a decimal number.
func ParseNumber(text string) *Value {
	if len(text) > MaxDigits {
		return Exceeded("the limit of %d digits in a number", MaxDigits)
	}
	n, err := cty.ParseNumberVal(text)
	if err != nil {
		return mismatch()
	}
	return number(n)
}

func toCollection(v *Value, kind Kind, of func(cty.Type) cty.Type, elem cty.Type) *Value {
	elems := each(v.elems, func(e *Value) *Value { return Convert(e, elem) })
	if elem.HasDynamicTypes() {
		types := typesOf(elems)
		if len(elems) == 0 && v.scalar.Type().IsCollectionType() {
			types = append(types, v.scalar.Type().ElementType())
		}
		unified, ok := Unify(types)
		if !ok {
			return mismatch()
		}
		if unified != cty.DynamicPseudoType {
			elem = unified
			elems = each(elems, func(e *Value) *Value { return Convert(e, elem) })
		}
	}
	return collection(kind, of(elem.WithoutOptionalAttributesDeep()), v.keys, elems)
}

func toObject(v *Value, ty cty.Type) *Value {
	entries := make([]Entry, 0, len(ty.AttributeTypes()))
	for name, attrType := range ty.AttributeTypes() {
		key := Str(name)
		attr := v.Get(name)
		switch {
		case v.IsHandle():
			attr = Index(v, key).Settled()
		case attr == nil && ty.AttributeOptional(name):
			attr = NullOf(cty.DynamicPseudoType)
		case attr == nil:
			attr = mismatch()
		}
		entries = append(entries, Entry{key, Convert(attr, attrType)})
	}
	return NewObject(entries)
}

// toSet orders a list and drops its duplicates. One unknown element leaves both
// the order and the length unknown.
func toSet(list *Value) *Value {
	if list.kind == Unknown {
		return list
	}
	elem := list.Type().ElementType()
	if !list.Known() {
		return Derive("toset", list).Typed(cty.Set(elem))
	}
	elems := Distinct(list.elems)
	switch {
	case !slices.ContainsFunc(elems, (*Value).IsCollection):
		slices.SortFunc(elems, comparePrimitives)
	case list.Weight() > MaxSetWeight:
		return Exceeded("the size limit of %d elements for a set of collections", MaxSetWeight)
	default:
		elems = orderCollections(elems)
		if elems == nil {
			return Derive("toset", list)
		}
	}
	return collection(Set, cty.Set(elem), nil, elems).SensitiveIf(list.Sensitive())
}

// Distinct returns the first of each group of equal known values of one type.
func Distinct(values []*Value) []*Value {
	var ids Identifier
	seen := make(map[ID]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(v *Value) bool {
		id := ids.ID(v)
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

func comparePrimitives(a, b *Value) int {
	switch {
	case a.kind != b.kind:
		return int(b.kind) - int(a.kind) // null goes last
	case a.kind == Number:
		return a.scalar.AsBigFloat().Cmp(b.scalar.AsBigFloat())
	default:
		return strings.Compare(a.Text(), b.Text())
	}
}

// orderCollections sorts as go-cty does, by an encoding that is its own.
func orderCollections(elems []*Value) []*Value {
	members := each(elems, (*Value).Cty)
	if !cty.CanSetVal(members) {
		return nil
	}
	var ids Identifier
	original := make(map[ID]*Value, len(elems))
	for _, elem := range elems {
		original[ids.ID(elem)] = elem
	}
	ordered := make([]*Value, 0, len(elems))
	for _, member := range cty.SetVal(members).AsValueSlice() {
		elem := original[ids.ID(FromCty(member))]
		if elem == nil {
			return nil
		}
		ordered = append(ordered, elem)
	}
	return ordered
}
