// Package endpoint finds the ip_address blocks of a Route 53 resolver endpoint that share a subnet.
package endpoint

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Repeat is a block whose subnet an earlier one has, or a dynamic block that has one twice.
type Repeat struct {
	Block *analyzer.Block
	// SameIP is set if the ip does not tell the two apart either.
	SameIP bool
	Trail  []analyzer.Step
}

// Repeats returns those of an endpoint, in source order.
func Repeats(pass *analyzer.Pass, endpoint *analyzer.Block) []Repeat {
	var all []Repeat
	blocks := withinLimit(pass, endpoint, endpoint.Nested("ip_address"))
	for i, b := range blocks {
		if b.Attr("subnet_id") == nil || !query.Blank(pass, b.Argument("ipv6")) {
			continue // what the provider makes of ipv6 is not established
		}
		if twin := findTwin(pass, b, blocks[:i]); twin != nil {
			trail := []analyzer.Step{{Range: twin.Attr("subnet_id").Expr.Range(), Note: "the first block for this subnet"}}
			all = append(all, Repeat{b, sameIP(pass, b, twin), trail})
		} else if trail, ok := repeatsSubnet(pass, b, len(blocks) == 1); ok {
			all = append(all, Repeat{b, !analyzer.Mentions(b.Argument("ip"), b.Iterator), trail})
		}
	}
	return all
}

// maxComparedBlocks bounds a comparison of each block with each other. It is far
// above the number of addresses that AWS allows an endpoint.
const maxComparedBlocks = 100

// withinLimit returns the blocks or elements of b that are compared, and says so if
// those are not all.
func withinLimit[T any](pass *analyzer.Pass, b *analyzer.Block, items []T) []T {
	if len(items) > maxComparedBlocks {
		pass.Notice(fmt.Sprintf("%s was checked only in part: it is past the limit of %d ip_address blocks", b.Address(), maxComparedBlocks))
	}
	return items[:min(len(items), maxComparedBlocks)]
}

// findTwin returns an earlier block for the same subnet that exists together with
// b, preferring one that also has the same ip.
func findTwin(pass *analyzer.Pass, b *analyzer.Block, earlier []*analyzer.Block) *analyzer.Block {
	var twin *analyzer.Block
	for _, other := range earlier {
		if !pass.Same(b.Argument("subnet_id"), other.Argument("subnet_id")) || !query.Blank(pass, other.Argument("ipv6")) {
			continue
		}
		if pass.Presence(b).Meets(pass.Presence(other)) && (twin == nil || sameIP(pass, b, other)) {
			twin = other
		}
	}
	return twin
}

func sameIP(pass *analyzer.Pass, a, b *analyzer.Block) bool {
	one, other := a.Argument("ip"), b.Argument("ip")
	return (query.Blank(pass, one) && query.Blank(pass, other)) || pass.Same(one, other)
}

// repeatsSubnet reports whether a dynamic block makes several blocks for one
// subnet. An endpoint needs two addresses, so its only block must make several.
func repeatsSubnet(pass *analyzer.Pass, b *analyzer.Block, only bool) ([]analyzer.Step, bool) {
	if b.Repeat == nil {
		return nil, false
	}
	n, known := query.Instances(pass.Eval(b.Repeat))
	subnet := b.Argument("subnet_id")
	if !analyzer.Mentions(subnet, b.Iterator) {
		return []analyzer.Step{{Range: b.Repeat.Range(), Note: "every element gets the same subnet"}}, n > 1 || (!known && only)
	}
	if twin := repeatedElement(pass, b, subnet); twin != nil {
		return []analyzer.Step{{Range: twin.Range(), Note: "this subnet is listed twice"}}, true
	}
	// With fewer subnets than elements, two elements share one.
	flow := pass.Flow(subnet)
	sources := query.Origins(flow)
	if !known || !flow.Complete() || len(sources) == 0 {
		return nil, false
	}
	var distinct []analyzer.Source
	for _, src := range sources {
		if !query.IsSingle(src) {
			return nil, false
		}
		if !slices.ContainsFunc(distinct, func(seen analyzer.Source) bool { return query.SameOrigin(seen, src) }) {
			distinct = append(distinct, src)
		}
	}
	isSet := pass.Flow(b.Repeat).Shape() == analyzer.ShapeSet // unknown elements of a set may yet be one
	note := fmt.Sprintf("%d elements share %d of the subnets", n, len(distinct))
	return []analyzer.Step{{Range: b.Repeat.Range(), Note: note}}, len(distinct) < n && !isSet
}

// repeatedElement finds a subnet that is listed twice: in a list that the dynamic
// block spells out, or in the default or the tfvars value of an input.
func repeatedElement(pass *analyzer.Pass, b *analyzer.Block, subnet hclsyntax.Expression) hclsyntax.Expression {
	ref, ok := subnet.(*hclsyntax.ScopeTraversalExpr)
	if !ok || !query.StartsWith(ref, b.Iterator, "value") || pass.Flow(b.Repeat).Shape() == analyzer.ShapeSet {
		return nil
	}
	var listed []hclsyntax.Expression
	repeat := pass.Definition(b.Repeat)
	if list, ok := repeat.(*hclsyntax.TupleConsExpr); ok && len(ref.Traversal) == 2 {
		listed = withinLimit(pass, b, list.Exprs)
	} else if query.StartsWith(repeat, "var") && pass.Caller == nil {
		for _, src := range query.Origins(pass.Flow(subnet)) {
			if src.Kind == analyzer.Literal && !src.Guarded {
				listed = append(listed, &hclsyntax.LiteralValueExpr{Val: src.Value, SrcRange: src.Expr.Range()})
			}
		}
	}
	for i, item := range listed {
		if slices.ContainsFunc(listed[:i], func(earlier hclsyntax.Expression) bool { return pass.Same(earlier, item) }) {
			return item
		}
	}
	return nil
}
