package plural

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// Results chooses the attribute that an argument of this name wants.
func Results(src analyzer.Source, name string) string {
	attributes := attributesOf[src.Block.Labels[0]]
	switch {
	case strings.Contains(name, "arn") && slices.Contains(attributes, "arns"):
		return "arns"
	case strings.Contains(name, "zone_id") && src.Block.Labels[0] == "aws_availability_zones":
		return "zone_ids"
	default:
		return attributes[0]
	}
}

// Hint says how the module of the id gets the results.
// It sorts before it picks: some results are sets, which have no index,
// and the order of the others is not promised.
func Hint(pass *analyzer.Pass, a *hclsyntax.Attribute, src analyzer.Source, results string, inList bool) string {
	old := hint.Quote(src.In, src.Expr)
	base, ok := strings.CutSuffix(old, ".id")
	if !ok {
		base = src.Block.Address()
	}
	all := base + "." + results
	one := "sort(" + all + ")[0]"
	if src.In.Module.Legacy {
		one = "element(sort(" + all + "), 0)"
	}
	list, _ := analyzer.Unwrap(a.Expr).(*hclsyntax.TupleConsExpr)
	gathered := gatheredResults(pass, a.Expr, results)
	switch {
	case src.In == pass && inList && gathered != "":
		return hint.Lines("use the results", hint.Arguments(pass, a.Name, gathered))
	case usedAsList(a.Expr, src.Expr):
		return hint.Lines("in place of "+old+", use the results", hint.Indent("sort("+all+")"))
	case src.In == pass && analyzer.Unwrap(a.Expr) == src.Expr:
		return hint.Lines("pick one of the results", hint.Arguments(pass, a.Name, one))
	case src.In == pass && list != nil && slices.ContainsFunc(list.Exprs, func(e hclsyntax.Expression) bool { return analyzer.Unwrap(e) == src.Expr }):
		var others []string
		for _, item := range list.Exprs {
			if analyzer.Unwrap(item) != src.Expr {
				others = append(others, hint.Quote(pass, item))
			}
		}
		if len(others) > 0 {
			all = fmt.Sprintf("flatten([%s, %s])", all, strings.Join(others, ", "))
		}
		return hint.Lines("use the results", hint.Arguments(pass, a.Name, all))
	case inList:
		return hint.Lines("in place of "+old+", pick one of the results, or pass "+all+" as the whole list", hint.Indent(one))
	default:
		return hint.Lines("in place of "+old+", pick one of the results", hint.Indent(one))
	}
}

// gatheredResults rewrites a splat or a for that collects one id from each lookup,
// and returns "" for any other expression.
func gatheredResults(pass *analyzer.Pass, expr hclsyntax.Expression, results string) string {
	if list, ok := analyzer.Unwrap(expr).(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == 1 {
		expr = list.Exprs[0] // the brackets of 0.11
	}
	switch analyzer.Unwrap(expr).(type) {
	case *hclsyntax.SplatExpr, *hclsyntax.ForExpr:
		if text, ok := hint.InPlaceOfID(hint.Quote(pass, expr), results); ok {
			return "flatten(" + text + ")"
		}
	}
	return ""
}

// usedAsList reports whether an argument treats a part of itself as a collection.
func usedAsList(whole, part hclsyntax.Expression) bool {
	return analyzer.Holds(whole, func(e hclsyntax.Expression) bool {
		if index, ok := e.(*hclsyntax.IndexExpr); ok {
			return index.Collection == part
		}
		call := query.CallTo(e, "element", "toset", "tolist", "sort", "slice", "concat")
		return call != nil && slices.Contains(call.Args, part)
	})
}
