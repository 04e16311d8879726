// Package edit turns fixes into changed files, and shows or writes those.
//
// Edits splice bytes, so everything outside their ranges stays as the user saved
// it. A fix applies whole or not at all, and so does a write.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Change replaces the content of the file with the vfs name Name.
type Change struct {
	Name     string
	Old, New []byte
}

// A splice is an edit of the file with the real name file.
type splice struct {
	file       string
	start, end int
	text       string
}

// Apply applies fixes to sources, which holds the files by the names in the
// edits' ranges. It returns the changed files under their real names, sorted, and
// for each fix whether it was applied.
//
// A fix is left out if it is nil, points outside its source or overlaps an earlier
// one; check again and it may apply in the next pass. An edit that several fixes
// share is made once, even if they reach the file through different links.
func Apply(fsys vfs.FS, sources map[string][]byte, fixes []*analyzer.Fix) (changes []Change, applied []bool) {
	files := fileSet{fsys: fsys, sources: sources, realNames: map[string]string{}, old: map[string][]byte{}}
	taken := map[string][]splice{}
	applied = make([]bool, len(fixes))
	for i, fix := range fixes {
		own, ok := files.splices(fix)
		if !ok || slices.ContainsFunc(own, func(s splice) bool { return collides(taken[s.file], s) }) {
			continue
		}
		applied[i] = true
		for _, s := range own {
			switch at, found := slices.BinarySearchFunc(taken[s.file], s, compare); {
			case !found:
				taken[s.file] = slices.Insert(taken[s.file], at, s)
			case !strings.Contains(taken[s.file][at].text, s.text):
				taken[s.file][at].text += s.text
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		old := files.old[name]
		if changed := join(old, taken[name]); !bytes.Equal(old, changed) {
			changes = append(changes, Change{Name: name, Old: old, New: changed})
		}
	}
	return changes, applied
}

// Splice makes edits in src, whatever file their ranges name. Insertions at one
// place keep their order. It fails if edits overlap or lie outside src.
func Splice(src []byte, edits []analyzer.Edit) ([]byte, error) {
	all := make([]splice, len(edits))
	for i, e := range edits {
		all[i] = splice{start: e.Range.Start.Byte, end: e.Range.End.Byte, text: e.Text}
	}
	all, ok := arrange(all)
	if !ok || slices.ContainsFunc(all, func(s splice) bool { return !s.within(src) }) {
		return nil, errors.New("the edits overlap or lie outside the file")
	}
	return join(src, all), nil
}

// MatchLineEndings returns text with the line ending that src uses at offset.
func MatchLineEndings(src []byte, offset int, text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	end := offset + bytes.IndexByte(src[offset:], '\n')
	if end < offset {
		end = bytes.LastIndexByte(src, '\n')
	}
	if end > 0 && src[end-1] == '\r' {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// A fileSet maps the names in ranges to real files.
type fileSet struct {
	fsys      vfs.FS
	sources   map[string][]byte
	realNames map[string]string
	old       map[string][]byte
}

func (f fileSet) splices(fix *analyzer.Fix) ([]splice, bool) {
	if fix == nil {
		return nil, false
	}
	var own []splice
	for _, e := range fix.Edits {
		name, ok := f.resolve(e.Range.Filename)
		s := splice{name, e.Range.Start.Byte, e.Range.End.Byte, e.Text}
		if !ok || !s.within(f.old[name]) {
			return nil, false
		}
		own = append(own, s)
	}
	return arrange(own)
}

// resolve fails for a file with no source, or one that changed between its reads
// under two names.
func (f fileSet) resolve(name string) (string, bool) {
	if realName, ok := f.realNames[name]; ok {
		return realName, true
	}
	realName, err := f.fsys.RealPath(name)
	if err != nil {
		realName = name // an unsaved buffer; Write refuses it
	}
	src, ok := f.sources[name]
	if old, seen := f.old[realName]; !ok || (seen && !bytes.Equal(old, src)) {
		return "", false
	}
	f.realNames[name], f.old[realName] = realName, src
	return realName, true
}

func (s splice) within(src []byte) bool { return 0 <= s.start && s.start <= s.end && s.end <= len(src) }

func compare(a, b splice) int {
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
}

// arrange sorts the splices of one fix and joins its insertions at one place.
// It reports false if they overlap.
func arrange(all []splice) ([]splice, bool) {
	slices.SortStableFunc(all, compare)
	var sorted []splice
	for _, s := range all {
		switch last := len(sorted) - 1; {
		case last < 0 || sorted[last].file != s.file:
			sorted = append(sorted, s)
		case s.start == s.end && compare(sorted[last], s) == 0:
			sorted[last].text += s.text
		case s == sorted[last]:
		case s.start < sorted[last].end:
			return nil, false
		default:
			sorted = append(sorted, s)
		}
	}
	return sorted, true
}

// addsBlocks reports whether a splice inserts lines that a blank one sets off. Several
// such may go to one place.
func (s splice) addsBlocks() bool {
	return s.start == s.end && strings.HasPrefix(strings.TrimPrefix(s.text, "\r"), "\n") && strings.HasSuffix(s.text, "\n")
}

// collides reports whether s overlaps one of the sorted splices without being it.
func collides(sorted []splice, s splice) bool {
	at, found := slices.BinarySearchFunc(sorted, s, compare)
	if found {
		stacked := sorted[at].addsBlocks() && s.addsBlocks()
		return sorted[at] != s && !stacked
	}
	return (at > 0 && sorted[at-1].end > s.start) || (at < len(sorted) && sorted[at].start < s.end)
}

func join(src []byte, sorted []splice) []byte {
	out := make([]byte, 0, len(src)+len(sorted))
	done := 0
	for _, s := range sorted {
		out = append(out, src[done:s.start]...)
		out = append(out, MatchLineEndings(src, s.start, s.text)...)
		done = s.end
	}
	return append(out, src[done:]...)
}
