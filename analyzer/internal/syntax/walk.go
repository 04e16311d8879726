package syntax

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// EachAttribute visits the arguments of a block and of those nested in it. The
// for_each of a dynamic block has no name.
func EachAttribute(b *analyzer.Block, visit func(name string, expr hclsyntax.Expression)) {
	if b.Repeat != nil {
		visit("", b.Repeat)
	}
	for _, a := range b.Attrs {
		visit(a.Name, a.Expr)
	}
	for _, nested := range b.Blocks {
		EachAttribute(nested, visit)
	}
}
