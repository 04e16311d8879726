package syntax

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/hcl/ast"
	hcl1 "github.com/hashicorp/hcl/hcl/parser"
	hcl1scanner "github.com/hashicorp/hcl/hcl/scanner"
	"github.com/hashicorp/hcl/hcl/token"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A legacyReader converts what HCL 1, the parser of Terraform 0.11, has read. It
// takes only the structure from it, and parses each string again from the source.
type legacyReader struct {
	source
	// values is set for a tfvars file, whose strings are not templates.
	values  bool
	foreign []hcl.Range
	// budget holds the limits that the strings of the file share.
	budget measures
	failed bool
}

// parseLegacy reads the file as 0.11 would, and reports whether it can.
func (f *File) parseLegacy(values bool) (top *analyzer.Block, ok bool) {
	defer func() {
		if recover() != nil { // HCL 1 panics on some malformed literals
			ok = false
		}
	}()
	if bytes.HasPrefix(bytes.TrimSpace(f.Src), []byte{'{'}) { // 0.11 took JSON under any name
		top, err := f.parseJSON(values)
		return top, err == nil
	}
	src := forHCL1(f.Src)
	comments, ok := checkLegacyTokens(src)
	if !ok && detachMarker(src) {
		comments, ok = checkLegacyTokens(src)
	}
	if !ok {
		return nil, false
	}
	parsed, err := hcl1.Parse(src)
	if err != nil {
		return nil, false
	}
	items, _ := parsed.Node.(*ast.ObjectList)
	r := legacyReader{source: source{f.Name, f.Src}, values: values}
	top = &analyzer.Block{}
	r.fill(top, items)
	if r.failed || (!values && len(top.Attrs) > 0) {
		return nil, false
	}
	f.Foreign, f.comments = r.foreign, comments
	return top, true
}

// forHCL1 returns text of the same length without what HCL 1 rejects or, as with
// CRLF, drops before it counts offsets.
func forHCL1(src []byte) []byte {
	src = bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n "))
	if bytes.HasPrefix(src, bom) {
		copy(src, "   ")
	}
	for i := 0; i < len(src); {
		r, size := utf8.DecodeRune(src[i:])
		if r == utf8.RuneError && size == 1 {
			src[i] = '?'
		}
		i += size
	}
	return src
}

// detachMarker starts a new line at each marker that ends a heredoc from the end of
// a line of text, as early releases allowed. It reports whether there was one.
func detachMarker(src []byte) (found bool) {
	for done := 0; ; {
		open := openHeredoc.FindSubmatchIndex(src[done:])
		if open == nil {
			return found
		}
		marker := slices.Concat(src[done+open[2]:done+open[3]], []byte{'\n'})
		length := bytes.Index(src[done+open[1]:], marker)
		if length < 0 {
			return found
		}
		done += open[1] + length
		if line := src[bytes.LastIndexByte(src[:done], '\n')+1 : done]; len(bytes.TrimSpace(line)) > 0 {
			src[done-1], found = '\n', true
		}
	}
}

// checkLegacyTokens holds the text to the limits, and rejects the unfinished
// arguments and blocks that HCL 1 would drop in silence.
func checkLegacyTokens(src []byte) (comments []span, ok bool) {
	s := hcl1scanner.New(src)
	s.Error = func(token.Pos, string) {}
	depth, last := 0, token.LBRACE
	for range maxItemTokens {
		tok := s.Scan()
		switch tok.Type {
		case token.COMMENT:
			comments = append(comments, tokenSpan(tok))
			continue
		case token.LBRACE, token.LBRACK:
			depth++
		case token.RBRACE, token.RBRACK:
			depth--
		case token.NUMBER, token.FLOAT:
			if _, ok := checkNumber([]byte(tok.Text)); !ok && !isHex(tok.Text) {
				return nil, false
			}
		default:
		}
		ends := tok.Type == token.RBRACE || tok.Type == token.EOF
		if s.ErrorCount > 0 || depth < 0 || depth > MaxNesting || (ends && (last == token.ASSIGN || last == token.IDENT)) {
			return nil, false
		}
		if tok.Type == token.EOF {
			return comments, depth == 0
		}
		last = tok.Type
	}
	return nil, false
}

