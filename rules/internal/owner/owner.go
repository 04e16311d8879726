package owner

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// maxComparisons bounds the pairs of resources that one module compares. Those that name
// different constants or resources cost nothing.
const maxComparisons = 10_000

// An Owner is a resource of some [Kind].
type Owner struct {
	*Kind
	In    *analyzer.Pass
	Block *analyzer.Block
}

// A Rivalry is two owners of one object. For the instances of one block they are equal.
type Rivalry struct {
	First, Later Owner
	// Call, if set, is the repeated module call that gives the block those instances.
	Call *analyzer.Block
}

// Address names the resource in the module that is being checked.
func (o Owner) Address() string { return o.In.Address(o.Block) }

// Key returns the argument that most narrowly names the object.
func (o Owner) Key() hclsyntax.Expression {
	if len(o.identity) == 0 {
		return o.Block.Argument("policy_data")
	}
	return o.Block.Argument(o.identity[len(o.identity)-1])
}

// Rivalries returns those within a module, and between it and its calls or two of them.
// Each resource is the later one at most once.
func Rivalries(pass *analyzer.Pass) []Rivalry {
	var found []Rivalry
	groups, comparisons := map[string][]Owner{}, 0
	owners, ofType := ownersBelow(pass), map[string]int{}
	for _, o := range owners {
		ofType[query.ResourceType(o.Block)]++
	}
	for _, later := range owners {
		if later.In == pass && later.instancesCompete() {
			found = append(found, Rivalry{First: later, Later: later})
			continue
		}
		if call := later.competesThrough(pass); call != nil {
			found = append(found, Rivalry{later, later, call})
			continue
		}
		if ofType[query.ResourceType(later.Block)] == 1 {
			continue // it has no rival, whatever it names
		}
		key := later.groupKey()
		comparisons += len(groups[key])
		if comparisons > maxComparisons {
			pass.Notice(fmt.Sprintf("checked only in part for competing-owners: it is past the limit of %d comparisons", maxComparisons))
			break
		}
		if i := slices.IndexFunc(groups[key], func(first Owner) bool { return meetIn(pass, first, later) && compete(first, later) }); i >= 0 {
			found = append(found, Rivalry{First: groups[key][i], Later: later})
		}
		groups[key] = append(groups[key], later)
	}
	return found
}

func ownersBelow(pass *analyzer.Pass) []Owner {
	var owners []Owner
	for _, in := range query.WithCallees(pass) {
		for _, b := range in.Module.Blocks {
			if o := (Owner{kindOf(query.ResourceType(b)), in, b}); o.Kind != nil && o.writes() {
				owners = append(owners, o)
			}
		}
	}
	return owners
}

// writes reports whether the resource may exist, names its object, and keeps its content up.
func (o Owner) writes() bool {
	unnamed := slices.ContainsFunc(o.identity, func(name string) bool { return query.Blank(o.In, o.Block.Argument(name)) })
	ignores := slices.ContainsFunc(query.IgnoredChanges(o.Block), func(path []string) bool { return len(path) == 0 || o.isContent(path[0]) })
	return !unnamed && !ignores && o.Key() != nil && !o.In.Presence(o.Block).Never
}

// meetIn reports whether pass is the lowest that holds both, so that a pair is found once.
func meetIn(pass *analyzer.Pass, a, b Owner) bool {
	return len(query.CallsBetween(a.In, b.In)) == len(query.CallsBetween(a.In, pass))
}

func compete(a, b Owner) bool {
	switch {
	case slices.ContainsFunc(a.identity, func(name string) bool { return !a.named(name).same(b.named(name)) }):
		return false
	case a.onTarget && (!query.SameGrantTarget(a.In, a.Block, b.In, b.Block) || !query.SameGrantCondition(a.In, a.Block, b.In, b.Block)):
		return false
	case !query.SameProvider(a.In, a.Block, b.In, b.Block) || !query.SameArguments(a.In, a.Block, b.In, b.Block, "region"):
		return false
	default:
		return query.Coexist(a.In, a.Block, b.In, b.Block) && contentDiffers(a, b)
	}
}
