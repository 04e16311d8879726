package hint

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// List writes a list of references. In JSON each stands in quotes, which it loses.
func List(pass *analyzer.Pass, entries []hclsyntax.Expression, more ...string) string {
	var texts []string
	for _, entry := range entries {
		texts = append(texts, Quote(pass, entry))
	}
	return "[" + strings.Join(append(texts, more...), ", ") + "]"
}

// Ignore writes the lifecycle block with which a resource also ignores an argument.
func Ignore(pass *analyzer.Pass, b *analyzer.Block, name string) string {
	if pass.Module.Legacy {
		name = strconv.Quote(name)
	}
	return lifecycle(pass, b, name)
}

// lifecycle writes a resource's lifecycle block with one more entry in ignore_changes. A resource
// may have only one, so it holds all that the present one does.
func lifecycle(pass *analyzer.Pass, b *analyzer.Block, entry string) string {
	var pairs, checks []string
	for _, old := range b.Nested("lifecycle") {
		for _, attr := range old.Attrs {
			if attr.Name != "ignore_changes" {
				pairs = append(pairs, attr.Name, Quote(pass, attr.Expr))
			}
		}
		for _, check := range old.Blocks {
			checks = append(checks, "  "+check.Type+" { ... }")
		}
	}
	pairs = append(pairs, "ignore_changes", List(pass, b.LifecycleEntries("ignore_changes"), entry))
	return Block("lifecycle", Arguments(pass, pairs...), Lines(checks...))
}

// Forget says how a resource leaves the code without its object being destroyed.
func Forget(pass *analyzer.Pass, b *analyzer.Block) string {
	if pass.Module.Legacy {
		return "  # terraform state rm " + pass.Address(b)
	}
	return Block("removed", "  from = "+b.Address(), Block("lifecycle", "  destroy = false"))
}
