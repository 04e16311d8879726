package migrate

import (
	"cmp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// verify is the safety net. It evaluates the rewritten tree from its text and
// confirms, in every deployment, that each value is as it was and that each deployed
// object stays with its element. Without moved, the states are to be changed by hand.
func (d *draft) verify(moved bool) (leftovers, error) {
	var rest leftovers
	if err := d.keying.CheckCycles(d.before.frames, d.after.frames); err != nil {
		return rest, err
	}
	for _, dep := range slices.Backward(d.deployments) {
		if d.spent() {
			return rest, errSpent
		}
		var err error
		if moved {
			err = d.checkChains(dep)
		}
		if err == nil {
			rest, err = d.verifyIn(dep)
		}
		if err != nil {
			return rest, d.blame(dep, err)
		}
	}
	return rest, nil
}

// leftovers are what a plan of a deployment still does, because the user edited the elements.
type leftovers struct{ creates, destroys []string }

// checkChains follows each deployed object through the moved blocks as written.
func (d *draft) checkChains(dep *deployment) error {
	for _, o := range dep.objects {
		if !o.off && !d.after.moves.Apply(o.deployed).Equal(o.to) {
			return obstacle.New(obstacle.MoveChains, o.deployed, o.to)
		}
	}
	return nil
}

// verifyIn compares the trees with the switches on, and as the deployment has them if that
// is known.
func (d *draft) verifyIn(dep *deployment) (leftovers, error) {
	old, now := d.actual(d.before, dep), d.actual(d.after, dep)
	on := d.switches.On(old)
	before, errBefore := d.instancesBelow(d.charged(old.With(on)))
	after, errAfter := d.instancesBelow(d.charged(now.With(on)))
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return leftovers{}, err
	}
	if err := rekey.Verify(rekey.Rewritten{Keying: d.keying, Before: before, After: after}); err != nil {
		return leftovers{}, err
	}
	if before, err := d.instancesBelow(old); err == nil && d.switches.Any() && d.group.Known(before) {
		after, err := d.instancesBelow(now)
		if err = cmp.Or(err, rekey.Verify(rekey.Rewritten{Keying: d.keying, Before: before, After: after})); err != nil {
			return leftovers{}, err
		}
	}
	return d.verifyObjects(dep, after, now)
}

// verifyObjects confirms that each deployed object goes to the instance that needs it.
func (d *draft) verifyObjects(dep *deployment, after []*eval.Module, actual *eval.Module) (leftovers, error) {
	var rest leftovers
	written, err := d.asWritten(dep)
	if err != nil {
		return leftovers{}, err
	}
	objects, stated := byBlock(dep.objects), byBlock(written)
	for _, m := range after {
		for _, rep := range d.group {
			x, block := rep.Expand(m), m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()
			if err := cmp.Or(d.checkSlots(objects[block], stated[block]), d.checkVacated(x, objects[block])); err != nil {
				return leftovers{}, err
			}
			if on, known := repeat.Exists(x.Block, m, actual); known && !on {
				continue // it has no objects here
			}
			if err := rest.verifyElements(dep, rep, x, objects[block], stated[block]); err != nil {
				return leftovers{}, err
			}
		}
	}
	return rest, nil
}

// verifyElements compares the deployed objects of one expansion with its instances. Elements that
// are made up prove nothing, but a default may be the real list, and so can show an edit.
func (rest *leftovers) verifyElements(dep *deployment, rep *repeat.Repetition, x *eval.Expansion, deployed, written []object) error {
	madeUp := len(dep.standIns) > 0
	if madeUp && !dep.likeDefault {
		return nil
	}
	r := plan.NewCandidates(x)
	if !madeUp {
		if err := rest.add(r, x, deployed); err != nil {
			return err
		}
	}
	if !rep.Reads {
		return nil
	}
	return checkEdited(r, deployed, written)
}

// checkVacated declines a move that starts at an address which is still in use.
func (d *draft) checkVacated(x *eval.Expansion, placed []object) error {
	used := map[addrs.Key]bool{}
	for _, instance := range x.Instances {
		used[instance.Key] = true
		if !d.after.moves.Apply(instance.Address).Equal(instance.Address) {
			return obstacle.New(obstacle.MoveFromNewKey, instance.Address)
		}
	}
	for _, o := range placed {
		if used[o.from.Last().Key] && !o.from.Equal(o.to) {
			return obstacle.New(obstacle.OldKeyReused, o.from)
		}
	}
	return nil
}

// add takes in one expansion. It fails if a deployed object is exactly what one instance needs
// and is given to another, or destroyed. It goes by arguments alone, never by keys.
func (rest *leftovers) add(r *plan.Candidates, x *eval.Expansion, placed []object) error {
	fits := func(o object) bool { return slices.Contains(r.Like(o.facts), o.to.Last().Key) }
	filled, satisfied := map[addrs.Key]bool{}, map[addrs.Key]bool{}
	for _, o := range placed {
		filled[o.to.Last().Key], satisfied[o.to.Last().Key] = true, fits(o)
	}
	for _, o := range placed {
		if r.Facts[o.to.Last().Key] == nil {
			rest.destroys = append(rest.destroys, o.to.String())
		}
		// One that stays and only came to resemble another was edited.
		if kept := r.Facts[o.to.Last().Key] != nil; satisfied[o.to.Last().Key] || (kept && len(r.Like(o.facts)) > 1) {
			continue
		}
		for _, key := range r.Like(o.facts) {
			if !satisfied[key] {
				return obstacle.New(obstacle.Ambiguous,
					o.deployed, o.to.WithKey(key), rekey.Quote(o.to.Last().Key))
			}
		}
	}
	for _, instance := range x.Instances {
		if !filled[instance.Key] {
			rest.creates = append(rest.creates, instance.Address.String())
		}
	}
	return nil
}
