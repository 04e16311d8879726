package plan

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The prefixes of the columns' names.
const (
	// mainElement is each.value, or the pick from the collection that is counted.
	mainElement = "element"
	argument    = "argument "
)

// A column is one leaf of what a block's instances select or are given, a row for each.
type column struct {
	name string
	// source is the text of the expression that the column comes from.
	source string
	// In cells all positions are alike; in placed they are not.
	cells, placed []value.ID
	values        []*value.Value
	// spread is set for a pick from a collection that has not one element for each
	// instance, and so says little about which instance is which. counted is set if
	// the number of instances is computed from that collection.
	spread, counted bool
	// keys is set for a pick from the keys of a map, which name its elements.
	keys bool
	// These are set once the columns are ranked.
	unique, constant, secret bool
	merit                    int
}

// fieldMark stands before each attribute name in the name of a column.
const fieldMark = "\x00"

func (c *column) isArgument() bool { return strings.HasPrefix(c.name, argument) }

func (c *column) isMain() bool { return strings.HasPrefix(c.name, mainElement) }

// isReference reports whether the column holds only attributes of resources.
func (c *column) isReference() bool {
	return !slices.ContainsFunc(c.values, func(v *value.Value) bool {
		return v == nil || !slices.ContainsFunc(v.Causes(), func(cause value.Cause) bool { return cause.Reason == value.Computed })
	})
}

func (c *column) varies() bool {
	return slices.ContainsFunc(c.cells, func(id value.ID) bool { return id != c.cells[0] })
}

// isText reports whether the column holds strings or references, which tell
// elements apart better than numbers and flags do.
func (c *column) isText() bool {
	return !slices.ContainsFunc(c.values, func(v *value.Value) bool {
		return v == nil || (v.Kind() != value.String && v.Kind() != value.Unknown)
	})
}

// naming ranks how surely the column is the name of its element. Zero is not at all.
func (c *column) naming() int {
	field, _, _ := strings.Cut(c.name, "[")
	if at := strings.LastIndex(c.name, fieldMark); at >= 0 {
		field = c.name[at+1:]
	} else {
		field = strings.TrimSuffix(field[strings.LastIndexAny(field, ". ")+1:], "s")
	}
	depth := min(strings.Count(c.name, fieldMark), 3)
	switch field = strings.ToLower(field); {
	case c.keys:
		return 17
	case field == "name":
		return 16 - 4*depth
	case field == "key" || field == "id":
		return 15 - 4*depth
	case strings.HasSuffix(field, "name") && depth <= 1:
		return 1
	default:
		return 0
	}
}
