package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A field is a path into an element: attribute names, and indexes in decimal. The
// empty one is the element itself.
type field []string

func (f field) of(v *value.Value) *value.Value {
	for _, step := range f {
		v = value.Index(v, value.Str(step))
	}
	return v
}

func (f field) then(step string) field { return append(slices.Clip(f), step) }

// text returns the traversal that reads the field.
func (f field) text() string {
	var text strings.Builder
	for _, step := range f {
		if _, err := strconv.ParseUint(step, 10, 31); err == nil {
			text.WriteString("[" + step + "]")
		} else if hclsyntax.ValidIdentifier(step) {
			text.WriteString("." + step)
		} else {
			text.WriteString("[" + addrs.Quote(step) + "]")
		}
	}
	return text.String()
}

// A key is the fields that together name an element.
type key []field

// separator stands between the parts of a key.
const separator = "/"

func parseKey(fields []string) key {
	k := make(key, len(fields))
	for i, name := range fields {
		k[i] = strings.Split(strings.TrimSpace(name), ".")
	}
	return k
}

func (k key) isElement() bool { return len(k) == 1 && len(k[0]) == 0 }

// text returns the expression for the key of the element called symbol.
func (k key) text(symbol string) string {
	parts := make([]string, len(k))
	for i, f := range k {
		parts[i] = symbol + f.text()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return `"${` + strings.Join(parts, "}"+separator+"${") + `}"`
}

// parts returns the key of an element, field by field.
func (k key) parts(elem *value.Value) ([]string, error) {
	parts := make([]string, len(k))
	for i, f := range k {
		what := "an element"
		if len(f) > 0 {
			what += "'s " + strings.Join(f, ".")
		}
		switch v := f.of(elem); {
		case v.Failed():
			return nil, fmt.Errorf("%s is missing", what)
		case v.Sensitive():
			return nil, fmt.Errorf("%s is sensitive, and a key would show it in plans and in the code", what)
		case v.Kind() == value.Unknown:
			return nil, unknown(what, v)
		case v.Kind() == value.Null:
			return nil, fmt.Errorf("%s is null, which cannot be a key", what)
		case !v.IsPrimitive():
			return nil, fmt.Errorf("%s is a collection, which cannot be a key", what)
		case v.Positional():
			return nil, fmt.Errorf("%s is itself made from a position", what)
		default:
			parts[i] = v.Text()
		}
	}
	return parts, nil
}

func joinKey(parts []string) addrs.Key { return addrs.StringKey(strings.Join(parts, separator)) }

// assign returns the new key for each position.
func (k key) assign(elements []element) (map[addrs.Key]addrs.Key, error) {
	keys, taken := make(map[addrs.Key]addrs.Key, len(elements)), make(map[addrs.Key]addrs.Key, len(elements))
	for _, e := range elements {
		parts, err := k.parts(e.value)
		if err != nil {
			return nil, err
		}
		name := joinKey(parts)
		if first, twice := taken[name]; twice {
			return nil, fmt.Errorf("the elements at %s and %s would both have the key %s", first, e.position, quoteKey(name))
		}
		keys[e.position], taken[name] = name, e.position
	}
	return keys, nil
}

func quoteKey(k addrs.Key) string {
	return strings.TrimSuffix(strings.TrimPrefix(k.String(), "["), "]")
}

// mask returns an element like elem that has the given parts, and in which all else
// is unknown.
func (k key) mask(elem *value.Value, parts []*value.Value) *value.Value {
	switch {
	case len(k) == 0:
		return anything()
	case len(k[0]) == 0:
		return parts[0]
	}
	return mapElements(elem, func(step string, inner *value.Value) *value.Value {
		var below key
		var belowParts []*value.Value
		for i, f := range k {
			if len(f) > 0 && f[0] == step {
				below, belowParts = append(below, f[1:]), append(belowParts, parts[i])
			}
		}
		return below.mask(inner, belowParts)
	})
}

func anything() *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Symbol, Name: "each.value"})
}

// mapElements returns an object or tuple with the keys of v and new elements.
func mapElements(v *value.Value, f func(step string, elem *value.Value) *value.Value) *value.Value {
	var entries []value.Entry
	var elems []*value.Value
	for step, elem := range v.All() {
		mapped := f(step.Text(), elem)
		entries, elems = append(entries, value.Entry{Key: step, Value: mapped}), append(elems, mapped)
	}
	if v.IsMapping() {
		return value.NewObject(entries)
	}
	return value.NewTuple(elems)
}
