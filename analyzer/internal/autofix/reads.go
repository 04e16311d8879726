package autofix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A read is some files that the module in dir may read.
type read struct {
	dir string
	// glob matches their vfs names.
	glob string
	// isRaw is set where the module lists files, and has a way to take one's text as it is.
	isRaw bool
}

func (r read) matches(name string) bool { return doublestar.MatchUnvalidated(r.glob, name) }

// A readFinder collects the reads of one frame.
type readFinder struct {
	frame *scope.Frame
	// values are the tfvars files that may be given to the top module.
	values []*syntax.File
	// roots are the directories that hold the files of interest.
	roots []string
	steps int

	found, listings []read
	readsRaw        bool
}

// findReads returns the reads of a module, and of those that it calls with its arguments.
func findReads(m *scope.Module, values []*syntax.File, roots []string) []read {
	var all []read
	for _, frame := range scope.NewFrames(m, nil, nil) {
		f := &readFinder{frame: frame, values: values, roots: roots}
		for _, b := range frame.Module.Blocks {
			if b.Type == "resource" || b.Type == "data" || b.Type == "module" {
				f.arguments(b)
			}
			b.Inspect(f.visit)
		}
		for i := range f.listings {
			f.listings[i].isRaw = f.readsRaw
		}
		all = slices.Concat(all, f.found, f.listings)
	}
	return all
}

// pathArgument matches the arguments in which providers take a file or a directory.
var (
	pathArgument = regexp.MustCompile(`^(source|scripts?|chart|context|filename|(\w+_)?(path|dir|file|directory))$`)
	notRead      = regexp.MustCompile(`^(output|destination|working)_`)
)

func (f *readFinder) arguments(b *analyzer.Block) {
	for _, a := range b.Attrs {
		if b.Type == "module" {
			// What a local module does with a path shows in its own frame.
			if _, err := f.frame.Child(b); err == nil || a.Name == "source" {
				continue
			}
		}
		if pathArgument.MatchString(a.Name) && !notRead.MatchString(a.Name) {
			spellings := f.spell(a.Expr)
			f.readsRaw = f.readsRaw || slices.ContainsFunc(spellings, isOpen)
			for _, text := range spellings {
				if strings.Contains(text, "/") || a.Name == "source_dir" { // a bare word is mostly no path
					f.found = f.add(f.add(f.found, text, ""), text, "**")
				}
			}
		}
		if a.Name == "command" {
			f.command(a.Expr)
		}
	}
	for _, nested := range b.Blocks {
		f.arguments(nested)
	}
}

func (f *readFinder) command(expr hclsyntax.Expression) {
	for _, text := range f.spell(expr) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=;@<", r) }) {
			if strings.Contains(word, "/") {
				f.found = f.add(f.found, word, "")
			}
		}
	}
}

func (f *readFinder) visit(expr hclsyntax.Expression) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	switch {
	case !ok || len(call.Args) == 0 || call.Name == "fileexists":
	case call.Name == "fileset" && len(call.Args) == 2:
		for _, dir := range f.spell(call.Args[0]) {
			for _, pattern := range f.spell(call.Args[1]) {
				if strings.Contains(pattern, hole) {
					pattern = "**"
				}
				f.listings = f.add(f.listings, dir, pattern)
			}
		}
	case strings.HasPrefix(call.Name, "file") || call.Name == "templatefile":
		for _, text := range f.spell(call.Args[0]) {
			f.found = f.add(f.found, text, "")
			f.readsRaw = f.readsRaw || (call.Name != "templatefile" && isOpen(text))
		}
	}
	return true
}

// isOpen reports whether nothing tells where a path starts. Such a path is not taken to
// lead everywhere, or one file(var.x) would hold back every fix in a repository.
func isOpen(text string) bool { return strings.HasPrefix(text, hole) }

var literally = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// add appends the read of a path, or of a pattern below it.
func (f *readFinder) add(reads []read, text, pattern string) []read {
	if isOpen(text) || text == "" {
		return reads
	}
	m, name := f.frame.Module, vfs.Locate(f.frame.Top().Module.Dir, text)
	if !slices.ContainsFunc(f.roots, func(root string) bool { return vfs.Within(name, root) }) {
		return reads // such as "/${var.prefix}/db", the path of a parameter
	}
	// Links are resolved as far as the path is known.
	known, rest := name, ""
	if at := strings.Index(name, hole); at >= 0 {
		known = path.Dir(name[:at+1])
		rest = name[len(known):]
	}
	// One wildcard for all the holes keeps matching cheap.
	ending := rest[strings.LastIndex(rest, hole)+1:]
	glob := literally.Replace(vfs.Resolve(m.FS(), known))
	if start, _, isPartial := strings.Cut(rest, hole); isPartial {
		glob += literally.Replace(start) + "{*,*/**/*}" + literally.Replace(ending)
	}
	glob = path.Join(glob, pattern)
	if doublestar.ValidatePattern(glob) {
		reads = append(reads, read{dir: m.Dir, glob: glob})
	}
	return reads
}
