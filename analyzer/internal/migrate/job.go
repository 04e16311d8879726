package migrate

import (
	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A job is one group's module as one root sees it before the rewrite.
type job struct {
	*run
	target target
	// module holds block, and calls lists every chain of calls that leads to it.
	module *scope.Module
	block  *analyzer.Block
	calls  []addrs.Address
	before *tree
	// peers are this job and one for each other root that uses the module.
	peers []*job
	// candidates are the root's deployments, and deployments those that bear on the block.
	candidates  []deployment
	deployments []*deployment
	// group is nil until the deployments have been entered.
	group repeat.Group

	// roots are the evaluations so far, and switches those of the trees in switched.
	roots    []*eval.Module
	switches repeat.Switches
	switched []*tree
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

// evaluate returns the instances of the job's module in a tree.
func (j *job) evaluate(t *tree, dep *deployment, supply eval.Supply) ([]*eval.Module, error) {
	return j.instancesBelow(j.root(t, dep, supply))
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
func (j *job) root(t *tree, dep *deployment, supply eval.Supply) *eval.Module {
	return j.charged(j.switchOn(t, t.evaluate(dep, supply)))
}

// actual evaluates a tree with the switches as a deployment has them.
func (j *job) actual(t *tree, dep *deployment) *eval.Module {
	return j.charged(t.evaluate(dep, j.data(t, dep)))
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
