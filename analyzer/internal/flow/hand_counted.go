package flow

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// countsMany reports whether a count is a number of things, and no switch.
func (a *Analysis) countsMany(f *scope.Frame, count hclsyntax.Expression) bool {
	branches := []hclsyntax.Expression{count}
	if choice, ok := f.Module.Definition(count).(*hclsyntax.ConditionalExpr); ok {
		branches = []hclsyntax.Expression{choice.TrueResult, choice.FalseResult}
	}
	for _, branch := range branches {
		if n, known := wholeNumber(a.Eval(f, branch)); known && n > 1 {
			return true
		}
		if f.Module.Bind(f.Module.Definition(branch)).Target == scope.Var {
			v := a.Usual(f, branch)
			if _, number := wholeNumber(v); number || !v.IsKnown() {
				return true
			}
		}
	}
	return false
}

// handCounted reports whether a count that is no length is kept in step with the sorted
// collection that a pick is from. An input is, if brackets would fail on a wrapped index.
// Any other count has to equal the length, or it may be a number of replicas. So may any
// count beside what a provider returns.
func (a *Analysis) handCounted(pick source) bool {
	order := pick.of.ownOrder()
	sorted := len(order) > 0 && len(only(order, analyzer.Keys, analyzer.Set, analyzer.Sorted)) == len(order)
	if !sorted || has(pick.of.ownUses(), analyzer.Ref) {
		return false
	}
	count := pick.block.Argument("count")
	var from hclsyntax.Expression
	switch e := pick.expr.(type) {
	case *hclsyntax.IndexExpr:
		if !a.Eval(pick.frame, count).IsKnown() {
			return true
		}
		from = e.Collection
	case *hclsyntax.FunctionCallExpr:
		from = e.Args[0]
	default:
		return false
	}
	n, known := wholeNumber(a.Usual(pick.frame, count))
	list := a.Usual(pick.frame, from)
	return known && list.IsKnown() && !list.IsNull() && list.CanIterateElements() && list.LengthInt() == n
}

func wholeNumber(v cty.Value) (int, bool) {
	text, _ := fieldName(v) // 0.11 writes numbers as strings
	n, err := strconv.Atoi(text)
	return n, err == nil
}
