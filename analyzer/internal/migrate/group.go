package migrate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A group is the blocks of one module that address each other's instances by
// position, and so change together or not at all. A leader precedes its followers.
type group []*shape

func newShapes(m *scope.Module, instances []*eval.Module) *shapes {
	return &shapes{
		source: source{m}, found: map[*analyzer.Block]shapeOrError{}, uses: sync.OnceValue(source{m}.localUses),
		isMap: func(expr hclsyntax.Expression) bool {
			return slices.ContainsFunc(instances, func(in *eval.Module) bool { return in.Value(expr).Value.IsMapping() })
		},
	}
}

// kin returns, in source order, the shapes that are always as long as sh.
func (all *shapes) kin(sh *shape) []*shape {
	var kin []*shape
	for _, b := range all.Blocks {
		if migratable(b) {
			if other, err := all.of(b); err == nil && other.origin == sh.origin {
				kin = append(kin, other)
			}
		}
	}
	return kin
}

// followed returns the blocks whose instances sh counts, repeats or selects from
// by its own position.
func (sh *shape) followed() []*analyzer.Block {
	var blocks []*analyzer.Block
	if sh.leader != nil {
		blocks = append(blocks, sh.leader)
	}
	for _, pick := range sh.selections() {
		list, _ := sh.unsplat(pick.Collection)
		if b := sh.repeated(list); b != nil && sh.isPosition(pick.Key) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// groupOf returns the group that a block belongs to.
func (all *shapes) groupOf(b *analyzer.Block) (group, error) {
	seed, err := all.of(b)
	if err != nil {
		return nil, err
	}
	kin := all.kin(seed)
	follows := map[*shape][]*analyzer.Block{}
	for _, sh := range kin {
		follows[sh] = sh.followed()
	}
	linked := func(a, b *shape) bool {
		return slices.Contains(follows[a], b.block) || slices.Contains(follows[b], a.block) ||
			a.loop != nil && a.loop == b.loop || a.form == byMap && b.form == byMap
	}
	members, joined := group{seed}, map[*shape]bool{seed: true}
	for i := 0; i < len(members); i++ {
		for _, sh := range kin {
			if !joined[sh] && linked(members[i], sh) {
				members, joined[sh] = append(members, sh), true
			}
		}
	}

	var g group
	var add func(*shape)
	add = func(sh *shape) {
		if !joined[sh] {
			return
		}
		delete(joined, sh)
		for _, leader := range follows[sh] {
			add(members.member(leader))
		}
		own := *sh // align changes it
		g = append(g, &own)
	}
	for _, sh := range kin {
		add(sh)
	}
	g.align(follows, members)
	return g, nil
}

// align gives a block that only counts the collection the series of one that reads
// it, and makes it the follower of a block that is switched on with it.
func (g group) align(follows map[*shape][]*analyzer.Block, members group) {
	reader := g.reader()
	for _, sh := range g {
		if sh.reads || !sh.counted() {
			continue
		}
		if reader.counted() {
			sh.series = reader.series
		}
		for _, b := range follows[members.member(sh.block)] {
			if lead := g.member(b); sh.leader == nil && lead != nil && condition(lead.guards) == condition(sh.guards) {
				sh.leader, sh.inherited = b, len(sh.guards)
			}
		}
	}
}

// reader returns the member whose series decides the key.
func (g group) reader() *shape {
	return g[max(0, slices.IndexFunc(g, func(sh *shape) bool { return sh.reads }))]
}

// member returns the shape of a block of the group, or nil.
func (g group) member(b *analyzer.Block) *shape {
	for _, sh := range g {
		if sh.block == b {
			return sh
		}
	}
	return nil
}

// blame makes an error about one member read well under any of them.
func (g group) blame(sh *shape, err error) error {
	if err == nil || len(g) == 1 {
		return err
	}
	return fmt.Errorf("%s: %w", sh.block.Address(), err)
}
