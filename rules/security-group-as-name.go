package rules

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed security-group-as-name.md
var securityGroupAsNameDoc string

var securityGroupAsName = &analyzer.Rule{
	Name:     "security-group-as-name",
	Doc:      securityGroupAsNameDoc,
	Severity: analyzer.Error,
	Run: func(pass *analyzer.Pass) {
		for _, b := range query.Resources(pass, "aws_instance", "aws_spot_instance_request") {
			if groups := b.Attr("security_groups"); groups != nil && !query.IgnoresChanges(b, groups.Name) {
				checkGroupNames(pass, b, groups)
			}
		}
	},
}

var groupID = regexp.MustCompile(`^sg-([0-9a-f]+|[xX]+)$`)

func isGroupID(src analyzer.Source) bool {
	if src.Kind == analyzer.Literal {
		text, _ := query.ScalarText(src.Value)
		return groupID.MatchString(text)
	}
	switch typ := src.Block.Labels[0]; typ {
	case "aws_security_group", "aws_default_security_group":
		return src.Attr == "id"
	case "aws_security_groups":
		return src.Attr == "ids"
	default:
		return strings.HasPrefix(typ, "aws_") && (strings.HasSuffix(src.Attr, "security_group_id") || strings.HasSuffix(src.Attr, "security_group_ids"))
	}
}

func checkGroupNames(pass *analyzer.Pass, b *analyzer.Block, groups *hclsyntax.Attribute) {
	elem := pass.Flow(groups.Expr).Elem()
	sources := query.Origins(elem)
	i := slices.IndexFunc(sources, func(src analyzer.Source) bool { return isGroupID(src) && !src.Guarded })
	if i < 0 {
		return
	}
	what := "an id" // a constant is not quoted: it may be a sensitive variable's
	if sources[i].Kind == analyzer.Ref {
		what = sources[i].Block.Address() + "." + sources[i].Attr
	}
	f := analyzer.Finding{
		Block: b, Range: groups.NameRange, Label: "takes names", Trail: sources[i].Trail,
		Message: fmt.Sprintf("%s has %s in security_groups, where ids are never read back, so every apply replaces the instance", b.Address(), what),
	}

	const right = "vpc_security_group_ids"
	instruction, value := "rename the argument", hint.Quote(pass, groups.Expr)
	other := b.Argument(right)
	if other != nil {
		instruction, value = "delete the argument, and list all the groups in the other", fmt.Sprintf("flatten([%s, %s])", hint.Quote(pass, other), value)
	}
	mixed := slices.ContainsFunc(sources, func(src analyzer.Source) bool { return !isGroupID(src) })
	if mixed {
		instruction += ", each by its id"
	}
	f.Hint = hint.Lines(instruction, hint.Arguments(pass, right, value))
	// The state already holds these ids under the right name, so the next plan is empty.
	if other == nil && !mixed && elem.Complete() && hint.Editable(b, groups) {
		f.Fix = &analyzer.Fix{Title: "rename security_groups to " + right, Safe: true, Edits: []analyzer.Edit{hint.Rename(pass, groups, right)}}
	}
	pass.Report(f)
}
