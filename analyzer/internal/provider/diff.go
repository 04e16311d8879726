package provider

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Effect is what an edit makes a plan do to an object. A greater one is graver.
type Effect int

// The effects.
const (
	NoChange Effect = iota
	InPlace
	MayReplace
	Replaces
)

// A Doubt says why an effect is not certain.
type Doubt int

// The doubts.
const (
	// UnknownType is a resource type that the table lacks.
	UnknownType Doubt = iota + 1
	// UnknownArgument is an argument that the probed provider versions lack.
	UnknownArgument
	// Conditional is an argument that replaces only for some values or settings.
	Conditional
	// VersionsDiffer is an edit that the allowed provider versions plan differently.
	VersionsDiffer
	// DeployedValue is an argument that was left to the cloud or the provider block, or
	// is now: the edit replaces unless the value is the same.
	DeployedValue
	// UnknownValue is a value that may not have changed at all. It alone is also
	// given for InPlace.
	UnknownValue
)

// A Difference is an argument or nested block that a plan would show as changed.
type Difference struct {
	// Path is as in [Arguments]. For a block that comes or goes it may end at the
	// block's type.
	Path   string
	Effect Effect
	Doubt  Doubt
}

// Arguments holds the values that an object's configuration sets, by their paths, such
// as "name" and "ingress.0.port". "ingress.#" may hold the number of such blocks, which
// makes empty ones count. If that is unknown, the blocks given stand for any number.
type Arguments map[string]*value.Value

// Diff compares the arguments of one object before and after a change, and returns
// the differences in the order of their paths. What the provider takes for the same
// value is none. Relate is asked about values that are unknown.
func (t *Type) Diff(before, after Arguments, relate Relate) []Difference {
	d := differ{typ: t, relate: relate, before: before, after: after, ids: &value.Identifier{}, compared: map[comparison]Relation{}}
	if t == nil {
		return d.body(&member{}, place{}, nest(before), nest(after))
	}
	return d.body(t.root, place{}, nest(before), nest(after))
}

// A body is the content of an object or of one nested block.
type body struct {
	args   map[string]*value.Value
	blocks map[string][]*body
}

// nest turns paths into blocks. The number of blocks stays an argument, "name.#".
func nest(args Arguments) *body {
	root := newBody()
	for path, v := range args {
		b := root
		for {
			name, rest, _ := strings.Cut(path, ".")
			number, rest, nested := strings.Cut(rest, ".")
			i, err := strconv.Atoi(number)
			if !nested || err != nil || i < 0 {
				break
			}
			b.grow(name, i+1)
			b, path = b.blocks[name][i], rest
		}
		name, isCount := strings.CutSuffix(path, ".#")
		if n, whole := v.Whole(); isCount && whole {
			b.grow(name, n)
		} else {
			b.args[path] = v
		}
	}
	return root
}

func newBody() *body { return &body{map[string]*value.Value{}, map[string][]*body{}} }

func (b *body) grow(name string, n int) {
	for len(b.blocks[name]) < n {
		b.blocks[name] = append(b.blocks[name], newBody())
	}
}

func (b *body) names() []string {
	names := slices.Collect(maps.Keys(b.blocks))
	for name := range b.args {
		names = append(names, strings.TrimSuffix(name, ".#"))
	}
	return names
}

// value returns an argument, which some types let be written as blocks, or nil.
func (b *body) value(name string) *value.Value {
	if len(b.blocks[name]) == 0 {
		return b.args[name]
	}
	var objects []*value.Value
	for _, nested := range b.blocks[name] {
		objects = append(objects, nested.object())
	}
	if count := b.args[name+".#"]; count != nil {
		objects = append(objects, count)
	}
	return value.NewTuple(objects)
}

func (b *body) object() *value.Value {
	var entries []value.Entry
	for _, name := range sortedOnce(b.names()) {
		if v := b.value(name); v != nil {
			entries = append(entries, value.Entry{Key: value.Str(name), Value: v})
		}
	}
	return value.NewObject(entries)
}

// nested returns the blocks of a type, which JSON and old code write as an argument.
// If their number is unknown, so is count.
func (b *body) nested(name string) (blocks []*body, count *value.Value) {
	v := b.args[name]
	if isAbsent(v) {
		return b.blocks[name], b.args[name+".#"]
	}
	objects := v.Elems()
	if !v.IsSequence() && v.Kind() != value.Set {
		objects = []*value.Value{v}
	}
	for _, object := range objects {
		if !object.IsMapping() {
			return nil, v
		}
		nested := newBody()
		for key, elem := range object.All() {
			nested.args[key.Text()] = elem
		}
		blocks = append(blocks, nested)
	}
	return blocks, nil
}

// A place is a path in an object, with and without the numbers of blocks.
type place struct{ path, name string }

