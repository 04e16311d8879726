package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// This file carries the arithmetic of a count, and of its subscripts, into a hint.

// countOf returns the block's count, or the local value that it only names.
func countOf(id identity) hclsyntax.Expression {
	return id.pass.Definition(id.block.Argument("count"))
}

// switched keeps what turns a count on and off. If it cannot, the remark says so.
func switched(id identity, forEach string) (kept, remark string) {
	if strings.Contains(forEach, " # ") {
		return forEach, ""
	}
	switch count := countOf(id).(type) {
	case *hclsyntax.ConditionalExpr:
		cond := hint.Quote(id.pass, count.Condition)
		switch {
		case hint.Quote(id.pass, count.FalseResult) == "0":
			return cond + " ? " + forEach + " : {}", ""
		case hint.Quote(id.pass, count.TrueResult) == "0":
			return cond + " ? {} : " + forEach, ""
		default:
			return forEach, "\nthe count also depends on " + hint.Brief(id.pass, count.Condition) + ": filter the elements to match"
		}
	case *hclsyntax.BinaryOpExpr:
		// With a plain subscript, a factor can only be zero or one.
		if count.Op == hclsyntax.OpMultiply && id.how != inProduct && subscripted(id.cause.Expr) != nil {
			return hint.Operand(id.pass, id.block.Argument("count")) + " > 0 ? " + forEach + " : {}", ""
		}
	}
	return forEach, ""
}

// recounted warns where the count is not simply the length of what is picked from.
func recounted(id identity, k keyed) string {
	if k.keepsCount || id.isCounted() && query.CallTo(countOf(id), "min") == nil {
		return ""
	}
	return "\nthat is an instance for every element: filter them if the count, " + hint.Brief(id.pass, id.block.Argument("count")) + ", is smaller"
}

// multiplier returns the text of n in a count of n * length(list), or "".
func multiplier(id identity) string {
	count := countOf(id)
	if choice, ok := count.(*hclsyntax.ConditionalExpr); ok {
		count = analyzer.Unwrap(choice.TrueResult)
	}
	product, ok := count.(*hclsyntax.BinaryOpExpr)
	switch {
	case !ok || product.Op != hclsyntax.OpMultiply:
		return ""
	case len(id.pass.Flow(product.LHS).Uses(analyzer.Length)) > 0:
		return hint.Quote(id.pass, product.RHS)
	default:
		return hint.Quote(id.pass, product.LHS)
	}
}

// keyedByProduct fits a product that is taken apart by division and modulo. Each
// subscript is one factor, which parallel lists share.
func keyedByProduct(id identity) (keyed, bool) {
	divided := id.order.Kind == analyzer.Product && id.order.Expr == id.cause.Expr
	if !divided && (subscripted(id.cause.Expr) != nil || multiplier(id) == "") {
		return keyed{}, false
	}
	var subscripts, factors, parts []string
	slot := map[hclsyntax.Expression]string{}
	for _, pick := range id.pass.Picks(id.block) {
		from, key := query.Selection(pick.Expr)
		list, by := hint.Operand(id.pass, from), hint.Quote(id.pass, key)
		if !slices.Contains(subscripts, by) {
			factor, symbol := list, fmt.Sprintf("pair[%d]", len(factors))
			own := keyParts(pick.Of.Elem(), symbol, nil, false)
			if len(own) == 0 || pick.Of.Elem().Shape() == analyzer.ShapeMap && len(pick.Of.Elem().Fields()) == 0 {
				factor, own = "range(length("+list+"))", []string{symbol} // it has no names to go by
			}
			subscripts, factors, parts = append(subscripts, by), append(factors, factor), append(parts, own...)
		}
		i := slices.Index(subscripts, by)
		switch item := fmt.Sprintf("each.value[%d]", i); {
		case factors[i] == list:
			slot[pick.Expr] = item
		case strings.HasPrefix(factors[i], "range("):
			slot[pick.Expr] = list + "[" + item + "]"
		default:
			slot[pick.Expr] = list + "[index(" + factors[i] + ", " + item + ")]"
		}
	}
	if n := multiplier(id); len(factors) == 1 && n != "" {
		factors, parts = append(factors, "range("+n+")"), append(parts, "pair[1]")
	}
	return keyed{
		advice:  keyAdvice,
		forEach: "{ for pair in setproduct(" + strings.Join(factors, ", ") + ") : " + keyText(parts) + " => pair }",
		replace: func(e hclsyntax.Expression) string { return slot[e] },
	}, len(factors) > 1
}

// keyedBySubscript fits any other arithmetic on count.index: it keeps the numbers,
// and names each by the element that it selects.
func keyedBySubscript(id identity) (keyed, bool) {
	if subscripted(id.cause.Expr) != nil || query.CallTo(id.cause.Expr, "slice") != nil {
		return keyed{}, false
	}
	read := fieldsRead(id.block, func(e hclsyntax.Expression) bool { return e == id.cause.Expr })
	parts := keyParts(id.cause.Of.Elem(), hint.Rewrite(id.pass, id.cause.Expr, indexAs("i")), read, id.how == inProduct)
	return keyed{
		advice:     keyAdvice,
		forEach:    "{ for i in range(" + hint.Quote(id.pass, id.block.Argument("count")) + ") : " + keyText(parts) + " => i }",
		replace:    indexAs("each.value"),
		keepsCount: true,
	}, len(parts) > 0
}
