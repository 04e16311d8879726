package repeat

import (
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
)

// A Group is the blocks of one module that address each other's instances by
// position, and so change together or not at all. A leader precedes its followers.
type Group []*Repetition

// Kin returns, in source order, the repetitions that are always as long as rep. The
// caller must not change them.
func (all *Reader) Kin(rep *Repetition) []*Repetition { return all.kin[rep.Origin] }

// Followed returns the blocks whose instances rep counts, repeats or selects from
// by its own position.
func (rep *Repetition) Followed() []*analyzer.Block {
	var blocks []*analyzer.Block
	if rep.Leader != nil {
		blocks = append(blocks, rep.Leader)
	}
	for _, pick := range rep.Selections() {
		list, _ := rep.Unsplat(pick.Collection)
		if b := rep.RepeatedBlock(list); b != nil && rep.IsPosition(pick.Key) && (b.Attr("count") != nil || !rep.Counted()) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// GroupOf returns the group that a block belongs to.
func (all *Reader) GroupOf(b *analyzer.Block) (Group, error) {
	if _, err := all.Of(b); err != nil {
		return nil, err
	}
	seed := all.found[b].rep
	kin := all.Kin(seed)
	follows := map[*Repetition][]*analyzer.Block{}
	for _, rep := range kin {
		follows[rep] = rep.Followed()
	}
	linked := func(a, b *Repetition) bool {
		// A collection that is changed where it is written changes for all that use it.
		inPlace := (a.Loop != nil && a.Loop == b.Loop) || (a.Form == Keyed && b.Form == Keyed) || (a.Reads && b.Reads && a.References() != nil)
		return inPlace || slices.Contains(follows[a], b.Block) || slices.Contains(follows[b], a.Block)
	}
	members, joined := Group{seed}, map[*Repetition]bool{seed: true}
	for i := 0; i < len(members); i++ {
		for _, rep := range kin {
			if !joined[rep] && linked(members[i], rep) {
				members, joined[rep] = append(members, rep), true
			}
		}
	}

	var g Group
	var add func(*Repetition)
	add = func(rep *Repetition) {
		if !joined[rep] {
			return
		}
		delete(joined, rep)
		for _, leader := range follows[rep] {
			add(members.Member(leader))
		}
		own, _ := all.Of(rep.Block) // it has been read
		g = append(g, own)
	}
	for _, rep := range kin {
		add(rep)
	}
	g.align(follows, members)
	return g, nil
}

// align gives a block that only counts the collection the series of one that reads
// it, and makes it the follower of a block that is switched on with it.
func (g Group) align(follows map[*Repetition][]*analyzer.Block, members Group) {
	reader := g.Reader()
	for _, rep := range g {
		if rep.Reads || !rep.Counted() {
			continue
		}
		if reader.Counted() {
			rep.Series = reader.Series
		}
		for _, b := range follows[members.Member(rep.Block)] {
			if lead := g.Member(b); rep.Leader == nil && lead != nil && Condition(lead.Guards) == Condition(rep.Guards) {
				rep.Leader, rep.Inherited = b, len(rep.Guards)
			}
		}
	}
}

// Reader returns the member whose series decides the key.
func (g Group) Reader() *Repetition {
	return g[max(0, slices.IndexFunc(g, func(rep *Repetition) bool { return rep.Reads }))]
}

// Member returns the repetition of a block of the group, or nil.
func (g Group) Member(b *analyzer.Block) *Repetition {
	for _, rep := range g {
		if rep.Block == b {
			return rep
		}
	}
	return nil
}

// Blame makes an error about one member read well under any of them.
func (g Group) Blame(rep *Repetition, err error) error {
	if err == nil || len(g) == 1 {
		return err
	}
	return fmt.Errorf("%s: %w", rep.Block.Address(), err)
}

// Members returns the blocks.
func (g Group) Members() []*analyzer.Block {
	blocks := make([]*analyzer.Block, len(g))
	for i, rep := range g {
		blocks[i] = rep.Block
	}
	return blocks
}

// Known reports whether the members' instances are known in each of the module's.
func (g Group) Known(instances []*eval.Module) bool {
	for _, m := range instances {
		if slices.ContainsFunc(g, func(rep *Repetition) bool { return !rep.Expand(m).Known }) {
			return false
		}
	}
	return true
}
