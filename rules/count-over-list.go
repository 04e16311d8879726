package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/position"
)

//go:embed count-over-list.md
var countOverListDoc string

var countOverList = &analyzer.Rule{
	Name:     "count-over-list",
	Doc:      countOverListDoc,
	Severity: analyzer.Note,
	Run: func(pass *analyzer.Pass) {
		for _, id := range position.Find(pass, position.CountOverList) {
			id.Report("picks from " + id.Collection() + " by position, so only appending to it is safe")
		}
	},
}
