package migrate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/equiv"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// This file is the safety net. It evaluates the rewritten tree from its text and confirms, in
// every deployment, that each value is as it was and that each deployed object stays with its element.

// A joint is the groups of a batch as one root sees them: with all their switches on, and all
// their stand-ins. Their views have the same [coverage].
type joint struct {
	lens
	groups      []*group
	views       []*view
	deployments []*deployment
}

// A coverage is a deployment that bears on a group, and whether the group's instances are known
// with the switches as that has them.
type coverage struct {
	deployment *deploy.Deployment
	known      bool
}

func (v *view) coverage() []coverage {
	all := make([]coverage, len(v.deployments))
	for i, dep := range v.deployments {
		instances, err := v.instancesBelow(v.actual(v.before, dep))
		all[i] = coverage{dep.Deployment, err == nil && v.group.Known(instances)}
	}
	return all
}

// joints returns one for each root, and reports whether all the groups fit them. It leaves for a
// later batch those that would have other instances there than they have alone.
func (b *batch) joints() (all []*joint, fit bool) {
	byRoot := map[*tree]*joint{}
	for _, g := range b.groups {
		for _, v := range g.views {
			if byRoot[v.before] == nil {
				byRoot[v.before] = &joint{lens: lens{run: b.run, before: v.before}}
				all = append(all, byRoot[v.before])
			}
			byRoot[v.before].add(g, v)
		}
	}
	if len(b.groups) == 1 {
		return all, true
	}
	unfit := map[*group]bool{}
	for _, j := range all {
		for n, dep := range j.deployments {
			root := j.switchedOn(j.before, dep, j.data(j.before, dep))
			for i, v := range j.views {
				instances, err := v.instancesBelow(root)
				unfit[j.groups[i]] = unfit[j.groups[i]] || err != nil || !slices.EqualFunc(instances, v.deployments[n].instances, j.groups[i].sameIn)
			}
		}
	}
	first, tried := b.groups[0], len(b.groups)
	b.groups = slices.DeleteFunc(b.groups, func(g *group) bool { return unfit[g] })
	if len(b.groups) == 0 {
		b.groups = append(b.groups, first)
	}
	return all, len(b.groups) == tried
}

func (j *joint) add(g *group, v *view) {
	j.groups, j.views = append(j.groups, g), append(j.views, v)
	j.members, j.memberCalls = append(j.members, v.members...), append(j.memberCalls, v.memberCalls...)
	for n, dep := range v.deployments {
		if n == len(j.deployments) {
			j.deployments = append(j.deployments, &deployment{Deployment: dep.Deployment, evidence: dep.evidence, defaults: dep.defaults, standIns: standIns{}})
		}
		maps.Copy(j.deployments[n].standIns, dep.standIns)
		j.deployments[n].awaited = append(j.deployments[n].awaited, dep.awaited...)
	}
}

// sameIn reports whether the members have the same instances and keys in two instances of their module.
func (g *group) sameIn(a, b *eval.Module) bool {
	return a.Address.Equal(b.Address) && !slices.ContainsFunc(g.keying.Group, func(rep *repeat.Repetition) bool {
		inA, errA := g.keying.KeysIn(rep, a)
		inB, errB := g.keying.KeysIn(rep, b)
		return errA != nil || errB != nil || !maps.Equal(inA, inB) || len(rep.Expand(a).Instances) != len(rep.Expand(b).Instances)
	})
}

// verify compares the root before and after with the switches on, as each deployment has them
// if that is known, and with each of them off.
func (j *joint) verify(after *tree) error {
	if slices.ContainsFunc(j.members, func(b *analyzer.Block) bool { return b.Type == "module" }) {
		if err := equiv.Acyclic(j.before.frames, after.frames); err != nil {
			return err
		}
	}
	covered := j.views[0].coverage()
	var sets []*repeat.Switches
	for _, v := range j.views {
		sets = append(sets, &v.switches)
	}
	offs := repeat.Off(sets...)
	for n, dep := range slices.Backward(j.deployments) {
		j.addSwitches(j.before)
		old, now := j.actual(j.before, dep), j.actual(after, dep)
		on := j.switches.On(old)
		err := cmp.Or(j.checkWork(), j.compare(j.charged(old.With(on)), j.charged(now.With(on)), false))
		if err == nil && j.switches.Any() && covered[n].known {
			err = j.compare(j.charged(old), j.charged(now), false)
		}
		for _, off := range offs {
			if err == nil {
				err = j.compare(j.charged(old.With(on).With(off)), j.charged(now.With(on).With(off)), true)
			}
		}
		if err != nil {
			return j.views[0].blame(dep, err)
		}
	}
	return nil
}

