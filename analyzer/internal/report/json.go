package report

import (
	"bytes"
	"encoding/json"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	// Changes is nil without a base.
	Changes []jsonChange `json:"changes,omitzero"`
	Notices []jsonNotice `json:"notices"`
	Summary jsonSummary  `json:"summary"`
}

type jsonFinding struct {
	Rule        string      `json:"rule"`
	Severity    string      `json:"severity"`
	Address     string      `json:"address"`
	File        string      `json:"file"`
	Range       span        `json:"range"`
	Message     string      `json:"message"`
	Hint        string      `json:"hint"`
	Fingerprint string      `json:"fingerprint"`
	Trail       []jsonStep  `json:"trail,omitempty"`
	Fix         *jsonFix    `json:"fix,omitempty"`
	Suggestion  *jsonFix    `json:"suggestion,omitempty"`
	Shifts      []jsonShift `json:"shifts,omitempty"`
	Moves       []jsonMove  `json:"moves,omitempty"`
	Details     []string    `json:"details,omitempty"`
}

type jsonChange struct {
	Deployment string   `json:"deployment"`
	Dir        string   `json:"dir"`
	Address    string   `json:"address"`
	Action     string   `json:"action"`
	Rule       string   `json:"rule"`
	Forces     []string `json:"forces,omitempty"`
}

type jsonMove struct {
	Dir  string `json:"dir"`
	From string `json:"from"`
	To   string `json:"to"`
}

type jsonStep struct {
	File  string `json:"file"`
	Range span   `json:"range"`
	Note  string `json:"note"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	File  string `json:"file"`
	Range span   `json:"range"`
	Text  string `json:"text"`
}

type jsonShift struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type jsonNotice struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

type jsonSummary struct {
	Modules   int `json:"modules"`
	Files     int `json:"files"`
	Fixed     int `json:"fixed,omitempty"`
	Unchecked int `json:"unchecked,omitempty"`
}

func writeJSON(out *bytes.Buffer, r *Report) error {
	doc := jsonReport{jsonVersion, []jsonFinding{}, nil, []jsonNotice{}, jsonSummary{r.Modules, r.Files, r.Fixed, len(r.Uncompared)}}
	if r.Compared {
		doc.Changes = []jsonChange{}
	}
	for _, c := range r.Changes {
		doc.Changes = append(doc.Changes, jsonChange{c.Deployment, r.path(c.Dir), c.Address, c.Action, c.Rule, c.Forces})
	}
	for _, f := range r.Findings {
		item := jsonFinding{
			Rule: f.Rule, Severity: f.Severity.String(), Address: f.Address,
			File: r.path(f.Range.Filename), Range: r.span(f.Range),
			Message: f.Message, Hint: f.Hint, Fingerprint: f.Fingerprint, Fix: r.fix(f), Details: f.Details,
			Suggestion: r.edits(f.Suggestion),
		}
		for _, step := range f.Trail {
			item.Trail = append(item.Trail, jsonStep{r.path(step.Range.Filename), r.span(step.Range), step.Note})
		}
		for _, shift := range f.Shifts {
			item.Shifts = append(item.Shifts, jsonShift{shift.From, shift.To})
		}
		for _, move := range f.Moves {
			item.Moves = append(item.Moves, jsonMove{r.path(move.Dir), move.From, move.To})
		}
		doc.Findings = append(doc.Findings, item)
	}
	for _, n := range r.Notices {
		doc.Notices = append(doc.Notices, jsonNotice{r.path(n.File), n.Message})
	}
	for _, u := range r.Uncompared {
		doc.Notices = append(doc.Notices, jsonNotice{r.path(u.File), u.Notice().Message})
	}
	return encodeJSON(out, doc)
}

// fix returns only a safe fix: whoever reads a report applies its fixes unseen.
func (r *Report) fix(f engine.Finding) *jsonFix {
	if f.HideFix {
		return nil
	}
	return r.edits(f.SafeFix())
}

func (r *Report) edits(fix *analyzer.Fix) *jsonFix {
	if fix == nil {
		return nil
	}
	item := &jsonFix{Title: fix.Title}
	for _, e := range fix.Edits {
		src := r.Sources[e.Range.Filename]
		text := edit.MatchLineEndings(src, min(e.Range.Start.Byte, len(src)), e.Text)
		item.Edits = append(item.Edits, jsonEdit{r.path(e.Range.Filename), r.span(e.Range), text})
	}
	return item
}

func encodeJSON(out *bytes.Buffer, doc any) error {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(doc)
	encodeHazards(out, raw.Bytes(), `\u%04x`)
	return err
}
