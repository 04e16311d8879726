package plan

import (
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxRivals is how many instances may share a trait for it to suggest any of them. It
// keeps the pairing of large blocks linear.
const maxRivals = 32

// A candidateIndex finds the new instances that are worth comparing with an old one.
type candidateIndex struct {
	*relocation
	byKind map[string][]*eval.Instance
	// These hold for the differ d.
	d          *differ
	byTrait    map[value.ID][]*eval.Instance
	indexed    map[string]bool
	signatures map[value.ID]int
}

func (r *relocation) newCandidateIndex(newcomers []*eval.Instance) *candidateIndex {
	index := &candidateIndex{relocation: r, byKind: map[string][]*eval.Instance{}}
	for _, now := range newcomers {
		index.byKind[kindOf(now)] = append(index.byKind[kindOf(now)], now)
	}
	return index
}

func (x *candidateIndex) use(d *differ) {
	if x.d != d {
		x.d, x.byTrait, x.indexed, x.signatures = d, map[value.ID][]*eval.Instance{}, map[string]bool{}, nil
	}
}

func (x *candidateIndex) candidates(d *differ, old *eval.Instance) []*eval.Instance {
	kind := kindOf(old)
	if len(x.byKind[kind]) <= maxRivals {
		return x.byKind[kind]
	}
	x.use(d)
	if !x.indexed[kind] {
		x.indexed[kind] = true
		for _, now := range x.byKind[kind] {
			if !x.free[now] {
				continue
			}
			for _, trait := range x.after.traits(&d.is, now) {
				x.byTrait[trait] = append(x.byTrait[trait], now)
			}
		}
	}
	var found []*eval.Instance
	for _, trait := range x.before.traits(&d.was, old) {
		for _, now := range x.byTrait[trait] {
			if len(x.byTrait[trait]) <= maxRivals && !slices.Contains(found, now) {
				found = append(found, now)
			}
		}
	}
	return found
}

// traits are an instance's keys, each of its arguments, and all of them together.
func (s *side) traits(ids *value.Identifier, i *eval.Instance) []value.ID {
	kind := kindOf(i)
	traits := []value.ID{value.Join(kind + keysOf(i)), s.signature(ids, i, nil)}
	for _, arg := range s.argumentsOf(i) {
		traits = append(traits, value.Join(kind+arg.Path, ids.ID(arg.Value)))
	}
	s.root.Spend(len(traits))
	return traits
}

// signature identifies the arguments at some paths, or all if there are none.
func (s *side) signature(ids *value.Identifier, i *eval.Instance, paths []string) value.ID {
	args := s.argumentMap(i)
	if len(paths) == 0 {
		paths = slices.Sorted(maps.Keys(args))
	}
	id := value.Join(kindOf(i))
	for _, path := range paths {
		if v := args[path]; v != nil && v.Kind() != value.Null {
			id = value.Join(path, id, ids.ID(v))
		}
	}
	return id
}

// isUnique reports whether no other instance of an object's block has its identity.
func (x *candidateIndex) isUnique(d *differ, old *eval.Instance) bool {
	sign := func(i *eval.Instance) value.ID {
		return value.Join(i.Address.Block().String(), x.before.signature(&x.before.placed, i, x.before.identityOf(i)))
	}
	x.use(d)
	if x.signatures == nil {
		x.signatures = map[value.ID]int{}
		for _, i := range x.objects {
			if len(x.byKind[kindOf(i)]) > 0 {
				x.signatures[sign(i)]++
			}
		}
	}
	return x.signatures[sign(old)] == 1
}

// A reference is an argument of a deployed object that is computed from another.
type reference struct {
	from *eval.Instance
	path string
}

// findReferrers returns the references to each orphan.
func (r *relocation) findReferrers() map[*eval.Instance][]reference {
	found := map[*eval.Instance][]reference{}
	for _, orphan := range r.orphans {
		if len(r.index.byKind[kindOf(orphan.Old)]) > 0 {
			found[orphan.Old] = nil
		}
	}
	if len(found) == 0 {
		return nil
	}
	sourcesOf := r.before.sourcesAmong(func(i *eval.Instance) bool {
		_, wanted := found[i]
		return wanted
	})
	for _, old := range r.objects {
		for _, arg := range r.before.argumentsOf(old) {
			for _, source := range sourcesOf(arg.Value) {
				found[source] = append(found[source], reference{old, arg.Path})
			}
		}
	}
	return found
}

// votes returns the pairs of an orphan and a free instance that one argument has gone
// from and to.
func (r *relocation) votes() map[[2]*eval.Instance]bool {
	votes := map[[2]*eval.Instance]bool{}
	for _, orphan := range r.orphans {
		for _, ref := range r.referrers[orphan.Old] {
			heir := r.heirOf(ref.from)
			if heir == nil || r.after.argumentMap(heir)[ref.path] == nil {
				continue
			}
			sources := slices.DeleteFunc(r.after.sourcesOf(r.after.argumentMap(heir)[ref.path]), func(now *eval.Instance) bool {
				return !r.free[now] || kindOf(now) != kindOf(orphan.Old)
			})
			if len(sources) == 1 {
				votes[[2]*eval.Instance{orphan.Old, sources[0]}] = true
			}
		}
	}
	return votes
}

// waits reports whether an object refers to one that is still unpaired.
func (r *relocation) waits(old *eval.Instance) bool {
	return slices.ContainsFunc(r.before.argumentsOf(old), func(arg eval.Argument) bool {
		return slices.ContainsFunc(r.before.sourcesOf(arg.Value), func(source *eval.Instance) bool {
			return !isData(source) && r.heirOf(source) == nil
		})
	})
}
