package check

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shift"
)

var errSparse = errors.New("it has changed, and this sparse checkout leaves it out; add its folder with git sparse-checkout add")

// change runs the rules of a change. Against several revisions, only what holds
// against each is the change's doing.
func (j *Job) change(ctx context.Context, opts engine.Options, now *deploy.Snapshot) Outcome {
	result := j.against(ctx, opts, now, j.Base.revisions[0])
	for _, rev := range j.Base.revisions[1:] {
		keepCommon(result, j.against(ctx, opts, now, rev))
	}
	drop(result, j.unasked)
	for _, f := range result.Findings {
		if !slices.Contains(result.Judged, f.Rule) {
			result.Judged = append(result.Judged, f.Rule)
		}
	}
	engine.Admit(opts, result)
	recorded := j.stamp(opts.Loader.FS, result)
	known := drop(result, func(f engine.Finding) bool { return recorded[f.Fingerprint] })
	for _, rev := range j.Base.revisions {
		result.Uncompared = append(result.Uncompared, j.withheld(rev)...)
	}
	result.Compared = true
	if !j.Recording { // a baseline lists the finding of each deployment
		result.Findings = shift.Merge(result.Findings)
	}
	result.Sort()
	return Outcome{result, known}
}

// against compares the work tree with one revision.
func (j *Job) against(ctx context.Context, opts engine.Options, now *deploy.Snapshot, rev *revision) *engine.Result {
	changed := rev.changed(opts.Loader.FS)
	if rev.commit == git.Unborn || len(changed) == 0 { // nothing is deployed, or nothing happens to it
		return &engine.Result{Sources: map[string][]byte{}}
	}
	base := now.At(rev.tree, changed, rev.renames)
	defer base.Close()
	return shift.Compare(ctx, shift.Change{
		Options: opts, Base: base, Now: now, Files: changed, Renames: rev.renames,
		Asked: j.asked(now), Lists: j.ListsChanges, Uncommitted: rev.tree.FromDisk, WorkDir: j.WorkDir, Ref: j.Base.Ref,
	})
}

// Snapshot returns the deployments below top, with the job's inputs.
func (j *Job) Snapshot(ctx context.Context, loader *scope.Loader, top string) *deploy.Snapshot {
	inputs := map[string][]scope.Input{}
	for dir := range j.Selection.Named {
		if len(j.Inputs) > 0 {
			inputs[dir] = j.Inputs
		}
	}
	return deploy.NewSnapshot(ctx, deploy.Options{Loader: loader, Config: j.Config, Top: top, Inputs: inputs, Workspace: j.Workspace})
}

// asked returns the test for the deployments that the selection holds, or whose code it
// does. A hook gets all, since a file may feed a module that does not name it.
func (j *Job) asked(now *deploy.Snapshot) func(*deploy.Deployment) bool {
	callers := sync.OnceValue(func() []string { return now.Graph().Callers(j.Selection.Dirs...) })
	return func(d *deploy.Deployment) bool {
		return j.AsFiles || j.Selection.Holds(d.Dir) || j.Selection.Holds(d.Module) || slices.Contains(callers(), d.Module) ||
			slices.ContainsFunc(slices.Concat(d.VarFiles(), d.Reads), j.Selection.Holds)
	}
}

// keepCommon keeps the findings and notices that another result has too, and adds what
// that could not do.
func keepCommon(result, other *engine.Result) {
	type key struct{ rule, module, address string }
	found := map[key]bool{}
	for _, f := range other.Findings {
		found[key{f.Rule, f.Module, f.Address}] = true
	}
	drop(result, func(f engine.Finding) bool { return !found[key{f.Rule, f.Module, f.Address}] })
	changed := map[key]bool{}
	for _, c := range other.Changes {
		changed[key{c.Action, c.Deployment, c.Address}] = true
	}
	result.Changes = slices.DeleteFunc(result.Changes, func(c engine.Change) bool { return !changed[key{c.Action, c.Deployment, c.Address}] })
	result.Notices = slices.DeleteFunc(result.Notices, func(n scope.Notice) bool { return !slices.Contains(other.Notices, n) })
	result.Add(&engine.Result{Uncompared: other.Uncompared, Errors: other.Errors})
}

// unasked reports whether a finding is one that the user did not ask for. A hook is not
// told of deleted and binary files, of submodules, or of most files of a merge, so it gets
// all findings but those of an untracked file, which is no part of the commit.
func (j *Job) unasked(f engine.Finding) bool {
	return !j.shows(f) && (!j.AsFiles || slices.ContainsFunc(touched(f), j.Base.revisions[0].tree.IsUntracked))
}

// withheld returns what git has kept from being compared with a revision.
func (j *Job) withheld(rev *revision) []engine.Uncompared {
	var list []engine.Uncompared
	for _, failure := range rev.tree.Failures() {
		list = append(list, engine.Uncompared{File: failure.Path, Cause: failure.Err})
	}
	for _, name := range rev.tree.Absent() {
		settings, err := j.Config.For(path.Dir(name))
		isCode := scope.IsConfig(path.Base(name)) || engine.CommentParser(name) != nil
		if isCode && j.Shows != nil && j.Shows(path.Dir(name), nil) && err == nil && !settings.Excludes(name) {
			list = append(list, engine.Uncompared{File: name, Cause: errSparse})
		}
	}
	return list
}
