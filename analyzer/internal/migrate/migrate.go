// Package migrate rewrites blocks whose instances are told apart by position so
// that they have keys, and adds the moved blocks that keep every deployed object.
//
// Blocks are taken one group at a time, outer modules first, each on top of the
// result so far:
//
//  1. How each block repeats is read from its text, and a key is chosen from the
//     values of its elements.
//  2. The rewriter splices the blocks and every reference to them.
//  3. For each deployment that uses the module, a git revision or a state says which
//     element each deployed instance stands for. That gives the moves of each root.
//  4. The result is loaded afresh and compared with the original. This step takes
//     nothing from the rewriter on trust.
//
// Unless the user vouches for them, the defaults of root variables are unknown throughout.
// Any doubt at any step declines the group, and leaves no trace in the files.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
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
	// Progress, if set, is called after each group.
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
}

// The limits on one run. The groups that are left when one is reached are declined.
const (
	// MaxGroups bounds the groups that are tried.
	MaxGroups = 500
	// MaxWork bounds the work, counted in evaluation steps.
	MaxWork = 30_000_000
)

// What the work besides evaluation is worth in steps.
const (
	bytesPerStep   = 2
	stepsPerBlock  = 10
	stepsPerObject = 20
)

var errSpent = obstacle.New(obstacle.TooMuchWork, MaxGroups, MaxWork)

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
	// current is disk with the groups so far migrated.
	disk, current *tree
	// wanted holds the blocks that were named or reported, by [blockID].
	// queued holds those that were added for sharing a collection.
	wanted, queued map[string]bool
	// keysApart holds the files with new keys whose moves are in another file.
	keysApart map[string]bool
	work      int
}

// Run works out a migration. An error means that the job could not be done at all.
func Run(ctx context.Context, opts Options) (*Result, error) {
	r := &run{Options: opts, queued: map[string]bool{}, keysApart: map[string]bool{}, localStates: map[string]*stateFile{}, candidates: map[string][]deployment{}}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	queue, err := r.targets()
	if err != nil {
		return nil, err
	}
	if opts.Base != "" {
		if r.history, err = r.openHistory(ctx); err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
		defer closeAll(r.history.revisions())
	}

	seen := map[string]bool{}
	for tried := 0; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		j := r.newJob(queue[0])
		if seen[j.id(j.block)] {
			continue
		}
		tried++
		queue = slices.Insert(queue, 1, r.attempt(j, seen, tried)...)
		if r.Progress != nil {
			r.Progress(tried, tried+len(queue)-1)
		}
	}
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
	if r.disk, err = newVersion(r.Loader.FS, r.Loader.Fence, r.tool).at(root); err != nil {
		return err
	}
	if r.current = r.disk; len(r.disk.root().Files) == 0 {
		return errors.New("this directory holds no Terraform file: run migrate in a root module")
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

// attempt migrates or declines one group, and returns the blocks that should come
// next because they share its collection.
func (r *run) attempt(j *job, seen map[string]bool, tried int) (sharers []target) {
	var m *migration
	err := errSpent
	if tried <= MaxGroups && r.work <= MaxWork {
		m, err = migrateGroup(j)
		r.work += stepsPerBlock * len(j.module.Blocks)
	}
	var outcome Outcome
	if err == nil {
		outcome = m.outcome
	}
	for _, b := range j.blocks() {
		seen[j.id(b)] = true
		outcome.Addresses = append(outcome.Addresses, j.addresses(b)...)
	}
	r.work += j.evaluated()

	switch {
	case obstacle.Is(err, obstacle.Keyed) && !j.target.named:
	case obstacle.Is(err, obstacle.Keyed):
		r.note("%s is keyed by name already", outcome.Addresses[0])
	case err != nil && j.target.optional:
		r.note("%s reads the same collection and stays as it is: %v", outcome.Addresses[0], err)
	case err != nil:
		r.decline(outcome.Addresses, err)
		j.adviseDeclaring(err)
	default:
		r.result.Outcomes, r.current = append(r.result.Outcomes, outcome), m.after
		j.addNotes(m)
		j.noteKeysApart()
		return j.sharers()
	}
	return nil
}

// decline records a reason once for all the blocks in a row that have it.
func (r *run) decline(addresses []string, reason error) {
	_, manual := errors.AsType[*ManualError](reason)
	if n := len(r.result.Outcomes) - 1; n >= 0 && !manual && fmt.Sprint(r.result.Outcomes[n].Declined) == reason.Error() {
		r.result.Outcomes[n].Addresses = append(r.result.Outcomes[n].Addresses, addresses...)
		return
	}
	r.result.Outcomes = append(r.result.Outcomes, Outcome{Addresses: addresses, Declined: reason})
}

func (r *run) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notes, text) {
		r.result.Notes = append(r.result.Notes, text)
	}
}

// rel names a file or directory as the user would.
func (r *run) rel(name string) string { return vfs.Rel(r.Dir, name) }
