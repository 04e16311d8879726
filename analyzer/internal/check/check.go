// Package check runs a check for the command line and for the language server: it picks
// the modules, runs the rules, compares with the base, and hides what was there before.
//
// It reads only through the file system that it is given, and writes nothing.
package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Job says what to check, and against what.
type Job struct {
	Selection *discover.Selection
	// Shows, if set, says which findings the user asked for, as [discover.Selection.Shows].
	Shows func(module string, touched []string) bool
	// AsFiles says that the selection is the files of a commit, as a hook is told them.
	AsFiles bool
	// ListsChanges asks for the changes even of a deployment where no rule of a change is on.
	ListsChanges bool
	// Rules are all that the user may name. Config chooses among them.
	Rules  []*analyzer.Rule
	Config *config.Set
	// Inputs are the values of --var-file and --var. They apply to the named modules.
	Inputs []scope.Input
	// Workspace, if set, is that of every deployment which does not declare one.
	Workspace string
	// Baseline, if set, is the file to use in place of the config's. With Recording it is
	// about to be written, and hides nothing.
	Baseline  string
	Recording bool
	// Base, if set, is what the work tree is compared with.
	Base *Base
	// Merged, if set, returns the base that stands for what has been merged, or nil. Without
	// a Base, it tells which ignore comments have served their change.
	Merged func() *Base
	// WorkDir is what the paths in hints start from.
	WorkDir string
	// Parsed and Ignored are for [scope.Loader], and the others for [engine.Options].
	Parsed   func(name string, src []byte) *syntax.File
	Ignored  func(name string) bool
	Progress func(done, total int)
	Terse    func(engine.Finding) bool
	Branch   func() string
}

// An Outcome is a result without the findings that were there before.
type Outcome struct {
	*engine.Result
	// Known counts the findings that a baseline or the base hid.
	Known int
}

// Options returns how the engine is to check the modules of a file system.
func (j *Job) Options(fsys vfs.FS) engine.Options { return j.options(fsys, j.Inputs) }

func (j *Job) options(fsys vfs.FS, inputs []scope.Input) engine.Options {
	return engine.Options{
		Loader: &scope.Loader{FS: fsys, Fence: j.Selection.Fence, Parsed: j.Parsed, Ignored: j.Ignored},
		Rules:  j.Rules, Config: j.Config, Progress: j.Progress, Terse: j.Terse, Branch: j.Branch,
		Inputs: func(dir string) []scope.Input {
			if j.Selection.Named[dir] {
				return inputs
			}
			return nil
		},
	}
}

// Run checks the selection. With a base it checks only what the change reaches, and
// runs the rules of a change too.
func (j *Job) Run(ctx context.Context, fsys vfs.FS) Outcome {
	opts := j.Options(fsys)
	opts.Spent = j.spent(fsys)
	dirs, values := j.Selection.Dirs, j.Selection.Values
	var now *deploy.Snapshot
	if j.Base != nil {
		now = j.Snapshot(ctx, opts.Loader, j.Base.repo.Root)
		dirs, values = j.reached(now)
	}
	result := engine.Check(ctx, opts, dirs)
	result.Add(engine.CheckValues(ctx, opts, values))
	known := j.hideEarlier(ctx, fsys, result, dirs, values)

	result.Add(&engine.Result{Notices: j.Selection.Notices, Errors: j.Selection.Errors})
	result.Notices = append(result.Notices, j.unused(dirs)...)
	if j.Base != nil {
		change := j.change(ctx, opts, now)
		result.Add(change.Result)
		known += change.Known
		j.Base.noteBorrowed(result)
	}
	result.Sort()
	return Outcome{result, known}
}

// unused says which flags and settings had no effect on the modules that were checked.
func (j *Job) unused(dirs []string) []scope.Notice {
	var notices []scope.Notice
	if len(j.Inputs) > 0 && len(dirs) > 0 && !slices.ContainsFunc(j.Selection.Dirs, func(dir string) bool { return j.Selection.Named[dir] }) {
		notices = append(notices, scope.Notice{Message: "--var and --var-file were not used: they apply to a module whose own directory is a PATH"})
	}
	for _, dir := range dirs {
		settings, err := j.Config.For(dir)
		if err != nil || (j.Base != nil && !j.Base.edits(settings.File)) {
			continue
		}
		for _, name := range settings.Foreign {
			notices = append(notices, scope.Notice{File: settings.File, Message: fmt.Sprintf("this build has no rule %q, so its settings were not used", name)})
		}
	}
	return notices
}

// Change runs only the rules of a change. The job must have a base.
func (j *Job) Change(ctx context.Context, fsys vfs.FS) Outcome {
	opts := j.Options(fsys)
	opts.Spent = j.spent(fsys)
	return j.change(ctx, opts, j.Snapshot(ctx, opts.Loader, j.Base.repo.Root))
}

// Within returns the job for some of its modules, as for another pass of --fix.
func (j *Job) Within(dirs []string) *Job {
	part, selection := *j, *j.Selection
	selection.Dirs, selection.Values = dirs, nil
	part.Selection = &selection
	return &part
}

// touched returns the files that a finding or its trail points into.
func touched(f engine.Finding) []string {
	names := []string{f.Range.Filename, f.Header.Filename}
	for _, step := range f.Trail {
		names = append(names, step.Range.Filename)
	}
	return names
}

func (j *Job) shows(f engine.Finding) bool { return j.Shows == nil || j.Shows(f.Module, touched(f)) }
