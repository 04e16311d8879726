package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// label returns what to call the element of a row: a name for each of its parts.
// Arguments are never shown, since a provider may hold them secret.
func (t *table) label(row int) []*value.Value {
	if t == nil {
		return nil
	}
	main := t.distinguishing(row, (*column).isMain)
	picks := t.distinguishing(row, func(c *column) bool { return !c.isArgument() && !c.isMain() })
	if len(main) == 0 || (t.main != nil && t.main.spread) {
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
			c.secret = slices.ContainsFunc(c.values, func(v *value.Value) bool { return v != nil && !v.Printable() })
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
		if !among(c) || v == nil || (c.constant && (len(parts) > 0 || v.Positional())) {
			continue
		}
		parts = append(parts, v.SensitiveIf(c.secret))
		if c.unique || len(parts) == maxLabelParts {
			break
		}
	}
	return parts
}

// rank orders columns by how well they name an element.
func (c *column) rank() int {
	if c.secret {
		return -1
	}
	rank := c.naming()
	for _, merit := range []bool{c.unique && c.isText(), !c.constant, c.isText()} {
		if merit {
			rank += 20
		}
	}
	return rank
}
