package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

// maxAnnotation is GitHub's limit on the characters in one message.
const maxAnnotation = 4096

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes workflow commands. GitHub keeps only the first few
// annotations, so the worst come first and the log names each place too.
func writeGitHub(out *bytes.Buffer, r *Report) error {
	slices.SortStableFunc(r.Findings, func(a, b engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	const notChecked = "::%s title=not checked::%s\n"
	for _, text := range r.failures() {
		fmt.Fprintf(out, notChecked, "error", githubData.Replace(textLine(text)))
	}
	for _, n := range Digest(r.Notices) {
		fmt.Fprintf(out, notChecked, "notice", githubData.Replace(textLine(located(r.from, n))))
	}
	for _, f := range r.Findings {
		level := f.Severity.String()
		if f.Severity == analyzer.Note {
			level = "notice"
		}
		at := r.span(f.Range)
		file := Line(githubProperty.Replace(r.realPath(f.Range.Filename)))
		fmt.Fprintf(out, "::%s file=%s,line=%d,endLine=%d", level, file, at.Start.Line, at.End.Line)
		if at.Start.Line == at.End.Line {
			fmt.Fprintf(out, ",col=%d,endColumn=%d", at.Start.Column, at.End.Column)
		}
		message := shorten(Line(r.place(f.Range))+": "+r.detail(f), maxAnnotation)
		fmt.Fprintf(out, ",title=%s::%s\n", githubProperty.Replace(f.Rule), githubData.Replace(message))
	}
	if !r.Quiet && (r.Modules > 0 || r.Compared) {
		fmt.Fprintln(out, r.tally())
	}
	return nil
}
