package shift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An edit is what happened to a block's collection, in terms of its elements.
type edit struct {
	// added and removed are the names that only one side has. moved are those of the
	// elements that left their place.
	added, removed, moved []*value.Value
}

func (c *comparison) editOf(m *match) edit {
	var e edit
	if m.was == nil {
		return e
	}
	kept := map[*eval.Instance]bool{}
	for row, old := range m.old.Instances {
		kept[m.partner[old]] = true
		if c.leaves(old) && len(e.moved) < maxNames {
			e.moved = append(e.moved, m.was.label(row)...)
		}
	}
	e.added = m.is.novel(m.was, func(i *eval.Instance) bool { return !kept[i] })
	e.removed = m.was.novel(m.is, func(i *eval.Instance) bool { return m.partner[i] == nil })
	return e
}

// maxNames bounds the names that are searched for in the source.
const maxNames = 20

// novel returns the names of the unpaired rows that the other side lacks.
func (t *table) novel(other *table, unpaired func(*eval.Instance) bool) []*value.Value {
	seen := map[value.ID]bool{}
	for _, c := range other.columns {
		for _, id := range c.cells {
			seen[id] = true
		}
	}
	var names []*value.Value
	for row, i := range t.x.Instances {
		if !unpaired(i) {
			continue
		}
		for _, part := range t.label(row) {
			if id := t.unplaced.ID(part); !seen[id] {
				seen[id], names = true, append(names, part)
			}
		}
	}
	return names
}

// phrase returns the subject of a finding's message.
func (e edit) phrase(m *match) string {
	some := func(verb string, names []*value.Value) string {
		text := verb + " " + show(names[0])
		if !names[0].Printable() || !names[0].Known() && strings.Contains(text, "(unknown)") {
			text = verb + " an element"
		}
		if len(names) > 1 {
			text += fmt.Sprintf(" and %d more", len(names)-1)
		}
		return text
	}
	switch {
	case mode(m.old) == "":
		return "adding " + mode(m.now)
	case mode(m.now) == "":
		return "removing " + mode(m.old)
	case mode(m.old) != mode(m.now):
		return "changing " + mode(m.old) + " to " + mode(m.now)
	case hasNamedKeys(m.now) || hasNamedKeys(m.old):
		return "changing the keys"
	case len(e.added) > 0 && len(e.removed) > 0:
		return some("adding", e.added) + " and " + some("removing", e.removed)
	case len(e.added) > 0:
		return some("adding", e.added)
	case len(e.removed) > 0:
		return some("removing", e.removed)
	case slices.EqualFunc(m.old.Instances, m.now.Instances, func(a, b *eval.Instance) bool { return a.Key == b.Key }) && !isRekeyed(m):
		return "changing the order"
	default:
		return "this change"
	}
}

// isRekeyed reports whether the change is to how the block's instances are keyed,
// rather than to its collection.
func isRekeyed(m *match) bool {
	return mode(m.old) != mode(m.now) || hasNamedKeys(m.now) || hasNamedKeys(m.old) || blockAddress(m.old) != blockAddress(m.now)
}
