package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// referredParents returns the conflicts with parents that the child's link refers
// to, in any module.
func (c conflict) referredParents() []conflict {
	link := argument(c.child, c.pair.link)
	if link == nil {
		return nil
	}
	flow := c.pass.Flow(link)
	sources := origins(flow)
	var clashing, certain []conflict
	for _, src := range sources {
		c.in, c.parent, c.trail = src.In, src.Block, src.Trail
		if src.Kind != analyzer.Ref || !c.pair.isParent(src.Block) || src.Attr != "id" && !slices.Contains(c.pair.via, src.Attr) {
			continue
		}
		if !c.coexist() || !c.clashes() {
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
	return slices.CompactFunc(certain, func(a, b conflict) bool { return a.in == b.in && a.parent == b.parent })
}

func (p conflictPair) isParent(b *analyzer.Block) bool {
	return slices.Contains(p.parents, resourceType(b))
}

// coexist reports whether a parent that the child refers to is there with it. A
// child without a switch needs its parent; one with other switches may exist
// precisely when the parent does not.
func (c conflict) coexist() bool {
	parent, child := presenceOf(c.in, c.parent), presenceOf(c.pass, c.child)
	if parent.never {
		return false
	}
	return len(parent.tests) == 0 || len(child.tests) == 0 || c.in == c.pass && parent.testsFollow(c.pass, child)
}

// maxNamedParents bounds the resources of one type that a child is compared with.
const maxNamedParents = 200

// namedParents returns the conflicts with parents in the same module that the
// child does not refer to, but names with the same values.
func (c conflict) namedParents(byType func() map[string][]*analyzer.Block) []conflict {
	var found []conflict
	c.in = c.pass
	for _, typ := range c.pair.parents {
		if c.pair.link != "" && len(c.pair.namedBy) == 0 && typ != "aws_default_security_group" {
			continue
		}
		parents := byType()[typ]
		for _, c.parent = range parents[:min(len(parents), maxNamedParents)] {
			if c.claims() && c.sameName() && c.sameScope() && c.clashes() &&
				presenceOf(c.pass, c.parent).covers(c.pass, presenceOf(c.pass, c.child)) {
				found = append(found, c)
			}
		}
	}
	return found
}

// claims is a quick first test of whether the parent has the inline form at all.
func (c conflict) claims() bool {
	return c.pair.always || c.parent.Attr(c.pair.inline) != nil || len(c.parent.Nested(c.pair.inline)) > 0
}

func (c conflict) sameName() bool {
	if c.pair.link == "" {
		return true
	}
	link := argument(c.child, c.pair.link)
	if link == nil {
		return false
	}
	if resourceType(c.parent) == "aws_default_security_group" { // it is adopted by its VPC, not by its id
		vpc := argument(c.parent, "vpc_id")
		return vpc != nil && slices.ContainsFunc(singleOrigins(c.pass, link), func(group analyzer.Source) bool {
			return group.Attr == "default_security_group_id" && slices.ContainsFunc(singleOrigins(c.pass, vpc), func(src analyzer.Source) bool {
				return src.In == group.In && src.Block == group.Block
			})
		})
	}
	return slices.ContainsFunc(c.pair.namedBy, func(name string) bool {
		named := argument(c.parent, name)
		return named != nil && (c.pass.Same(link, named) || shareOrigin(c.pass, link, named))
	})
}

// shareOrigin reports whether some instances of two blocks take the same value.
func shareOrigin(pass *analyzer.Pass, a, b hclsyntax.Expression) bool {
	others := singleOrigins(pass, b)
	return slices.ContainsFunc(singleOrigins(pass, a), func(src analyzer.Source) bool {
		return slices.ContainsFunc(others, func(other analyzer.Source) bool { return sameOrigin(src, other) })
	})
}

// singleOrigins lists the origins that surely arrive and that stand for one value,
// which an element of a list and an instance of a repeated block do not.
func singleOrigins(pass *analyzer.Pass, expr hclsyntax.Expression) []analyzer.Source {
	flow := pass.Flow(expr)
	if !flow.Complete() {
		return nil
	}
	return slices.DeleteFunc(origins(flow), func(src analyzer.Source) bool { return src.Guarded || !isSingle(src) })
}

// notTarget lists the arguments of Google's IAM resources that do not name the target.
var notTarget = []string{"role", "member", "members", "policy_data", "count", "for_each", "depends_on", "provider"}

// sameScope reports whether equal names mean the same object: in one account or
// project, and for Google's IAM resources on one target under one condition.
func (c conflict) sameScope() bool {
	names := append([]string{"region"}, c.pair.scope...)
	if strings.Contains(resourceType(c.child), "_iam_") && strings.HasPrefix(resourceType(c.child), "google_") {
		for _, a := range slices.Concat(c.child.Attrs, c.parent.Attrs) {
			if !slices.Contains(notTarget, a.Name) {
				names = append(names, a.Name)
			}
		}
		if c.pair.link == "role" && len(c.child.Nested("condition"))+len(c.parent.Nested("condition")) > 0 && !c.sameCondition() {
			return false
		}
	}
	return c.sameProvider() && !slices.ContainsFunc(names, func(name string) bool {
		return !sameArgument(c.pass, argument(c.child, name), argument(c.parent, name))
	})
}

func (c conflict) sameCondition() bool {
	return slices.EqualFunc(c.child.Nested("condition"), c.parent.Nested("condition"), func(a, b *analyzer.Block) bool {
		return a.Repeat == nil && b.Repeat == nil && !slices.ContainsFunc([]string{"title", "description", "expression"}, func(name string) bool {
			return !sameArgument(c.pass, argument(a, name), argument(b, name))
		})
	})
}

// sameProvider reports whether both resources name the same provider configuration.
func (c conflict) sameProvider() bool {
	name := func(pass *analyzer.Pass, b *analyzer.Block) string {
		provider, _, _ := strings.Cut(resourceType(b), "_")
		if a := b.Attr("provider"); a != nil {
			provider = strings.Trim(pass.Text(a.Expr.Range()), `"`)
		}
		return strings.Replace(provider, "google-beta", "google", 1)
	}
	return name(c.pass, c.child) == name(c.in, c.parent)
}
