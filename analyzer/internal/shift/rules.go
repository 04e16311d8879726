package shift

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
)

// The pages of the rules.
var (
	//go:embed instance-shift.md
	instanceShiftDoc string
	//go:embed missing-move.md
	missingMoveDoc string
	//go:embed resource-destroyed.md
	resourceDestroyedDoc string
	//go:embed forced-replacement.md
	forcedReplacementDoc string
	//go:embed unchecked-change.md
	uncheckedChangeDoc string
)

// Those that report by type lower their severity for an object that holds nothing, and
// raise it where prevent_destroy fails the plan.
var (
	instanceShift     = &analyzer.Rule{Name: "instance-shift", Doc: instanceShiftDoc, Severity: analyzer.Error, OfChange: true}
	missingMove       = &analyzer.Rule{Name: "missing-move", Doc: missingMoveDoc, Severity: analyzer.Error, OfChange: true}
	resourceDestroyed = &analyzer.Rule{Name: "resource-destroyed", Doc: resourceDestroyedDoc, Severity: analyzer.Warning, OfChange: true}
	forcedReplacement = &analyzer.Rule{Name: "forced-replacement", Doc: forcedReplacementDoc, Severity: analyzer.Warning, OfChange: true}
	uncheckedChange   = &analyzer.Rule{Name: "unchecked-change", Doc: uncheckedChangeDoc, Severity: analyzer.Note, OfChange: true}
)

// Rules returns the rules of a change, which [Compare] runs. An object gets the first
// that fits.
func Rules() []*analyzer.Rule {
	return []*analyzer.Rule{instanceShift, missingMove, resourceDestroyed, forcedReplacement, uncheckedChange}
}
