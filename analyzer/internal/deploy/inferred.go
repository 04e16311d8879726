package deploy

import (
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// maxCombinations bounds the deployments that are made by trying each var file of a root
// with each workspace. Past it the workspace is left unknown.
const maxCombinations = 1000

// inferred returns the deployments of a root that nothing declares: the one that its flags
// make, and one for each stack of var files, each in its workspaces.
func (s *Snapshot) inferred(root *scope.Module) []*Deployment {
	flags := s.Inputs[root.Dir]
	vars := slices.DeleteFunc(slices.Clone(flags), isVarFile)
	stacks := slices.DeleteFunc(stacksOf(root, s.varFilesOf(root)), func(st stack) bool { return s.givesStack(flags, st) })

	var all []*Deployment
	switch {
	case len(vars) < len(flags):
		all = append(all, s.ofFlags(root))
	case !slices.ContainsFunc(stacks, func(st stack) bool { return needs(root, vars, st.files) }):
		all = append(all, s.ofRoot(root, Root, "", vars))
	}
	for _, st := range stacks {
		all = append(all, s.ofStack(root, st, vars))
	}
	return s.inWorkspaces(root, all, s.Workspace)
}

func (s *Snapshot) varFilesOf(root *scope.Module) []*syntax.File {
	return slices.DeleteFunc(slices.Clone(s.varFiles().of[root.Dir]), func(f *syntax.File) bool { return s.excludes(root.Dir, f.Name) })
}

// needs reports whether a root cannot be applied with some inputs, for want of one of the files.
func needs(root *scope.Module, inputs []scope.Input, files []*syntax.File) bool {
	return slices.ContainsFunc(files, func(f *syntax.File) bool { return setsRequired(root, inputs, f) })
}

// gives reports whether the flags name a file, and no later one takes its place. Several
// files that set the same variable were probably meant as several deployments.
func (s *Snapshot) gives(flags []scope.Input, name string) bool {
	at := slices.IndexFunc(flags, func(in scope.Input) bool { return in.File != nil && s.realName(in.File.Name) == s.realName(name) })
	return at >= 0 && !slices.ContainsFunc(flags[at+1:], func(later scope.Input) bool {
		return later.File != nil && !namedAsLayer(later.File.Name) && !namedAsLayer(name) && !disjoint([]*syntax.File{flags[at].File, later.File})
	})
}

func (s *Snapshot) givesStack(flags []scope.Input, st stack) bool {
	return s.gives(flags, st.main) && !slices.ContainsFunc(st.crossed, func(name string) bool { return !s.gives(flags, name) })
}

func (s *Snapshot) ofStack(root *scope.Module, st stack, vars []scope.Input) *Deployment {
	d := s.ofRoot(root, VarFiles, st.main, append(st.inputs(), vars...))
	d.Name, d.crossed = s.name(root.Dir, st.main, "", st.crossed...), st.crossed
	return d
}

func (s *Snapshot) ofFlags(root *scope.Module) *Deployment {
	main := ""
	for _, in := range s.Inputs[root.Dir] {
		if in.File != nil && (main == "" || !namedAsLayer(in.File.Name)) {
			main = in.File.Name
		}
	}
	return s.ofRoot(root, Flags, main, s.Inputs[root.Dir])
}

func (s *Snapshot) ofRoot(root *scope.Module, source Source, main string, inputs []scope.Input) *Deployment {
	return &Deployment{
		Name: s.name(root.Dir, main, ""), Dir: root.Dir, Module: root.Dir, Inputs: inputs, Source: source, Tool: toolOf(root),
		Sample: s.isSample(root.Dir) || s.isPublished(root), snapshot: s, main: main,
	}
}

// inWorkspaces gives each deployment the workspace that its var file is named after, or
// else each one that no var file is named after.
func (s *Snapshot) inWorkspaces(root *scope.Module, deployments []*Deployment, named string) []*Deployment {
	used, folders := s.usesWorkspace(root), s.localWorkspaces(root)
	shown, taken := make([][]string, len(deployments)), map[string]bool{}
	untold := make([]bool, len(deployments))
	for i, d := range deployments {
		shown[i], d.open = folders, len(folders) == 0
		if used {
			found := shownWorkspaces(root, d.Inputs)
			shown[i], untold[i], d.open = sorted(folders, found.names), found.untold && d.open, found.open && d.open
		}
		if named != "" {
			shown[i] = sorted(shown[i], []string{named})
		}
		taken[d.namesake(shown[i])] = true
	}
	var all []*Deployment
	for i, d := range deployments {
		own := d.namesake(shown[i])
		free := slices.DeleteFunc(slices.Clone(shown[i]), func(name string) bool { return taken[name] })
		switch {
		case named != "" && (own == "" || own == named || d.Source == Flags):
			if d.Source != Root || !taken[named] {
				all = append(all, d.in(named, own != named))
			}
		case named != "": // it is for another workspace
		case own != "":
			all = append(all, d.in(own, false))
		case len(free) > 0 && (len(deployments) == 1 || len(free)*len(deployments) <= maxCombinations):
			for _, name := range free {
				all = append(all, d.in(name, true))
			}
			if untold[i] {
				all = append(all, d.inUnknown(true))
			}
		case d.Source == Root && len(free) == 0 && len(shown[i]) > 0 && !untold[i]: // each workspace has its var file
		case used:
			all = append(all, d.inUnknown(untold[i]))
		default:
			all = append(all, d)
		}
	}
	if named != "" {
		return all
	}
	return append(all, s.inLeftOver(root, all, sorted(shown...), folders)...)
}

// inLeftOver returns a deployment for each workspace that none of the others is in. Its inputs,
// if it needs any, come from elsewhere.
func (s *Snapshot) inLeftOver(root *scope.Module, others []*Deployment, workspaces, folders []string) []*Deployment {
	covered := map[string]bool{DefaultWorkspace: !has(folders, DefaultWorkspace), OtherWorkspace: true}
	for _, d := range others {
		covered[d.Workspace] = covered[d.Workspace] || !d.untold
	}
	var all []*Deployment
	for _, name := range workspaces {
		if !covered[name] && !covered[""] {
			all = append(all, s.ofRoot(root, Root, "", nil).in(name, true))
		}
	}
	return all
}

// namesake returns the workspace that the var file or its directory is named after, or "".
func (d *Deployment) namesake(workspaces []string) string {
	for _, name := range []string{stem(d.main), path.Base(path.Dir(d.main))} {
		if d.main != "" && has(workspaces, name) {
			return name
		}
	}
	return ""
}

func (d *Deployment) in(workspace string, inName bool) *Deployment {
	other := *d
	other.Workspace = workspace
	if inName {
		other.Name = d.snapshot.name(d.Dir, d.main, workspace, d.crossed...)
	}
	return &other
}

func (d *Deployment) inUnknown(untold bool) *Deployment {
	other := *d
	other.Unresolved, other.untold = []string{"terraform.workspace needs --workspace or a deployment block"}, untold
	return &other
}
