package query

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// CallsBetween returns the passes from from upwards, short of the first that is or
// calls other. Their Call blocks are those that from has and other has not.
func CallsBetween(from, other *analyzer.Pass) []*analyzer.Pass {
	var chain []*analyzer.Pass
	for ; !from.Calls(other); from = from.Caller {
		chain = append(chain, from)
	}
	return chain
}

// SameProvider reports whether both resources use one provider configuration. A
// module that is handed providers, or configures its own, may use any.
func SameProvider(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block) bool {
	for _, called := range slices.Concat(CallsBetween(p, q), CallsBetween(q, p)) {
		if called.Call.Attr("providers") != nil || slices.ContainsFunc(called.Module.Blocks, func(b *analyzer.Block) bool { return b.Type == "provider" }) {
			return false
		}
	}
	name := func(pass *analyzer.Pass, b *analyzer.Block) string {
		provider, _, _ := strings.Cut(ResourceType(b), "_")
		if a := b.Attr("provider"); a != nil {
			provider = strings.Trim(pass.Text(a.Expr.Range()), `"`)
		}
		return strings.Replace(provider, "google-beta", "google", 1)
	}
	return name(p, a) == name(q, b)
}

// SameGrantTarget reports whether two of Google's IAM resources are on one target. Every
// type has its own arguments for that.
func SameGrantTarget(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block) bool {
	others := []string{"role", "member", "members", "policy_data", "count", "for_each", "depends_on", "provider"}
	return !slices.ContainsFunc(slices.Concat(a.Attrs, b.Attrs), func(attr *hclsyntax.Attribute) bool {
		return !slices.Contains(others, attr.Name) && !p.SameAs(a.Argument(attr.Name), q, b.Argument(attr.Name))
	})
}

// SameGrantCondition reports whether two of Google's IAM resources have one condition, or none.
func SameGrantCondition(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block) bool {
	return slices.EqualFunc(a.Nested("condition"), b.Nested("condition"), func(x, y *analyzer.Block) bool {
		return x.Repeat == nil && y.Repeat == nil && SameArguments(p, x, q, y, "title", "description", "expression")
	})
}

// SameArguments reports whether two blocks give each of the arguments one value, or both omit it.
func SameArguments(p *analyzer.Pass, a *analyzer.Block, q *analyzer.Pass, b *analyzer.Block, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !p.SameAs(a.Argument(name), q, b.Argument(name)) })
}

// WithCallees returns a pass and those of the local modules below it, callers first.
// A call without instances is left out.
func WithCallees(pass *analyzer.Pass) []*analyzer.Pass {
	all := []*analyzer.Pass{pass}
	for _, b := range pass.Module.Blocks {
		if b.Type != "module" {
			continue
		}
		if callee := pass.Callee(b); callee != nil && !pass.Presence(b).Never {
			all = append(all, WithCallees(callee)...)
		}
	}
	return all
}
