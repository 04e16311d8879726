package lsp

import (
	"bytes"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/autofix"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// fixAll returns what --fix would do to a document, or nil. Editors apply it on
// save, unseen, so it leaves out the fixes that reach into other files, and
// moved blocks, which a name that is half changed would leave behind.
func (s *server) fixAll(doc *document) *workspaceEdit {
	fixable := map[string]bool{}
	for _, f := range s.shown[doc.uri] {
		if isSafe(f) {
			fixable[f.Module] = true
		}
	}
	if len(fixable) == 0 {
		return nil
	}
	ctx, snap, dirs := s.checks.ctx, s.snapshot(), slices.Sorted(maps.Keys(fixable))
	run := func(fsys vfs.FS, dirs []string) *engine.Result {
		result := snap.job(fsys, dirs[0], dirs).Run(ctx, fsys).Result
		result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool {
			return f.Fix == nil || slices.ContainsFunc(f.Fix.Edits, func(e analyzer.Edit) bool {
				return vfs.Resolve(fsys, e.Range.Filename) != doc.target
			})
		})
		return result
	}
	overlay := snap.overlay()
	planner := autofix.Planner{Options: snap.job(overlay, dirs[0], dirs).Options(overlay), WorkDir: snap.folder(dirs[0]), Recheck: run}
	batches, notices := planner.Plan(ctx, run(overlay, dirs))
	for _, n := range notices {
		s.log(report.Notice(planner.WorkDir, n))
	}
	if len(batches) == 0 || !bytes.Equal(batches[0].Changes[0].Old, doc.text) {
		return nil
	}
	change := &workspaceEdit{}
	s.addEdits(change, doc.view(), lineEdits(doc.text, batches[0].Changes[0].New))
	return change
}

// lineEdits replaces whole lines, so no edit splits a character or a line ending.
func lineEdits(before, after []byte) []analyzer.Edit {
	skip := len(before) - len(bytes.TrimPrefix(before, bom))
	var edits []analyzer.Edit
	for _, e := range udiff.Lines(string(before[skip:]), string(after[skip:])) {
		edits = append(edits, analyzer.Edit{Range: edit.Span("", skip+e.Start, skip+e.End), Text: e.New})
	}
	return edits
}
