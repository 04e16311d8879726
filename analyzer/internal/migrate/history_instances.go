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

// instances returns the instances that the members had in a revision.
func (h *history) instances(j *job, rev *revision, dep *deployment) ([]revisionInstance, error) {
	t, err := rev.at(dep.Module)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(t.root().Files) == 0) {
		return nil, obstacle.New(obstacle.NotInRevision, j.relDir(dep.Module), h.ref)
	}
	if err != nil {
		return nil, err
	}
	earlier := rev.earlier(dep)
	if earlier == nil {
		return nil, obstacle.New(obstacle.NotInRevision, dep.Name, h.ref)
	}
	if err := earlier.Check(); err != nil {
		return nil, err
	}
	members := map[string]*repeat.Repetition{}
	for _, rep := range j.group {
		for _, addr := range j.addresses(rep.Block) {
			members[addr] = rep
		}
	}
	root := j.root(t, earlier, nil)
	var all []revisionInstance
	for _, frame := range t.frames {
		for _, b := range frame.Module.Blocks {
			leads, err := j.leadsToMember(frame, b)
			if leads {
				all, err = h.appendInstances(all, j, root, frame, b, members)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(all, func(a, b revisionInstance) int { return a.Address.Compare(b.Address) })
	return all, nil
}

// earlier returns what a deployment was in the revision, or nil if it had other code or none.
func (rev *revision) earlier(dep *deployment) *deployment {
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
	return &deployment{Deployment: d, defaults: dep.defaults}
}

// leadsToMember reports whether the written moves may take an instance of a block in
// a revision into a member. It fails for a call that may have held a member unseen.
func (j *job) leadsToMember(frame *scope.Frame, b *analyzer.Block) (bool, error) {
	if b.Type != "resource" && b.Type != "module" {
		return false, nil
	}
	addr := moves.Path(frame).Child(addrs.StepOf(b, addrs.Key{}))
	for _, to := range j.before.moves.Destinations(addr) {
		if in, member := j.before.find(to); in != nil && in.Module == j.module && j.group.Member(member) != nil {
			return true, nil
		}
		if slices.ContainsFunc(j.calls, func(calls addrs.Address) bool { return calls.HasPrefix(to) }) {
			if _, err := frame.Child(b); err != nil {
				return false, obstacle.New(obstacle.CallNotHeld, addr, err)
			}
		}
	}
	return false, nil
}

func (h *history) appendInstances(all []revisionInstance, j *job, root *eval.Module, frame *scope.Frame, b *analyzer.Block, members map[string]*repeat.Repetition) ([]revisionInstance, error) {
	instances, err := repeat.InstancesAt(root, moves.Path(frame))
	if err != nil {
		return nil, err
	}
	var rep *repeat.Repetition
	if repeat.Repeated(b) {
		if g, err := repeat.NewReader(frame.Module, instances).GroupOf(b); err == nil {
			if len(j.Key) > 0 {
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
		if err := cmp.Or(h.checkHeld(j, collection, m, h.deployed.git.FromDisk), j.checkPresent(frame.Module.FS(), sourcesOf(collection, m))); err != nil {
			return nil, err
		}
		for _, instance := range x.Instances {
			from := j.before.moves.Apply(instance.Address)
			if member := members[from.Block().String()]; member != nil {
				all = append(all, revisionInstance{instance, from, member, elements[instance.Key], collection.Value})
			}
		}
	}
	return all, nil
}
