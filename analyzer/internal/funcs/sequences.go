package funcs

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func toList(v *value.Value) *value.Value { return value.Convert(v, cty.List(cty.DynamicPseudoType)) }

// like returns elems, which come from model, as a tuple if model is a tuple or an
// object and otherwise as a list.
func like(model *value.Value, elems values) *value.Value {
	if model.Kind() == value.Tuple || model.Kind() == value.Object {
		return value.NewTuple(elems)
	}
	return value.NewList(model.Type().ElementType(), elems)
}

func chunklist(_ Host, args values) *value.Value {
	list := toList(args[0])
	size, ok := whole(args[1])
	switch {
	case isUnknown(list):
		return list
	case !ok || size < 0 || list.Kind() != value.List:
		return invalid()
	case size == 0:
		size = max(1, list.Len())
	}
	var chunks values
	for chunk := range slices.Chunk(list.Elems(), size) {
		chunks = append(chunks, like(list, chunk))
	}
	return value.NewList(list.Type(), chunks)
}

func coalescelist(host Host, args values) *value.Value {
	for _, arg := range args {
		if host.Catching() && (isNull(arg) || isSuspect(arg)) {
			return unsure("coalescelist() of a null or an error")
		}
		if !arg.IsSequence() && !isUnknown(arg) && !isNull(arg) {
			return invalid()
		}
	}
	for _, arg := range args {
		if isUnknown(arg) {
			return nil
		}
		if arg.IsSequence() && arg.Len() > 0 {
			return arg
		}
	}
	return invalid()
}

// rework converts v to a list of elem and, if it is wholly known, edits a copy of
// its elements.
func rework(v *value.Value, elem cty.Type, edit func(values) values) *value.Value {
	list := value.Convert(v, cty.List(elem))
	switch {
	case list.Failed() || list.Kind() == value.Null:
		return invalid()
	case !list.Known():
		return nil
	default:
		return like(list, edit(slices.Clone(list.Elems())))
	}
}

func compact(_ Host, args values) *value.Value {
	return rework(args[0], cty.String, func(elems values) values {
		return slices.DeleteFunc(elems, func(v *value.Value) bool { return v.Text() == "" })
	})
}

func distinct(host Host, args values) *value.Value {
	host.Charge(args[0].Weight())
	return rework(args[0], cty.DynamicPseudoType, value.Distinct).SensitiveIf(args[0].Sensitive())
}

func sortStrings(_ Host, args values) *value.Value {
	if slices.ContainsFunc(args[0].Elems(), isNull) {
		return invalid()
	}
	return rework(args[0], cty.String, func(elems values) values {
		slices.SortStableFunc(elems, func(a, b *value.Value) int { return strings.Compare(a.Text(), b.Text()) })
		return elems
	})
}

func concat(_ Host, args values) *value.Value {
	var elems values
	lists := true
	for _, arg := range args {
		if !arg.IsSequence() {
			return invalid()
		}
		lists = lists && arg.Kind() == value.List
		elems = append(elems, arg.Elems()...)
	}
	joined := value.NewTuple(elems)
	if !lists {
		return joined
	}
	if ty, ok := value.Unify(mapped(args, (*value.Value).Type)); ok {
		return value.Convert(joined, ty)
	}
	return joined
}

func element(_ Host, args values) *value.Value {
	list := args[0]
	if isUnknown(list) || isUnknown(args[1]) {
		return value.Derive("element", list, args[1].Plain())
	}
	i, ok := whole(args[1])
	if !ok || !list.IsSequence() || list.Len() == 0 {
		return invalid()
	}
	return list.Elems()[(i%list.Len()+list.Len())%list.Len()]
}

func flatten(_ Host, args values) *value.Value {
	if !isOrdered(args[0]) {
		return invalid()
	}
	if flat, ok := appendFlat(nil, args[0]); ok {
		return value.NewTuple(flat)
	}
	return nil
}

func appendFlat(flat values, list *value.Value) (values, bool) {
	for _, elem := range list.Elems() {
		ok := true
		if isUnknown(elem) && !elem.IsHandle() {
			ty := elem.Type()
			ok = ty.IsPrimitiveType() || ty.IsObjectType() || ty.IsMapType()
		}
		if isOrdered(elem) {
			flat, ok = appendFlat(flat, elem)
		} else {
			flat = append(flat, elem)
		}
		if !ok {
			return nil, false
		}
	}
	return flat, true
}

// legacyList is list(), which later versions dropped.
func legacyList(_ Host, args values) *value.Value { return value.NewTuple(slices.Clone(args)) }

func one(_ Host, args values) *value.Value {
	switch list := args[0]; {
	case !isOrdered(list) || list.Len() > 1:
		return invalid()
	case list.Len() == 0 && list.Kind() == value.Tuple:
		return value.NullOf(cty.DynamicPseudoType)
	case list.Len() == 0:
		return value.NullOf(list.Type().ElementType())
	default:
		return list.Elems()[0]
	}
}

// numberRange yields positions when a bound is one, as in range(length(x)).
func numberRange(host Host, args values) *value.Value {
	numbers := library(stdlib.RangeFunc, nil).run(host, args)
	if numbers == nil || isUnknown(numbers) {
		return numbers
	}
	host.Charge(numbers.Weight())
	if !slices.ContainsFunc(args, (*value.Value).Positional) {
		return numbers
	}
	return like(numbers, mapped(numbers.Elems(), func(n *value.Value) *value.Value {
		if i, ok := n.Whole(); ok {
			return value.Position(i)
		}
		return n
	}))
}

func reverse(_ Host, args values) *value.Value {
	if !isOrdered(args[0]) {
		return invalid()
	}
	elems := slices.Clone(args[0].Elems())
	slices.Reverse(elems)
	return like(args[0], elems)
}

func slice(_ Host, args values) *value.Value {
	from, okFrom := whole(args[1])
	to, okTo := whole(args[2])
	if !args[0].IsSequence() || !okFrom || !okTo || from < 0 || from > to || to > args[0].Len() {
		return invalid()
	}
	return like(args[0], args[0].Elems()[from:to])
}
