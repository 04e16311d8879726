// Package conflict finds standalone resources that an inline argument of their parent undoes.
//
// What is known of each pair of types, special cases included, is a row of the table
// in pairs.go.
package conflict

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Conflict is a standalone resource, and a parent that may manage the same thing.
type Conflict struct {
	Pair Pair
	// ChildIn holds Child and ParentIn holds Parent. They differ across modules.
	ChildIn, ParentIn *analyzer.Pass
	Child, Parent     *analyzer.Block
	Trail             []analyzer.Step
}

// Find returns the conflicts that a pass can see, in one group for each inline argument.
func Find(pass *analyzer.Pass) [][]Conflict {
	type claim struct {
		in     *analyzer.Pass
		parent *analyzer.Block
		inline string
	}
	var groups [][]Conflict
	place := map[claim]int{}
	for _, c := range conflictsIn(pass) {
		key := claim{c.ParentIn, c.Parent, c.Pair.Inline}
		if _, seen := place[key]; !seen {
			place[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[place[key]] = append(groups[place[key]], c)
	}
	return groups
}

// conflictsIn finds the conflicts of the module's standalone resources, and those
// of its callers' standalone resources that name a parent here without referring to it.
func conflictsIn(pass *analyzer.Pass) []Conflict {
	var found []Conflict
	index := &parentIndex{groups: map[parentKey]*parentGroup{}, possible: map[parentKey]bool{}}
	index.connected = sync.OnceValue(func() map[string][]*analyzer.Block { return connectedResources(pass) })
	for at := pass; at != nil; at = at.Caller {
		for _, child := range at.Module.Blocks {
			for _, pair := range pairsOf(query.ResourceType(child)) {
				c := Conflict{Pair: pair, ChildIn: at, Child: child}
				switch {
				case at == pass && index.mayHaveParent(pass, pair) && c.isChild():
					found = append(found, c.parents(index)...)
				case at != pass && len(index.group(pass, pair).all) > 0 && c.isChild():
					found = append(found, c.namedParents(pass, index)...)
				}
			}
		}
	}
	if index.spent {
		pass.Notice(fmt.Sprintf("checked only in part for inline-standalone-conflict: it is past the limit of %d comparisons of names", maxNameComparisons))
	}
	return found
}

// isChild reports whether the standalone resource exists and is of the pair's kind.
func (c Conflict) isChild() bool {
	if c.ChildIn.Presence(c.Child).Never || (len(c.Pair.members) > 0 && c.Pair.member(c.ChildIn, c.Child) == nil) {
		return false
	}
	some, all := c.Pair.isOfKind(c.ChildIn, c.Child)
	// If both the direction and the parent vary, which goes with which is not known.
	link := c.Child.Argument(c.Pair.link)
	return some && (all || (link != nil && len(c.ChildIn.Flow(link).Is()) <= 1))
}

// isOfKind reports whether some, and whether all, of a resource's instances are
// proven to be of the pair's kind, such as ingress rules.
func (p Pair) isOfKind(pass *analyzer.Pass, child *analyzer.Block) (some, all bool) {
	name, want := p.when[0], p.when[1]
	if name == "" {
		return true, true
	}
	expr := child.Argument(name)
	if query.Blank(pass, expr) {
		return want == "false", true
	}
	if got, known := query.KnownString(pass, expr); known {
		return got == want, true
	}
	flow := pass.Flow(expr)
	all = flow.Complete()
	for _, src := range query.Origins(flow) {
		got, _ := query.ScalarText(src.Value)
		some = some || (got == want && !src.Guarded)
		all = all && got == want
	}
	return some, all
}

// clashes reports whether the parent, once it exists, undoes the child.
func (c Conflict) clashes() bool {
	_, manages := c.InlineRange()
	return (manages || c.Pair.claimsAlways(c.ParentIn)) && !query.IgnoresChanges(c.Parent, c.Pair.Inline) && !c.agrees()
}

// InlineRange finds the inline form, if it is proven to be there together with
// the child. Only null and a dynamic block without elements leave the children
// alone: an empty list claims them all.
func (c Conflict) InlineRange() (hcl.Range, bool) {
	if a := c.Parent.Attr(c.Pair.Inline); a != nil {
		return a.NameRange, !c.ParentIn.MayBeNull(a.Expr)
	}
	for _, nested := range c.Parent.Nested(c.Pair.Inline) {
		inline, child := c.ParentIn.Presence(nested), query.PresenceBeside(c.ChildIn, c.Child, c.ParentIn)
		if len(child.Tests) == 0 { // a test may be there to keep the two apart
			inline.Sizes = slices.DeleteFunc(inline.Sizes, func(size analyzer.Condition) bool { return size.Filled })
		}
		if inline.Covers(child) {
			return nested.Header, true
		}
	}
	return c.Parent.Header, false
}

// Parents returns the parents in a module whose conflicts it, or a module that it calls, shows.
func Parents(pass *analyzer.Pass) map[*analyzer.Block]bool {
	parents := map[*analyzer.Block]bool{}
	for _, in := range query.WithCallees(pass) {
		for _, c := range conflictsIn(in) {
			parents[c.Parent] = parents[c.Parent] || c.ParentIn == pass
		}
	}
	return parents
}
