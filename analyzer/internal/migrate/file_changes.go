package migrate

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// changes returns the files that differ between two versions in the run, each as it
// would be written, in the order in which they should be.
//
// Moves without their new keys fail a plan, but new keys without their moves destroy.
// So that a kill between two files does no harm, moves go first and keys last.
func (r *run) changes(from, to *tree) []edit.Change {
	var all []edit.Change
	disk := r.disk.parsed()
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		change := edit.Change{Name: vfs.Resolve(to.base, name), Old: disk[name].Src}
		src, rewritten := to.files[change.Name]
		if !rewritten {
			continue
		}
		change.New = formatLike(change.Old, src)
		if earlier, ok := from.files[change.Name]; ok {
			change.Old = formatLike(change.Old, earlier)
		}
		if !bytes.Equal(change.Old, change.New) {
			all = append(all, change)
		}
	}
	rank := func(c edit.Change) (n int) {
		if moved := []byte("\nmoved {"); bytes.Count(c.New, moved) == bytes.Count(c.Old, moved) {
			n += 2
		}
		if r.keysApart[c.Name] {
			n++
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b edit.Change) int { return rank(a) - rank(b) })
	return all
}

// noteKeysApart records the files that make the group's keys without holding its moves.
func (g *group) noteKeysApart() {
	for _, rep := range g.keying.Group {
		name := rep.Block.Range.Filename
		if rep.Loop != nil {
			name = rep.Loop.Range().Filename
		}
		if g.own.module != g.own.root.root() || name != rep.Block.Range.Filename {
			g.keysApart[vfs.Resolve(g.disk.base, name)] = true
		}
	}
}

// formatLike formats src if its original was formatted. The formatter has no limits
// of its own, so both must have been parsed.
func formatLike(original, src []byte) []byte {
	if bytes.Equal(format(original), original) {
		return format(src)
	}
	return src
}

func format(src []byte) []byte {
	if text, ok := bytes.CutPrefix(src, byteOrderMark); ok {
		return slices.Concat(byteOrderMark, hclwrite.Format(text))
	}
	return hclwrite.Format(src)
}

var byteOrderMark = []byte("\xef\xbb\xbf")
