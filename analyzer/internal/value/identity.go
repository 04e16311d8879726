package value

import (
	"crypto/sha256"

	"github.com/zclconf/go-cty/cty"
)

// An ID stands for a value, known or not, in comparisons and as a map key. It
// ignores types: 1 and "1" have one ID, as do a tuple and a list.
type ID struct {
	sum [16]byte
	// Vague is set when the value depends on an error, a limit or a volatile
	// function. Equal IDs then do not prove equal values.
	Vague bool
}

// Join returns the ID of a sequence of IDs under a label.
func Join(label string, ids ...ID) ID {
	var joined ID
	text := make([]byte, 0, len(label)+1+16*len(ids))
	text = append(append(text, label...), 0)
	for _, id := range ids {
		text = append(text, id.sum[:]...)
		joined.Vague = joined.Vague || id.Vague
	}
	sum := sha256.Sum256(text)
	copy(joined.sum[:], sum[:])
	return joined
}

// An Identifier gives values their IDs. Two unknowns have one ID if they are
// computed in the same way from the same causes. The zero value is ready to use.
type Identifier struct {
	// Unplaced makes all positions alike, so that "0-web" and "1-web" have one ID
	// when their numbers are positions.
	Unplaced bool
	// Rename, if set, replaces the address of each resource, data source or module
	// instance that an unknown comes from.
	Rename func(address string) string

	// Abstract, if set, picks the unknowns whose operands do not count.
	Abstract func(*Value) bool

	known map[*Value]ID
}

// ID returns the identity of a value.
func (n *Identifier) ID(v *Value) ID {
	id, ok := n.known[v]
	if !ok {
		id = n.compute(v)
		if n.known == nil {
			n.known = map[*Value]ID{}
		}
		n.known[v] = id
	}
	return id
}

func (n *Identifier) compute(v *Value) ID {
	switch {
	case v.kind == Unknown && v.term.cause != nil:
		return n.cause(v.term.cause)
	case v.kind == Unknown && n.Abstract != nil && n.Abstract(v):
		return Join("(" + v.term.op)
	case v.kind == Unknown, v.term != nil && n.Unplaced:
		return Join("("+v.term.op, each(v.term.args, n.ID)...)
	case v.kind == Null:
		return Join("null")
	case v.IsPrimitive():
		return Join("=" + v.Text())
	case v.IsMapping():
		return Join("{", append(each(v.keys, n.ID), each(v.elems, n.ID)...)...)
	default:
		return Join("[", each(v.elems, n.ID)...)
	}
}

func (n *Identifier) cause(c *Cause) ID {
	name := c.Name
	if n.Rename != nil && (c.Reason == Computed || c.Reason == Data || c.Reason == Remote) {
		name = n.Rename(name)
	}
	id := Join("?" + name)
	id.Vague = c.Reason >= Volatile
	return id
}

// Equal is Terraform's ==, for which values of different types always differ. It
// reports false for known when the answer depends on an unknown.
func Equal(a, b *Value) (equal, known bool) {
	switch {
	case (a.IsHandle() && b.kind == Null) || (a.kind == Null && b.IsHandle()):
		return false, true
	case a.kind == Unknown || b.kind == Unknown:
		return false, false
	case a.kind != b.kind || len(a.elems) != len(b.elems):
		return false, true
	case a.kind == Number && (a.weight > 1 || b.weight > 1):
		return a.scalar.RawEquals(b.scalar), true
	case a.kind == Number:
		return a.scalar.AsBigFloat().Cmp(b.scalar.AsBigFloat()) == 0, true
	case a.IsPrimitive():
		return a.Text() == b.Text(), true
	case a.IsCollection() && len(a.elems) == 0:
		return a.scalar.Type().Equals(b.scalar.Type()), true
	}
	known = true
	for i := range a.elems {
		if a.IsMapping() && a.keys[i].Text() != b.keys[i].Text() {
			return false, true
		}
		same, sure := Equal(a.elems[i], b.elems[i])
		if sure && !same {
			return false, true
		}
		known = known && sure
	}
	return known, known
}

// Index returns the element of a collection under a key, as c[key] and c.key do.
func Index(c, key *Value) *Value {
	switch {
	case c.Failed() || key.Failed():
		return Derive("index", c, key)
	case c.IsHandle() && key.kind == String:
		return c.term.attr(key.Text()).SensitiveIf(c.Sensitive() || key.Sensitive())
	case c.kind == Unknown || (key.kind == Unknown && c.IsCollection()):
		return Derive("index", c, key.Plain()).Typed(elementType(c.scalar.Type(), key))
	case c.IsMapping() && key.IsPrimitive():
		if elem := c.Get(key.Text()); elem != nil {
			return elem.SensitiveIf(key.Sensitive())
		}
	case c.IsSequence():
		at := Convert(key, cty.Number)
		if at.kind == Unknown {
			return at
		}
		if i, whole := at.Whole(); whole && i >= 0 && i < len(c.elems) {
			return c.elems[i].SensitiveIf(key.Sensitive())
		}
	}
	return Fail("no such element or attribute")
}

func elementType(ty cty.Type, key *Value) cty.Type {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsObjectType() && key.kind == String && ty.HasAttribute(key.Text()):
		return ty.AttributeType(key.Text())
	default:
		return cty.DynamicPseudoType
	}
}
