package discover

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var (
	documentName = regexp.MustCompile(`(?i)\.(md|rst|adoc)$|^(readme|changelog|license|notice|codeowners)$`)
	documentPath = regexp.MustCompile(`(?i)\.(md|rst|adoc)"`)
	// oneKind matches the end of a pattern that names extensions, as *.json and *.{yml,yaml} do.
	oneKind = regexp.MustCompile(`\.(\w+|\{[\w,]+\}|y\*ml)"$`)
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
		g.readers(others, func(f configFile) bool { return readsFiles(f.src) }),
		g.readers(documents, readsDocuments),
	))))
}

func (g *Graph) readers(files []string, mayRead func(configFile) bool) []string {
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
		reads[f.dir] = reads[f.dir] || mayRead(f)
		for _, word := range PathWords(f.src) {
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

// readsDocuments reports whether a file has the path of a document, or lists files of any kind.
func readsDocuments(f configFile) bool {
	listsAnyKind := func(expr hclsyntax.Expression) bool {
		call, ok := expr.(*hclsyntax.FunctionCallExpr)
		if !ok || call.Name != "fileset" || len(call.Args) != 2 {
			return false
		}
		kind := oneKind.Find(call.Args[1].Range().SliceBytes(f.src))
		return kind == nil || bytes.Contains(kind, []byte("md"))
	}
	switch {
	case !readsFiles(f.src):
		return false
	case documentPath.Match(f.src):
		return true
	default:
		return bytes.Contains(f.src, []byte("fileset(")) &&
			slices.ContainsFunc(syntax.Parse(f.realName, f.src).Blocks, func(b *analyzer.Block) bool { return b.Holds(listsAnyKind) })
	}
}

// readsFiles reports whether the text may have a function or a data source that reads files.
func readsFiles(src []byte) bool {
	return slices.ContainsFunc([]string{"file(", "fileset(", "fileexists(", "filemd5(", "filesha", "filebase64", `_file"`, `"external"`, `data "kubectl_`}, func(call string) bool {
		return bytes.Contains(src, []byte(call))
	})
}

// PathWords returns the parts of the quoted text that may be paths.
func PathWords(src []byte) [][]byte {
	var words [][]byte
	for text := range bytes.SplitSeq(localSource.ReplaceAll(src, nil), []byte(`"`)) {
		if len(text) <= maxPathText && !bytes.ContainsAny(text, "\n=") && bytes.ContainsAny(text, "./") {
			words = append(words, bytes.Split(bytes.TrimSuffix(text, []byte(`\`)), []byte("/"))...)
		}
	}
	return words
}
