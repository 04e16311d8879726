package conflict

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// parents returns the conflicts with the parents that the child refers to, or else
// with those that it names, in its own module and in the callers.
func (c Conflict) parents(index *parentIndex) []Conflict {
	found := c.referredParents()
	for in := c.ChildIn; in != nil && len(found) == 0; in = in.Caller {
		found = c.namedParents(in, index)
	}
	return found
}

// referredParents returns the conflicts with parents that the child's link refers
// to, in any module.
func (c Conflict) referredParents() []Conflict {
	link := c.Child.Argument(c.Pair.link)
	if link == nil {
		return nil
	}
	flow := c.ChildIn.Flow(link)
	sources := query.Origins(flow)
	var clashing, certain []Conflict
	for _, src := range sources {
		c.ParentIn, c.Parent, c.Trail = src.In, src.Block, src.Trail
		if src.Kind != analyzer.Ref || !c.Pair.isParent(src.Block) || (src.Attr != "id" && !slices.Contains(c.Pair.via, src.Attr)) {
			continue
		}
		if !c.coexist(flow.Complete() && len(sources) == 1) || !c.clashes() {
			continue
		}
		clashing = append(clashing, c)
		if !src.Guarded {
			certain = append(certain, c)
		}
	}
	// Whichever way the tests go, the link ends at a parent that clashes.
	if flow.Complete() && len(clashing) == len(sources) {
		certain = clashing
	}
	return slices.CompactFunc(certain, func(a, b Conflict) bool { return a.ParentIn == b.ParentIn && a.Parent == b.Parent })
}

func (p Pair) isParent(b *analyzer.Block) bool {
	return slices.Contains(p.parents, query.ResourceType(b))
}

// coexist reports whether a parent that the child refers to is there with it. A
// child with switches of its own may exist precisely when the parent does not.
// Only is set when the link can lead nowhere else, so the child needs the parent.
func (c Conflict) coexist(only bool) bool {
	parent, child := c.presences()
	switch {
	case parent.Never || child.Never:
		return false
	case only || parent.Covers(child):
		return true
	case len(child.Tests) > 0 && !child.Implies(parent.Tests...):
		return false
	default:
		// Arithmetic can hide a switch, as in count = 1 - var.create.
		return !slices.ContainsFunc(child.Sizes, func(size analyzer.Condition) bool {
			_, computed := size.Expr.(*hclsyntax.BinaryOpExpr)
			return computed
		})
	}
}

func (c Conflict) presences() (parent, child analyzer.Presence) {
	return query.PresenceBeside(c.ParentIn, c.Parent, c.ChildIn), query.PresenceBeside(c.ChildIn, c.Child, c.ParentIn)
}
