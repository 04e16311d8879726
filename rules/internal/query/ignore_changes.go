package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// An IgnoreList holds the paths in a resource's ignore_changes, without their
// numeric indexes. The empty path stands for all.
type IgnoreList [][]string

// IgnoreEntries returns the entries of the ignore_changes of a resource.
func IgnoreEntries(b *analyzer.Block) []hclsyntax.Expression {
	for _, lifecycle := range b.Nested("lifecycle") {
		if attr := lifecycle.Attr("ignore_changes"); attr != nil {
			if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok {
				return list.Exprs
			}
			return []hclsyntax.Expression{attr.Expr}
		}
	}
	return nil
}

// IgnoredChanges reads the ignore_changes of a resource.
func IgnoredChanges(b *analyzer.Block) IgnoreList {
	var list IgnoreList
	for _, entry := range IgnoreEntries(b) {
		var path []string
		if ref, ok := analyzer.Unwrap(entry).(*hclsyntax.ScopeTraversalExpr); ok {
			path = append(path, ref.Traversal.RootName())
			for _, step := range ref.Traversal[1:] {
				path = append(path, AttributeName(step))
			}
		} else if text, ok := analyzer.KeyName(entry); ok { // 0.11 quotes the path
			path = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
		} else {
			continue
		}
		list = append(list, slices.DeleteFunc(path, func(name string) bool {
			_, err := strconv.Atoi(name)
			return err == nil || name == "" || name == "*" || name == "%" || name == "#" || (name == "all" && len(path) == 1)
		}))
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
