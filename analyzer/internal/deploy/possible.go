package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Possible returns the other ways in which the root module in dir may be deployed than
// those of [Snapshot.Of]: with its var files combined differently, with a file that seems to
// be another root's, or in a workspace that nothing names. A declaration rules them out.
func (s *Snapshot) Possible(dir string) []*Deployment {
	root, likely := s.module(dir), s.Of(dir)
	if root == nil || len(likely) == 0 || likely[0].Source == Declared || likely[0].Source == Unit {
		return nil
	}
	var all []*Deployment
	seen := map[string]bool{}
	for _, d := range likely {
		seen[d.recipe()] = true
	}
	add := func(d *Deployment) {
		if !seen[d.recipe()] {
			seen[d.recipe()] = true
			all = append(all, d)
		}
	}
	// --workspace does not say that there are no others.
	bases := []*Deployment{s.ofRoot(root, Root, "", nil)}
	for _, st := range stacksOf(root, s.varFilesOf(root)) {
		if !s.givesStack(s.Inputs[dir], st) {
			bases = append(bases, s.ofStack(root, st, nil))
		}
	}
	if s.Workspace != "" {
		for _, d := range s.inWorkspaces(root, bases, "") {
			if (d.Workspace != "" || d.untold) && d.Workspace != s.Workspace {
				add(d)
			}
		}
	}
	for _, d := range likely {
		for _, inputs := range s.otherStackings(root, d) {
			other := s.ofRoot(root, VarFiles, d.main, inputs)
			other.Name, other.Workspace, other.crossed = s.describe(other), d.Workspace, d.crossed
			add(other)
		}
	}
	for _, file := range s.foreignFiles(root) {
		other := s.ofRoot(root, VarFiles, file.Name, []scope.Input{{File: file}})
		other.Foreign = true
		add(other)
	}
	for _, other := range s.otherWorkspaces(root, likely) {
		add(other)
	}
	return all
}

// Affected returns the IDs of the deployments on which a block in the module in dir acts,
// whatever the flags select. It reports false if there may be others, which cannot be read.
func (s *Snapshot) Affected(dir string) (ids []string, complete bool) {
	all := s.Using(dir)
	if s.Workspace != "" || len(s.Inputs) > 0 {
		opts := s.Options
		opts.Workspace, opts.Inputs = "", nil
		all = append(all, newSnapshot(opts, s.Graph).Using(dir)...)
	}
	complete = len(s.MayCall(dir)) == 0 && len(s.UnseenStages(dir)) == 0
	for _, d := range all {
		if !d.Sample {
			ids, complete = append(ids, d.ID()), complete && len(d.assumedStages()) == 0
		}
	}
	if root := s.module(dir); root != nil && len(s.declarations()[dir]) == 0 && selectsWorkspaces(root) {
		complete = complete && !slices.ContainsFunc(s.Possible(dir), func(d *Deployment) bool { return d.Workspace == OtherWorkspace })
	}
	return sorted(ids), complete
}

// recipe is the same for two deployments of a root that have the same var files and workspace.
func (d *Deployment) recipe() string {
	return d.Workspace + "\x00" + strings.Join(d.VarFiles(), "\x00")
}

// describe names a deployment by all its var files.
func (s *Snapshot) describe(d *Deployment) string {
	files := d.VarFiles()
	names := []string{s.name(d.Dir, files[0], "")}
	for _, file := range files[1:] {
		names = append(names, vfs.Rel(d.Dir, file))
	}
	return strings.Join(names, "+")
}

// otherStackings returns each file of a stack that was found alone, where that can be applied,
// and the stack on top of the files that set other variables.
func (s *Snapshot) otherStackings(root *scope.Module, d *Deployment) [][]scope.Input {
	if d.Source != VarFiles {
		return nil
	}
	var others [][]scope.Input
	var files []*syntax.File
	for _, in := range d.Inputs {
		if in.File != nil {
			files = append(files, in.File)
		}
	}
	for _, file := range files {
		alone := []scope.Input{{File: file}}
		if !secretLayer.MatchString(stem(file.Name)) && !needs(root, alone, files) {
			others = append(others, alone)
		}
	}
	stacked := files
	for _, file := range s.varFilesOf(root) {
		if !slices.ContainsFunc(stacked, func(f *syntax.File) bool { return f == file || !disjoint([]*syntax.File{f, file}) }) {
			stacked = slices.Concat([]*syntax.File{file}, stacked)
		}
	}
	return append(others, stack{files: stacked}.inputs())
}

// foreignFiles returns the var files that set a variable of a root and were not taken to be
// its own, but for those that plainly are another's.
func (s *Snapshot) foreignFiles(root *scope.Module) []*syntax.File {
	var files []*syntax.File
	index := s.varFiles()
	for _, file := range index.all {
		owners, used := index.owners[file.Name], root.Declares(file)
		if used == 0 || slices.Contains(owners, root.Dir) || s.excludes(root.Dir, file.Name) || s.gives(s.Inputs[root.Dir], file.Name) {
			continue
		}
		besideGiven := slices.ContainsFunc(s.Inputs[root.Dir], func(in scope.Input) bool {
			return in.File != nil && path.Dir(in.File.Name) == path.Dir(file.Name)
		})
		claimed := slices.ContainsFunc(owners, func(owner string) bool {
			// A module above the root has a claim only on the files directly in it.
			above := vfs.Within(root.Dir, owner) && path.Dir(file.Name) != owner
			m := s.module(owner)
			return m != nil && !above && m.Declares(file) >= used
		})
		if besideGiven || !claimed {
			files = append(files, file)
		}
	}
	return files
}

// OtherWorkspace stands for any workspace that nothing names.
const OtherWorkspace = "any-other-workspace"

// otherWorkspaces returns deployments for the workspaces that the backend or the code admits
// besides those that are known.
func (s *Snapshot) otherWorkspaces(root *scope.Module, likely []*Deployment) []*Deployment {
	hasVarFiles := slices.ContainsFunc(likely, func(d *Deployment) bool { return d.Source == VarFiles })
	if selectsWorkspaces(root) && !hasVarFiles {
		return []*Deployment{s.ofRoot(root, Root, "", nil).in(OtherWorkspace, true)}
	}
	if !s.usesWorkspace(root) || len(s.localWorkspaces(root)) > 0 {
		return nil
	}
	var all []*Deployment
	for _, d := range likely {
		if d.Workspace != "" && d.namesake([]string{d.Workspace}) == "" {
			all = append(all, d.in(OtherWorkspace, true))
		}
	}
	if len(likely) == 1 && likely[0].Workspace == "" && likely[0].main == "" {
		all = append(all, likely[0].in(OtherWorkspace, true))
	}
	return all
}

// selectsWorkspaces reports whether a root's backend serves several remote workspaces.
func selectsWorkspaces(root *scope.Module) bool {
	b := Backend(root)
	if b == nil {
		return false
	}
	for _, selector := range b.Nested("workspaces") {
		if selector.Attr("name") == nil {
			return true
		}
	}
	return false
}
