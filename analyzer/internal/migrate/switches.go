package migrate

import (
	"maps"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// placeSwitchedOff marks the objects of the members that are off in a deployment. A state
// says nothing of one that is or may be off, so that needs those of the revision.
func (d *draft) placeSwitchedOff(dep *deployment) error {
	if !d.switches.Any() {
		return nil
	}
	actual := d.actual(d.before, dep)
	placed := byBlock(dep.objects)
	dep.silent = nil
	revised := sync.OnceValues(func() ([]object, error) {
		if d.history == nil {
			return d.asWritten(dep)
		}
		return d.history.place(d, dep)
	})
	off, unsure := map[string]bool{}, map[string]bool{}
	for _, m := range dep.instances {
		for _, rep := range d.group {
			block := m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()
			on, known := repeat.Exists(rep.Block, m, actual)
			if err := d.checkSwitchedOn(rep, m, m.Counterpart(actual)); err != nil {
				return d.group.Blame(rep, err)
			}
			off[block] = known && !on
			unsure[block] = !known && !dep.hasState()
			if on || !dep.hasState() || len(placed[block]) > 0 {
				continue
			}
			// The state shows that it is off, whatever the inputs leave open.
			off[block] = true
			// The code can stand in for the revision only if no unseen input switches it on.
			vouched := known && dep.defaults
			if (d.history == nil && !vouched) || dep.madeUp() {
				dep.silent = append(dep.silent, block)
				continue
			}
			others, err := revised()
			if err != nil {
				return err
			}
			dep.objects = append(dep.objects, byBlock(others)[block]...)
		}
	}
	for i, o := range dep.objects {
		block := o.to.WithKey(addrs.Key{}).String()
		dep.objects[i].off, dep.objects[i].unsure = off[block], unsure[block]
	}
	return d.checkSwitchesOnlySwitch(dep, actual)
}

// checkHeard declines a block that no state has an instance of, and that may be on elsewhere.
func (v *view) checkHeard() error {
	placed := map[string]bool{}
	var silent []string
	for _, dep := range v.deployments {
		silent = append(silent, dep.silent...)
		for block := range byBlock(dep.objects) {
			placed[block] = true
		}
	}
	if i := slices.IndexFunc(silent, func(block string) bool { return !placed[block] }); i >= 0 {
		return obstacle.New(obstacle.NoObjects, silent[i])
	}
	return nil
}

// checkSwitchedOn declines where turning the switches on leaves a member off.
func (d *draft) checkSwitchedOn(rep *repeat.Repetition, switched, actual *eval.Module) error {
	if actual != nil && actual.Expand(rep.Block).Value.WhollySensitive() {
		return obstacle.New(obstacle.SensitiveSwitch, rep.Argument.Name)
	}
	keys, err := d.keying.KeysIn(rep, switched)
	if err == nil && len(keys) > 0 && len(switched.Expand(rep.Block).Instances) == 0 {
		return obstacle.New(obstacle.NeverOn)
	}
	return err
}

// checkSwitchesOnlySwitch declines where a member that is on anyway has other instances than with
// all the switches on. One that the deployment leaves open may be off there.
func (d *draft) checkSwitchesOnlySwitch(dep *deployment, actual *eval.Module) error {
	on := d.switchedOn(d.before, dep, d.data(d.before, dep))
	roots := []*eval.Module{actual}
	if instances, err := d.instancesBelow(actual); err != nil || !d.group.Known(instances) {
		roots = nil
		allOff := on
		for _, off := range repeat.Off(&d.switches) {
			if dep.evidence == d.history && !d.history.sameWithSwitchOff(d.view, dep, off) {
				return obstacle.New(obstacle.SwitchSelects, d.group.Reader().Name())
			}
			roots, allOff = append(roots, d.charged(on.With(off))), allOff.With(off)
		}
		roots = append(roots, d.charged(allOff))
	}
	for _, root := range roots {
		instances, err := d.instancesBelow(root)
		if err != nil {
			return err
		}
		for _, m := range instances {
			for _, rep := range d.group {
				if x := m.Expand(rep.Block); (!x.Known || len(x.Instances) > 0) && !d.sameKeys(rep, m, m.Counterpart(on)) {
					return d.group.Blame(rep, obstacle.New(obstacle.SwitchSelects, rep.Name()))
				}
			}
		}
	}
	return nil
}

func (d *draft) sameKeys(rep *repeat.Repetition, a, b *eval.Module) bool {
	if b == nil {
		return false
	}
	inA, errA := d.keying.KeysIn(rep, a)
	inB, errB := d.keying.KeysIn(rep, b)
	return errA == nil && errB == nil && maps.Equal(inA, inB)
}

// sameWithSwitchOff reports whether the deployed revision, with a switch off, has only instances
// that it also has with it on, and for the same elements.
func (h *history) sameWithSwitchOff(v *view, dep *deployment, off eval.Override) bool {
	all, _ := h.instances(v, h.deployed, dep) // they have been placed
	some, err := h.instances(v, h.deployed, dep, off)
	var ids value.Identifier
	elements := map[string]*value.Value{}
	for _, instance := range all {
		elements[instance.Address.String()] = instance.element
	}
	return err == nil && !slices.ContainsFunc(some, func(instance revisionInstance) bool {
		element, found := elements[instance.Address.String()]
		return !found || (element != nil && instance.element != nil && ids.ID(element) != ids.ID(instance.element))
	})
}
