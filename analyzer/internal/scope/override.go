package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// mergeOverrides lays each override block over the block of the same address.
func mergeOverrides(blocks, overrides []*analyzer.Block) []*analyzer.Block {
	if len(overrides) == 0 {
		return blocks
	}
	identity := func(b *analyzer.Block) string {
		alias, _ := String(b, "alias")
		if b.Type != "provider" {
			alias = ""
		}
		return b.Address() + " " + alias
	}
	index := map[string]int{}
	var settings []int
	for i, b := range blocks {
		index[identity(b)] = i
		if b.Type == "terraform" {
			settings = append(settings, i)
		}
	}
	for _, over := range overrides {
		i, found := index[identity(over)]
		switch {
		case over.Type == "terraform":
			// The terraform blocks of a module are one set of settings.
			for _, at := range settings {
				blocks[at] = withoutSettings(blocks[at], over)
			}
			settings, blocks = append(settings, len(blocks)), append(blocks, over)
		case found && len(over.Labels) > 0:
			blocks[i] = merge(blocks[i], over)
		default:
			blocks = append(blocks, over)
		}
	}
	return blocks
}

// without returns a copy of base that lacks each argument, and all nested blocks of
// each type, that over sets.
func without(base, over *analyzer.Block) *analyzer.Block {
	rest := *base
	sets := func(name string) bool { return over.Attr(name) != nil || len(over.Nested(name)) > 0 }
	rest.Attrs = slices.DeleteFunc(slices.Clone(base.Attrs), func(a *hclsyntax.Attribute) bool { return sets(a.Name) })
	rest.Blocks = slices.DeleteFunc(slices.Clone(base.Blocks), func(n *analyzer.Block) bool { return sets(n.Type) })
	return &rest
}

// withoutSettings is like [without], but keeps the providers that over does not require.
func withoutSettings(base, over *analyzer.Block) *analyzer.Block {
	rest := without(base, over)
	overriding := over.Nested("required_providers")
	if len(overriding) == 0 {
		return rest
	}
	for _, required := range base.Nested("required_providers") {
		for _, n := range overriding {
			required = without(required, n)
		}
		rest.Blocks = append(rest.Blocks, required)
	}
	return rest
}

// merge returns a copy of base with what over sets. Of the nested blocks, only
// lifecycle merges argument by argument.
func merge(base, over *analyzer.Block) *analyzer.Block {
	merged := without(base, over)
	merged.Attrs = append(merged.Attrs, over.Attrs...)
	for _, n := range over.Blocks {
		if old := base.Nested(n.Type); len(old) > 0 && n.Type == "lifecycle" {
			n = merge(old[0], n)
		}
		merged.Blocks = append(merged.Blocks, n)
	}
	return merged
}
