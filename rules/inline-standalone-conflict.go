package rules

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/conflict"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
)

//go:embed inline-standalone-conflict.md
var inlineStandaloneConflictDoc string

var inlineStandaloneConflict = &analyzer.Rule{
	Name:     "inline-standalone-conflict",
	Doc:      inlineStandaloneConflictDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		for _, group := range conflict.Find(pass) {
			group[0].ParentIn.Report(conflictFinding(group))
		}
	},
}

// conflictFinding reports the standalone resources that one argument undoes.
func conflictFinding(all []conflict.Conflict) analyzer.Finding {
	c := all[0]
	others := c.ChildIn.Address(c.Child) + " adds"
	if len(all) > 1 {
		others = fmt.Sprintf("%s and %d more add", c.ChildIn.Address(c.Child), len(all)-1)
	}
	at, written := c.InlineRange()
	claim := "sets " + c.Pair.Inline + " as a whole"
	if !written {
		claim += ", even when it is not written"
		if c.Pair.Until != "" {
			claim += " on AWS provider below " + c.Pair.Until + hint.AWSVersionNote(c.ParentIn)
		}
		claim += ","
	}
	trail := slices.Clone(c.Trail)
	for _, each := range all[:min(len(all), hint.MaxBlocks)] {
		trail = append(trail, analyzer.Step{Range: each.Child.Header, Note: "managed separately by " + each.Child.Address()})
	}
	effect := cmp.Or(c.Pair.Effect, "one apply removes the addition and the next puts it back")
	return analyzer.Finding{
		Block: c.Parent, Range: at, Label: "removes whatever is not listed here", Trail: trail, Hint: c.Hint(),
		Message: fmt.Sprintf("%s %s while %s to it, so %s", c.ParentIn.Address(c.Parent), claim, others, effect),
	}
}
