package rules

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed inline-standalone-conflict.md
var inlineStandaloneConflictDoc string

var inlineStandaloneConflict = &analyzer.Rule{
	Name:     "inline-standalone-conflict",
	Doc:      inlineStandaloneConflictDoc,
	Severity: analyzer.Error,
	Run:      checkConflicts,
}

// A conflict is a standalone resource, and a parent that may manage the same thing.
type conflict struct {
	pair conflictPair
	// pass holds child and in holds parent. They differ across modules.
	pass, in      *analyzer.Pass
	child, parent *analyzer.Block
	trail         []analyzer.Step
}

func checkConflicts(pass *analyzer.Pass) {
	type claim struct {
		in     *analyzer.Pass
		parent *analyzer.Block
		inline string
	}
	var claims []claim
	found := map[claim][]conflict{}
	for _, c := range conflictsIn(pass) {
		key := claim{c.in, c.parent, c.pair.inline}
		if found[key] == nil {
			claims = append(claims, key)
		}
		found[key] = append(found[key], c)
	}
	for _, key := range claims {
		key.in.Report(conflictFinding(found[key]))
	}
}

// conflictsIn finds the conflicts of the module's standalone resources, and those
// of its callers' standalone resources that name a parent here without referring to it.
func conflictsIn(pass *analyzer.Pass) []conflict {
	var found []conflict
	index := &parentIndex{groups: map[parentKey]*parentGroup{}}
	for at := pass; at != nil; at = at.Caller {
		for _, child := range at.Module.Blocks {
			for _, pair := range pairsOf(query.ResourceType(child)) {
				c := conflict{pair: pair, pass: at, child: child}
				switch {
				case at == pass && c.isChild():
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
func (c conflict) isChild() bool {
	if c.pass.Presence(c.child).Never || len(c.pair.members) > 0 && c.pair.member(c.pass, c.child) == nil {
		return false
	}
	some, all := c.pair.isOfKind(c.pass, c.child)
	// If both the direction and the parent vary, which goes with which is not known.
	link := c.child.Argument(c.pair.link)
	return some && (all || link != nil && len(c.pass.Flow(link).Is()) <= 1)
}

// isOfKind reports whether some, and whether all, of a resource's instances are
// proven to be of the pair's kind, such as ingress rules.
func (p conflictPair) isOfKind(pass *analyzer.Pass, child *analyzer.Block) (some, all bool) {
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
		some, all = some || got == want && !src.Guarded, all && got == want
	}
	return some, all
}

// clashes reports whether the parent, once it exists, undoes the child.
func (c conflict) clashes() bool {
	_, manages := c.inlineRange()
	return (manages || c.pair.claimsAlways(c.in)) && !query.IgnoresChanges(c.parent, c.pair.inline) && !c.agree()
}

// inlineRange finds the inline form, if it is proven to be there together with
// the child. Only null and a dynamic block without elements leave the children
// alone: an empty list claims them all.
func (c conflict) inlineRange() (hcl.Range, bool) {
	if a := c.parent.Attr(c.pair.inline); a != nil {
		return a.NameRange, !c.in.MayBeNull(a.Expr)
	}
	for _, nested := range c.parent.Nested(c.pair.inline) {
		inline, child := c.in.Presence(nested), query.PresenceBeside(c.pass, c.child, c.in)
		if len(child.Tests) == 0 { // a test may be there to keep the two apart
			inline.Sizes = slices.DeleteFunc(inline.Sizes, func(size analyzer.Condition) bool { return size.Filled })
		}
		if inline.Covers(child) {
			return nested.Header, true
		}
	}
	return c.parent.Header, false
}

// conflictFinding reports the standalone resources that one argument undoes.
func conflictFinding(all []conflict) analyzer.Finding {
	c := all[0]
	others := c.pass.Prefix + c.child.Address() + " adds"
	if len(all) > 1 {
		others = fmt.Sprintf("%s%s and %d more add", c.pass.Prefix, c.child.Address(), len(all)-1)
	}
	at, written := c.inlineRange()
	claim := "sets " + c.pair.inline + " as a whole"
	if !written {
		claim += ", even when it is not written"
		if c.pair.until != "" {
			claim += " on AWS provider below " + c.pair.until + hint.AWSVersionNote(c.in)
		}
		claim += ","
	}
	trail := slices.Clone(c.trail)
	for _, each := range all[:min(len(all), hint.MaxBlocks)] {
		trail = append(trail, analyzer.Step{Range: each.child.Header, Note: "managed separately by " + each.child.Address()})
	}
	effect := cmp.Or(c.pair.effect, "one apply removes the addition and the next puts it back")
	return analyzer.Finding{
		Block: c.parent, Range: at, Label: "removes whatever is not listed here", Trail: trail, Hint: c.hint(),
		Message: fmt.Sprintf("%s%s %s while %s to it, so %s", c.in.Prefix, c.parent.Address(), claim, others, effect),
	}
}
