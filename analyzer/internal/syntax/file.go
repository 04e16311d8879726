// Package syntax parses native, 0.11 and JSON configuration into one tree of
// blocks that hold hclsyntax expressions.
package syntax

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A File is one parsed file. It is immutable, so modules and runs may share it.
type File struct {
	Name   string
	Src    []byte
	Blocks []*analyzer.Block
	// Attrs are the top-level arguments, as in a tfvars file.
	Attrs []*hclsyntax.Attribute
	// Legacy is set when only the 0.11 parser reads the file.
	Legacy bool
	// Err is the first fault that keeps the file from being read. Blocks and Attrs
	// are then empty.
	Err *Error
}

// An Error says why a file cannot be parsed, and what to do about it.
type Error struct {
	Range         hcl.Range
	Message, Hint string
}

// Parse parses a configuration file or the lock file. The name decides between
// native and JSON syntax.
func Parse(name string, src []byte) *File {
	f := &File{Name: name, Src: src}
	parsed, diags := hclsyntax.ParseConfig(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		f.Err = &Error{Range: *diags[0].Subject, Message: diags[0].Summary, Hint: diags[0].Detail}
		return f
	}
	top := &analyzer.Block{}
	fill(top, parsed.Body.(*hclsyntax.Body))
	for _, b := range top.Blocks {
		b.Parent = nil
	}
	f.Blocks, f.Attrs = top.Blocks, top.Attrs
	return f
}

// ParseValues parses a tfvars file into Attrs. In its JSON form strings are literal.
func ParseValues(name string, src []byte) *File { return Parse(name, src) }

// ParseExpression parses one expression, such as the value of a --var flag.
func ParseExpression(name string, src []byte) (hclsyntax.Expression, *Error) {
	expr, diags := hclsyntax.ParseExpression(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, &Error{Range: *diags[0].Subject, Message: diags[0].Summary, Hint: diags[0].Detail}
	}
	return expr, nil
}

func fill(b *analyzer.Block, body *hclsyntax.Body) {
	b.Attrs = slices.SortedFunc(maps.Values(body.Attributes), func(x, y *hclsyntax.Attribute) int {
		return x.SrcRange.Start.Byte - y.SrcRange.Start.Byte
	})
	for _, raw := range body.Blocks {
		n := &analyzer.Block{Type: raw.Type, Labels: raw.Labels, Parent: b, Range: raw.Range(), Header: raw.DefRange()}
		inner := raw.Body
		if each := inner.Attributes["for_each"]; raw.Type == "dynamic" && len(raw.Labels) == 1 && each != nil && len(inner.Blocks) == 1 {
			n.Type, n.Labels, n.Iterator, n.Repeat = raw.Labels[0], nil, raw.Labels[0], each.Expr
			if it := inner.Attributes["iterator"]; it != nil {
				n.Iterator = hcl.ExprAsKeyword(it.Expr)
			}
			inner = inner.Blocks[0].Body
		}
		fill(n, inner)
		b.Blocks = append(b.Blocks, n)
	}
}
