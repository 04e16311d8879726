// Package engine runs rules over modules.
//
// Each worker takes one module, runs every rule on it alone and again in the frame
// of each local call, and keeps only the findings. A module's findings therefore
// depend on nothing but the module, what it calls and reads, and its inputs. Only its
// suggestions also depend on the checked modules that call it.
package engine

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/ignore"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// Options describe a run.
type Options struct {
	Loader *scope.Loader
	// Rules are all that the user may name, whether or not Config enables them.
	Rules []*analyzer.Rule
	// Config, if set, chooses the rules, severities and exclusions of each module.
	Config *config.Set
	// Inputs, if set, returns the flags that give values to the module in dir.
	Inputs func(dir string) []scope.Input
	// Progress, if set, is called after each module, from any goroutine.
	Progress func(done, total int)
	// Spent, if set, reports whether an earlier change added a comment, which then no longer
	// counts for the rules of a change. It may be called from any goroutine.
	Spent func(*ignore.Comment) bool
	// Branch, if set, returns the revision that changes are merged into, for a hint, or "".
	Branch func() string
	// Terse, if set, says which findings need no hint or suggestion that is costly to work out.
	Terse func(Finding) bool
	// Jobs is the number of workers. Zero means one for each processor.
	Jobs int
}

// A run holds what the workers of one Check share.
type run struct {
	Options
	checked map[string]bool
	alone   memo.Map[aloneKey, map[findingKey]bool]
	ignores *ignores
	calls   calls
	// callers holds those that each module's suggestions must suit.
	callers map[string][]string
}

func newRun(opts Options) *run {
	r := &run{Options: opts}
	r.ignores = &ignores{lapsed: r.lapsed}
	return r
}

// Check checks the modules in dirs, which are vfs names. If ctx ends first, the
// result is partial and its errors say so.
func Check(ctx context.Context, opts Options, dirs []string) *Result {
	r := newRun(opts)
	result := r.check(ctx, dirs)
	r.dropUsedByCallers(ctx, result)
	r.consultCallers(ctx, result)
	return result
}

func (r *run) check(ctx context.Context, dirs []string) *Result {
	r.checked = make(map[string]bool, len(dirs))
	for _, dir := range dirs {
		r.checked[dir] = true
	}
	return Each(ctx, r.Options, dirs, r.module)
}

// Each runs a job for each item on the workers that opts allow, and joins the results.
// If ctx ends first, the result is partial and its errors say so.
func Each[T any](ctx context.Context, opts Options, items []T, job func(T) *Result) *Result {
	results := make([]*Result, len(items))
	var next, done atomic.Int64
	var workers sync.WaitGroup
	for range min(cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				results[i] = job(items[i])
				if opts.Progress != nil {
					opts.Progress(int(done.Add(1)), len(items))
				}
			}
		})
	}
	workers.Wait()

	total := &Result{Sources: map[string][]byte{}}
	for _, one := range results {
		if one == nil {
			continue
		}
		if total.Findings == nil {
			total.Findings, one.Findings = one.Findings, nil // they may be too many to copy
		}
		total.Add(one)
	}
	if ctx.Err() != nil {
		total.Errors = append(total.Errors, ctx.Err())
	}
	total.Sort()
	return total
}

// Add moves the contents of another result into r.
func (r *Result) Add(other *Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Notices = append(r.Notices, other.Notices...)
	r.Changes, r.Compared = append(r.Changes, other.Changes...), r.Compared || other.Compared
	r.Judged = append(r.Judged, other.Judged...)
	r.Uncompared = append(r.Uncompared, other.Uncompared...)
	r.Errors = append(r.Errors, other.Errors...)
	r.Modules += other.Modules
	r.Files += other.Files
	r.Ignored += other.Ignored
	maps.Copy(r.Sources, other.Sources)
}

// Sort orders the findings by file, position and rule, and the notices and what
// was not compared by file, dropping those that are repeated.
func (r *Result) Sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Range.Filename, b.Range.Filename),
			cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Module, b.Module),
			cmp.Compare(a.Address, b.Address),
		)
	})
	slices.SortFunc(r.Notices, func(a, b scope.Notice) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Message, b.Message))
	})
	r.Notices = slices.Compact(r.Notices)
	slices.SortStableFunc(r.Uncompared, func(a, b Uncompared) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Deployment, b.Deployment))
	})
	r.Uncompared = slices.CompactFunc(r.Uncompared, func(a, b Uncompared) bool { return a.File == b.File && a.Deployment == b.Deployment })
}
