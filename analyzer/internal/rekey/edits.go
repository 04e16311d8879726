package rekey

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// maxFileSize is the size in bytes of the largest file that is rewritten.
const maxFileSize = 1 << 20

// Edits returns the edits of some rewrites, and those that drop the local values which
// they leave unused. One that has a comment stays, and so does one that a test names.
func Edits(rewrites ...*Rewrite) []analyzer.Edit {
	var modules []*scope.Module
	own, declares := map[*scope.Module][]analyzer.Edit{}, map[analyzer.Edit]string{}
	for _, r := range rewrites {
		if own[r.module] == nil {
			modules = append(modules, r.module)
		}
		own[r.module] = append(own[r.module], r.Edits...)
		maps.Copy(declares, r.declares)
	}
	var all []analyzer.Edit
	for _, m := range modules {
		all = append(all, withoutUnused(repeat.Source{Module: m}, own[m], declares)...)
	}
	return all
}

var localName = regexp.MustCompile(`local\.([\w-]+)`)

func localsIn(text string, names map[string]bool) {
	for _, match := range localName.FindAllStringSubmatch(text, -1) {
		names[match[1]] = true
	}
}

func withoutUnused(s repeat.Source, edits []analyzer.Edit, declares map[analyzer.Edit]string) []analyzer.Edit {
	var dropped []hcl.Range
	lost := map[string]bool{}
	for _, e := range edits {
		localsIn(s.Text(e.Range), lost)
	}
	for gone, left := -1, 0; gone != len(dropped) || left != len(edits); {
		gone, left = len(dropped), len(edits)
		written := map[string]bool{}
		for _, e := range edits {
			localsIn(e.Text, written)
		}
		edits = slices.DeleteFunc(edits, func(e analyzer.Edit) bool { return declares[e] != "" && !written[declares[e]] })
		stays := func(use repeat.Use) bool {
			return !slices.Contains(dropped, use.Block.Range) && !slices.ContainsFunc(edits, func(e analyzer.Edit) bool { return analyzer.Inside(use.Range, e.Range) })
		}
		for _, name := range slices.Sorted(maps.Keys(lost)) {
			b := s.LocalBlock(name)
			if b == nil || written[name] || slices.Contains(dropped, b.Range) || slices.ContainsFunc(s.Uses(b), stays) || !droppable(s, b) {
				continue
			}
			dropped = append(dropped, b.Range)
			localsIn(s.Text(b.Range), lost)
			edits = slices.DeleteFunc(edits, func(e analyzer.Edit) bool { return analyzer.Inside(e.Range, b.Range) })
		}
	}
	return append(edits, drops(s, dropped, edits)...)
}

func droppable(s repeat.Source, local *analyzer.Block) bool {
	if Editable(local.Range.Filename) != nil || len(s.Uses(local)) == 0 {
		return false
	}
	_, ok := edit.OwnLines(s.File(local.Range.Filename), local.Range)
	return ok && len(TestsNaming(s.Module, local.Address())) == 0
}

// drops returns the edits that remove some local values, and each locals block that has no other.
func drops(s repeat.Source, locals []hcl.Range, others []analyzer.Edit) []analyzer.Edit {
	byBlock := map[*analyzer.Block][]hcl.Range{}
	var blocks []*analyzer.Block
	for _, at := range locals {
		b := blockAround(s.File(at.Filename), at)
		if byBlock[b] == nil {
			blocks = append(blocks, b)
		}
		byBlock[b] = append(byBlock[b], at)
	}
	var edits []analyzer.Edit
	for _, b := range blocks {
		file := s.File(b.Range.Filename)
		if _, ok := edit.OwnLines(file, b.Range); ok && len(byBlock[b]) == len(b.Attrs) {
			byBlock[b] = []hcl.Range{b.Range}
		}
		for _, at := range byBlock[b] {
			lines, _ := edit.OwnLines(file, at) // it is droppable
			for _, e := range others {
				if analyzer.Inside(e.Range, lines) && e.Range.Start.Byte >= at.End.Byte {
					lines.End = e.Range.Start // a table goes right below it
				}
			}
			edits = append(edits, analyzer.Edit{Range: lines})
		}
	}
	return edits
}

// blockAround returns the top-level block of a file that holds a range.
func blockAround(file *syntax.File, at hcl.Range) *analyzer.Block {
	i, _ := slices.BinarySearchFunc(file.Blocks, at.End.Byte, func(b *analyzer.Block, end int) int { return b.Range.End.Byte - end })
	return file.Blocks[min(i, len(file.Blocks)-1)]
}

// Splice makes edits in a file, with its own line endings.
func Splice(file *syntax.File, edits []analyzer.Edit) (*syntax.File, error) {
	if err := adapt(file, edits); err != nil {
		return nil, err
	}
	src, err := edit.Splice(file.Src, edits)
	if err != nil {
		return nil, obstacle.New(obstacle.EditsOverlap, err)
	}
	if len(src) > maxFileSize {
		return nil, obstacle.New(obstacle.FileTooLarge, path.Base(file.Name), maxFileSize>>20)
	}
	return parse(file.Name, src)
}

// adapt gives edits the line endings of their file, and fails for a file that takes none.
func adapt(file *syntax.File, edits []analyzer.Edit) error {
	if file.Legacy {
		return obstacle.New(obstacle.LegacyFile, path.Base(file.Name))
	}
	for i, e := range edits {
		edits[i].Text = edit.MatchLineEndings(file.Src, e.Range.Start.Byte, strings.ReplaceAll(e.Text, "\r\n", "\n"))
	}
	return Editable(file.Name)
}

func parse(name string, src []byte) (*syntax.File, error) {
	file := syntax.Parse(name, src)
	if file.Err != nil || file.Legacy {
		return nil, obstacle.New(obstacle.Unparsable)
	}
	return file, nil
}

// Editable says why migrate does not write to a file.
func Editable(name string) error {
	switch {
	case strings.HasSuffix(name, ".json"):
		return obstacle.New(obstacle.JSONFile, path.Base(name))
	case scope.IsOverride(name):
		return obstacle.New(obstacle.OverrideFile, path.Base(name))
	default:
		return nil
	}
}

// TestsNaming returns the module's test files that hold a text.
func TestsNaming(m *scope.Module, text string) []string {
	var found []string
	for _, dir := range []string{m.Dir, path.Join(m.Dir, "tests")} {
		entries, _ := m.FS().ReadDir(dir) // most modules have no tests
		for _, entry := range entries {
			if name := path.Join(dir, entry.Name()); strings.HasSuffix(name, "test.hcl") {
				if src, err := m.ReadFile(name); err == nil && bytes.Contains(src, []byte(text)) {
					found = append(found, name)
				}
			}
		}
	}
	return found
}
