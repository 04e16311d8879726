package shift

import (
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A reporter words the finding of one group, by the first of its leaders.
type reporter struct {
	*Checker
	env environment
	*comparison
	group *group
	lead  *match
}

func (r reporter) finding(sources map[string][]byte) engine.Finding {
	e := r.editOf(r.lead)
	edited := r.locate(e)
	if edited.evidence == 0 || mode(r.lead.old) != mode(r.lead.now) {
		edited = site{at: r.placeInRepo()}
	}
	f := engine.Finding{
		Rule: Rule.Name, Severity: Rule.Severity, Module: r.env.dir, Address: blockAddress(r.lead.now),
		Range: edited.at, Header: r.lead.now.Block.Header,
		Message: r.message() + r.env.suffix(), Details: r.details(), Trail: r.trail(edited), Hint: r.hint(e, edited),
	}
	if edited.evidence == heldRemoved {
		f.Label = "what was removed stood here"
	}
	for m := r.lead.now.Module; m.Call != nil; m = m.Call.Expansion.Module {
		f.Below, f.Header = append(f.Below, f.Header), m.Call.Expansion.Block.Header
	}
	for _, old := range r.group.displaced {
		f.Shifts = append(f.Shifts, engine.Shift{From: old.Address.String(), To: r.partner(old).Address.String()})
	}
	places := append([]hcl.Range{f.Range, f.Header}, f.Below...)
	for _, step := range f.Trail {
		places = append(places, step.Range)
	}
	for _, at := range places {
		sources[at.Filename] = r.read(at.Filename)
	}
	f.HideSource = !scope.IsConfig(path.Base(f.Range.Filename))
	f.Conceal(sources, r.lead.old.Module.Secrets(), r.lead.now.Module.Secrets())
	return f
}

// placeInRepo returns the count or for_each of the block, or failing that a header.
func (r reporter) placeInRepo() hcl.Range {
	if r.lead.now.Repeat != nil && !isInstalled(r.lead.now.Repeat.SrcRange.Filename) {
		return r.lead.now.Repeat.Expr.Range()
	}
	return headerInRepo(r.lead.now)
}

// headerInRepo returns the header of a block or, for one in an installed module, of
// the call that leads there.
func headerInRepo(x *eval.Expansion) hcl.Range {
	for isInstalled(x.Block.Header.Filename) && x.Module.Call != nil {
		x = x.Module.Call.Expansion
	}
	return x.Block.Header
}

// guard returns the unknown that may switch the block off. One that is not a variable
// goes first.
func (r reporter) guard() (cause value.Cause, found bool) {
	for _, x := range []*eval.Expansion{r.lead.old, r.lead.now} {
		for ; x != nil; x = callOf(x.Module) {
			if !x.Assumed {
				continue
			}
			for _, c := range x.Value.Causes() {
				if !found || cause.Reason == value.Unset && c.Reason != value.Unset && c.Reason != value.Computed {
					cause, found = c, true
				}
			}
		}
	}
	return cause, found
}

func callOf(m *eval.Module) *eval.Expansion {
	if m.Call == nil {
		return nil
	}
	return m.Call.Expansion
}

func (r reporter) trail(edited site) []analyzer.Step {
	var steps []analyzer.Step
	for i, source := range edited.path {
		isOwn := r.lead.now.Repeat != nil && source.Expr == r.lead.now.Repeat.Expr
		if i > 0 && source.Range.Filename != "" && source.Expr != nil && !isOwn {
			steps = append(steps, analyzer.Step{Range: source.Range, Note: "through " + source.Name})
		}
	}
	last := analyzer.Step{Range: r.lead.now.Block.Header, Note: blockAddress(r.lead.now) + " is declared here"}
	switch {
	case isRekeyed(r.lead):
	case mode(r.lead.now) == "count":
		last = analyzer.Step{Range: r.lead.now.Repeat.Expr.Range(), Note: blockAddress(r.lead.now) + " is counted by position"}
	case mode(r.lead.now) == "for_each":
		last = analyzer.Step{Range: r.lead.now.Repeat.Expr.Range(), Note: blockAddress(r.lead.now) + " is keyed by position"}
	}
	return append(steps, last)
}
