package template

import (
	"fmt"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// The limits. A notice says what lies past each.
const (
	// maxSteps bounds the locals, branches and operands that are followed from one renderer.
	maxSteps = 64
	// maxChoices bounds the files that one renderer is tried with.
	maxChoices = 256
	// maxVolatile bounds the volatile calls that are taken from one renderer. One is enough
	// for a finding, so the rest need no notice.
	maxVolatile = 8
	// maxMarks bounds the runs of dollars that are looked at in one text.
	maxMarks = 50_000
	// maxListed bounds Env.Listed, which grows with each rendering of a text.
	maxListed = 300_000
)

func (f *finder) notice(file, format string, args ...any) {
	f.Notices = append(f.Notices, scope.Notice{File: file, Message: fmt.Sprintf(format, args...)})
}

// afford returns the marks of a scan if the budget has room for them.
func (f *finder) afford(file string, marks marked) []mark {
	if marks.cut {
		f.notice(file, "checked only in part: a text is past the limit of %d runs of dollar signs", maxMarks)
	}
	if *f.Listed+len(marks.list) > maxListed {
		f.notice(file, "checked only in part: the module is past the limit of %d template sequences", maxListed)
		return nil
	}
	*f.Listed += len(marks.list)
	return marks.list
}

func (f *finder) tooManySteps(s *site) {
	f.notice(s.text.Range().Filename, "a template of %s was checked only in part: it is past the limit of %d local values and branches", s.block.Address(), maxSteps)
}
