package conflict

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// This file matches a child that does not refer to its parent, but repeats the
// parent's name, policy or IAM target.

// maxNameComparisons bounds the pairs of a child and a parent that one module
// compares. Those whose names are different constants cost nothing.
const maxNameComparisons = 10_000

// A parentIndex finds the parents that a child could name.
type parentIndex struct {
	groups      map[parentKey]*parentGroup
	possible    map[parentKey]bool
	connected   func() map[string][]*analyzer.Block
	comparisons int
	// spent is set once a child has gone without its comparisons.
	spent bool
}

type parentKey struct {
	pass        *analyzer.Pass
	typ, inline string
}

// A parentGroup holds the parents of one module that have one inline argument.
type parentGroup struct {
	all, unnamed []*analyzer.Block
	named        map[string][]*analyzer.Block
}

func (index *parentIndex) group(pass *analyzer.Pass, pair Pair) *parentGroup {
	key := parentKey{pass, pair.parents[0], pair.Inline}
	if g := index.groups[key]; g != nil {
		return g
	}
	g := &parentGroup{named: map[string][]*analyzer.Block{}}
	index.groups[key] = g
	for _, b := range pass.Module.Blocks {
		if !pair.mayClaim(b) {
			continue
		}
		named := b.Argument(pair.namedBy)
		if named == nil && pair.link != "" && !pair.adopts(b) {
			continue
		}
		g.all = append(g.all, b)
		if name, known := query.KnownString(pass, named); known {
			g.named[name] = append(g.named[name], b)
		} else {
			g.unnamed = append(g.unnamed, b)
		}
	}
	return g
}

// mayHaveParent reports whether any connected module has a parent that may claim children.
// Most have none, and this is far cheaper than to ask whether a child exists.
func (index *parentIndex) mayHaveParent(pass *analyzer.Pass, pair Pair) bool {
	key := parentKey{pass, pair.parents[0], pair.Inline}
	possible, known := index.possible[key]
	if !known {
		possible = slices.ContainsFunc(pair.parents, func(typ string) bool { return slices.ContainsFunc(index.connected()[typ], pair.mayClaim) })
		index.possible[key] = possible
	}
	return possible
}

// connectedResources returns the resources of all connected modules, by type.
func connectedResources(pass *analyzer.Pass) map[string][]*analyzer.Block {
	byType := map[string][]*analyzer.Block{}
	for _, m := range pass.Connected() {
		for _, b := range m.Blocks {
			if b.Type == "resource" {
				byType[b.Labels[0]] = append(byType[b.Labels[0]], b)
			}
		}
	}
	return byType
}

// mayClaim reports whether a block is a parent that has the inline form, or needs none.
func (p Pair) mayClaim(b *analyzer.Block) bool {
	return p.isParent(b) && (p.always || b.Attr(p.Inline) != nil || len(b.Nested(p.Inline)) > 0)
}

// candidates returns the parents that c's child has to be compared with.
func (index *parentIndex) candidates(c Conflict) []*analyzer.Block {
	g := index.group(c.ParentIn, c.Pair)
	if len(g.all) == 0 {
		return nil
	}
	if index.comparisons >= maxNameComparisons {
		index.spent = true
		return nil
	}
	found := g.all
	if name, known := query.KnownString(c.ChildIn, c.Child.Argument(c.Pair.link)); known {
		found = slices.Concat(g.named[name], g.unnamed)
	}
	index.comparisons += len(found)
	return found
}

// namedParents returns the conflicts with the parents of one module. No reference
// ties the two together, so the parent must be proven to exist.
func (c Conflict) namedParents(in *analyzer.Pass, index *parentIndex) []Conflict {
	var found []Conflict
	c.ParentIn = in
	for _, c.Parent = range index.candidates(c) {
		if !c.sameName() || !c.sameScope() {
			continue
		}
		if parent, child := c.presences(); !child.Never && parent.Covers(child) && c.clashes() {
			found = append(found, c)
		}
	}
	return found
}

// same compares an expression of the child with one of the parent.
func (c Conflict) same(childs, parents hclsyntax.Expression) bool {
	return c.ChildIn.SameAs(childs, c.ParentIn, parents)
}

func (c Conflict) sameName() bool {
	if c.Pair.link == "" {
		return true
	}
	link := c.Child.Argument(c.Pair.link)
	if link == nil {
		return false
	}
	if c.Pair.adopts(c.Parent) {
		holder := c.Parent.Argument(c.Pair.adopted.by)
		return holder != nil && slices.ContainsFunc(singleOrigins(c.ChildIn, link), func(object analyzer.Source) bool {
			return object.Attr == c.Pair.adopted.via && slices.ContainsFunc(singleOrigins(c.ParentIn, holder), func(src analyzer.Source) bool {
				return src.In == object.In && src.Block == object.Block
			})
		})
	}
	named := c.Parent.Argument(c.Pair.namedBy)
	return c.same(link, named) || c.shareOrigin(link, named)
}

// shareOrigin reports whether some instances of the two take the same value.
func (c Conflict) shareOrigin(childs, parents hclsyntax.Expression) bool {
	others := singleOrigins(c.ParentIn, parents)
	return slices.ContainsFunc(singleOrigins(c.ChildIn, childs), func(src analyzer.Source) bool {
		return slices.ContainsFunc(others, func(other analyzer.Source) bool { return query.SameOrigin(src, other) })
	})
}

// singleOrigins lists the origins that surely arrive and that stand for one value,
// which an element of a list and an instance of a repeated block do not.
func singleOrigins(pass *analyzer.Pass, expr hclsyntax.Expression) []analyzer.Source {
	flow := pass.Flow(expr)
	if !flow.Complete() {
		return nil
	}
	return slices.DeleteFunc(query.Origins(flow), func(src analyzer.Source) bool { return src.Guarded || !query.IsSingle(src) })
}

// sameScope reports whether equal names mean the same object: in one account or
// project, and for Google's IAM resources on one target under one condition.
func (c Conflict) sameScope() bool {
	switch {
	case c.Pair.onTarget && !query.SameGrantTarget(c.ChildIn, c.Child, c.ParentIn, c.Parent):
		return false
	case c.Pair.perCondition && !query.SameGrantCondition(c.ChildIn, c.Child, c.ParentIn, c.Parent):
		return false
	default:
		return c.sameProvider() && query.SameArguments(c.ChildIn, c.Child, c.ParentIn, c.Parent, append([]string{"region"}, c.Pair.scope...)...)
	}
}

func (c Conflict) sameProvider() bool {
	return query.SameProvider(c.ChildIn, c.Child, c.ParentIn, c.Parent)
}

func (p Pair) adopts(parent *analyzer.Block) bool {
	return p.adopted != nil && p.adopted.parent == query.ResourceType(parent)
}
