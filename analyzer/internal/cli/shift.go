package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/shift"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// shifts returns the instance-shift findings of the change from c.base to the
// work tree. The caller applies the config, the ignore comments and the baseline.
func (c *checkRun) shifts(ctx context.Context) *engine.Result {
	if c.base.commit == git.Unborn {
		return &engine.Result{} // nothing is deployed
	}
	changed, err := c.base.repo.Changed(ctx, c.base.commit)
	if err != nil {
		return &engine.Result{Errors: []error{fmt.Errorf("--base: %w", err)}}
	}
	result := shift.Check(ctx, shift.Change{
		Options: c.options(vfs.Disk{}, c.given), Selected: c.selection.Dirs,
		Repo: c.base.repo.Root, Ref: c.flags.base, WorkDir: c.workDir,
		Base: c.base.tree, Files: changed, Renames: c.base.renames,
	})
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool { return !c.shows(f) })
	return result
}
