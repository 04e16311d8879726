package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// How blocks of one type are collected, as the protocol numbers it.
const (
	nestingList = 2
	nestingSet  = 3
)

type attribute struct {
	typ                                     cty.Type
	required, optional, computed, writeOnly bool
}

// A block is the schema of a resource type or of a block nested in one.
type block struct {
	attrs    map[string]attribute
	blocks   map[string]*block
	typ      cty.Type
	nesting  uint64
	required bool
	// size counts the attributes at every depth.
	size int
}

func readBlock(raw []byte) (*block, error) {
	m := parseMessage(raw)
	b := &block{attrs: map[string]attribute{}, blocks: map[string]*block{}, size: len(m[2])}
	types := map[string]cty.Type{}
	for _, raw := range m[2] {
		a := parseMessage(raw)
		ty, err := ctyjson.UnmarshalType(a.bytes(2))
		if err != nil {
			return nil, err
		}
		types[a.text(1)] = ty
		b.attrs[a.text(1)] = attribute{ty, a.number(4) == 1, a.number(5) == 1, a.number(6) == 1, a.number(10) == 1}
	}
	for _, raw := range m[3] {
		n := parseMessage(raw)
		nested, err := readBlock(n.bytes(2))
		if err != nil {
			return nil, err
		}
		nested.nesting, nested.required = n.number(3), n.number(4) > 0
		types[n.text(1)] = nested.none().Type()
		b.blocks[n.text(1)] = nested
		b.size += nested.size
	}
	b.typ = cty.Object(types)
	return b, nil
}

// none returns the value of no block of this type.
func (b *block) none() cty.Value {
	switch b.nesting {
	case nestingList:
		return cty.ListValEmpty(b.typ)
	case nestingSet:
		return cty.SetValEmpty(b.typ)
	default:
		return cty.NullVal(b.typ)
	}
}

// one returns the value of one block of this type.
func (b *block) one(content cty.Value) cty.Value {
	switch b.nesting {
	case nestingList:
		return cty.ListVal([]cty.Value{content})
	case nestingSet:
		return cty.SetVal([]cty.Value{content})
	default:
		return content
	}
}

// content is the reverse of one.
func content(blocks cty.Value) (cty.Value, bool) {
	switch {
	case !blocks.IsKnown() || blocks.IsNull():
		return cty.NilVal, false
	case blocks.Type().IsObjectType():
		return blocks, true
	case blocks.LengthInt() == 0:
		return cty.NilVal, false
	default:
		first := blocks.AsValueSlice()[0]
		return first, first.IsKnown() && !first.IsNull()
	}
}

// at returns what an object holds at a path, or null if a block on the way is missing.
func at(object cty.Value, path string) cty.Value {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return object.GetAttr(name)
	}
	inner, ok := content(object.GetAttr(name))
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return at(inner, rest)
}

// A member is an attribute or a nested block, at any depth.
type member struct {
	path string
	attribute
	block *block
}

func (m member) settable() bool {
	return m.block != nil || ((m.required || m.optional) && !m.writeOnly && m.path != "id" && m.path != "tags_all")
}

// members lists a block's members down to a depth, each block before its own.
func (b *block) members(prefix string, depth int) []member {
	var all []member
	for _, name := range slices.Sorted(maps.Keys(b.attrs)) {
		all = append(all, member{path: prefix + name, attribute: b.attrs[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(b.blocks)) {
		nested := b.blocks[name]
		if prefix+name == "timeouts" {
			continue
		}
		all = append(all, member{prefix + name, attribute{required: nested.required, optional: !nested.required}, nested})
		if depth > 0 {
			all = append(all, nested.members(prefix+name+".", depth-1)...)
		}
	}
	return all
}

// settings are the values of a configuration, by path. A block's is true or null.
// The blocks around a path are there even if its value is null.
type settings map[string]cty.Value

// configuration makes an object of the settings and of all that they require.
func (b *block) configuration(set settings, fill func(path string, ty cty.Type) cty.Value) cty.Value {
	wanted := map[string]bool{}
	for path, v := range set {
		wanted[path] = wanted[path] || !v.IsNull()
		for i, c := range path {
			if c == '.' {
				wanted[path[:i]] = true
			}
		}
	}
	var build func(b *block, prefix string) cty.Value
	build = func(b *block, prefix string) cty.Value {
		values := map[string]cty.Value{}
		for name, a := range b.attrs {
			values[name] = cty.NullVal(a.typ)
			if v, ok := set[prefix+name]; ok && !v.IsNull() {
				values[name] = v
			} else if a.required {
				values[name] = fill(prefix+name, a.typ)
			}
		}
		if name, needed := b.filler(values); needed {
			values[name] = fill(prefix+name, cty.String)
		}
		for name, nested := range b.blocks {
			values[name] = nested.none()
			if nested.required || wanted[prefix+name] {
				values[name] = nested.one(build(nested, prefix+name+"."))
			}
		}
		return cty.ObjectVal(values)
	}
	return build(b, "")
}

// filler names a string to set in a block of a set that would otherwise be empty,
// as the hash functions of providers crash on those.
func (b *block) filler(values map[string]cty.Value) (name string, needed bool) {
	if b.nesting != nestingSet {
		return "", false
	}
	for candidate, v := range values {
		if !v.IsNull() {
			return "", false
		}
		if a := b.attrs[candidate]; a.optional && a.typ == cty.String && (name == "" || candidate < name) {
			name = candidate
		}
	}
	return name, name != ""
}

// propose returns the new state that Terraform proposes to a provider: the
// configuration, in which computed attributes that are not set keep their values.
func (b *block) propose(prior, config cty.Value) cty.Value {
	values := config.AsValueMap()
	for name, a := range b.attrs {
		if a.computed && values[name].IsNull() {
			values[name] = prior.GetAttr(name)
		}
	}
	for name, nested := range b.blocks {
		before, had := content(prior.GetAttr(name))
		after, has := content(values[name])
		if had && has && nested.nesting != nestingSet {
			values[name] = nested.one(nested.propose(before, after))
		}
	}
	return cty.ObjectVal(values)
}
