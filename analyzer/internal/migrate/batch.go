package migrate

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A batch is groups that are rewritten at once, so that the files are parsed and compared once
// for them all. Each group is still placed and checked as if it were alone.
type batch struct {
	*run
	groups, failed []*group
	// byHand is set if the objects are to be moved in the states, and not by moved blocks.
	byHand bool

	// declared holds the blocks and local values that the groups change or add, and named those
	// that their new code or their addresses hold.
	declared, named map[blockID]bool
	edited          map[string][]hcl.Range
	// coverage holds that of the groups in each root.
	coverage map[*tree][]coverage
}

// gather prepares the groups of some targets, and takes those that go with the ones before them.
// The others wait for a later batch.
func (r *run) gather(ctx context.Context, targets []target, byHand bool) *batch {
	b := &batch{
		run: r, byHand: byHand, declared: map[blockID]bool{}, named: map[blockID]bool{},
		edited: map[string][]hcl.Range{}, coverage: map[*tree][]coverage{},
	}
	sites, met := map[*scope.Module]site{}, map[*analyzer.Block]bool{}
	for i, t := range targets {
		frame, block := r.current.find(t.address)
		if met[block] || ctx.Err() != nil {
			continue
		}
		g := &group{run: r, target: t, own: newUse(r.current, frame.Module), blocks: []*analyzer.Block{block}}
		g.err = cmp.Or(r.checkWork(), checkBlock(block))
		if g.err == nil && sites[frame.Module] == nil {
			sites[frame.Module], g.err = r.siteOf(g.own, t)
		}
		if g.err == nil {
			g.own = sites[frame.Module][0]
			g.err = g.prepare(sites[frame.Module])
		}
		for _, member := range g.blocks {
			met[member] = true
		}
		if g.err != nil {
			b.failed = append(b.failed, g)
		} else {
			b.admit(g)
		}
		if r.Progress != nil {
			r.Progress(i+1, len(targets))
		}
	}
	return b
}

var reference = regexp.MustCompile(`[\pL\w-]+\.[\pL\w-]+`)

// admit adds a group, unless it touches or names what another changes.
func (b *batch) admit(g *group) {
	var declared, named []blockID
	for _, member := range g.blocks {
		declared = append(declared, idOf(g.own.module, member))
	}
	for _, name := range g.rewrite.Locals {
		declared = append(declared, blockID{g.own.module.Dir, "local." + name})
	}
	for _, e := range g.rewrite.Edits {
		for _, name := range reference.FindAllString(e.Text, -1) {
			named = append(named, blockID{path.Dir(e.Range.Filename), name})
		}
		overlaps := func(at hcl.Range) bool { return at.Start.Byte < e.Range.End.Byte && e.Range.Start.Byte < at.End.Byte }
		if slices.ContainsFunc(b.edited[e.Range.Filename], overlaps) {
			return
		}
	}
	covered := map[*tree][]coverage{}
	for _, v := range g.views {
		for _, f := range v.frames {
			for ; f.Parent != nil; f = f.Parent {
				named = append(named, idOf(f.Parent.Module, f.Call))
			}
		}
		covered[v.before] = v.coverage()
		if others, known := b.coverage[v.before]; known && !slices.Equal(others, covered[v.before]) {
			return
		}
	}
	isDeclared := func(id blockID) bool { return b.declared[id] }
	if slices.ContainsFunc(slices.Concat(declared, named), isDeclared) || slices.ContainsFunc(declared, func(id blockID) bool { return b.named[id] }) {
		return
	}

	b.groups = append(b.groups, g)
	maps.Copy(b.coverage, covered)
	for _, id := range declared {
		b.declared[id] = true
	}
	for _, id := range named {
		b.named[id] = true
	}
	for _, e := range g.rewrite.Edits {
		b.edited[e.Range.Filename] = append(b.edited[e.Range.Filename], e.Range)
	}
}

// migrate returns the version in which the groups that pass every check are migrated, and leaves
// those in b.groups. It fails for a fault that may be that of any of several groups.
func (b *batch) migrate() (*tree, error) {
	for len(b.groups) > 0 {
		tried := len(b.groups)
		after, err := b.attempt()
		switch {
		case err != nil && len(b.groups) > 1:
			return nil, err
		case err != nil:
			b.each(func(*group) error { return err })
		case len(b.groups) == tried:
			return after, nil
		}
	}
	return nil, nil
}

// attempt takes the groups through the stages, and stops at the first that drops one.
func (b *batch) attempt() (*tree, error) {
	joints, fit := b.joints()
	if !fit {
		return nil, nil
	}
	after, err := b.rewritten()
	if err != nil || !b.each(func(g *group) error { return g.eachDraft(after, (*draft).place) }) {
		return nil, err
	}
	if !b.byHand {
		blocks := movedBlocks{}
		if !b.each(func(g *group) error { return g.writeMoves(after, blocks) }) {
			return nil, nil
		}
		after, err = b.edit(after, blocks.edits())
		if err != nil {
			return nil, err
		}
		if !b.each(func(g *group) error { return g.eachDraft(after, (*draft).checkChains) }) {
			return nil, nil
		}
	}
	for _, j := range joints {
		if err := j.verify(after.trees[j.before.root().Dir]); err != nil {
			return nil, err
		}
	}
	b.each(func(g *group) error {
		g.outcome.Creates, g.outcome.Destroys = nil, nil
		return g.eachDraft(after, func(d *draft) error { return d.verifyObjects(&g.outcome, b.byHand) })
	})
	return after, nil
}

// each takes a step for every group, and reports whether all passed. It drops the others.
func (b *batch) each(step func(*group) error) bool {
	failed := len(b.failed)
	b.groups = slices.DeleteFunc(b.groups, func(g *group) bool {
		g.err = step(g)
		if g.err != nil {
			b.failed = append(b.failed, g)
		}
		return g.err != nil
	})
	return len(b.failed) == failed
}

// rewritten returns the version with the new code, as yet without moves.
func (b *batch) rewritten() (*tree, error) {
	rewrites := make([]*rekey.Rewrite, len(b.groups))
	for i, g := range b.groups {
		rewrites[i] = g.rewrite
	}
	return b.edit(b.current, rekey.Edits(rewrites...))
}

// edit returns the version with edits made, in which every root of the batch has been read.
func (b *batch) edit(t *tree, edits []analyzer.Edit) (*tree, error) {
	if len(edits) == 0 {
		return t, nil
	}
	if err := b.checkShared(edits); err != nil {
		return nil, err
	}
	next, work, err := t.edited(edits)
	b.work += work
	for _, g := range b.groups {
		for _, v := range g.views {
			if err == nil {
				_, err = next.at(v.before.root().Dir)
			}
		}
	}
	return next, err
}

// record gives the groups, which are now in the current version, their outcomes.
func (b *batch) record() {
	shared := map[blockID]bool{}
	for _, g := range b.groups {
		g.markSettled(true)
		g.outcome.Addresses, g.outcome.Key, g.outcome.rank = g.addresses(), g.keying.Describe(), g.target.rank
		b.result.Outcomes = append(b.result.Outcomes, g.outcome)
		g.addNotes()
		g.noteKeysApart()
		if origin := (blockID{g.own.module.Dir, g.keying.Reader().Origin}); !shared[origin] {
			shared[origin] = true
			g.queueSharers()
		}
	}
	b.noteFollowers()
}
