package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Shift is a change to one block that hands deployed objects to other elements.
type Shift struct {
	// Old and New are the block, in the first module instance that holds it.
	Old, New *eval.Expansion
	// Elements are its displaced instances in all module instances, out of Total.
	Elements []Element
	Total    int
	// Changes are the objects that are displaced: its own, those inside it, and those of
	// the blocks that follow it.
	Changes []*Change
	// Taken are the objects of elements that are gone, which pass to displaced ones.
	Taken []*Change
	// Picks are what an instance of New selects.
	Picks []eval.Pick
	Edit

	of   *comparison
	lead *match
}

// An Element is one displaced instance of the block that shifts.
type Element struct {
	// Old is planned at Addr, where New takes it over. Its element is now at Heir.
	Old, New, Heir *eval.Instance
	Addr           addrs.Address
	// Was and Becomes name the elements of Old and New. They may be empty.
	Was, Becomes []*value.Value
	// Action is Unknown for a call.
	Action Action
}

// Guard returns the unknown that may switch the block off.
func (s *Shift) Guard() (value.Cause, bool) { return guardOf(s.Old, s.New) }

// shifts returns the groups in which an address passes from one element to another.
// In the rest every old address is vacated, and moves are all that is missing.
func (c *comparison) shifts() []*Shift {
	var all []*Shift
	for _, g := range c.groups() {
		if !slices.ContainsFunc(g.displaced, c.changesHands) {
			continue
		}
		lead := g.leaders[0]
		s := &Shift{Old: lead.old, New: lead.now, Edit: c.editOf(lead), of: c, lead: lead}
		if lead.is != nil {
			s.Picks = lead.is.picks
		}
		for _, m := range g.leaders {
			s.Elements = append(s.Elements, c.elements(m)...)
			s.Total += len(members(m.old))
		}
		for _, old := range g.displaced {
			change := c.fate(old)
			change.Shift, change.Heir = s, c.partner(old)
			s.Changes = append(s.Changes, change)
		}
		all = append(all, s)
	}
	// The object of an element that is removed goes to the one that moves up.
	for _, s := range all {
		for _, change := range s.Changes {
			if taken := c.changeAt(change.Heir); taken != nil && taken.Shift == nil {
				taken.Shift, s.Taken = s, append(s.Taken, taken)
			}
		}
	}
	return all
}

func (c *comparison) changesHands(old *eval.Instance) bool {
	return c.fate(old).New != nil || c.arrivals()[c.partner(old)] != nil
}

// elements returns the instances of a leading block that are displaced, themselves or
// through what they hold. Keys that are numbers come in numeric order.
func (c *comparison) elements(m *match) []Element {
	rows := make(map[*eval.Instance]int, len(m.now.Instances))
	for row, now := range m.now.Instances {
		rows[now] = row
	}
	var all []Element
	for row, old := range members(m.old) {
		holds := childOf(old) != nil && c.leaves(old)
		if !holds && !c.isDisplaced(old) {
			continue
		}
		e := Element{Old: old, Heir: m.partner[old], Addr: c.planned(old), Was: m.was.label(row), Action: Unknown}
		e.New = c.after.instanceAt(e.Addr)
		if heir, ok := rows[e.New]; ok {
			e.Becomes = m.is.label(heir)
		}
		if !isCall(old) {
			e.Action = c.fate(old).Action
		}
		all = append(all, e)
	}
	number := func(e Element) int {
		name, _ := e.Old.Key.Name()
		n, _ := strconv.Atoi(name)
		return n
	}
	slices.SortStableFunc(all, func(a, b Element) int { return cmp.Compare(number(a), number(b)) })
	return all
}

// AvoidedBy reports whether the shift would not happen with another new root module.
func (s *Shift) AvoidedBy(now *eval.Module) bool {
	trial := compare(s.of.before.root, now, s.of.Options)
	m := trial.match(s.Old)
	return !trial.spent() && !slices.ContainsFunc(s.Old.Instances, func(i *eval.Instance) bool {
		lost := m.partner[i] == nil && s.lead.partner[i] != nil
		return lost || trial.leaves(i)
	})
}
