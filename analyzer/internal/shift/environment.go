package shift

import (
	"cmp"
	"errors"
	"fmt"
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
				w.notice(name, "the base does not hold this file, so it applies to both sides")
			} else if in.File = syntax.ParseValues(name, src); err != nil || in.File.Err != nil {
				w.notice(name, "not checked for shifts: it cannot be read at the base")
				return
			}
		}
		env.before = append(env.before, in)
	}
	w.environments[env.dir] = append(w.environments[env.dir], env)
}

// MaxEnvironments bounds the unchanged tfvars files that one root is evaluated with.
const MaxEnvironments = 32

// addRoot adds the environments of a root that the change reaches: the one that its
// flags make, or without a --var-file also one for each of its unchanged tfvars files.
func (w *workload) addRoot(c *Checker, graph *discover.Graph, dir string) {
	flags := c.inputs(dir)
	var files []*syntax.File
	root, err := c.Loader.Load(dir)
	if err == nil && !slices.ContainsFunc(flags, isFile) {
		files = c.environmentFiles(graph, root)
	}
	// A root that needs one of the files is never applied with its defaults alone.
	if !slices.ContainsFunc(files, func(f *syntax.File) bool { return setsRequired(root, flags, f) }) {
		w.add(c, environment{dir: dir, after: flags})
	}
	files = slices.DeleteFunc(files, func(f *syntax.File) bool { return c.changed(f.Name) })
	if len(files) > MaxEnvironments {
		files = files[:MaxEnvironments]
		w.notice(dir, fmt.Sprintf("not checked for shifts with all its tfvars files: past the limit of %d unchanged ones for a root module", MaxEnvironments))
	}
	for _, file := range files {
		w.add(c, c.environmentOf(dir, file))
	}
}

// setsRequired reports whether a file sets a variable that otherwise has no value.
func setsRequired(root *scope.Module, flags []scope.Input, file *syntax.File) bool {
	return slices.ContainsFunc(file.Attrs, func(a *hclsyntax.Attribute) bool {
		v := root.Variables[a.Name]
		return v != nil && v.Default == nil && root.AutoValue(v) == nil && scope.Given(flags, v) == nil
	})
}

// addEditedEnvironments adds one for each edited tfvars file that nothing loads unasked.
func (w *workload) addEditedEnvironments(c *Checker, graph *discover.Graph, enabled func(dir string) bool) {
	for _, name := range c.Files {
		if !c.isOwnEnvironment(name) {
			continue
		}
		src, err := vfs.ReadFile(c.Loader.FS, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file := syntax.ParseValues(name, src)
		owners := c.owners(graph, file)
		switch visible := enabled(path.Dir(name)) || vfs.Within(name, c.WorkDir) && len(owners) == 0 || slices.ContainsFunc(owners, enabled); {
		case !visible:
		case err != nil || file.Err != nil:
			w.notice(name, "not checked for shifts: it cannot be read")
			continue
		case len(owners) == 0 && len(file.Attrs) > 0:
			w.notice(name, "not checked for shifts: no root module declares its variables; name it with --var-file")
		}
		for _, dir := range slices.DeleteFunc(owners, func(dir string) bool { return !enabled(dir) }) {
			w.add(c, c.environmentOf(dir, file))
		}
	}
}

// isOwnEnvironment reports whether a file holds values that are neither auto-loaded
// nor named by a flag. One that is new has nothing deployed.
func (c *Checker) isOwnEnvironment(name string) bool {
	if !scope.IsValues(path.Base(name)) || !c.Loader.Fence.Allows(c.realName(name)) || c.isGiven(name) {
		return false
	}
	if m, err := c.Loader.Load(path.Dir(name)); err == nil && len(m.Files) > 0 && scope.IsAutoValues(path.Base(name)) {
		return false
	}
	_, err := c.Base.Stat(cmp.Or(c.Renames[name], name))
	return err == nil
}

func (c *Checker) environmentOf(dir string, file *syntax.File) environment {
	// Another --var-file belongs to another environment, but a --var to all.
	flags := slices.DeleteFunc(slices.Clone(c.inputs(dir)), isFile)
	return environment{dir: dir, after: append([]scope.Input{{File: file}}, flags...), name: vfs.Rel(c.WorkDir, file.Name)}
}

// urgency is lowest for the environment of a file that is neither named nor edited.
func (c *Checker) urgency(env environment) int {
	if env.name == "" || c.changed(env.after[0].File.Name) {
		return 1
	}
	return 0
}

func isFile(in scope.Input) bool { return in.File != nil }

func (c *Checker) isGiven(name string) bool {
	return slices.ContainsFunc(c.Selected, func(dir string) bool {
		return slices.ContainsFunc(c.inputs(dir), func(in scope.Input) bool { return in.File != nil && c.realName(in.File.Name) == name })
	})
}
