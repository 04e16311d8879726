package migrate

import (
	"maps"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// Another deployment may have a switch on that these have off, so a job evaluates its
// module with every switch on, and writes the moves of that.

// switchOn returns a fresh instance of a tree's root with the job's switches on.
func (j *job) switchOn(t *tree, root *eval.Module) *eval.Module {
	if !slices.Contains(j.switched, t) {
		j.switched = append(j.switched, t)
		j.addSwitches(t)
	}
	if !j.switches.Any() {
		return root
	}
	return root.With(j.switches.On(root))
}

// addSwitches takes in the switches of the blocks in a tree that are, or become, members.
func (j *job) addSwitches(t *tree) {
	members := []*analyzer.Block{j.block}
	if g, err := repeat.NewReader(j.module, nil).GroupOf(j.block); err == nil {
		members = g.Members()
	}
	isMember := func(addr addrs.Address) bool {
		_, b := j.before.find(addr)
		return slices.Contains(members, b)
	}
	for _, frame := range t.frames {
		for _, b := range frame.Module.Blocks {
			if repeat.Repeated(b) && slices.ContainsFunc(j.before.moves.Destinations(blockAddress(frame, b)), isMember) {
				j.switches.Add(frame, b)
			}
		}
	}
}

func blockAddress(frame *scope.Frame, b *analyzer.Block) addrs.Address {
	return moves.Path(frame).Child(addrs.StepOf(b, addrs.Key{}))
}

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
	off := map[string]bool{}
	for _, m := range dep.instances {
		for _, rep := range d.group {
			block := m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()
			on, known := repeat.Exists(rep.Block, m, actual)
			if err := d.checkSwitchedOn(rep, m, m.Counterpart(actual), on); err != nil {
				return d.group.Blame(rep, err)
			}
			off[block] = known && !on
			if _, fromState := dep.evidence.(*stateFile); on || !fromState || len(placed[block]) > 0 {
				continue
			}
			// The state shows that it is off, whatever the inputs leave open.
			off[block] = true
			// The code can stand in for the revision only if no unseen input switches it on.
			vouched := known && dep.defaults
			if (d.history == nil && !vouched) || len(dep.standIns) > 0 {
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
		dep.objects[i].off = off[o.to.WithKey(addrs.Key{}).String()]
	}
	return nil
}

// checkHeard declines a block that no state has an instance of, and that may be on elsewhere.
func (j *job) checkHeard() error {
	placed := map[string]bool{}
	var silent []string
	for _, dep := range j.deployments {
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

// checkSwitchedOn declines where turning the switches on leaves a member off, or gives
// one that is on anyway other elements.
func (d *draft) checkSwitchedOn(rep *repeat.Repetition, switched, actual *eval.Module, on bool) error {
	if actual != nil && actual.Expand(rep.Block).Value.WhollySensitive() {
		return obstacle.New(obstacle.SensitiveSwitch, rep.Argument.Name)
	}
	keys, err := d.keying.KeysIn(rep, switched)
	if err != nil {
		return err
	}
	if len(keys) > 0 && len(switched.Expand(rep.Block).Instances) == 0 {
		return obstacle.New(obstacle.NeverOn)
	}
	if on {
		if own, err := d.keying.KeysIn(rep, actual); err != nil || !maps.Equal(own, keys) {
			return obstacle.New(obstacle.SwitchSelects, rep.Name())
		}
	}
	return nil
}

// byBlock sorts objects by their new address without its last key.
func byBlock(all []object) map[string][]object {
	sorted := map[string][]object{}
	for _, o := range all {
		block := o.to.WithKey(addrs.Key{}).String()
		sorted[block] = append(sorted[block], o)
	}
	return sorted
}