func (j *joint) compare(old, now *eval.Module, off bool) error {
	var all []rekey.Rewritten
	for i, v := range j.views {
		before, errBefore := v.instancesBelow(old)
		if errBefore != nil && off {
			continue
		}
		after, errAfter := v.instancesBelow(now)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		all = append(all, rekey.Rewritten{Keying: j.groups[i].keying, Before: before, After: after})
	}
	return rekey.Verify(off, all...)
}

// checkChains follows each deployed object through the moved blocks as written.
func (d *draft) checkChains() error {
	for _, dep := range slices.Backward(d.deployments) {
		for _, o := range dep.objects {
			if !o.off && !d.after.moves.Apply(o.deployed).Equal(o.to) {
				return d.blame(dep, obstacle.New(obstacle.MoveChains, o.deployed, o.to))
			}
		}
	}
	return nil
}

// verifyObjects confirms that each deployed object goes to the instance that needs it. It adds to
// the outcome what a plan of the first deployment still does, because the user edited the elements.
func (d *draft) verifyObjects(outcome *Outcome, byHand bool) error {
	var rest plan.Audit
	for _, dep := range slices.Backward(d.deployments) {
		rest = plan.Audit{}
		if err := cmp.Or(d.checkWork(), d.verifyObjectsIn(dep, &rest, byHand)); err != nil {
			return d.blame(dep, err)
		}
	}
	for _, addr := range rest.Creates {
		outcome.Creates = append(outcome.Creates, addr.String())
	}
	for _, addr := range rest.Destroys {
		outcome.Destroys = append(outcome.Destroys, addr.String())
	}
	return nil
}

func (d *draft) verifyObjectsIn(dep *deployment, rest *plan.Audit, byHand bool) error {
	actual := d.actual(d.after, dep)
	root := d.charged(actual.With(d.switches.On(d.actual(d.before, dep))))
	after, errAfter := d.instancesBelow(root)
	written, errWritten := d.asWritten(dep)
	if err := cmp.Or(errAfter, errWritten); err != nil {
		return err
	}
	objects, stated := byBlock(dep.objects), byBlock(written)
	var shifted []shift
	for _, m := range after {
		for _, rep := range d.group {
			x, block := rep.Expand(m), m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()
			shifts := shiftsOf(objects[block], stated[block])
			if err := cmp.Or(d.checkArgumentsStay(x, shifts), d.checkVacated(x, objects[block], byHand)); err != nil {
				return err
			}
			if on, known := repeat.Exists(x.Block, m, actual); known && !on {
				continue // it has no objects here
			}
			if err := verifyElements(rest, dep, rep, x, objects[block], stated[block]); err != nil {
				return err
			}
			shifted = append(shifted, shifts...)
		}
	}
	return d.checkReadersStay(dep, root, shifted)
}

// verifyElements compares the deployed objects of one expansion with its instances. Elements that
// are made up prove nothing, but a default may be the real list, and so can show an edit.
func verifyElements(rest *plan.Audit, dep *deployment, rep *repeat.Repetition, x *eval.Expansion, deployed, written []object) error {
	if dep.madeUp() && !dep.likeDefault {
		return nil
	}
	candidates, quote := plan.NewCandidates(x), func(i int) string { return rekey.Quote(deployed[i].to.Last().Key) }
	if !dep.madeUp() {
		if i, key, found := candidates.Misplaced(keyed(deployed), rest); found {
			return obstacle.New(obstacle.Ambiguous, deployed[i].deployed, deployed[i].to.WithKey(key), quote(i))
		}
	}
	// By position an element that was edited would be updated, and by key it would be destroyed.
	if i, key, found := candidates.Edited(keyed(deployed), keyed(written)); found && rep.Reads {
		return obstacle.New(obstacle.KeyEdited, deployed[i].deployed, quote(i), rekey.Quote(key))
	}
	return nil
}

// checkVacated declines a move that starts at an address which is still in use. A script can
// order its moves so that each address is free in time.
func (d *draft) checkVacated(x *eval.Expansion, placed []object, byHand bool) error {
	used := map[addrs.Key]bool{}
	for _, instance := range x.Instances {
		used[instance.Key] = true
	}
	for _, o := range placed {
		if used[o.from.Last().Key] && !o.from.Equal(o.to) && !byHand {
			return obstacle.New(obstacle.OldKeyReused, o.from)
		}
	}
	for _, instance := range x.Instances {
		if !d.after.moves.Apply(instance.Address).Equal(instance.Address) {
			return obstacle.New(obstacle.MoveFromNewKey, instance.Address)
		}
	}
	return nil
}
