package rekey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// The most arguments or names that a hint shows, and the most lines of one argument. A
// for_each may have twice as many.
const (
	maxShown      = 4
	maxShownLines = 7
)

const instruction = "key the instances by name, and give each existing one a moved block"

// Suggest implements [analyzer.Pass.Rekey].
func (sg *Suggester) Suggest(frame *scope.Frame, b *analyzer.Block) analyzer.Rewrite {
	s := sg.outcomeOf(frame, b)
	if s.err != nil {
		lines := []string{instruction, sketch(frame, b, s.err), "no rewrite is offered, since " + s.err.Error(), forCallers(frame, b, false)}
		if obstacle.Is(s.err, obstacle.KeyFromCaller) && s.suggestion != nil {
			lines = append(lines, s.moves(b, sg.Branch))
		}
		return analyzer.Rewrite{Hint: joinLines(lines)}
	}
	code, rest, inCaller := s.code(b)
	lines := []string{instruction, code}
	for _, variable := range s.variables() {
		lines = append(lines, "make "+variable.Address()+" a map, in which each call gives its elements fixed names")
	}
	if len(rest) > 0 {
		lines = append(lines, "change "+some(rest)+" along with it")
	}
	if len(s.Slotted) > 0 && s.slots == computedSlots {
		lines = append(lines, "the position also feeds "+some(s.Slotted)+": store that with each element, or it still shifts")
	}
	if needs := s.needs(); len(needs) > 0 {
		lines = append(lines, "the plan then fails unless "+strings.Join(needs, ", and "))
	}
	if len(s.callers) == 0 || published(frame.Module) {
		lines = append(lines, forCallers(frame, b, s.own))
	}
	return analyzer.Rewrite{
		Hint:       joinLines(append(lines, s.moves(b, sg.Branch))),
		InCaller:   inCaller,
		Suggestion: &analyzer.Fix{Title: "Key " + b.Address() + " by name (needs moved blocks)", Edits: s.edits},
	}
}

func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// needs returns what the rewrite asks of inputs that the check did not see.
func (s *suggestion) needs() []string {
	var needs []string
	reader := s.Reader()
	if !s.evident && reader.Form != repeat.Map && s.lists == nil {
		needs = append(needs, "the keys are unique and known before apply")
	}
	if reader.Form == repeat.Range && !reader.Bounded() {
		needs = append(needs, reader.Name()+" has an element for each instance")
	}
	return needs
}

func some(names []string) string {
	if len(names) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxShown-1], ", "), len(names)-maxShown+1)
	}
	return strings.Join(names, ", ")
}

// sketch is the code in the hint of a block that has no rewrite.
func sketch(frame *scope.Frame, b *analyzer.Block, why error) string {
	forEach := "{ ... }"
	rep, err := repeat.NewReader(frame.Module, nil).Of(b)
	switch {
	case obstacle.Is(why, obstacle.Computed, obstacle.KeyVaries, obstacle.KeyFromCaller, obstacle.KeyDocument, obstacle.KeySensitive, obstacle.CountApart):
		forEach = "{ NAME = ELEMENT, ... }"
	case err != nil || rep.Form == repeat.Keyed || rep.Form == repeat.Product || obstacle.Is(why, obstacle.KeyPositional):
	case rep.Form == repeat.Map:
		forEach = "{ for key, item in " + rep.Brief(rep.Collection) + " : key => ... }"
	default:
		forEach = "{ for item in " + rep.Brief(rep.Collection) + " : ... => item }"
	}
	return "  for_each = " + forEach
}
