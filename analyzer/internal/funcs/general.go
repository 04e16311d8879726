package funcs

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func coalesce(host Host, args values) *value.Value {
	if host.Catching() && slices.ContainsFunc(args, isSuspect) {
		return nil
	}
	ty, ok := value.Unify(mapped(args, (*value.Value).Type))
	if !ok {
		return invalid()
	}
	for n, arg := range args {
		switch {
		case isUnknown(arg) && n == len(args)-1 && !host.Catching() && arg.Type().Equals(ty):
			return arg // if it is empty too, nothing is planned
		case isUnknown(arg):
			return nil
		case arg.Kind() != value.Null && (arg.Kind() != value.String || arg.Text() != ""):
			return Convert(host, arg, ty).Settled() // Terraform may pass over one that does not convert
		}
	}
	return invalid()
}

func length(host Host, args values) *value.Value {
	switch v := args[0]; {
	case isUnknown(v):
		unknown := value.Derive("length", v, value.Position(0)).Typed(cty.Number)
		if on := v.IfOn(); on.IsCollection() {
			return unknown.Guarded(value.Position(on.Len()))
		}
		return unknown
	case v.IsCollection():
		return value.Position(v.Len())
	case v.Kind() == value.String:
		return library(stdlib.StrlenFunc, nil).run(host, args)
	default:
		return invalid()
	}
}

func sensitive(_ Host, args values) *value.Value    { return args[0].SensitiveIf(true) }
func nonsensitive(_ Host, args values) *value.Value { return args[0].Revealed() }
func issensitive(_ Host, args values) *value.Value  { return value.Truth(args[0].WhollySensitive()) }

func sum(host Host, args values) *value.Value {
	numbers := value.Convert(args[0], cty.List(cty.Number))
	if numbers.Len() == 0 {
		return rejected(numbers)
	}
	if !numbers.Known() || !host.Charge(numbers.Weight()) {
		return nil
	}
	total := cty.Zero
	for _, n := range numbers.Elems() {
		if n.Kind() != value.Number {
			return invalid()
		}
		total = total.Add(n.Cty())
	}
	return value.FromCty(total)
}

// signum takes only whole numbers, unlike go-cty's.
func signum(_ Host, args values) *value.Value {
	n, ok := whole(args[0])
	if !ok {
		return rejected(value.Convert(args[0], cty.Number))
	}
	return value.Int(cmp.Compare(n, 0))
}
