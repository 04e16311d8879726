package engine

import (
	"context"
	_ "embed"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

//go:embed invalid-file.md
var invalidFileDoc string

// InvalidFile reports the files that cannot be parsed. The engine runs it itself,
// because rules see only what could be.
var InvalidFile = &analyzer.Rule{Name: "invalid-file", Doc: invalidFileDoc, Severity: analyzer.Error}

// CheckValues checks the syntax of tfvars files that no module loads unasked.
func CheckValues(ctx context.Context, opts Options, names []string) *Result {
	opts.Progress = nil
	r := newRun(opts)
	return Each(ctx, opts, names, func(name string) *Result {
		result := &Result{Sources: map[string][]byte{}}
		settings, ok := r.settings(path.Dir(name), result)
		if !ok {
			return result
		}
		m := opts.Loader.LoadValues(name)
		c := newChecker(m, nil)
		for _, report := range invalidFiles(c.frames[0]) {
			finding, _ := r.place(c, InvalidFile, *report)
			result.Findings = append(result.Findings, finding)
		}
		result.Notices = m.Notices
		c.keepSources(result)
		c.conceal(result)
		r.suppress(result, settings)
		return result
	})
}

func invalidFiles(f *scope.Frame) []*report {
	if f.Parent != nil {
		return nil
	}
	files := slices.Concat(f.Module.Files, f.Module.ValueFiles)
	if f.Module.Lock != nil {
		files = append(files, f.Module.Lock)
	}
	var reports []*report
	for _, file := range files {
		if err := file.Err; err != nil && !err.Encrypted {
			reports = append(reports, &report{analyzer.Finding{Range: err.Range, Message: err.Message, Hint: err.Hint}, f, f})
		}
	}
	return reports
}
