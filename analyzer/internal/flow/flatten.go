package flow

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
)

// maxFlatten bounds the levels of lists that flatten looks into.
const maxFlatten = 8

func (c call) flatten(coll value) value {
	flat := c.leaves(coll.elem(), 0)
	return c.listOf(flat.elem(), func() []source {
		if nestedLoop(coll, 0) {
			return start(origin{kind: analyzer.Product, frame: c.frame, expr: c.e, of: coll}, "a list of lists, laid end to end")
		}
		// The inner orders come first: flatten([a, b]) is concat(a, b).
		return gather(flat.order(), coll.ownOrder(), coll.way)
	})
}

// leaves returns the list that one element of a flattened list turns into. It is
// fixed unless an edit can change its length.
func (a *Analysis) leaves(v value, depth int) value {
	if depth > maxFlatten {
		return a.leaf(a.nothing())
	}
	return v.part(&v.remembered().leaves, func() value {
		v := value{node: v.node}
		if len(v.alts) > 0 {
			lists := make([]value, len(v.alts))
			for i, alt := range v.alts {
				lists[i] = a.leaves(alt, depth+1)
			}
			list := a.concatenated(lists)
			list.fixed = !slices.ContainsFunc(lists, func(l value) bool { return !l.fixed })
			return list
		}
		if v.empty() && v.tuple {
			return a.leaf(a.null())
		}
		if !v.sequence() {
			return a.leaf(v)
		}
		deeper := a.leaves(v.elem(), depth+1)
		list := a.listOf(deeper.elem(), func() []source { return gather(v.order(), deeper.ownOrder(), deeper.way) })
		list.fixed = v.fixed && deeper.fixed
		return list
	})
}

func (a *Analysis) leaf(v value) value {
	list := a.listOf(v, nil)
	list.fixed = true
	return list
}

// nestedLoop reports whether v, or a list spelled out in it, was made by a loop
// whose every turn gives a run of elements. A run that grows pushes all later runs
// along.
func nestedLoop(v value, depth int) bool {
	if depth > maxFlatten || !v.a.enter() {
		return false
	}
	defer v.a.leave()
	if len(v.alts) > 0 {
		return slices.ContainsFunc(v.alts, func(alt value) bool { return nestedLoop(alt, depth+1) })
	}
	if !v.looped {
		return false
	}
	run := v.a.leaves(v.elem(), depth)
	return !run.fixed && (v.editable() || (!v.splat && run.editable()))
}
