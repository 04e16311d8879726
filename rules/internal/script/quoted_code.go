package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

var (
	terraformCode = regexp.MustCompile(`(?m)^\s*((resource|data|module|variable|output|provider|backend|include|dependency) +"|(locals|terraform|inputs =) *\{)`)
	terraformFile = regexp.MustCompile(`\.(tf|tofu|tfvars|hcl|md|tpl|tftpl|tmpl)(\.json)?$`)
)

// QuotesTerraform reports whether an argument is prose about Terraform code, or is
// such code for some other run.
func QuotesTerraform(t *analyzer.Template) bool {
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

// SearchedFor returns the offsets of the strings that a function searches for.
func SearchedFor(expr hclsyntax.Expression) map[int]bool {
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
