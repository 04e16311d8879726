package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

const (
	// maxTrail is how many steps of a trail the text shows. JSON has them all.
	maxTrail = 8
	// maxTextLine is the length in characters at which a message or hint line is cut.
	maxTextLine = 1000
)

// A style is a list of ANSI attributes.
type style string

const (
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

func styleOf(s analyzer.Severity) style {
	switch s {
	case analyzer.Error:
		return red
	case analyzer.Warning:
		return yellow
	default:
		return cyan
	}
}

type textWriter struct {
	*Report
	out *bytes.Buffer
	// margin is the blank space as wide as the current finding's line numbers.
	margin string
}

func writeText(out *bytes.Buffer, r *Report) error {
	w := textWriter{Report: r, out: out}
	for _, c := range r.causes() {
		if r.isBrief(c.Finding) {
			fmt.Fprintf(out, "%s: %s: %s\n", w.heading(*c.Finding), Line(r.place(c.Range)), textLine(c.Message))
			w.margin = " "
			w.section("also", r.others(c))
			continue
		}
		w.paragraph()
		w.finding(c)
		w.paragraph()
	}
	w.paragraph()
	for _, n := range Digest(r.Notices) {
		fmt.Fprintln(out, textLine(Notice(r.WorkDir, n)))
	}
	if !r.Quiet && (r.Modules > 0 || r.Compared) {
		w.paragraph()
		w.summary()
	}
	if bytes.HasSuffix(out.Bytes(), []byte("\n\n")) {
		out.Truncate(out.Len() - 1)
	}
	return nil
}

func textLine(text string) string { return Line(shorten(text, maxTextLine)) }

// paragraph ends what was written with one blank line.
func (w *textWriter) paragraph() {
	if w.out.Len() > 0 && !bytes.HasSuffix(w.out.Bytes(), []byte("\n\n")) {
		w.out.WriteByte('\n')
	}
}

func (w *textWriter) paint(s style, text string) string {
	if !w.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (w *textWriter) heading(f engine.Finding) string {
	return w.paint(styleOf(f.Severity), fmt.Sprintf("%s[%s]", f.Severity, f.Rule))
}

func (w *textWriter) finding(c cause) {
	f := *c.Finding
	w.margin = strings.Repeat(" ", 1+len(strconv.Itoa(w.span(f.Range).End.Line)))
	fmt.Fprintf(w.out, "%s: %s\n", w.heading(f), w.paint(bold, textLine(f.Message)))
	fmt.Fprintf(w.out, "%s%s %s\n", w.margin, w.paint(blue, "-->"), Line(w.place(f.Range)))
	if !f.HideSource && len(w.Sources[f.Range.Filename]) > 0 {
		w.excerpt(f)
	} else if f.Label != "" {
		w.section("note", []string{f.Label})
	}
	w.section("plan", f.Details)
	w.section("trail", w.trail(f))

	// Code keeps its two spaces relative to the section, not to the instruction.
	w.section("hint", w.hint(c))
	if fix := f.SafeFix(); fix != nil && !w.FixTried {
		w.section("fix", []string{"--fix will " + lowerFirst(fix.Title)})
	}
	w.section("also", w.others(c))
}

func lowerFirst(title string) string {
	if title != "" && title[0] >= 'A' && title[0] <= 'Z' {
		return strings.ToLower(title[:1]) + title[1:]
	}
	return title
}

// section writes lines under a title, the later ones aligned with the first.
func (w *textWriter) section(title string, lines []string) {
	lead := w.margin + " " + w.paint(blue, "=") + " " + w.paint(bold, title+":") + " "
	for _, line := range lines {
		fmt.Fprintln(w.out, strings.TrimRight(lead+textLine(line), " "))
		lead = w.margin + strings.Repeat(" ", len(" = "+title+": "))
	}
}

// trail lists the steps without their source, which may hold a secret.
func (w *textWriter) trail(f engine.Finding) []string {
	steps := slices.DeleteFunc(slices.Clone(f.Trail), func(s analyzer.Step) bool { return s.Range == f.Range && s.Note == f.Label })
	left := 0
	if len(steps) > maxTrail+1 {
		left = len(steps) - maxTrail
		steps = slices.Delete(steps, maxTrail/2, maxTrail/2+left)
	}
	lines, width := make([]string, len(steps)), 0
	for i, step := range steps {
		lines[i] = w.place(step.Range)
		width = max(width, uniseg.StringWidth(lines[i]))
	}
	for i, step := range steps {
		lines[i] += strings.Repeat(" ", 2+width-uniseg.StringWidth(lines[i])) + step.Note
	}
	if left > 0 {
		lines = slices.Insert(lines, maxTrail/2, fmt.Sprintf("... %d more steps", left))
	}
	return lines
}

func (w *textWriter) summary() {
	tone := green
	for _, f := range w.Findings {
		if f.Severity > analyzer.Note {
			tone = bold
		}
	}
	fmt.Fprintln(w.out, w.paint(tone, w.tally()))

	fixable := 0
	for _, f := range w.Findings {
		if f.SafeFix() != nil {
			fixable++
		}
	}
	switch {
	case w.Fixed > 0 && len(w.Findings) > 0:
		fmt.Fprintf(w.out, "fixed %s; the rest must be changed by hand\n", Count(w.Fixed, "finding"))
	case w.Fixed > 0:
		fmt.Fprintf(w.out, "fixed %s\n", Count(w.Fixed, "finding"))
	case w.FixTried && len(w.Findings) > 0:
		fmt.Fprintln(w.out, "fixed nothing; these must be changed by hand")
	case fixable > 0:
		fmt.Fprintf(w.out, "%s can be fixed with --fix; --diff shows how\n", Count(fixable, "finding"))
	}
}

// tally returns a line such as "1 error, 2 notes in 3 modules (9 files; 1 ignored)".
func (r *Report) tally() string {
	bySeverity := map[analyzer.Severity]int{}
	for _, f := range r.Findings {
		bySeverity[f.Severity]++
	}
	var counts []string
	for s := analyzer.Error; s >= analyzer.Note; s-- {
		if bySeverity[s] > 0 {
			counts = append(counts, Count(bySeverity[s], s.String()))
		}
	}
	if len(counts) == 0 {
		counts = []string{"no findings"}
	}
	where, asides := Count(r.Modules, "module"), []string{Count(r.Files, "file")}
	switch {
	case r.Compared && r.Modules == 0: // it may still edit the inputs of a deployment
		where, asides = "this change", nil
	case r.Compared:
		where += " that the change reaches"
	}
	if r.Ignored > 0 {
		asides = append(asides, Count(r.Ignored, "finding")+" ignored by comments")
	}
	if r.Known > 0 {
		asides = append(asides, Count(r.Known, "earlier finding")+" hidden")
	}
	if len(r.Uncompared) > 0 {
		asides = append(asides, fmt.Sprintf("%d not checked against the base", len(r.Uncompared)))
	}
	if len(r.Errors) > 0 {
		asides = append(asides, "the check is incomplete")
	}
	if len(asides) > 0 {
		where += " (" + strings.Join(asides, "; ") + ")"
	}
	return strings.Join(counts, ", ") + " in " + where
}

func writeCompact(out *bytes.Buffer, r *Report) error {
	for _, f := range r.Findings {
		fmt.Fprintln(out, Line(fmt.Sprintf("%s: %s: %s [%s]", r.place(f.Range), f.Severity, shorten(f.Message, maxTextLine), f.Rule)))
	}
	return nil
}
