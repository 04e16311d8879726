package scope

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// Replaced returns a copy of a top frame and of those below it, top first, in which some have
// another module. Each call of such a module must have a namesake in the one that it replaces.
func Replaced(top *Frame, modules map[*Frame]*Module) []*Frame {
	var frames []*Frame
	var add func(old, parent *Frame, call *analyzer.Block) *Frame
	add = func(old, parent *Frame, call *analyzer.Block) *Frame {
		f := *old
		f.Module, f.Parent, f.Call, f.children = cmp.Or(modules[old], old.Module), parent, call, map[*analyzer.Block]child{}
		frames = append(frames, &f)
		for _, b := range f.Module.Blocks {
			if b.Type != "module" {
				continue
			}
			if below, err := old.Child(old.Module.Calls[b.Labels[0]]); err != nil {
				f.children[b] = child{err: err}
			} else {
				f.children[b] = child{frame: add(below, &f, b)}
			}
		}
		return &f
	}
	add(top, nil, nil)
	return frames
}

// With returns a module that has only the given blocks, which are its own or those of
// further files.
func (m *Module) With(blocks []*analyzer.Block, files ...*syntax.File) *Module {
	next := &Module{Files: []*syntax.File{{Blocks: blocks}}, ValueFiles: m.ValueFiles, Lock: m.Lock, loader: m.loader, fence: m.fence}
	next.Dir, next.Partial = m.Dir, m.Partial
	next.declare()
	next.Files, next.Legacy = append(slices.Clip(m.Files), files...), m.Legacy
	return next
}

// MayName is a quick test of whether a block may refer to one of some others.
func (m *Module) MayName(b *analyzer.Block, others []*analyzer.Block) bool {
	file := m.File(b.Range.Filename)
	overridden := slices.ContainsFunc(b.Attrs, func(a *hclsyntax.Attribute) bool { return a.SrcRange.Filename != b.Range.Filename }) ||
		slices.ContainsFunc(b.Blocks, func(nested *analyzer.Block) bool { return nested.Range.Filename != b.Range.Filename })
	if file == nil || overridden || strings.HasSuffix(file.Name, ".json") {
		return true // its text is not all of it, or has escapes
	}
	text := b.Range.SliceBytes(file.Src)
	return slices.ContainsFunc(others, func(other *analyzer.Block) bool {
		return bytes.Contains(text, []byte(other.Labels[len(other.Labels)-1]))
	})
}
