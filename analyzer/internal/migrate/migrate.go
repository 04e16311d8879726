// Package migrate rewrites blocks whose instances are told apart by position so
// that they have keys, and adds the moved blocks that keep every deployed object.
//
// Each group of blocks goes through stages, and each stage has a type:
//
//  1. A [site] is the group's module with every root that uses it.
//  2. A [view] evaluates the group in each deployment of one such root.
//  3. A [group] has a key that suits all its views, and the edits for that key.
//  4. A [batch] is the groups whose edits leave each other alone. They are made at once.
//  5. A [draft] is a view with the new code. A git revision or a state gives its deployed
//     objects, and package plan says which instance each stands for. That gives the moves.
//  6. The result is loaded afresh and compared with the original. This step takes
//     nothing from the rewriter on trust.
//
// Outer modules come first, and each batch builds on those before it.
//
// Unless the user vouches for them, the defaults of root variables are unknown throughout.
// Any doubt at any step declines the group, and leaves no trace in the files.
package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Options describe a run.
type Options struct {
	// Dir is the real name of the directory where the root module is applied.
	Dir string
	// Loader reads the files to migrate, and Config reads the same. Unsaved names those of them
	// that differ from the disk.
	Loader  *scope.Loader
	Config  *config.Set
	Unsaved []string
	// Addresses are the blocks to migrate. Without any, Reported chooses them.
	Addresses []string
	// Reported returns the findings of the count and for_each rules in modules.
	Reported func(dirs []string) *engine.Result
	// Progress, if set, is called as the blocks are taken.
	Progress func(done, total int)
	// Key holds the fields of --key.
	Key []string

	// Inputs and Workspace are those of the deployment that the user has in mind.
	Inputs    []scope.Input
	Workspace string
	// FromEnvironment names the variables that are set as TF_VAR_name.
	FromEnvironment []string
	// ShellFlags names a TF_CLI_ARGS variable that passes -var or -var-file, if one does.
	ShellFlags string
	// AssumeDefaults is the user's word that no input comes from elsewhere.
	AssumeDefaults bool
	// Base, unless it is empty, is the revision that the deployments without one of States have.
	Base   string
	States []State
	// Flags are the flags of the run as they would be typed again, for a message.
	Flags string
}

// A Result is what a run would do. Nothing has been written.
type Result struct {
	Outcomes []Outcome
	// Changes are in the order in which they should be written.
	Changes []edit.Change
	// Fence allows the files of Changes.
	Fence vfs.Fence
	// Evidence says what the moves rest on, for each deployment.
	Evidence []Evidence
	Notes    []string
	// Handover is set if some groups were declined only because moved blocks cannot serve them.
	Handover *Handover
}

// Evidence is what was taken to be deployed in one deployment.
type Evidence struct {
	Deployment string
	// Own is set for the one that the run's own directory and flags make.
	Own bool
	// State is the file of its state, or "" for the revision.
	State string
}

// An Outcome is what became of one group of blocks.
type Outcome struct {
	Addresses []string
	// Declined is the reason for which the group was left untouched, or nil.
	Declined error

	// Key says what the instances are now keyed by.
	Key string
	// Deployed counts the deployed instances, and Moves the new moved blocks.
	Deployed, Moves int
	// Creates and Destroys are the instances of the elements that were added to
	// and removed from the collection since it was deployed.
	Creates, Destroys []string

	// rank is that of the group's target.
	rank int
}

// maxWork bounds the work of one run, counted in evaluation steps. The groups that are left
// when it is reached are declined.
const maxWork = 30_000_000

// What the work besides evaluation is worth in steps.
const (
	bytesPerStep   = 2
	stepsPerObject = 20
)

var errSpent = obstacle.New(obstacle.TooMuchWork, maxWork)

// A run is the state that the groups share.
type run struct {
	Options
	result   Result
	snapshot *deploy.Snapshot
	// own are the deployments of the root module that the run is about.
	own []*deploy.Deployment
	// history is nil without a revision. unplaced is why a state has no deployment, if one has none.
	history     *history
	states      map[*deploy.Deployment]*stateFile
	unplaced    error
	localStates map[string]*stateFile
	// candidates holds the deployments of each root module.
	candidates map[string][]deployment
	// holders holds the modules that have each edited file.
	holders map[string][]string
	// current is disk with the groups so far migrated.
	disk, current *tree
	// settled holds the blocks that have an outcome, and queued those that were ever targets.
	settled, queued map[blockID]bool
	// keysInModule holds the targets whose keys could not be changed in the callers.
	keysInModule map[blockID]bool
	// sharers wait to be migrated, and manual holds the groups that moved blocks cannot serve.
	sharers []target
	manual  []*group
	// keysApart holds the files with new keys whose moves are in another file.
	keysApart map[string]bool
	// work is what was done so far, but for the evaluations in open.
	work int
	open []*eval.Module
}

