package repeat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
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
	seed, err := all.Of(b)
	if err != nil {
		return nil, err
	}
	var g Group
	for _, member := range scope.Cached(all.Module, groupsKey(seed.Origin), func() groups { return groupsOf(all.Kin(seed)) })[b] {
		own, _ := all.Of(member) // it has been read
		g = append(g, own)
	}
	g.align()
	return g, nil
}

// groups holds the members of each block's group.
type groups map[*analyzer.Block][]*analyzer.Block

type groupsKey string

// groupsOf splits the repetitions that have one origin.
func groupsOf(kin []*Repetition) groups {
	// Each block leads, through others, to the one that stands for its group.
	next := map[*analyzer.Block]*analyzer.Block{}
	for _, rep := range kin {
		next[rep.Block] = rep.Block
	}
	head := func(b *analyzer.Block) *analyzer.Block {
		for ; next[b] != b; b = next[b] {
			next[b] = next[next[b]]
		}
		return b
	}
	spelled := slices.ContainsFunc(kin, func(rep *Repetition) bool { return rep.Reads && rep.listsReferences() })
	first, follows := map[any]*analyzer.Block{}, groups{}
	for _, rep := range kin {
		follows[rep.Block] = slices.DeleteFunc(rep.Followed(), func(b *analyzer.Block) bool { return next[b] == nil })
		linked := slices.Clone(follows[rep.Block])
		// A collection that is changed where it is written changes for all that use it.
		for shared, inPlace := range map[any]bool{rep.Loop: rep.Loop != nil, Keyed: rep.Form == Keyed, List: spelled && rep.Reads} {
			if inPlace {
				first[shared] = cmp.Or(first[shared], rep.Block)
				linked = append(linked, first[shared])
			}
		}
		for _, b := range linked {
			next[head(b)] = head(rep.Block)
		}
	}
	members, added := groups{}, map[*analyzer.Block]bool{}
	var add func(*analyzer.Block)
	add = func(b *analyzer.Block) {
		if added[b] {
			return
		}
		added[b] = true
		for _, leader := range follows[b] {
			add(leader)
		}
		members[head(b)] = append(members[head(b)], b)
	}
	for _, rep := range kin {
		add(rep.Block)
	}
	for _, rep := range kin {
		members[rep.Block] = members[head(rep.Block)]
	}
	return members
}

// align gives a block that only counts the collection the series of one that reads
// it, and makes it the follower of a block that is switched on with it.
func (g Group) align() {
	reader := g.Reader()
	for _, rep := range g {
		if rep.Reads || !rep.Counted() {
			continue
		}
		followed := rep.Followed()
		if reader.Counted() {
			rep.Series = reader.Series
		}
		for _, b := range followed {
			if lead := g.Member(b); rep.Leader == nil && lead != nil && Condition(lead.Guards) == Condition(rep.Guards) {
				rep.Leader, rep.Inherited = b, len(rep.Guards)
			}
		}
	}
}

// HasCall reports whether a member is a module call.
func (g Group) HasCall() bool {
	return slices.ContainsFunc(g, func(rep *Repetition) bool { return rep.Block.Type == "module" })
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
