package flow

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A value is a node and the way from where the node was made. The way applies to
// everything inside, so passing a value on copies nothing.
type value struct {
	*node
	way
}

// A node is what is known of a value. It does not change once built, apart from
// remembering the answers of its functions.
type node struct {
	a     *Analysis
	shape analyzer.Shape
	// is and uses are the node's own sources; parts hold further uses.
	is, uses []source
	parts    []value
	// used holds the kinds of all that it uses, at any depth. Most questions end there.
	used kinds
	// partial says that is lacks something.
	partial bool

	// A nil function gives no order, or an unknown part that uses what the node uses.
	orderFn       func() []source
	keyFn, elemFn func() value
	fieldFn       func(name string) value
	names         []string // the fields known by name, sorted

	alts   []value // what a join may be, or what a tuple holds if tuple is set
	tuple  bool    // a list spelled out item by item
	closed bool    // names are all the fields there are
	looped bool    // made by a for or a splat: one element for each of another collection
	splat  bool    // made by a splat, which may only unwrap a count of one
	fixed  bool    // a list whose length no edit elsewhere changes
	text   bool    // a string with fixed text in it, so no index
	glued  *value  // the list that join made this string from

	memo    *memo
	allUses *[]source
}

type memo struct {
	order             []source
	hasOrder          bool
	key, elem, leaves value
	// Most values are asked for one field at most, which then needs no map.
	firstName string
	first     value
	fields    map[string]*value
}

func (n *node) remembered() *memo {
	if n.memo == nil {
		n.memo = &memo{}
	}
	return n.memo
}

func (a *Analysis) make(n node) value {
	n.a, n.used = a, kindsOf(n.uses)|kindsOf(n.is)&^kindOf(analyzer.Literal)
	for _, part := range n.parts {
		n.used |= part.used
	}
	return value{node: &n}
}

// nothing is a value about which nothing is known.
func (a *Analysis) nothing() value { return value{node: &a.unknown} }

// null is the null value, and also an absent one.
func (a *Analysis) null() value { return value{node: &a.absent} }

// scalar is a string, number or boolean computed from the sources.
func (a *Analysis) scalar(uses []source) value {
	return a.make(node{shape: analyzer.ShapeScalar, uses: uses, partial: true})
}

func (v value) along(w way) value { return value{v.node, v.then(w)} }

func (v value) marked(m marks) value { return v.along(way{marks: m}) }

func (v value) collection() bool { return v.shape >= analyzer.ShapeList }

func (v value) sequence() bool {
	return v.shape == analyzer.ShapeList || v.shape == analyzer.ShapeSet
}

// empty reports whether v is spelled [] or {}.
func (v value) empty() bool {
	return (v.tuple && len(v.alts) == 0) || (v.closed && len(v.names) == 0)
}

func (v value) maybe() []source { return gather(nil, v.is, v.way) }

// ownOrder returns what decides the order of v's node, without v's way.
func (v value) ownOrder() []source {
	if v.orderFn == nil {
		return nil
	}
	m := v.remembered()
	if !m.hasOrder && v.a.enter() {
		m.hasOrder = true
		m.order = v.orderFn()
		v.a.leave()
	}
	return m.order
}

func (v value) order() []source { return gather(nil, v.ownOrder(), v.way) }

// editable reports whether the elements of v stand for things that an edit can
// put in another order, as the numbers of range(3) do not.
func (v value) editable() bool {
	return slices.ContainsFunc(v.ownOrder(), func(s source) bool { return s.kind != sized })
}

// ownUses returns what v's node is computed from, at any depth, without v's way.
func (v value) ownUses() []source {
	if v.used == 0 || len(v.parts)+len(v.is) == 0 {
		return v.uses
	}
	if v.allUses == nil {
		v.allUses = new([]source)
		if !v.a.enter() {
			return nil
		}
		all := gather(nil, only(v.is, analyzer.Position, analyzer.Length, analyzer.Ref, analyzer.Volatile), way{})
		all = gather(all, v.uses, way{})
		for _, part := range v.parts {
			all = gather(all, part.ownUses(), part.way)
		}
		*v.allUses = all
		v.a.leave()
	}
	return *v.allUses
}

// ownUsesOf is like ownUses, for some kinds.
func (v value) ownUsesOf(wanted ...analyzer.Kind) []source {
	if !slices.ContainsFunc(wanted, func(kind analyzer.Kind) bool { return v.used&kindOf(kind) != 0 }) {
		return nil
	}
	return only(v.ownUses(), wanted...)
}

// usesOf returns what any of the values is computed from.
func usesOf(values ...value) []source {
	var all []source
	for _, v := range values {
		all = gather(all, v.ownUses(), v.way)
	}
	return all
}

// part computes a nested value once. While it does, the answer is unknown.
func (v value) part(slot *value, compute func() value) value {
	if slot.node == nil {
		*slot = v.a.nothing()
		if v.a.enter() {
			*slot = compute()
			v.a.leave()
		}
	}
	return slot.along(v.way)
}

// vague is a part of v of which only the uses and the order are known.
func (v value) vague() value {
	if v.shape == analyzer.ShapeNull {
		return value{node: v.node}
	}
	return v.a.make(node{uses: v.sharedUses(), partial: true, orderFn: v.orderFn})
}

// sharedUses is what any part of a value that is not understood is said to use. To
// say so of a position, a length or a time would be a guess.
func (v value) sharedUses() []source {
	return v.ownUsesOf(analyzer.Pick, analyzer.Ref)
}

func (v value) elem() value {
	return v.part(&v.remembered().elem, func() value {
		if v.elemFn != nil {
			return v.elemFn()
		}
		return v.vague()
	})
}

func (v value) field(name string) value {
	return v.part(v.remembered().field(name), func() value {
		if v.fieldFn != nil {
			return v.fieldFn(name)
		}
		return value{node: v.node}.elem()
	})
}

// field returns where a field is remembered.
func (m *memo) field(name string) *value {
	if m.first.node == nil || m.firstName == name {
		m.firstName = name
		return &m.first
	}
	if m.fields == nil {
		m.fields = map[string]*value{}
	}
	if m.fields[name] == nil {
		m.fields[name] = &value{}
	}
	return m.fields[name]
}

// mapKey is any key of v if v is a map.
func (v value) mapKey() value {
	return v.part(&v.remembered().key, func() value {
		if v.keyFn != nil {
			return v.keyFn()
		}
		return v.a.scalar(v.sharedUses())
	})
}

// tainted returns v computed from extra as well, in every part.
func (v value) tainted(extra []source) value {
	if len(extra) == 0 {
		return v
	}
	n := v.mapped(func(part value) value { return part.tainted(extra) })
	n.uses = extra
	return v.a.make(n)
}

// mapped returns a node like v whose parts have gone through f.
func (v value) mapped(f func(value) value) node {
	var glued *value
	if v.glued != nil {
		glued = new(v.glued.along(v.way))
	}
	return node{
		shape: v.shape, is: v.maybe(), parts: []value{v}, partial: v.partial,
		names: v.names, closed: v.closed, looped: v.looped, splat: v.splat, fixed: v.fixed, text: v.text, glued: glued,
		orderFn: v.order,
		keyFn:   func() value { return f(v.mapKey()) },
		elemFn:  func() value { return f(v.elem()) },
		fieldFn: func(name string) value { return f(v.field(name)) },
	}
}

// uncertain returns v, which may also be something else, in every part.
func (v value) uncertain() value {
	n := v.mapped(value.uncertain)
	n.partial, n.closed = true, false
	return v.a.make(n)
}
