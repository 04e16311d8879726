package syntax

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var bom = []byte("\ufeff")

// A scanner walks bytes in the same modes as the HCL lexer, but builds no tokens.
// It stops at a limit and at anything that is certainly a syntax error, so it needs
// to agree with the lexer only on text that may be valid. Its methods report
// false once it has stopped.
type scanner struct {
	src []byte
	i   int
	measures
	// fault is set once it has stopped. One without a message is a syntax error
	// that the parser can describe.
	fault *fault

	comments []span
	// cuts are offsets between top-level items, where the file can be split.
	cuts []int
	// itemStart is the token count at the start of the top-level item.
	itemStart int
	// mender, if set, takes over at each template sequence.
	mender *mender
}

type measures struct {
	weight, tokens int
	joinCost       int64
}

func (s *scanner) stop(start int, f fault) bool {
	f.span = span{start, min(max(s.i, start+1), len(s.src))}
	s.fault = &f
	return false
}

func (s *scanner) peek(c byte) bool { return s.i < len(s.src) && s.src[s.i] == c }

func (s *scanner) accept(c byte) bool {
	found := s.peek(c)
	if found {
		s.i++
	}
	return found
}

func (s *scanner) skipBOM() {
	if bytes.HasPrefix(s.src, bom) {
		s.i = len(bom)
	}
}

// withinLimits is called once for each token.
func (s *scanner) withinLimits(start int) bool {
	s.tokens++
	switch {
	case s.weight > MaxNesting:
		return s.stop(start, tooDeep())
	case s.tokens-s.itemStart > maxItemTokens:
		return s.stop(start, itemTooLarge())
	case s.tokens > MaxTokens:
		return s.stop(start, tooManyTokens())
	}
	return true
}

// A frame is the code between a pair of brackets, or outside all of them.
type frame struct {
	closer byte
	// lines is set where a line ending ends an expression.
	lines bool
	// weight is the scanner's weight at the start of each expression.
	weight int
	// first is the first word.
	first span
}

func (s *scanner) file() bool {
	s.skipBOM()
	return s.code(&frame{lines: true})
}

func (s *scanner) expression() bool {
	s.skipBOM()
	return s.code(&frame{})
}

// code scans through the frame's closer.
func (s *scanner) code(f *frame) bool {
	outer := s.weight
	s.weight++
	f.weight = s.weight
	for s.i < len(s.src) {
		start, c := s.i, s.src[s.i]
		s.i++
		if c == ' ' || c == '\t' {
			continue
		}
		if !s.withinLimits(start) {
			return false
		}
		if f.closer != 0 && (c == f.closer || c == '~' && f.closer == '}' && s.accept('}')) {
			s.weight = outer
			return true
		}
		if !s.token(f, start, c) {
			return false
		}
	}
	return f.closer == 0 || s.stop(len(s.src), fault{})
}

func (s *scanner) token(f *frame, start int, c byte) bool {
	switch c {
	case '\r':
		return s.peek('\n') || s.stop(start, fault{})
	case '\n':
		s.endLine(f)
	case '"':
		return s.text(quoted, nil)
	case '{':
		return s.code(&frame{closer: '}', lines: true})
	case '(':
		return s.code(&frame{closer: ')'})
	case '[':
		s.weight++ // indexes chain
		return s.code(&frame{closer: ']'})
	case ',':
		s.weight = f.weight
	case '#':
		return s.lineComment(start)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return s.number(start)
	case '=', '/', '<', '>', '!', '&', '|', '+', '-', '*', '%', '?', ':', '.':
		return s.operator(f, start, c)
	default:
		if !wordBytes[c] || !s.word(start) {
			return s.stop(start, fault{})
		}
		if f.first.end == 0 {
			f.first = span{start, s.i}
			f.lines = f.lines && (f.closer == 0 || string(s.src[start:s.i]) != "for")
		}
	}
	return true
}

func (s *scanner) operator(f *frame, start int, c byte) bool {
	switch {
	case c == '/' && s.accept('/'):
		return s.lineComment(start)
	case c == '/' && s.accept('*'):
		return s.blockComment(start)
	case c == '<' && s.peek('<'):
		return s.heredoc(start)
	case c == '=' && !s.accept('=') && !s.accept('>'):
		s.weight = f.weight
		return true
	case c == '<' || c == '>' || c == '!':
		s.accept('=')
	case (c == '&' || c == '|') && !s.accept(c):
		return s.stop(start, fault{})
	}
	s.weight++
	return true
}

func (s *scanner) endLine(f *frame) {
	if !f.lines {
		return
	}
	s.weight = f.weight
	if f.closer == 0 {
		s.itemStart = s.tokens
		s.cuts = append(s.cuts, s.i)
	}
}

// wordBytes marks the bytes that may continue an identifier.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(byte(c)) || c == '_' || c == '-' || c >= utf8.RuneSelf
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// word scans an identifier and reports whether the lexer would take all of it for one.
func (s *scanner) word(start int) bool {
	var seen byte
	i := start
	for ; i < len(s.src) && wordBytes[s.src[i]]; i++ {
		seen |= s.src[i]
	}
	s.i = i
	word := s.src[start:i]
	if seen < utf8.RuneSelf {
		return len(word) > 0 && !isDigit(word[0]) && word[0] != '-'
	}
	// Unless it is valid, each character is a token.
	if len(word) > maxNumberLength {
		s.i = start + maxNumberLength
		return false
	}
	return utf8.Valid(word) && !bytes.HasPrefix(word, bom) && hclsyntax.ValidIdentifier(string(word))
}

func (s *scanner) number(start int) bool {
	for end := s.i; end < len(s.src); end++ {
		if c := s.src[end]; c|0x20 == 'e' {
			if end++; end < len(s.src) && (s.src[end] == '+' || s.src[end] == '-') {
				end++
			}
		} else if c == '.' {
			continue
		}
		if end == len(s.src) || !isDigit(s.src[end]) {
			break
		}
		s.i = end + 1
	}
	if f, ok := checkNumber(s.src[start:s.i]); !ok {
		return s.stop(start, f)
	}
	return true
}

func checkNumber(text []byte) (fault, bool) {
	if len(text) > maxNumberLength {
		return numberTooLong(), false
	}
	if e := bytes.LastIndexAny(text, "eE"); e >= 0 {
		// An exponent out of range is clamped, and a malformed one is the parser's to report.
		if n, _ := strconv.Atoi(string(text[e+1:])); n > maxExponent || n < -maxExponent {
			return exponentTooLarge(), false
		}
	}
	return fault{}, true
}

func (s *scanner) lineComment(start int) bool {
	text, _, ended := bytes.Cut(s.src[start:], []byte{'\n'})
	s.i = start + len(text)
	text = bytes.TrimRight(text, "\r")
	// One stray carriage return is harmless. Where they end the lines, the comment
	// swallows the code, and Terraform sees a valid but empty file.
	if cr := bytes.IndexByte(text, '\r'); cr >= 0 && (!ended || bytes.IndexByte(text[cr+1:], '\r') >= 0) {
		s.i = start + cr + 1
		return s.stop(start+cr, loneCR())
	}
	s.comments = append(s.comments, span{start, start + len(text)})
	return true
}

func (s *scanner) blockComment(start int) bool {
	end := bytes.Index(s.src[s.i:], []byte("*/"))
	if end < 0 {
		s.charge(len(s.src) - s.i)
		return s.stop(start, fault{message: "the comment that starts with /* is never closed", hint: "end it with */"})
	}
	s.i += end + len("*/")
	s.comments = append(s.comments, span{start, s.i})
	return true
}
