package discover

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Graph holds the text of a repository's modules, to answer many searches from one
// reading. Like the other searches, it may name a module too many.
type Graph struct {
	// ValueFiles are the tfvars files, even ignored ones, in directories that are not ignored.
	ValueFiles []string

	dirs    []string
	files   []configFile
	callers map[string][]string
}

type configFile struct {
	dir, realName string
	src           []byte
}

// ReadGraph reads the modules at or below root.
func ReadGraph(ctx context.Context, fsys vfs.FS, root string) *Graph {
	found := search(ctx, fsys, root)
	g := &Graph{ValueFiles: found.values, dirs: found.modules, callers: map[string][]string{}}
	eachConfigFileIn(fsys, found.modules, func(dir, realName string, src []byte) {
		g.files = append(g.files, configFile{dir, realName, src})
		addCalls(g.callers, fsys, dir, src)
	})
	return g
}

// IsCalled reports whether another module calls the one in dir.
func (g *Graph) IsCalled(dir string) bool {
	return slices.ContainsFunc(g.callers[dir], func(caller string) bool { return caller != dir })
}

// Callers is like the function of that name.
func (g *Graph) Callers(dirs ...string) []string { return allCallers(maps.Clone(g.callers), dirs) }

// ModuleAbove returns the nearest module at or above a file's directory, or "".
func (g *Graph) ModuleAbove(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, found := slices.BinarySearch(g.dirs, dir); found {
			return dir
		}
	}
	return ""
}

// Holders returns the modules that hold one of the configuration files, or a link to it.
func (g *Graph) Holders(files map[string]bool) []string {
	return g.modules(func(f configFile) bool { return files[f.realName] })
}

// Declaring returns the modules that declare every one of the variables.
func (g *Graph) Declaring(variables []string) []string {
	found := g.modules(func(configFile) bool { return true })
	for _, name := range variables {
		declaration := regexp.MustCompile(`variable\s+"?` + regexp.QuoteMeta(name) + `["\s]`)
		found = g.modules(func(f configFile) bool {
			_, candidate := slices.BinarySearch(found, f.dir)
			return candidate && declaration.Match(f.src)
		})
	}
	return found
}

// Readers returns the modules that may read one of the data files: those that name
// it, and those that read files and either lie above it or name its directory.
func (g *Graph) Readers(files []string) []string {
	above, names, dirNames := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range files {
		names[path.Base(file)], dirNames[path.Base(path.Dir(file))] = true, true
		for dir := path.Dir(file); dir != "." && !above[dir]; dir = path.Dir(dir) {
			above[dir] = true
		}
	}
	reads, near := map[string]bool{}, map[string]bool{}
	for _, f := range g.files {
		reads[f.dir] = reads[f.dir] || readsFiles(f.src)
		for _, word := range pathWords(f.src) {
			near[f.dir] = near[f.dir] || dirNames[string(word)]
			if names[string(word)] {
				reads[f.dir], near[f.dir] = true, true
			}
		}
	}
	// A module may be handed the path by its caller.
	var readers []string
	for dir, reading := range reads {
		if reading {
			readers = append(readers, dir)
		}
	}
	for _, dir := range g.Callers(readers...) {
		reads[dir] = true
	}
	return g.modules(func(f configFile) bool { return reads[f.dir] && (above[f.dir] || near[f.dir]) })
}

// readsFiles reports whether the text may call a function that reads files.
func readsFiles(src []byte) bool {
	return slices.ContainsFunc([]string{"file(", "fileset(", "fileexists("}, func(call string) bool {
		return bytes.Contains(src, []byte(call))
	})
}

// pathWords returns the parts of the quoted text that may be paths.
func pathWords(src []byte) [][]byte {
	var words [][]byte
	for text := range bytes.SplitSeq(localSource.ReplaceAll(src, nil), []byte(`"`)) {
		if len(text) <= maxPathText && !bytes.ContainsAny(text, "\n=") && bytes.ContainsAny(text, "./") {
			words = append(words, bytes.Split(bytes.TrimSuffix(text, []byte(`\`)), []byte("/"))...)
		}
	}
	return words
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
