package shift

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A site is the place in the work tree at which a finding stands.
type site struct {
	at hcl.Range
	// path leads from the edited definition to the block.
	path []eval.Source
	// evidence grows with how surely this is the edit that is sought. It is zero for a
	// place that was not found among the edits.
	evidence int
	// removal is set if what matters is no longer there.
	removal bool
}

// The evidence for a site, by what its lines hold.
const (
	anyEdit = iota + 1
	holdsMoved
	heldRemoved
	holdsAdded
)

// clues are values that the edit is likely to have written, deleted or displaced.
type clues struct{ added, removed, moved []*value.Value }

func (s site) or(other site) site {
	if s.at.Filename == "" {
		return other
	}
	return s
}

func (s site) trail() []analyzer.Step {
	var steps []analyzer.Step
	for i, source := range s.path {
		if i > 0 && source.Range.Filename != "" && source.Expr != nil {
			steps = append(steps, analyzer.Step{Range: source.Range, Note: "through " + source.Name})
		}
	}
	return steps
}

func isEditable(at hcl.Range) bool { return !deploy.IsInstalled(at.Filename) }

// inRepo returns a block or, for one in an installed module, the call that leads there.
func inRepo(x *eval.Expansion) *eval.Expansion {
	for !isEditable(x.Block.Header) && x.Module.Call != nil {
		x = x.Module.Call.Expansion
	}
	return x
}

// inRepo returns the site, unless it lies in an installed module around a block.
func (s site) inRepo(x *eval.Expansion) site {
	if isEditable(s.at) || x == nil {
		return s
	}
	return sourceInRepo(x)
}

func headerInRepo(x *eval.Expansion) site { return site{at: x.Block.Header}.inRepo(x) }

// repeatInRepo returns the count or for_each of a block, or failing that a header.
func repeatInRepo(x *eval.Expansion) site {
	if x.Repeat == nil {
		return headerInRepo(x)
	}
	return site{at: x.Repeat.Expr.Range()}.inRepo(x)
}

// locate finds an edit among the definitions and files that some results were computed
// from, and those that make the deployment.
func (r *report) locate(results []eval.Result, c clues) site {
	var best site
	search := func(source eval.Source, least int, path func() []eval.Source) {
		for _, name := range r.editedFiles(source) {
			src := r.read(name)
			for _, h := range slices.Backward(r.hunksOf(name)) {
				at, evidence := h.weigh(src, source, c)
				at.Filename = name
				if evidence > 0 && evidence >= least && evidence >= best.evidence {
					best = site{at, path(), evidence, evidence == heldRemoved && h.start == h.end}
				}
			}
		}
	}
	for _, result := range results {
		// A source that is further from the block is nearer to the cause.
		for _, source := range result.Sources() {
			search(source, 0, func() []eval.Source { return result.Path(source) })
		}
	}
	for _, name := range r.deployment().Reads {
		search(eval.Source{Range: hcl.Range{Filename: name}}, best.evidence+1, func() []eval.Source { return nil })
	}
	return best
}

// isEdited reports whether the text of a definition has changed.
func (r *report) isEdited(source eval.Source) bool {
	return slices.ContainsFunc(r.editedFiles(source), func(name string) bool {
		return slices.ContainsFunc(r.hunksOf(name), func(h hunk) bool {
			_, evidence := h.weigh(r.read(name), source, clues{})
			return evidence > 0
		})
	})
}

// locateRemoval finds where a block of the base stood. In a file that is gone, that is
// the place in the base's text.
func (r *report) locateRemoval(lost *eval.Instance) site {
	header := r.firstRemoved(lost.Expansion).Header
	name := header.Filename
	for now, was := range r.Renames {
		if was == header.Filename {
			name = now
		}
	}
	if isEditable(header) && r.Base.Changed(header.Filename) {
		if r.isGone(name) {
			return r.startOf(name)
		}
		for _, h := range r.hunksOf(name) {
			if header.Start.Byte < h.oldStart+len(h.old) && h.oldStart < header.End.Byte {
				at := firstLine(r.read(name), h.start)
				at.Filename = name
				return site{at: at, removal: true}
			}
		}
	}
	// The call has another source now.
	for m := lost.Expansion.Module; m.Call != nil; m = m.Call.Expansion.Module {
		if now := m.Counterpart(r.now); now != nil && now.Call != nil {
			return sourceInRepo(now.Call.Expansion)
		}
	}
	return r.locate(nil, clues{}).or(r.startOf(r.now.Frame.Module.Files[0].Name))
}

// firstRemoved returns the first of the adjacent blocks that go along with one.
func (r *report) firstRemoved(x *eval.Expansion) *analyzer.Block {
	first, now := x.Block, x.Module.Counterpart(r.now)
	blocks := x.Module.Frame.Module.Blocks
	for _, b := range slices.Backward(blocks[:slices.Index(blocks, x.Block)]) {
		if now == nil || b.Range.Filename != first.Range.Filename {
			break
		}
		if !b.HoldsObjects() {
			continue
		}
		if moves.Block(now.Frame.Module, addrs.StepOf(b, addrs.Key{})) != nil {
			break
		}
		first = b
	}
	return first
}

// startOf returns the first line of a file that holds code.
func (r *report) startOf(name string) site {
	src, offset := r.read(name), 0
	for line := range bytes.Lines(src) {
		if text := bytes.TrimSpace(line); len(text) > 0 && !bytes.ContainsAny(text[:1], "#/*") {
			break
		}
		offset += len(line)
	}
	at := firstLine(src, offset)
	at.Filename = name
	return site{at: at}
}

// editedFiles returns a source's file if it has changed, or for a directory that was
// listed, the files that are new in it.
func (r *report) editedFiles(source eval.Source) []string {
	name := source.Range.Filename
	if name == "" || !r.Base.Changed(vfs.Resolve(r.Loader.FS, name)) {
		return nil
	}
	if info, err := r.Loader.FS.Stat(name); err != nil || !info.IsDir() {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(r.Files), func(file string) bool {
		if !vfs.Within(file, name) {
			return true
		}
		_, err := r.Base.Loader.FS.Stat(file)
		return err == nil
	})
}

// weigh returns the most telling place in the part of a hunk that lies in a source.
// The evidence is zero if no part does.
func (h hunk) weigh(src []byte, source eval.Source, c clues) (at hcl.Range, evidence int) {
	from, to := h.start, h.end
	if source.Expr != nil {
		from, to = max(from, source.Range.Start.Byte), min(to, source.Range.End.Byte)
	}
	missed := from > to || (from == to && h.start != h.end)
	if missed || len(src) == 0 {
		return at, 0
	}
	text := src[from:to]
	for _, name := range c.added {
		if found := find(text, name); found != nil {
			return edit.Span("", from+found[0], from+found[1]), holdsAdded
		}
	}
	line := firstLine(src, from)
	if slices.ContainsFunc(c.removed, func(name *value.Value) bool { return find(h.old, name) != nil && find(text, name) == nil }) {
		return line, heldRemoved
	}
	if slices.ContainsFunc(c.moved, func(name *value.Value) bool { return find(text, name) != nil }) {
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
	return edit.Span("", from, from+len(bytes.TrimSpace(line)))
}

func isWithin(at, outer hcl.Range) bool {
	return at.Filename == outer.Filename && outer.ContainsOffset(at.Start.Byte)
}
