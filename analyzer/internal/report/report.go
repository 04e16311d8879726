// Package report writes the result of a run in each output format.
//
// Source text and file names are untrusted. No format lets them carry a terminal
// escape or a CI workflow command: the structured ones encode such characters,
// and the others show them escaped.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Report is a result together with how to present it.
type Report struct {
	engine.Result
	// Rules holds every rule that a finding may name.
	Rules   []*analyzer.Rule
	Version string
	// Paths are shown from WorkDir, or from Root where the consumer expects the
	// repository's top.
	WorkDir, Root string
	// FS, if set, resolves the links that a code host cannot show.
	FS vfs.FS
	// Known counts the findings that a baseline or base hid, and Fixed those repaired.
	Known, Fixed int
	// FixTried is set if --fix ran, so that the fixes that remain are not offered.
	FixTried bool
	// Fails, if set, says which findings fail the run. A note that does is shown in full.
	Fails func(engine.Finding) bool
	// Quiet leaves out the summary.
	Color, Quiet bool

	from             string
	indexes          map[string]*position.Index
	paths, realPaths map[string]string
	// sink takes what a format flushes before it is done.
	sink io.Writer
}

// A Format is one way to write a report.
type Format struct {
	Name string
	// Complete is set if the format has room for the notices.
	Complete bool
	// ListsChanges is set if it tells all that a change destroys and replaces.
	ListsChanges bool
	fromRoot     bool
	write        func(*bytes.Buffer, *Report) error
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{Name: "text", Complete: true, write: writeText},
		{Name: "compact", write: writeCompact},
		{Name: "json", Complete: true, ListsChanges: true, write: writeJSON},
		{Name: "markdown", Complete: true, ListsChanges: true, fromRoot: true, write: writeMarkdown},
		{Name: "sarif", fromRoot: true, write: writeSARIF},
		{Name: "github", fromRoot: true, write: writeGitHub},
		{Name: "gitlab", fromRoot: true, write: writeGitLab},
		{Name: "checkstyle", write: writeCheckstyle},
		{Name: "junit", fromRoot: true, write: writeJUnit},
	}
}

// Write writes the report in this format, ordered by file, line, column and rule.
func (f Format) Write(w io.Writer, r Report) error {
	r.sink, r.paths, r.realPaths = w, map[string]string{}, map[string]string{}
	r.from, r.indexes = r.WorkDir, map[string]*position.Index{}
	if f.fromRoot {
		r.from = r.Root
	}
	r.Findings = slices.Clone(r.Findings)
	slices.SortStableFunc(r.Findings, func(a, b engine.Finding) int {
		if a.Range.Filename != b.Range.Filename {
			return cmp.Compare(r.path(a.Range.Filename), r.path(b.Range.Filename))
		}
		return cmp.Or(cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte), cmp.Compare(a.Rule, b.Rule))
	})
	var out bytes.Buffer
	if err := f.write(&out, &r); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

func (r *Report) path(name string) string {
	if r.paths[name] == "" {
		r.paths[name] = vfs.Rel(r.from, name)
	}
	return r.paths[name]
}

// A span counts columns in code points, and its end is exclusive.
type span struct {
	Start point `json:"start"`
	End   point `json:"end"`
}

type point struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (r *Report) index(name string) *position.Index {
	if r.indexes[name] == nil {
		r.indexes[name] = position.New(r.Sources[name])
	}
	return r.indexes[name]
}

func (r *Report) span(at hcl.Range) span {
	index := r.index(at.Filename)
	start, end := index.Position(at.Start.Byte), index.Position(max(at.Start.Byte, at.End.Byte))
	return span{point{start.Line, start.Column}, point{end.Line, end.Column}}
}

// place returns file:line:column.
func (r *Report) place(at hcl.Range) string {
	start := r.span(at).Start
	return fmt.Sprintf("%s:%d:%d", r.path(at.Filename), start.Line, start.Column)
}

// detail returns the message, hint and trail as lines of plain text, for formats
// that have one field for all three.
func (r *Report) detail(f engine.Finding) string {
	lines := []string{f.Message, "hint: " + f.Hint}
	for _, step := range f.Trail {
		lines = append(lines, "trail: "+Line(r.place(step.Range)+" "+step.Note))
	}
	return Lines(strings.Join(lines, "\n"))
}

// Summary returns the first line of a rule's page.
func Summary(rule *analyzer.Rule) string {
	first, _, _ := strings.Cut(strings.TrimSpace(rule.Doc), "\n")
	return cmp.Or(strings.TrimSpace(strings.TrimLeft(first, "#")), rule.Name)
}

// Count returns a number with its noun, such as "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// shorten cuts text to at most limit characters.
func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) > limit {
		return string([]rune(text)[:limit-3]) + "..."
	}
	return text
}
