package plan

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
)

// asPlanned returns fresh instances of two root modules, which read references as a
// plan does.
func asPlanned(old, now *eval.Module, library bool) (*eval.Module, *eval.Module) {
	// The state, not the code, has the value of an argument whose changes are ignored.
	stored := func(i *eval.Instance, argument string) bool {
		_, block := moves.Find(now.Frame, i.Address)
		if block == nil {
			block = i.Expansion.Block
		}
		return ignoredIn(block).covers(argument)
	}
	if library {
		old, now = withOptionalDefaults(old, now)
	}
	was, is := old.Frame.Module, now.Frame.Module
	// Callers cannot be setting a variable that is new. If a default changes, it is the
	// callers who rely on it that are affected.
	defaulted := func(name string) bool {
		a, b := was.Variables[name], is.Variables[name]
		switch {
		case !library:
			return false
		case a == nil || b == nil:
			return a == nil
		case a.Default == nil || b.Default == nil:
			return false
		default:
			return squeeze(was.Text(a.Default.Range())) != squeeze(is.Text(b.Default.Range()))
		}
	}
	planning := eval.Planning{Stored: stored, Defaulted: defaulted}
	return old.Planned(planning), now.Planned(planning)
}
