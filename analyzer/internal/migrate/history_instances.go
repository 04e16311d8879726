package migrate

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A revisionInstance is an instance in a revision that the written moves lead into a member.
type revisionInstance struct {
	*eval.Instance
	from   addrs.Address
	member *repeat.Repetition
	// element is nil if the block's shape in the revision is none that we know.
	element *value.Value
	// collection is what the block repeats over.
	collection *value.Value
}

// instances returns the instances that the members had in a revision, with their switches on but
// for what some overrides say.
func (h *history) instances(v *view, rev *revision, dep *deployment, overrides ...eval.Override) ([]revisionInstance, error) {
	t, err := rev.at(dep.Module)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(t.root().Files) == 0) {
		return nil, obstacle.New(obstacle.NotInRevision, v.relDir(dep.Module), h.ref)
	}
	if err != nil {
		return nil, obstacle.New(obstacle.Unloadable, err)
	}
	earlier := rev.earlier(dep)
	if earlier == nil {
		return nil, obstacle.New(obstacle.NotInRevision, dep.Name, h.ref)
	}
	if err := earlier.Check(); err != nil {
		return nil, obstacle.New(obstacle.Unloadable, err)
	}
	members := map[string]*repeat.Repetition{}
	for _, rep := range v.group {
		for _, path := range v.paths(rep.Block) {
			members[path.String()] = rep
		}
	}
	origins := v.before.originsIn(t)
	for _, call := range origins.unread {
		if slices.ContainsFunc(v.calls, func(calls addrs.Address) bool { return calls.HasPrefix(call.to) }) {
			return nil, call.err
		}
	}
	v.addSwitches(t)
	root := v.switchedOn(t, earlier, nil)
	for _, override := range overrides {
		root = v.charged(root.With(override))
	}
	var all []revisionInstance
	for _, from := range origins.of(v.group) {
		all, err = h.appendInstances(all, v, root, from.frame, from.block, members)
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b revisionInstance) int { return a.Address.Compare(b.Address) })
	return all, nil
}

// earlier returns what a deployment was in the revision, or nil if it had other code or none.
func (rev *revision) earlier(dep *deployment) *deployment {
	if known, ok := rev.deployments[dep.Deployment]; ok {
		return known
	}
	rev.deployments[dep.Deployment] = nil
	d := rev.snapshot.Earlier(dep.Deployment)
	if inferred := dep.Source != deploy.Unit && dep.Source != deploy.Declared; inferred && (d == nil || dep.possible) {
		d = rev.snapshot.Reread(dep.Deployment)
	}
	if d == nil || d.Module != dep.Module {
		return nil
	}
	if dep.flagless {
		d = withoutVarFlags(d)
	}
	rev.deployments[dep.Deployment] = &deployment{Deployment: d, defaults: dep.defaults}
	return rev.deployments[dep.Deployment]
}

// origins tell which blocks of one tree the written moves of another lead into its own.
type origins struct {
	blocks map[*analyzer.Block][]origin
	unread []unreadCall
}

type origin struct {
	frame *scope.Frame
	block *analyzer.Block
}

// An unreadCall may have held any block of the call that it leads to.
type unreadCall struct {
	to  addrs.Address
	err error
}

func (t *tree) originsIn(other *tree) *origins {
	if t.origins[other] != nil {
		return t.origins[other]
	}
	all := &origins{blocks: map[*analyzer.Block][]origin{}}
	for _, frame := range other.frames {
		for _, b := range frame.Module.Blocks {
			if !b.HoldsObjects() {
				continue
			}
			for _, to := range t.moves.Destinations(blockAddress(frame, b)) {
				_, into := t.find(to)
				all.blocks[into] = append(all.blocks[into], origin{frame, b})
				if _, err := frame.Child(b); err != nil && b.Type == "module" {
					all.unread = append(all.unread, unreadCall{to, obstacle.New(obstacle.CallNotHeld, blockAddress(frame, b), err)})
				}
			}
		}
	}
	t.origins[other] = all
	return all
}

// of returns the origins of a group's members, each once.
func (all *origins) of(g repeat.Group) []origin {
	var found []origin
	seen := map[origin]bool{}
	for _, rep := range g {
		for _, from := range all.blocks[rep.Block] {
			if !seen[from] {
				seen[from], found = true, append(found, from)
			}
		}
	}
	return found
}

func blockAddress(frame *scope.Frame, b *analyzer.Block) addrs.Address {
	return moves.Path(frame).Child(addrs.StepOf(b, addrs.Key{}))
}

func (h *history) appendInstances(all []revisionInstance, v *view, root *eval.Module, frame *scope.Frame, b *analyzer.Block, members map[string]*repeat.Repetition) ([]revisionInstance, error) {
	instances, err := repeat.InstancesAt(root, moves.Path(frame))
	if err != nil {
		return nil, err
	}
	var rep *repeat.Repetition
	if repeat.RepeatsObjects(b) {
		if g, err := repeat.NewReader(frame.Module, instances).GroupOf(b); err == nil {
			if len(v.Key) > 0 {
				rekey.ListMapValues(g, instances)
			}
			rep = g.Member(b)
		}
	}
	for _, m := range instances {
		x := m.Expand(b)
		if !x.Known {
			return nil, obstacle.Unknown("its "+x.Repeat.Name, x.Value)
		}
		collection, elements := x.Result, map[addrs.Key]*value.Value{}
		if rep != nil {
			found, _ := rep.Elements(m) // without them, the arguments must tell
			for _, e := range found {
				elements[e.Position] = e.Value
			}
			collection = rep.Value(m)
		}
		if err := cmp.Or(h.checkHeld(v, collection, m, h.deployed.git.FromDisk), v.checkPresent(frame.Module.FS(), sourcesOf(collection, m))); err != nil {
			return nil, err
		}
		for _, instance := range x.Instances {
			from := v.before.moves.Apply(instance.Address)
			if member := members[from.Block().String()]; member != nil {
				all = append(all, revisionInstance{instance, from, member, elements[instance.Key], collection.Value})
			}
		}
	}
	return all, nil
}
