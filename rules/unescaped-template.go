package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/script"
)

//go:embed unescaped-template.md
var unescapedTemplateDoc string

var unescapedTemplate = &analyzer.Rule{
	Name:     "unescaped-template",
	Doc:      unescapedTemplateDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		declared := sync.OnceValue(func() names { return declaredNames(pass.Module) })
		for _, t := range pass.Templates() {
			text := &script.Script{Template: t}
			for _, seq := range t.Sequences {
				if fault, ok := unescaped(text, seq, declared); ok {
					pass.Report(fault.Finding(pass, t, seq, "Escape"))
				}
			}
		}
	},
}

var (
	positionalParameter = regexp.MustCompile(`^\$\{\d\}$`)
	bareName            = regexp.MustCompile(`^\$\{\s*[\pL_][\pL\d_-]*(\[\d+\])?\s*\}$`)
	// What a shell, IAM, CloudFormation, Spring, a workflow or a log format writes.
	otherLanguage = regexp.MustCompile(`^(%\{|\$\{(\{|[#!]?[@*#?$!]|[#!]\w|[\w./-]+(\[[^]]*\])?([:#%/^,@=?+-]|\[[@*$])))`)
	// A method call or an operator of JavaScript.
	javaScript = regexp.MustCompile(`^\$\{\s*\w+(\.\w+)+\(|[=!]==|\?\?`)
)

func unescaped(t *script.Script, seq analyzer.Sequence, declared func() names) (script.Fault, bool) {
	text, reader := script.Shorten(seq.Text), script.ReaderOf(t.Template)
	escape := "escape it for the reader that it is meant for"
	switch {
	case seq.Kind == analyzer.Mistyped:
		return script.Fault{
			Message: fmt.Sprintf("%s is not valid HCL, so %s fails", text, reader),
			Hint:    "correct it or, if it is meant for another reader, escape it",
		}, true
	case seq.Kind == analyzer.Foreign:
		what := "expression"
		if text[0] == '%' {
			what = "directive"
		}
		fault := script.Fault{Message: fmt.Sprintf("%s is no HCL %s, so %s fails", text, what, reader), Hint: escape, Fixable: true}
		// In ${port:-80}, where port is a variable, Terraform's value may be wanted.
		ours := len(seq.Bound) > 0 || slices.ContainsFunc(seq.Unbound, t.Passes)
		known := otherLanguage.MatchString(seq.Text) || (len(seq.Unbound) > 0 && javaScript.MatchString(seq.Text))
		fault.Safe = !ours && known
		if ours {
			fault.Or = "to use Terraform's value, write the operation in HCL"
		}
		return fault, true
	case seq.Kind != analyzer.Evaluated:
		return script.Fault{}, false
	case positionalParameter.MatchString(seq.Text) && !t.WrapsNumber(seq) && !t.InComment(seq):
		return script.Fault{
			Message: fmt.Sprintf("%s is read as a number, so it is rendered as %s and no later reader sees it", text, text[2:3]),
			Hint:    escape, Fixable: true,
		}, true
	case len(seq.Unbound) == 0:
		return script.Fault{}, false
	case t.Argument != "":
		return unboundInArgument(t, seq, declared()[seq.Unbound[0]])
	default:
		return unboundInRenderer(t, seq, declared()[seq.Unbound[0]]), true
	}
}

func unboundInArgument(t *script.Script, seq analyzer.Sequence, meant string) (script.Fault, bool) {
	name, text := seq.Unbound[0], script.Shorten(seq.Text)
	switch {
	case len(seq.Bound) > 0:
		return script.Fault{}, false // an expression of the configuration, with a slip in it
	case t.Passes(name):
		return script.Fault{
			Message: fmt.Sprintf("%s is meant for %s, but Terraform evaluates it first and knows no %s", text, script.RendererName(t.Template), name),
			Hint:    "escape it, so that it reaches " + script.RendererName(t.Template), Fixable: true, Safe: true,
		}, true
	}
	fault := script.Fault{
		Message: fmt.Sprintf("%s names nothing in the configuration, so Terraform rejects it", text),
		Hint:    "escape it if it is meant for a shell or another later reader", Fixable: true,
	}
	fault.Safe = bareName.MatchString(seq.Text) && t.Assigns(name, seq)
	if fault.Safe {
		fault.Hint = fmt.Sprintf("the script sets %s itself, so escape it", name)
	} else if meant != "" {
		fault.Or = "or, for Terraform's value, write\n  " + strings.Replace(text, name, meant, 1)
	}
	return fault, true
}

func unboundInRenderer(t *script.Script, seq analyzer.Sequence, meant string) script.Fault {
	name := seq.Unbound[0]
	fault := script.Fault{
		Message: fmt.Sprintf("%s names %s, which %s is not given, so rendering fails", script.Shorten(seq.Text), name, script.RendererName(t.Template)),
		Hint:    "escape it if it is meant for a shell or another later reader",
	}
	pair := "add it to the variables\n  " + name + " = ..."
	if meant != "" {
		pair = strings.TrimSuffix(pair, "...") + meant
	}
	switch {
	case name == "var" || name == "local":
		fault.Hint, fault.Plain = "a template sees only the variables that it is given: pass the value in under a plain name", true
	case len(seq.Bound) > 0 || seq.Toggle.Text == "":
		fault.Hint, fault.Plain = pair, true // escaping would also take the other names away
	case bareName.MatchString(seq.Text) && t.Assigns(name, seq):
		fault.Hint, fault.Fixable, fault.Safe = fmt.Sprintf("the script sets %s itself, so escape it", name), true, true
	default:
		fault.Or, fault.Fixable = "or "+pair, true
	}
	return fault
}

// names gives the address of the first variable or local value of each name.
type names map[string]string

func declaredNames(m *analyzer.Module) names {
	all := names{}
	for _, b := range slices.Backward(m.Blocks) {
		if b.Type == "variable" || b.Type == "locals" {
			all[b.Labels[0]] = b.Address()
		}
	}
	return all
}
