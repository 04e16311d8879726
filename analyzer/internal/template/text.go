package template

import (
	"bytes"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

// A text is bytes that each come from some place in a file.
type text struct {
	file  string
	src   []byte // the whole file
	bytes []byte
	// offsets holds the place in src of each byte and of the end. If it is nil, the
	// bytes are those of src from base on.
	offsets []int32
	base    int
}

func (t text) offset(i int) int {
	if t.offsets == nil {
		return t.base + i
	}
	return int(t.offsets[i])
}

// index is the inverse of offset.
func (t text) index(offset int) int {
	return sort.Search(len(t.bytes), func(i int) bool { return t.offset(i) >= offset })
}

func (t text) span(start, end int) hcl.Range {
	return hcl.Range{Filename: t.file, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}

// An interval is a range of indexes into a text.
type interval struct{ start, end int }

// An unescaping says which escapes [text.unescape] resolves.
type unescaping struct {
	backslashes, signs, legacy bool
	// keep lists, in order, the parts that are copied as they are.
	keep []interval
}

// unescape returns a part of the text with its escapes resolved, and where the kept
// intervals lie in it.
func (t text) unescape(part interval, how unescaping) (text, []interval) {
	out := text{file: t.file, src: t.src, bytes: make([]byte, 0, part.end-part.start), offsets: make([]int32, 0, part.end-part.start+1)}
	emit := func(from int, bytes ...byte) {
		for _, c := range bytes {
			out.bytes, out.offsets = append(out.bytes, c), append(out.offsets, int32(t.offset(from)))
		}
	}
	var kept []interval
	for i := part.start; i < part.end; {
		if len(how.keep) > 0 && how.keep[0].start <= i {
			start := len(out.bytes)
			for ; i < min(how.keep[0].end, part.end); i++ {
				emit(i, t.bytes[i])
			}
			how.keep, kept = how.keep[1:], append(kept, interval{start, len(out.bytes)})
			continue
		}
		rest, size := t.bytes[i:part.end], 1
		switch c := rest[0]; {
		case how.backslashes && c == '\\':
			var r rune
			r, size = unescapeRune(rest)
			emit(i, utf8.AppendRune(nil, r)...)
		case how.signs && how.legacy && bytes.HasPrefix(rest, []byte("$$")),
			how.signs && !how.legacy && (bytes.HasPrefix(rest, []byte("$${")) || bytes.HasPrefix(rest, []byte("%%{"))):
			size = 2
			emit(i, c)
		default:
			emit(i, c)
		}
		i += size
	}
	out.offsets = append(out.offsets, int32(t.offset(part.end)))
	return out, kept
}

// unescapeRune reads a backslash escape of HCL or JSON.
func unescapeRune(text []byte) (r rune, size int) {
	head := string(text[:min(len(text), len(`\U0010FFFF`))])
	r, _, tail, err := strconv.UnquoteChar(head, '"')
	switch {
	case err == nil:
		return r, len(head) - len(tail)
	case len(head) > 1 && head[1] == '/':
		return '/', 2
	default:
		return '\\', 1
	}
}
