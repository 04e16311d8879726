package migrate

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// This file declines where another edit in the same change hides which deployed
// object an instance is.

// checkRenamed declines a member that has no deployed instance while a deployed block
// that it may have been is gone.
func (j *job) checkRenamed(dep *deployment) error {
	placed := map[string]bool{}
	for _, o := range dep.objects {
		placed[o.to.Block().String()] = true
	}
	for _, rep := range j.group {
		for _, path := range j.paths(rep.Block) {
			if placed[path.String()] {
				continue
			}
			for _, gone := range j.vanished(dep) {
				if gone.Last().Type == path.Last().Type || j.holds(path, gone.Last().Type) {
					return obstacle.New(obstacle.Renamed, gone, path)
				}
			}
		}
	}
	return nil
}

// holds reports whether the call at an address may hold a resource of a type.
func (j *job) holds(call addrs.Address, typ string) bool {
	frame, b := j.before.find(call)
	if b.Type != "module" {
		return false
	}
	if _, err := frame.Child(b); err != nil {
		return true
	}
	return slices.ContainsFunc(j.before.frames, func(f *scope.Frame) bool {
		return moves.Path(f).HasPrefix(call) && slices.ContainsFunc(f.Module.Blocks, func(b *analyzer.Block) bool {
			return b.Type == "resource" && b.Labels[0] == typ
		})
	})
}

// vanished returns the deployed blocks that the configuration has neither kept, moved
// nor removed on purpose.
func (j *job) vanished(dep *deployment) []addrs.Address {
	kept := func(addr addrs.Address) bool {
		for n := range addr {
			frame, b := j.before.find(addr[:n+1])
			if b == nil {
				removed, _ := j.before.moves.Removed(addr)
				return removed
			}
			if _, err := frame.Child(b); err != nil {
				break // a resource, or a call that we cannot see into
			}
		}
		return true
	}
	return slices.DeleteFunc(dep.evidence.blocks(j), func(addr addrs.Address) bool {
		return slices.ContainsFunc(j.before.moves.Destinations(addr), kept)
	})
}

// blocks returns the resources and calls of the deployed revision.
func (h *history) blocks(j *job) []addrs.Address {
	t, err := h.deployed.at(j.before.root().Dir)
	if err != nil {
		return nil // placing its instances reports that
	}
	var all []addrs.Address
	for _, frame := range t.frames {
		for _, b := range frame.Module.Blocks {
			if b.Type == "resource" || b.Type == "module" {
				all = append(all, blockAddress(frame, b))
			}
		}
	}
	return all
}

// blocks returns the resources in the state, and the calls that hold them.
func (state *stateFile) blocks(*job) []addrs.Address {
	var blocks []addrs.Address
	for _, instance := range state.instances {
		for n, step := range instance.Address {
			if !strings.HasPrefix(step.Type, "data.") {
				blocks = append(blocks, instance.Address[:n+1].Block())
			}
		}
	}
	slices.SortFunc(blocks, addrs.Address.Compare)
	return slices.CompactFunc(blocks, addrs.Address.Equal)
}

// checkEdited declines where one key is gone and a new one may be the same element,
// edited: by position the object would be updated, and by key it would be destroyed.
// The objects are those of one expansion, as deployed and as written.
func checkEdited(r *plan.Candidates, deployed, written []object) error {
	keyed := func(all []object) []plan.Keyed {
		list := make([]plan.Keyed, len(all))
		for i, o := range all {
			list[i] = plan.Keyed{Position: o.from.Last().Key, Key: o.to.Last().Key, Facts: o.facts}
		}
		return list
	}
	if i, key, found := r.Edited(keyed(deployed), keyed(written)); found {
		return obstacle.New(obstacle.KeyEdited, deployed[i].deployed, rekey.Quote(deployed[i].to.Last().Key), rekey.Quote(key))
	}
	return nil
}

// checkSlots declines where the position that would be frozen with an element is not the
// one that it was deployed at.
func (d *draft) checkSlots(deployed, written []object) error {
	if len(d.keying.Slotted) == 0 {
		return nil
	}
	positions := map[addrs.Key]addrs.Key{}
	for _, o := range written {
		positions[o.to.Last().Key] = o.from.Last().Key
	}
	for _, o := range deployed {
		if now, kept := positions[o.to.Last().Key]; kept && now != o.from.Last().Key && !o.from.Equal(o.to) {
			return obstacle.New(obstacle.SlotMoved, o.deployed, now)
		}
	}
	return nil
}
