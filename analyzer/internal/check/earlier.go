package check

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/baseline"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// hideEarlier gives findings their fingerprints, and keeps those that the user asked for
// and that neither a baseline nor the base has. It returns how many of them those hid.
func (j *Job) hideEarlier(ctx context.Context, fsys vfs.FS, result *engine.Result, dirs, values []string) int {
	known := j.stamp(fsys, result)
	old := map[scope.Notice]bool{}
	if j.Base != nil {
		for _, rev := range j.Base.revisions {
			j.recheck(ctx, rev, result, dirs, values, known, old)
		}
	}
	drop(result, func(f engine.Finding) bool { return !j.shows(f) })
	hidden := drop(result, func(f engine.Finding) bool { return known[f.Fingerprint] })
	result.Notices = slices.DeleteFunc(result.Notices, func(n scope.Notice) bool { return old[n] && j.mayBeOld(n) })
	return hidden
}

// mayBeOld reports whether a notice goes if the base had it too. One about an edited file
// stays, but for a call that is not followed: what the edit does to that is a finding.
func (j *Job) mayBeOld(n scope.Notice) bool {
	return n.Kind == scope.CallNotFollowed || !j.Base.edits(n.File)
}

// recheck checks a revision as far as that could hide something of a result. It adds to
// known the fingerprints that the revision had too, and to old its notices.
func (j *Job) recheck(ctx context.Context, rev *revision, result *engine.Result, dirs, values []string, known map[string]bool, old map[scope.Notice]bool) {
	unexplained := func(n scope.Notice) bool { return j.mayBeOld(n) && !old[n] }
	if !slices.ContainsFunc(result.Notices, unexplained) && !slices.ContainsFunc(result.Findings, j.shows) {
		return
	}
	opts := j.options(rev.tree, rev.inputs)
	opts.Terse = engine.Always
	check := func(dirs, values []string) *engine.Result {
		before := engine.Check(ctx, opts, dirs)
		before.Add(engine.CheckValues(ctx, opts, values))
		for _, n := range before.Notices {
			old[n] = true
		}
		for _, f := range before.Findings {
			old[f.Unchecked()] = true
		}
		return before
	}
	// A notice mostly comes from the module that holds its file, but may come from any caller.
	checked := map[string]bool{}
	for _, n := range result.Notices {
		if dir := path.Dir(n.File); unexplained(n) && slices.Contains(dirs, dir) {
			checked[dir] = true
		}
	}
	maps.Copy(known, j.Identity("").Earlier(result, rev.renames, func(withFindings []string) *engine.Result {
		for _, dir := range withFindings {
			checked[dir] = true
		}
		return check(slices.Sorted(maps.Keys(checked)), values)
	}))
	if slices.ContainsFunc(result.Notices, unexplained) {
		check(slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return checked[dir] }), nil)
	}
}

// drop removes findings and counts them. A notice stands in for an invalid file.
func drop(result *engine.Result, unwanted func(engine.Finding) bool) int {
	before := len(result.Findings)
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool {
		gone := unwanted(f)
		if gone && f.Rule == engine.InvalidFile.Name {
			result.Notices = append(result.Notices, f.Unchecked())
		}
		return gone
	})
	return before - len(result.Findings)
}

// Identity returns how to fingerprint findings for a baseline file, or for none.
func (j *Job) Identity(file string) baseline.Identity {
	id := baseline.Identity{Root: j.Selection.Root, Rules: j.Rules}
	if file == "" || !j.Selection.Fence.Calls {
		return id
	}
	// Outside git, the project's top is marked by a baseline above all modules, or else by
	// the config that names it.
	modules := j.Selection.Dirs
	for _, dir := range j.Selection.Dirs {
		if settings, err := j.Config.For(dir); err == nil && settings.Baseline == file {
			id.Root = path.Dir(settings.File)
			modules = []string{id.Root}
		}
	}
	if !slices.ContainsFunc(modules, func(module string) bool { return !vfs.Within(module, path.Dir(file)) }) {
		id.Root = path.Dir(file)
	}
	return id
}

// readBaseline holds a config's baseline to the repository, as a config's word is not the user's.
func (j *Job) readBaseline(fsys vfs.FS, file string) (map[string]bool, error) {
	if fence := j.Selection.Fence; file != j.Baseline && !fence.Calls && !fence.Allows(vfs.Resolve(fsys, file)) {
		return nil, vfs.ErrOutside
	}
	return baseline.Read(fsys, file)
}

// stamp gives findings their fingerprints, and returns those that a baseline records.
func (j *Job) stamp(fsys vfs.FS, result *engine.Result) map[string]bool {
	recorded := map[string]bool{}
	baselineOf := func(module string) string {
		if settings, err := j.Config.For(module); err == nil && j.Baseline == "" {
			return settings.Baseline
		}
		return j.Baseline
	}
	slices.SortStableFunc(result.Findings, func(a, b engine.Finding) int { return strings.Compare(baselineOf(a.Module), baselineOf(b.Module)) })
	for rest := result.Findings; len(rest) > 0; {
		file := baselineOf(rest[0].Module)
		n := sort.Search(len(rest), func(i int) bool { return baselineOf(rest[i].Module) != file })
		j.Identity(file).Stamp(&engine.Result{Findings: rest[:n], Sources: result.Sources})
		rest = rest[n:]
		if file == "" || j.Recording {
			continue
		}
		fingerprints, err := j.readBaseline(fsys, file)
		if err != nil {
			result.Errors = append(result.Errors, &fs.PathError{Op: "read", Path: file, Err: err})
		}
		maps.Copy(recorded, fingerprints)
	}
	return recorded
}
