package shift

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A workload is what a change can reach.
type workload struct {
	environments map[string][]environment // by root module
	// libraries are the edited modules that are there to be called.
	libraries []string
	// dataKinds are the words by which code may show that it reads a changed file.
	dataKinds []string
	notices   []scope.Notice
}

func (w *workload) notice(file, message string) {
	w.notices = append(w.notices, scope.Notice{File: file, Message: message})
}

// plan finds the root modules that a change can reach, by searching text. It parses
// only the modules that were edited.
func (c *Checker) plan(ctx context.Context) workload {
	w := workload{environments: map[string][]environment{}}
	if len(c.Files) == 0 {
		return w
	}
	graph := discover.ReadGraph(ctx, c.Loader.FS, c.Repo)
	wanted := setOf(c.Selected, graph.Callers(c.Selected...))
	enabled := func(dir string) bool {
		settings, err := c.Config.For(dir)
		return wanted[dir] && err == nil && settings.Enabled(Rule.Name) && !settings.Excludes(dir) && !settings.ExcludesFor(Rule.Name, dir)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), enabled) {
		return w
	}

	edited, valued, data := c.classify(graph)
	w.dataKinds = kindsOf(data)
	edited = slices.DeleteFunc(edited, func(dir string) bool { return !c.mayMatter(dir) })
	reached := slices.Concat(edited, graph.Readers(data))
	roots := setOf(valued)
	for _, dir := range slices.Concat(reached, graph.Callers(reached...)) {
		roots[dir] = roots[dir] || !graph.IsCalled(dir) || enabled(dir) && c.isDeployed(dir)
	}
	for _, dir := range c.Selected {
		roots[dir] = roots[dir] || slices.ContainsFunc(c.inputs(dir), func(in scope.Input) bool {
			return in.File != nil && c.changed(c.realName(in.File.Name))
		})
	}
	for _, dir := range slices.Sorted(maps.Keys(roots)) {
		if roots[dir] && enabled(dir) {
			w.addRoot(c, graph, dir)
		}
	}
	w.addEditedEnvironments(c, graph, enabled)
	for _, environments := range w.environments {
		// If the budget runs out, it is those that the change left alone that go unchecked.
		slices.SortStableFunc(environments, func(a, b environment) int { return cmp.Compare(c.urgency(b), c.urgency(a)) })
	}
	w.libraries = slices.DeleteFunc(edited, func(dir string) bool {
		return !enabled(dir) || c.isDeployed(dir) || !graph.IsCalled(dir) && !strings.Contains(dir[len(c.Repo):], "/modules/")
	})
	return w
}

// kindsOf returns the files' extensions, and the functions that decode such files.
func kindsOf(files []string) []string {
	decoders := map[string]string{".yaml": "yamldecode", ".yml": "yamldecode", ".json": "jsondecode", ".csv": "csvdecode"}
	kinds := map[string]bool{}
	for _, name := range files {
		kinds[path.Ext(name)+`"`], kinds[decoders[path.Ext(name)]] = true, true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(kind string) bool { return len(kind) < 2 })
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		set[item] = true
	}
	return set
}

// classify sorts the changed files into the modules whose configuration changed,
// those whose auto-loaded values did, and the files that may be data.
func (c *Checker) classify(graph *discover.Graph) (edited, valued, data []string) {
	for _, name := range c.Files {
		switch base := path.Base(name); {
		case scope.IsConfig(base):
			edited = append(edited, path.Dir(name))
		case !scope.IsValues(base):
			data = append(data, name)
		}
	}
	edited = slices.Sorted(maps.Keys(setOf(edited, graph.Holders(setOf(c.Files)))))
	if !slices.ContainsFunc(c.Files, func(name string) bool { return scope.IsValues(path.Base(name)) }) {
		return edited, nil, data
	}
	for _, dir := range graph.Declaring(nil) {
		entries, _ := c.Loader.FS.ReadDir(dir)
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			return e.Type()&fs.ModeSymlink != 0 && scope.IsAutoValues(e.Name()) && c.changed(c.realName(path.Join(dir, e.Name())))
		}) {
			valued = append(valued, dir)
		}
	}
	for _, name := range c.Files {
		if scope.IsAutoValues(path.Base(name)) {
			valued = append(valued, path.Dir(name))
		}
	}
	return edited, valued, data
}

// isDeployed reports whether a module shows signs of being applied by itself.
func (c *Checker) isDeployed(dir string) bool {
	m, err := c.Loader.Load(dir)
	if err != nil {
		return false
	}
	return len(c.inputs(dir)) > 0 || len(m.ValueFiles) > 0 || slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool {
		return b.Type == "terraform" && len(b.Nested("backend"))+len(b.Nested("cloud")) > 0
	})
}
