package engine

import (
	_ "embed"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

//go:embed invalid-file.md
var invalidFileDoc string

// InvalidFile reports the files that cannot be parsed. The engine runs it itself,
// because rules see only what could be.
var InvalidFile = &analyzer.Rule{Name: "invalid-file", Doc: invalidFileDoc, Severity: analyzer.Error}

func invalidFiles(f *scope.Frame) []report {
	if f.Parent != nil {
		return nil
	}
	files := slices.Concat(f.Module.Files, f.Module.ValueFiles)
	if f.Module.Lock != nil {
		files = append(files, f.Module.Lock)
	}
	var reports []report
	for _, file := range files {
		if err := file.Err; err != nil {
			reports = append(reports, report{analyzer.Finding{Range: err.Range, Message: err.Message, Hint: err.Hint}, f, f})
		}
	}
	return reports
}
