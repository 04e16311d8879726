package shift

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// owners returns the root modules that a tfvars file is for: the nearest module at
// or above it if that declares any of its variables, or else the nearest roots that
// declare them all.
func (c *Checker) owners(graph *discover.Graph, file *syntax.File) []string {
	declaring := sync.OnceValue(func() []string {
		var names []string
		for _, a := range file.Attrs {
			names = append(names, a.Name)
		}
		if len(names) == 0 {
			return nil
		}
		return slices.DeleteFunc(graph.Declaring(names), graph.IsCalled)
	})
	var nearest []string
	for dir := path.Dir(file.Name); dir != "." && vfs.Within(dir, c.Repo); dir = path.Dir(dir) {
		if m, err := c.Loader.Load(dir); err == nil && len(m.Files) > 0 {
			if len(file.Attrs) == 0 || m.Declares(file) > 0 {
				return []string{dir}
			}
		}
		if nearest = slices.DeleteFunc(slices.Clone(declaring()), func(root string) bool { return !vfs.Within(root, dir) }); len(nearest) > 0 {
			break
		}
	}
	return nearest
}

// notDeployed matches the names of tfvars files that stand for no environment.
var notDeployed = regexp.MustCompile(`(?i)backend|example|sample|template`)

// environmentFiles returns the tfvars files that are environments of a root. Nobody
// has pointed to them, so only those count that lie below or beside the root and set
// mostly its variables.
func (c *Checker) environmentFiles(graph *discover.Graph, root *scope.Module) []*syntax.File {
	var files []*syntax.File
	for _, name := range graph.ValueFiles {
		home := graph.ModuleAbove(name)
		beside := home == "" && vfs.Within(name, path.Dir(root.Dir))
		if !beside && home != root.Dir || notDeployed.MatchString(path.Base(name)) || !c.Loader.Fence.Allows(c.realName(name)) {
			continue
		}
		src, err := vfs.ReadFile(c.Loader.FS, name)
		if err != nil {
			continue
		}
		file := syntax.ParseValues(name, src)
		if 2*root.Declares(file) > len(file.Attrs) && c.isOwnEnvironment(name) && (!beside || slices.Contains(c.owners(graph, file), root.Dir)) {
			files = append(files, file)
		}
	}
	return files
}
