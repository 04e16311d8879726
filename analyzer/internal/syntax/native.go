package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// chunkBytes is how much of a file is parsed at once, in whole top-level items.
// The lexer grows one slice for all its tokens, so short inputs allocate far less.
const chunkBytes = 256

// largeTokens is the size of a file that takes so much memory to parse that
// workers take turns, by holding large.
const largeTokens = 200_000

var large sync.Mutex

// parseNative parses today's syntax, and records the comments in f.
func (f *File) parseNative(in source) (*analyzer.Block, *Error) {
	s := scanner{src: in.src}
	s.file()
	f.comments = s.comments
	end := len(in.src)
	if s.fault != nil {
		if end = s.fault.end; s.fault.message != "" {
			return nil, s.fault.in(in.name, 0)
		}
	}
	if s.tokens > largeTokens {
		large.Lock()
		defer large.Unlock()
	}
	src := blank(in.src[:end], s.comments)
	top := &analyzer.Block{}
	at := hcl.InitialPos
	for _, cut := range append(s.cuts, end) {
		// A chunk that starts with a byte order mark would have it forgiven.
		if cut < end && (cut-at.Byte < chunkBytes || bytes.HasPrefix(src[cut:], bom)) {
			continue
		}
		chunk := src[at.Byte:cut]
		parsed, diags := hclsyntax.ParseConfig(chunk, in.name, at)
		if diags.HasErrors() {
			return nil, in.diagnosed(diags)
		}
		fill(top, parsed.Body.(*hclsyntax.Body))
		at = hcl.Pos{Line: at.Line + bytes.Count(chunk, []byte{'\n'}), Column: 1, Byte: cut}
	}
	if s.fault != nil {
		return nil, unexpected(s.fault.in(in.name, 0))
	}
	return top, repeatedArgument(top.Attrs)
}

// blank turns line comments into spaces, which the lexer passes much faster.
func blank(src []byte, comments []span) []byte {
	if len(comments) == 0 {
		return src
	}
	src = bytes.Clone(src)
	for _, c := range comments {
		if src[c.start] == '/' && src[c.start+1] == '*' {
			continue
		}
		for i := c.start; i < len(src) && (i < c.end || src[i] == '\r'); i++ {
			src[i] = ' '
		}
	}
	return src
}

// repeatedArgument does across chunks, and for JSON, what the parser does in a body.
func repeatedArgument(attrs []*hclsyntax.Attribute) *Error {
	if len(attrs) < 2 {
		return nil
	}
	seen := make(map[string]bool, len(attrs))
	for _, a := range attrs {
		if seen[a.Name] {
			return repeated(a.NameRange, a.Name)
		}
		seen[a.Name] = true
	}
	return nil
}

func repeated(at hcl.Range, name string) *Error {
	return &Error{Range: at, Message: fmt.Sprintf("the argument %q is set twice", name), Hint: "remove one of the two", slip: true}
}

// expression parses the source as one expression that lies at the offset base.
func (in source) expression(base int) (hclsyntax.Expression, *Error) {
	return in.guarded(base, (*scanner).expression, hclsyntax.ParseExpression)
}

// template parses the source as a bare template that lies at the offset base.
func (in source) template(base int) (hclsyntax.Expression, *Error) {
	return in.guarded(base, (*scanner).template, hclsyntax.ParseTemplate)
}

type parseFunc func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)

func (in source) guarded(base int, scan func(*scanner) bool, parse parseFunc) (hclsyntax.Expression, *Error) {
	s := scanner{src: in.src}
	src := in.src
	if !scan(&s) {
		if src = src[:s.fault.end]; s.fault.message != "" {
			return nil, s.fault.in(in.name, base)
		}
	}
	expr, diags := parse(src, in.name, hcl.Pos{Line: 1, Column: 1, Byte: base})
	switch {
	case diags.HasErrors():
		return nil, in.diagnosed(diags)
	case s.fault != nil:
		return nil, unexpected(s.fault.in(in.name, base))
	}
	return expr, nil
}

func fill(b *analyzer.Block, body *hclsyntax.Body) {
	known := len(b.Attrs)
	b.Attrs = slices.Grow(b.Attrs, len(body.Attributes))
	for _, a := range body.Attributes {
		b.Attrs = append(b.Attrs, a)
	}
	slices.SortFunc(b.Attrs[known:], bySource)
	for _, raw := range body.Blocks {
		n := &analyzer.Block{Type: raw.Type, Labels: raw.Labels, Range: raw.Range(), Header: raw.DefRange()}
		fill(n, raw.Body)
		adopt(b, n)
	}
}

func bySource(x, y *hclsyntax.Attribute) int { return x.SrcRange.Start.Byte - y.SrcRange.Start.Byte }
