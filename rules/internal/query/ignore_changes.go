package query

import (
	"slices"
	"strconv"

	"github.com/tfsteady/tfsteady/analyzer"
)

// An IgnoreList holds the paths in a resource's ignore_changes, without their
// numeric indexes. The empty path stands for all.
type IgnoreList [][]string

// IgnoredChanges reads the ignore_changes of a resource.
func IgnoredChanges(b *analyzer.Block) IgnoreList {
	list := b.IgnoredChanges()
	for i, path := range list {
		list[i] = slices.DeleteFunc(path, func(name string) bool {
			_, err := strconv.Atoi(name)
			return err == nil || slices.Contains([]string{"", "*", "%", "#"}, name)
		})
	}
	return list
}

// Covers reports whether every change at path is ignored.
func (l IgnoreList) Covers(path []string) bool {
	return slices.ContainsFunc(l, func(entry []string) bool { return hasPrefix(path, entry) })
}

// CoversPartOf reports whether some change at or below path is ignored.
func (l IgnoreList) CoversPartOf(path []string) bool {
	return l.Covers(path) || slices.ContainsFunc(l, func(entry []string) bool { return hasPrefix(entry, path) })
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// IgnoresChanges reports whether ignore_changes covers an argument or part of it.
func IgnoresChanges(b *analyzer.Block, name string) bool {
	return IgnoredChanges(b).CoversPartOf([]string{name})
}
