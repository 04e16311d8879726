package shift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The prefixes of the columns' names.
const (
	// mainElement is each.value, or the pick from the collection that is counted.
	mainElement = "element"
	argument    = "argument "
)

// A table describes the instances of a block on one side, one row each. A column is
// one leaf of what they select, or of their arguments.
type table struct {
	*side
	x       *eval.Expansion
	columns map[string]*column
	// ranked holds the columns, those that best name an element first.
	ranked []*column
	// picks are what the first row selects.
	picks []eval.Pick
}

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
	// These are set once the columns are ranked.
	unique, constant bool
	merit            int
}

// newTable describes what the instances select.
func newTable(s *side, x *eval.Expansion) *table {
	t := &table{side: s, x: x, columns: map[string]*column{}}
	if x.Repeat == nil || len(x.Instances) == 0 {
		return t
	}
	t.picks = x.Instances[0].Picks(s.selectionsOf(x))
	models := t.pickColumns()
	main := t.mainPick(models)
	for n, model := range models {
		pick := func(i *eval.Instance) *value.Value { return i.Value(t.picks[n].Expr).Value }
		t.fill(model, pick)
		if model.name = mainElement; n == main {
			t.fill(model, pick)
		}
	}
	if mode(x) == "for_each" {
		source := textOf(x, x.Repeat.Expr)
		if main < 0 {
			t.fill(column{name: mainElement, source: source}, func(i *eval.Instance) *value.Value { return i.EachValue })
		}
		if x.Instances[0].EachKey.Positional() {
			t.fill(column{name: "key", source: source}, func(i *eval.Instance) *value.Value { return i.EachKey })
		}
	}
	return t
}

func (t *table) fill(model column, of func(*eval.Instance) *value.Value) {
	for row := 0; row < len(t.x.Instances) && !t.root.Spent(); row++ {
		t.set(row, model, of(t.x.Instances[row]))
	}
}

// pickColumns returns an empty column for each pick.
func (t *table) pickColumns() []column {
	counted := map[eval.Source]bool{}
	if len(t.picks) > 0 {
		for _, source := range t.x.Sources() {
			counted[source] = true
		}
	}
	models := make([]column, len(t.picks))
	for n, pick := range t.picks {
		sources := pick.From.Sources()
		models[n] = column{
			name: "pick " + textOf(t.x, pick.Collection) + "[" + textOf(t.x, pick.Key) + "]", source: textOf(t.x, pick.Expr),
			spread: pick.From.Value.Len() != len(t.x.Instances), counted: len(sources) > 0 && counted[sources[0]],
		}
	}
	return models
}

// mainPick returns the index of the pick that best names an instance, or -1: one
// that covers the instances, from the collection that count is computed from.
func (t *table) mainPick(models []column) int {
	if i := t.x.Instances[0]; i.EachKey != nil && (!i.EachValue.IsPrimitive() || !i.EachValue.Positional()) {
		return -1
	}
	best, bestRank := -1, -1
	for n, pick := range t.picks {
		rank := 0
		if !models[n].spread {
			rank += 4
		}
		if models[n].counted {
			rank += 2
		}
		if pick.From.Value.IsSequence() && !eval.PerInstance(t.x.Module.Frame.Module, pick.Collection) {
			rank++
		}
		if rank > bestRank && !t.unplaced.ID(pick.Value).Vague {
			best, bestRank = n, rank
		}
	}
	return best
}

// addArguments adds the columns for the instances' arguments.
func (t *table) addArguments() {
	for row, i := range t.x.Instances {
		for _, arg := range t.argumentsOf(i) {
			t.set(row, column{name: argument + arg.Path}, arg.Value)
		}
	}
}

// set fills one cell for each leaf of v. A list inside an object counts as one leaf.
func (t *table) set(row int, model column, v *value.Value) {
	if !t.root.Spend(1 + len(model.name)/value.BytesPerWeight) {
		return
	}
	if v.IsMapping() || v.IsSequence() && !strings.Contains(model.name, fieldMark) {
		for n, elem := range v.Elems() {
			inner := model
			if inner.name += "#" + strconv.Itoa(n); v.IsMapping() {
				inner.name = model.name + fieldMark + v.Keys()[n].Text()
			}
			t.set(row, inner, elem)
		}
		return
	}
	id := t.unplaced.ID(v)
	if id.Vague {
		return
	}
	col := t.columns[model.name]
	if col == nil {
		rows := len(t.x.Instances)
		if !t.root.Spend(8 + 2*rows) {
			return
		}
		col = &model
		col.cells, col.placed, col.values = make([]value.ID, rows), make([]value.ID, rows), make([]*value.Value, rows)
		t.columns[col.name] = col
	}
	col.cells[row], col.placed[row], col.values[row] = id, t.placed.ID(v), v
}

// fieldMark stands before each attribute name in the name of a column.
const fieldMark = "\x00"

func (c *column) isArgument() bool { return strings.HasPrefix(c.name, argument) }

func (c *column) varies() bool {
	return slices.ContainsFunc(c.cells, func(id value.ID) bool { return id != c.cells[0] })
}

// isText reports whether the column holds strings or references, which tell
// elements apart better than numbers and flags do.
func (c *column) isText() bool {
	return !slices.ContainsFunc(c.values, func(v *value.Value) bool {
		return v == nil || v.Kind() != value.String && v.Kind() != value.Unknown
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
