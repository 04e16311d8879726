package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/position"
)

//go:embed count-over-keys.md
var countOverKeysDoc string

var countOverKeys = &analyzer.Rule{
	Name:     "count-over-keys",
	Doc:      countOverKeysDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range position.Find(pass, position.CountOverSorted) {
			added := "value"
			if id.Order.Kind == analyzer.Keys {
				added = "key"
			}
			id.Report("picks from " + id.Collection() + " by position, so a " + added + " that sorts earlier shifts the others")
		}
	},
}
