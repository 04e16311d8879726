// Package query holds the small questions about code that several rules ask. Each
// is answered from the public API of package analyzer.
package query

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// ResourceType returns the type of a managed resource, and "" for any other block.
func ResourceType(b *analyzer.Block) string {
	if b.Type != "resource" || len(b.Labels) != 2 {
		return ""
	}
	return b.Labels[0]
}

// EachArgument visits the arguments of a block and of the blocks in it.
func EachArgument(b *analyzer.Block, visit func(*analyzer.Block, *hclsyntax.Attribute)) {
	for _, attr := range b.Attrs {
		visit(b, attr)
	}
	for _, nested := range b.Blocks {
		EachArgument(nested, visit)
	}
}

// ArgumentPath lists the names from the top-level block down to an argument.
func ArgumentPath(in *analyzer.Block, name string) []string {
	path := []string{name}
	for ; in.Parent != nil; in = in.Parent {
		path = slices.Insert(path, 0, in.Type)
	}
	return path
}

// Planned reports whether a block's arguments are part of the plan, as those of
// a provisioner or a lifecycle condition are not.
func Planned(b *analyzer.Block) bool {
	for ; b.Parent != nil; b = b.Parent {
		if b.Parent.Parent == nil && slices.Contains([]string{"provisioner", "connection", "lifecycle", "timeouts"}, b.Type) {
			return false
		}
	}
	return true
}

// AWSVersionUnread reports whether the version may stand in a file that could not be read.
func AWSVersionUnread(pass *analyzer.Pass) bool {
	return pass.Module.Partial && pass.Versions("aws") == ""
}
