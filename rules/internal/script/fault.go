package script

import (
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Fault is what a template rule has to say about one sequence.
type Fault struct {
	Message string
	// Hint is followed by the toggled sequence, unless Plain is set, and then by Or.
	Hint, Or      string
	Plain         bool
	Fixable, Safe bool
}

// Finding places the fault. The verb starts the title of its fix.
func (fault Fault) Finding(pass *analyzer.Pass, t *analyzer.Template, seq analyzer.Sequence, verb string) analyzer.Finding {
	f := analyzer.Finding{Block: t.Block, Range: seq.Range, Message: fault.Message, Hint: fault.Hint}
	if at := t.Expr.Range(); t.Argument == "" && !analyzer.Inside(seq.Range, at) {
		f.Trail = []analyzer.Step{{Range: at, Note: "rendered by " + t.Block.Address()}}
	}
	toggles := seq.Toggle.Text != "" && !fault.Plain
	if toggles {
		rest := seq.Range
		rest.Start = seq.Toggle.Range.End
		f.Hint += "\n  " + Shorten(seq.Toggle.Text+pass.Text(rest))
	}
	if fault.Or != "" {
		f.Hint += "\n" + fault.Or
	}
	switch {
	case !toggles || !fault.Fixable:
	case seq.Risk != "":
		f.Hint += "\nthere is no automatic fix, because " + seq.Risk
	default:
		f.Fix = &analyzer.Fix{Title: verb + " " + Shorten(seq.Text), Safe: fault.Safe, Edits: []analyzer.Edit{seq.Toggle}}
	}
	return f
}

// Shorten fits a sequence on one line of a message.
func Shorten(text string) string {
	const most = 80
	line, _, cut := strings.Cut(text[:min(len(text), 4*most+1)], "\n")
	if runes := []rune(strings.TrimSuffix(line, "\r")); cut || len(runes) > most {
		return string(runes[:min(len(runes), most)]) + "..."
	}
	return line
}

// RendererName names the function or block that renders a template.
func RendererName(t *analyzer.Template) string {
	if strings.HasPrefix(t.Renderer, "template_") {
		return t.Renderer
	}
	return t.Renderer + "()"
}

// ReaderOf names what fails on an invalid sequence.
func ReaderOf(t *analyzer.Template) string {
	if t.Argument != "" {
		return "reading the configuration"
	}
	return RendererName(t)
}
