package rekey

import (
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

var (
	idName = regexp.MustCompile(`(^|[_.])ids?$`)
	// chosenID is one that a person chooses, or that exists before the configuration does.
	chosenID = regexp.MustCompile(`(^|[_.])(account|organization|org|project|subscription|tenant|availability_zone|az|secret|dataset|table|repository|role|rule|statement)_ids?$`)
)

func isAssignedID(name string) bool { return idName.MatchString(name) && !chosenID.MatchString(name) }

// checkCallersIDs fails if the keys would be ids that a caller passes. A provider assigns those,
// so they are unknown until apply unless the caller looks them up, which only migrate can see.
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
