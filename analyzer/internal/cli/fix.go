package cli

import (
	"context"
	"errors"
	"path"

	"github.com/tfsteady/tfsteady/analyzer/internal/autofix"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func (c *checkRun) planFixes(ctx context.Context, rep report.Report) ([]autofix.Batch, []scope.Notice) {
	planner := autofix.Planner{
		Options: c.job.Options(vfs.Disk{}),
		WorkDir: c.workDir,
		Recheck: func(fsys vfs.FS, dirs []string) *engine.Result { return c.job.Within(dirs).Run(ctx, fsys).Result },
	}
	return planner.Plan(ctx, &rep.Result)
}

// fix writes the safe fixes and returns the report of what is left.
func (c *checkRun) fix(ctx context.Context, rep report.Report) report.Report {
	batches, notices := c.planFixes(ctx, rep)
	trouble, fixed := &engine.Result{Notices: notices}, 0
	for _, batch := range batches {
		err := edit.Write(c.job.Selection.Fence, batch.Changes)
		if err == nil {
			fixed += batch.Fixed
			continue
		}
		trouble.Errors = append(trouble.Errors, err)
		if errors.Is(err, edit.ErrInterrupted) {
			break
		}
	}
	if fixed > 0 {
		if err := c.openBase(ctx); err != nil {
			trouble.Errors = append(trouble.Errors, err)
		}
		rep = c.examine(ctx)
	}
	rep.Add(trouble)
	rep.Sort()
	rep.Fixed, rep.FixTried = fixed, true
	return rep
}

// diff prints the safe fixes in place of the report, so that stdout is a patch.
func (c *checkRun) diff(ctx context.Context, rep report.Report) int {
	batches, notices := c.planFixes(ctx, rep)
	c.progress.stop()
	var changes []edit.Change
	fixed := 0
	for _, batch := range batches {
		fixed += batch.Fixed
		changes = append(changes, batch.Changes...)
	}
	code := c.printPatch(changes, exitClean)
	rep.Notices = append(rep.Notices, notices...)
	rep.Sort()
	c.sayNotices(rep)
	if !c.flags.quiet && rep.Modules > 0 {
		c.say("--fix would repair %d of %s", fixed, report.Count(max(fixed, len(rep.Findings)), "finding"))
	}
	return max(code, c.verdict(rep))
}

// printPatch is like print, for a unified diff of untrusted files.
func (a *app) printPatch(changes []edit.Change, code int) int {
	patch := a.patch(changes)
	for _, remark := range patch.Remarks {
		a.say("tfsteady: %s", remark)
	}
	return a.print(patch.Text, code)
}

// patch returns the diff of files that are still unchanged on the disk.
func (a *app) patch(changes []edit.Change) report.Patch {
	loader := &scope.Loader{FS: vfs.Disk{}, Fence: discover.Fence(a.workDir), Ignored: discover.Ignored(context.Background(), vfs.Disk{})}
	for _, c := range changes {
		if !loader.Fence.Allows(c.Name) {
			loader.Fence = loader.Fence.With(path.Dir(c.Name))
		}
	}
	return report.NewPatch(a.workDir, changes, loader)
}
