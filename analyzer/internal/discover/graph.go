package discover

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Graph holds the text of a repository's modules, to answer many searches from one
// reading. Like the other searches, it may name a module too many.
type Graph struct {
	// Modules are the directories that hold configuration, in order.
	Modules []string
	// ValueFiles are the tfvars files, even ignored ones. HCLFiles are the files of
	// Terragrunt and of other tools that end in .hcl. Both are in order.
	ValueFiles, HCLFiles []string

	fsys      vfs.FS
	files     []configFile // in the order of Modules
	callers   map[string][]string
	declaring func() map[string][]string
	computing func() []string
}

type configFile struct {
	dir, realName string
	src           []byte
	calls         []string
}

// ReadGraph reads the modules at or below some real directories.
func ReadGraph(ctx context.Context, fsys vfs.FS, roots ...string) *Graph {
	found := walker{fsys: fsys, ignoredValues: true}
	found.search(ctx, roots...)
	return newGraph(fsys, readModules(fsys, found.modules), found.others)
}

// At returns the graph of another file system, which differs only in the changed files.
func (g *Graph) At(fsys vfs.FS, changed []string) *Graph {
	edited, others := map[string]bool{}, map[string]bool{}
	for _, name := range slices.Concat(g.ValueFiles, g.HCLFiles) {
		others[name] = true
	}
	files := map[string]bool{}
	for _, name := range changed {
		files[name] = true
		switch base := path.Base(name); {
		case scope.IsConfig(base):
			edited[path.Dir(name)] = true
		case scope.IsValues(base) || isHCL(base):
			_, err := fsys.Stat(name)
			others[name] = err == nil
		}
	}
	for _, dir := range g.Holders(files) {
		edited[dir] = true
	}
	maps.DeleteFunc(others, func(_ string, exists bool) bool { return !exists })
	texts := slices.DeleteFunc(slices.Clone(g.files), func(f configFile) bool { return edited[f.dir] })
	texts = append(texts, readModules(fsys, slices.Sorted(maps.Keys(edited)))...)
	slices.SortStableFunc(texts, func(a, b configFile) int { return strings.Compare(a.dir, b.dir) })
	return newGraph(fsys, texts, slices.Sorted(maps.Keys(others)))
}

func readModules(fsys vfs.FS, dirs []string) []configFile {
	var files []configFile
	eachConfigFile(fsys, dirs, func(dir, realName string, src []byte) {
		files = append(files, configFile{dir, realName, src, localCalls(fsys, dir, src)})
	})
	return files
}

func newGraph(fsys vfs.FS, files []configFile, others []string) *Graph {
	g := &Graph{fsys: fsys, files: files, callers: map[string][]string{}}
	g.Modules = g.modules(func(configFile) bool { return true })
	for _, name := range others {
		if scope.IsValues(path.Base(name)) {
			g.ValueFiles = append(g.ValueFiles, name)
		} else {
			g.HCLFiles = append(g.HCLFiles, name)
		}
	}
	for _, f := range files {
		for _, callee := range f.calls {
			if callee != f.dir {
				g.callers[callee] = appendNew(g.callers[callee], f.dir)
			}
		}
	}
	g.declaring = sync.OnceValue(g.indexVariables)
	g.computing = sync.OnceValue(func() []string { return g.modules(computesSource) })
	return g
}

// appendNew appends a directory to a list in which its repeats would be adjacent.
func appendNew(dirs []string, dir string) []string {
	if len(dirs) > 0 && dirs[len(dirs)-1] == dir {
		return dirs
	}
	return append(dirs, dir)
}

// IsCalled reports whether another module calls the one in dir.
func (g *Graph) IsCalled(dir string) bool { return len(g.callers[dir]) > 0 }

// DirectCallers returns, in order, the other modules that call the one in dir.
func (g *Graph) DirectCallers(dir string) []string { return slices.Clip(g.callers[dir]) }

