package rekey

import (
	"fmt"
	"path"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// MaxFileSize is the size in bytes of the largest file that is rewritten.
const MaxFileSize = 1 << 20

// Splice makes edits in a file, with its own line endings.
func Splice(file *syntax.File, edits []analyzer.Edit) (*syntax.File, error) {
	for i, e := range edits {
		edits[i].Text = edit.MatchLineEndings(file.Src, e.Range.Start.Byte, strings.ReplaceAll(e.Text, "\r\n", "\n"))
	}
	src, err := edit.Splice(file.Src, edits)
	if err != nil {
		return nil, fmt.Errorf("its edits would overlap: %w", err)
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

// DropUnused returns the edits that remove the local values which were in use
// before a rewrite and are not after it. One that has a comment stays, and so does
// one that spared names.
func DropUnused(before, after repeat.Source, spared func(name string) bool) []analyzer.Edit {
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
				if len(was[a.Name]) == 0 || len(is[a.Name]) > 0 || spared("local."+a.Name) {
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
