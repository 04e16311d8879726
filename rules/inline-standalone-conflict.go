package rules

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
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
	byType := sync.OnceValue(func() map[string][]*analyzer.Block {
		index := map[string][]*analyzer.Block{}
		for _, b := range pass.Module.Blocks {
			index[resourceType(b)] = append(index[resourceType(b)], b)
		}
		return index
	})
	var claims []claim
	found := map[claim][]conflict{}
	for _, child := range pass.Module.Blocks {
		for _, pair := range pairsOf(resourceType(child)) {
			for _, c := range conflictsOf(pass, child, pair, byType) {
				key := claim{c.in, c.parent, pair.inline}
				if found[key] == nil {
					claims = append(claims, key)
				}
				found[key] = append(found[key], c)
			}
		}
	}
	for _, key := range claims {
		key.in.Report(conflictFinding(found[key]))
	}
}

func conflictsOf(pass *analyzer.Pass, child *analyzer.Block, pair conflictPair, byType func() map[string][]*analyzer.Block) []conflict {
	if presenceOf(pass, child).never || len(pair.members) > 0 && pair.member(pass, child) == nil {
		return nil
	}
	some, all := pair.isOfKind(pass, child)
	// If both the direction and the parent vary, which goes with which is not known.
	if link := argument(child, pair.link); !some || !all && (link == nil || len(pass.Flow(link).Is()) > 1) {
		return nil
	}
	c := conflict{pair: pair, pass: pass, child: child}
	if found := c.referredParents(); len(found) > 0 {
		return found
	}
	return c.namedParents(byType)
}

// isOfKind reports whether some, and whether all, of a resource's instances are
// proven to be of the pair's kind, such as ingress rules.
func (p conflictPair) isOfKind(pass *analyzer.Pass, child *analyzer.Block) (some, all bool) {
	name, want := p.when[0], p.when[1]
	if name == "" {
		return true, true
	}
	expr := argument(child, name)
	if blank(pass, expr) {
		return want == "false", true
	}
	if got, known := knownString(pass, expr); known {
		return got == want, true
	}
	flow := pass.Flow(expr)
	all = flow.Complete()
	for _, src := range origins(flow) {
		got, _ := scalarText(src.Value)
		some, all = some || got == want && !src.Guarded, all && got == want
	}
	return some, all
}

// clashes reports whether the parent, once it exists, undoes the child.
func (c conflict) clashes() bool {
	_, manages := c.inlineRange()
	return (manages || c.pair.always) && !ignoresChanges(c.parent, c.pair.inline) && !c.agree()
}

// inlineRange finds the inline form, if it is proven to be there together with
// the child. Only null and a dynamic block without elements leave the children
// alone: an empty list claims them all.
func (c conflict) inlineRange() (hcl.Range, bool) {
	if a := c.parent.Attr(c.pair.inline); a != nil {
		return a.NameRange, !mayBeNull(c.in, a.Expr)
	}
	for _, nested := range c.parent.Nested(c.pair.inline) {
		inline := presenceOf(c.in, nested)
		if inline.always() || c.in == c.pass && inline.covers(c.in, presenceOf(c.pass, c.child)) {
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
		claim += ", even when it is not written,"
	}
	trail := slices.Clone(c.trail)
	for _, each := range all[:min(len(all), maxHintBlocks)] {
		trail = append(trail, analyzer.Step{Range: each.child.Header, Note: "managed separately by " + each.child.Address()})
	}
	effect := cmp.Or(c.pair.effect, "one apply removes the addition and the next puts it back")
	return analyzer.Finding{
		Block: c.parent, Range: at, Label: "removes whatever is not listed here", Trail: trail, Hint: c.hint(),
		Message: fmt.Sprintf("%s%s %s while %s to it, so %s", c.in.Prefix, c.parent.Address(), claim, others, effect),
	}
}