// Callers returns, in order, the modules that call one of dirs, directly or through others.
func (g *Graph) Callers(dirs ...string) []string {
	found := map[string]bool{}
	for queue := slices.Clone(dirs); len(queue) > 0; queue = queue[1:] {
		for _, caller := range g.callers[queue[0]] {
			if !found[caller] {
				found[caller] = true
				queue = append(queue, caller)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// ComputedCallers returns the modules with a call whose source is an expression, which
// only OpenTofu accepts. Where such a call leads, the graph does not know.
func (g *Graph) ComputedCallers() []string { return slices.Clip(g.computing()) }

// computedSource spares most files the parse. It matches other arguments too.
var computedSource = regexp.MustCompile(`source[ \t]*=[ \t]*([^"\s]|"[^"\n]*\$\{)`)

func computesSource(f configFile) bool {
	return computedSource.Match(f.src) && slices.ContainsFunc(syntax.Parse(f.realName, f.src).Blocks, func(b *analyzer.Block) bool {
		_, literal := scope.String(b, "source")
		return b.Type == "module" && b.Attr("source") != nil && !literal
	})
}

// Mentioning returns the modules whose text holds some text.
func (g *Graph) Mentioning(text string) []string {
	return g.modules(func(f configFile) bool { return bytes.Contains(f.src, []byte(text)) })
}

// Mentions reports whether the text of the module in dir holds some text.
func (g *Graph) Mentions(dir, text string) bool {
	i, _ := slices.BinarySearchFunc(g.files, dir, func(f configFile, dir string) int { return strings.Compare(f.dir, dir) })
	for ; i < len(g.files) && g.files[i].dir == dir; i++ {
		if bytes.Contains(g.files[i].src, []byte(text)) {
			return true
		}
	}
	return false
}

// IsModule reports whether dir is one of Modules.
func (g *Graph) IsModule(dir string) bool {
	_, found := slices.BinarySearch(g.Modules, dir)
	return found
}

// ModuleAbove returns the nearest module at or above a file's directory, or "".
func (g *Graph) ModuleAbove(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if g.IsModule(dir) {
			return dir
		}
	}
	return ""
}

// Holders returns the modules that hold one of the configuration files, or a link to it.
func (g *Graph) Holders(files map[string]bool) []string {
	return g.modules(func(f configFile) bool { return files[f.realName] })
}

// Declarers returns, in order, the modules that declare a variable.
func (g *Graph) Declarers(variable string) []string { return slices.Clip(g.declaring()[variable]) }

var declaration = regexp.MustCompile(`variable[ \t]+"?([\w-]+)"?\s*\{`)

func (g *Graph) indexVariables() map[string][]string {
	declaring := map[string][]string{}
	for _, f := range g.files {
		if path.Ext(f.realName) == ".json" {
			for _, b := range syntax.Parse(f.realName, f.src).Blocks {
				if b.Type == "variable" && len(b.Labels) == 1 {
					declaring[b.Labels[0]] = appendNew(declaring[b.Labels[0]], f.dir)
				}
			}
			continue
		}
		for _, match := range declaration.FindAllSubmatch(f.src, -1) {
			declaring[string(match[1])] = appendNew(declaring[string(match[1])], f.dir)
		}
	}
	return declaring
}

func (g *Graph) modules(test func(configFile) bool) []string {
	var dirs []string
	for _, f := range g.files {
		if (len(dirs) == 0 || dirs[len(dirs)-1] != f.dir) && test(f) {
			dirs = append(dirs, f.dir)
		}
	}
	return dirs
}

var localSource = regexp.MustCompile(`source"?\s*[=:]\s*"(\.[^"\n]*)"`)

// localCalls returns the directory of each local source in src, a file of the module in dir.
func localCalls(fsys vfs.FS, dir string, src []byte) []string {
	var callees []string
	for _, match := range localSource.FindAllSubmatch(src, -1) {
		callees = append(callees, vfs.Resolve(fsys, path.Join(dir, strings.ReplaceAll(string(match[1]), `\`, "/"))))
	}
	return callees
}
