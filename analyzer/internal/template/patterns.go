package template

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A pathPattern is a word in some string, as the vfs name of a file.
type pathPattern struct {
	expr hclsyntax.Expression
	// name holds a holeByte for each part that is not known.
	name string
	// dir is set if it may also name a directory whose files are read.
	dir bool
	// hashedIn is the block that only takes the file's checksum, if that is its use.
	hashedIn *analyzer.Block
}

func (p pathPattern) matches(realName string) bool {
	first, last := strings.IndexByte(p.name, holeByte), strings.LastIndexByte(p.name, holeByte)
	if first < 0 {
		return p.name == realName || (p.dir && vfs.Within(realName, p.name))
	}
	return strings.HasPrefix(realName, p.name[:first]) && strings.HasSuffix(realName, p.name[last+1:])
}

var checksum = regexp.MustCompile(`^file(md5|(base64)?sha\d+)$`)

// paths returns everything in the module that could be a path.
func (f *finder) paths() []pathPattern {
	if f.patterns != nil {
		return f.patterns
	}
	for _, expr := range f.unrendered {
		f.addPaths(expr, true, false)
	}
	for _, b := range f.module.Blocks {
		eachArgument(b, func(arg argument) {
			// A bare word is a path only where one is expected.
			switch {
			case b.Type == "variable" && arg.name == "default":
				f.addPaths(arg.expr, true, false)
			case strings.HasPrefix(arg.name, "source") != (b.Type == "module"):
				f.addPaths(arg.expr, true, true)
			}
			analyzer.Inspect(arg.expr, func(e hclsyntax.Expression) bool {
				switch e := e.(type) {
				case *hclsyntax.FunctionCallExpr:
					if checksum.MatchString(e.Name) && len(e.Args) == 1 {
						known := len(f.patterns)
						f.addPaths(analyzer.Unwrap(e.Args[0]), true, false)
						for i := range f.patterns[known:] {
							f.patterns[known+i].hashedIn = b
						}
						return false
					}
					if strings.Contains(e.Name, "file") && e.Name != "fileexists" && e.Name != "fileset" && len(e.Args) > 0 && !f.leadsToLeaves(e.Args[0]) {
						f.addPaths(analyzer.Unwrap(e.Args[0]), true, false)
					}
				case *hclsyntax.TemplateExpr:
					f.addPaths(e, false, false)
				}
				return true
			})
		})
	}
	return f.patterns
}

// leadsToLeaves reports whether a path is one that the search for leaves went past.
func (f *finder) leadsToLeaves(expr hclsyntax.Expression) bool {
	_, conditional := analyzer.Unwrap(expr).(*hclsyntax.ConditionalExpr)
	return conditional || f.followed[analyzer.Unwrap(expr)]
}

func (f *finder) addPaths(expr hclsyntax.Expression, expected, dir bool) {
	if f.listed[expr] && !f.eval(expr).IsKnown() {
		return // each of its files has its rendering
	}
	parts := []hclsyntax.Expression{expr}
	if t, ok := expr.(*hclsyntax.TemplateExpr); ok {
		parts = t.Parts
	}
	var whole strings.Builder
	for _, part := range parts {
		if known, ok := asString(f.eval(part)); ok {
			whole.WriteString(known)
		} else {
			whole.WriteByte(holeByte)
		}
	}
	words := []string{whole.String()}
	if !expected {
		words = strings.FieldsFunc(words[0], func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=;@", r) })
	}
	for _, word := range words {
		known, _, partial := strings.Cut(word, string(rune(holeByte)))
		if !strings.Contains(known, "/") && (!expected || known == "") {
			continue
		}
		name := vfs.Locate(f.module.Dir, word)
		if realName, err := f.module.RealPath(name); !partial && err == nil {
			name = realName
		}
		f.patterns = append(f.patterns, pathPattern{expr: expr, name: name, dir: dir})
	}
}
