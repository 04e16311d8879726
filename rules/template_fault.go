package rules

import (
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A templateFault is what a template rule has to say about one sequence.
type templateFault struct {
	message string
	// hint is followed by the toggled sequence, unless plain is set, and then by or.
	hint, or      string
	plain         bool
	fixable, safe bool
}

// finding places the fault. The verb starts the title of its fix.
func (fault templateFault) finding(pass *analyzer.Pass, t *analyzer.Template, seq analyzer.Sequence, verb string) analyzer.Finding {
	f := analyzer.Finding{Block: t.Block, Range: seq.Range, Message: fault.message, Hint: fault.hint}
	if at := t.Expr.Range(); t.Argument == "" && !query.Inside(seq.Range, at) {
		f.Trail = []analyzer.Step{{Range: at, Note: "rendered by " + t.Block.Address()}}
	}
	toggles := seq.Toggle.Text != "" && !fault.plain
	if toggles {
		rest := seq.Range
		rest.Start = seq.Toggle.Range.End
		f.Hint += "\n  " + shorten(seq.Toggle.Text+pass.Text(rest))
	}
	if fault.or != "" {
		f.Hint += "\n" + fault.or
	}
	switch {
	case !toggles || !fault.fixable:
	case seq.Risk != "":
		f.Hint += "\nthere is no automatic fix, because " + seq.Risk
	default:
		f.Fix = &analyzer.Fix{Title: verb + " " + shorten(seq.Text), Safe: fault.safe, Edits: []analyzer.Edit{seq.Toggle}}
	}
	return f
}

// shorten fits a sequence on one line of a message.
func shorten(text string) string {
	const most = 80
	line, _, cut := strings.Cut(text[:min(len(text), 4*most+1)], "\n")
	if runes := []rune(strings.TrimSuffix(line, "\r")); cut || len(runes) > most {
		return string(runes[:min(len(runes), most)]) + "..."
	}
	return line
}

func rendererName(t *analyzer.Template) string {
	if strings.HasPrefix(t.Renderer, "template_") {
		return t.Renderer
	}
	return t.Renderer + "()"
}

// readerOf names what fails on an invalid sequence.
func readerOf(t *analyzer.Template) string {
	if t.Argument != "" {
		return "reading the configuration"
	}
	return rendererName(t)
}
