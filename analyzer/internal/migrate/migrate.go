// Package migrate rewrites blocks whose instances are told apart by position so
// that they have keys, and adds the moved blocks that keep every deployed object.
//
// Blocks are taken one group at a time, outer modules first, each on top of the
// result so far:
//
//  1. The shape of each block is read from its text, and a key is chosen from the
//     values of its elements.
//  2. The rewriter splices the blocks and every reference to them.
//  3. A deployment, which is a git revision or a state, says which element each
//     deployed instance stands for. That gives the moves.
//  4. The result is loaded afresh and compared with the original. This step takes
//     nothing from the rewriter on trust.
//
// Any doubt at any step declines the group, and leaves no trace in the files.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Options describe a run.
type Options struct {
	// Dir is the real name of the root module's directory.
	Dir   string
	Fence vfs.Fence
	// Addresses are the blocks to migrate. Without any, Reported chooses them.
	Addresses []string
	// Reported returns the findings of the count and for_each rules in modules.
	Reported func(dirs []string) *engine.Result
	// Installed returns a root's frames with the remote modules that are installed.
	// Their resources tell, in a state, which element a module instance stands for.
	Installed func(root *scope.Module) []*scope.Frame
	// Excluded reports whether the configuration excludes a file. Such a tfvars file
	// is no environment.
	Excluded func(name string) bool
	// Progress is called after each group.
	Progress func(done, total int)
	// Key holds the fields of --key.
	Key    []string
	Inputs []scope.Input
	// FromEnvironment names the variables that are set as TF_VAR_name.
	FromEnvironment []string
	// Base is the revision that is deployed. If it is empty, State is what is.
	Base  string
	State []state.Instance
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
	// Environments names the other tfvars files that the moves were checked against.
	Environments []string
	// OwnInputs is set if the run's own inputs were an environment too.
	OwnInputs bool
	Notes     []string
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
	MaxWork = 10_000_000
)

// What the work besides evaluation is worth in steps.
const (
	stepsPerByte   = 2
	stepsPerBlock  = 100
	stepsPerObject = 20
)

var errSpent = fmt.Errorf("the run is past its limit of %d groups or %d steps: run migrate again for the rest", MaxGroups, MaxWork)

// A run is the state that the groups share.
type run struct {
	Options
	result     Result
	deployment deployment
	repository *repository
	// current is disk with the groups so far migrated.
	disk, current *tree
	environments  []environment
	// wanted holds the blocks that were named or reported, by [blockID].
	// queued holds those that were added for sharing a collection.
	wanted, queued map[string]bool
	// keysApart holds the files with new keys whose moves are in another file.
	keysApart map[string]bool
	work      int
}

// Run works out a migration. An error means that the job could not be done at all.
func Run(ctx context.Context, opts Options) (*Result, error) {
	r := &run{Options: opts, queued: map[string]bool{}, keysApart: map[string]bool{}}
	original, err := loadTree(vfs.Disk{}, opts.Fence, opts.Dir)
	if err != nil {
		return nil, err
	}
	if len(original.root().Files) == 0 {
		return nil, errors.New("this directory holds no Terraform file: run migrate in a root module")
	}
	r.disk, r.current, r.repository = original, original, newRepository(ctx, opts.Dir, original)
	queue, err := r.targets()
	if err != nil {
		return nil, err
	}
	r.deployment = recorded(opts.State)
	if opts.Base != "" {
		history, err := openHistory(ctx, opts)
		if err != nil {
			return nil, fmt.Errorf("--base: %w", err)
		}
		defer history.close()
		r.deployment = history
	}
	r.environments = r.findEnvironments()

	seen := map[string]bool{}
	for tried := 0; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		if j := r.newJob(queue[0]); !seen[j.id(j.block)] {
			tried++
			queue = slices.Insert(queue, 1, r.attempt(j, seen, tried)...)
			r.Progress(tried, tried+len(queue)-1)
		}
	}
	r.result.Changes, r.result.Fence = r.changes(original, r.current), original.fence()
	return &r.result, ctx.Err()
}

// attempt migrates or declines one group, and returns the blocks that should come
// next because they share its collection.
func (r *run) attempt(j *job, seen map[string]bool, tried int) (sharers []target) {
	err := errSpent
	if tried <= MaxGroups && r.work <= MaxWork {
		err = j.migrate()
		r.work += stepsPerBlock * len(j.module.Blocks)
	}
	outcome := j.outcome
	for _, b := range j.blocks() {
		seen[j.id(b)] = true
		outcome.Addresses = append(outcome.Addresses, j.addresses(b)...)
	}
	for _, root := range j.roots {
		r.work += root.Steps()
	}

	switch {
	case obstacle.Is(err, obstacle.Keyed) && !j.target.named:
	case obstacle.Is(err, obstacle.Keyed):
		r.note("%s is keyed by name already", outcome.Addresses[0])
	case err != nil && j.target.optional:
		r.note("%s reads the same collection and stays as it is: %v", outcome.Addresses[0], err)
	case err != nil:
		r.decline(outcome.Addresses, err)
		r.adviseExclusion(err)
	default:
		r.result.Outcomes, r.current = append(r.result.Outcomes, outcome), j.after
		j.addNotes()
		j.noteKeysApart()
		for _, t := range j.sharers {
			r.queued[j.id(moves.Block(j.module, t.address.Last()))] = true
		}
		return j.sharers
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