// Run works out a migration. An error means that the job could not be done at all.
func Run(ctx context.Context, opts Options) (*Result, error) {
	r := &run{
		Options: opts, settled: map[blockID]bool{}, queued: map[blockID]bool{}, keysInModule: map[blockID]bool{}, keysApart: map[string]bool{},
		localStates: map[string]*stateFile{}, candidates: map[string][]deployment{}, holders: map[string][]string{},
	}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	queue, err := r.targets()
	if err != nil {
		return nil, err
	}
	if opts.Base != "" {
		r.history, err = r.openHistory(ctx)
		if err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
		defer closeAll(r.history.revisions())
	}

	for len(queue) > 0 {
		deeper := slices.IndexFunc(queue, func(t target) bool { return len(t.address) > len(queue[0].address) })
		if deeper < 0 {
			deeper = len(queue)
		}
		r.settle(ctx, queue[:deeper], false)
		queue, r.sharers = append(r.sharers, queue[deeper:]...), nil
	}
	r.handOver(ctx)
	r.result.Outcomes = inOrder(r.result.Outcomes)
	if r.history != nil && r.history.failure() != nil {
		return nil, fmt.Errorf("--base: %w", r.history.failure())
	}
	r.result.Changes, r.result.Fence = r.changes(r.disk, r.current), r.disk.fence()
	return &r.result, ctx.Err()
}

// load reads the root module and finds its deployments.
func (r *run) load(ctx context.Context) error {
	r.snapshot = deploy.NewSnapshot(ctx, deploy.Options{
		Loader: r.Loader, Config: r.Config, Top: deploy.Top(r.Loader, r.Dir), Inputs: map[string][]scope.Input{r.Dir: r.Inputs}, Workspace: r.Workspace,
		Rewriting: true, AssumeDefaults: r.AssumeDefaults,
	})
	if err := r.snapshot.CheckConfig(); err != nil {
		return err
	}
	root, err := r.findOwn()
	if err != nil {
		return err
	}
	r.disk, err = newVersion(r.Loader.FS, r.Loader.Fence, r.tool).at(root)
	if err != nil {
		return err
	}
	r.current = r.disk
	if len(r.disk.root().Files) == 0 {
		return obstacle.New(obstacle.NoModule)
	}
	return r.allotStates()
}

// tool returns the tool that applies a root module.
func (r *run) tool(root string) deploy.Tool {
	if using := firstOf(r.snapshot.Of(root), r.own); len(using) > 0 {
		return using[0].Tool
	}
	return deploy.Terraform
}

// settle gives each of some targets an outcome, in as few batches as it can. A group that fails
// beside others that pass is tried again on top of those. A failure that is nobody's is found
// by halving the batch.
func (r *run) settle(ctx context.Context, targets []target, byHand bool) {
	for ctx.Err() == nil && r.result.Handover == nil {
		targets = slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return r.settled[t.id] })
		if len(targets) == 0 {
			return
		}
		b := r.gather(ctx, targets, byHand)
		switch after, err := b.migrate(); {
		case err != nil:
			half := len(b.groups) / 2
			r.settle(ctx, targetsOf(b.groups[:half]), byHand)
			r.settle(ctx, targetsOf(b.groups[half:]), byHand)
		case len(b.groups) == 0:
			for _, g := range b.failed {
				r.fail(g, byHand)
			}
		case byHand:
			r.result.Handover = b.handover(after)
		default:
			r.current = after
			b.record()
		}
	}
}

func targetsOf(groups []*group) []target {
	all := make([]target, len(groups))
	for i, g := range groups {
		all[i] = g.target
	}
	return all
}

// fail deals with a group that cannot be migrated as it was tried.
func (r *run) fail(g *group, byHand bool) {
	manual := obstacle.Is(g.err, obstacle.TwoKeys, obstacle.TwoPositions, obstacle.BeforeMoved, obstacle.OldKeyReused, obstacle.MoveChains)
	if g.inCallers && !manual {
		r.keysInModule[g.target.id] = true // a module that shows its keys needs the old ones still
		return
	}
	g.markSettled(true)
	if !manual || byHand || g.target.optional {
		g.decline()
	} else if dep := g.unclearDeployment(); dep != nil {
		g.decline()
		r.note("no state mv script is given, since the objects of %s depend on which var files go with it: declare that, or give its --state", dep.name())
	} else {
		r.manual = append(r.manual, g)
	}
}

// inOrder sorts outcomes as their blocks were given, and has a reason once for all the blocks in
// a row that share it.
func inOrder(outcomes []Outcome) []Outcome {
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return a.rank - b.rank })
	var all []Outcome
	for _, o := range outcomes {
		if n := len(all) - 1; n >= 0 && o.Declined != nil && fmt.Sprint(all[n].Declined) == o.Declined.Error() {
			all[n].Addresses = append(all[n].Addresses, o.Addresses...)
		} else {
			all = append(all, o)
		}
	}
	return all
}

// charged has the run pay for what a root evaluates.
func (r *run) charged(root *eval.Module) *eval.Module {
	r.open = append(r.open, root)
	return root
}

// checkWork fails once the run's work is used up.
func (r *run) checkWork() error {
	for _, root := range r.open {
		r.work += root.Steps()
	}
	r.open = nil
	if r.work > maxWork {
		return errSpent
	}
	return nil
}

func (r *run) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notes, text) {
		r.result.Notes = append(r.result.Notes, text)
	}
}

// rel names a file or directory as the user would.
func (r *run) rel(name string) string { return vfs.Rel(r.Dir, name) }
