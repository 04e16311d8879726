package shift

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An environment is a root module with one set of inputs, and so one state.
type environment struct {
	dir           string
	before, after []scope.Input
	// name is the path of the tfvars file, if the user did not name it.
	name string
}

// suffix returns what to add to a message about the environment.
func (e environment) suffix() string {
	if e.name == "" {
		return ""
	}
	return " (with " + e.name + ")"
}

// inputs returns the flags that apply to a module.
func (c *Checker) inputs(dir string) []scope.Input {
	if c.Inputs == nil {
		return nil
	}
	return c.Inputs(dir)
}

func (c *Checker) realName(name string) string { return vfs.Resolve(c.Loader.FS, name) }

// add adds an environment, giving it the base's version of each input file.
func (w *workload) add(c *Checker, env environment) {
	for _, in := range env.after {
		if in.File != nil {
			name := in.File.Name
			src, err := vfs.ReadFile(c.Base, cmp.Or(c.Renames[name], name))
			if errors.Is(err, fs.ErrNotExist) {
				// Comparing it with the defaults would invent shifts.
				w.notices = append(w.notices, scope.Notice{File: name, Message: "the base does not hold this file, so it applies to both sides"})
			} else if in.File = syntax.ParseValues(name, src); err != nil || in.File.Err != nil {
				w.notices = append(w.notices, scope.Notice{File: name, Message: "not checked for shifts: it cannot be read at the base"})
				return
			}
		}
		env.before = append(env.before, in)
	}
	w.environments[env.dir] = append(w.environments[env.dir], env)
}

// addOwnEnvironments adds one for each edited tfvars file that nothing loads unasked.
func (w *workload) addOwnEnvironments(c *Checker, graph *discover.Graph, enabled func(dir string) bool) {
	for _, name := range c.Files {
		if !scope.IsValues(path.Base(name)) || !c.Loader.Fence.Allows(c.realName(name)) || c.isGiven(name) {
			continue
		}
		src, err := vfs.ReadFile(c.Loader.FS, name)
		if _, baseErr := c.Base.Stat(cmp.Or(c.Renames[name], name)); baseErr != nil || errors.Is(err, fs.ErrNotExist) {
			continue // an environment that is new, or gone
		}
		if m, err := c.Loader.Load(path.Dir(name)); err == nil && len(m.Files) > 0 && scope.IsAutoValues(path.Base(name)) {
			continue
		}
		file := syntax.ParseValues(name, src)
		owners := c.owners(graph, file)
		switch visible := enabled(path.Dir(name)) || vfs.Within(name, c.WorkDir) && len(owners) == 0 || slices.ContainsFunc(owners, enabled); {
		case !visible:
		case err != nil || file.Err != nil:
			w.notices = append(w.notices, scope.Notice{File: name, Message: "not checked for shifts: it cannot be read"})
			continue
		case len(owners) == 0 && len(file.Attrs) > 0:
			w.notices = append(w.notices, scope.Notice{File: name, Message: "not checked for shifts: no root module declares its variables; name it with --var-file"})
		}
		for _, dir := range slices.DeleteFunc(owners, func(dir string) bool { return !enabled(dir) }) {
			// Another --var-file belongs to another environment, but a --var to all.
			flags := slices.DeleteFunc(slices.Clone(c.inputs(dir)), func(in scope.Input) bool { return in.File != nil })
			w.add(c, environment{dir: dir, after: append([]scope.Input{{File: file}}, flags...), name: vfs.Rel(c.WorkDir, name)})
		}
	}
}

func (c *Checker) isGiven(name string) bool {
	return slices.ContainsFunc(c.Selected, func(dir string) bool {
		return slices.ContainsFunc(c.inputs(dir), func(in scope.Input) bool { return in.File != nil && c.realName(in.File.Name) == name })
	})
}

// owners returns the root modules that a tfvars file is for: the nearest module at
// or above it if that declares any of its variables, or else the nearest roots that
// declare them all.
func (c *Checker) owners(graph *discover.Graph, file *syntax.File) []string {
	var names []string
	for _, a := range file.Attrs {
		names = append(names, a.Name)
	}
	var declaring []string
	if len(names) > 0 {
		declaring = slices.DeleteFunc(graph.Declaring(names), graph.IsCalled)
	}
	var nearest []string
	for dir := path.Dir(file.Name); dir != "." && vfs.Within(dir, c.Repo); dir = path.Dir(dir) {
		if m, err := c.Loader.Load(dir); err == nil && len(m.Files) > 0 {
			if len(file.Attrs) == 0 || slices.ContainsFunc(file.Attrs, func(a *hclsyntax.Attribute) bool { return m.Variables[a.Name] != nil }) {
				return []string{dir}
			}
		}
		if nearest = slices.DeleteFunc(slices.Clone(declaring), func(root string) bool { return !vfs.Within(root, dir) }); len(nearest) > 0 {
			break
		}
	}
	return nearest
}
