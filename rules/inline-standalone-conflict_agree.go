package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// agree reports whether the parent may want just what the child does, so that
// the plan is stable although both manage it.
func (c conflict) agree() bool {
	switch {
	case c.pair.inline == "tags":
		return c.tagIsLeftAlone()
	case c.pair.inline == "versioning":
		return c.versioningAgrees()
	case len(c.pair.members) > 0:
		return c.mayBeListed()
	default:
		return false
	}
}

// member returns the argument that names a child, or nil.
func (p conflictPair) member(pass *analyzer.Pass, child *analyzer.Block) hclsyntax.Expression {
	for _, name := range p.members {
		if expr := child.Argument(name); !query.Blank(pass, expr) {
			return expr
		}
	}
	return nil
}

// mayBeListed reports whether the inline list holds the child too, or whether
// too little is known about both to tell.
func (c conflict) mayBeListed() bool {
	member, list := c.pair.member(c.pass, c.child), c.parent.Argument(c.pair.inline)
	if list == nil {
		return false
	}
	one, all := c.pass.Flow(member), c.in.Flow(list).Elem()
	listed := query.Origins(all)
	unlisted := slices.ContainsFunc(query.Origins(one), func(src analyzer.Source) bool {
		// A list from outside cannot be expected to hold a constant, but it may.
		provable := src.Kind == analyzer.Ref || all.Complete() || writtenOut(list)
		return provable && (!src.Guarded || one.Complete()) && !slices.ContainsFunc(listed, func(other analyzer.Source) bool {
			return query.SameOrigin(src, other) || src.Kind == analyzer.Ref && src.In == other.In && src.Block == other.Block
		})
	})
	items, _ := list.(*hclsyntax.TupleConsExpr)
	switch {
	case items != nil && slices.ContainsFunc(items.Exprs, func(item hclsyntax.Expression) bool { return c.same(member, item) }):
		return true
	case unlisted:
		return false
	case one.Complete():
		return true
	default: // an input or a computed string, which differs from each of a few known values
		return !all.Complete() && (items == nil || c.in != c.pass || query.Repeated(c.child))
	}
}

func writtenOut(list hclsyntax.Expression) bool {
	_, ok := list.(*hclsyntax.TupleConsExpr)
	return ok
}

// tagIsLeftAlone reports whether the parent sets the tag too, or cannot see it:
// providers can ignore tags, and each account has its own on a shared resource.
func (c conflict) tagIsLeftAlone() bool {
	if !c.sameProvider() || c.in.Module.Partial || query.IgnoresChanges(c.parent, "tags_all") {
		return true
	}
	key, known := query.KnownString(c.pass, c.child.Argument("key"))
	hasKey := func(pass *analyzer.Pass, b *analyzer.Block) bool {
		tags := b.Argument("tags")
		return tags != nil && (!known || slices.Contains(pass.Flow(tags).Fields(), key))
	}
	for pass := c.in; pass != nil; pass = pass.Caller {
		for _, b := range pass.Module.Blocks {
			defaults := slices.ContainsFunc(b.Nested("default_tags"), func(n *analyzer.Block) bool { return hasKey(pass, n) })
			if b.Type == "provider" && (defaults || len(b.Nested("ignore_tags")) > 0) {
				return true
			}
		}
	}
	return hasKey(c.in, c.parent)
}

func (c conflict) versioningAgrees() bool {
	inline, standalone := c.parent.Nested("versioning"), c.child.Nested("versioning_configuration")
	if len(inline) == 0 || len(standalone) == 0 {
		return true
	}
	enabled, known := query.KnownString(c.in, inline[0].Argument("enabled"))
	status, stated := query.KnownString(c.pass, standalone[0].Argument("status"))
	return !stated || !known && inline[0].Attr("enabled") != nil || (enabled == "true") == (status == "Enabled")
}
