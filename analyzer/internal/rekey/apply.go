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

// MaxFileSize is the size in bytes of the largest file that is rewritten.
const MaxFileSize = 1 << 20

// Apply makes rewrites, and then drops the local values that this leaves unused. It passes
// each round of edits to apply, which returns the frames as they then are.
func Apply(rewrites []*Rewrite, apply func([]analyzer.Edit) ([]*scope.Frame, error)) error {
	var edits []analyzer.Edit
	modules, own := map[string]*scope.Module{}, map[string][]analyzer.Edit{}
	for _, r := range rewrites {
		edits = append(edits, r.Edits...)
		modules[r.module.Dir], own[r.module.Dir] = r.module, append(own[r.module.Dir], r.Edits...)
	}
	const maxRounds = 10
	for round := 0; len(edits) > 0 && round < maxRounds; round++ {
		frames, err := apply(edits)
		if err != nil {
			return err
		}
		edits = nil
		for _, f := range frames {
			dir := f.Module.Dir
			if modules[dir] == nil || modules[dir] == f.Module {
				continue
			}
			var drops []analyzer.Edit
			if dropsLocal(modules[dir], own[dir]) {
				drops = dropUnused(repeat.Source{Module: modules[dir]}, repeat.Source{Module: f.Module})
			}
			modules[dir], own[dir], edits = f.Module, drops, append(edits, drops...)
		}
	}
	return nil
}

// dropsLocal reports whether edits remove the last use of a local value.
func dropsLocal(m *scope.Module, edits []analyzer.Edit) bool {
	repeated := map[string]bool{}
	for _, e := range edits {
		for _, name := range localName.FindAllString(e.Text, -1) {
			repeated[name] = true
		}
	}
	kept := func(use hcl.Range) bool {
		return !slices.ContainsFunc(edits, func(e analyzer.Edit) bool { return syntax.Inside(use, e.Range) })
	}
	for name, uses := range (repeat.Source{Module: m}).LocalUses() {
		if !repeated["local."+name] && !slices.ContainsFunc(uses, kept) {
			return true
		}
	}
	return false
}

var localName = regexp.MustCompile(`local\.[\w-]+`)

func spliceAll(frames []*scope.Frame, edits []analyzer.Edit) (map[string]*syntax.File, error) {
	byFile := map[string][]analyzer.Edit{}
	for _, e := range edits {
		byFile[e.Range.Filename] = append(byFile[e.Range.Filename], e)
	}
	files := map[string]*syntax.File{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		file := frames[slices.IndexFunc(frames, func(f *scope.Frame) bool { return f.Module.File(name) != nil })].Module.File(name)
		err := Editable(name)
		if err == nil {
			files[name], err = Splice(file, byFile[name])
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Splice makes edits in a file, with its own line endings.
func Splice(file *syntax.File, edits []analyzer.Edit) (*syntax.File, error) {
	if file.Legacy {
		return nil, obstacle.New(obstacle.LegacyFile, path.Base(file.Name))
	}
	for i, e := range edits {
		edits[i].Text = edit.MatchLineEndings(file.Src, e.Range.Start.Byte, strings.ReplaceAll(e.Text, "\r\n", "\n"))
	}
	src, err := edit.Splice(file.Src, edits)
	if err != nil {
		return nil, obstacle.New(obstacle.EditsOverlap, err)
	}
	if len(src) > MaxFileSize {
		return nil, obstacle.New(obstacle.FileTooLarge, path.Base(file.Name), MaxFileSize>>20)
	}
	result := syntax.Parse(file.Name, src)
	if result.Err != nil || result.Legacy {
		return nil, obstacle.New(obstacle.Unparsable)
	}
	return result, nil
}

// dropUnused returns the edits that remove the local values which were in use
// before a rewrite and are not after it. One that has a comment stays, and so does
// one that a test names.
func dropUnused(before, after repeat.Source) []analyzer.Edit {
	was, is := before.LocalUses(), after.LocalUses()
	var edits []analyzer.Edit
	for _, file := range after.Files {
		if Editable(file.Name) != nil {
			continue
		}
		for _, b := range file.Blocks {
			if b.Type != "locals" {
				continue
			}
			var lines []analyzer.Edit
			for _, a := range b.Attrs {
				if len(was[a.Name]) == 0 || len(is[a.Name]) > 0 || len(TestsNaming(after.Module, "local."+a.Name)) > 0 {
					continue
				}
				if at, ok := edit.OwnLines(file, a.SrcRange); ok {
					lines = append(lines, analyzer.Edit{Range: at})
				}
			}
			if len(lines) > 0 && len(lines) == len(b.Attrs) {
				if at, ok := edit.OwnLines(file, b.Range); ok {
					lines = []analyzer.Edit{{Range: at}}
				}
			}
			edits = append(edits, lines...)
		}
	}
	return edits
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