func (p place) member(name string) place {
	if p.path == "" {
		return place{name, name}
	}
	return place{p.path + "." + name, p.name + "." + name}
}

func (p place) block(i int) place { return place{p.path + "." + strconv.Itoa(i), p.name} }

type differ struct {
	typ           *Type
	relate        Relate
	before, after Arguments
	ids           *value.Identifier
	compared      map[comparison]Relation
}

// notSent lists the members that only tell Terraform how to go about its work.
var notSent = []string{"provisioner", "connection"}

func (d *differ) body(schema *member, at place, old, now *body) []Difference {
	var diffs []Difference
	for _, name := range sortedOnce(append(old.names(), now.names()...)) {
		m, here := schema.members[name], at.member(name)
		switch {
		case slices.Contains(notSent, here.path):
		case m == nil:
			diffs = append(diffs, d.unlisted(schema, here, old.value(name), now.value(name))...)
		case m.isBlock():
			diffs = append(diffs, d.blocks(m, here, name, old, now)...)
		default:
			diffs = append(diffs, d.argument(m, here, old.value(name), now.value(name))...)
		}
	}
	return diffs
}

// unlisted compares a member that the table does not list under its parent.
func (d *differ) unlisted(parent *member, at place, old, now *value.Value) []Difference {
	harmless := d.typ != nil && parent != d.typ.root && parent.members == nil && parent.effects[changed] <= InPlace
	if harmless || at.path == "timeouts" {
		effect := InPlace
		if harmless {
			effect = d.typ.decide(at.name, change{d: d, old: present(old), now: present(now), effect: InPlace})
		}
		return difference(at, effect, Conditional, d.compare(&member{kind: kindAny}, old, now))
	}
	// Neither its default nor whether its order counts is known.
	switch {
	case d.compare(&member{kind: kindList, flags: string(zeroIsValue)}, old, now) == Same:
		return nil
	case d.typ == nil:
		return []Difference{{at.path, MayReplace, UnknownType}}
	default:
		return []Difference{{at.path, MayReplace, UnknownArgument}}
	}
}

func present(v *value.Value) *value.Value {
	if isAbsent(v) {
		return nil
	}
	return v
}

// difference returns the difference, if any, that an effect makes of values so related.
func difference(at place, effect Effect, doubt Doubt, relation Relation) []Difference {
	switch {
	case effect == NoChange || relation == Same:
		return nil
	case relation == Unsure:
		return []Difference{{at.path, min(effect, MayReplace), UnknownValue}}
	case effect == MayReplace:
		return []Difference{{at.path, effect, doubt}}
	default:
		return []Difference{{at.path, effect, 0}}
	}
}

// doubt says why the table has an edit down as one that may replace.
func (m *member) doubt(e edit) Doubt {
	switch {
	case m.disputed[e]:
		return VersionsDiffer
	case m.effects[changed] == Replaces && (e == added || e == removed):
		return DeployedValue
	default:
		return Conditional
	}
}

func (d *differ) argument(m *member, at place, old, now *value.Value) []Difference {
	old, now = m.written(old), m.written(now)
	if old == nil && now == nil {
		return nil
	}
	c := change{d: d, old: m.orDefault(old), now: m.orDefault(now)}
	relation := d.compare(m, c.old, c.now)
	switch {
	case relation == Same:
		return nil
	case relation == Deferred:
		c.edit = deferred
	case old == nil:
		c.edit = added
	case now == nil:
		c.edit = removed
	}
	c.effect, c.declared = m.effects[c.edit], m.declared[c.edit]
	if m.has(zeroIsValue) && m.kind != kindAny && m.preset == nil && isZero(m.kind, old) && isZero(m.kind, now) {
		return difference(at, min(c.effect, MayReplace), DeployedValue, relation) // providers differ on whether these are alike
	}
	return difference(at, d.typ.decide(at.name, c), m.doubt(c.edit), relation)
}

// written returns nil for a value that is the same as leaving the argument out.
func (m *member) written(v *value.Value) *value.Value {
	switch {
	case isAbsent(v):
		return nil
	case m.kind == kindMap && v.IsSequence() && v.Len() == 1: // old code writes a map as a block
		return m.written(v.Elems()[0])
	case m.has(zeroIsValue) || !isZero(m.kind, v):
		return v
	case m.has(computed) || m.has(fromProvider):
		if m.kind == kindString {
			return nil
		}
		return v
	case m.preset == nil:
		return nil
	default:
		return v
	}
}

func (m *member) orDefault(v *value.Value) *value.Value {
	if v == nil {
		return m.preset
	}
	return v
}

func sortedOnce(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// Gravest returns the gravest effect among differences.
func Gravest(diffs []Difference) Effect {
	gravest := NoChange
	for _, d := range diffs {
		gravest = max(gravest, d.Effect)
	}
	return gravest
}
