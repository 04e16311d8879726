package lsp

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var bom = []byte("\ufeff")

// A text is the content of a file as one check saw it.
type text struct {
	name, target string
	src          []byte
	index        *position.Index
}

func newText(fsys vfs.FS, name string, src []byte) *text {
	return &text{name: name, target: vfs.Resolve(fsys, name), src: src, index: position.ForEditor(src)}
}

// A view is a text as the editor has it, in a buffer or (with no doc) on the disk.
type view struct {
	*text
	doc *document
	uri string
}

func (d *document) view() view { return view{newText(disk, d.entry, d.text), d, d.uri} }

// hidden returns the columns before a line's first character. Editors strip a
// byte order mark when they read a file, but one that they do send has a column.
func (v view) hidden(line int) int {
	if line == 0 && v.doc != nil && bytes.HasPrefix(v.src, bom) {
		return 1
	}
	return 0
}

func (v view) point(offset int) point {
	p := v.index.Position(offset)
	return point{p.Line - 1, p.UTF16 - 1 + v.hidden(p.Line-1)}
}

func (v view) span(r hcl.Range) span {
	return span{v.point(r.Start.Byte), v.point(max(r.Start.Byte, r.End.Byte))}
}

func (v view) offset(p point) int {
	line, column := min(p.Line, v.index.Lines()), min(p.Character, len(v.src))
	return v.index.OffsetUTF16(line+1, column+1-v.hidden(line))
}

// views returns the buffers that hold a text, or else the saved file. A buffer
// with other content is left out, since no range would fit it.
func (s *server) views(t *text) []view {
	views, known := s.viewed[t]
	if !known && t != nil {
		views = s.findViews(t)
		s.viewed[t] = views
	}
	return views
}

func (s *server) findViews(t *text) []view {
	var views []view
	open := false
	for _, doc := range s.docs {
		if doc.target != t.target {
			continue
		}
		open = true
		if doc.unread == nil && bytes.Equal(doc.text, t.src) {
			views = append(views, view{t, doc, doc.uri})
		}
	}
	if !open {
		return []view{{t, nil, s.uriFor(t.name)}}
	}
	slices.SortFunc(views, func(a, b view) int { return strings.Compare(a.uri, b.uri) })
	return views
}

// uriFor names a file that is not open as the editor would, should it open it.
func (s *server) uriFor(name string) string {
	for _, open := range slices.Sorted(maps.Keys(s.docs)) {
		if spelled, ok := s.docs[open].respell(name); ok {
			return uriOf(spelled)
		}
	}
	return uriOf(name)
}
