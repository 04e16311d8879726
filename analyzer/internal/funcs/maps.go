package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func keys(_ Host, args values) *value.Value {
	switch m := args[0]; m.Kind() {
	case value.Object:
		return value.NewTuple(m.Keys())
	case value.Map:
		return value.NewList(cty.String, m.Keys())
	default:
		return invalid()
	}
}

func mapValues(_ Host, args values) *value.Value {
	if !args[0].IsMapping() {
		return invalid()
	}
	return like(args[0], args[0].Elems())
}

func lookup(host Host, args values) *value.Value {
	m, key := args[0], args[1]
	switch {
	case m.IsHandle() && key.IsPrimitive():
	case m.IsMapping() && m.Len() == 0 && isUnknown(key) && len(args) == 3 && !host.Catching():
		key = value.Str("") // no key is in it
	case isUnknown(m) || isUnknown(key):
		return value.Derive("lookup", append(values{m, key.Plain()}, args[2:]...)...)
	case !m.IsMapping() || !key.IsPrimitive():
		return invalid()
	}
	found := value.Index(m, key)
	if len(args) < 3 {
		return found
	}
	// A map's default takes the type of its elements, and must fit it even if unused.
	fallback := args[2]
	if m.Kind() == value.Map {
		converted := Convert(host, fallback, m.Type().ElementType())
		if !converted.Failed() {
			fallback = converted
		} else if host.Catching() {
			return converted.Settled()
		}
	}
	if !found.Failed() {
		return found
	}
	return fallback.SensitiveIf(m.WhollySensitive() || key.Sensitive())
}

func merge(host Host, args values) *value.Value {
	var entries []value.Entry
	alike := len(args) > 0
	for _, arg := range args {
		ty := cty.DynamicPseudoType
		if arg.Kind() == value.Null {
			ty = arg.Type()
		} else if !arg.IsMapping() {
			return invalid()
		}
		if ty != cty.DynamicPseudoType && !ty.IsMapType() && !ty.IsObjectType() {
			return unsure("merge() of a null that is no map")
		}
		alike = alike && (arg.Kind() == value.Map || ty.IsMapType()) && arg.Type().Equals(args[0].Type())
		for key, elem := range arg.All() {
			entries = append(entries, value.Entry{Key: key, Value: elem})
		}
	}
	if alike {
		return Convert(host, value.NewObject(entries), args[0].Type())
	}
	return value.NewObject(entries)
}

func zipmap(host Host, args values) *value.Value {
	if !isOrdered(args[0]) || !args[1].IsSequence() || args[0].Len() != args[1].Len() {
		return invalid()
	}
	object := zip(args[0].Elems(), args[1].Elems())
	if object != nil && args[1].Kind() == value.List {
		return Convert(host, object, cty.Map(args[1].Type().ElementType()))
	}
	return object
}

func zip(keys, elems values) *value.Value {
	entries := make([]value.Entry, len(keys))
	for i, key := range keys {
		if isUnknown(key) {
			return nil
		}
		if !key.IsPrimitive() {
			return invalid()
		}
		entries[i] = value.Entry{Key: value.Convert(key, cty.String), Value: elems[i]}
	}
	return value.NewObject(entries)
}

// legacyMap is map(), which later versions dropped.
func legacyMap(_ Host, args values) *value.Value {
	if len(args)%2 != 0 {
		return invalid()
	}
	var names, elems values
	for pair := range slices.Chunk(args, 2) {
		names, elems = append(names, pair[0]), append(elems, pair[1])
	}
	return zip(names, elems)
}

func transpose(_ Host, args values) *value.Value {
	ty := cty.Map(cty.List(cty.String))
	m := value.Convert(args[0], ty)
	if m.Kind() != value.Map {
		return rejected(m)
	}
	owners := map[string]values{}
	for key, list := range m.All() {
		if isNull(list) || slices.ContainsFunc(list.Elems(), isNull) {
			return invalid()
		}
		for _, elem := range list.Elems() {
			owners[elem.Text()] = append(owners[elem.Text()], key)
		}
	}
	entries := make([]value.Entry, 0, len(owners))
	for name, list := range owners {
		entries = append(entries, value.Entry{Key: value.Str(name), Value: value.NewTuple(list)})
	}
	return value.Convert(value.NewObject(entries), ty)
}
