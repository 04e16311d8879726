package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A quickReader builds the library's tree for ordinary, valid syntax, several times
// faster than the library, whose lexer stores each token and counts the grapheme
// clusters in it. It gives no verdict of its own: at anything rare or wrong it gives
// up, and the library reads that text. FuzzNative holds the two to the same tree.
//
// The text must have passed the scanner, which bounds the recursion.
type quickReader struct {
	name, src string
	// base is the offset of src in its file.
	base int
	// i is the next byte to read. Giving up moves it to the end, which ends every loop.
	i      int
	gaveUp bool
	// joined is set between brackets, where a line ending is only space.
	joined bool
	// pieces are those of the templates that are being read, innermost last.
	pieces []piece
}

// giveUp returns a node to stand in until the callers have returned.
func (r *quickReader) giveUp() hclsyntax.Expression {
	r.gaveUp, r.i = true, len(r.src)
	return unknown(hcl.Range{})
}

// since returns the range from an offset to the next byte.
func (r *quickReader) since(start int) hcl.Range { return r.place(span{start, r.i}) }

func (r *quickReader) place(at span) hcl.Range { return at.shift(r.base).in(r.name) }

// from returns the range from the start of another to the next byte.
func (r *quickReader) from(first hcl.Range) hcl.Range { return r.since(first.Start.Byte - r.base) }

// last returns the range of the byte that was just read.
func (r *quickReader) last() hcl.Range { return r.since(r.i - 1) }

func (r *quickReader) at(text string) bool { return strings.HasPrefix(r.src[r.i:], text) }

// next passes space and comments, and returns the byte after them, or 0 at the end.
func (r *quickReader) next() byte {
	for r.i < len(r.src) {
		switch c := r.src[r.i]; {
		case c == ' ' || c == '\t' || (c == '\n' && r.joined) || (c == '\r' && r.at("\r\n")):
			r.i++
		case c == '#' || (c == '/' && r.at("//")):
			text, _, _ := strings.Cut(r.src[r.i:], "\n")
			r.i += len(text)
		case c == '/' && r.at("/*"):
			text, _, closed := strings.Cut(r.src[r.i+len("/*"):], "*/")
			r.i += len("/*") + len(text) + len("*/")
			if !closed {
				r.giveUp()
			}
		default:
			return c
		}
	}
	return 0
}

func (r *quickReader) accept(symbol string) bool {
	found := r.next() == symbol[0] && r.at(symbol)
	if found {
		r.i += len(symbol)
	}
	return found
}

func (r *quickReader) expect(symbol string) {
	if !r.accept(symbol) {
		r.giveUp()
	}
}

// nextLine is like next, and passes line endings too.
func (r *quickReader) nextLine() byte {
	for r.next() == '\n' {
		r.i++
	}
	return r.next()
}

// peekName returns the ASCII identifier that comes next, or "".
func (r *quickReader) peekName() string {
	if c := r.next(); isDigit(c) || c == '-' {
		return ""
	}
	end := r.i
	for end < len(r.src) && wordBytes[r.src[end]] {
		if r.src[end] >= utf8.RuneSelf {
			return ""
		}
		end++
	}
	return r.src[r.i:end]
}

func (r *quickReader) identifier() (string, hcl.Range) {
	name := r.peekName()
	r.i += len(name)
	if name == "" {
		r.giveUp()
	}
	return name, r.since(r.i - len(name))
}

func (r *quickReader) acceptKeyword(word string) bool { return r.peekName() == word && r.accept(word) }

// items adds the items of the rest of the text to a file's block, or else reports
// false and leaves the block as it was.
func (r *quickReader) items(top *analyzer.Block) bool {
	before := *top
	if r.body(top); r.gaveUp || r.i < len(r.src) {
		*top = before
		return false
	}
	return true
}

// whole reads all the text as a template or as an expression, or else returns nil.
func (r *quickReader) whole(read func(*quickReader) hclsyntax.Expression) hclsyntax.Expression {
	r.joined = true
	e := read(r)
	if r.next(); r.gaveUp || r.i < len(r.src) {
		return nil
	}
	return e
}

// body reads items, each on lines of its own, up to a closing brace.
func (r *quickReader) body(b *analyzer.Block) {
	for r.nextLine() != '}' && r.i < len(r.src) {
		if name, at := r.identifier(); r.next() == '=' {
			r.argument(b, name, at)
		} else {
			r.block(b, name, at)
		}
		if !r.accept("\n") && r.i < len(r.src) {
			r.giveUp()
		}
	}
}

func (r *quickReader) argument(b *analyzer.Block, name string, at hcl.Range) {
	r.expect("=")
	a := &hclsyntax.Attribute{Name: name, NameRange: at, EqualsRange: r.last()}
	a.Expr = r.expression()
	a.SrcRange = hcl.RangeBetween(at, a.Expr.Range())
	b.Attrs = append(b.Attrs, a)
}

func (r *quickReader) block(parent *analyzer.Block, typ string, at hcl.Range) {
	b := &analyzer.Block{Type: typ, Header: at}
	for !r.gaveUp && !r.accept("{") {
		b.Labels = append(b.Labels, r.label())
		b.Header = r.from(at)
	}
	switch r.next() {
	case '\n':
		r.body(b)
	case '}':
	default: // a block on one line holds one argument
		name, nameAt := r.identifier()
		r.argument(b, name, nameAt)
	}
	r.expect("}")
	b.Range = r.from(at)
	if repeatedArgument(b.Attrs) != nil {
		r.giveUp()
	}
	adopt(parent, b)
}

func (r *quickReader) label() string {
	if !r.accept(`"`) {
		name, _ := r.identifier()
		return name
	}
	text := r.plainText()
	if !r.at(`"`) {
		r.giveUp()
	}
	r.accept(`"`)
	return text
}
