package rules

import (
	"slices"
	"strings"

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

func (index *parentIndex) group(pass *analyzer.Pass, pair conflictPair) *parentGroup {
	key := parentKey{pass, pair.parents[0], pair.inline}
	if g := index.groups[key]; g != nil {
		return g
	}
	g := &parentGroup{named: map[string][]*analyzer.Block{}}
	index.groups[key] = g
	for _, b := range pass.Module.Blocks {
		if !pair.isParent(b) || !pair.always && b.Attr(pair.inline) == nil && len(b.Nested(pair.inline)) == 0 {
			continue
		}
		named := b.Argument(pair.namedBy)
		if named == nil && pair.link != "" && query.ResourceType(b) != "aws_default_security_group" {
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

// candidates returns the parents that c's child has to be compared with.
func (index *parentIndex) candidates(c conflict) []*analyzer.Block {
	g := index.group(c.in, c.pair)
	if len(g.all) == 0 {
		return nil
	}
	if index.comparisons >= maxNameComparisons {
		index.spent = true
		return nil
	}
	found := g.all
	if name, known := query.KnownString(c.pass, c.child.Argument(c.pair.link)); known {
		found = slices.Concat(g.named[name], g.unnamed)
	}
	index.comparisons += len(found)
	return found
}

// namedParents returns the conflicts with the parents of one module. No reference
// ties the two together, so the parent must be proven to exist.
func (c conflict) namedParents(in *analyzer.Pass, index *parentIndex) []conflict {
	var found []conflict
	c.in = in
	for _, c.parent = range index.candidates(c) {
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
func (c conflict) same(childs, parents hclsyntax.Expression) bool {
	return analyzer.Same(c.pass, childs, c.in, parents)
}

func (c conflict) sameName() bool {
	if c.pair.link == "" {
		return true
	}
	link := c.child.Argument(c.pair.link)
	if link == nil {
		return false
	}
	if query.ResourceType(c.parent) == "aws_default_security_group" { // it is adopted by its VPC, not by its id
		vpc := c.parent.Argument("vpc_id")
		return vpc != nil && slices.ContainsFunc(singleOrigins(c.pass, link), func(group analyzer.Source) bool {
			return group.Attr == "default_security_group_id" && slices.ContainsFunc(singleOrigins(c.in, vpc), func(src analyzer.Source) bool {
				return src.In == group.In && src.Block == group.Block
			})
		})
	}
	named := c.parent.Argument(c.pair.namedBy)
	return c.same(link, named) || c.shareOrigin(link, named)
}

// shareOrigin reports whether some instances of the two take the same value.
func (c conflict) shareOrigin(childs, parents hclsyntax.Expression) bool {
	others := singleOrigins(c.in, parents)
	return slices.ContainsFunc(singleOrigins(c.pass, childs), func(src analyzer.Source) bool {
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

// notTarget lists the arguments of Google's IAM resources that do not name the target.
var notTarget = []string{"role", "member", "members", "policy_data", "count", "for_each", "depends_on", "provider"}

// sameScope reports whether equal names mean the same object: in one account or
// project, and for Google's IAM resources on one target under one condition.
func (c conflict) sameScope() bool {
	names := append([]string{"region"}, c.pair.scope...)
	if strings.Contains(query.ResourceType(c.child), "_iam_") && strings.HasPrefix(query.ResourceType(c.child), "google_") {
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
		return !c.same(c.child.Argument(name), c.parent.Argument(name))
	})
}

func (c conflict) sameCondition() bool {
	return slices.EqualFunc(c.child.Nested("condition"), c.parent.Nested("condition"), func(a, b *analyzer.Block) bool {
		return a.Repeat == nil && b.Repeat == nil && !slices.ContainsFunc([]string{"title", "description", "expression"}, func(name string) bool {
			return !c.same(a.Argument(name), b.Argument(name))
		})
	})
}

// sameProvider reports whether both resources use one provider configuration. A
// module that is handed providers, or configures its own, may use any.
func (c conflict) sameProvider() bool {
	for _, called := range slices.Concat(query.CallsBetween(c.pass, c.in), query.CallsBetween(c.in, c.pass)) {
		if called.Call.Attr("providers") != nil || slices.ContainsFunc(called.Module.Blocks, func(b *analyzer.Block) bool { return b.Type == "provider" }) {
			return false
		}
	}
	name := func(pass *analyzer.Pass, b *analyzer.Block) string {
		provider, _, _ := strings.Cut(query.ResourceType(b), "_")
		if a := b.Attr("provider"); a != nil {
			provider = strings.Trim(pass.Text(a.Expr.Range()), `"`)
		}
		return strings.Replace(provider, "google-beta", "google", 1)
	}
	return name(c.pass, c.child) == name(c.in, c.parent)
}
