package analyzer

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Lifecycle returns the named argument of the block's lifecycle block, or nil.
func (b *Block) Lifecycle(name string) *hclsyntax.Attribute {
	for _, n := range b.Blocks {
		if n.Type == "lifecycle" && n.Attr(name) != nil {
			return n.Attr(name)
		}
	}
	return nil
}

// LifecycleEntries returns the entries of a list in the lifecycle block, such as
// ignore_changes. What is not in brackets, as the keyword all, is a single entry.
func (b *Block) LifecycleEntries(name string) []hclsyntax.Expression {
	a := b.Lifecycle(name)
	if a == nil {
		return nil
	}
	if list, ok := a.Expr.(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	return []hclsyntax.Expression{a.Expr}
}

// IgnoredChanges returns the paths in a resource's ignore_changes, such as
// ["disk", "0", "size"]. The empty path stands for all.
func (b *Block) IgnoredChanges() [][]string {
	var paths [][]string
	for _, entry := range b.LifecycleEntries("ignore_changes") {
		switch path := ignoredPath(entry); {
		case slices.Equal(path, []string{"all"}), slices.Equal(path, []string{"*"}):
			return [][]string{nil}
		case len(path) > 0:
			paths = append(paths, path)
		}
	}
	return paths
}

func ignoredPath(entry hclsyntax.Expression) (path []string) {
	var steps hcl.Traversal
	if ref, ok := Unwrap(entry).(*hclsyntax.ScopeTraversalExpr); ok {
		steps = ref.Traversal
	} else if text, quoted := KeyName(entry); quoted {
		var diags hcl.Diagnostics
		steps, diags = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			// 0.11 takes any text between the dots, as in "tags.%" and "disk.0.size".
			return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
		}
	}
	for _, step := range steps {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			path = append(path, s.Name)
		case hcl.TraverseAttr:
			path = append(path, s.Name)
		case hcl.TraverseIndex:
			name, _ := KeyName(&hclsyntax.LiteralValueExpr{Val: s.Key})
			if s.Key.Type() == cty.Number {
				name = s.Key.AsBigFloat().String()
			}
			path = append(path, name)
		}
	}
	return path
}
