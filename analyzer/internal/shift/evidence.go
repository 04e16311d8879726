package shift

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
	switch texts := filter(features, isText); {
	case len(names) > 0:
		best := slices.MaxFunc(names, func(a, b feature) int { return cmp.Compare(a.was.naming(), b.was.naming()) })
		p.byKey(best.was.cells, best.is.cells)
	case slices.ContainsFunc(unique, isText):
		p.byMajority(filter(unique, isText))
	case identifies(texts):
		p.byKey(joined(texts, cells))
	default:
		p.byMajority(unique)
	}
}

// byMajority pairs rows that more than half of the features agree on. Those of the
// main element are among them twice, as picks too, and so settle a tie.
func (p *pairing) byMajority(features []feature) {
	votes := map[[2]int]int{}
	for _, f := range features {
		rows := make(map[value.ID]int, len(f.is.cells))
		for row, id := range f.is.cells {
			rows[id] = row
		}
		for old, id := range f.was.cells {
			if now, ok := rows[id]; ok {
				if votes[[2]int{old, now}]++; 2*votes[[2]int{old, now}] > len(features) {
					p.link(old, now)
				}
			}
		}
	}
}
