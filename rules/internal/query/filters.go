package query

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Filters returns the values of a lookup's filter blocks by their names, if all names are known.
// A dynamic block has those that it has as the module stands.
func Filters(pass *analyzer.Pass, lookup *analyzer.Block) (filters map[string]hclsyntax.Expression, known bool) {
	filters = map[string]hclsyntax.Expression{}
	for _, filter := range lookup.Nested("filter") {
		if name, ok := KnownString(pass, filter.Argument("name")); ok {
			filters[name] = filter.Argument("values")
			continue
		}
		if filter.Repeat == nil {
			return nil, false
		}
		over := pass.EvalDefaults(filter.Repeat)
		if !over.IsKnown() || over.IsNull() || !over.CanIterateElements() {
			return nil, false
		}
		for key, elem := range over.Elements() {
			iterator := cty.ObjectVal(map[string]cty.Value{"key": key, "value": elem})
			name, ok := ScalarText(partOf(iterator, filter, "name"))
			if !ok {
				return nil, false
			}
			filters[name] = &hclsyntax.LiteralValueExpr{Val: partOf(iterator, filter, "values")}
		}
	}
	return filters, true
}

// partOf returns an argument of a dynamic block that is just a part of its iterator. Any other is unknown.
func partOf(iterator cty.Value, b *analyzer.Block, argument string) cty.Value {
	ref, ok := analyzer.Unwrap(b.Argument(argument)).(*hclsyntax.ScopeTraversalExpr)
	if !ok || ref.Traversal.RootName() != b.Iterator {
		return cty.DynamicVal
	}
	part, _ := ref.Traversal[1:].TraverseRel(iterator) // it is unknown on an error
	return part
}
