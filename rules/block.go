package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file reads the arguments and the lifecycle of a block.

// resourceType returns the type of a managed resource, and "" for any other block.
func resourceType(b *analyzer.Block) string {
	if b.Type != "resource" || len(b.Labels) != 2 {
		return ""
	}
	return b.Labels[0]
}

// argument returns the expression of a block's argument, or nil.
func argument(b *analyzer.Block, name string) hclsyntax.Expression {
	if a := b.Attr(name); a != nil {
		return analyzer.Unwrap(a.Expr)
	}
	return nil
}

// eachArgument visits the arguments of a block and of the blocks in it.
func eachArgument(b *analyzer.Block, visit func(*analyzer.Block, *hclsyntax.Attribute)) {
	for _, attr := range b.Attrs {
		visit(b, attr)
	}
	for _, nested := range b.Blocks {
		eachArgument(nested, visit)
	}
}

// argumentPath lists the names from the top-level block down to an argument.
func argumentPath(in *analyzer.Block, name string) []string {
	path := []string{name}
	for ; in.Parent != nil; in = in.Parent {
		path = slices.Insert(path, 0, in.Type)
	}
	return path
}

// planned reports whether a block's arguments are part of the plan, as those of
// a provisioner or a lifecycle condition are not.
func planned(b *analyzer.Block) bool {
	for ; b.Parent != nil; b = b.Parent {
		if b.Parent.Parent == nil && slices.Contains([]string{"provisioner", "connection", "lifecycle", "timeouts"}, b.Type) {
			return false
		}
	}
	return true
}

// An ignoreList holds the paths in a resource's ignore_changes, without their
// numeric indexes. The empty path stands for all.
type ignoreList [][]string

func ignoreEntries(b *analyzer.Block) []hclsyntax.Expression {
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

func ignoredChanges(b *analyzer.Block) ignoreList {
	var list ignoreList
	for _, entry := range ignoreEntries(b) {
		var path []string
		if ref, ok := analyzer.Unwrap(entry).(*hclsyntax.ScopeTraversalExpr); ok {
			path = append(path, ref.Traversal.RootName())
			for _, step := range ref.Traversal[1:] {
				path = append(path, attributeName(step))
			}
		} else if text, ok := analyzer.KeyName(entry); ok { // 0.11 quotes the path
			path = strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
		} else {
			continue
		}
		list = append(list, slices.DeleteFunc(path, func(name string) bool {
			_, err := strconv.Atoi(name)
			return err == nil || name == "" || name == "*" || name == "%" || name == "#" || name == "all" && len(path) == 1
		}))
	}
	return list
}

// ignoredTexts returns the entries as the user wrote them.
func ignoredTexts(pass *analyzer.Pass, b *analyzer.Block) []string {
	var texts []string
	for _, entry := range ignoreEntries(b) {
		texts = append(texts, quote(pass, entry))
	}
	return texts
}

// covers reports whether every change at path is ignored.
func (l ignoreList) covers(path []string) bool {
	return slices.ContainsFunc(l, func(entry []string) bool { return hasPrefix(path, entry) })
}

// coversPartOf reports whether some change at or below path is ignored.
func (l ignoreList) coversPartOf(path []string) bool {
	return l.covers(path) || slices.ContainsFunc(l, func(entry []string) bool { return hasPrefix(entry, path) })
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// ignoresChanges reports whether ignore_changes covers an argument or part of it.
func ignoresChanges(b *analyzer.Block, name string) bool {
	return ignoredChanges(b).coversPartOf([]string{name})
}
