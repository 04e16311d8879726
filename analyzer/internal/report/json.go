package report

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int    `json:"version"`
	Findings string `json:"findings"`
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
	doc := jsonReport{jsonVersion, findingsHere, nil, []jsonNotice{}, jsonSummary{r.Modules, r.Files, r.Fixed, len(r.Uncompared)}}
	if r.Compared {
		doc.Changes = []jsonChange{}
	}
	for _, c := range r.Changes {
		doc.Changes = append(doc.Changes, jsonChange{c.Deployment, r.path(c.Dir), c.Address, c.Action, c.Rule, c.Forces})
	}
	for _, n := range r.Notices {
		doc.Notices = append(doc.Notices, jsonNotice{r.path(n.File), n.Message})
	}
	for _, u := range r.Uncompared {
		doc.Notices = append(doc.Notices, jsonNotice{r.path(u.File), u.Notice().Message})
	}
	return encodeJSON(out, r, r.jsonFinding, doc)
}

func (r *Report) jsonFinding(f engine.Finding) jsonFinding {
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
	return item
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

// JSON returns a document that is safe to print.
func JSON(doc any) (string, error) {
	raw, err := json.MarshalIndent(doc, "", "  ")
	var out bytes.Buffer
	encodeHazards(&out, append(raw, '\n'), `\u%04x`)
	return out.String(), err
}

// findingsHere stands in a document for the array of its findings. No text of the
// user's that comes before it can hold a NUL.
const findingsHere = "\x00"

// encodeJSON writes a document with an item for each finding. It flushes as it goes, so
// that the whole text is never in memory.
func encodeJSON[T any](out *bytes.Buffer, r *Report, item func(engine.Finding) T, doc any) error {
	const flushAt = 64 << 10
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return err
	}
	before, after, _ := strings.Cut(raw.String(), `"\u0000"`)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	margin := line[:len(line)-len(strings.TrimLeft(line, " "))]
	encoder.SetIndent(margin+"  ", "  ")

	encodeHazards(out, []byte(before+"["), `\u%04x`)
	for i, f := range r.Findings {
		raw.Reset()
		if err := encoder.Encode(item(f)); err != nil {
			return err
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n  " + margin)
		encodeHazards(out, bytes.TrimSpace(raw.Bytes()), `\u%04x`)
		if out.Len() > flushAt {
			if _, err := out.WriteTo(r.sink); err != nil {
				return err
			}
		}
	}
	if len(r.Findings) > 0 {
		out.WriteString("\n" + margin)
	}
	encodeHazards(out, []byte("]"+after), `\u%04x`)
	return nil
}
