package rules

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file compares things that stand in different modules.

// calls reports whether inner is outer, or a module that outer calls at any depth.
func calls(outer, inner *analyzer.Pass) bool {
	return strings.HasPrefix(inner.Prefix, outer.Prefix)
}

// callsBetween returns the passes from from upwards, short of the first that is or
// calls other. Their Call blocks are those that from has and other has not.
func callsBetween(from, other *analyzer.Pass) []*analyzer.Pass {
	var chain []*analyzer.Pass
	for ; !calls(from, other); from = from.Caller {
		chain = append(chain, from)
	}
	return chain
}

// sameAcross is like sameArgument for expressions of two modules. It can tell only
// if they are the same module or one calls the other.
func sameAcross(p *analyzer.Pass, a hclsyntax.Expression, q *analyzer.Pass, b hclsyntax.Expression) bool {
	switch {
	case calls(p, q):
		return sameArgument(q, a, b)
	case calls(q, p):
		return sameArgument(p, a, b)
	default:
		return false
	}
}

// presenceBeside returns when a block exists, given that the module of other does.
func presenceBeside(pass *analyzer.Pass, b *analyzer.Block, other *analyzer.Pass) presence {
	p := presenceOf(pass, b)
	for _, called := range callsBetween(pass, other) {
		p = p.and(presenceOf(called.Caller, called.Call))
	}
	return p
}
