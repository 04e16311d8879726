package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// instances is what the name of a resource or call stands for: one instance, a
// list of them under count, or a map of them under for_each.
func (a *Analysis) instances(f *scope.Frame, b *analyzer.Block, one value) value {
	count, forEach := b.Attr("count"), b.Attr("for_each")
	if count == nil && forEach == nil {
		return one
	}
	// A data source owns nothing, so whatever follows it is the first at fault.
	through := step(b.Header, "through the instances of ", b.Address())
	if b.HoldsObjects() {
		through.leader = &leader{f, b}
	}
	n := node{parts: []value{one}, partial: true, elemFn: func() value { return one }}
	if forEach != nil {
		n.shape = analyzer.ShapeMap
		n.keyFn = func() value { return a.loopKey(f, forEach.Expr).along(through) }
		return a.make(n)
	}
	n.shape = analyzer.ShapeList
	n.fieldFn = func(name string) value {
		if name == "count" {
			return a.defined(f, count.Expr) // as 0.11 allows
		}
		if _, err := strconv.Atoi(name); err != nil {
			return one.field(name) // 0.11 lets a count of one be read without an index
		}
		return one
	}
	n.orderFn = func() []source {
		var order []source
		for _, pick := range a.blockPicks(f, b) {
			order = gather(order, pick.of.order(), through)
		}
		if len(order) == 0 && len(a.lengths(f, b)) > 0 {
			return []source{{origin: &origin{kind: sized, frame: f, expr: count.Expr}}}
		}
		return order
	}
	return a.make(n)
}

// Picks implements [analyzer.Pass.Picks].
func (a *Analysis) Picks(f *scope.Frame, b *analyzer.Block) []analyzer.Source {
	return a.export(a.blockPicks(f, b))
}

// lengths returns the lengths that a block's count is computed from, leaving out
// those that only repeat a plain number.
func (a *Analysis) lengths(f *scope.Frame, b *analyzer.Block) []source {
	count := b.Attr("count")
	if count == nil {
		return nil
	}
	return slices.DeleteFunc(only(usesOf(a.defined(f, count.Expr)), analyzer.Length), func(s source) bool {
		return s.of.shape != analyzer.ShapeMap && len(s.of.ownOrder()) == 0
	})
}

func (a *Analysis) blockPicks(f *scope.Frame, b *analyzer.Block) []source {
	if b.Attr("count") == nil {
		return nil
	}
	return a.define(f, b, func() value {
		arguments := subscripting(f.Module, b)
		if len(arguments) == 0 {
			return a.nothing()
		}
		lengths := a.lengths(f, b)
		if len(lengths) == 0 && !a.countsMany(f, b.Argument("count")) {
			return a.nothing()
		}
		var all, picks []source
		for _, expr := range arguments {
			v := a.defined(f, expr)
			all = gather(all, v.ownUsesOf(analyzer.Pick), v.way)
		}
		for _, pick := range all {
			if pick.block != b || pick.frame != f {
				continue
			}
			if pick, ok := a.classify(pick, lengths); ok && (len(lengths) > 0 || a.handCounted(pick)) {
				picks = append(picks, pick)
			}
		}
		return a.scalar(picks)
	}).uses
}

// subscripting returns the arguments of a block in which count.index may select
// something. Most counts are switches, and their blocks have none.
func subscripting(m *scope.Module, b *analyzer.Block) []hclsyntax.Expression {
	type key struct{ *analyzer.Block }
	return scope.Cached(m, key{b}, func() []hclsyntax.Expression { return appendSubscripting(nil, m, b) })
}

func appendSubscripting(found []hclsyntax.Expression, m *scope.Module, b *analyzer.Block) []hclsyntax.Expression {
	usesCount := func(bound scope.Binding) bool { return bound.Target == scope.CountIndex }
	if b.Repeat != nil && mentions(m, b.Repeat, usesCount) {
		found = append(found, b.Repeat)
	}
	for _, attr := range b.Attrs {
		if !cosmetic(attr.Name) && mentions(m, attr.Expr, usesCount) {
			found = append(found, attr.Expr)
		}
	}
	for _, nested := range b.Blocks {
		if !cosmetic(nested.Type) && nested.Type != "lifecycle" {
			found = appendSubscripting(found, m, nested)
		}
	}
	return found
}

// cosmetic reports whether an argument only labels its resource, so that a shift
// merely updates it in place.
func cosmetic(name string) bool {
	return name == "description" || name == "labels" || name == "tags" || strings.HasSuffix(name, "_tags")
}

// classify looks at the arithmetic on a pick's index. A count of two lengths
// multiplied is a product, and so is a multiple of one length that division or
// modulo takes apart. Any other modulo only spreads instances over a second list.
func (a *Analysis) classify(pick source, lengths []source) (source, bool) {
	factors := slices.DeleteFunc(slices.Clone(lengths), func(s source) bool { return s.marks&multiplied == 0 })
	two := slices.ContainsFunc(factors, func(s source) bool { return s.of.node != factors[0].of.node })
	counted := slices.ContainsFunc(lengths, func(s source) bool { return s.of.node == pick.of.node })
	switch {
	case two && (counted || pick.marks&(divided|wrapped) != 0), len(factors) > 0 && (pick.marks&divided != 0 || (pick.marks&wrapped != 0 && counted)):
		o := *pick.origin
		o.of = a.reordered(o.frame, o.expr, o.of, analyzer.Product, "a product, taken apart by division and modulo")
		return source{&o, pick.way}, true
	case pick.marks&wrapped != 0:
		return pick, counted
	default:
		return pick, true
	}
}
