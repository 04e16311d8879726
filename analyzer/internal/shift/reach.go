package shift

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A workload is what a change can reach.
type workload struct {
	environments map[string][]environment // by root module
	// libraries are the edited modules that are there to be called.
	libraries []string
	notices   []scope.Notice
}

// plan finds the root modules that a change can reach, by searching text. It parses
// only the modules that were edited.
func (c *Checker) plan(ctx context.Context) workload {
	w := workload{environments: map[string][]environment{}}
	if len(c.Files) == 0 {
		return w
	}
	graph := discover.ReadGraph(ctx, c.Repo)
	wanted := setOf(c.Selected, graph.Callers(c.Selected...))
	enabled := func(dir string) bool {
		settings, err := c.Config.For(dir)
		return wanted[dir] && err == nil && settings.Enabled(Rule.Name) && !settings.Excludes(dir) && !settings.ExcludesFor(Rule.Name, dir)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(wanted)), enabled) {
		return w
	}

	edited, valued, data := c.classify(graph)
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
			w.add(c, environment{dir: dir, after: c.inputs(dir)})
		}
	}
	w.addOwnEnvironments(c, graph, enabled)
	w.libraries = slices.DeleteFunc(edited, func(dir string) bool {
		return !enabled(dir) || c.isDeployed(dir) || !graph.IsCalled(dir) && !strings.Contains(dir[len(c.Repo):], "/modules/")
	})
	return w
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

// mayMatter reports whether an edit to a module touches anything that can decide
// positions. Most do not, and then its callers need no evaluation.
func (c *Checker) mayMatter(dir string) bool {
	now, err := c.Loader.Load(dir)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	old := c.baseModule(now)
	if old == nil || len(now.Files) == 0 {
		return false
	}
	was, is := skeleton(old), skeleton(now)
	for address, text := range was {
		if is[address] != text {
			return true
		}
	}
	return old.Partial || now.Partial || len(moveTexts(now)) > 0 && !slices.Equal(moveTexts(old), moveTexts(now))
}

// skeleton returns, for each block, the text that may bear on positions. A new block
// bears on nothing until an old one refers to it.
func skeleton(m *scope.Module) map[string]string {
	texts := map[string]string{}
	for _, b := range m.Blocks {
		var text strings.Builder
		switch b.Type {
		case "locals", "variable", "output", "module":
			for _, a := range b.Attrs {
				if a.Name != "description" || b.Type == "locals" || b.Type == "module" {
					text.WriteString(a.Name + "=" + m.Text(a.Expr.Range()) + "\n")
				}
			}
		case "resource":
			if eval.Repeat(b) != nil {
				text.WriteString(m.Text(b.Range) + m.Text(eval.Repeat(b).SrcRange))
			}
			text.WriteString("resource")
		case "data":
			text.WriteString(m.Text(b.Range))
		}
		texts[b.Address()] = text.String()
	}
	return texts
}

func moveTexts(m *scope.Module) []string {
	var texts []string
	for _, b := range m.Blocks {
		if b.Type == "moved" {
			texts = append(texts, m.Text(b.Range))
		}
	}
	return texts
}
