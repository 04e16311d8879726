package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed setproduct-index.md
var setproductIndexDoc string

var setproductIndex = &analyzer.Rule{
	Name:     "setproduct-index",
	Doc:      setproductIndexDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range positional(pass, inProduct) {
			what := "the product " + id.collection()
			switch {
			case id.order.Expr == id.cause.Expr && id.cause.Kind == analyzer.Pick:
				what = "a product made by division and modulo"
			case query.CallTo(id.order.Expr, "flatten") != nil:
				what = "the nested lists of " + id.collection()
			}
			id.report("identifies its instances by position in " + what + ", so even appending to one list shifts the later ones")
		}
	},
}
