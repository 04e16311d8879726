package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
)

//go:embed count-over-list.md
var countOverListDoc string

var countOverList = &analyzer.Rule{
	Name:     "count-over-list",
	Doc:      countOverListDoc,
	Severity: analyzer.Note,
	Run: func(pass *analyzer.Pass) {
		for _, id := range positional(pass, countOverListed) {
			id.report("picks from " + id.collection() + " by position, so only appending to it is safe")
		}
	},
}
