package rules

import (
	_ "embed"
	"fmt"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/route"
)

//go:embed route-target-mismatch.md
var routeTargetMismatchDoc string

var routeTargetMismatch = &analyzer.Rule{
	Name:     "route-target-mismatch",
	Doc:      routeTargetMismatchDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		for _, m := range route.Mismatches(pass) {
			pass.Report(mismatchFinding(pass, m))
		}
	},
}

func mismatchFinding(pass *analyzer.Pass, m route.Mismatch) analyzer.Finding {
	effect := "AWS refuses the route, or every plan updates it"
	if m.Drifts() {
		effect = "AWS returns it as " + m.Kind.Argument + " and every plan updates the route"
	}
	what := m.Kind.Noun // a constant is not quoted: it may be a sensitive variable's
	if m.Source.Kind == analyzer.Ref {
		what = fmt.Sprintf("%s.%s, %s,", m.Source.Block.Address(), m.Source.Attr, what)
	}
	return analyzer.Finding{
		Block: m.Route.Owner(),
		Range: m.Arg.At,
		Label: "receives " + m.Kind.Noun,
		Message: fmt.Sprintf("%s has %s in %s, so %s",
			pass.Address(m.Route.Resource), what, m.Arg.Name, effect),
		Hint:  m.Hint(),
		Trail: m.Source.Trail,
		Fix:   m.Fix(),
	}
}
