package value

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Unify returns the type that all of types convert to, if there is one. A dynamic
// type is taken to fit the others.
func Unify(types []cty.Type) (cty.Type, bool) {
	types = slices.DeleteFunc(slices.Clone(types), func(ty cty.Type) bool { return ty == cty.DynamicPseudoType })
	all := func(test func(cty.Type) bool) bool {
		return !slices.ContainsFunc(types, func(ty cty.Type) bool { return !test(ty) })
	}
	switch {
	case len(types) == 0:
		return cty.DynamicPseudoType, true
	case all(types[0].Equals):
		return types[0], true
	case all(cty.Type.IsPrimitiveType):
		return cty.String, slices.ContainsFunc(types, cty.String.Equals)
	case all(func(ty cty.Type) bool { return ty.IsObjectType() && sameAttributes(ty, types[0]) }):
		return unifyObjects(types)
	case all(func(ty cty.Type) bool { return ty.IsTupleType() && ty.Length() == types[0].Length() }):
		return unifyTuples(types)
	case all(func(ty cty.Type) bool { return ty.IsObjectType() || ty.IsMapType() }):
		return unifyElements(types, cty.Map)
	case !all(func(ty cty.Type) bool { return ty.IsTupleType() || ty.IsListType() || ty.IsSetType() }):
		return cty.DynamicPseudoType, false
	case !slices.ContainsFunc(types, cty.Type.IsSetType):
		return unifyElements(types, cty.List)
	case slices.ContainsFunc(types, cty.Type.IsListType):
		return unifyAround(types, cty.Type.IsListType, cty.List)
	default:
		return unifyAround(types, cty.Type.IsSetType, cty.Set)
	}
}

// unifyAround unifies sets with other kinds of sequence. One kind prevails, and so
// does the type of its elements: beside a set of numbers, ["1"] becomes one too.
func unifyAround(types []cty.Type, prevails func(cty.Type) bool, of func(cty.Type) cty.Type) (cty.Type, bool) {
	ty, ok := unifyElements(slices.DeleteFunc(slices.Clone(types), func(ty cty.Type) bool { return !prevails(ty) }), of)
	if ty.HasDynamicTypes() {
		return unifyElements(types, of)
	}
	return ty, ok && !slices.ContainsFunc(types, func(from cty.Type) bool { return !convertible(from, ty) })
}

// convertible reports false if no value of one type converts to another.
func convertible(from, to cty.Type) bool {
	isMapping := func(ty cty.Type) bool { return ty.IsObjectType() || ty.IsMapType() }
	switch {
	case from == cty.DynamicPseudoType || to == cty.DynamicPseudoType:
		return true
	case from.IsPrimitiveType() && to.IsPrimitiveType():
		return from == to || from == cty.String || to == cty.String
	case from.IsPrimitiveType() || to.IsPrimitiveType() || isMapping(from) != isMapping(to):
		return false
	case to.IsCollectionType():
		return !slices.ContainsFunc(elementTypes(from), func(elem cty.Type) bool { return !convertible(elem, to.ElementType()) })
	default:
		return true
	}
}

func elementTypes(ty cty.Type) []cty.Type {
	switch {
	case ty.IsTupleType():
		return ty.TupleElementTypes()
	case ty.IsObjectType():
		return slices.Collect(maps.Values(ty.AttributeTypes()))
	default:
		return []cty.Type{ty.ElementType()}
	}
}

func sameAttributes(a, b cty.Type) bool {
	return maps.EqualFunc(a.AttributeTypes(), b.AttributeTypes(), func(_, _ cty.Type) bool { return true })
}

func unifyObjects(types []cty.Type) (cty.Type, bool) {
	attrs := map[string]cty.Type{}
	for name := range types[0].AttributeTypes() {
		var ok bool
		attrs[name], ok = unifyParts(types, func(ty cty.Type) cty.Type { return ty.AttributeType(name) })
		if !ok {
			return cty.DynamicPseudoType, false
		}
	}
	return cty.Object(attrs), true
}

func unifyTuples(types []cty.Type) (cty.Type, bool) {
	elems := make([]cty.Type, types[0].Length())
	for i := range elems {
		var ok bool
		elems[i], ok = unifyParts(types, func(ty cty.Type) cty.Type { return ty.TupleElementType(i) })
		if !ok {
			return cty.DynamicPseudoType, false
		}
	}
	return cty.Tuple(elems), true
}

func unifyParts(types []cty.Type, part func(cty.Type) cty.Type) (cty.Type, bool) {
	parts := make([]cty.Type, len(types))
	for i, ty := range types {
		parts[i] = part(ty)
	}
	return Unify(parts)
}

func unifyElements(types []cty.Type, of func(cty.Type) cty.Type) (cty.Type, bool) {
	var elems []cty.Type
	for _, ty := range types {
		elems = append(elems, elementTypes(ty)...)
	}
	elem, ok := Unify(elems)
	return of(elem), ok
}
