// Package shift tells a change what it does to the deployments that it reaches.
//
// Package deploy pairs each deployment with what it was at the base, and package plan
// says what becomes of each object. This package finds the edit behind that, and words
// it: as findings of the five [Rules], and as the list of deletes and replacements.
package shift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Change is the difference between a base revision and the work tree. Directories
// and files are real vfs names.
type Change struct {
	// Options read the work tree.
	engine.Options
	// Base comes from [deploy.Snapshot.At] of Now.
	Base, Now *deploy.Snapshot
	// Files are those that differ, sorted. Renames maps today's names to the base's.
	Files   []string
	Renames map[string]string
	// Asked reports whether the user asked about a deployment.
	Asked func(*deploy.Deployment) bool
	// Lists is set if the output lists the changes, so that they are wanted even where no rule is.
	Lists bool
	// Uncommitted reports whether the base does not hold a file, so that today's stands in.
	Uncommitted func(name string) bool
	// WorkDir, and Ref as the user wrote it, are for hints.
	WorkDir, Ref string
}

// A checker holds what the comparisons of one change share.
type checker struct {
	Change
	diffs memo.Map[string, *diff]
}

// Compare runs the rules of a change. Each finding is about one deployment: once the
// config, the ignore comments and the baseline are applied, [Merge] joins them.
func Compare(ctx context.Context, change Change) *engine.Result {
	c := &checker{Change: change}
	pairs, notices := change.Base.Reached()
	var reports []*report
	for _, pair := range pairs {
		if d := pair.Deployment(); change.Asked(d) && (change.Lists || c.hasRules(d)) {
			reports = append(reports, &report{checker: c, pair: pair, out: &engine.Result{Sources: map[string][]byte{}}})
		}
	}
	result := engine.Each(ctx, c.Options, reports, func(r *report) *engine.Result {
		r.compare(ctx)
		return r.out
	})
	result.Add(c.missingMoves(reports))
	result.Notices = append(result.Notices, notices...)
	return result
}

func (c *checker) hasRules(d *deploy.Deployment) bool {
	settings, err := c.Config.For(d.Dir)
	return err == nil && slices.ContainsFunc(Rules(), func(rule *analyzer.Rule) bool {
		return settings.Enabled(rule.Name) && !settings.ExcludesFor(rule.Name, d.Dir)
	})
}

// compare plans one deployment against what it was.
func (r *report) compare(ctx context.Context) {
	defer func() {
		if fault := recover(); fault != nil {
			r.out = &engine.Result{Errors: []error{fmt.Errorf("comparing %s with the base failed: %v", vfs.OSPath(r.deployment().Dir), fault)}}
			r.proposals = nil
		}
		r.old, r.now, r.sets = nil, nil, nil // so that one worker holds one deployment at a time
	}()
	if r.pair.Old == nil {
		return
	}
	old, now, err := r.pair.Load(ctx)
	switch {
	case r.pair.New == nil:
		r.reportRemoved(old)
		return
	case errors.Is(err, scope.ErrLimit):
		r.uncompared(err)
		return
	case err != nil:
		r.reportUnloaded(err)
		return
	}
	opts := plan.Options{
		Moves: moves.Read(now.Frames, now.Tool == deploy.OpenTofu), Library: now.Source == deploy.Library,
		Files: r.Files, Edited: r.Base.Changed, MayRead: r.mayRead(now.Frames),
	}
	r.reportCallsPastLimit(slices.Concat(now.Frames, old.Frames))
	p, err := plan.Diff(old.Root(), now.Root(), opts)
	if err != nil {
		r.uncompared(err)
		return
	}
	r.old, r.now = p.Old, p.New
	r.report(p)
	r.reportOtherState(old, now)
	r.reportUnseenStages(ctx, p, opts)
	if p.Dormant {
		r.reportDormant(ctx, p, old, now, opts)
	}
}

// reportDormant looks for missing moves in the blocks that are off, if inputs that we do not see
// may well switch them on.
func (r *report) reportDormant(ctx context.Context, known *plan.Plan, old, now *deploy.Tree, opts plan.Options) {
	lacksInputs := now.LacksInputs()
	if opts.Library {
		opts.Library = false // callers may come to set a new variable
	} else if later, assumes := r.pair.New.Unassuming(); assumes {
		earlier, _ := r.pair.Old.Unassuming()
		var err error
		old, now, err = (deploy.Pair{Old: earlier, New: later}).Load(ctx)
		if err != nil {
			return
		}
		opts.Moves = moves.Read(now.Frames, now.Tool == deploy.OpenTofu)
	} else if !lacksInputs {
		return
	}
	before, after := old.Root(), now.Root()
	if lacksInputs {
		before, after = before.WithoutDefaults(), after.WithoutDefaults()
	}
	opts.OnlyMoves = true
	if open, err := plan.Diff(before, after, opts); err == nil {
		r.old, r.now, r.sets = open.Old, open.New, nil
		r.reportMoves(dormantMoves(known, open))
	}
}

// mayRead returns the test for code that may name a changed data file near the deployment:
// it holds the file's extension, or the function that decodes such files.
func (r *report) mayRead(frames []*scope.Frame) func(code string) bool {
	decoders := map[string]string{".yaml": "yamldecode", ".yml": "yamldecode", ".json": "jsondecode", ".csv": "csvdecode"}
	isLibrary := r.deployment().Source == deploy.Library // other paths are its callers' to give
	words := sync.OnceValue(func() []string {
		var words []string
		for _, name := range r.Files {
			base, ext := path.Base(name), path.Ext(name)
			near := slices.ContainsFunc(frames, func(f *scope.Frame) bool { return vfs.Within(name, f.Module.Dir) }) || (!isLibrary && !r.isInModule(name))
			if near && ext != "" && !scope.IsConfig(base) && !scope.IsValues(base) && !strings.Contains(name, "/.git") {
				words = append(words, ext+`"`, cmp.Or(decoders[ext], ext+`"`))
			}
		}
		slices.Sort(words)
		return slices.Compact(words)
	})
	return func(code string) bool {
		return slices.ContainsFunc(words(), func(word string) bool { return strings.Contains(code, word) })
	}
}

// isInModule reports whether a file lies in or below a module other than the top of the repository.
func (c *checker) isInModule(name string) bool {
	home := c.Now.Graph().ModuleAbove(name)
	return home != "" && home != c.Now.Top
}
