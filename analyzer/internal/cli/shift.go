package cli

import (
	"context"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/shift"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// startShifts makes a check with opts also compare its modules with c.base. The
// function that it returns gives the instance-shift findings once the check is over.
// The caller applies the config, the ignore comments and the baseline.
func (c *checkRun) startShifts(ctx context.Context, opts *engine.Options) (finish func() *engine.Result) {
	if c.base == nil || c.base.commit == git.Unborn { // then nothing is deployed
		return func() *engine.Result { return &engine.Result{} }
	}
	selected := c.selection.Dirs
	if c.flags.asFiles {
		// A file may feed a module that does not name it, as through fileset().
		selected, _ = discover.Modules(ctx, vfs.Disk{}, c.base.repo.Root)
	}
	checker := shift.NewChecker(ctx, shift.Change{
		Options: *opts, Selected: selected,
		Repo: c.base.repo.Root, Ref: c.flags.base, WorkDir: c.workDir,
		Base: c.base.tree, Files: c.base.tree.Changed(), Renames: c.base.renames,
	})
	opts.Checked = checker.Visit
	return func() *engine.Result {
		result := checker.Finish(ctx)
		result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool { return !c.shows(f) })
		return result
	}
}
