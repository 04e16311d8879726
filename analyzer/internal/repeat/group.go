package repeat

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Group is the blocks of one module that address each other's instances by
// position, and so change together or not at all. A leader precedes its followers.
type Group []*Repetition

// NewReader returns a reader of a module. Its instances, if any are given, tell maps from lists.
func NewReader(m *scope.Module, instances []*eval.Module) *Reader {
	return &Reader{
		Source: Source{m}, found: map[*analyzer.Block]reading{}, uses: sync.OnceValue(Source{m}.LocalUses),
		isMap: func(expr hclsyntax.Expression) bool {
			return slices.ContainsFunc(instances, func(in *eval.Module) bool { return in.Value(expr).Value.IsMapping() })
		},
	}
}

// Kin returns, in source order, the repetitions that are always as long as rep.
func (all *Reader) Kin(rep *Repetition) []*Repetition {
	var kin []*Repetition
	for _, b := range all.Blocks {
		if Repeated(b) {
			if other, err := all.Of(b); err == nil && other.Origin == rep.Origin {
				kin = append(kin, other)
			}
		}
	}
	return kin
}

// Followed returns the blocks whose instances rep counts, repeats or selects from
// by its own position.
func (rep *Repetition) Followed() []*analyzer.Block {
	var blocks []*analyzer.Block
	if rep.Leader != nil {
		blocks = append(blocks, rep.Leader)
	}
	for _, pick := range rep.Selections() {
		list, _ := rep.Unsplat(pick.Collection)
		if b := rep.RepeatedBlock(list); b != nil && rep.IsPosition(pick.Key) {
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
	kin := all.Kin(seed)
	follows := map[*Repetition][]*analyzer.Block{}
	for _, rep := range kin {
		follows[rep] = rep.Followed()
	}
	linked := func(a, b *Repetition) bool {
		return slices.Contains(follows[a], b.Block) || slices.Contains(follows[b], a.Block) ||
			a.Loop != nil && a.Loop == b.Loop || a.Form == Keyed && b.Form == Keyed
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
		own := *rep // align changes it
		g = append(g, &own)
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
