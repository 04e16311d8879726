package discover

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var (
	documentName = regexp.MustCompile(`(?i)\.(md|rst|adoc)$|^(readme|changelog|license|notice|codeowners)$`)
	// readsDocuments matches a path of a document, and a pattern for files of any kind.
	readsDocuments = regexp.MustCompile(`(?i)\.(md|rst|adoc)"|fileset\([^\n]*([*}]"|,\s*(var|local|each)\.)|fileset\(\s*\n`)
)

// IsDocument reports whether a file is written for people, going by its name.
func IsDocument(name string) bool { return documentName.MatchString(path.Base(name)) }

// Readers returns the modules that may read one of the data files: those that name
// it, and those that read files and either lie above it or name its directory. Code
// that reads documents shows so in its text.
func (g *Graph) Readers(files []string) []string {
	var documents, others []string
	for _, name := range files {
		if IsDocument(name) {
			documents = append(documents, name)
		} else {
			others = append(others, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(
		g.readers(others, readsFiles),
		g.readers(documents, func(src []byte) bool { return readsFiles(src) && readsDocuments.Match(src) }),
	))))
}

func (g *Graph) readers(files []string, mayRead func(src []byte) bool) []string {
	if len(files) == 0 {
		return nil
	}
	above, names, dirNames := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range files {
		names[path.Base(file)], dirNames[path.Base(path.Dir(file))] = true, true
		for dir := path.Dir(file); dir != "." && !above[dir]; dir = path.Dir(dir) {
			above[dir] = true
		}
	}
	reads, near := map[string]bool{}, map[string]bool{}
	for _, f := range slices.Concat(g.files, g.valueTexts()) {
		reads[f.dir] = reads[f.dir] || mayRead(f.src)
		for _, word := range pathWords(f.src) {
			near[f.dir] = near[f.dir] || dirNames[string(word)]
			if names[string(word)] {
				reads[f.dir], near[f.dir] = true, true
			}
		}
	}
	// A module may be handed the path by its caller.
	for _, dir := range g.Callers(g.modules(func(f configFile) bool { return reads[f.dir] })...) {
		reads[dir] = true
	}
	return g.modules(func(f configFile) bool { return reads[f.dir] && (above[f.dir] || near[f.dir]) })
}

// valueTexts returns each tfvars file as text of the module above it, since a path may be an input.
func (g *Graph) valueTexts() []configFile {
	var texts []configFile
	for _, name := range g.ValueFiles {
		if src, err := vfs.ReadFile(g.fsys, name); err == nil {
			texts = append(texts, configFile{dir: g.ModuleAbove(name), src: src})
		}
	}
	return texts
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
