package plural

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

var objectNouns = strings.Fields(`id arn identifier subnet group zone az vpc instance table role user ami interface
	cluster_name role_name user_name group_name repository_name function_name table_name profile_name`)

// TakesObject reports whether an argument of this name identifies another object. Any
// other, such as region, a tag or a trigger, may want the id for what it is.
func TakesObject(name string) bool {
	name = strings.TrimSuffix(name, "s")
	return slices.ContainsFunc(objectNouns, func(noun string) bool {
		before, ends := strings.CutSuffix(name, noun)
		return ends && (before == "" || strings.HasSuffix(before, "_"))
	})
}

// UsedIn reports whether a module has a plural data source.
func UsedIn(m *analyzer.Module) bool {
	isPlural := func(b *analyzer.Block) bool { return b.Type == "data" && Is(b.Labels[0]) }
	return slices.ContainsFunc(m.Blocks, isPlural) || slices.ContainsFunc(m.Undeclared, isPlural)
}

// IDReadIn reports whether a module may read the id of a plural data source:
// it does unless every reference goes straight to another attribute.
func IDReadIn(m *analyzer.Module) bool {
	return UsedIn(m) && slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool { return b.Holds(mayReadID) })
}

func mayReadID(expr hclsyntax.Expression) bool {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(ref.Traversal) <= 2 || !query.StartsWith(ref, "data") || !Is(query.AttributeName(ref.Traversal[1])) {
		return false
	}
	attr, named := ref.Traversal[len(ref.Traversal)-1].(hcl.TraverseAttr)
	return len(ref.Traversal) == 3 || !named || attr.Name == "id"
}

// Misuse says what the id is, and whether an argument of this name wants a
// result instead. An output is judged only if it is named after the results.
func Misuse(src analyzer.Source, b *analyzer.Block, name string) (is string, misused bool) {
	named := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(name, word) })
	}
	typ := src.Block.Labels[0]
	if id, ok := meaningfulIDs[typ]; ok {
		return id.is, named(id.result)
	}
	noun := strings.TrimSuffix(typ[strings.LastIndex(typ, "_")+1:], "s")
	return "the region's name", !named("region") && (b.Type != "output" || (named(noun) && TakesObject(name)))
}

// LeavesByFaultyOutput reports whether the id's own module already has a finding
// for handing it out.
func LeavesByFaultyOutput(src analyzer.Source) bool {
	return slices.ContainsFunc(src.In.Module.Blocks, func(b *analyzer.Block) bool {
		if b.Type != "output" || b.Attr("value") == nil {
			return false
		}
		flow := src.In.Flow(b.Argument("value"))
		_, misused := Misuse(src, b, b.Labels[0])
		return misused && slices.ContainsFunc(append(query.Origins(flow), query.Origins(flow.Elem())...), func(s analyzer.Source) bool { return s.Expr == src.Expr })
	})
}
