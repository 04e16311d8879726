package ignore

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// An outline is what a file's tree says about its bytes. Working from the tree
// and not from tokens serves the 0.11 dialect too, and files that the lexer would
// misread or stall on. Its lists are ordered by start.
type outline struct {
	src   []byte
	lines *position.Index
	// reach maps the start of a line to the furthest end of the items that start
	// on it: blocks, arguments, object fields, list elements and call arguments.
	reach map[int]int
	// literals hold text in which a # or // starts no comment.
	literals []span
	comments []span
	// code holds, for each comment, the offset of the first code after it.
	code []int
}

func newOutline(f *syntax.File) *outline {
	o := &outline{src: f.Src, lines: position.New(f.Src), reach: map[int]int{}}
	o.addBody(f.Attrs, f.Blocks)
	slices.SortFunc(o.literals, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	o.scan()
	return o
}

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

func (o *outline) addBody(attrs []*hclsyntax.Attribute, blocks []*analyzer.Block) {
	for _, a := range attrs {
		o.addItem(spanOf(a.SrcRange))
		analyzer.Inspect(a.Expr, o.addExpr)
	}
	for _, b := range blocks {
		o.addItem(spanOf(b.Range))
		o.literals = append(o.literals, spanOf(b.Header)) // for its labels
		if b.Repeat != nil {
			// The tree has no node for a dynamic block's content, so its lines stand for it.
			o.addItem(spanOf(b.Repeat.Range()))
			if at := bytes.Index(hcl.Range{Start: b.Repeat.Range().End, End: b.Range.End}.SliceBytes(o.src), []byte("content {")); at >= 0 {
				o.addItem(span{b.Repeat.Range().End.Byte + at, b.Range.End.Byte})
			}
			analyzer.Inspect(b.Repeat, o.addExpr)
		}
		o.addBody(b.Attrs, b.Blocks)
	}
}

func (o *outline) addExpr(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		o.literals = append(o.literals, spanOf(e.SrcRange))
	case *hclsyntax.ScopeTraversalExpr:
		o.addTraversal(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		o.addTraversal(e.Traversal)
	case *hclsyntax.ObjectConsKeyExpr:
		if _, named := analyzer.KeyName(e); named {
			o.literals = append(o.literals, spanOf(e.Range()))
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			o.addItem(span{item.KeyExpr.Range().Start.Byte, item.ValueExpr.Range().End.Byte})
		}
	case *hclsyntax.TupleConsExpr:
		o.addItems(e.Exprs)
	case *hclsyntax.FunctionCallExpr:
		o.addItems(e.Args)
	}
	return true
}

func (o *outline) addItem(item span) {
	start, _ := o.lineAt(item.start)
	o.reach[start] = max(o.reach[start], item.end)
}

func (o *outline) addItems(exprs []hclsyntax.Expression) {
	for _, e := range exprs {
		o.addItem(spanOf(e.Range()))
	}
}

// addTraversal records constant keys, as in x["a/*"].
func (o *outline) addTraversal(steps hcl.Traversal) {
	for _, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			o.literals = append(o.literals, spanOf(index.SrcRange))
		}
	}
}

// scan finds the comments between the literals.
func (o *outline) scan() {
	literals, literalEnd := o.literals, 0
	at, _ := o.lines.Line(1)
	for at < len(o.src) {
		for ; len(literals) > 0 && literals[0].start <= at; literals = literals[1:] {
			literalEnd = max(literalEnd, literals[0].end)
		}
		if at >= literalEnd {
			if length := commentLength(o.src[at:]); length > 0 {
				o.comments = append(o.comments, span{at, at + length})
				at += length
				continue
			}
		}
		for !isSpace(o.src[at]) && len(o.code) < len(o.comments) {
			o.code = append(o.code, at)
		}
		at = max(at+1, literalEnd)
	}
	for len(o.code) < len(o.comments) {
		o.code = append(o.code, len(o.src))
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// commentLength returns the length of the comment that starts src, or 0.
func commentLength(src []byte) int {
	switch {
	case src[0] == '#' || bytes.HasPrefix(src, []byte("//")):
		line, _, _ := bytes.Cut(src, []byte("\n"))
		return len(bytes.TrimSuffix(line, []byte("\r")))
	case bytes.HasPrefix(src, []byte("/*")):
		if end := bytes.Index(src[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
		return len(src)
	default:
		return 0
	}
}

// covered returns what the i-th comment applies to: a line of code, and the whole
// of each item that starts on it. That is the comment's own line if code stands
// before it, and otherwise the next line with code.
func (o *outline) covered(i int) span {
	start, _ := o.lineAt(o.comments[i].start)
	at := o.comments[i].start
	for at > start && isSpace(o.src[at-1]) {
		at--
	}
	if at == start {
		at = o.code[i]
	}
	start, end := o.lineAt(at)
	return span{start, max(end, o.reach[start])}
}

func (o *outline) lineAt(offset int) (start, end int) {
	return o.lines.Line(o.lines.Position(offset).Line)
}
