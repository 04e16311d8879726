package syntax

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// chunkBytes is how much of a file is parsed at once, in whole top-level items.
// One rare construct then costs only its neighbours the quick reader.
const chunkBytes = 256

// largeTokens is the size of a file that takes so much memory to parse that
// workers take turns, by holding large.
const largeTokens = 200_000

var large sync.Mutex

// parseNative parses today's syntax, and records the comments in f.
func (f *File) parseNative(in source) (*analyzer.Block, *Error) {
	s := scanner{src: in.src, quick: true}
	s.file()
	f.comments = s.comments
	end := len(in.src)
	if s.fault != nil {
		end = s.fault.end
		if s.fault.message != "" {
			return nil, s.fault.in(in.name, 0)
		}
	}
	if s.tokens > largeTokens {
		large.Lock()
		defer large.Unlock()
	}
	top, err := source{in.name, in.src[:end]}.build(s.cuts, s.joinCost > maxJoinCost)
	if err == nil && s.fault != nil {
		return nil, unexpected(s.fault.in(in.name, 0))
	}
	return top, err
}

// build parses the source in chunks. The library gets those that the quick reader
// gives up on, and so has the last word on every error. If the source is long, its
// text as a whole is more than the library could join.
func (in source) build(cuts []int, long bool) (*analyzer.Block, *Error) {
	var joined measures
	top, text, from := &analyzer.Block{}, string(in.src), 0
	var quick quickReader
	for _, cut := range append(cuts, len(text)) {
		quick = quickReader{name: in.name, src: text[:cut], i: from, pieces: quick.pieces[:0]}
		if !quick.items(top) {
			if long {
				if past := joined.spend(in.src[from:cut], (*scanner).file); past != nil {
					return nil, past.in(in.name, from)
				}
			}
			parsed, diags := hclsyntax.ParseConfig(in.src[from:cut], in.name, hcl.Pos{Line: 1, Column: 1, Byte: from})
			if diags.HasErrors() {
				return nil, in.diagnosed(diags)
			}
			body, _ := parsed.Body.(*hclsyntax.Body)
			fill(top, body)
		}
		from = cut
	}
	return top, repeatedArgument(top.Attrs)
}

// fill adds the items of one of the library's bodies to a block.
func fill(block *analyzer.Block, body *hclsyntax.Body) {
	block.Attrs = append(block.Attrs, slices.SortedFunc(maps.Values(body.Attributes), bySource)...)
	for _, a := range body.Attributes {
		analyzer.Inspect(a.Expr, dropCoreNamespace)
	}
	for _, raw := range body.Blocks {
		n := &analyzer.Block{Type: raw.Type, Labels: raw.Labels, Range: raw.Range(), Header: raw.DefRange()}
		fill(n, raw.Body)
		adopt(block, n)
	}
}

// dropCoreNamespace names a call of core::f as one of f, which it is.
func dropCoreNamespace(expr hclsyntax.Expression) bool {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok {
		call.Name = strings.TrimPrefix(call.Name, "core::")
	}
	return true
}

// repeatedArgument does what the parser does for the arguments that it sees together.
func repeatedArgument(attrs []*hclsyntax.Attribute) *Error {
	const few = 16
	if len(attrs) <= few {
		for i, a := range attrs {
			if slices.ContainsFunc(attrs[:i], func(earlier *hclsyntax.Attribute) bool { return earlier.Name == a.Name }) {
				return repeated(a.NameRange, a.Name)
			}
		}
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
	return in.guarded(base, (*scanner).expression, (*quickReader).expression, hclsyntax.ParseExpression)
}

// template parses the source as a bare template that lies at the offset base.
func (in source) template(base int) (hclsyntax.Expression, *Error) {
	return in.guarded(base, (*scanner).template, (*quickReader).bare, hclsyntax.ParseTemplate)
}

type parseFunc func([]byte, string, hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)

func (in source) guarded(base int, scan func(*scanner) bool, read func(*quickReader) hclsyntax.Expression, parse parseFunc) (hclsyntax.Expression, *Error) {
	if scan(&scanner{src: in.src, quick: true}) {
		if expr := (&quickReader{name: in.name, src: string(in.src), base: base}).whole(read); expr != nil {
			return expr, nil
		}
	}
	s := scanner{src: in.src}
	src := in.src
	if !scan(&s) {
		src = src[:s.fault.end]
		if s.fault.message != "" {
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
	analyzer.Inspect(expr, dropCoreNamespace)
	return expr, nil
}

func bySource(x, y *hclsyntax.Attribute) int { return x.SrcRange.Start.Byte - y.SrcRange.Start.Byte }
