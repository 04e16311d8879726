package template

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A scan is what one evaluation finds in a text, whatever names are in scope.
type scan struct {
	file, content string
	marks         marked
	err           *syntax.Error
}

// marked lists the marks of a text in order. If cut is set, it lacks those past
// maxMarks that are not evaluated.
type marked struct {
	list []mark
	cut  bool
}

// A mark is a sequence whose names are not yet looked up.
type mark struct {
	syntax.Sequence
	kind analyzer.SequenceKind
	// text starts with one sign. In the source, at starts with so many signs.
	text  string
	at    hcl.Range
	signs int
}

func (m mark) live() bool {
	return m.kind == analyzer.Evaluated || m.kind == analyzer.Foreign || m.kind == analyzer.Mistyped
}

// scanTemplate scans what a renderer is given. The holes are filled in before that.
// For paired, see [index.pairsSigns].
func (x *index) scanTemplate(t text, holes []interval, paired bool) *scan {
	masked := t
	if len(holes) > 0 {
		masked.bytes = bytes.Clone(t.bytes)
	}
	for _, hole := range holes {
		copy(masked.bytes[hole.start:hole.end], bytes.Repeat([]byte{holeByte}, hole.end-hole.start))
	}
	scanner := syntax.ScanTemplate
	if paired {
		scanner = func(name string, src []byte) syntax.Scan { return syntax.ScanTemplate(name, withoutPairs(src)) }
	}
	found, marks := x.marks(masked, scanner, true)
	marks.list = slices.DeleteFunc(marks.list, func(m mark) bool { return strings.IndexByte(m.text, holeByte) >= 0 })
	s := &scan{file: t.file, content: string(t.bytes), marks: marks, err: found.Err}
	// A partner may be in a hole, or be the mistyped sequence that is reported anyway.
	if s.err == nil && !x.legacy && len(holes) == 0 && !slices.ContainsFunc(marks.list, func(m mark) bool { return m.Invalid && m.text[0] == '%' }) {
		s.err = found.Unbalanced
	}
	if s.err != nil {
		s.err.Range = t.span(t.offset(s.err.Range.Start.Byte), t.offset(s.err.Range.End.Byte))
	}
	return s
}

// withoutPairs blanks the signs that pair up before an opener.
func withoutPairs(src []byte) []byte {
	if !bytes.Contains(src, []byte("$$${")) && !bytes.Contains(src, []byte("%%%{")) {
		return src
	}
	return []byte(strings.NewReplacer("$$", "__", "%%", "__").Replace(string(src)))
}

// holeByte stands in for text that is not known.
const holeByte = 0x1f

// marks finds the sequences of a text in order, with the Braceless ones if asked.
func (x *index) marks(t text, scanner func(string, []byte) syntax.Scan, braceless bool) (syntax.Scan, marked) {
	src := t.bytes
	if x.legacy { // two dollars are one, whatever follows
		src = bytes.ReplaceAll(src, []byte("$$"), []byte("__"))
	}
	found := scanner(t.file, src)
	var marks []mark
	live := map[int]bool{}
	for _, seq := range found.Sequences {
		live[seq.Start] = true
		kind := analyzer.Evaluated
		switch {
		case x.legacy && seq.Invalid && (seq.Mistyped || src[seq.Start] == '%'):
			continue // 0.11 has no directives, and allows more in an expression
		case seq.Mistyped:
			kind = analyzer.Mistyped
		case seq.Invalid:
			kind = analyzer.Foreign
		}
		marks = append(marks, t.mark(kind, seq))
	}
	cut := false
	for i, count := 0, 0; found.Err == nil; count++ {
		first := bytes.IndexByte(t.bytes[i:], '$')
		cut = first >= 0 && count == maxMarks
		if cut || first < 0 {
			break
		}
		first += i
		i = len(t.bytes) - len(bytes.TrimLeft(t.bytes[first:], "$"))
		if m, ok := x.inert(t, i-1, i-first); ok && !live[i-1] && (braceless || m.kind != analyzer.Braceless) {
			marks = append(marks, m)
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.Start, b.Start) })
	return found, marked{marks, cut}
}

var afterDollar = regexp.MustCompile(`^\$([A-Za-z_]\w*|[(\d@*#?])`)

// inert classifies what follows a run of dollars, the last at the index last, that
// Terraform does not evaluate.
func (x *index) inert(t text, last, dollars int) (mark, bool) {
	rest := t.bytes[last:]
	if bytes.HasPrefix(rest, []byte("${")) {
		whole, closed := syntax.Extent(rest)
		if dollars == 1 || !closed {
			return mark{}, false
		}
		seq := syntax.Sequence{Invalid: true}
		if inner := syntax.ScanTemplate(t.file, whole).Sequences; len(inner) == 1 && !inner[0].Invalid {
			seq = inner[0]
		}
		seq.Start, seq.End = last, last+len(whole)
		return t.mark(analyzer.Escaped, seq), true
	}
	word := afterDollar.Find(rest)
	seq := syntax.Sequence{Start: last, End: last + len(word)}
	switch {
	case word == nil:
	case dollars == 2 && !x.legacy:
		return t.mark(analyzer.Doubled, seq), true
	case dollars == 1:
		seq.Refs = []hcl.Traversal{{hcl.TraverseRoot{Name: string(word[1:])}}}
		return t.mark(analyzer.Braceless, seq), true
	}
	return mark{}, false
}

func (t text) mark(kind analyzer.SequenceKind, seq syntax.Sequence) mark {
	m := mark{Sequence: seq, kind: kind, text: string(t.bytes[seq.Start:seq.End])}
	start := t.offset(seq.Start + 1)
	for start > 0 && t.src[start-1] == m.text[0] {
		start--
		m.signs++
	}
	m.at = t.span(min(start, t.offset(seq.Start)), t.offset(seq.End))
	return m
}
