package plan

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Edit is what happened to a block's collection, in terms of its elements.
type Edit struct {
	// Added and Removed are the names that only one side has. Moved are those of the
	// elements that left their place.
	Added, Removed, Moved []*value.Value
	// Named is set if the keys are names on either side. Rekeyed is set if the change is
	// to how the instances are keyed, rather than to the collection, and Reordered if
	// the keys are all as they were.
	Named, Rekeyed, Reordered bool
}

func (c *comparison) editOf(m *match) Edit {
	e := Edit{Named: hasNamedKeys(m.now) || hasNamedKeys(m.old)}
	e.Rekeyed = e.Named || m.old.Mode() != m.now.Mode() || m.old.Name() != m.now.Name()
	e.Reordered = !e.Rekeyed && slices.EqualFunc(m.old.Instances, m.now.Instances, func(a, b *eval.Instance) bool { return a.Key == b.Key })
	if m.was == nil {
		return e
	}
	kept := map[*eval.Instance]bool{}
	for row, old := range m.old.Instances {
		kept[m.partner[old]] = true
		if c.leaves(old) && len(e.Moved) < maxNames {
			e.Moved = append(e.Moved, m.was.label(row)...)
		}
	}
	e.Added = m.is.novel(m.was, func(i *eval.Instance) bool { return !kept[i] })
	e.Removed = m.was.novel(m.is, func(i *eval.Instance) bool { return m.partner[i] == nil })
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
