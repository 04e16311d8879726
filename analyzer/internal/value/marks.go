package value

import "slices"

// Sensitive reports whether any part of the value is sensitive.
func (v *Value) Sensitive() bool { return v.flags&holdsSecret != 0 }

// WhollySensitive reports whether the value is sensitive as a whole, rather than
// only holding something that is.
func (v *Value) WhollySensitive() bool { return v.flags&secret != 0 }

// SensitiveIf makes the value and each of its parts sensitive if cond holds.
func (v *Value) SensitiveIf(cond bool) *Value {
	if !cond || v.WhollySensitive() {
		return v
	}
	return v.remark(secret|holdsSecret, 0)
}

// Revealed undoes [Value.SensitiveIf] for a value that is sensitive as a whole.
func (v *Value) Revealed() *Value {
	if !v.WhollySensitive() {
		return v
	}
	return v.remark(0, secret|holdsSecret)
}

func (v *Value) remark(set, unset flags) *Value {
	marked := *v
	marked.flags = v.flags&^unset | set
	inner := func(part *Value) *Value { return part.remark(set, unset) }
	marked.keys, marked.elems = each(v.keys, inner), each(v.elems, inner)
	return &marked
}

// Hidden is what stands in output for a value that is not [Value.Printable].
const Hidden = "(sensitive)"

// Secret reports whether any part of the value is sensitive or [Value.Concealed].
// Such a value must not become a key.
func (v *Value) Secret() bool { return v.flags&(holdsSecret|holdsConcealed) != 0 }

// Printable reports whether no part of the value is secret or [Value.Private].
func (v *Value) Printable() bool { return v.flags&(holdsSecret|unprinted) == 0 }

// Concealed marks the strings and numbers in a value as secret, keys included. Unlike
// a sensitive value, the result may still be given to for_each.
func (v *Value) Concealed() *Value { return v.withhold(holdsConcealed) }

// Private marks the strings and numbers in a value as not to be printed, keys included.
func (v *Value) Private() *Value { return v.withhold(holdsPrivate) }

func (v *Value) withhold(marks flags) *Value {
	if marks == 0 {
		return v
	}
	if v.kind == String || v.kind == Number {
		marked := *v
		marked.flags |= marks
		return &marked
	}
	return v.Map(func(key, elem *Value) (*Value, *Value) { return key.withhold(marks), elem.withhold(marks) })
}

// Map returns a collection whose keys and elements went through mark, which may
// change nothing but their marks. Any other value is returned as it is.
func (v *Value) Map(mark func(key, elem *Value) (*Value, *Value)) *Value {
	if len(v.elems) == 0 {
		return v
	}
	marked := *v
	marked.keys, marked.elems = slices.Clone(v.keys), make([]*Value, 0, len(v.elems))
	for key, elem := range v.All() {
		key, elem = mark(key, elem)
		if v.IsMapping() {
			marked.keys[len(marked.elems)] = key
			marked.flags |= key.flags & unprinted
		}
		marked.elems = append(marked.elems, elem)
		marked.flags |= elem.flags & unprinted
	}
	return &marked
}

// Position returns a number that is an index into a list, or a list's length.
func Position(i int) *Value {
	v := Int(i)
	v.flags, v.term = holdsPosition, &term{}
	return v
}

// Positional reports whether any part of the value is computed from a [Position].
// An element that a position merely selects is not. For an unknown it means "may be".
func (v *Value) Positional() bool { return v.flags&holdsPosition != 0 }

// From records that v is the result of applying op to args, so that it has
// the marks of each.
func (v *Value) From(op string, args ...*Value) *Value {
	var all flags
	for _, arg := range args {
		all |= arg.flags
	}
	if all&holdsPosition != 0 {
		v = v.positioned(op, slices.Clone(args))
	}
	return v.withhold(all & unprinted).SensitiveIf(all&holdsSecret != 0)
}

func (v *Value) positioned(op string, args []*Value) *Value {
	if v.kind == Unknown || v.kind == Null {
		return v
	}
	marked := *v
	marked.flags |= holdsPosition
	if v.IsPrimitive() {
		marked.term = &term{op: op, args: args}
		return &marked
	}
	whole := Derive(op, args...)
	marked.elems = make([]*Value, len(v.elems))
	for i, elem := range v.elems {
		marked.elems[i] = elem.positioned("part", []*Value{whole, Int(i)})
	}
	return &marked
}

// Plain returns a primitive or an unknown that no longer counts as positional.
func (v *Value) Plain() *Value {
	if v.IsCollection() || !v.Positional() {
		return v
	}
	plain := *v
	plain.flags &^= holdsPosition
	if v.kind != Unknown {
		plain.term = nil
	}
	return &plain
}
