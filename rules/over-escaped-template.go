package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/script"
)

//go:embed over-escaped-template.md
var overEscapedTemplateDoc string

var overEscapedTemplate = &analyzer.Rule{
	Name:     "over-escaped-template",
	Doc:      overEscapedTemplateDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, t := range pass.Templates() {
			checkOverEscaped(pass, &script.Script{Template: t})
		}
	},
}

func checkOverEscaped(pass *analyzer.Pass, t *script.Script) {
	used := map[string]bool{}
	for _, seq := range t.Sequences {
		if seq.Kind == analyzer.Evaluated || seq.Kind == analyzer.Foreign || seq.Kind == analyzer.Mistyped {
			for _, name := range seq.Bound {
				used[name] = true
			}
		}
	}
	quotesCode := sync.OnceValue(func() bool { return script.QuotesTerraform(t.Template) })
	halvedAgain := sync.OnceValue(func() bool { return t.HalvedAgain(pass) })
	placeholders := sync.OnceValue(func() map[int]bool { return script.SearchedFor(t.Expr) })
	for _, seq := range t.Sequences {
		fault, text := script.Fault{Fixable: true}, script.Shorten(seq.Text)
		switch {
		case seq.Kind == analyzer.Doubled && t.DoubledInShell(seq) && !halvedAgain():
			fault.Message = fmt.Sprintf("$%s keeps both dollars, so the shell reads $$ as its process id", text)
			fault.Hint = "write one dollar: only a brace after it needs escaping"
			if t.InHeredoc(seq) {
				fault.Or = `or, if the heredoc is to hold both, write \$\$`
			}
		case seq.Kind != analyzer.Escaped && seq.Kind != analyzer.Braceless, len(seq.Bound) == 0, len(seq.Unbound) > 0:
			continue
		case t.Argument == "":
			// A script may well use a variable of its own under a name that is also passed.
			if slices.ContainsFunc(seq.Bound, func(name string) bool { return used[name] || !t.Passes(name) || t.Assigns(name, seq) }) {
				continue
			}
			how := "escaped"
			if seq.Kind == analyzer.Braceless {
				how = "without braces"
			}
			fault.Message = fmt.Sprintf("%s is given %s, but it appears only %s, so %s is rendered as it stands", script.RendererName(t.Template), seq.Bound[0], how, text)
			fault.Hint, fault.Or = "to insert the value, write", fmt.Sprintf("or remove %s from the variables", seq.Bound[0])
		case seq.Toggle.Text == "" || quotesCode() || placeholders()[seq.Range.Start.Byte]:
			continue
		default:
			fault.Message = fmt.Sprintf("%s is escaped, so the result holds that text and not the value", script.Shorten(pass.Text(seq.Range)))
			fault.Hint = "to insert the value, write"
			switch {
			case seq.Toggle.Text != "$":
				fault.Hint = "to insert a dollar sign and then the value, write"
			case pass.Module.Legacy:
				fault.Or = "or, for a dollar sign and then the value\n  $$" + text
			default:
				fault.Or = "or, for a dollar sign and then the value\n  ${\"$\"}" + text
			}
		}
		pass.Report(fault.Finding(pass, t.Template, seq, "Unescape"))
	}
}
