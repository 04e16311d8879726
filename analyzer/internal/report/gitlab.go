package report

import (
	"bytes"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bytes.Buffer, r *Report) error {
	severities := map[analyzer.Severity]string{analyzer.Error: "critical", analyzer.Warning: "major", analyzer.Note: "info"}
	return encodeJSON(out, r, func(f engine.Finding) object {
		at := r.span(f.Range)
		return object{
			"description": Line(f.Message),
			"check_name":  f.Rule,
			"fingerprint": f.Fingerprint,
			"severity":    severities[f.Severity],
			"location":    object{"path": r.realPath(f.Range.Filename), "lines": object{"begin": at.Start.Line, "end": at.End.Line}},
			"content":     object{"body": r.detail(f)},
		}
	}, findingsHere)
}
