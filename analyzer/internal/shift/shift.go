// Package shift finds the deployed instances that a change gives other addresses.
//
// It evaluates each root module that the change can reach twice, at the base
// revision and in the work tree, and pairs the instances of each block by the element
// that they stand for. An instance is displaced if its partner is not where moved
// blocks put it and the plan therefore touches the deployed object.
//
// A guess never gives a finding. Where an unknown has changed in a way that could
// shift something, the result is a notice.
package shift

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

//go:embed instance-shift.md
var doc string

// Rule is instance-shift. It needs two revisions, so a [Checker] runs it.
var Rule = &analyzer.Rule{Name: "instance-shift", Doc: doc, Severity: analyzer.Error, OfChange: true}

// A Revision is the base as a file system.
type Revision interface {
	vfs.FS
	// FromDisk reports whether a file is one that the revision does not hold, so
	// that today's stands in for it.
	FromDisk(name string) bool
}

// A Change is the difference between a base revision and the work tree. Directories
// and files are real vfs names.
type Change struct {
	// Options read the work tree.
	engine.Options
	// Selected are the modules that the user asked about. Their callers count too.
	Selected []string
	// Repo is the top of the repository. WorkDir, and Ref as the user wrote it, are
	// for hints.
	Repo, WorkDir, Ref string
	Base               Revision
	// Files are those that differ, sorted. Renames maps today's names to the base's.
	Files   []string
	Renames map[string]string
}

// A Checker compares the root modules that one change can reach. It is safe for
// concurrent use.
type Checker struct {
	Change
	base *scope.Loader
	work workload
	// roots holds, for each root module, the comparison of its environments.
	roots map[string]func() *engine.Result
	// reported holds the header of each block that has a finding or a notice.
	reported sync.Map
}

// NewChecker finds what a change can reach. It evaluates nothing yet.
func NewChecker(ctx context.Context, change Change) *Checker {
	c := &Checker{Change: change, roots: map[string]func() *engine.Result{}}
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), isInstalled)
	c.base = &scope.Loader{FS: baseFS{change.Base, c.changed}, Fence: change.Loader.Fence, Ignored: change.Loader.Ignored, Parsed: c.parsedToday}
	c.work = c.plan(ctx)
	for dir, environments := range c.work.environments {
		c.roots[dir] = sync.OnceValue(func() *engine.Result { return c.checkRoot(environments) })
	}
	return c
}

// Visit compares the module in dir, if it is a root that the change reaches. Calling
// it while the loader still holds the module spares parsing that again.
func (c *Checker) Visit(dir string) {
	if compare := c.roots[dir]; compare != nil {
		compare()
	}
}

// Finish compares the roots that were not visited, and returns all the findings and
// notices. The config and the ignore comments are still to be applied.
func (c *Checker) Finish(ctx context.Context) *engine.Result {
	result := engine.Each(ctx, c.Options, slices.Sorted(maps.Keys(c.roots)), func(dir string) *engine.Result { return c.roots[dir]() })
	result.Add(engine.Each(ctx, c.Options, c.work.libraries, func(dir string) *engine.Result {
		return guarded(dir, func() *engine.Result { return c.checkLibrary(dir) })
	}))
	result.Notices = append(result.Notices, c.work.notices...)
	return result
}

// guarded turns a panic into an error, as the engine does for other rules.
func guarded(dir string, job func() *engine.Result) (result *engine.Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result = &engine.Result{Errors: []error{fmt.Errorf("rule %s failed on %s: %v", Rule.Name, vfs.OSPath(dir), fault)}}
		}
	}()
	return job()
}
