package shift

import (
	"fmt"
	"maps"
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

// label returns what to call the element of a row: a name for each of its parts.
// Arguments are never shown, since a provider may hold them secret.
func (t *table) label(row int) []*value.Value {
	if t == nil {
		return nil
	}
	main := t.distinguishing(row, func(c *column) bool { return strings.HasPrefix(c.name, mainElement) })
	picks := t.distinguishing(row, func(c *column) bool { return !c.isArgument() && !strings.HasPrefix(c.name, mainElement) })
	if len(main) == 0 || t.main != nil && t.main.spread {
		return picks
	}
	return main
}

// maxLabelParts is how many values name one element.
const maxLabelParts = 3

// distinguishing returns a row's values in the fewest columns that tell the rows apart.
func (t *table) distinguishing(row int, among func(*column) bool) []*value.Value {
	if t.ranked == nil {
		for _, c := range t.columns {
			c.unique, c.constant = allDiffer(c.cells), len(c.cells) > 1 && !c.varies()
			c.merit = c.rank()
		}
		t.ranked = slices.SortedFunc(maps.Values(t.columns), func(a, b *column) int {
			if byRank := b.merit - a.merit; byRank != 0 {
				return byRank
			}
			return strings.Compare(a.name, b.name)
		})
	}
	var parts []*value.Value
	for _, c := range t.ranked {
		v := c.values[row]
		if !among(c) || v == nil || c.constant && (len(parts) > 0 || v.Positional()) {
			continue
		}
		if parts = append(parts, v); c.unique || len(parts) == maxLabelParts {
			break
		}
	}
	return parts
}

// rank orders columns by how well they name an element.
func (c *column) rank() int {
	rank := c.naming()
	for _, merit := range []bool{c.unique && c.isText(), !c.constant, c.isText()} {
		if merit {
			rank += 20
		}
	}
	return rank
}

// maxLabel is the length in characters at which a value in a message is cut.
const maxLabel = 99

func show(parts ...*value.Value) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
		// Long names, such as addresses and ARNs, tend to differ at the end.
		if text := []rune(texts[i]); len(text) > maxLabel {
			texts[i] = string(text[:maxLabel/3]) + "..." + string(text[len(text)-2*maxLabel/3:])
		}
	}
	switch len(texts) {
	case 0:
		return "an element"
	case 1:
		return texts[0]
	default:
		return "(" + strings.Join(texts, ", ") + ")"
	}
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
		if names[0].Sensitive() || !names[0].Known() && strings.Contains(text, "(unknown)") {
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
	case len(m.old.Instances) == len(m.now.Instances) && !isRekeyed(m):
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
