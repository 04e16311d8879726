package rekey

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxCalls bounds the calls whose values choose a key. Each is checked with the edits of all.
const maxCalls = 100

// withCallers tries the outcome for a module by itself on what its callers pass. Where there
// is no rewrite or it does not suit them, their values choose the key, and a list that all of
// them spell out may become a map.
func (sg *Suggester) withCallers(frame *scope.Frame, g repeat.Group, alone outcome) outcome {
	if sg.calls == nil {
		sg.calls = trialsOf(frame.Module, sg.Callers)
	}
	if len(sg.calls) == 0 {
		return alone
	}
	o, trials := alone, slices.Clone(sg.calls)
	var all []*eval.Module
	expanded := true
	for i, at := range trials {
		trials[i].overrides = []eval.Override{switchesOf(at.frame, g).On(at.root)}
		instances, err := trials[i].instancesBelow(at.root)
		all, expanded = append(all, instances...), expanded && err == nil
		if o.suggestion != nil {
			if err := o.checkKeys(instances); err != nil {
				o = outcome{err: fmt.Errorf("with the arguments of %s, %w", at.frame.Call.Address(), err)}
			}
		}
		sg.charge(instances)
	}
	if o.err != nil {
		if published(frame.Module) || deployable(frame.Module) || len(trials) > maxCalls {
			return outcome{err: o.err}
		}
		s, err := sg.suggestIn(trials, frame, g.Reader().Block, nil)
		if err != nil {
			return outcome{err: o.err}
		}
		o = outcome{suggestion: s}
	}
	o.callers = slices.DeleteFunc(slices.Clone(sg.Callers), func(f *scope.Frame) bool { return !hasBackend(f.Top().Module) })
	o.passed = expanded && len(o.callers) == len(trials) && o.knownWithoutDefaults(all)
	return o
}

// trialsOf returns a trial for each frame of a module. All have its own blocks, though the
// callers may have loaded it again.
func trialsOf(m *scope.Module, frames []*scope.Frame) []trial {
	var trials []trial
	for _, f := range frames {
		if f.Module != m {
			all := scope.Replaced(f.Top(), map[*scope.Frame]*scope.Module{f: m})
			f = all[slices.IndexFunc(all, func(other *scope.Frame) bool { return other.Prefix() == f.Prefix() })]
		}
		if last := len(trials) - 1; last >= 0 && trials[last].frame.Top() == f.Top() {
			trials = append(trials, trial{frame: f, root: trials[last].root})
			continue
		}
		root := eval.NewRoot(f.Top())
		root.Secrets() // so that the roots that are made from it share them
		trials = append(trials, trial{frame: f, root: root})
	}
	return trials
}

var (
	idName = regexp.MustCompile(`(^|[_.])ids?$`)
	// chosenID is one that a person chooses, or that exists before the configuration does.
	chosenID = regexp.MustCompile(`(^|[_.])(account|organization|org|project|subscription|tenant|availability_zone|az|secret|dataset|table|repository|role|rule|statement)_ids?$`)
)

func isAssignedID(name string) bool { return idName.MatchString(name) && !chosenID.MatchString(name) }

// checkCallersIDs fails if the keys would be ids that a caller passes. A provider assigns those,
// so they are unknown until apply unless the caller looks them up.
// The elements are ids if an argument takes one as such, or if their variable says so.
func (s *suggestion) checkCallersIDs() error {
	reader := s.Reader()
	input := reader.Bind(reader.Definition(reader.Peel(reader.Collection, "tolist", "sort", "distinct", "compact")))
	if input.Target != scope.Var || !s.invented || reader.Form == repeat.Map || !s.Key.isElement() || s.frame.Parent != nil || deployable(s.frame.Module) {
		return nil
	}
	name := input.Name
	if len(input.Rest) > 0 {
		name = scope.StepName(input.Rest[len(input.Rest)-1])
	}
	if chosenID.MatchString(name) || (!idName.MatchString(name) && !s.feeds(isAssignedID)) {
		return nil
	}
	return obstacle.New(obstacle.KeyFromCaller, reader.Name())
}

// feeds reports whether a member gives a whole element to an argument whose path passes a test.
func (k *Keying) feeds(test func(path string) bool) bool {
	takes := func(arg eval.Argument) bool { return arg.Value.Text() == k.Example.Text() && test(arg.Path) }
	return k.Key.isElement() && k.anyArgument(takes)
}

// anyArgument reports whether an argument of the first instance of a member passes a test.
func (k *Keying) anyArgument(test func(eval.Argument) bool) bool {
	for _, m := range k.instances {
		for _, rep := range k.Group {
			if all := m.Expand(rep.Block).Instances; len(all) > 0 && slices.ContainsFunc(all[0].Arguments(), test) {
				return true
			}
		}
	}
	return false
}
