package rules

import (
	_ "embed"
	"fmt"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/owner"
)

//go:embed competing-owners.md
var competingOwnersDoc string

var competingOwners = &analyzer.Rule{
	Name:     "competing-owners",
	Doc:      competingOwnersDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		for _, rivalry := range owner.Rivalries(pass) {
			first, later := rivalry.First, rivalry.Later
			f := analyzer.Finding{Block: later.Block, Range: later.Key().Range(), Label: "names the same object", Hint: rivalry.Hint()}
			if first == later {
				f.Message = fmt.Sprintf("the instances of %s write different content to one %s, so each apply lets another win", later.Address(), later.Noun)
			} else {
				f.Message = fmt.Sprintf("%s and %s write different content to one %s, so each apply lets the other win", later.Address(), first.Address(), later.Noun)
				f.Trail = []analyzer.Step{{Range: first.Key().Range(), Note: "also managed by " + first.Address()}}
			}
			later.In.Report(f)
		}
	},
}
