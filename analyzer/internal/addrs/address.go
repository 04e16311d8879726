// Package addrs names resources, module calls and their instances as Terraform
// does, and reads and prints those names.
package addrs

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A Key tells the instances of one block apart. The zero Key is that of a block
// with neither count nor for_each. Keys compare with ==, and 0 differs from "0".
type Key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind int

const (
	noKey keyKind = iota
	intKey
	stringKey
	anyIndex
	anyName
)

// IntKey returns the key of an instance made by count.
func IntKey(index int) Key { return Key{kind: intKey, index: index} }

// StringKey returns the key of an instance made by for_each.
func StringKey(name string) Key { return Key{kind: stringKey, name: name} }

// AnyIndex returns the key that stands for all those of a count that is not known.
func AnyIndex() Key { return Key{kind: anyIndex} }

// AnyName returns the key that stands for all those of a for_each that is not known.
func AnyName() Key { return Key{kind: anyName} }

// IsAny reports whether k is [AnyIndex] or [AnyName].
func (k Key) IsAny() bool { return k.kind >= anyIndex }

// Fits reports whether two keys may be one.
func (k Key) Fits(other Key) bool {
	covers := func(a, b Key) bool {
		return (a.kind == anyIndex && b.kind == intKey) || (a.kind == anyName && b.kind == stringKey)
	}
	return k == other || covers(k, other) || covers(other, k)
}

// KeyOf returns the key that a known string or whole number stands for.
func KeyOf(v cty.Value) (Key, bool) {
	if v == cty.NilVal {
		return Key{}, false
	}
	switch v, _ = v.Unmark(); {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return StringKey(v.AsString()), true
	case v.Type() == cty.Number:
		if n, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact && int64(int(n)) == n {
			return IntKey(int(n)), true
		}
	}
	return Key{}, false
}

// IsNone reports whether k is the zero Key.
func (k Key) IsNone() bool { return k.kind == noKey }

// Int returns the count.index that k stands for.
func (k Key) Int() (int, bool) { return k.index, k.kind == intKey }

// Name returns the each.key that k stands for.
func (k Key) Name() (string, bool) { return k.name, k.kind == stringKey }

// Value returns k as a number or a string, or null for the zero Key.
func (k Key) Value() cty.Value {
	switch k.kind {
	case intKey:
		return cty.NumberIntVal(int64(k.index))
	case stringKey:
		return cty.StringVal(k.name)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// String returns `[0]`, `["a"]`, `[*]` or "".
func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case stringKey:
		return "[" + Quote(k.name) + "]"
	case anyIndex, anyName:
		return "[*]"
	default:
		return ""
	}
}

// Compare orders keys as a plan does: none, then numbers, then strings.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), strings.Compare(k.name, other.name))
}

// Quote returns the HCL string literal for s. Control characters and template
// openers are escaped.
func Quote(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

// A Step is one module call or resource in an address.
type Step struct {
	// Type is "module" for a call, else a resource type such as "aws_x" or
	// "data.aws_x".
	Type, Name string
	Key        Key
}

// Module is the Type of a Step that is a module call.
const Module = "module"

func (s Step) String() string { return s.Type + "." + s.Name + s.Key.String() }

// An Address is the path from the root module to a module instance or a resource
// instance: any number of calls, then at most one resource. The empty Address is
// the root module. Methods never change an Address in place.
type Address []Step

// String prints the address as Terraform does. The result is also valid HCL.
func (a Address) String() string {
	steps := make([]string, len(a))
	for i, s := range a {
		steps[i] = s.String()
	}
	return strings.Join(steps, ".")
}

// Child returns the address of an instance within the module instance a.
func (a Address) Child(s Step) Address { return append(slices.Clip(a), s) }

// Last returns the final step of an address that is not empty.
func (a Address) Last() Step { return a[len(a)-1] }

// WithKey returns the address of another instance of the same block.
func (a Address) WithKey(k Key) Address {
	last := a.Last()
	last.Key = k
	return a[:len(a)-1].Child(last)
}

// Block returns the address without any key, which names a block of the
// configuration: module.a.aws_x.y.
func (a Address) Block() Address {
	bare := slices.Clone(a)
	for i := range bare {
		bare[i].Key = Key{}
	}
	return bare
}

// Equal reports whether two addresses name the same instance.
func (a Address) Equal(other Address) bool { return slices.Equal(a, other) }

// HasPrefix reports whether a is prefix or lies inside it.
func (a Address) HasPrefix(prefix Address) bool {
	return len(a) >= len(prefix) && a[:len(prefix)].Equal(prefix)
}

// Compare orders addresses step by step, with numeric keys by value.
func (a Address) Compare(other Address) int {
	return slices.CompareFunc(a, other, func(x, y Step) int {
		return cmp.Or(strings.Compare(x.Type, y.Type), strings.Compare(x.Name, y.Name), x.Key.Compare(y.Key))
	})
}
