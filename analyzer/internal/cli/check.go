package cli

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"

	"github.com/spf13/pflag"

	"github.com/tfsteady/tfsteady/analyzer/internal/baseline"
	"github.com/tfsteady/tfsteady/analyzer/internal/check"
	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A checkRun is one run of the check command.
type checkRun struct {
	*app
	flags    checkFlags
	job      check.Job
	progress *progress
}

func (a *app) check(ctx context.Context, args []string) int {
	ctx = git.Remembering(ctx)
	c := &checkRun{app: a}
	flags := pflag.NewFlagSet("tfsteady", pflag.ContinueOnError)
	c.flags.define(flags, a.rules)
	if code, done := a.parse(flags, checkUsage, args); done {
		return code
	}
	if c.flags.version {
		return a.print("tfsteady "+version+"\n", exitClean)
	}
	if err := c.flags.validate(a.rules); err != nil {
		return a.fail(err)
	}

	c.progress = a.showProgress(!c.flags.quiet)
	defer c.progress.stop()
	defer func() { c.job.Base.Close() }()
	if err := c.prepare(ctx, flags.Args()); err != nil {
		c.progress.stop()
		return a.fail(append(c.job.Selection.Errors, err)...)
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
	disk, selection := vfs.Disk{}, c.selectPaths(ctx, paths)
	c.job = check.Job{
		Selection: selection, Shows: selection.Shows, AsFiles: c.flags.asFiles, ListsChanges: c.flags.format.ListsChanges, Rules: c.rules,
		Config:    &config.Set{FS: disk, Fence: selection.Fence, Rules: c.rules, Only: c.flags.only, Disable: c.flags.disable},
		Recording: c.flags.writeBaseline != "", Workspace: c.flags.workspace, WorkDir: c.workDir, Progress: c.progress.update, Terse: c.showsNoHint,
		Ignored: discover.Ignored(ctx, disk),
		Branch:  check.DefaultBranch(ctx, selection.Root),
		Merged:  func() *check.Base { return check.OpenMerged(ctx, selection.Root) },
	}
	for _, file := range []string{c.flags.config, c.flags.baseline, c.flags.writeBaseline} {
		if file == "" {
			continue
		}
		if err = discover.CheckLinks(disk, c.name(file)); err != nil {
			return &fs.PathError{Op: "use", Path: c.name(file), Err: err}
		}
	}
	if c.flags.config != "" {
		c.job.Config.File = c.inRealDir(c.flags.config)
		if _, err = c.job.Config.For(c.workDir); err != nil {
			return err
		}
	}
	c.job.Inputs, err = c.inputs(disk, selection.Fence, c.flags.inputs)
	if err != nil {
		return err
	}
	if file := cmp.Or(c.flags.writeBaseline, c.flags.baseline); file != "" {
		c.job.Baseline = c.inRealDir(file)
	}
	if c.flags.baseline != "" && !c.job.Recording {
		if _, err = baseline.Read(disk, c.job.Baseline); err != nil {
			return &fs.PathError{Op: "read", Path: c.name(c.flags.baseline), Err: err}
		}
	}
	if c.job.Recording {
		if err = baseline.CheckReplaceable(disk, c.job.Baseline); err != nil {
			return &fs.PathError{Op: "write", Path: c.name(c.flags.writeBaseline), Err: err}
		}
	}
	return c.openBase(ctx)
}

func (c *checkRun) selectPaths(ctx context.Context, paths []string) *discover.Selection {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = c.name(p)
	}
	switch {
	case c.flags.asFiles && len(names) == 0:
		// The commit may still delete files.
		selection := discover.SelectFiles(ctx, vfs.Disk{}, c.workDir, nil)
		selection.Fence = discover.Fence(c.workDir)
		return selection
	case c.flags.asFiles:
		return discover.SelectFiles(ctx, vfs.Disk{}, c.workDir, names)
	case len(names) == 0:
		return discover.Select(ctx, vfs.Disk{}, c.workDir, []string{c.workDir})
	default:
		return discover.Select(ctx, vfs.Disk{}, c.workDir, names)
	}
}

// inRealDir returns the name of a file that the user typed, with the links above it resolved.
func (c *checkRun) inRealDir(file string) string {
	name := c.name(file)
	return path.Join(vfs.Resolve(vfs.Disk{}, path.Dir(name)), path.Base(name))
}

// openBase opens the revision of --base for the disk as it is now.
func (c *checkRun) openBase(ctx context.Context) error {
	if c.flags.base == "" {
		return nil
	}
	base, err := check.OpenBase(ctx, c.job.Selection.Root, c.flags.base, func(revision vfs.FS) (inputs []scope.Input) {
		for _, flag := range c.flags.inputs {
			// A file that is broken only in the revision must not block its own repair.
			given, _ := c.inputs(revision, c.job.Selection.Fence, inputFlags{flag})
			inputs = append(inputs, given...)
		}
		return inputs
	})
	if err != nil {
		return fmt.Errorf("--base: %w", err)
	}
	c.job.Base.Close()
	c.job.Base = base
	return nil
}

// examine checks everything that was selected, as it is on the disk.
func (c *checkRun) examine(ctx context.Context) report.Report {
	outcome := c.job.Run(ctx, vfs.Disk{})
	return report.Report{
		Result: *outcome.Result, Known: outcome.Known,
		Rules: c.rules, Version: version, WorkDir: c.workDir, Root: c.job.Selection.Root, FS: vfs.Disk{},
	}
}
