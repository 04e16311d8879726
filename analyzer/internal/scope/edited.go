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

// Edited returns the frames that NewFrames gave, with other versions of some of their
// configuration files. It reads nothing, so the edits must leave each call's source.
func Edited(top *Frame, files map[string]*syntax.File) []*Frame {
	modules := map[*Module]*Module{}
	var frames []*Frame
	var add func(old, parent *Frame, call *analyzer.Block) *Frame
	add = func(old, parent *Frame, call *analyzer.Block) *Frame {
		if modules[old.Module] == nil {
			modules[old.Module] = old.Module.edited(files)
		}
		f := *old
		f.Module, f.Parent, f.Call, f.children = modules[old.Module], parent, call, map[*analyzer.Block]child{}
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

func (m *Module) edited(files map[string]*syntax.File) *Module {
	if !slices.ContainsFunc(m.Files, func(f *syntax.File) bool { return files[f.Name] != nil }) {
		return m
	}
	next := &Module{ValueFiles: m.ValueFiles, Lock: m.Lock, Notices: m.Notices, Errors: m.Errors, loader: m.loader, fence: m.fence}
	next.Dir, next.Partial = m.Dir, m.Partial
	for _, f := range m.Files {
		next.Files = append(next.Files, cmp.Or(files[f.Name], f))
	}
	next.declare()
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
