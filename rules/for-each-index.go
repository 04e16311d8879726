package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/position"
)

//go:embed for-each-index.md
var forEachIndexDoc string

var forEachIndex = &analyzer.Rule{
	Name:     "for-each-index",
	Doc:      forEachIndexDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range position.Find(pass, position.KeyedByIndex) {
			id.Report("is keyed by position in " + id.Collection() + ", so inserting or removing an element shifts the later instances")
		}
	},
}
