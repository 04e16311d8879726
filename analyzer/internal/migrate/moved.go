package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A ManualError is the reason for declining a group whose rewrite is sound, but whose
// objects moved blocks cannot move.
type ManualError struct {
	Reason error
	// Commands move the objects in each deployment's state. They are lines for a
	// POSIX shell, with a comment that names the deployment.
	Commands []string
	// Changes are the rewrite without moves, on top of the groups before it.
	Changes []edit.Change
}

func (m *ManualError) Error() string { return m.Reason.Error() }
func (m *ManualError) Unwrap() error { return m.Reason }

// place finds where each deployed instance goes, in every deployment.
func (d *draft) place() error {
	for _, dep := range d.deployments {
		if d.spent() {
			return errSpent
		}
		if err := d.placeIn(dep); err != nil {
			return d.blame(dep, err)
		}
	}
	return cmp.Or(d.heedLocalStates(), d.checkHeard())
}

func (d *draft) placeIn(dep *deployment) (err error) {
	if dep.objects, err = dep.evidence.place(d, dep); err != nil {
		return err
	}
	if err := cmp.Or(d.checkRenamed(dep), d.placeSwitchedOff(dep)); err != nil {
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
func (j *job) agreed() (all []object, disagreement string) {
	type claim struct {
		object
		deployment *deployment
	}
	byFrom, byTo := map[string]claim{}, map[string]claim{}
	var claims, yielding []claim
	for _, dep := range j.deployments {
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
			return nil, fmt.Sprintf("%s is %s with %s and %s with %s", c.from, rekey.Quote(same.to.Last().Key), same.deployment.name(), rekey.Quote(c.to.Last().Key), c.deployment.name())
		case taken && !other.from.Equal(c.from):
			return nil, fmt.Sprintf("%s is at %s with %s and at %s with %s", c.to, other.from.Last().Key, other.deployment.name(), c.from.Last().Key, c.deployment.name())
		case !known, c.implied() && !same.implied():
			all = append(all, c.object)
			byFrom[c.from.String()], byTo[c.to.String()] = c, c
		}
	}
	return all, ""
}

// implied reports whether only the move that adding count implies leads to from.
func (o object) implied() bool {
	return o.deployed.Last().Key.IsNone() && o.from.Equal(o.deployed.WithKey(addrs.IntKey(0)))
}

// A moveSet is the moved blocks of one root.
type moveSet struct {
	// edits write each below the member or the call that holds it.
	edits []analyzer.Edit
	// deployed counts the instances, and blocks the moved blocks.
	deployed, blocks int
	// disagreement is why the root's deployments cannot share moves, if they cannot.
	disagreement string
}

func (d *draft) moves() (moveSet, error) {
	objects, disagreement := d.agreed()
	if disagreement != "" {
		return moveSet{disagreement: disagreement}, nil
	}
	slices.SortStableFunc(objects, func(a, b object) int { return comparePositions(a.from, b.from) })
	texts, written := map[*analyzer.Block][]string{}, map[string]bool{}
	for _, o := range objects {
		anchor := moves.Block(d.after.root(), o.to[0])
		steps := [][2]addrs.Address{{o.from, o.to}}
		// The implied move stops as soon as a moved block names the resource.
		if _, explicit := d.before.moves.Into(o.from); o.implied() && !explicit {
			steps = slices.Insert(steps, 0, [2]addrs.Address{o.deployed, o.from})
		}
		for _, step := range steps {
			if text := moves.Format(step[0], step[1]); !step[0].Equal(step[1]) && !written[text] {
				texts[anchor], written[text] = append(texts[anchor], text), true
			}
		}
		if other, taken := d.before.moves.Into(o.to); taken && !o.from.Equal(o.to) {
			return moveSet{}, obstacle.New(obstacle.MoveTargetTaken, d.rel(other.Block.Range.Filename), o.to)
		}
	}
	var edits []analyzer.Edit
	for _, b := range d.after.root().Blocks {
		if len(texts[b]) > 0 {
			file := d.after.root().File(b.Range.Filename)
			edits = append(edits, edit.Below(file, withItsMoves(file, b), strings.Join(texts[b], "\n")))
		}
	}
	return moveSet{edits: edits, deployed: len(objects), blocks: len(written)}, nil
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
	for _, next := range file.Blocks {
		if next.Range.Start.Byte > b.Range.Start.Byte {
			if next.Type != "moved" {
				break
			}
			last = next.Range
		}
	}
	return last
}

// checkMovesSupported ends a job that has passed every check. It declines one whose
// objects must be moved in the states, with the commands for that.
func checkMovesSupported(j *job, sets []moveSet, unmoved *tree) error {
	manual := &ManualError{}
	for i, peer := range j.peers {
		switch required := peer.requiredVersion(); {
		case manual.Reason != nil:
		case sets[i].disagreement != "":
			manual.Reason = obstacle.New(obstacle.Disagreement, sets[i].disagreement)
		case sets[i].blocks > 0 && !provider.Overlap(required, ">= 1.1.0"):
			manual.Reason = obstacle.New(obstacle.BeforeMoved, required)
		}
	}
	if manual.Reason == nil {
		return nil
	}
	for _, peer := range j.peers {
		manual.Commands = append(manual.Commands, peer.commands()...)
	}
	j.work += 4 * len(j.module.File(j.block.Range.Filename).Src) // for the formatter
	manual.Changes = j.changes(j.before, unmoved)
	return manual
}

// commands returns the state mv commands of each deployment, but for a possible one that has
// none of its own.
func (j *job) commands() []string {
	var all []string
	printed := map[string]bool{"": true}
	for _, dep := range j.deployments {
		var own []string
		for _, o := range dep.objects {
			if !o.deployed.Equal(o.to) && !o.off {
				own = append(own, j.command(dep, "state mv "+shell.Quote(o.deployed.String())+" "+shell.Quote(o.to.String())))
			}
		}
		text := strings.Join(own, "\n")
		if dep.possible && printed[text] {
			continue
		}
		header := "# in the state that is deployed with " + dep.name()
		all, printed[text] = append(append(all, header), own...), true
	}
	return all
}

// command returns a line that runs a deployment's tool in its directory and workspace.
func (j *job) command(dep *deployment, arguments string) string {
	line := dep.Program() + " " + arguments
	if dep.Workspace != "" && dep.Workspace != deploy.OtherWorkspace {
		line = "TF_WORKSPACE=" + shell.Quote(dep.Workspace) + " " + line
	}
	if dep.Dir != j.Dir {
		line = "(cd " + shell.Quote(j.rel(dep.Dir)) + " && " + line + ")"
	}
	return line
}
