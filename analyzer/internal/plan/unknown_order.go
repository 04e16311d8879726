package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// unknownOrder looks for an unknown that decides the positions of a block's
// instances and that is not the same on both sides.
func (c *comparison) unknownOrder(m *match) (value.Cause, bool) {
	unknown := slices.DeleteFunc([]*eval.Expansion{m.now, m.old}, enumerated)
	positional := c.before.byPosition(m.old) || c.after.byPosition(m.now)
	if !positional || (len(unknown) == 0 && isSettled(m)) {
		return value.Cause{}, false
	}
	was, is := c.before.orders(m.old), c.after.orders(m.now)
	for n := range min(len(was), len(is)) {
		a, b := was[n].Value, is[n].Value
		if a.Kind() != value.Unknown && b.Kind() != value.Unknown && len(unknown) == 0 {
			continue
		}
		if c.reorders(was[n], is[n]) {
			if len(unknown) > 0 {
				return firstCause(unknown[0].Value), true
			}
			return firstCause(b, a), true
		}
	}
	return value.Cause{}, false
}

// isSettled reports whether the instances were paired without the help of any list
// that is unknown: by their keys, or by a known list that has an element for each.
func isSettled(m *match) bool {
	covered := func(t *table) bool { return t.main != nil && !t.main.spread }
	return m.was == nil || (covered(m.was) && covered(m.is))
}

// byPosition reports whether positions may decide what a block's instances stand for.
func (s *side) byPosition(x *eval.Expansion) bool {
	switch {
	case x.Mode() != "for_each":
		return x.Mode() == "count" && len(s.selectionsOf(x)) > 0
	case enumerated(x):
		return !hasNamedKeys(x)
	default:
		return x.MayHavePositionalKeys()
	}
}

// orders returns the collections that a block takes its elements from.
func (s *side) orders(x *eval.Expansion) []eval.Result {
	var all []eval.Result
	if x.Mode() == "for_each" {
		all = append(all, x.Result)
	}
	evaluate := x.Module.Value
	if len(x.Instances) > 0 {
		evaluate = x.Instances[0].Value
	}
	for _, selection := range s.selectionsOf(x) {
		m := x.Module.Frame.Module
		switch leader := leaderOf(m, selection.Collection); {
		case s.root.Spent() || eval.PerInstance(m, selection.Collection):
		case leader == nil || x.Block.Type == "data":
			// What each.key looks up is a map, unless it is seen to be a list.
			if from := evaluate(selection.Collection); x.Mode() == "count" || from.Value.IsSequence() || from.Value.Type().IsListType() {
				all = append(all, from)
			}
		case leader.Type == "data": // a resource or a call has a doubt of its own
			all = append(all, s.orders(s.expand(x.Module, leader))...)
		}
	}
	for n := range all {
		all[n].Value = all[n].Value.IfOn()
	}
	return all
}

// leaderOf returns the block whose instances a collection is, or nil.
func leaderOf(m *scope.Module, collection hclsyntax.Expression) *analyzer.Block {
	if splat, ok := collection.(*hclsyntax.SplatExpr); ok {
		collection = splat.Source
	}
	if bound := m.Bind(collection); len(bound.Rest) == 0 && (bound.Target == scope.Call || bound.Target == scope.Resource) {
		return bound.Block
	}
	return nil
}

// reorders reports whether a collection may have changed, other than by an append.
func (c *comparison) reorders(was, is eval.Result) bool {
	a, b := was.Value, is.Value
	if a.IsSequence() && b.IsSequence() && a.Len() < b.Len() {
		b = value.NewTuple(b.Elems()[:a.Len()])
	}
	return c.byElement.relate(a, b) != provider.Same || (c.isBlind(b) && c.mayDiffer(was, is))
}
