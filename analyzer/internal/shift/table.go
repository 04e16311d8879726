package shift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The prefixes of the columns' names.
const (
	// mainElement is each.value, or the pick from the collection that is counted.
	mainElement = "element"
	argument    = "argument "
)

// maxCells bounds the cells of a table. Past it, values are no longer taken apart.
const maxCells = 200_000

// A table describes the instances of a block on one side, one row each. A column is
// one leaf of what they select, or of their arguments.
type table struct {
	x       *eval.Expansion
	columns map[string]*column
	// unplaced gives the cells, in which all positions are alike.
	unplaced, placed value.Identifier
	cells            int
	// ranked holds the columns, those that best name an element first.
	ranked []*column
	// picks are what the first row selects.
	picks []eval.Pick
}

type column struct {
	name string
	// source is the text of the expression that the column comes from.
	source        string
	cells, placed []value.ID
	values        []*value.Value
	// spread is set for a pick from a collection that has not one element for each
	// instance, and so says little about which instance is which.
	spread bool
	// unique and merit are set once the columns are ranked.
	unique bool
	merit  int
}

// newTable describes what the instances select.
func newTable(x *eval.Expansion, rename func(string) string) *table {
	t := &table{x: x, columns: map[string]*column{}}
	t.unplaced = value.Identifier{Unplaced: true, Rename: rename}
	t.placed = value.Identifier{Rename: rename}
	if x.Repeat == nil || len(x.Instances) == 0 {
		return t
	}
	selections := distinctSelections(x)
	t.picks = x.Instances[0].Picks(selections)
	main := t.mainPick()
	for row, i := range x.Instances {
		if i.EachKey != nil {
			if main < 0 {
				t.set(row, column{name: mainElement, source: t.text(x.Repeat.Expr)}, i.EachValue)
			}
			if i.EachKey.Positional() {
				t.set(row, column{name: "key", source: t.text(x.Repeat.Expr)}, i.EachKey)
			}
		}
		for n, pick := range t.picks {
			v := i.Value(pick.Expr).Value
			t.set(row, column{
				name: "pick " + t.text(pick.Collection) + "[" + t.text(pick.Key) + "]", source: t.text(pick.Expr),
				spread: !t.covers(pick),
			}, v)
			if n == main {
				t.set(row, column{name: mainElement, source: t.text(pick.Collection), spread: !t.covers(pick)}, v)
			}
		}
	}
	return t
}

func (t *table) text(expr hclsyntax.Expression) string { return textOf(t.x, expr) }

// textOf returns the source of an expression in the block's module, without spaces.
func textOf(x *eval.Expansion, expr hclsyntax.Expression) string {
	return strings.Join(strings.Fields(x.Module.Frame.Module.Text(expr.Range())), "")
}

func distinctSelections(x *eval.Expansion) []eval.Selection {
	seen := map[string]bool{}
	return slices.DeleteFunc(eval.Selections(x.Module.Frame.Module, x.Block), func(s eval.Selection) bool {
		text := textOf(x, s.Expr)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// covers reports whether a pick's collection has one element for each instance.
func (t *table) covers(pick eval.Pick) bool { return pick.From.Value.Len() == len(t.x.Instances) }

// mainPick returns the index of the pick that best names an instance, or -1: one
// that covers the instances, from the collection that count is computed from.
func (t *table) mainPick() int {
	if i := t.x.Instances[0]; i.EachKey != nil && (!i.EachValue.IsPrimitive() || !i.EachValue.Positional()) {
		return -1
	}
	counted := t.x.Sources()
	best, bestRank := -1, -1
	for n, pick := range t.picks {
		rank := 0
		if t.covers(pick) {
			rank += 4
		}
		if sources := pick.From.Sources(); len(sources) > 0 && slices.Contains(counted, sources[0]) {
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
func (t *table) addArguments(s *side) {
	for row, i := range t.x.Instances {
		for _, arg := range s.argumentsOf(i) {
			t.set(row, column{name: argument + arg.Path}, arg.Value)
		}
	}
}

// set fills one cell for each leaf of v. A list inside an object counts as one leaf.
func (t *table) set(row int, model column, v *value.Value) {
	if t.cells < maxCells && (v.IsMapping() || v.IsSequence() && !strings.Contains(model.name, fieldMark)) {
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
		if t.cells += rows; t.cells > 2*maxCells {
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
