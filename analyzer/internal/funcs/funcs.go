// Package funcs holds Terraform's functions.
//
// Those that only rearrange elements are written here, so that an element keeps
// its identity even when it is unknown. The others come from go-cty and run only on
// known operands whose cost has been charged first. A function that we lack gives
// an unknown, never an error, since try would take an error for an answer.
package funcs

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Host is the evaluation that a function is called from.
type Host interface {
	// Charge spends steps, and reports false if there were not enough.
	Charge(steps int) bool
	// Catching reports whether try or can would catch an error.
	Catching() bool
	// ReadFile reads a file named as the configuration names it.
	ReadFile(name string) ([]byte, error)
	// ReadDir lists a directory, perhaps with repeats, and Stat describes what a name leads to.
	ReadDir(dir string) ([]fs.DirEntry, error)
	Stat(name string) (fs.FileInfo, error)
	// Consult records that the result depends on a directory, or a file in its list.
	Consult(name string)
	// Render evaluates a template with the attributes of vars in scope.
	Render(src []byte, vars *value.Value) *value.Value
}

type (
	values = []*value.Value
	// A body returns nil if the result depends on an unknown.
	body func(host Host, args values) *value.Value
)

// An entry describes one function.
type entry struct {
	// min and max bound the number of arguments; a negative max is no bound.
	min, max int
	run      body
	traits   trait
}

type trait uint8

const (
	// lazy functions are called even if an argument is wholly unknown.
	lazy trait = 1 << iota
	// quick functions take the same time whatever the size of their arguments.
	quick
	// keepsEmpty functions give an empty result, or zero, for an empty argument.
	keepsEmpty
	// computed functions need known arguments and make new values from them.
	computed
	// unmarks is for functions that decide on the result's sensitivity themselves.
	unmarks
)

// Call applies the named function. The evaluator handles try and can, whose
// arguments may be errors.
func Call(host Host, name string, args []*value.Value) *value.Value {
	f, ok := table[name]
	switch {
	case slices.ContainsFunc(args, (*value.Value).Failed):
		return value.Derive(name, args...)
	case !ok:
		return unavailable(name, args)
	case len(args) < f.min || (f.max >= 0 && len(args) > f.max):
		return value.Fail("wrong number of arguments for " + name)
	}
	result := f.apply(host, name, args)
	if result != nil {
		return result
	}
	result = value.Derive(name, args...)
	if f.traits&keepsEmpty == 0 {
		return result
	}
	if on := mapped(args, (*value.Value).IfOn); !slices.Equal(on, args) {
		result = result.Guarded(Call(host, name, on))
	}
	return result
}

func (f entry) apply(host Host, name string, args values) *value.Value {
	if (f.traits&lazy == 0 && slices.ContainsFunc(args, isUnknown)) || (f.traits&computed != 0 && !allKnown(args)) {
		return nil
	}
	if f.traits&quick == 0 && !host.Charge(weight(args)/8) {
		return nil
	}
	result := f.run(host, args)
	switch {
	case result == nil:
		return nil
	case f.traits&computed != 0:
		host.Charge(result.Weight())
		return result.From(name, args...)
	case f.traits&quick == 0:
		host.Charge(result.Len() / 4)
	}
	return result.SensitiveIf(f.traits&unmarks == 0 && slices.ContainsFunc(args, (*value.Value).WhollySensitive))
}

func unavailable(name string, args values) *value.Value {
	cause := value.Cause{Reason: value.Opaque, Name: name + "()"}
	switch name {
	case "timestamp", "plantimestamp", "uuid", "bcrypt":
		cause.Reason = value.Volatile
	}
	return value.Derive(name, append(values{value.NewUnknown(cause)}, args...)...)
}

// library adapts a function of go-cty. cost, if not nil, estimates the steps of a
// call whose work is not bounded by the size of its arguments.
func library(f function.Function, cost func(args values) int) entry {
	params, rest := f.Params(), f.VarParam()
	e := entry{min: len(params), max: len(params), traits: computed}
	if rest != nil {
		e.max = -1
	}
	e.run = func(host Host, args values) *value.Value {
		converted := make(values, len(args))
		for i, arg := range args {
			param := rest
			if i < len(params) {
				param = &params[i]
			}
			converted[i] = value.Convert(arg, param.Type)
			if !converted[i].Known() {
				return converted[i]
			}
		}
		if !host.Charge(4+2*weight(converted)) || (cost != nil && !host.Charge(cost(converted))) {
			return nil
		}
		return callLibrary(f, converted)
	}
	return e
}

func callLibrary(f function.Function, args values) *value.Value {
	result, err := f.Call(mapped(args, (*value.Value).Cty))
	if _, panicked := errors.AsType[function.PanicError](err); panicked {
		return unsure("a function whose arguments go-cty does not expect")
	}
	if err != nil {
		return invalid() // the error's text may quote a sensitive argument
	}
	return value.FromCty(result)
}

// textual adapts a function of n strings.
func textual(n int, f func(host Host, s []string) *value.Value) entry {
	return entry{n, n, func(host Host, args values) *value.Value {
		if slices.ContainsFunc(args, func(arg *value.Value) bool { return !arg.IsPrimitive() }) {
			return invalid()
		}
		return f(host, mapped(args, (*value.Value).Text))
	}, computed}
}

func stringFunc(f func(string) string) entry {
	return textual(1, func(_ Host, s []string) *value.Value { return value.Str(f(s[0])) })
}

func stringTest(f func(s, part string) bool) entry {
	return textual(2, func(_ Host, s []string) *value.Value { return value.Truth(f(s[0], s[1])) })
}

func invalid() *value.Value { return value.Fail("a function rejects its arguments") }

// rejected is the result of a call whose converted argument is not what it needs. That
// is no error if the argument is only unknown, as it is past a limit.
func rejected(arg *value.Value) *value.Value {
	if isUnknown(arg) {
		return arg
	}
	return invalid()
}

// unsure stands for a call that may well succeed, with a result that we cannot tell.
func unsure(what string) *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Unreadable, Name: what})
}

// isSuspect reports whether an argument is unknown because it may be an error.
func isSuspect(v *value.Value) bool {
	op, _ := v.Derivation()
	return isUnknown(v) && op == "" && v.Causes()[0].Reason >= value.Unreadable
}

func isUnknown(v *value.Value) bool { return v.Kind() == value.Unknown }

func isNull(v *value.Value) bool { return v.Kind() == value.Null }

// isOrdered reports whether v is a tuple, a list or a set.
func isOrdered(v *value.Value) bool { return v.IsSequence() || v.Kind() == value.Set }

func allKnown(args values) bool {
	return !slices.ContainsFunc(args, func(v *value.Value) bool { return !v.Known() })
}

func weight(args values) int {
	sum := 0
	for _, arg := range args {
		sum += arg.Weight()
	}
	return sum
}

func whole(v *value.Value) (int, bool) { return value.Convert(v, cty.Number).Whole() }

func mapped[S, T any](items []S, f func(S) T) []T {
	results := make([]T, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
