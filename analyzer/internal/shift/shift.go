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
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

//go:embed instance-shift.md
var doc string

// Rule is instance-shift. It needs two revisions, so [Check] runs it.
var Rule = &analyzer.Rule{Name: "instance-shift", Doc: doc, Severity: analyzer.Error}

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

// A checker holds what the environments of one change share.
type checker struct {
	Change
	base *scope.Loader
	// reported holds the file and address of each block that has a finding or notice.
	reported sync.Map
}

// Check returns the findings and notices of a change. The config and the ignore
// comments are still to be applied.
func Check(ctx context.Context, change Change) *engine.Result {
	c := &checker{Change: change}
	c.Files = slices.DeleteFunc(slices.Clone(c.Files), isInstalled)
	c.base = &scope.Loader{FS: withInstalled{change.Base}, Fence: change.Loader.Fence, Parsed: c.parsedToday}
	work := c.plan(ctx)
	result := engine.Each(ctx, c.Options, work.environments, func(env environment) *engine.Result {
		return guarded(env.dir, func() *engine.Result { return c.check(env) })
	})
	result.Add(engine.Each(ctx, c.Options, work.libraries, func(dir string) *engine.Result {
		return guarded(dir, func() *engine.Result { return c.checkLibrary(dir) })
	}))
	result.Notices = append(result.Notices, work.notices...)
	dropRepeats(result)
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

// parsedToday spares parsing a file twice when both sides have the same bytes.
func (c *checker) parsedToday(name string, src []byte) *syntax.File {
	m, err := c.Loader.Load(path.Dir(name))
	if err != nil || m.Legacy { // how a file is read in 0.11 depends on its neighbours
		return nil
	}
	if f := m.File(name); f != nil && bytes.Equal(f.Src, src) {
		return f
	}
	return nil
}

// changed reports whether a file, or one below a directory, differs from the base.
func (c *checker) changed(name string) bool {
	_, isFile := slices.BinarySearch(c.Files, name)
	below, _ := slices.BinarySearch(c.Files, name+"/")
	return isFile || name != "" && below < len(c.Files) && vfs.Within(c.Files[below], name)
}

func (c *checker) check(env environment) *engine.Result {
	result := &engine.Result{Sources: map[string][]byte{}}
	notice := func(file, message string) {
		result.Notices = append(result.Notices, scope.Notice{File: file, Message: message + env.suffix()})
	}
	before, after, trouble := c.frames(env)
	if trouble != "" {
		notice(env.dir, "not checked for shifts: "+trouble)
	}
	if before == nil {
		return result
	}
	enter := eval.NewRoot
	if len(before[0].Module.Notices)+len(after[0].Module.Notices) > 0 {
		enter = eval.NewLibrary // a tfvars file that cannot be read may set any variable
	}
	both := compare(enter(before[0]), enter(after[0]), moves.Read(after))
	for _, g := range both.groups() {
		r := reporter{c, env, both, g, g.leaders[0]}
		c.reported.Store(r.lead.now.Block.Header, true)
		if guard, found := r.guard(); found && guard.Reason != value.Unset {
			notice(r.placeInRepo().Filename, fmt.Sprintf("%s, if they exist, which depends on %s", r.message(), guard))
		} else {
			result.Findings = append(result.Findings, r.finding(result.Sources))
		}
	}
	d := newDoubter(both, c.changed)
	for _, m := range both.visited {
		if doubt := d.doubt(m); doubt != "" && !both.spent() {
			c.reported.Store(m.now.Block.Header, true)
			notice(headerInRepo(m.now).Filename, doubt)
		}
	}
	if both.spent() {
		// What was compared after that may have been paired on too little evidence.
		result.Findings = nil
		notice(env.dir, fmt.Sprintf("not checked for shifts: past the limit of %d evaluation steps, or of %d chained references, for a root module", eval.MaxRootSteps, MaxChain))
	}
	return result
}

// checkLibrary speaks for the callers that the repository does not hold: it compares
// an edited module whose variables are all unknown.
func (c *checker) checkLibrary(dir string) *engine.Result {
	result := &engine.Result{}
	before, after, _ := c.frames(environment{dir: dir})
	if before == nil {
		return result
	}
	both := compare(eval.NewLibrary(before[0]), eval.NewLibrary(after[0]), moves.Read(after))
	d := newDoubter(both, c.changed)
	for _, m := range both.visited {
		if m.now == nil || m.now.Module.Call != nil || m.now.Repeat == nil {
			continue
		}
		_, unknown := d.unknownChange(m)
		if _, reported := c.reported.Load(m.now.Block.Header); !reported && (unknown || slices.ContainsFunc(m.old.Instances, both.leaves)) {
			result.Notices = append(result.Notices, scope.Notice{
				File:    m.now.Block.Header.Filename,
				Message: "this change may shift the instances of " + blockAddress(m.now) + " for callers that pass other inputs than this repository does",
			})
		}
	}
	return result
}

// frames loads both sides of an environment. They are nil if there is nothing to
// compare, or if there is trouble.
func (c *checker) frames(env environment) (before, after []*scope.Frame, trouble string) {
	now, err := c.Loader.Load(env.dir)
	if err != nil {
		return nil, nil, ""
	}
	old := c.baseModule(now)
	if old == nil {
		return nil, nil, ""
	}
	before, after = framesOfBoth(old, now, env.before, env.after)
	for _, f := range slices.Concat(after, before) {
		m := f.Module
		if m.Partial || f.Parent == nil && slices.ContainsFunc(m.ValueFiles, isBroken) {
			where := "at the base"
			if slices.Contains(after, f) {
				where = "in the work tree"
			}
			return nil, nil, fmt.Sprintf("a file of %s cannot be read %s", cmp.Or(strings.TrimSuffix(f.Prefix(), "."), "the root module"), where)
		}
	}
	return before, after, ""
}

func isBroken(f *syntax.File) bool { return f.Err != nil }

// baseModule returns a module as the base has it, perhaps in another directory, or nil.
func (c *checker) baseModule(now *scope.Module) *scope.Module {
	dirs := []string{now.Dir}
	for _, f := range now.Files {
		if was, ok := c.Renames[f.Name]; ok {
			// Only a directory that is gone has moved; otherwise files were taken out of it.
			if left, err := c.Loader.Load(path.Dir(was)); err != nil || len(left.Files) == 0 {
				dirs = append(dirs, path.Dir(was))
			}
		}
	}
	for _, dir := range dirs {
		if old, err := c.base.Load(dir); err == nil && len(old.Files) > 0 {
			return old
		}
	}
	return nil
}

// dropRepeats keeps one of the findings that two environments of a root share.
func dropRepeats(result *engine.Result) {
	seen := map[string]bool{}
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool {
		key := fmt.Sprint(f.Module, f.Range, f.Shifts)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
