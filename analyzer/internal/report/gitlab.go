package report

import (
	"bytes"

	"github.com/tfsteady/tfsteady/analyzer"
)

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bytes.Buffer, r *Report) error {
	severities := map[analyzer.Severity]string{analyzer.Error: "critical", analyzer.Warning: "major", analyzer.Note: "info"}
	issues := []object{}
	for _, f := range r.Findings {
		at := r.span(f.Range)
		issues = append(issues, object{
			"description": Line(f.Message),
			"check_name":  f.Rule,
			"fingerprint": f.Fingerprint,
			"severity":    severities[f.Severity],
			"location":    object{"path": r.realPath(f.Range.Filename), "lines": object{"begin": at.Start.Line, "end": at.End.Line}},
			"content":     object{"body": r.detail(f)},
		})
	}
	return encodeJSON(out, issues)
}
