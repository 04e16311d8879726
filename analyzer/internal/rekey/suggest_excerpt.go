package rekey

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A suggestion is checked on an excerpt of its module and of the callers: the members, what
// refers to them, and all that those are computed from. No other block can change, and
// leaving them out keeps the cost of a suggestion apart from the size of the module.

// excerpt returns the modules, from the top down to the frame, with only those blocks.
func excerpt(frame *scope.Frame, k *Keying, edits []analyzer.Edit) map[*scope.Frame]*scope.Module {
	reader := k.Reader()
	changing := append(k.Members(), k.variables()...)
	if input, ok := reader.Whole(reader.Collection, scope.Var); ok && k.inCallers {
		changing = append(changing, reader.Variables[input.Name].Block)
	}
	seeds := append(reader.Users(changing...), changing...)
	modules := map[*scope.Frame]*scope.Module{}
	for f := frame; f != nil; f, seeds = f.Parent, []*analyzer.Block{f.Call} {
		s := repeat.Source{Module: f.Module}
		for _, e := range edits {
			if file := f.Module.File(e.Range.Filename); file != nil && f != frame && blockAround(file, e.Range).Type == "module" {
				seeds = append(seeds, blockAround(file, e.Range)) // another call of the module
			}
		}
		if k.HasCall() {
			seeds = append(seeds, blocksOf(f.Module, "provider")...) // a cycle may lead through one
		}
		blocks := s.Closure(seeds...)
		feedsItself := f != frame && slices.ContainsFunc(s.Uses(seeds[0]), func(use repeat.Use) bool { return slices.Contains(blocks, use.Block) })
		if feedsItself { // so the outputs below it count too
			for below := range modules {
				modules[below] = below.Module
			}
		}
		modules[f] = f.Module.With(blocks)
	}
	return modules
}

// blocksOf returns the blocks of one type.
func blocksOf(m *scope.Module, typ string) []*analyzer.Block {
	type key string
	return scope.Cached(m, key(typ), func() []*analyzer.Block {
		return slices.DeleteFunc(slices.Clone(m.Blocks), func(b *analyzer.Block) bool { return b.Type != typ })
	})
}

// A revision is the result of edits. Each block that they change is parsed by itself, as a
// file of its own.
type revision struct {
	original, modules map[*scope.Frame]*scope.Module
	// changed lists the blocks that are edited, and now holds their new versions.
	changed []*analyzer.Block
	now     map[*analyzer.Block]*analyzer.Block
	// edits are whole lines. A member that was formatted stays so.
	edits []analyzer.Edit
}

func revise(frame *scope.Frame, before map[*scope.Frame]*scope.Module, g repeat.Group, edits []analyzer.Edit) (*revision, error) {
	r := &revision{original: before, modules: map[*scope.Frame]*scope.Module{}, now: map[*analyzer.Block]*analyzer.Block{}}
	for f := frame; f != nil; f = f.Parent {
		m := before[f]
		own := slices.DeleteFunc(slices.Clone(edits), func(e analyzer.Edit) bool { return m.File(e.Range.Filename) == nil })
		if f != frame {
			own = slices.Compact(own) // two roots may each have loaded the call
		}
		for i, e := range own {
			if err := adapt(m.File(e.Range.Filename), own[i:i+1]); err != nil {
				return nil, err
			}
		}
		var err error
		r.modules[f], err = r.module(m, g, own)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(r.edits, func(a, b analyzer.Edit) int {
		return cmp.Or(strings.Compare(a.Range.Filename, b.Range.Filename), a.Range.Start.Byte-b.Range.Start.Byte, a.Range.End.Byte-b.Range.End.Byte)
	})
	// Edits that touch become one, so that the order in which a client applies them is free.
	var joined []analyzer.Edit
	for _, e := range r.edits {
		last := len(joined) - 1
		switch {
		case last < 0 || joined[last].Range.Filename != e.Range.Filename || joined[last].Range.End.Byte < e.Range.Start.Byte:
			joined = append(joined, e)
		case joined[last].Range.End.Byte == e.Range.Start.Byte:
			joined[last].Range.End, joined[last].Text = e.Range.End, joined[last].Text+e.Text
		default:
			return nil, obstacle.New(obstacle.Unparsable)
		}
	}
	r.edits = joined
	return r, nil
}

// join takes in what the same rewrite changes in other callers.
func (r *revision) join(other *revision) {
	edited := map[string]bool{}
	for _, e := range r.edits {
		edited[e.Range.Filename] = true
	}
	r.edits = append(r.edits, slices.DeleteFunc(slices.Clone(other.edits), func(e analyzer.Edit) bool { return edited[e.Range.Filename] })...)
	r.changed = append(r.changed, slices.DeleteFunc(slices.Clone(other.changed), func(b *analyzer.Block) bool { return edited[b.Range.Filename] })...)
}

func (r *revision) module(m *scope.Module, g repeat.Group, edits []analyzer.Edit) (*scope.Module, error) {
	if len(edits) == 0 {
		return m, nil
	}
	var blocks []*analyzer.Block
	var files []*syntax.File
	add := func(text string) error {
		file, err := parse(fmt.Sprintf("%s/edited %d.tf", m.Dir, len(files)), []byte(text))
		if err == nil {
			files, blocks = append(files, file), append(blocks, file.Blocks...)
		}
		return err
	}
	for _, b := range m.Blocks {
		if slices.ContainsFunc(edits, func(e analyzer.Edit) bool { return e.Text == "" && analyzer.Inside(b.Range, e.Range) }) {
			continue
		}
		var inner []analyzer.Edit
		edits = slices.DeleteFunc(edits, func(e analyzer.Edit) bool {
			inside := analyzer.Inside(e.Range, b.Range) && e.Range.Start.Byte > b.Range.Start.Byte && (b.Type == "locals" || e.Range.Start.Byte < b.Range.End.Byte)
			if inside {
				inner = append(inner, analyzer.Edit{Range: edit.Span("", e.Range.Start.Byte-b.Range.Start.Byte, e.Range.End.Byte-b.Range.Start.Byte), Text: e.Text})
			}
			return inside
		})
		if inner == nil {
			blocks = append(blocks, b)
			continue
		}
		old := []byte(m.Text(b.Range))
		src, err := edit.Splice(old, inner)
		if err != nil {
			return nil, obstacle.New(obstacle.EditsOverlap, err)
		}
		if g.Member(b) != nil && bytes.Equal(hclwrite.Format(old), old) {
			src = hclwrite.Format(src)
		}
		text := string(src)
		for _, e := range udiff.Lines(string(old), text) {
			r.edits = append(r.edits, analyzer.Edit{Range: edit.Span(b.Range.Filename, b.Range.Start.Byte+e.Start, b.Range.Start.Byte+e.End), Text: e.New})
		}
		if b.Type == "locals" {
			text = "locals {\n" + text + "\n}"
		}
		if err := add(text + "\n"); err != nil {
			return nil, err
		}
		r.changed, r.now[b] = append(r.changed, b), blocks[len(blocks)-1]
	}
	// What is left adds or removes whole local values, or moves a comment.
	for _, e := range edits {
		if err := add(e.Text); err != nil {
			return nil, err
		}
	}
	r.edits = append(r.edits, edits...)
	return m.With(blocks, files...), nil
}
