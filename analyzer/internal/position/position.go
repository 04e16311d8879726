// Package position converts between byte offsets and the lines and columns that
// people and editors count.
//
// A byte order mark takes no column, the carriage return of a CRLF belongs to the
// line ending, and each byte of invalid UTF-8 counts as one character. A query
// costs the same however long its line is.
package position

import (
	"bytes"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// stride is the distance in bytes between the marks that a query counts from.
const stride = 256

// A Position is a place in a file. All three numbers start at 1.
type Position struct {
	Line int
	// Column counts code points, and UTF16 the code units that editors count.
	Column, UTF16 int
}

// An Index answers queries about one file. It is safe for concurrent use.
// Arguments out of range are moved to the nearest place in the line or file.
type Index struct {
	src    []byte
	starts []int
	marks  []mark
}

// A mark is an offset with the amount of text before it.
type mark struct{ offset, points, units int }

// New indexes src, whose lines end at each line feed, as git counts them.
func New(src []byte) *Index { return build(src, false) }

// ForEditor is like New, but a lone carriage return also ends a line, as the
// language server protocol demands.
func ForEditor(src []byte) *Index { return build(src, true) }

func build(src []byte, loneCR bool) *Index {
	var at mark
	if bom := []byte("\ufeff"); bytes.HasPrefix(src, bom) {
		at.offset = len(bom)
	}
	x := &Index{src: src, starts: []int{at.offset}, marks: []mark{at}}
	for at.offset < len(src) {
		c := src[at.offset]
		at = x.step(at)
		if c == '\n' || (loneCR && c == '\r' && (at.offset == len(src) || src[at.offset] != '\n')) {
			x.starts = append(x.starts, at.offset)
		}
		if at.offset >= len(x.marks)*stride {
			x.marks = append(x.marks, at)
		}
	}
	return x
}

func (x *Index) step(at mark) mark {
	r, size := utf8.DecodeRune(x.src[at.offset:])
	return mark{at.offset + size, at.points + 1, at.units + utf16.RuneLen(r)}
}

// seek returns the last character boundary that is not past, or else the first.
func (x *Index) seek(past func(mark) bool) mark {
	at := x.marks[max(0, sort.Search(len(x.marks), func(i int) bool { return past(x.marks[i]) })-1)]
	for at.offset < len(x.src) {
		next := x.step(at)
		if past(next) {
			break
		}
		at = next
	}
	return at
}

func (x *Index) markAt(offset int) mark {
	// Between two marks that have only single bytes between them, nothing needs counting.
	if i := offset / stride; offset >= 0 && i+1 < len(x.marks) {
		from, to := x.marks[i], x.marks[i+1]
		if n := offset - from.offset; n >= 0 && to.offset-from.offset == to.points-from.points {
			return mark{offset, from.points + n, from.units + n}
		}
	}
	return x.seek(func(m mark) bool { return m.offset > offset })
}

// Lines returns the number of lines. A final line ending is followed by an empty line.
func (x *Index) Lines() int { return len(x.starts) }

// Line returns the offsets of a line's text, without its ending.
func (x *Index) Line(line int) (start, end int) {
	if line > len(x.starts) {
		return len(x.src), len(x.src)
	}
	line = max(line, 1)
	start = x.starts[line-1]
	if line == len(x.starts) {
		return start, len(x.src)
	}
	end = x.starts[line] - 1
	if end > start && x.src[end] == '\n' && x.src[end-1] == '\r' {
		end--
	}
	return start, end
}

// Position returns the place of the character that holds a byte.
func (x *Index) Position(offset int) Position {
	line := max(1, sort.SearchInts(x.starts, min(offset, len(x.src))+1))
	start, end := x.Line(line)
	first, at := x.markAt(start), x.markAt(min(offset, end))
	return Position{Line: line, Column: at.points - first.points + 1, UTF16: at.units - first.units + 1}
}

// OffsetUTF16 returns the offset of a line and a column in UTF-16 code units.
func (x *Index) OffsetUTF16(line, column int) int {
	start, end := x.Line(line)
	before := x.markAt(start).units
	return x.seek(func(m mark) bool { return m.offset > end || m.units-before >= max(column, 1) }).offset
}
