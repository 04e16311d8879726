package rekey

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A field is a path into an element: attribute names, and indexes in decimal. The
// empty one is the element itself.
type field []string

func (f field) Of(v *value.Value) *value.Value {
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

// A Key is the fields that together name an element.
type Key []field

// Separator stands between the parts of a key.
const Separator = "/"

func parseKey(fields []string) Key {
	k := make(Key, len(fields))
	for i, name := range fields {
		k[i] = strings.Split(strings.TrimSpace(name), ".")
	}
	return k
}

func (k Key) isElement() bool { return len(k) == 1 && len(k[0]) == 0 }

// text returns the expression for the key of the element called symbol.
func (k Key) text(symbol string) string {
	parts := make([]string, len(k))
	for i, f := range k {
		parts[i] = symbol + f.text()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return `"${` + strings.Join(parts, "}"+Separator+"${") + `}"`
}

// maxKeyLength is the length past which a string is a document rather than a name.
const maxKeyLength = 400

// Parts returns the key of an element, field by field.
func (k Key) Parts(elem *value.Value) ([]string, error) {
	parts := make([]string, len(k))
	for i, f := range k {
		what := "an element"
		if len(f) > 0 {
			what += "'s " + strings.Join(f, ".")
		}
		switch v := f.Of(elem); {
		case v.Failed():
			return nil, obstacle.New(obstacle.KeyMissing, what)
		case v.Secret():
			return nil, obstacle.New(obstacle.KeySensitive, what)
		case v.Kind() == value.Unknown:
			return nil, obstacle.Unknown(what, v)
		case v.Kind() == value.Null:
			return nil, obstacle.New(obstacle.KeyNull, what)
		case !v.IsPrimitive():
			return nil, obstacle.New(obstacle.KeyCollection, what)
		case len(v.Text()) > maxKeyLength || strings.Count(v.Text(), "\n") > 1 || strings.HasPrefix(v.Text(), `{"`):
			return nil, obstacle.New(obstacle.KeyDocument, what)
		case v.Positional():
			return nil, obstacle.New(obstacle.KeyPositional, what)
		default:
			parts[i] = v.Text()
		}
	}
	return parts, nil
}

// Join returns the key that has the given parts.
func Join(parts []string) addrs.Key { return addrs.StringKey(strings.Join(parts, Separator)) }

// assign returns the new key for each position.
func (k Key) assign(elements []repeat.Element) (map[addrs.Key]addrs.Key, error) {
	keys, taken := make(map[addrs.Key]addrs.Key, len(elements)), make(map[addrs.Key]addrs.Key, len(elements))
	for _, e := range elements {
		parts, err := k.Parts(e.Value)
		if err != nil {
			return nil, err
		}
		name := Join(parts)
		if first, twice := taken[name]; twice {
			return nil, obstacle.New(obstacle.KeyRepeats, first, e.Position, Quote(name))
		}
		keys[e.Position], taken[name] = name, e.Position
	}
	return keys, nil
}

// Quote returns a key as a message shows it.
func Quote(k addrs.Key) string {
	return strings.TrimSuffix(strings.TrimPrefix(k.String(), "["), "]")
}

// Mask returns an element like elem that has the given parts, and in which all else
// is unknown.
func (k Key) Mask(elem *value.Value, parts []*value.Value) *value.Value {
	switch {
	case len(k) == 0:
		return Anything()
	case len(k[0]) == 0:
		return parts[0]
	}
	return mapElements(elem, func(step string, inner *value.Value) *value.Value {
		var below Key
		var belowParts []*value.Value
		for i, f := range k {
			if len(f) > 0 && f[0] == step {
				below, belowParts = append(below, f[1:]), append(belowParts, parts[i])
			}
		}
		return below.Mask(inner, belowParts)
	})
}

// Anything returns an element of which nothing is known.
func Anything() *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Symbol, Name: "each.value"})
}

// mapElements is [value.Value.Rebuild] by the steps of a [field].
func mapElements(v *value.Value, f func(step string, elem *value.Value) *value.Value) *value.Value {
	return v.Rebuild(func(i int, elem *value.Value) *value.Value {
		if v.IsMapping() {
			return f(v.Keys()[i].Text(), elem)
		}
		return f(strconv.Itoa(i), elem)
	})
}
