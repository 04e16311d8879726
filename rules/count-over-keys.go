package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
)

//go:embed count-over-keys.md
var countOverKeysDoc string

var countOverKeys = &analyzer.Rule{
	Name:     "count-over-keys",
	Doc:      countOverKeysDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range positional(pass, countOverSorted) {
			added := "value"
			if id.order.Kind == analyzer.Keys {
				added = "key"
			}
			id.report("picks from " + id.collection() + " by position, so a " + added + " that sorts earlier shifts the others")
		}
	},
}
