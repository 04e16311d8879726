package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A textMode is one of the three kinds of template.
type textMode int

const (
	quoted textMode = iota
	heredoc
	bare // a whole file, or a string in JSON
)

// plainBytes marks the bytes that mean nothing in any template.
var plainBytes = func() (table [256]bool) {
	for c := range utf8.RuneSelf {
		table[c] = !strings.ContainsRune("$%\"\\\r\n", rune(c))
	}
	return table
}()

// A literalRuns estimates what it costs to join the pieces of literal text in one
// template. The lexer starts a piece at each line and around each $ and %.
type literalRuns struct {
	start, pieces int // of the current run
	parts, joins  int // of the template so far
	copied        int64
}

func (r *literalRuns) end(at int) {
	r.copied += int64(r.pieces) * int64(at-r.start)
	r.parts += r.pieces + 2
	r.joins += r.pieces
	r.pieces = 0
}

// cost counts the text that each join copies, and the later parts that it moves up.
func (r *literalRuns) cost() int64 { return r.copied + 4*int64(r.joins)*int64(r.parts) }

func (s *scanner) template() bool {
	s.skipBOM()
	return s.text(bare, nil)
}

func (s *scanner) heredoc(start int) bool {
	s.i++
	s.accept('-')
	from := s.i
	named := s.word(from)
	marker := s.src[from:s.i]
	s.accept('\r')
	if !named || !s.accept('\n') {
		return s.stop(start, fault{})
	}
	return s.text(heredoc, marker)
}

// text scans a template, from after its opener through its closer.
func (s *scanner) text(mode textMode, marker []byte) bool {
	start, outer := s.i, s.weight
	runs := literalRuns{start: start}
	s.tokens += 2
	for open := mode != heredoc || !s.atMarker(marker); open; {
		for s.i < len(s.src) && plainBytes[s.src[s.i]] {
			s.i++
		}
		if s.i == len(s.src) {
			if mode != bare {
				return s.stop(s.i, fault{})
			}
			break
		}
		open = s.special(mode, marker, &runs, outer)
		if s.fault != nil {
			return false
		}
	}
	s.weight = outer
	runs.end(s.i)
	// A mender parses the sequences of a bare template one by one, and joins nothing.
	if mode != bare || s.mender == nil {
		s.joinCost += runs.cost()
	}
	if s.joinCost > maxJoinCost && !s.quick {
		s.i = start
		return s.stop(max(start-1, 0), textTooLong())
	}
	return true
}

// special scans one byte that is not plain, with what it starts, and reports
// whether the template goes on.
func (s *scanner) special(mode textMode, marker []byte, runs *literalRuns, outer int) bool {
	at, c := s.i, s.src[s.i]
	s.i++
	switch {
	case c == '"':
		return mode != quoted
	case c == '\\':
		if mode == quoted && s.i < len(s.src) && s.src[s.i] >= ' ' && s.src[s.i] < utf8.RuneSelf {
			s.i++
		}
		return true
	case c >= utf8.RuneSelf:
		_, size := utf8.DecodeRune(s.src[at:])
		s.i = at + size
		return size > 1 || (mode == bare && s.mender != nil) || s.stop(at, fault{})
	case c == '$' || c == '%':
		return s.sigil(at, runs, outer)
	case mode == quoted:
		return s.stop(at, fault{})
	case c == '\r' && !s.accept('\n'):
		if mode == heredoc {
			return s.stop(at, loneCR())
		}
		s.i = len(s.src) // the lexer takes all the rest for text
		return false
	}
	runs.pieces++
	return s.withinLimits(at) && (mode != heredoc || !s.atMarker(marker))
}

// sigil scans what follows a $ or %.
func (s *scanner) sigil(at int, runs *literalRuns, outer int) bool {
	s.tokens++
	if !s.withinLimits(at) {
		return false
	}
	if c := s.src[at]; !s.accept('{') {
		if bytes.HasPrefix(s.src[s.i:], []byte{c, '{'}) {
			s.i += 2
		}
		runs.pieces += 2
		return true
	}
	runs.end(at)
	var keyword string
	var ok bool
	if s.mender != nil {
		keyword, ok = s.mend(at)
	} else {
		keyword, ok = s.sequence(at)
	}
	runs.start = s.i
	switch keyword {
	case "if", "for":
		s.weight++
	case "endif", "endfor":
		s.weight = max(outer, s.weight-1)
	}
	return ok
}

// sequence scans the rest of a ${...} or %{...}, and returns the keyword of the latter.
func (s *scanner) sequence(at int) (keyword string, ok bool) {
	s.accept('~')
	s.weight++ // for the string that holds it
	f := frame{closer: '}'}
	ok = s.code(&f)
	s.weight--
	if s.src[at] == '%' {
		keyword = string(s.src[f.first.start:f.first.end])
	}
	return keyword, ok
}

// atMarker passes the line that starts here, up to its ending, if it ends the heredoc.
func (s *scanner) atMarker(marker []byte) bool {
	line, _, ended := bytes.Cut(s.src[s.i:], []byte{'\n'})
	line = bytes.TrimSuffix(line, []byte{'\r'})
	if !ended || !bytes.Equal(bytes.TrimSpace(line), marker) || bytes.IndexByte(line, '\r') >= 0 {
		return false
	}
	s.i += len(line)
	return true
}
