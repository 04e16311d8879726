package shift

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A site is an edited place among the sources of a block's elements.
type site struct {
	at hcl.Range
	// path leads from the edited definition to the block.
	path []eval.Source
	// evidence grows with how surely this is the edit that shifts.
	evidence int
}

// The evidence for a site, by what its lines hold.
const (
	anyEdit = iota + 1
	holdsMoved
	heldRemoved
	holdsAdded
)

// A hunk is a run of edited lines. For a deletion, start and end are equal.
type hunk struct {
	start, end int
	old        []byte
}

// locate finds the edit that shifts a block, among the definitions and files that its
// count and its picks were computed from.
func (r reporter) locate(e edit) site {
	results := []eval.Result{r.lead.now.Result}
	if r.lead.is != nil {
		for _, pick := range r.lead.is.picks {
			results = append(results, pick.Result)
		}
	}
	var best site
	hunks := map[string][]hunk{}
	for _, result := range results {
		for _, source := range result.Sources() {
			for _, name := range r.editedFiles(source) {
				src := r.read(name)
				if _, ok := hunks[name]; !ok {
					hunks[name] = r.hunks(name, src)
				}
				// A source that is further from the block is nearer to the cause.
				for _, h := range slices.Backward(hunks[name]) {
					at, evidence := h.weigh(src, source, e)
					if at.Filename = name; evidence > 0 && evidence >= best.evidence {
						best = site{at, result.Path(source), evidence}
					}
				}
			}
		}
	}
	return best
}

// editedFiles returns a source's file if it has changed, or for a directory that was
// listed, the files that are new in it.
func (r reporter) editedFiles(source eval.Source) []string {
	name := source.Range.Filename
	if name == "" || !r.changed(r.realName(name)) {
		return nil
	}
	if info, err := r.Loader.FS.Stat(name); err != nil || !info.IsDir() {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(r.Files), func(file string) bool {
		if !vfs.Within(file, name) {
			return true
		}
		_, err := r.Base.Stat(file)
		return err == nil
	})
}

// read returns a file of the work tree that the evaluation has read, or nil.
func (r reporter) read(name string) []byte {
	top := r.after.root.Frame
	if f := top.File(name); f != nil {
		return f.Src
	}
	src, _ := top.Module.ReadFile(name)
	return src
}

func (r reporter) hunks(name string, src []byte) []hunk {
	old, _ := vfs.ReadFile(r.Base, cmp.Or(r.Renames[name], name)) // all of a new file is one hunk
	if crlf := []byte("\r\n"); bytes.Contains(src, crlf) && !bytes.Contains(old, crlf) {
		old = bytes.ReplaceAll(old, []byte("\n"), crlf) // git converted it on checkout
	}
	var hunks []hunk
	grown := 0
	for _, change := range udiff.Lines(string(old), string(src)) {
		start := change.Start + grown
		hunks = append(hunks, hunk{start, start + len(change.New), old[change.Start:change.End]})
		grown += len(change.New) - (change.End - change.Start)
	}
	return hunks
}

// weigh returns the most telling place in the part of a hunk that lies in a source.
// The evidence is zero if no part does.
func (h hunk) weigh(src []byte, source eval.Source, e edit) (at hcl.Range, evidence int) {
	from, to := h.start, h.end
	if source.Expr != nil {
		from, to = max(from, source.Range.Start.Byte), min(to, source.Range.End.Byte)
	}
	if from > to || from == to && h.start != h.end || len(src) == 0 {
		return at, 0
	}
	text := src[from:to]
	for _, name := range e.added {
		if found := find(text, name); found != nil {
			return span(from+found[0], from+found[1]), holdsAdded
		}
	}
	line := firstLine(src, from)
	if slices.ContainsFunc(e.removed, func(name *value.Value) bool { return find(h.old, name) != nil }) {
		return line, heldRemoved
	}
	if slices.ContainsFunc(e.moved, func(name *value.Value) bool { return find(text, name) != nil }) {
		return line, holdsMoved
	}
	return line, anyEdit
}

// find returns the start and end of a name in text, with its quotes, or nil. A name
// that is a reference is searched for by its resource.
func find(text []byte, name *value.Value) []int {
	word := name.Text()
	if causes := name.Causes(); len(causes) > 0 {
		word = causes[0].Name[strings.LastIndex(causes[0].Name, ".")+1:]
	}
	if word == "" || len(word) > 1000 {
		return nil
	}
	if at := bytes.Index(text, []byte(`"`+word+`"`)); at >= 0 {
		return []int{at, at + len(word) + 2}
	}
	bare, err := regexp.Compile(`(?:^|[^\w/-])(` + regexp.QuoteMeta(word) + `)(?:$|[^\w/-])`)
	if err != nil {
		return nil
	}
	if found := bare.FindSubmatchIndex(text); found != nil {
		return found[2:]
	}
	return nil
}

// firstLine returns the text from an offset to the end of its line, or the last line
// if the offset is at the end.
func firstLine(src []byte, from int) hcl.Range {
	if from >= len(src) {
		from = 1 + bytes.LastIndexByte(bytes.TrimRight(src, "\r\n"), '\n')
	}
	line, _, _ := bytes.Cut(src[from:], []byte("\n"))
	from += len(line) - len(bytes.TrimLeft(line, " \t"))
	return span(from, from+len(bytes.TrimSpace(line)))
}

func span(from, to int) hcl.Range {
	return hcl.Range{Start: hcl.Pos{Byte: from}, End: hcl.Pos{Byte: to}}
}

func isWithin(at, outer hcl.Range) bool {
	return at.Filename == outer.Filename && outer.ContainsOffset(at.Start.Byte)
}
