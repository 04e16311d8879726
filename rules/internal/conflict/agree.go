package conflict

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// agrees reports whether the parent may want just what the child does, so that
// the plan is stable although both manage it.
func (c Conflict) agrees() bool {
	if c.Pair.agree != nil {
		return c.Pair.agree(c)
	}
	return len(c.Pair.members) > 0 && c.mayBeListed()
}

// member returns the argument that names a child, or nil.
func (p Pair) member(pass *analyzer.Pass, child *analyzer.Block) hclsyntax.Expression {
	for _, name := range p.members {
		if expr := child.Argument(name); !query.Blank(pass, expr) {
			return expr
		}
	}
	return nil
}

// mayBeListed reports whether the inline list holds the child too, or whether
// too little is known about both to tell.
func (c Conflict) mayBeListed() bool {
	member, list := c.Pair.member(c.ChildIn, c.Child), c.Parent.Argument(c.Pair.Inline)
	if list == nil {
		return false
	}
	one, all := c.ChildIn.Flow(member), c.ParentIn.Flow(list).Elem()
	items, _ := list.(*hclsyntax.TupleConsExpr)
	listed := query.Origins(all)
	unlisted := slices.ContainsFunc(query.Origins(one), func(src analyzer.Source) bool {
		// A list from outside cannot be expected to hold a constant, but it may.
		provable := src.Kind == analyzer.Ref || all.Complete() || items != nil
		return provable && (!src.Guarded || one.Complete()) && !slices.ContainsFunc(listed, func(other analyzer.Source) bool {
			return query.SameOrigin(src, other) || (src.Kind == analyzer.Ref && src.In == other.In && src.Block == other.Block)
		})
	})
	switch {
	case items != nil && slices.ContainsFunc(items.Exprs, func(item hclsyntax.Expression) bool { return c.same(member, item) }):
		return true
	case unlisted:
		return false
	case one.Complete():
		return true
	default: // an input or a computed string, which differs from each of a few known values
		return !all.Complete() && (items == nil || c.ParentIn != c.ChildIn || c.Child.Repeated())
	}
}

// tagIsLeftAlone reports whether the parent sets the tag too, or cannot see it:
// providers can ignore tags, and each account has its own on a shared resource.
func (c Conflict) tagIsLeftAlone() bool {
	if !c.sameProvider() || c.ParentIn.Module.Partial || query.IgnoresChanges(c.Parent, "tags_all") {
		return true
	}
	key, known := query.KnownString(c.ChildIn, c.Child.Argument("key"))
	hasKey := func(pass *analyzer.Pass, b *analyzer.Block) bool {
		tags := b.Argument("tags")
		return tags != nil && (!known || slices.Contains(pass.Flow(tags).Fields(), key))
	}
	for pass := c.ParentIn; pass != nil; pass = pass.Caller {
		for _, b := range pass.Module.Blocks {
			defaults := slices.ContainsFunc(b.Nested("default_tags"), func(n *analyzer.Block) bool { return hasKey(pass, n) })
			if b.Type == "provider" && (defaults || len(b.Nested("ignore_tags")) > 0) {
				return true
			}
		}
	}
	return hasKey(c.ParentIn, c.Parent)
}

func (c Conflict) versioningAgrees() bool {
	inline, standalone := c.Parent.Nested("versioning"), c.Child.Nested("versioning_configuration")
	if len(inline) == 0 || len(standalone) == 0 {
		return true
	}
	enabled, known := query.KnownString(c.ParentIn, inline[0].Argument("enabled"))
	status, stated := query.KnownString(c.ChildIn, standalone[0].Argument("status"))
	return !stated || (!known && inline[0].Attr("enabled") != nil) || (enabled == "true") == (status == "Enabled")
}