func tokenSpan(tok token.Token) span { return span{tok.Pos.Offset, tok.Pos.Offset + len(tok.Text)} }

func (r *legacyReader) rangeOf(node ast.Node) hcl.Range {
	switch n := node.(type) {
	case *ast.ObjectType:
		return span{n.Lbrace.Offset, n.Rbrace.Offset + 1}.in(r.name)
	case *ast.ListType:
		return span{n.Lbrack.Offset, n.Rbrack.Offset + 1}.in(r.name)
	case *ast.LiteralType:
		at := tokenSpan(n.Token)
		if n.Token.Type == token.HEREDOC {
			at.end-- // the line ending
		}
		return at.in(r.name)
	case *ast.ObjectKey:
		return tokenSpan(n.Token).in(r.name)
	default:
		return span{}.in(r.name)
	}
}

func keyName(key *ast.ObjectKey) string {
	name, _ := key.Token.Value().(string)
	return name
}

// fill converts the items of a body. HCL 1 ignores the = before a brace, so an
// object that is assigned at the top level, or more than once, is a block. Of any
// other repeated argument the last one counts.
func (r *legacyReader) fill(b *analyzer.Block, list *ast.ObjectList) {
	count := map[string]int{}
	for _, it := range list.Items {
		count[keyName(it.Keys[0])]++
	}
	left := make(map[string]int, len(count))
	for _, it := range list.Items {
		name, first := keyName(it.Keys[0]), r.rangeOf(it.Keys[0])
		whole := hcl.RangeBetween(first, r.rangeOf(it.Val))
		left[name]++
		object, isObject := it.Val.(*ast.ObjectType)
		if isObject && (!it.Assign.IsValid() || (!r.values && (b.Type == "" || count[name] > 1 || slices.Contains(legacyBlocks, name)))) {
			n := &analyzer.Block{Type: name, Parent: b, Range: whole, Header: hcl.RangeBetween(first, r.rangeOf(it.Keys[len(it.Keys)-1]))}
			for _, key := range it.Keys[1:] {
				n.Labels = append(n.Labels, keyName(key))
			}
			r.fill(n, object.List)
			if name == "locals" && b.Type == "" {
				blocksToMaps(n, func(string) bool { return true })
			}
			b.Blocks = append(b.Blocks, n)
		} else if value := r.value(it.Val); left[name] == count[name] {
			b.Attrs = append(b.Attrs, &hclsyntax.Attribute{
				Name: name, Expr: value, SrcRange: whole, NameRange: first,
				EqualsRange: span{it.Assign.Offset, it.Assign.Offset + 1}.in(r.name),
			})
		}
	}
}

// legacyBlocks are the nested blocks that belong to the language.
var legacyBlocks = []string{"lifecycle", "connection"}

func (r *legacyReader) value(node ast.Node) hclsyntax.Expression {
	at := r.rangeOf(node)
	open := span{at.Start.Byte, at.Start.Byte + 1}.in(r.name)
	switch n := node.(type) {
	case *ast.ListType:
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: open}
		for _, element := range n.List {
			tuple.Exprs = append(tuple.Exprs, r.value(element))
		}
		return tuple
	case *ast.ObjectType:
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: open}
		for _, it := range n.List.Items {
			if len(it.Keys) > 1 {
				return unknown(at)
			}
			object.Items = append(object.Items, item(r.key(it.Keys[0]), r.value(it.Val)))
		}
		return object
	case *ast.LiteralType:
		return r.literal(n.Token, at)
	default:
		return unknown(at)
	}
}

func (r *legacyReader) key(key *ast.ObjectKey) hclsyntax.Expression {
	if key.Token.Type == token.STRING {
		return r.literal(key.Token, r.rangeOf(key))
	}
	return stringLiteral(key.Token.Text, r.rangeOf(key))
}
