package lsp

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
)

// maxOffers is how many findings in a selection get actions.
const maxOffers = 20

// codeActions offers fixes first, then ways to ignore, and last what is not safe for
// deployed code. It takes every finding on the selected lines, since a cursor is seldom on the very range.
func (s *server) codeActions(params codeActionParams) ([]codeAction, error) {
	s.settle()
	actions := []codeAction{}
	doc := s.document(params.TextDocument.URI)
	if doc == nil {
		return actions, nil
	}
	near, only := onLines(s.shown[doc.uri], params.Range), params.Context.Only
	if wanted(only, kindQuickFix) {
		var err error
		actions, err = s.repairs(actions, near)
		if err != nil {
			return nil, err
		}
	}
	// Unasked, it is offered only where there is something to fix.
	if wanted(only, kindFixAll) && (len(only) > 0 || slices.ContainsFunc(near, isSafe)) {
		if all := s.fixAll(doc); all != nil {
			actions = append(actions, codeAction{Title: "Apply all safe tfsteady fixes in this file", Kind: kindFixAll, Edit: all})
		}
	}
	if wanted(only, kindQuickFix) {
		for _, f := range near {
			for _, fix := range ignoring(f) {
				actions = s.offer(actions, f, fix)
			}
		}
		for _, f := range near {
			actions = s.offerSuggestion(actions, f)
		}
	}
	return actions, nil
}

// repairs adds the fixes and migrations of findings, or returns errLater.
func (s *server) repairs(actions []codeAction, near []shown) ([]codeAction, error) {
	s.startComparison()
	offered := map[target]bool{}
	for _, f := range near {
		if f.compared && s.compared.pending() {
			return nil, errLater
		}
		actions = s.offer(actions, f, f.Fix)
		if t, ok := targetOf(f); ok && !offered[t] {
			offered[t] = true
			m := s.migration(t)
			if !m.done {
				return nil, errLater
			}
			actions = s.offerMigration(actions, f, t, m)
		}
	}
	return actions, nil
}

// wanted reports whether the editor asks for a kind, or for a kind above it.
func wanted(only []string, kind string) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(want string) bool {
		return want == "" || strings.HasPrefix(kind+".", want+".")
	})
}

// onLines returns the findings on the lines of a selection, those within it first.
func onLines(all []shown, selection span) []shown {
	var within, beside []shown
	for _, f := range all {
		at := f.view.span(f.Range)
		switch {
		case at.End.Line < selection.Start.Line || at.Start.Line > selection.End.Line:
		case f.Range.End.Byte < f.view.offset(selection.Start) || f.Range.Start.Byte > f.view.offset(selection.End):
			beside = append(beside, f)
		default:
			within = append(within, f)
		}
	}
	near := slices.Concat(within, beside)
	return near[:min(len(near), maxOffers)]
}

func isSafe(f shown) bool { return f.SafeFix() != nil && !f.compared }

// offer adds a quick fix, unless it cannot be made or is there already.
func (s *server) offer(actions []codeAction, f shown, fix *analyzer.Fix) []codeAction {
	if fix == nil {
		return actions
	}
	change := s.workspaceEdit(f, fix.Edits)
	if change == nil || slices.ContainsFunc(actions, func(a codeAction) bool { return a.Kind == kindQuickFix && reflect.DeepEqual(a.Edit, change) }) {
		return actions
	}
	return append(actions, codeAction{
		Title: capitalize(report.Line(fix.Title)), Kind: kindQuickFix,
		Diagnostics: []diagnostic{s.diagnostic(f)}, IsPreferred: fix.Safe, Edit: change,
	})
}

func capitalize(title string) string {
	_, size := utf8.DecodeRuneInString(title)
	return strings.ToUpper(title[:size]) + title[size:]
}

// ignoring returns the edits that hide a finding: for its block, and for its file.
func ignoring(f shown) []*analyzer.Fix {
	t := f.outcome.texts[f.Header.Filename]
	if t == nil || f.Rule == engine.InvalidFile.Name || f.Rule == engine.UnusedIgnore.Name {
		return nil // those are mended more quickly than ignored
	}
	var fixes []*analyzer.Fix
	add := func(f engine.Finding, where string) {
		if e, ok := engine.IgnoreEdit(f, map[string][]byte{t.name: t.src}); ok {
			fixes = append(fixes, &analyzer.Fix{Title: "ignore " + f.Rule + " " + where, Edits: []analyzer.Edit{e}})
		}
	}
	if f.Address != "" {
		add(f.Finding, "for "+f.Address)
	}
	if f.compared && f.Address != "" {
		return fixes // a change is accepted object by object
	}
	f.Address = "" // a finding in no block is ignored for its file
	add(f.Finding, "in all of "+path.Base(t.name))
	return fixes
}
