package syntax

import (
	"bytes"
)

var bom = []byte("\ufeff")

// A scanner walks bytes in the same modes as the HCL lexer, but builds no tokens.
// It stops at a limit and at anything that is certainly a syntax error, so it needs
// to agree with the lexer only on text that may be valid. Its methods report
// false once it has stopped.
type scanner struct {
	// quick lifts maxJoinCost, for text that goes to the quick reader first.
	quick bool
	src   []byte
	i     int
	measures
	// fault is set once it has stopped. One without a message is a syntax error
	// that the parser can describe.
	fault *fault

	comments []span
	// cuts are offsets between top-level items, where the file is split.
	cuts []int
	// itemStart is the token count at the start of the top-level item, and
	// itemBlocks the number of blocks in it.
	itemStart, itemBlocks int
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
		if f.closer != 0 && (c == f.closer || (c == '~' && f.closer == '}' && s.accept('}'))) {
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
		return s.brace(start)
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
	case c == '<' && s.peek('<') && !bytes.HasPrefix(s.src[start:], []byte("<<<")):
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

func (s *scanner) brace(start int) bool {
	// A block's brace follows a name, a label or a comment.
	before := bytes.TrimRight(s.src[:start], " \t")
	if last := len(before) - 1; last >= 0 && (wordBytes[before[last]] || before[last] == '"' || before[last] == '/') {
		s.itemBlocks++
		if s.itemBlocks > maxItemBlocks {
			return s.stop(start, tooManyBlocks())
		}
	}
	return s.code(&frame{closer: '}', lines: true})
}

func (s *scanner) endLine(f *frame) {
	if !f.lines {
		return
	}
	s.weight = f.weight
	if f.closer != 0 {
		return
	}
	s.itemStart, s.itemBlocks = s.tokens, 0
	// A chunk that starts with a byte order mark would have it forgiven.
	if (len(s.cuts) == 0 || s.i-s.cuts[len(s.cuts)-1] >= chunkBytes) && !bytes.HasPrefix(s.src[s.i:], bom) {
		s.cuts = append(s.cuts, s.i)
	}
}
