package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A piece is a sequence of a template, or text that lies within one line. A template
// is read into pieces first, since strip markers and indentation act on them.
type piece struct {
	at   span
	text string
	// expr is an interpolation, or the *ConditionalExpr or *ForExpr that a directive opens.
	expr hclsyntax.Expression
	// keyword is set for a directive.
	keyword string
}

func (p *piece) isText() bool { return p.expr == nil && p.keyword == "" }

// plainText reads the bytes that mean nothing in any template.
func (r *quickReader) plainText() string {
	start, end := r.i, r.i
	for end < len(r.src) && (plainBytes[r.src[end]] || r.src[end] >= utf8.RuneSelf) {
		end++
	}
	r.i = end
	return r.src[start:end]
}

// quoted reads a string after its opening quote.
func (r *quickReader) quoted(start int) hclsyntax.Expression {
	if text := r.plainText(); text != "" && r.at(`"`) {
		r.i++
		return stringLiteral(text, r.since(start))
	}
	first := len(r.pieces)
	r.i = start + 1
	r.line(quoted, first)
	if !r.at(`"`) {
		return r.giveUp()
	}
	r.i++
	return r.template(first, start)
}

// bare reads the whole text as a template without quotes.
func (r *quickReader) bare() hclsyntax.Expression {
	for r.i < len(r.src) {
		r.line(bare, 0)
	}
	if strings.HasPrefix(r.src, string(bom)) {
		return r.giveUp()
	}
	return r.template(0, 0)
}

// heredoc reads a heredoc after its <<.
func (r *quickReader) heredoc(start int) hclsyntax.Expression {
	opener, _, ended := strings.Cut(r.src[r.i:], "\n")
	marker, indented := strings.CutPrefix(strings.TrimSuffix(opener, "\r"), "-")
	if !ended || marker == "" || (&quickReader{src: marker}).peekName() != marker {
		return r.giveUp()
	}
	r.i += len(opener) + len("\n")
	first := len(r.pieces)
	for !r.gaveUp && !r.closes(marker) {
		r.line(heredoc, first)
	}
	if indented && !r.gaveUp && !dedent(r.pieces[first:]) {
		return r.giveUp()
	}
	return r.template(first, start)
}

// closes reads the line that starts here, up to its ending, if it is a heredoc's last.
func (r *quickReader) closes(marker string) bool {
	line, _, ended := strings.Cut(r.src[r.i:], "\n")
	line = strings.TrimSuffix(line, "\r")
	last := strings.TrimSpace(line) == marker
	if last {
		r.i += len(line)
	}
	if !ended || (last && strings.Contains(line, "\r")) {
		r.giveUp()
	}
	return last
}

// line adds the pieces up to a closing quote, or through a line ending, to those of the
// template, which start at first.
func (r *quickReader) line(mode textMode, first int) {
	for strip := false; !r.gaveUp; strip = r.sequence(first) {
		start := r.i
		text := r.text(mode)
		ended := mode != quoted && strings.HasSuffix(text, "\n")
		if strip {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if r.i > start {
			r.pieces = append(r.pieces, piece{at: span{start, r.i}, text: text})
		}
		if ended || (!r.at("${") && !r.at("%{")) {
			return
		}
	}
}

var escapes = map[string]string{`\n`: "\n", `\r`: "\r", `\t`: "\t", `\"`: `"`, `\\`: `\`}

// text reads up to a sequence or a closing quote, or through a line ending.
func (r *quickReader) text(mode textMode) string {
	var unescaped []byte // of what lies before from
	from := r.i
	for {
		r.plainText()
		rest := r.src[r.i:]
		switch {
		case mode != quoted && (r.at("\n") || r.at("\r\n")):
			r.i += strings.IndexByte(rest, '\n') + 1
			fallthrough
		case rest == "" || r.at("${") || r.at("%{") || (mode == quoted && rest[0] == '"'):
			if unescaped == nil {
				return r.src[from:r.i]
			}
			return string(unescaped) + r.src[from:r.i]
		case mode != quoted && (rest[0] == '"' || rest[0] == '\\'):
			r.i++
		case rest[0] == '\\' && escapes[rest[:min(2, len(rest))]] != "":
			unescaped = append(append(unescaped, r.src[from:r.i]...), escapes[rest[:2]]...)
			r.i += 2
			from = r.i
		case (r.at("$${") || r.at("%%{")) && !strings.HasPrefix(rest[len("$${"):], "~"):
			unescaped = append(append(unescaped, r.src[from:r.i]...), rest[1:len("$${")]...)
			r.i += len("$${")
			from = r.i
		default:
			r.signs()
		}
	}
}

// signs reads a $, $$, % or %% that is only text.
func (r *quickReader) signs() {
	rest := r.src[r.i:]
	n := len(rest) - len(strings.TrimLeft(rest, "$%"))
	if n == 0 || n > 2 || n == len(rest) || rest[n] == '{' || rest[n-1] != rest[0] {
		r.giveUp()
		return
	}
	r.i += n
}

// sequence reads a ${...} or %{...}, and reports whether it strips the text after it.
func (r *quickReader) sequence(first int) (strip bool) {
	defer r.join()()
	start := r.i
	r.i += len("${")
	if r.at("~") {
		r.i++
		if last := len(r.pieces) - 1; last >= first {
			text := strings.TrimRightFunc(r.pieces[last].text, unicode.IsSpace)
			if strings.HasSuffix(text, "$") || strings.HasSuffix(text, "%") {
				r.giveUp() // the library's lexer may bind a space to the sign
			}
			r.pieces[last].text = text
		}
	}
	var p piece
	if r.src[start] == '$' {
		p.expr = r.expression()
	} else {
		p.keyword, p.expr = r.directive()
	}
	strip = r.accept("~}")
	if !strip {
		r.expect("}")
	}
	p.at = span{start, r.i}
	r.pieces = append(r.pieces, p)
	return strip
}

func (r *quickReader) directive() (keyword string, opens hclsyntax.Expression) {
	switch keyword, _ = r.identifier(); keyword {
	case "if":
		opens = &hclsyntax.ConditionalExpr{Condition: r.expression()}
	case "for":
		opens = r.loopHead(hcl.Range{})
	}
	return keyword, opens
}

// dedent takes from the lines of a <<- heredoc the indentation that they share. It reports
// false at other kinds of space, and at marks that may combine with one, which count by
// rules of their own.
func dedent(pieces []piece) bool {
	var indented []*piece
	least := -1
	for i := range pieces {
		p := &pieces[i]
		if i > 0 && !strings.HasSuffix(pieces[i-1].text, "\n") {
			continue
		}
		content := strings.TrimLeft(p.text, " \t")
		if content == "\n" || content == "\r\n" {
			continue
		}
		if content != "" && (content[0] < ' ' || content[0] >= utf8.RuneSelf) {
			return false
		}
		if indent := len(p.text) - len(content); least < 0 || indent < least {
			least = indent
		}
		indented = append(indented, p)
	}
	for _, p := range indented {
		p.text, p.at.start = p.text[least:], p.at.start+least
	}
	return true
}
