package migrate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A draft is a view with the rewritten code.
type draft struct {
	*view
	keying *rekey.Keying
	after  *tree
}

// place finds where each deployed instance goes, in every deployment.
func (d *draft) place() error {
	for _, dep := range d.deployments {
		if err := d.checkWork(); err != nil {
			return err
		}
		if err := d.placeIn(dep); err != nil {
			return d.blame(dep, err)
		}
	}
	return cmp.Or(d.heedLocalStates(), d.checkHeard())
}

func (d *draft) placeIn(dep *deployment) (err error) {
	dep.objects, err = dep.evidence.place(d, dep)
	if err != nil {
		return err
	}
	if err := cmp.Or(d.checkRenamed(dep), d.checkMovedInside(dep), d.placeSwitchedOff(dep)); err != nil {
		return err
	}
	taken := map[string]addrs.Address{}
	for _, o := range dep.objects {
		if first, twice := taken[o.to.String()]; twice {
			return obstacle.New(obstacle.Twins, first, o.deployed, rekey.Quote(o.to.Last().Key))
		}
		taken[o.to.String()] = o.deployed
	}
	return nil
}

// agreed returns the objects that serve every deployment, or says why none do.
func (v *view) agreed() (all []object, err error) {
	type claim struct {
		object
		deployment *deployment
	}
	byFrom, byTo := map[string]claim{}, map[string]claim{}
	var claims, yielding []claim
	for _, dep := range v.deployments {
		for _, o := range dep.objects {
			if o.off {
				yielding = append(yielding, claim{o, dep})
			} else {
				claims = append(claims, claim{o, dep})
			}
		}
	}
	for _, c := range append(claims, yielding...) {
		same, known := byFrom[c.from.String()]
		other, taken := byTo[c.to.String()]
		switch {
		case c.off && (known || taken):
		case known && !same.to.Equal(c.to):
			return nil, obstacle.New(obstacle.TwoKeys, c.from, rekey.Quote(same.to.Last().Key), same.deployment.name(), rekey.Quote(c.to.Last().Key), c.deployment.name())
		case taken && !other.from.Equal(c.from):
			return nil, obstacle.New(obstacle.TwoPositions, c.to, other.from.Last().Key, other.deployment.name(), c.from.Last().Key, c.deployment.name())
		case !known, c.implied() && !same.implied():
			all = append(all, c.object)
			byFrom[c.from.String()], byTo[c.to.String()] = c, c
		}
	}
	return all, nil
}

// implied reports whether only the move that adding count implies leads to from.
func (o object) implied() bool {
	return o.deployed.Last().Key.IsNone() && o.from.Equal(o.deployed.WithKey(addrs.IntKey(0)))
}

// movedBlocks holds the text of new moved blocks, by the member or the call that they go below.
type movedBlocks map[anchor][]string

type anchor struct {
	file  *syntax.File
	block *analyzer.Block
}

func (all movedBlocks) edits() []analyzer.Edit {
	var edits []analyzer.Edit
	for at, texts := range all {
		edits = append(edits, edit.Below(at.file, withItsMoves(at.file, at.block), strings.Join(texts, "\n")))
	}
	return edits
}

// writeMoves adds the group's moved blocks for each root, and counts them in its outcome.
func (g *group) writeMoves(after *tree, blocks movedBlocks) error {
	g.outcome = Outcome{}
	return g.eachDraft(after, func(d *draft) error { return d.writeMoves(blocks, &g.outcome) })
}

func (d *draft) writeMoves(blocks movedBlocks, outcome *Outcome) error {
	objects, err := d.agreed()
	if err != nil {
		return err
	}
	slices.SortStableFunc(objects, func(a, b object) int { return comparePositions(a.from, b.from) })
	written := map[string]bool{}
	for _, o := range objects {
		outer := moves.Block(d.after.root(), o.to[0])
		at := anchor{d.after.root().File(outer.Range.Filename), outer}
		steps := [][2]addrs.Address{{o.from, o.to}}
		// The implied move stops as soon as a moved block names the resource.
		if _, explicit := d.before.moves.Into(o.from); o.implied() && !explicit {
			steps = slices.Insert(steps, 0, [2]addrs.Address{o.deployed, o.from})
		}
		for _, step := range steps {
			if text := moves.Format(step[0], step[1]); !step[0].Equal(step[1]) && !written[text] {
				blocks[at], written[text] = append(blocks[at], text), true
			}
		}
		if other, taken := d.before.moves.Into(o.to); taken && !o.from.Equal(o.to) {
			return obstacle.New(obstacle.MoveTargetTaken, d.rel(other.Block.Range.Filename), o.to)
		}
	}
	if len(written) > 0 && !moves.Allowed(d.before.requiredVersion) {
		return obstacle.New(obstacle.BeforeMoved, d.before.requiredVersion)
	}
	outcome.Deployed, outcome.Moves = outcome.Deployed+len(objects), outcome.Moves+len(written)
	return nil
}

// comparePositions orders "2" before "10", as the list has them.
func comparePositions(a, b addrs.Address) int {
	x, _ := a.Last().Key.Name()
	y, _ := b.Last().Key.Name()
	_, errX := strconv.Atoi(x)
	_, errY := strconv.Atoi(y)
	if errX != nil || errY != nil {
		return a.Compare(b)
	}
	return cmp.Or(a.WithKey(addrs.Key{}).Compare(b.WithKey(addrs.Key{})), len(x)-len(y), strings.Compare(x, y))
}

// withItsMoves returns the range of the last of the moved blocks that follow a
// block, or of the block itself.
func withItsMoves(file *syntax.File, b *analyzer.Block) hcl.Range {
	last := b.Range
	start, _ := slices.BinarySearchFunc(file.Blocks, b.Range.Start.Byte+1, func(next *analyzer.Block, at int) int { return next.Range.Start.Byte - at })
	for _, next := range file.Blocks[start:] {
		if next.Type != "moved" {
			break
		}
		last = next.Range
	}
	return last
}
