package lsp

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// workspaceEdit returns nil if the edits overlap, or if one of their files is no
// longer as it was checked.
func (s *server) workspaceEdit(f shown, edits []analyzer.Edit) *workspaceEdit {
	byFile := map[string][]analyzer.Edit{}
	for _, e := range edits {
		byFile[e.Range.Filename] = append(byFile[e.Range.Filename], e)
	}
	change := &workspaceEdit{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		v, ok := s.viewOf(f, name)
		if !ok || (v.doc == nil && !isSaved(v.text)) {
			return nil
		}
		if _, err := edit.Splice(v.src, byFile[name]); err != nil {
			return nil
		}
		s.addEdits(change, v, byFile[name])
	}
	return change
}

func isSaved(t *text) bool {
	src, err := vfs.ReadFile(disk, t.name)
	return err == nil && bytes.Equal(src, t.src)
}

func (s *server) addEdits(change *workspaceEdit, v view, edits []analyzer.Edit) {
	slices.SortStableFunc(edits, func(a, b analyzer.Edit) int {
		return cmp.Or(a.Range.Start.Byte-b.Range.Start.Byte, a.Range.End.Byte-b.Range.End.Byte)
	})
	file := documentEdit{TextDocument: versioned{URI: v.uri}}
	if v.doc != nil {
		file.TextDocument.Version = &v.doc.version
	}
	for _, e := range edits {
		file.Edits = append(file.Edits, textEdit{v.span(e.Range), edit.MatchLineEndings(v.src, e.Range.Start.Byte, e.Text)})
	}
	switch {
	case s.client.Capabilities.Workspace.WorkspaceEdit.DocumentChanges:
		change.DocumentChanges = append(change.DocumentChanges, file)
	case change.Changes == nil:
		change.Changes = map[string][]textEdit{v.uri: file.Edits}
	default:
		change.Changes[v.uri] = file.Edits
	}
}
