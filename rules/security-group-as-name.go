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

// remoteGroupID returns an item of a list that is a module's output named security_group_id, or nil.
// If the flow knows anything of it, the module is local.
func remoteGroupID(pass *analyzer.Pass, groups hclsyntax.Expression) hclsyntax.Expression {
	list, ok := pass.Definition(groups).(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil
	}
	for _, item := range list.Exprs {
		item = pass.Definition(item)
		if query.StartsWith(item, "module") && strings.HasSuffix(pass.Text(item.Range()), "security_group_id") && len(query.Origins(pass.Flow(item))) == 0 {
			return item
		}
	}
	return nil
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
			if analyzer.Holds(attr.Expr, ownGroups) {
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
	what, trail := "an id", []analyzer.Step(nil) // a constant is not quoted: it may be a sensitive variable's
	switch output := remoteGroupID(pass, groups.Expr); {
	case i >= 0 && sources[i].Kind == analyzer.Ref:
		what, trail = sources[i].Block.Address()+"."+sources[i].Attr, sources[i].Trail
	case i >= 0:
		trail = sources[i].Trail
	case output != nil:
		what = hint.Brief(pass, output)
	default:
		return
	}
	f := analyzer.Finding{
		Block: b, Range: groups.NameRange, Label: "takes names", Trail: trail,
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
	if i >= 0 && other == nil && !mixed && elem.Complete() && hint.Editable(b, groups) {
		f.Fix = &analyzer.Fix{Title: "rename security_groups to " + right, Safe: !read()[b], Edits: []analyzer.Edit{hint.Rename(pass, groups, right)}}
	}
	pass.Report(f)
}
