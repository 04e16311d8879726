// Package value holds the values that package eval computes.
//
// They follow Terraform's type system, and add what go-cty has no room for:
//
//   - Each value knows its weight, so no operation starts on one that is too big.
//   - An unknown remembers how it was computed. That gives its causes, and an
//     identity that can be compared between two revisions.
//   - A value computed from a list position remembers the same, so an element is
//     recognised after it has moved.
//   - Sensitivity survives every operation. So do the marks on what Terraform would
//     show but we do not, which never change a result.
//
// Values are immutable, and no operation panics on a null or an unknown.
package value

import (
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// The limits on one value. Past them it is an unknown whose cause is [Limit].
const (
	// MaxWeight bounds [Value.Weight].
	MaxWeight = 200_000
	// MaxDepth bounds the nesting of collections.
	MaxDepth = 200
	// MaxExponent bounds the decimal exponent of a number, and MaxDigits its text.
	MaxExponent = 1000
	MaxDigits   = 1000
)

// BytesPerWeight is how much text weighs as much as one element.
const BytesPerWeight = 32

// A Kind is the outermost shape of a value.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota
	Null
	String
	Number
	Bool
	Tuple
	List
	Set
	Object
	Map
)

type flags uint8

const (
	holdsUnknown flags = 1 << iota
	holdsSecret
	holdsPosition
	holdsTrouble
	secret // the value as a whole is sensitive, and so is each part
	failed // Terraform itself rejects the computation
	// Only strings and numbers, and the collections around them, have these two.
	holdsConcealed
	holdsPrivate

	inherited = holdsUnknown | holdsSecret | holdsPosition | holdsTrouble
	unprinted = holdsConcealed | holdsPrivate
)

// A Value is a Terraform value that may be partly or wholly unknown.
type Value struct {
	kind   Kind
	flags  flags
	depth  uint16
	weight int32
	// scalar is the value of a primitive. Otherwise only its type counts, and for
	// a tuple or an object not even that.
	scalar      cty.Value
	keys, elems []*Value
	// term is set for an unknown, and for a primitive computed from a position.
	term *term
}

// Str returns a string.
func Str(s string) *Value {
	if len(s)/BytesPerWeight >= MaxWeight {
		return TooBig()
	}
	return str(cty.StringVal(s))
}

func str(s cty.Value) *Value {
	weight := 1 + len(s.AsString())/BytesPerWeight
	if weight > MaxWeight {
		return TooBig()
	}
	return &Value{kind: String, weight: int32(weight), scalar: s}
}

// Int returns a whole number.
func Int(n int) *Value { return &Value{kind: Number, weight: 1, scalar: cty.NumberIntVal(int64(n))} }

// Truth returns a bool.
func Truth(b bool) *Value { return &Value{kind: Bool, weight: 1, scalar: cty.BoolVal(b)} }

// NullOf returns the null of a type.
func NullOf(ty cty.Type) *Value { return &Value{kind: Null, weight: 1, scalar: cty.NullVal(ty)} }

func number(n cty.Value) *Value {
	f := n.AsBigFloat()
	if _, accuracy := f.Int64(); accuracy == big.Exact {
		return &Value{kind: Number, weight: 1, scalar: n}
	}
	bits := f.MantExp(nil)
	bits = max(bits, -bits)
	if f.IsInf() || bits > MaxExponent*10/3 {
		return Exceeded("the limit of ±%d on a number's exponent", MaxExponent)
	}
	// Printing or comparing such a number is slow, which its weight accounts for.
	return &Value{kind: Number, weight: int32(40 + bits), scalar: n}
}

// NewTuple returns a tuple that takes over elems.
func NewTuple(elems []*Value) *Value { return collection(Tuple, cty.DynamicPseudoType, nil, elems) }

// NewList returns a list that takes over elems, which must be of the type elem.
func NewList(elem cty.Type, elems []*Value) *Value {
	return collection(List, cty.List(elem), nil, elems)
}

// An Entry is one key of a map or object, which must be a known string, and its value.
type Entry struct{ Key, Value *Value }

// NewObject returns an object. Of two entries with one key the later stays.
func NewObject(entries []Entry) *Value {
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key.Text(), b.Key.Text()) })
	keys, elems := make([]*Value, 0, len(entries)), make([]*Value, 0, len(entries))
	secretKey := false
	for i, entry := range entries {
		if entry.Value.Failed() {
			return entry.Value
		}
		if i+1 == len(entries) || entries[i+1].Key.Text() != entry.Key.Text() {
			keys, elems = append(keys, entry.Key), append(elems, entry.Value)
			secretKey = secretKey || entry.Key.Sensitive()
		}
	}
	return collection(Object, cty.DynamicPseudoType, keys, elems).SensitiveIf(secretKey)
}

