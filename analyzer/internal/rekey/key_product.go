package rekey

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A dimension is one of the collections that a product is made of: a loop, or one
// part of the elements of a loop over setproduct.
type dimension struct {
	loop *hclsyntax.ForExpr
	part int
}

// A nest is a list that loops build, one object for each combination.
type nest struct {
	repeat.Source
	dimensions []dimension
	items      []hclsyntax.ObjectConsItem
}

// findNest follows a list to the loops that build it, into callers too.
func findNest(frame *scope.Frame, expr hclsyntax.Expression) nest {
	n := nest{Source: repeat.Source{Module: frame.Module}}
	for range repeat.MaxHops {
		expr, _ = n.SwitchedOn(expr, n.IsEmpty)
		expr = n.Definition(n.Peel(expr, "flatten", "distinct", "tolist", "toset", "reverse", "values"))
		if bound, ok := n.Whole(expr, scope.Var); ok && frame.Argument(bound.Name) != nil && n.dimensions == nil {
			expr, frame = frame.Argument(bound.Name), frame.Parent
			n.Source = repeat.Source{Module: frame.Module}
			continue
		}
		switch e := expr.(type) {
		case *hclsyntax.ForExpr:
			if n.Code(e.ValExpr) == e.ValVar && n.dimensions == nil {
				expr = e.CollExpr // it only filters or keys another list
				continue
			}
			n.addLoop(e)
			expr = e.ValExpr
		case *hclsyntax.FunctionCallExpr:
			if e.ExpandFinal && len(e.Args) == 1 { // concat([...]...) or merge([...]...)
				expr = e.Args[0]
				continue
			}
			if joins := e.Name == "concat" || e.Name == "merge"; joins && n.dimensions == nil && len(e.Args) > 0 {
				expr = e.Args[0] // the key of the first part is tried on all
				continue
			}
			n.addItems(e.Args...) // merge(inner, {outer = ...})
			return n
		default:
			n.addItems(e)
			return n
		}
	}
	return n
}

func (n *nest) addLoop(loop *hclsyntax.ForExpr) {
	product, ok := n.Definition(n.Peel(loop.CollExpr, "tolist")).(*hclsyntax.FunctionCallExpr)
	if !ok || product.Name != "setproduct" {
		n.dimensions = append(n.dimensions, dimension{loop, -1})
		return
	}
	for i := range product.Args {
		n.dimensions = append(n.dimensions, dimension{loop, i})
	}
}

func (n *nest) addItems(exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		if object, ok := analyzer.Unwrap(expr).(*hclsyntax.ObjectConsExpr); ok {
			n.items = append(n.items, object.Items...)
		}
	}
}

// reads returns the dimensions that expr uses, and how well the attribute that it
// takes from the last of them names that.
func (n *nest) reads(expr hclsyntax.Expression) (used []dimension, rank int) {
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		bound := n.Bind(inner)
		for _, d := range n.dimensions {
			rest := bound.Rest
			if d.part >= 0 && len(rest) > 0 && n.Text(rest[0].SourceRange()) == "["+strconv.Itoa(d.part)+"]" {
				rest = rest[1:]
			} else if d.part >= 0 {
				continue
			}
			if d.loop != bound.For {
				continue
			}
			if !slices.Contains(used, d) {
				used = append(used, d)
			}
			rank = symbolRank(bound.Target, rest)
		}
		return true
	})
	return used, rank
}

func symbolRank(symbol scope.Target, rest hcl.Traversal) int {
	switch {
	case symbol == scope.ForKey:
		return -2
	case len(rest) == 0:
		return -1
	default:
		return nameRank(scope.StepName(rest[len(rest)-1]))
	}
}

// key returns one identifying field for each dimension, or nil if the list is no
// product. One field that is unique today would not stay so.
func (n *nest) key(s samples) Key {
	if len(n.dimensions) < 2 {
		return nil
	}
	type choice struct {
		key  Key
		rank int
	}
	best, spelled := map[dimension]choice{}, map[string]bool{}
	for _, item := range n.items {
		name, _ := analyzer.KeyName(item.KeyExpr)
		spelled[name] = true
		k := s.natural(field{name})
		if k == nil || slices.ContainsFunc(k, func(f field) bool { return !s.usable(f) }) {
			continue
		}
		used, rank := n.reads(item.ValueExpr)
		if len(used) == len(n.dimensions) && slices.Contains(identityNames, name) && s.tells(k, nil) {
			return k
		}
		if rank == descriptive {
			continue
		}
		if len(used) > 1 {
			rank += descriptive // only for a dimension that has no field of its own
		}
		for _, d := range used {
			if earlier, ok := best[d]; !ok || rank < earlier.rank {
				best[d] = choice{k, rank}
			}
		}
	}
	var k Key
	for _, d := range n.dimensions {
		part := best[d].key
		if part == nil { // its attributes may have been merged in
			part = s.bestOf(slices.DeleteFunc(slices.Clone(s.first().Keys()), func(name *value.Value) bool { return spelled[name.Text()] }))
		}
		for _, f := range part {
			if !slices.ContainsFunc(k, func(other field) bool { return slices.Equal(f, other) }) {
				k = append(k, f)
			}
		}
	}
	return s.completed(k)
}

// bestOf returns the attribute that best names an element, or nil.
func (s samples) bestOf(names []*value.Value) Key {
	if fields := s.ranked(nil, names); len(fields) > 0 {
		return fields[:1]
	}
	return nil
}

// completed adds to k the attribute that makes it unique, if it needs one.
func (s samples) completed(k Key) Key {
	if len(k) == 0 || s.tells(k, nil) {
		return k
	}
	for _, f := range s.ranked(nil, s.first().Keys()) {
		if longer := append(slices.Clip(k), f); s.tells(longer, nil) {
			return longer
		}
	}
	return nil
}
