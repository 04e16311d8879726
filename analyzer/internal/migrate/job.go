package migrate

import (
	"errors"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A job is the attempt to migrate one group.
type job struct {
	*run
	target target
	// module holds block, and calls lists every chain of calls that leads to it.
	module *scope.Module
	block  *analyzer.Block
	calls  []addrs.Address

	// unmoved is after without the new moved blocks.
	before, unmoved, after *tree
	worlds                 []*world
	group                  repeat.Group
	keying                 *rekey.Keying
	outcome                Outcome
	sharers                []target
	// standIns holds the data sources whose lists are made up for want of a result.
	standIns map[string]bool
	// manual is why the moves cannot be written, if they cannot.
	manual string
	roots  []*eval.Module
	// switches are those of the trees in switched.
	switches repeat.Switches
	switched []*tree
}

func (r *run) newJob(t target) *job {
	frame, b := r.current.find(t.address)
	j := &job{run: r, target: t, module: frame.Module, block: b, before: r.current}
	for _, f := range r.current.framesOf(frame.Module.Dir) {
		j.calls = append(j.calls, moves.Path(f))
	}
	return j
}

// blockID is the same for a block through whichever call it is reached.
func blockID(m *scope.Module, b *analyzer.Block) string { return m.Dir + " " + b.Address() }

func (j *job) id(b *analyzer.Block) string { return blockID(j.module, b) }

// blocks returns the members, or the target alone if they are not known.
func (j *job) blocks() []*analyzer.Block {
	if j.group == nil {
		return []*analyzer.Block{j.block}
	}
	return j.group.Members()
}

// paths returns a block's address, without keys, through each chain of calls.
func (j *job) paths(b *analyzer.Block) []addrs.Address {
	paths := make([]addrs.Address, len(j.calls))
	for i, calls := range j.calls {
		paths[i] = calls.Child(addrs.StepOf(b, addrs.Key{}))
	}
	return paths
}

func (j *job) addresses(b *analyzer.Block) []string {
	var all []string
	for _, path := range j.paths(b) {
		all = append(all, path.String())
	}
	return all
}

// migrate fills in after and outcome, or says why the group is declined.
func (j *job) migrate() error {
	err := inTurn(j.checkBlock, j.checkCallers, j.chooseKey, j.checkMembers)
	if err != nil {
		return j.deployment.explain(err)
	}
	// Keys are best changed where they are made, but a module that shows its keys
	// needs the old ones still.
	if callers := rekey.CallerLoops(j.group, j.before.framesOf(j.module.Dir)); callers == nil || j.try(callers) != nil {
		err = j.try(nil)
	}
	if err != nil {
		return j.deployment.explain(err)
	}
	return j.checkMovesSupported()
}

func (j *job) try(callers []rekey.CallerLoop) error {
	return inTurn(func() error { return j.rewrite(callers) }, j.place, j.addMoves, j.verify)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// evaluate returns the instances of the job's module in a tree.
func (j *job) evaluate(t *tree, inputs []scope.Input, supply eval.Supply) ([]*eval.Module, error) {
	return j.instancesBelow(j.root(t, inputs, supply))
}

func (j *job) instancesBelow(root *eval.Module) ([]*eval.Module, error) {
	var all []*eval.Module
	for _, calls := range j.calls {
		instances, err := instancesAt(root, calls)
		if err != nil {
			return nil, err
		}
		all = append(all, instances...)
	}
	return all, nil
}

// root evaluates a tree at the run's expense, with the job's switches on.
func (j *job) root(t *tree, inputs []scope.Input, supply eval.Supply) *eval.Module {
	return j.charged(j.switchOn(t, t.evaluate(inputs, supply)))
}

// actual evaluates a tree with the switches as a world has them.
func (j *job) actual(t *tree, w *world) *eval.Module {
	return j.charged(t.evaluate(w.inputs, j.deployment.data(j, t, w.environment)))
}

func (j *job) charged(root *eval.Module) *eval.Module {
	j.roots = append(j.roots, root)
	return root
}

// spent reports whether the run's work is used up.
func (j *job) spent() bool {
	work := j.work
	for _, root := range j.roots {
		work += root.Steps()
	}
	return work > MaxWork
}

func (j *job) chooseKey() error {
	err := j.enterWorlds()
	if missing, ok := errors.AsType[*obstacle.Obstacle](err); ok && j.Base == "" && len(missing.DataSources) > 0 {
		j.standIns = map[string]bool{}
		for _, name := range missing.DataSources {
			j.standIns[name] = true
		}
		err = j.enterWorlds()
	}
	if err != nil {
		return err
	}
	var instances []*eval.Module
	for _, w := range j.worlds {
		instances = append(instances, w.instances...)
	}
	all := repeat.NewReader(j.module, instances)
	if j.group, err = all.GroupOf(j.block); err != nil {
		return err
	}
	for _, rep := range all.Kin(j.group.Reader()) {
		if rep.Reads && j.group.Member(rep.Block) == nil && !j.queued[j.id(rep.Block)] {
			j.sharers = append(j.sharers, target{address: j.paths(rep.Block)[0], optional: !j.wanted[j.id(rep.Block)]})
		}
	}
	if err = rekey.CheckPositional(j.group.Reader(), instances); err == nil {
		j.keying, err = rekey.Choose(j.group, instances, j.Key)
	}
	return err
}

// rewrite makes the new code, as yet without moves.
func (j *job) rewrite(callers []rekey.CallerLoop) error {
	edits, err := rekey.Rewrite(j.keying, callers)
	if err != nil {
		return err
	}
	const maxRounds = 10
	j.after = j.before
	for round := 0; len(edits) > 0 && round < maxRounds; round++ {
		previous := j.rewritten()
		if err := j.edit(edits); err != nil {
			return err
		}
		edits = rekey.DropUnused(previous, j.rewritten(), func(name string) bool { return len(testsNaming(j.module, name)) > 0 })
	}
	return nil
}

func (j *job) edit(edits []analyzer.Edit) error {
	if err := j.checkShared(edits); err != nil {
		return err
	}
	next, work, err := j.after.edited(edits)
	if j.work += work; err == nil {
		j.after = next
	}
	return err
}

// rewritten returns the job's module as it now stands.
func (j *job) rewritten() repeat.Source {
	return repeat.Source{Module: j.after.framesOf(j.module.Dir)[0].Module}
}
