package rules

import (
	_ "embed"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/position"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed setproduct-index.md
var setproductIndexDoc string

var setproductIndex = &analyzer.Rule{
	Name:     "setproduct-index",
	Doc:      setproductIndexDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, id := range position.Find(pass, position.InProduct) {
			what := "the product " + id.Collection()
			switch {
			case id.Order.Expr == id.Cause.Expr && id.Cause.Kind == analyzer.Pick:
				what = "a product made by division and modulo"
			case query.CallTo(id.Order.Expr, "flatten") != nil:
				what = "the nested lists of " + id.Collection()
			}
			id.Report("identifies its instances by position in " + what + ", so even appending to one list shifts the later ones")
		}
	},
}
