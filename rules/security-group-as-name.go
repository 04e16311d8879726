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
		read := sync.OnceValue(func() map[*analyzer.Block]bool { return groupsRead(pass) })
		for _, b := range query.Resources(pass, "aws_instance", "aws_spot_instance_request") {
			if groups := b.Attr("security_groups"); groups != nil && !query.IgnoresChanges(b, groups.Name) {
				checkGroupNames(pass, b, groups, read)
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

// groupsRead returns the resources whose security_groups the module reads or hands on.
// Once that argument is renamed, it no longer holds the ids.
func groupsRead(pass *analyzer.Pass) map[*analyzer.Block]bool {
	read := map[*analyzer.Block]bool{}
	ownGroups := func(expr hclsyntax.Expression) bool { return query.StartsWith(expr, "self", "security_groups") }
	for _, b := range pass.Module.Blocks {
		// A local value counts where it is used, and the others hold addresses.
		if slices.Contains([]string{"locals", "moved", "import", "removed"}, b.Type) {
			continue
		}
		query.EachArgument(b, func(_ *analyzer.Block, attr *hclsyntax.Attribute) {
			if attr.Name == "depends_on" {
				return
			}
			if query.Holds(attr.Expr, ownGroups) {
				read[b] = true
			}
			repeats := attr.Name == "count" || attr.Name == "for_each"
			for _, src := range pass.Flow(attr.Expr).Uses(analyzer.Ref) {
				if src.Attr == "security_groups" || (src.Attr == "" && !repeats) {
					read[src.Block] = true
				}
			}
		})
	}
	return read
}

func checkGroupNames(pass *analyzer.Pass, b *analyzer.Block, groups *hclsyntax.Attribute, read func() map[*analyzer.Block]bool) {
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
		Message: fmt.Sprintf("%s has %s in security_groups, where ids are never read back, so every apply replaces the instance", pass.Address(b), what),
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
		f.Fix = &analyzer.Fix{Title: "rename security_groups to " + right, Safe: !read()[b], Edits: []analyzer.Edit{hint.Rename(pass, groups, right)}}
	}
	pass.Report(f)
}
