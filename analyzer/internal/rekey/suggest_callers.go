package rekey

import (
	"cmp"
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
	reader := g.Reader()
	mayChoose := !published(frame.Module) && !deployable(frame.Module) && inputOf(reader).Target == scope.Var
	if alone.err != nil && !mayChoose {
		return alone
	}
	sg.Open = true
	if len(sg.Callers) == 0 {
		return alone
	}
	if sg.calls == nil {
		sg.calls = trialsOf(frame.Module, sg.Callers)
	}
	o, trials := alone, switchedOn(sg.calls, g)
	for _, at := range trials {
		if o.suggestion == nil {
			break
		}
		instances, _ := at.instancesBelow(at.root) // what is not known shows no fault
		if err := cmp.Or(o.checkKeys(instances), checkSensitive(at, g)); err != nil {
			o = outcome{err: fmt.Errorf("with the arguments of %s, %w", at.frame.Call.Address(), err)}
		}
	}
	if o.err != nil && mayChoose && len(sg.calls) <= maxCalls {
		if s, err := sg.suggestIn(trials, frame, reader.Block, nil); err == nil {
			o = outcome{suggestion: s}
		}
	}
	if o.err != nil {
		return outcome{err: o.err}
	}
	o.callers = slices.DeleteFunc(slices.Clone(sg.Callers), func(f *scope.Frame) bool { return !hasBackend(f.Top().Module) })
	o.passed = o.migratable && len(o.callers) == len(sg.calls) && !slices.ContainsFunc(sg.calls, func(at trial) bool {
		instances, err := at.instancesBelow(at.root)
		return err != nil || !o.knownWithoutDefaults(instances)
	})
	return o
}

// switchedOn returns the trials with the conditions of a group holding. One without any keeps
// its root, and so the values that other groups have asked of it.
func switchedOn(trials []trial, g repeat.Group) []trial {
	trials = slices.Clone(trials)
	for i, at := range trials {
		if switches := switchesOf(at.frame, g); switches.Any() {
			trials[i].overrides = []eval.Override{switches.On(at.root)}
		}
	}
	return trials
}

// inputOf returns what a member's collection is, but for its order and its gaps.
func inputOf(rep *repeat.Repetition) scope.Binding {
	return rep.Bind(rep.Definition(rep.Peel(rep.Collection, "tolist", "sort", "distinct", "compact")))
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
	input := inputOf(reader)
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
