package migrate

import (
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// This file declines where another edit in the same change hides which deployed
// object an instance is.

// checkRenamed declines a member that has no deployed instance while a deployed block
// that it may have been is gone.
func (v *view) checkRenamed(dep *deployment) error {
	placed := map[string]bool{}
	vanished := sync.OnceValue(func() []addrs.Address { return v.vanished(dep) })
	for _, o := range dep.objects {
		placed[o.to.Block().String()] = true
	}
	for _, rep := range v.group {
		for _, path := range v.paths(rep.Block) {
			if placed[path.String()] {
				continue
			}
			for _, gone := range vanished() {
				if gone.Last().Type == path.Last().Type || v.holds(path, gone.Last().Type) {
					return obstacle.New(obstacle.Renamed, gone, path)
				}
			}
		}
	}
	return nil
}

// holds reports whether the call at an address may hold a resource of a type.
func (v *view) holds(call addrs.Address, typ string) bool {
	frame, b := v.before.find(call)
	if b.Type != "module" {
		return false
	}
	if _, err := frame.Child(b); err != nil {
		return true
	}
	return slices.ContainsFunc(v.before.frames, func(f *scope.Frame) bool {
		return moves.Path(f).HasPrefix(call) && slices.ContainsFunc(f.Module.Blocks, func(b *analyzer.Block) bool {
			return b.Type == "resource" && b.Labels[0] == typ
		})
	})
}

// vanished returns the deployed blocks that the configuration has neither kept, moved
// nor removed on purpose.
func (v *view) vanished(dep *deployment) []addrs.Address {
	kept := func(addr addrs.Address) bool {
		for n := range addr {
			frame, b := v.before.find(addr[:n+1])
			if b == nil {
				removed, _ := v.before.moves.Removed(addr)
				return removed
			}
			if _, err := frame.Child(b); err != nil {
				break // a resource, or a call that we cannot see into
			}
		}
		return true
	}
	return slices.DeleteFunc(dep.evidence.blocks(v), func(addr addrs.Address) bool {
		return slices.ContainsFunc(v.before.moves.Destinations(addr), kept)
	})
}

// blocks returns the resources and calls of the deployed revision.
func (h *history) blocks(v *view) []addrs.Address {
	t, err := h.deployed.at(v.before.root().Dir)
	if err != nil {
		return nil // placing its instances reports that
	}
	var all []addrs.Address
	for _, frame := range t.frames {
		for _, b := range frame.Module.Blocks {
			if b.HoldsObjects() {
				all = append(all, blockAddress(frame, b))
			}
		}
	}
	return all
}

// blocks returns the resources in the state, and the calls that hold them.
func (state *stateFile) blocks(*view) []addrs.Address {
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

// checkMovedInside declines where a written move takes a deployed object into an instance of a
// member that is not deployed itself. That instance would get no move, and lose the object.
func (v *view) checkMovedInside(dep *deployment) error {
	if dep.hasState() {
		return nil // it shows the object in that instance
	}
	isDeployed := func(block addrs.Address) bool {
		return slices.ContainsFunc(dep.evidence.blocks(v), func(addr addrs.Address) bool {
			return slices.ContainsFunc(v.before.moves.Destinations(addr), block.Equal)
		})
	}
	for _, call := range v.memberCalls {
		for _, m := range v.before.moves.Moves {
			from, to := slices.Concat(m.In, m.From), slices.Concat(m.In, m.To)
			if len(to) <= len(call) || len(m.In) >= len(call) || !to.Block().HasPrefix(call) || from.HasPrefix(to[:len(call)]) {
				continue
			}
			isPlaced := func(o object) bool { return o.from.Block().Equal(call) && o.from.Last().Key == to[len(call)-1].Key }
			if !slices.ContainsFunc(dep.objects, isPlaced) && isDeployed(from.Block()) {
				return obstacle.New(obstacle.MovedInside, from, to[:len(call)])
			}
		}
	}
	return nil
}
