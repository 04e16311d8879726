package syntax

import (
	"bytes"
	"cmp"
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
	whole := source{in.name, in.src[:end]}
	top, err := whole.build(s.cuts, s.comments, s.plain)
	if err != nil && len(s.plain) > 0 {
		top, err = whole.build(s.cuts, s.comments, nil) // for the parser's own account of it
	}
	if err == nil && s.fault != nil {
		return nil, unexpected(s.fault.in(in.name, 0))
	}
	return top, err
}

// A builder turns the parser's bodies into blocks.
type builder struct {
	source
	// plain lists the arguments that were kept from the parser and are not yet placed.
	plain []plainArgument
	err   *Error
}

// build parses the source in chunks. The line comments and the plain arguments are
// turned into spaces first, which the lexer passes many times faster.
func (in source) build(cuts []int, comments []span, plain []plainArgument) (*analyzer.Block, *Error) {
	src := bytes.Clone(in.src)
	for _, c := range comments {
		if src[c.start] == '#' || src[c.start+1] == '/' {
			for c.end < len(src) && src[c.end] == '\r' {
				c.end++
			}
			blank(src, c)
		}
	}
	for _, arg := range plain {
		blank(src, span{arg.name.start, arg.value.end})
	}
	b, top := builder{source: in, plain: plain}, &analyzer.Block{}
	from := 0
	for _, cut := range append(cuts, len(src)) {
		parsed, diags := hclsyntax.ParseConfig(src[from:cut], in.name, hcl.Pos{Line: 1, Column: 1, Byte: from})
		if diags.HasErrors() {
			return nil, in.diagnosed(diags)
		}
		body, _ := parsed.Body.(*hclsyntax.Body)
		b.fill(top, body)
		from = cut
	}
	return top, cmp.Or(b.err, repeatedArgument(top.Attrs))
}

func blank(src []byte, at span) {
	for i := at.start; i < min(at.end, len(src)); i++ {
		src[i] = ' '
	}
}

func (b *builder) fill(block *analyzer.Block, body *hclsyntax.Body) {
	known := len(block.Attrs)
	for _, a := range body.Attributes {
		block.Attrs = append(block.Attrs, a)
	}
	for _, raw := range body.Blocks {
		b.place(block, raw.TypeRange.Start.Byte)
		n := &analyzer.Block{Type: raw.Type, Labels: raw.Labels, Range: raw.Range(), Header: raw.DefRange()}
		b.fill(n, raw.Body)
		b.err = cmp.Or(b.err, repeatedArgument(n.Attrs))
		adopt(block, n)
	}
	b.place(block, body.SrcRange.End.Byte)
	slices.SortFunc(block.Attrs[known:], bySource)
}

// place gives a block the plain arguments that lie before an offset.
func (b *builder) place(block *analyzer.Block, before int) {
	for ; len(b.plain) > 0 && b.plain[0].name.start < before; b.plain = b.plain[1:] {
		block.Attrs = append(block.Attrs, b.plain[0].attribute(b.source))
	}
}

// repeatedArgument does what the parser does for the arguments that it sees together.
func repeatedArgument(attrs []*hclsyntax.Attribute) *Error {
	if len(attrs) < 2 {
		return nil
	}
	seen := map[string]bool{}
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

func bySource(x, y *hclsyntax.Attribute) int { return x.SrcRange.Start.Byte - y.SrcRange.Start.Byte }
