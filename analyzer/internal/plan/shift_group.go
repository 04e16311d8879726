package plan

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A group is the instances that one block's change displaces: its own, those inside
// it, and those of the blocks that follow it.
type group struct {
	// leaders are the block's matches, one for each module instance that holds it.
	leaders   []*match
	displaced []*eval.Instance
}

// groups returns what the change displaces, in source order.
func (c *comparison) groups() []*group {
	var all []*group
	byBlock, listed := map[string]*group{}, map[*match]bool{}
	shifted := c.shiftedCalls()
	for _, m := range c.visited {
		for _, old := range members(m.old) {
			// A call stands in for its resources only where they cannot be seen.
			if childOf(old) != nil || !c.leaves(old) || c.fate(old).Meant {
				continue
			}
			if !c.isDisplaced(old) && !isInside(old, shifted) {
				continue
			}
			origin := c.origin(old)
			g := byBlock[origin.now.Name()]
			if g == nil {
				g = &group{}
				byBlock[origin.now.Name()], all = g, append(all, g)
			}
			if !listed[origin] {
				g.leaders, listed[origin] = append(g.leaders, origin), true
			}
			g.displaced = append(g.displaced, old)
		}
	}
	return all
}

// shiftedCalls returns the module instances that leave their address and hold
// something that the plan touches. All their resources change hands, even those whose
// arguments stay: a generated password or an allocated address goes to another element.
func (c *comparison) shiftedCalls() map[*eval.Instance]bool {
	shifted := map[*eval.Instance]bool{}
	for _, m := range c.visited {
		if !slices.ContainsFunc(members(m.old), func(old *eval.Instance) bool { return childOf(old) == nil && c.isDisplaced(old) }) {
			continue
		}
		for call := m.old.Module.Call; call != nil; call = call.Expansion.Module.Call {
			shifted[call] = c.leaves(call)
		}
	}
	return shifted
}

func isInside(i *eval.Instance, calls map[*eval.Instance]bool) bool {
	call := i.Expansion.Module.Call
	return call != nil && (calls[call] || isInside(call, calls))
}

// origin returns the match at which the displacement of an instance starts.
func (c *comparison) origin(old *eval.Instance) *match {
	if call := old.Expansion.Module.Call; call != nil && c.leaves(call) {
		return c.origin(call)
	}
	m := c.match(old.Expansion)
	if m.origin == nil {
		m.origin = m // first, so that a cycle of references ends
		if leader := c.leader(m, old); leader != nil {
			m.origin = c.origin(leader)
		}
	}
	return m.origin
}

// leader returns a displaced instance of another block that an instance selects, or nil.
func (c *comparison) leader(m *match, old *eval.Instance) *eval.Instance {
	if m.old.Mode() != m.now.Mode() {
		return nil
	}
	var selected []*value.Value
	if old.EachValue != nil {
		selected = append(selected, old.EachValue)
	}
	for _, pick := range old.Picks(c.before.selectionsOf(m.old)) {
		selected = append(selected, pick.Value)
	}
	for _, cause := range value.Derive("", selected...).Causes() {
		if leader := c.before.root.Instance(cause.Name); leader != nil && cause.Reason != value.Data && c.isDisplaced(leader) {
			return leader
		}
	}
	return nil
}
