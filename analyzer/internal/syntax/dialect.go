package syntax

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// SettleDialect gives a file that only the 0.11 parser reads its syntax error back,
// if the rest of its module shows it to be a modern file with a slip in it. It
// replaces elements of configs and values, and changes no File.
//
// current is set if required_version rules out 0.11, and old if it or the style of
// the blocks points to 0.11.
func SettleDialect(configs, values []*File, old, current bool) {
	all := slices.Concat(configs, values)
	if !slices.ContainsFunc(all, func(f *File) bool { return f.Legacy }) {
		return
	}
	seen := StyleOf(configs)
	for _, files := range [][]*File{configs, values} {
		for i, f := range files {
			if f.Legacy && (current || seen.Modern || (f.modernErr.slip && !old && !seen.Wrapped)) {
				files[i] = &File{Name: f.Name, Src: f.Src, Err: source{f.Name, f.Src}.explain(f.modernErr), comments: f.comments, asLegacy: f}
			}
		}
	}
}

// Unsettled returns the file as it was parsed, before any [SettleDialect].
func (f *File) Unsettled() *File {
	if f.asLegacy != nil {
		return f.asLegacy
	}
	return f
}

// A Style says what the expressions of a module look like.
type Style struct {
	// Modern is set by one that 0.11 cannot read, and Wrapped by its "${...}".
	Modern, Wrapped bool
}

// StyleOf returns the style of a module's configuration files.
func StyleOf(configs []*File) Style {
	var s Style
	for _, f := range configs {
		s.Modern = s.Modern || strings.HasSuffix(f.Name, ".tofu")
		for _, b := range f.Blocks {
			if !strings.HasSuffix(f.Name, ".json") {
				b.Inspect(s.visit)
			}
		}
	}
	return s
}

func (s *Style) visit(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return true
	case *hclsyntax.TemplateWrapExpr:
		s.Wrapped = true
	case *hclsyntax.UnaryOpExpr:
		return e.Op == hclsyntax.OpNegate
	case *hclsyntax.TemplateExpr, *hclsyntax.LiteralValueExpr, *hclsyntax.ObjectConsKeyExpr:
	default:
		s.Modern = true
	}
	return false
}
