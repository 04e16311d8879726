package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A table describes the instances of a block on one side, one row each.
type table struct {
	*side
	x       *eval.Expansion
	columns map[string]*column
	// ranked holds the columns, those that best name an element first.
	ranked []*column
	// main is the model of the columns of the main element, if it is a pick.
	main *column
	// picks are what the first row selects.
	picks []eval.Pick
}

// newTable describes what the instances select.
func newTable(s *side, x *eval.Expansion) *table {
	t := &table{side: s, x: x, columns: map[string]*column{}}
	if x.Mode() == "" || len(x.Instances) == 0 {
		return t
	}
	t.picks = x.Instances[0].Picks(s.selectionsOf(x))
	models := t.pickColumns()
	main, tied := t.mainPick(models)
	for n, model := range models {
		pick := func(i *eval.Instance) *value.Value { return i.Value(t.picks[n].Expr).Value }
		t.fill(model, pick)
		model.name = mainElement
		if n == main {
			t.main = &model
		}
		if n == main && !tied {
			t.fill(model, pick)
		}
	}
	if x.Mode() == "for_each" {
		source := codeOf(x, x.Repeat.Expr)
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
	if len(t.picks) > 0 && t.x.Value.IfOn().Positional() {
		for _, source := range t.x.Sources() {
			counted[source] = true
		}
	}
	models := make([]column, len(t.picks))
	for n, pick := range t.picks {
		model := column{name: "pick " + codeOf(t.x, pick.Collection) + "[" + codeOf(t.x, pick.Key) + "]", source: codeOf(t.x, pick.Expr)}
		model.counted = slices.ContainsFunc(pick.From.Sources(), func(s eval.Source) bool { return counted[s] })
		// The list that is counted may be padded, as in concat(var.x, [""]).
		extra := pick.From.Value.Len() - len(t.x.Instances)
		model.spread = extra < 0 || (extra > 0 && !model.counted)
		model.keys = picksKeys(t.x, pick)
		models[n] = model
	}
	return models
}

// picksKeys reports whether a pick is from the keys of a map, directly or through a name.
func picksKeys(x *eval.Expansion, pick eval.Pick) bool {
	text := codeOf(x, pick.Collection)
	if _, named := pick.Collection.(*hclsyntax.ScopeTraversalExpr); named {
		if sources := pick.From.Sources(); len(sources) > 0 && sources[0].Expr != nil {
			text = sources[0].Text(sources[0].Expr)
		}
	}
	return strings.HasPrefix(strings.TrimPrefix(strings.TrimPrefix(text, `"${`), "sort("), "keys(")
}

// mainPick returns the index of the pick that best names an instance, or -1, and
// whether another is as good.
func (t *table) mainPick(models []column) (best int, tied bool) {
	if i := t.x.Instances[0]; i.EachKey != nil && (!i.EachValue.IsPrimitive() || !i.EachValue.Positional()) {
		return -1, false
	}
	count := codeOf(t.x, t.x.Repeat.Expr)
	best, bestRank := -1, -1
	for n, pick := range t.picks {
		rank := 0
		for _, merit := range []bool{ // the greatest first
			!models[n].spread,
			strings.Contains(count, "length("+codeOf(t.x, pick.Collection)+")"),
			models[n].counted,
			models[n].keys,
			pick.From.Value.IsSequence() && !eval.PerInstance(t.x.Module.Frame.Module, pick.Collection),
		} {
			rank *= 2
			if merit {
				rank++
			}
		}
		if rank >= bestRank && !t.unplaced.ID(pick.Value).Vague {
			best, bestRank, tied = n, rank, rank == bestRank
		}
	}
	return best, tied
}

// addArguments adds the columns for the instances' arguments.
func (t *table) addArguments() {
	for row, i := range t.x.Instances {
		for _, arg := range t.argumentsOf(i) {
			t.set(row, column{name: argument + arg.Path}, arg.Value)
		}
	}
}

// addContents adds columns for the known arguments of the single resources in each
// module instance. A module that is passed its position makes the selection itself.
func (t *table) addContents() {
	for row, call := range t.x.Instances {
		child := childOf(call)
		if child == nil || !slices.ContainsFunc(t.argumentsOf(call), func(arg eval.Argument) bool { return arg.Value.Positional() }) {
			continue
		}
		for _, block := range child.Frame.Module.Blocks {
			if block.Type != "resource" || t.root.Spent() || len(t.expand(child, block).Instances) != 1 {
				continue
			}
			for _, arg := range t.argumentsOf(t.expand(child, block).Instances[0]) {
				if arg.Value.Known() {
					t.set(row, column{name: argument + block.Address() + " " + arg.Path}, arg.Value)
				}
			}
		}
	}
}

// set fills one cell for each leaf of v. A list inside an object counts as one leaf.
func (t *table) set(row int, model column, v *value.Value) {
	if !t.root.Spend(1 + len(model.name)/value.BytesPerWeight) {
		return
	}
	if v.IsMapping() || (v.IsSequence() && !strings.Contains(model.name, fieldMark)) {
		for n, elem := range v.Elems() {
			inner := model
			inner.name += "#" + strconv.Itoa(n)
			if v.IsMapping() {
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
