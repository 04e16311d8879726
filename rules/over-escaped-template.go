package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed over-escaped-template.md
var overEscapedTemplateDoc string

var overEscapedTemplate = &analyzer.Rule{
	Name:     "over-escaped-template",
	Doc:      overEscapedTemplateDoc,
	Severity: analyzer.Warning,
	Run: func(pass *analyzer.Pass) {
		for _, t := range pass.Templates() {
			checkOverEscaped(pass, &script{Template: t})
		}
	},
}

func checkOverEscaped(pass *analyzer.Pass, t *script) {
	used := map[string]bool{}
	for _, seq := range t.Sequences {
		if seq.Kind == analyzer.Evaluated || seq.Kind == analyzer.Foreign || seq.Kind == analyzer.Mistyped {
			for _, name := range seq.Bound {
				used[name] = true
			}
		}
	}
	quotesCode := sync.OnceValue(func() bool { return quotesTerraform(t.Template) })
	placeholders := sync.OnceValue(func() map[int]bool { return searchedFor(t.Expr) })
	for _, seq := range t.Sequences {
		fault, text := templateFault{fixable: true}, shorten(seq.Text)
		switch {
		case seq.Kind == analyzer.Doubled && doubledInShell(t, seq):
			fault.message = fmt.Sprintf("$%s keeps both dollars, so the shell reads $$ as its process id", text)
			fault.hint = "write one dollar: only a brace after it needs escaping"
		case seq.Kind != analyzer.Escaped && seq.Kind != analyzer.Braceless, len(seq.Bound) == 0, len(seq.Unbound) > 0:
			continue
		case t.Argument == "":
			// A script may well use a variable of its own under a name that is also passed.
			if slices.ContainsFunc(seq.Bound, func(name string) bool { return used[name] || !t.passes(name) || t.assigns(name, seq) }) {
				continue
			}
			how := "escaped"
			if seq.Kind == analyzer.Braceless {
				how = "without braces"
			}
			fault.message = fmt.Sprintf("%s is given %s, but it appears only %s, so %s is rendered as it stands", rendererName(t.Template), seq.Bound[0], how, text)
			fault.hint, fault.or = "to insert the value, write", fmt.Sprintf("or remove %s from the variables", seq.Bound[0])
		case seq.Toggle.Text == "" || quotesCode() || placeholders()[seq.Range.Start.Byte]:
			continue
		default:
			fault.message = fmt.Sprintf("%s is escaped, so the result holds that text and not the value", shorten(pass.Text(seq.Range)))
			fault.hint = "to insert the value, write"
			switch {
			case seq.Toggle.Text != "$":
				fault.hint = "to insert a dollar sign and then the value, write"
			case pass.Module.Legacy:
				fault.or = "or, for a dollar sign and then the value\n  $$" + text
			default:
				fault.or = "or, for a dollar sign and then the value\n  ${\"$\"}" + text
			}
		}
		pass.Report(fault.finding(pass, t.Template, seq, "Unescape"))
	}
}

// doubledInShell reports whether $$ stands where a shell script means one dollar.
func doubledInShell(t *script, seq analyzer.Sequence) bool {
	name, start := seq.Text[1:], seq.Offset-1
	switch {
	case !t.isShell() || strings.Contains(t.Block.Address(), "cloudbuild"): // Cloud Build halves the dollars again
		return false
	case start > 0 && (isWordByte(t.Text[start-1]) || t.Text[start-1] == '\\'):
		return false // a password, or a dollar kept for eval
	default:
		return t.shellExpands(start) && (name == "(" || name[0] != '_' && name == strings.ToUpper(name) || t.assigns(name, seq))
	}
}

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

var (
	terraformCode = regexp.MustCompile(`(?m)^\s*((resource|data|module|variable|output|provider|backend|include|dependency) +"|(locals|terraform|inputs =) *\{)`)
	terraformFile = regexp.MustCompile(`\.(tf|tofu|tfvars|hcl|md|tpl|tftpl|tmpl)(\.json)?$`)
)

// quotesTerraform reports whether an argument is prose about Terraform code, or is
// such code for some other run.
func quotesTerraform(t *analyzer.Template) bool {
	if t.Argument == "description" || t.Argument == "error_message" || strings.HasPrefix(t.Block.Address(), "var.") || terraformCode.MatchString(t.Text) {
		return true
	}
	return slices.ContainsFunc([]string{"filename", "file", "file_path", "path", "destination"}, func(name string) bool {
		a := t.Block.Attr(name)
		if a == nil || name == t.Argument {
			return false
		}
		path, ok := a.Expr.(*hclsyntax.TemplateExpr)
		if !ok {
			return false
		}
		end, _ := analyzer.KeyName(path.Parts[len(path.Parts)-1])
		return terraformFile.MatchString(end)
	})
}

// searchedFor returns the offsets of the strings that a function searches for.
func searchedFor(expr hclsyntax.Expression) map[int]bool {
	starts := map[int]bool{}
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if call := query.CallTo(e, "replace", "strcontains", "startswith", "endswith", "trimprefix", "trimsuffix"); call != nil && len(call.Args) > 1 {
			starts[call.Args[1].Range().Start.Byte+len(`"`)] = true
		} else if call := query.CallTo(e, "split"); call != nil {
			starts[call.Args[0].Range().Start.Byte+len(`"`)] = true
		}
		return true
	})
	return starts
}
