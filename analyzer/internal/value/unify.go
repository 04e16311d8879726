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
	case slices.ContainsFunc(types, cty.Type.IsSetType) && !slices.ContainsFunc(types, cty.Type.IsListType):
		return unifyElements(types, cty.Set)
	default:
		return unifyElements(types, cty.List)
	}
}

func sameAttributes(a, b cty.Type) bool {
	return maps.EqualFunc(a.AttributeTypes(), b.AttributeTypes(), func(_, _ cty.Type) bool { return true })
}

func unifyObjects(types []cty.Type) (cty.Type, bool) {
	attrs := map[string]cty.Type{}
	for name := range types[0].AttributeTypes() {
		var ok bool
		if attrs[name], ok = unifyParts(types, func(ty cty.Type) cty.Type { return ty.AttributeType(name) }); !ok {
			return cty.DynamicPseudoType, false
		}
	}
	return cty.Object(attrs), true
}

func unifyTuples(types []cty.Type) (cty.Type, bool) {
	elems := make([]cty.Type, types[0].Length())
	for i := range elems {
		var ok bool
		if elems[i], ok = unifyParts(types, func(ty cty.Type) cty.Type { return ty.TupleElementType(i) }); !ok {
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
		switch {
		case ty.IsTupleType():
			elems = append(elems, ty.TupleElementTypes()...)
		case ty.IsObjectType():
			elems = slices.AppendSeq(elems, maps.Values(ty.AttributeTypes()))
		default:
			elems = append(elems, ty.ElementType())
		}
	}
	elem, ok := Unify(elems)
	return of(elem), ok
}
