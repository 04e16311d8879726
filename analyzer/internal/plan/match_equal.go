package plan

import (
	"cmp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// byEquality pairs the rows that agree in every feature. Of rows that are alike,
// those that also agree in their positions go first.
func (p *pairing) byEquality(features []feature) {
	if len(features) > 0 {
		p.byKey(joined(features, func(c *column) []value.ID { return c.placed }))
		p.byKey(joined(features, cells))
	}
}

func cells(c *column) []value.ID { return c.cells }

// joined returns one key for each old and each new row.
func joined(features []feature, of func(*column) []value.ID) (was, is []value.ID) {
	was, is = slices.Clone(of(features[0].was)), slices.Clone(of(features[0].is))
	for _, f := range features[1:] {
		for row, id := range of(f.was) {
			was[row] = value.Join("", was[row], id)
		}
		for row, id := range of(f.is) {
			is[row] = value.Join("", is[row], id)
		}
	}
	return was, is
}

// byKey pairs rows with equal keys: first those that stay, then the rest in order.
func (p *pairing) byKey(was, is []value.ID) {
	p.keepInPlace(func(row int) bool { return was[row] == is[p.heir[row]] })
	free := map[value.ID][]int{}
	for row, key := range is {
		if !p.taken[row] {
			free[key] = append(free[key], row)
		}
	}
	for row, key := range was {
		if rows := free[key]; !p.done[row] && len(rows) > 0 && key != (value.ID{}) {
			p.link(row, rows[0])
			free[key] = rows[1:]
		}
	}
}

// identifies reports whether the features together differ for every row of a side.
func identifies(features []feature) bool {
	if len(features) == 0 {
		return false
	}
	was, is := joined(features, cells)
	return allDiffer(was) && allDiffer(is)
}

func allDiffer(ids []value.ID) bool {
	seen := make(map[value.ID]bool, len(ids))
	for _, id := range ids {
		seen[id] = true
	}
	return len(seen) == len(ids) && !seen[value.ID{}]
}

func filter(features []feature, keep func(feature) bool) []feature {
	return slices.DeleteFunc(slices.Clone(features), func(f feature) bool { return !keep(f) })
}

// byIdentity pairs elements that were also edited, by the part that identifies them:
// a name if there is one, else their strings, else whatever differs between them all.
func (p *pairing) byIdentity(features []feature) {
	if !p.open() {
		return
	}
	if covering := filter(features, func(f feature) bool { return !f.was.spread && !f.is.spread }); len(covering) > 0 {
		features = covering
	}
	isText := func(f feature) bool { return f.was.isText() && f.is.isText() }
	unique := filter(features, func(f feature) bool { return identifies([]feature{f}) })
	names := filter(unique, func(f feature) bool { return f.was.naming() > 0 })
	switch texts, leaders := filter(features, isText), p.movedLeaders(features); {
	case len(leaders) > 0:
		p.byMajority(leaders, nil)
	case len(names) > 0:
		best := slices.MaxFunc(names, func(a, b feature) int { return cmp.Compare(a.was.naming(), b.was.naming()) })
		p.byKey(best.was.cells, best.is.cells)
	case slices.ContainsFunc(unique, isText):
		p.byMajority(filter(unique, isText), nil)
		p.byNeighbours(filter(unique, isText))
	case identifies(texts):
		p.byKey(joined(texts, cells))
	default:
		p.byMajority(unique, features)
	}
}

// movedLeaders serves a block that only joins instances of other blocks, as a route
// table association does. It returns the features whose instances have moved: the
// block follows those, whether or not the others stay.
func (p *pairing) movedLeaders(features []feature) []feature {
	if slices.ContainsFunc(features, func(f feature) bool { return !f.was.isReference() || f.was.isMain() }) {
		return nil
	}
	if counted := filter(features, func(f feature) bool { return f.was.counted }); len(counted) > 0 {
		features = counted
	}
	return filter(features, func(f feature) bool {
		return identifies([]feature{f}) && slices.ContainsFunc(p.votes([]feature{f}), func(v vote) bool { return v.now != p.heir[v.old] })
	})
}
