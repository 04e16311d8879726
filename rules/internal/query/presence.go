package query

import (
	"slices"
	"strconv"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Resources returns the module's managed resources of these types that may exist.
func Resources(pass *analyzer.Pass, types ...string) []*analyzer.Block {
	var found []*analyzer.Block
	for _, b := range pass.Module.Blocks {
		if slices.Contains(types, ResourceType(b)) && !pass.Presence(b).Never {
			found = append(found, b)
		}
	}
	return found
}

// OffByDefault reports whether a block has no instance as the module stands, with its
// defaults and tfvars. A caller that switches it on is checked with that.
func OffByDefault(pass *analyzer.Pass, b *analyzer.Block) bool {
	exists := pass.Presence(b)
	return exists.Never || slices.ContainsFunc(slices.Concat(exists.Tests, exists.Sizes), func(c analyzer.Condition) bool {
		v := c.In.EvalDefaults(c.Expr)
		if text, known := ScalarText(v); known {
			return text == strconv.FormatBool(!c.Want) || (text == "0" && c.Want)
		}
		n, known := Instances(v)
		return known && n == 0
	})
}

// OnWith reports whether each of a block's switches is on as the module stands, or is
// also a switch of the other block.
func OnWith(pass *analyzer.Pass, b *analyzer.Block, other analyzer.Presence) bool {
	return !OffByDefault(pass, b) && !slices.ContainsFunc(pass.Presence(b).Tests, func(c analyzer.Condition) bool {
		return !c.In.EvalDefaults(c.Expr).IsKnown() && !other.Implies(c)
	})
}

// PresenceBeside returns when a block exists, given that the module of other does.
func PresenceBeside(pass *analyzer.Pass, b *analyzer.Block, other *analyzer.Pass) analyzer.Presence {
	p := pass.Presence(b)
	for _, called := range CallsBetween(pass, other) {
		p = p.And(called.Caller.Presence(called.Call))
	}
	return p
}

// Coexist reports whether two blocks are proven to exist together.
func Coexist(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block) bool {
	return PresenceBeside(p, a, q).Meets(PresenceBeside(q, b, p))
}
