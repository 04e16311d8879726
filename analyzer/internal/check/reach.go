package check

import (
	"maps"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// reached returns the selected modules and tfvars files whose findings the change can
// alter. A module's findings depend only on its directory, the modules that it calls, the
// files that they read and its inputs, so any other has the findings that the base has.
func (j *Job) reached(now *deploy.Snapshot) (dirs, values []string) {
	fsys, changed := now.Loader.FS, map[string]bool{}
	for _, rev := range j.Base.revisions {
		for _, name := range rev.changed(fsys) {
			changed[name] = true
		}
	}
	if len(changed) == 0 || len(j.Selection.Dirs)+len(j.Selection.Values) == 0 {
		return nil, nil
	}
	j.addLinks(fsys, changed)

	var edited, data, configured []string
	for name := range changed {
		switch base := path.Base(name); {
		case base == config.FileName:
			configured = append(configured, path.Dir(name))
		case scope.IsConfig(base) || scope.IsAutoValues(base) || base == scope.LockFile:
			edited = append(edited, path.Dir(name))
		default:
			// A new link or submodule may stand where a module is called.
			edited, data = append(edited, vfs.Resolve(fsys, name)), append(data, name)
		}
	}
	reach := map[string]bool{}
	for _, dir := range edited {
		reach[dir] = true
	}
	// Reading the repository is for the modules that are not reached anyway.
	if slices.ContainsFunc(j.Selection.Dirs, func(dir string) bool { return !reach[dir] }) {
		graph := now.Graph()
		if len(data) > 0 {
			edited = append(edited, graph.Readers(data)...)
		}
		for _, dir := range slices.Concat(edited, graph.Callers(edited...)) {
			reach[dir] = true
		}
	}
	isChanged := func(name string) bool { return changed[vfs.Resolve(fsys, name)] }
	newInputs := slices.ContainsFunc(j.Inputs, func(in scope.Input) bool { return in.File != nil && isChanged(in.File.Name) })
	for _, dir := range j.Selection.Dirs {
		below := func(top string) bool { return vfs.Within(dir, top) }
		if reach[dir] || (newInputs && j.Selection.Named[dir]) || slices.ContainsFunc(configured, below) || slices.ContainsFunc(data, below) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, slices.DeleteFunc(slices.Clone(j.Selection.Values), func(name string) bool { return !isChanged(name) })
}

// addLinks adds the other names under which symbolic links show the changed files.
func (j *Job) addLinks(fsys vfs.FS, changed map[string]bool) {
	links := vfs.Links{}
	links.Add(fsys, j.Base.revisions[0].tree.Links()) // a new link is a changed file itself
	for _, name := range slices.Collect(maps.Keys(changed)) {
		for _, alias := range links.Aliases(name) {
			changed[alias] = true
		}
	}
}
