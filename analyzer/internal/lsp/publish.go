package lsp

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/report"
)

// maxDiagnostics is how many findings are shown in one file.
const maxDiagnostics = 1000

// A shown is a finding in one view of its file.
type shown struct {
	engine.Finding
	view    view
	outcome *outcome
	// compared is set for a finding of the comparison with the base.
	compared bool
}

// findings returns the findings of the last check by URI, in order. One that
// several modules give, as in a shared template, is there once.
func (s *server) findings() map[string][]shown {
	type key struct {
		uri, rule, message string
		start, end         int
	}
	seen, byURI := map[key]bool{}, map[string][]shown{}
	add := func(o *outcome, compared bool) {
		for _, f := range o.findings {
			for _, v := range s.views(o.texts[f.Range.Filename]) {
				if k := (key{v.uri, f.Rule, f.Message, f.Range.Start.Byte, f.Range.End.Byte}); !seen[k] {
					seen[k] = true
					byURI[v.uri] = append(byURI[v.uri], shown{f, v, o, compared})
				}
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(s.checks.last.modules)) {
		add(s.checks.last.modules[dir], false)
	}
	for _, root := range slices.Sorted(maps.Keys(s.compared.last)) {
		add(s.compared.last[root], true)
	}
	for _, list := range byURI {
		slices.SortStableFunc(list, func(a, b shown) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	}
	return byURI
}

// publish sends the diagnostics that differ from those sent before.
func (s *server) publish() {
	s.viewed = map[*text][]view{}
	s.shown = s.findings()
	all := s.unchecked()
	for uri, list := range s.shown {
		for _, f := range list[:min(len(list), maxDiagnostics)] {
			all[uri] = append(all[uri], s.diagnostic(f))
		}
		if len(list) > maxDiagnostics {
			all[uri] = append(all[uri], remark(severityInformation,
				fmt.Sprintf("%d more findings are past the limit of %d for one file; run tfsteady to see them", len(list)-maxDiagnostics, maxDiagnostics)))
		}
	}
	open := map[string]*document{}
	for _, doc := range s.docs {
		open[doc.uri] = doc
	}
	uris := slices.Concat(slices.Collect(maps.Keys(all)), slices.Collect(maps.Keys(open)), slices.Collect(maps.Keys(s.published)))
	slices.Sort(uris)
	for _, uri := range slices.Compact(uris) {
		doc, same := open[uri], reflect.DeepEqual(all[uri], s.published[uri])
		switch {
		case doc != nil && (doc.owed || !same):
			doc.owed = false
			s.sendDiagnostics(uri, &doc.version, all[uri])
		case !same:
			s.sendDiagnostics(uri, nil, all[uri])
		}
	}
	s.published = all
}

func (s *server) sendDiagnostics(uri string, version *int, list []diagnostic) {
	s.notify("textDocument/publishDiagnostics", publishParams{uri, version, append([]diagnostic{}, list...)})
}

func (s *server) diagnostic(f shown) diagnostic {
	d := diagnostic{Range: f.view.span(f.Range), Code: f.Rule, Source: "tfsteady", Message: report.Line(f.Message)}
	switch f.Severity {
	case analyzer.Error:
		d.Severity = severityError
	case analyzer.Warning:
		d.Severity = severityWarning
	default:
		d.Severity = severityInformation
	}
	for _, line := range f.Details {
		d.Message += "\n" + report.Line(line)
	}
	if f.Hint != "" {
		d.Message += "\nhint: " + report.Lines(f.Hint)
	}
	if page := s.Pages[f.Rule]; page != "" {
		d.CodeDescription = &codeDescription{page}
	}
	for _, step := range f.Trail {
		if v, ok := s.viewOf(f, step.Range.Filename); ok {
			d.Related = append(d.Related, related{location{v.uri, v.span(step.Range)}, report.Line(step.Note)})
		}
	}
	return d
}

// viewOf returns a view of some file that a finding points into.
func (s *server) viewOf(f shown, name string) (view, bool) {
	if name == f.Range.Filename {
		return f.view, true
	}
	if views := s.views(f.outcome.texts[name]); len(views) > 0 {
		return views[0], true
	}
	return view{}, false
}
