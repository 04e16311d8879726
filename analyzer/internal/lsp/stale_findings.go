package lsp

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// keepStale keeps the earlier findings that touch a file which does not parse now,
// so that they do not flicker while a line is half typed. Each moves with its text,
// goes when that text is edited, and loses its fix, which was made for other code.
func (o *outcome) keepStale(earlier *outcome, fsys vfs.FS, broken func(name string) bool) {
	c := mover{from: earlier, to: o, fsys: fsys, splices: map[string]splice{}}
	found := map[spot]bool{}
	for _, f := range o.findings {
		found[spotOf(f)] = true
	}
	for _, f := range earlier.findings {
		if f.Rule == engine.InvalidFile.Name {
			continue
		}
		if !broken(f.Range.Filename) && !broken(f.Header.Filename) &&
			!slices.ContainsFunc(f.Trail, func(step analyzer.Step) bool { return broken(step.Range.Filename) }) {
			continue
		}
		if moved, ok := c.finding(f); ok && !found[spotOf(moved)] {
			o.findings = append(o.findings, moved)
		}
	}
}

type spot struct {
	rule, file string
	start      int
}

func spotOf(f engine.Finding) spot { return spot{f.Rule, f.Range.Filename, f.Range.Start.Byte} }

// A mover moves ranges from the texts of one outcome to those of the next.
type mover struct {
	from, to *outcome
	fsys     vfs.FS
	splices  map[string]splice
}

func (c mover) finding(f engine.Finding) (engine.Finding, bool) {
	var intact bool
	f.Range, intact = c.move(f.Range)
	f.Header, _ = c.move(f.Header)
	f.Fix, f.Suggestion, f.Trail = nil, nil, slices.Clone(f.Trail)
	for i := range f.Trail {
		f.Trail[i].Range, _ = c.move(f.Trail[i].Range)
	}
	return f, intact
}

// move also reports whether the text of the range is as it was.
func (c mover) move(r hcl.Range) (hcl.Range, bool) {
	name := r.Filename
	by, known := c.splices[name]
	if !known {
		if c.from.texts[name] == nil {
			return r, false
		}
		if c.to.texts[name] == nil {
			src, err := vfs.ReadFile(c.fsys, c.from.texts[name].target)
			if err != nil {
				return r, false
			}
			c.to.texts[name] = newText(c.fsys, name, src)
		}
		by = between(c.from.texts[name].src, c.to.texts[name].src)
		c.splices[name] = by
	}
	intact := r.End.Byte <= by.start || r.Start.Byte >= by.end
	if r.Start.Byte >= by.end {
		r.Start.Byte += by.growth
	}
	if r.End.Byte > by.start {
		r.End.Byte = max(r.Start.Byte, r.End.Byte+by.growth)
	}
	return r, intact
}

// A splice is an edit: the bytes from start to end were replaced by growth more.
type splice struct{ start, end, growth int }

func between(before, after []byte) splice {
	s := splice{end: len(before), growth: len(after) - len(before)}
	for s.start < min(len(before), len(after)) && before[s.start] == after[s.start] {
		s.start++
	}
	for min(s.end, s.end+s.growth) > s.start && before[s.end-1] == after[s.end+s.growth-1] {
		s.end--
	}
	return s
}
