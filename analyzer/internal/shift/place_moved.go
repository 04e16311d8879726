package shift

import (
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// placeMoved returns the edit that adds a moved block where a person would: to the file
// that the module keeps for them, or else below the block that it leads to.
func placeMoved(m *scope.Module, target *analyzer.Block, text string) (analyzer.Edit, bool) {
	var below *analyzer.Block
	for _, b := range m.Blocks {
		if !takesBlocks(m, b.Range.Filename) {
			continue
		}
		switch {
		case b.Type == "moved" && isForMoves(m.File(b.Range.Filename)):
			below = b
		case below != nil && (below == target || below.Type == "moved"):
		default:
			below = b // the last block, unless something better comes
		}
	}
	if below == nil {
		return analyzer.Edit{}, false
	}
	return edit.Below(m.File(below.Range.Filename), below.Range, text), true
}

func isForMoves(file *syntax.File) bool {
	return strings.Contains(path.Base(file.Name), "move") ||
		!slices.ContainsFunc(file.Blocks, func(b *analyzer.Block) bool { return b.Type != "moved" && b.Type != "removed" && b.Type != "import" })
}

// takesBlocks reports whether a file may hold a moved block of this module alone.
func takesBlocks(m *scope.Module, name string) bool {
	resolved, err := m.RealPath(name)
	return err == nil && resolved == name && path.Dir(name) == m.Dir && path.Ext(name) != ".json" && !scope.IsOverride(name) && !m.IsIgnored(name)
}
