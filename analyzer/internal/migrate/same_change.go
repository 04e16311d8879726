package migrate

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// This file declines where another edit in the same change hides which deployed
// object an instance is.

// checkRenamed declines a member that has no deployed instance while a deployed block
// that it may have been is gone.
func (j *job) checkRenamed(w *world) error {
	placed := map[string]bool{}
	for _, p := range w.placements {
		placed[p.to.Block().String()] = true
	}
	for _, rep := range j.group {
		for _, path := range j.paths(rep.Block) {
			if placed[path.String()] {
				continue
			}
			for _, gone := range j.vanished(w) {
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
func (j *job) vanished(w *world) []addrs.Address {
	var meant []addrs.Address
	for _, frame := range j.before.frames {
		for _, b := range frame.Module.Blocks {
			if from := b.Attr("from"); b.Type == "removed" && from != nil {
				if addr, ok := addrs.FromExpr(from.Expr); ok {
					meant = append(meant, slices.Concat(moves.Path(frame), addr))
				}
			}
		}
	}
	kept := func(addr addrs.Address) bool {
		for n := range addr {
			frame, b := j.before.find(addr[:n+1])
			if b == nil {
				return slices.ContainsFunc(meant, addr.HasPrefix)
			}
			if _, err := frame.Child(b); err != nil {
				break // a resource, or a call that we cannot see into
			}
		}
		return true
	}
	return slices.DeleteFunc(w.evidence.blocks(j), func(addr addrs.Address) bool {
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
func (state *recorded) blocks(*job) []addrs.Address {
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
// The placements are those of one expansion, as deployed and as written.
func checkEdited(r *roster, x *eval.Expansion, deployed, written []placement) error {
	const maxPairs = 10_000
	filled := map[addrs.Key]bool{}
	for _, p := range deployed {
		filled[p.to.Last().Key] = true
	}
	gone := slices.DeleteFunc(slices.Clone(deployed), func(p placement) bool { return r.facts[p.to.Last().Key] != nil })
	added := slices.DeleteFunc(slices.Clone(written), func(p placement) bool { return filled[p.to.Last().Key] })
	for _, old := range gone {
		for _, now := range added {
			was, is := old.to.Last().Key, now.to.Last().Key
			alike := len(gone)*len(added) > maxPairs || old.from.Equal(now.from) || respelled(was, is) || r.sharesFact(old.facts, is)
			if alike && !replaced(x, old.facts, r.facts[is]) {
				return obstacle.New(obstacle.KeyEdited, old.deployed, rekey.Quote(was), rekey.Quote(is))
			}
		}
	}
	return nil
}

// respelled reports whether one key looks like a correction or an extension of another.
func respelled(a, b addrs.Key) bool {
	x, _ := a.Name()
	y, _ := b.Name()
	x, y = strings.ToLower(x), strings.ToLower(y)
	shorter := min(len(x), len(y))
	return (shorter > 1 && (strings.Contains(x, y) || strings.Contains(y, x))) || levenshtein.Distance(x, y, nil) <= min(shorter/3, 2)
}

// sharesFact reports whether an argument that only the instance at key has is in f too.
func (r *roster) sharesFact(f facts, key addrs.Key) bool {
	return len(r.facts) > 1 && slices.ContainsFunc(r.telling, func(path string) bool { return slices.Equal(r.like(f, []string{path}), []addrs.Key{key}) })
}

// replaced reports whether every resource of an instance would be replaced anyway if
// its arguments changed from old to now.
func replaced(x *eval.Expansion, old, now facts) bool {
	forced := map[string]bool{} // by the resource's address within the instance
	for path, text := range now {
		resource, typ, argument := splitFact(x.Block, path)
		was, stored := old[path]
		if typ != addrs.Module {
			forced[resource] = forced[resource] || (stored && was != text && forcesReplacement(x.Module.Frame, typ, argument, was, text))
		}
	}
	return len(forced) > 0 && !slices.Contains(slices.Collect(maps.Values(forced)), false)
}

// forcesReplacement reports whether another text in an argument replaces a resource.
func forcesReplacement(frame *scope.Frame, typ, argument, old, now string) bool {
	resource := provider.ResourceType(typ, frame.ProviderVersions(provider.Of(typ)))
	unsure := func(_, _ *value.Value) provider.Relation { return provider.Unsure }
	return provider.Gravest(resource.Diff(provider.Arguments{argument: value.Str(old)}, provider.Arguments{argument: value.Str(now)}, unsure)) == provider.Replaces
}

var factPath = regexp.MustCompile(`^((?:module\.[\w-]+(?:\[.*?\])?\.)*([\w-]+)\.[\w-]+(?:\[.*?\])?)?\.([\w-]*)`)

// splitFact takes apart the path of a fact about an instance of a block.
func splitFact(b *analyzer.Block, path string) (resource, typ, argument string) {
	match := factPath.FindStringSubmatch(path)
	switch {
	case match == nil:
		return path, "", ""
	case match[1] == "":
		return "", addrs.StepOf(b, addrs.Key{}).Type, match[3]
	default:
		return match[1], match[2], match[3]
	}
}

// checkSlots declines where the position that would be frozen with an element is not the
// one that it was deployed at.
func checkSlots(deployed, written []placement) error {
	positions := map[addrs.Key]addrs.Key{}
	for _, p := range written {
		positions[p.to.Last().Key] = p.from.Last().Key
	}
	for _, p := range deployed {
		if now, kept := positions[p.to.Last().Key]; kept && now != p.from.Last().Key && !p.from.Equal(p.to) {
			return obstacle.New(obstacle.SlotMoved, p.deployed, now)
		}
	}
	return nil
}
