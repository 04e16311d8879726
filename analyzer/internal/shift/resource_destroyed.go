package shift

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func (r *report) reportDestroyed(changes []*plan.Change) {
	sites := map[*eval.Instance]site{}
	places, groups := byPlace(changes, func(change *plan.Change) site {
		at, ok := sites[change.Vacancy.Lost]
		if !ok {
			at = r.locateLoss(change)
			sites[change.Vacancy.Lost] = at
		}
		return at
	})
	for n, group := range groups {
		group = gravestFirst(group)
		first, all := group[0], slices.Concat(group, r.following(group))
		f := r.finding(resourceDestroyed, places[n], first.Vacancy.Block)
		f.Address, f.Severity = cmp.Or(f.Address, first.Vacancy.Lost.Expansion.Name()), severityOf(all...)
		f.Message = lossPhrase(group) + " destroys " + andMore(objectName(first), len(group))
		if len(group) > 1 {
			f.Details = listed(group[1:], func(change *plan.Change) string { return "and " + objectName(change) })
		}
		f.Details = slices.Concat(f.Details, r.cascade(group), caveats(all))
		f.Hint, f.Subject = lossHint(first.Vacancy), subjectOf(group)
		r.add(f)
	}
}

// locateLoss finds the edit by which an address is no longer declared.
func (r *report) locateLoss(change *plan.Change) site {
	switch v := change.Vacancy; {
	case v.Move != nil && r.isWritten(v.Move.Block.Range):
		return site{at: v.Move.Block.Attr("to").Expr.Range()}
	case v.Block == nil:
		return r.locateRemoval(v.Lost)
	case v.Block.Mode() != v.Lost.Expansion.Mode():
		return repeatInRepo(v.Block)
	default:
		var removed []*value.Value
		if v.Lost.EachKey != nil {
			removed = append(removed, v.Lost.EachKey)
		}
		for _, pick := range v.Lost.Picks(eval.Selections(v.Lost.Expansion.Module.Frame.Module, v.Lost.Expansion.Block)) {
			removed = append(removed, leavesOf(pick.Value)...)
		}
		return r.locate([]eval.Result{v.Block.Result}, clues{removed: removed}).or(repeatInRepo(v.Block))
	}
}

func lossPhrase(group []*plan.Change) string {
	change := group[0]
	several := slices.ContainsFunc(group, func(other *plan.Change) bool {
		return other.Vacancy.Lost.Expansion.Block != change.Vacancy.Lost.Expansion.Block
	})
	switch v := change.Vacancy; {
	case v.Move != nil && !change.Addr.Equal(change.Old.Address):
		return fmt.Sprintf("the move of %s to an address that is not declared", change.Old.Address)
	case v.Block == nil && several:
		return "removing several blocks"
	case v.Block == nil && v.Lost != change.Old:
		return "removing " + v.Lost.Expansion.Name()
	case v.Block == nil:
		return "removing its block"
	case v.IsSwitchedOff():
		return "leaving " + v.Block.Name() + " without instances"
	case v.Block.Mode() != v.Lost.Expansion.Mode():
		return modePhrase(v.Lost.Expansion.Mode(), v.Block.Mode())
	case v.Block.Mode() == "count":
		return "lowering the count"
	case v.Lost.Key.IsAny():
		return "changing the keys"
	default:
		return "removing the key " + v.Lost.Key.String()
	}
}

func lossHint(v plan.Vacancy) string {
	if v.Block != nil || v.Move != nil {
		return "if it lives on at another address, add a moved block; if it is meant to go, " + accept(resourceDestroyed.Name)
	}
	return "if it is meant to go, say so where the block stood; destroy = false keeps the object alive instead\n" +
		indented("removed {\n  from = "+v.Lost.Expansion.Block.Address()+"\n  lifecycle {\n    destroy = true\n  }\n}")
}

// subjectOf tells the findings of one rule and block apart, by the objects that they are about.
func subjectOf(changes []*plan.Change) string {
	addresses := make([]string, len(changes))
	for n, change := range changes {
		addresses[n] = change.Old.Address.String() + fmt.Sprint(argumentsOf(change.Forces))
	}
	slices.Sort(addresses)
	return fmt.Sprint(addresses)
}
