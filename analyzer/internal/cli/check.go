package cli

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/baseline"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A checkRun is one run of the check command.
type checkRun struct {
	*app
	flags     checkFlags
	selection *discover.Selection
	config    *config.Set
	identity  baseline.Identity
	progress  *progress
	// given holds the values of --var-file and --var in the work tree.
	given []scope.Input
	// recorded holds the fingerprints of --baseline.
	recorded map[string]bool
	// base is nil without --base.
	base *base
}

func (a *app) check(ctx context.Context, args []string) int {
	c := &checkRun{app: a}
	flags := pflag.NewFlagSet("tfsteady", pflag.ContinueOnError)
	c.flags.define(flags, a.rules)
	if code, done := a.parse(flags, checkUsage, args); done {
		return code
	}
	if c.flags.version {
		return a.print("tfsteady "+version+"\n", exitClean)
	}
	if err := c.flags.validate(); err != nil {
		return a.fail(err)
	}

	c.progress = a.showProgress(!c.flags.quiet)
	defer c.progress.stop()
	if err := c.prepare(ctx, flags.Args()); err != nil {
		c.progress.stop()
		return a.fail(append(c.selection.Errors, err)...)
	}
	if c.base != nil {
		defer func() { c.base.tree.Close() }()
	}

	rep := c.examine(ctx)
	switch {
	case c.flags.writeBaseline != "":
		return c.writeBaseline(rep)
	case c.flags.diff:
		return c.diff(ctx, rep)
	case c.flags.fix:
		rep = c.fix(ctx, rep)
	}
	return c.finish(rep)
}

// prepare does all that can fail the run before any module is checked.
func (c *checkRun) prepare(ctx context.Context, paths []string) (err error) {
	names := []string{c.workDir}
	if len(paths) > 0 {
		names = make([]string, len(paths))
		for i, p := range paths {
			names[i] = c.name(p)
		}
	}
	if c.flags.asFiles {
		c.selection = discover.SelectFiles(ctx, vfs.Disk{}, c.workDir, names[:len(paths)])
	} else {
		c.selection = discover.Select(ctx, vfs.Disk{}, c.workDir, names)
	}
	for _, file := range []string{c.flags.config, c.flags.baseline, c.flags.writeBaseline} {
		if file == "" {
			continue
		}
		if err = discover.CheckLinks(vfs.Disk{}, c.name(file)); err != nil {
			return &fs.PathError{Op: "use", Path: c.name(file), Err: err}
		}
	}
	c.identity = baseline.Identity{Root: c.selection.Root, Rules: c.rules}
	c.config = &config.Set{FS: vfs.Disk{}, Fence: c.selection.Fence, Rules: c.rules, Only: c.flags.only, Disable: c.flags.disable}
	if c.flags.config != "" {
		file := c.name(c.flags.config)
		c.config.File = path.Join(vfs.Resolve(vfs.Disk{}, path.Dir(file)), path.Base(file))
		if _, err = c.config.For(c.workDir); err != nil {
			return err
		}
	}
	if c.given, err = c.inputs(vfs.Disk{}, c.selection.Fence, c.flags.inputs); err != nil {
		return err
	}
	if err = c.openBaseline(); err != nil {
		return err
	}
	if c.flags.base != "" {
		c.base, err = c.openBase(ctx)
	}
	return err
}

func (c *checkRun) openBaseline() (err error) {
	// Outside git, a baseline above the working directory marks the project's top.
	if file := cmp.Or(c.flags.writeBaseline, c.flags.baseline); file != "" && c.selection.Fence.Calls {
		dir := vfs.Resolve(vfs.Disk{}, path.Dir(c.name(file)))
		if !slices.ContainsFunc(c.selection.Dirs, func(module string) bool { return !vfs.Within(module, dir) }) {
			c.identity.Root = dir
		}
	}
	if c.flags.baseline != "" && c.flags.writeBaseline == "" {
		if c.recorded, err = baseline.Read(c.name(c.flags.baseline)); err != nil {
			return &fs.PathError{Op: "read", Path: c.name(c.flags.baseline), Err: err}
		}
	}
	return nil
}

// options returns how to check the modules of a file system with given inputs.
func (c *checkRun) options(fsys vfs.FS, inputs []scope.Input) engine.Options {
	return engine.Options{
		Loader: &scope.Loader{FS: fsys, Fence: c.selection.Fence}, Rules: c.rules, Config: c.config, Progress: c.progress.update,
		Inputs: func(dir string) []scope.Input {
			if c.selection.Named[dir] {
				return inputs
			}
			return nil
		},
	}
}

// run checks modules, and the tfvars files that were named.
func (c *checkRun) run(ctx context.Context, opts engine.Options, dirs []string) *engine.Result {
	result := engine.Check(ctx, opts, dirs)
	result.Add(engine.CheckValues(ctx, opts, c.selection.Values))
	return result
}

// examine checks everything that was selected, as it is on the disk.
func (c *checkRun) examine(ctx context.Context) report.Report {
	opts := c.options(vfs.Disk{}, c.given)
	finishShifts := c.startShifts(ctx, &opts)
	result := c.run(ctx, opts, c.selection.Dirs)
	result.Add(&engine.Result{Notices: c.selection.Notices, Errors: c.selection.Errors})
	if len(c.given) > 0 && result.Modules > 0 && !slices.ContainsFunc(c.selection.Dirs, func(dir string) bool { return c.selection.Named[dir] }) {
		result.Notices = append(result.Notices, scope.Notice{Message: "--var and --var-file were not used: they apply to a module whose own directory is a PATH"})
	}
	known := c.narrow(ctx, result)
	if c.base != nil {
		shifts := finishShifts()
		engine.Admit(opts, shifts)
		c.identity.Stamp(shifts)
		known += hide(shifts, c.recorded)
		result.Add(shifts)
		c.base.noteBorrowed(result)
		for _, failure := range c.base.tree.Failures() {
			result.Uncompared = append(result.Uncompared, engine.Uncompared{File: failure.Path, Cause: failure.Err})
		}
	}
	result.Sort()
	return report.Report{Result: *result, Rules: c.rules, Version: version, WorkDir: c.workDir, Root: c.selection.Root, Known: known}
}

// narrow gives findings their fingerprints and keeps those that the user asked
// for. It returns how many were hidden for having been there before.
func (c *checkRun) narrow(ctx context.Context, result *engine.Result) int {
	c.identity.Stamp(result)
	known := map[string]bool{}
	if c.base != nil && slices.ContainsFunc(result.Findings, c.shows) {
		known = c.identity.Earlier(result, c.base.renames, func(dirs []string) *engine.Result {
			return c.run(ctx, c.options(c.base.tree, c.base.given), dirs)
		})
	}
	maps.Copy(known, c.recorded)
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool {
		if c.shows(f) {
			return false
		}
		if f.Rule == engine.InvalidFile.Name {
			result.Notices = append(result.Notices, f.Unchecked())
		}
		return true
	})
	return hide(result, known)
}

func (c *checkRun) shows(f engine.Finding) bool {
	touched := []string{f.Range.Filename, f.Header.Filename}
	for _, step := range f.Trail {
		touched = append(touched, step.Range.Filename)
	}
	return c.selection.Shows(f.Module, touched)
}

func hide(result *engine.Result, fingerprints map[string]bool) int {
	before := len(result.Findings)
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool {
		if fingerprints[f.Fingerprint] && f.Rule == engine.InvalidFile.Name {
			result.Notices = append(result.Notices, f.Unchecked())
		}
		return fingerprints[f.Fingerprint]
	})
	return before - len(result.Findings)
}
