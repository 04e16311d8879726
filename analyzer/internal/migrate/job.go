package migrate

import (
	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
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
	// peers are this job and one for each other root that uses the module. They share the
	// group and its key, and each has its own trees, calls and worlds.
	peers []*job
	// candidates are the worlds before any is entered.
	candidates []world
	// manual is why the moves cannot be written, if they cannot.
	manual string
	roots  []*eval.Module
	// switches are those of the trees in switched.
	switches repeat.Switches
	switched []*tree
	// silent holds the blocks that are off in a state, with nothing else to place them.
	silent []string
}

func (r *run) newJob(t target) *job {
	frame, b := r.current.find(t.address)
	j := r.jobIn(r.current, frame.Module, b)
	j.target, j.peers = t, []*job{j}
	return j
}

func (r *run) jobIn(t *tree, m *scope.Module, b *analyzer.Block) *job {
	j := &job{run: r, module: m, block: b, before: t}
	for _, f := range t.framesOf(m.Dir) {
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
	err := inTurn(j.checkBlock, j.findPeers, j.inEach((*job).enterWorlds), j.chooseKey, j.inEach((*job).checkMembers))
	if err != nil {
		return err
	}
	var frames []*scope.Frame
	for _, peer := range j.peers {
		frames = append(frames, peer.before.framesOf(j.module.Dir)...)
	}
	// Keys are best changed where they are made, but a module that shows its keys
	// needs the old ones still.
	if callers := rekey.CallerLoops(j.group, frames); callers == nil || j.try(callers) != nil {
		err = j.try(nil)
	}
	if err != nil {
		return err
	}
	return j.checkMovesSupported()
}

func (j *job) try(callers []rekey.CallerLoop) error {
	rewrite := func() error { return j.rewrite(callers) }
	return inTurn(rewrite, j.inEach((*job).place), j.inEach((*job).addMoves), j.inEach((*job).verify))
}

// inEach returns a step that takes one in every root.
func (j *job) inEach(step func(*job) error) func() error {
	return func() error {
		for _, peer := range j.peers {
			if err := step(peer); err != nil {
				return err
			}
		}
		return nil
	}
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
func (j *job) evaluate(t *tree, w *world, supply eval.Supply) ([]*eval.Module, error) {
	return j.instancesBelow(j.root(t, w, supply))
}

func (j *job) instancesBelow(root *eval.Module) ([]*eval.Module, error) {
	var all []*eval.Module
	for _, calls := range j.calls {
		instances, err := repeat.InstancesAt(root, calls)
		if err != nil {
			return nil, err
		}
		all = append(all, instances...)
	}
	return all, nil
}

// root evaluates a tree at the run's expense, with the job's switches on.
func (j *job) root(t *tree, w *world, supply eval.Supply) *eval.Module {
	return j.charged(j.switchOn(t, t.evaluate(w, supply)))
}

// actual evaluates a tree with the switches as a world has them.
func (j *job) actual(t *tree, w *world) *eval.Module {
	return j.charged(t.evaluate(w, j.data(t, w)))
}

func (j *job) charged(root *eval.Module) *eval.Module {
	j.roots = append(j.roots, root)
	return root
}

// spent reports whether the run's work is used up.
func (j *job) spent() bool { return j.work+j.evaluated() > MaxWork }

// evaluated returns the steps that the job and its peers have taken.
func (j *job) evaluated() int {
	work := 0
	for _, peer := range j.peers {
		for _, root := range peer.roots {
			work += root.Steps()
		}
	}
	return work
}

func (j *job) chooseKey() error {
	var instances []*eval.Module
	invented := false
	for _, peer := range j.peers {
		for _, w := range peer.worlds {
			instances, invented = append(instances, w.instances...), invented || len(w.standIns) > 0
		}
	}
	var err error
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
		j.keying, err = rekey.Choose(j.group, instances, j.Key, invented)
	}
	for _, peer := range j.peers {
		peer.group, peer.keying = j.group, j.keying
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
	for _, peer := range j.peers {
		peer.after = peer.before
	}
	for round := 0; len(edits) > 0 && round < maxRounds; round++ {
		previous := j.rewritten()
		if err := j.edit(edits); err != nil {
			return err
		}
		edits = rekey.DropUnused(previous, j.rewritten(), func(name string) bool { return len(testsNaming(j.module, name)) > 0 })
	}
	j.unmoved = j.after
	return nil
}

func (j *job) edit(edits []analyzer.Edit) error {
	if err := j.checkShared(edits); err != nil {
		return err
	}
	next, work, err := j.after.edited(edits)
	j.work += work
	if err != nil {
		return err
	}
	for _, peer := range j.peers {
		if peer.after, err = next.at(peer.before.root().Dir); err != nil {
			return err
		}
	}
	return nil
}

// rewritten returns the job's module as it now stands.
func (j *job) rewritten() repeat.Source {
	return repeat.Source{Module: j.after.framesOf(j.module.Dir)[0].Module}
}
