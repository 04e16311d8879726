package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
)

//go:embed for-each-index.md
var forEachIndexDoc string

var forEachIndex = &analyzer.Rule{
	Name:     "for-each-index",
	Doc:      forEachIndexDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range positional(pass, keyedByIndex) {
			id.report("is keyed by position in " + id.collection() + ", so inserting or removing an element shifts the later instances")
		}
	},
}
