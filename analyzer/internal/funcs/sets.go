package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Convert is [value.Convert] with its cost charged.
func Convert(host Host, v *value.Value, ty cty.Type) *value.Value {
	if ty == cty.DynamicPseudoType {
		return v
	}
	if !host.Charge(v.IfOn().Weight() / 2) {
		return value.Derive("convert", v)
	}
	converted := value.Convert(v, ty)
	host.Charge(orderingCost(converted.IfOn()))
	return converted
}

// orderingCost estimates the work of go-cty on the sets of collections in v.
func orderingCost(v *value.Value) int {
	if v.Kind() == value.Set && v.Len() > 0 && v.Elems()[0].IsCollection() {
		return 20 * v.Weight()
	}
	cost := 0
	for _, elem := range v.Elems() {
		cost += orderingCost(elem)
	}
	return cost
}

func conversion(ty cty.Type) entry {
	return entry{1, 1, func(host Host, args values) *value.Value {
		if isUnknown(args[0]) && ty.IsSetType() {
			// The order changes, so this is not the same value under another type.
			return value.Derive("toset", args[0]).Typed(ty).Guarded(Convert(host, args[0].IfOn(), ty))
		}
		return Convert(host, args[0], ty)
	}, lazy}
}

// quantifier makes anytrue, which one true element decides, or alltrue.
func quantifier(decisive bool) body {
	return func(host Host, args values) *value.Value {
		if host.Catching() && slices.ContainsFunc(args[0].Elems(), isSuspect) {
			return nil
		}
		list := value.Convert(args[0], cty.List(cty.Bool))
		if list.Kind() != value.List {
			return rejected(list)
		}
		if slices.ContainsFunc(list.Elems(), func(v *value.Value) bool { return v.Known() && v.True() == decisive }) {
			return value.Truth(decisive).SensitiveIf(list.Sensitive())
		}
		if !list.Known() {
			return nil
		}
		return value.Truth(!decisive).SensitiveIf(list.Sensitive())
	}
}

// search returns the index of the first element known to equal v, or -1, and
// whether every element before it is known to differ.
func search(list, v *value.Value) (at int, sure bool) {
	sure = true
	for i, elem := range list.Elems() {
		equal, known := value.Equal(elem, v)
		if equal {
			return i, sure
		}
		sure = sure && known
	}
	return -1, sure
}

func contains(host Host, args values) *value.Value {
	if host.Catching() && isNull(args[1]) {
		return unsure("contains() of a null") // an error in some versions
	}
	if !isOrdered(args[0]) {
		return invalid()
	}
	if at, sure := search(args[0], args[1]); at >= 0 || sure {
		return value.Truth(at >= 0).SensitiveIf(args[0].Sensitive())
	}
	return nil
}

func index(_ Host, args values) *value.Value {
	switch at, sure := search(args[0], args[1]); {
	case !sure:
		return nil
	case at < 0 || !args[0].IsSequence():
		return invalid()
	default:
		return value.Position(at)
	}
}

func matchkeys(host Host, args values) *value.Value {
	if !allKnown(args[1:]) || !host.Charge(weight(args)) {
		return nil
	}
	lists := mapped(args, toList)
	if i := slices.IndexFunc(lists, isNoList); i >= 0 {
		return rejected(lists[i])
	}
	list := lists[0]
	if _, ok := value.Unify(mapped(lists[1:], (*value.Value).Type)); !ok || list.Len() != args[1].Len() {
		return invalid()
	}
	wanted := membership(args[2])
	var found values
	for i, key := range args[1].Elems() {
		if wanted(key) {
			found = append(found, list.Elems()[i])
		}
	}
	return like(list, found)
}

func isNoList(v *value.Value) bool { return v.Kind() != value.List }

func membership(set *value.Value) func(*value.Value) bool {
	var ids value.Identifier
	members := make(map[value.ID]bool, set.Len())
	for _, elem := range set.Elems() {
		members[ids.ID(elem)] = true
	}
	return func(v *value.Value) bool { return members[ids.ID(v)] }
}

// setOperation makes a set of elems, with the type that all of sets convert to.
func setOperation(host Host, sets values, elems func() values) *value.Value {
	if !allKnown(sets) || !host.Charge(weight(sets)) {
		return nil
	}
	lists := mapped(sets, toList)
	if i := slices.IndexFunc(lists, isNoList); i >= 0 {
		return rejected(lists[i])
	}
	ty, ok := value.Unify(mapped(lists, (*value.Value).Type))
	if !ok {
		return invalid()
	}
	return Convert(host, value.NewTuple(elems()), cty.Set(ty.ElementType()))
}

func setunion(host Host, args values) *value.Value {
	return setOperation(host, args, func() values { return slices.Concat(mapped(args, (*value.Value).Elems)...) })
}

// setFilter makes setintersection, which keeps what the other sets hold, or setsubtract.
func setFilter(keep bool) body {
	return func(host Host, args values) *value.Value {
		return setOperation(host, args, func() values {
			elems := slices.Clone(args[0].Elems())
			for _, other := range args[1:] {
				holds := membership(other)
				elems = slices.DeleteFunc(elems, func(v *value.Value) bool { return holds(v) != keep })
			}
			return elems
		})
	}
}

// setproduct gives a list, in which the last factor varies fastest, unless a factor
// is a set.
func setproduct(host Host, args values) *value.Value {
	factors := mapped(args, toList)
	types := make([]cty.Type, len(factors))
	total := 1
	for i, factor := range factors {
		if isUnknown(factor) {
			return factor
		}
		if factor.Kind() != value.List {
			return invalid()
		}
		types[i] = factor.Type().ElementType()
		total = min(total*factor.Len(), value.MaxWeight)
	}
	if total*(len(factors)+1) > value.MaxWeight {
		return value.TooBig()
	}
	if !host.Charge(total * len(factors)) {
		return nil
	}
	rows := make(values, total)
	for n := range rows {
		row := make(values, len(factors))
		for i, rest := len(factors)-1, n; i >= 0; i-- {
			row[i], rest = factors[i].Elems()[rest%factors[i].Len()], rest/factors[i].Len()
		}
		rows[n] = value.NewTuple(row)
	}
	if slices.ContainsFunc(args, func(arg *value.Value) bool { return arg.Kind() == value.Set }) {
		return Convert(host, value.NewTuple(rows), cty.Set(cty.Tuple(types)))
	}
	return value.NewList(cty.Tuple(types), rows)
}
