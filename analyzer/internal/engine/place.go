package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// place turns a report into a finding of the top module. It reports false for one
// that belongs to a called module, which gives it when it is checked itself.
func (r *run) place(c *checker, rule *analyzer.Rule, rep report) (Finding, bool) {
	f := Finding{
		Rule: rule.Name, Severity: min(cmp.Or(rep.Severity, rule.Severity), rule.Severity),
		Module: c.frames[0].Module.Dir, Range: rep.Range, Header: rep.Range,
		Label: rep.Label, Message: rep.Message, Trail: rep.Trail, Fix: rep.Fix,
	}
	f.HideSource = scope.IsValues(path.Base(rep.Range.Filename))
	if rep.Block != nil {
		f.Address, f.Header = rep.Block.Address(), rep.Block.Top().Header
	}
	if rep.running.Parent != nil {
		f.Fix = nil // other callers may need the code as it is
	}
	if rep.owner.Parent != nil && (rep.Block == nil || c.switchedOff(rep) || r.reportedBelow(rule, rep)) {
		return Finding{}, false
	}
	if rep.Resolve != nil && !r.isTerse(rule, f) {
		rep.Resolve(&rep.Finding)
	}
	f.Hint, f.Suggestion = c.whereToEdit(rep)+rep.Hint, rep.Suggestion
	if rep.owner.Parent == nil {
		return f, true
	}

	f.Below = []hcl.Range{f.Range, f.Header}
	call := rep.owner
	for ; call.Parent.Parent != nil; call = call.Parent {
		f.Below = append(f.Below, call.Call.Header, blame(call.Call, rep.Trail))
	}
	inner := f.Address
	f.Address = rep.owner.Prefix() + inner
	f.Range, f.Header, f.Label, f.Fix = blame(call.Call, rep.Trail), call.Call.Header, "", nil
	f.Trail = append(slices.Clip(f.Trail), analyzer.Step{Range: rep.Range, Note: "reaches " + inner})
	return f, true
}

// whereToEdit starts a hint that is about the code of another module than the one checked.
func (c *checker) whereToEdit(rep report) string {
	in := cmp.Or(c.frameOf[rep.HintIn], rep.owner)
	switch {
	case in == rep.owner && (in.Parent == nil || in != rep.running):
		return ""
	case in == rep.owner:
		if source, written := scope.String(in.Call, "source"); written {
			return "in " + source + ": "
		}
		return ""
	case c.pass(in).Calls(c.pass(rep.owner)):
		return "in the caller: "
	case rep.owner.Parent != nil:
		return "in the caller's " + strings.TrimSuffix(in.Prefix(), ".") + ": "
	default:
		return "in " + strings.TrimSuffix(in.Prefix(), ".") + ": "
	}
}

// blame returns the argument of the call that the trail passes through first, or
// else the call's header.
func blame(call *analyzer.Block, trail []analyzer.Step) hcl.Range {
	for _, step := range trail {
		for _, arg := range call.Attrs {
			if at := arg.Expr.Range(); at.Filename == step.Range.Filename && at.ContainsOffset(step.Range.Start.Byte) {
				return at
			}
		}
	}
	return call.Header
}

// switchedOff reports whether the caller's arguments leave the block, or a call
// on the way to it, without any instance.
func (c *checker) switchedOff(rep report) bool {
	for b, frame := rep.Block.Top(), rep.owner; frame != nil; b, frame = frame.Call, frame.Parent {
		if c.pass(frame).Presence(b).Never {
			return true
		}
	}
	return false
}

// A findingKey identifies a report relative to some frame above it. Within one
// block the range is left out, since arguments may move it to another cause.
type findingKey struct {
	owner string
	block hcl.Range
	at    hcl.Range
}

func (rep report) keyBelow(f *scope.Frame) findingKey {
	key := findingKey{owner: strings.TrimPrefix(rep.owner.Prefix(), f.Prefix()), block: rep.Block.Range}
	if rep.Range.Filename != rep.Block.Range.Filename {
		key.at = rep.Range
	}
	return key
}

// An aloneKey names the run of one rule in one frame below a module that is
// checked by itself.
type aloneKey struct {
	dir, prefix string
	rule        *analyzer.Rule
}

// reportedBelow reports whether some called module gives the report by itself.
func (r *run) reportedBelow(rule *analyzer.Rule, rep report) bool {
	for f := rep.running; f.Parent != nil; f = f.Parent {
		if !strings.HasPrefix(rep.owner.Prefix(), f.Prefix()) {
			continue
		}
		key := aloneKey{f.Module.Dir, strings.TrimPrefix(rep.running.Prefix(), f.Prefix()), rule}
		if r.alone.Get(key, func() map[findingKey]bool { return reportsAlone(f.Module, key) })[rep.keyBelow(f)] {
			return true
		}
	}
	return false
}

// reportsAlone returns the reports of a module that is checked by itself.
func reportsAlone(m *scope.Module, key aloneKey) map[findingKey]bool {
	keys := map[findingKey]bool{}
	c := newChecker(m, nil)
	if i := slices.IndexFunc(c.frames, func(f *scope.Frame) bool { return f.Prefix() == key.prefix }); i >= 0 {
		reports, _ := c.run(key.rule, c.frames[i]) // a failure is told when m is checked
		for _, rep := range reports {
			if rep.Block != nil {
				keys[rep.keyBelow(c.frames[0])] = true
			}
		}
	}
	return keys
}

// isTerse asks about a finding at the severity that the config gives it.
func (r *run) isTerse(rule *analyzer.Rule, f Finding) bool {
	if settings, err := r.Config.For(f.Module); err == nil {
		f.Severity = settings.Severity(rule, f.Severity)
	}
	return r.Terse != nil && r.Terse(f)
}

// Always is the Terse of a caller that shows no hint.
func Always(Finding) bool { return true }
