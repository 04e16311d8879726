package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// pluralResults chooses the attribute that an argument of this name wants.
func pluralResults(src analyzer.Source, name string) string {
	attributes := pluralDataSources[src.Block.Labels[0]]
	switch {
	case strings.Contains(name, "arn") && slices.Contains(attributes, "arns"):
		return "arns"
	case strings.Contains(name, "zone_id") && src.Block.Labels[0] == "aws_availability_zones":
		return "zone_ids"
	default:
		return attributes[0]
	}
}

// pluralHint sorts before it picks: some results are sets, which have no index,
// and the order of the others is not promised.
func pluralHint(pass *analyzer.Pass, a *hclsyntax.Attribute, src analyzer.Source, results string, inList bool) string {
	old := quote(src.In, src.Expr)
	base, ok := strings.CutSuffix(old, ".id")
	if !ok {
		base = src.Block.Address()
	}
	all := base + "." + results
	one := "sort(" + all + ")[0]"
	if src.In.Module.Legacy {
		one = "element(sort(" + all + "), 0)"
	}
	list, _ := unwrap(a.Expr).(*hclsyntax.TupleConsExpr)
	switch {
	case src.In == pass && unwrap(a.Expr) == src.Expr:
		return hintLines("pick one of the results", codeArguments(pass, a.Name, one))
	case src.In == pass && list != nil && slices.ContainsFunc(list.Exprs, func(e hclsyntax.Expression) bool { return unwrap(e) == src.Expr }):
		var others []string
		for _, item := range list.Exprs {
			if unwrap(item) != src.Expr {
				others = append(others, quote(pass, item))
			}
		}
		if len(others) > 0 {
			all = fmt.Sprintf("flatten([%s, %s])", all, strings.Join(others, ", "))
		}
		return hintLines("use the results", codeArguments(pass, a.Name, all))
	case inList:
		return hintLines("in place of "+old+", pick one of the results, or pass "+all+" as the whole list", indentCode(one))
	default:
		return hintLines("in place of "+old+", pick one of the results", indentCode(one))
	}
}