func collection(kind Kind, ty cty.Type, keys, elems []*Value) *Value {
	v := &Value{kind: kind, scalar: cty.NullVal(ty), keys: keys, elems: elems}
	weight := 1
	for _, key := range keys {
		v.flags |= key.flags & (inherited | unprinted)
		weight += key.Weight() - 1
	}
	for _, elem := range elems {
		if elem.Failed() {
			return elem
		}
		v.flags |= elem.flags & (inherited | unprinted)
		v.depth = max(v.depth, elem.depth+1)
		weight += elem.Weight()
	}
	switch {
	case weight > MaxWeight:
		return TooBig()
	case v.depth > MaxDepth:
		return TooDeep()
	}
	v.weight = int32(weight)
	return v
}

// Kind returns the outermost shape.
func (v *Value) Kind() Kind { return v.kind }

// Known reports whether no part of the value is unknown.
func (v *Value) Known() bool { return v.flags&holdsUnknown == 0 }

// IsPrimitive reports whether the value is a known string, number or bool.
func (v *Value) IsPrimitive() bool { return v.kind == String || v.kind == Number || v.kind == Bool }

// IsSequence reports whether the value is a tuple or a list.
func (v *Value) IsSequence() bool { return v.kind == Tuple || v.kind == List }

// IsMapping reports whether the value is an object or a map.
func (v *Value) IsMapping() bool { return v.kind == Object || v.kind == Map }

// IsCollection reports whether the value is a sequence, a set or a mapping.
func (v *Value) IsCollection() bool { return v.kind >= Tuple }

// Weight counts the elements at every depth, shared ones each time, and the text.
func (v *Value) Weight() int { return int(v.weight) }

// Len returns the number of elements, which is 0 for what is no collection.
func (v *Value) Len() int { return len(v.elems) }

// Elems returns the elements in Terraform's order. The caller must not change them.
func (v *Value) Elems() []*Value { return slices.Clip(v.elems) }

// Keys returns the sorted keys of a mapping. The caller must not change them.
func (v *Value) Keys() []*Value { return slices.Clip(v.keys) }

// All yields keys and elements as the symbols of a for expression see them.
func (v *Value) All() iter.Seq2[*Value, *Value] {
	return func(yield func(key, elem *Value) bool) {
		for i, elem := range v.elems {
			key := elem
			if v.IsMapping() {
				key = v.keys[i]
			} else if v.IsSequence() {
				key = Position(i)
			}
			if !yield(key, elem) {
				return
			}
		}
	}
}

// Get returns the element of a mapping under a key, or nil.
func (v *Value) Get(key string) *Value {
	i, found := slices.BinarySearchFunc(v.keys, key, func(k *Value, key string) int { return strings.Compare(k.Text(), key) })
	if !found {
		return nil
	}
	return v.elems[i]
}

// Text returns a primitive as Terraform converts it to a string, and otherwise "".
// It reveals a sensitive value; [Value.String] does not.
func (v *Value) Text() string {
	switch v.kind {
	case String:
		return v.scalar.AsString()
	case Bool:
		return strconv.FormatBool(v.scalar.True())
	case Number:
		if n, whole := v.Whole(); whole && n != 0 { // zero may have a sign
			return strconv.Itoa(n)
		}
		return v.scalar.AsBigFloat().Text('f', -1)
	default:
		return ""
	}
}

// Whole returns the value of a number that is whole and fits an int.
func (v *Value) Whole() (int, bool) {
	if v.kind != Number {
		return 0, false
	}
	n, accuracy := v.scalar.AsBigFloat().Int64()
	return int(n), accuracy == big.Exact && int64(int(n)) == n
}

// True reports whether the value is the bool true.
func (v *Value) True() bool { return v.kind == Bool && v.scalar.True() }

// Type returns the type, which is dynamic wherever it is not known.
func (v *Value) Type() cty.Type {
	switch v.kind {
	case Tuple:
		return cty.Tuple(typesOf(v.elems))
	case Object:
		attrs := make(map[string]cty.Type, len(v.keys))
		for i, key := range v.keys {
			attrs[key.Text()] = v.elems[i].Type()
		}
		return cty.Object(attrs)
	default:
		return v.scalar.Type()
	}
}

func typesOf(values []*Value) []cty.Type {
	return each(values, (*Value).Type)
}

func each[T any](values []*Value, f func(*Value) T) []T {
	results := make([]T, len(values))
	for i, v := range values {
		results[i] = f(v)
	}
	return results
}

// Rebuild returns an object or a tuple with the keys of a collection and new elements.
func (v *Value) Rebuild(f func(i int, elem *Value) *Value) *Value {
	if v.IsMapping() {
		entries := make([]Entry, len(v.elems))
		for i, elem := range v.elems {
			entries[i] = Entry{Key: v.keys[i], Value: f(i, elem)}
		}
		return NewObject(entries)
	}
	elems := make([]*Value, len(v.elems))
	for i, elem := range v.elems {
		elems[i] = f(i, elem)
	}
	return NewTuple(elems)
}
