package provider

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// blocks compares the nested blocks of one type in two bodies.
func (d *differ) blocks(m *member, at place, name string, oldBody, newBody *body) []Difference {
	old, oldCount := oldBody.nested(name)
	now, newCount := newBody.nested(name)
	diffs := d.countedBlocks(m, at, old, now)
	if oldCount == nil && newCount == nil {
		return diffs
	}
	// There may be none of these blocks, before or after.
	if oldCount == nil || newCount == nil || d.compare(&member{kind: kindAny}, oldCount, newCount) != Same {
		effect := max(m.effects[changed], m.effects[added], m.effects[removed], m.gravestWithin())
		if Gravest(diffs) < min(effect, MayReplace) {
			diffs = append(diffs, Difference{Path: at.path, Effect: effect})
		}
	}
	for i := range diffs {
		diffs[i].Effect, diffs[i].Doubt = min(diffs[i].Effect, MayReplace), UnknownValue
	}
	return diffs
}

func (m *member) gravestWithin() Effect {
	gravest := NoChange
	for _, inner := range m.members {
		gravest = max(gravest, inner.effects[changed], inner.gravestWithin())
	}
	return gravest
}

func (d *differ) countedBlocks(m *member, at place, old, now []*body) []Difference {
	var diffs []Difference
	e := changed
	switch {
	case len(now) == 0 && (len(old) == 0 || m.effects[removed] == NoChange):
		return nil
	case len(now) == 0:
		e = removed
	case len(old) == 0:
		e = added
	}
	pairs := byPosition(len(old), len(now))
	if m.kind == kindBlockSet {
		pairs = d.byContent(m, at, old, now)
	}
	resized := false
	for _, p := range pairs {
		switch {
		case p.old < 0:
			diffs = append(diffs, d.newBlock(m, at.block(p.now), now[p.now], e)...)
		case p.now < 0:
			diffs = append(diffs, d.body(m, at.block(p.old), old[p.old], newBody())...)
		default:
			diffs = append(diffs, d.editedBlock(m, at.block(p.now), old[p.old], now[p.now])...)
		}
		resized = resized || p.old < 0 || p.now < 0
	}
	if effect := d.typ.decide(at.name, change{d: d, edit: e, effect: m.effects[e], declared: m.declared[e]}); resized && effect >= Gravest(diffs) {
		return difference(at, effect, m.doubt(e), Different) // the block says it all
	}
	return diffs
}

// newBlock compares a block that is written for the first time with none.
func (d *differ) newBlock(m *member, at place, now *body, e edit) []Difference {
	diffs := d.body(m, at, newBody(), now)
	if e == added && m.effects[removed] == NoChange && !hasFixedDefaults[d.typ.name+"."+at.name] {
		for i, diff := range diffs { // the object had such a block, with values of the cloud's choice
			if diff.Effect == Replaces {
				diffs[i].Effect, diffs[i].Doubt = MayReplace, DeployedValue
			}
		}
	}
	return diffs
}

func (d *differ) editedBlock(m *member, at place, old, now *body) []Difference {
	diffs := d.body(m, at, old, now)
	// To the SDK, an edited element of a set is a new one, all of whose arguments are new.
	if m.kind == kindBlockSet && Gravest(diffs) == InPlace && !m.framework() && Gravest(d.body(m, at, newBody(), now)) > InPlace {
		return append(diffs, Difference{at.path, MayReplace, Conditional})
	}
	return diffs
}

func (m *member) framework() bool {
	for _, inner := range m.members {
		if inner.has(zeroIsValue) {
			return true
		}
	}
	return false
}

// A pair holds the positions of a block before and after, or -1 for none.
type pair struct{ old, now int }

func byPosition(old, now int) []pair {
	pairs := make([]pair, max(old, now))
	for i := range pairs {
		pairs[i] = pair{i, i}
		if i >= old {
			pairs[i].old = -1
		}
		if i >= now {
			pairs[i].now = -1
		}
	}
	return pairs
}

// byContent pairs the blocks of a set: first those that are written alike, and then
// each with the one that it differs least from.
func (d *differ) byContent(m *member, at place, old, now []*body) []pair {
	objects := func(blocks []*body) []*value.Value {
		all := make([]*value.Value, len(blocks))
		for i, b := range blocks {
			all[i] = b.object()
		}
		return all
	}
	pairs, gone, fresh := d.pairAlike(objects(old), objects(now))
	if len(gone)*len(fresh) <= maxComparisons {
		effects := map[pair]Effect{}
		for _, i := range gone {
			for _, j := range fresh {
				effects[pair{i, j}] = Gravest(d.body(m, at, old[i], now[j]))
			}
		}
		for tolerated := range Replaces {
			fresh = slices.DeleteFunc(fresh, func(j int) bool {
				n := slices.IndexFunc(gone, func(i int) bool { return effects[pair{i, j}] <= tolerated })
				if n >= 0 {
					pairs, gone = append(pairs, pair{gone[n], j}), slices.Delete(gone, n, n+1)
				}
				return n >= 0
			})
		}
	}
	for _, p := range byPosition(len(gone), len(fresh)) {
		if p.old >= 0 {
			p.old = gone[p.old]
		}
		if p.now >= 0 {
			p.now = fresh[p.now]
		}
		pairs = append(pairs, p)
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return a.now - b.now })
	return pairs
}
