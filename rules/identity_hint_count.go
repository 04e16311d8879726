package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// The most rewritten arguments that a hint shows, and the longest.
const (
	maxHintArguments = 6
	maxHintLine      = 160
)

// A keyed is the for_each that a hint proposes in place of a count.
type keyed struct {
	advice, forEach string
	// replace gives what stands in for a part of an argument, or "".
	replace func(hclsyntax.Expression) string
}

// countHint spells out the for_each, and the arguments, that replace a count.
func countHint(id identity) string {
	k, ok := keyedByMap(id)
	if !ok {
		k, ok = keyedByProduct(id)
	}
	if !ok {
		k = keyedByElement(id)
	}
	lines := []assignment{{"for_each", switched(id, k.forEach)}}
	elsewhere := ""
	eachArgument(id.block, func(_ *analyzer.Block, attr *hclsyntax.Attribute) {
		change := ""
		line := assignment{attr.Name, rewrite(id.pass, attr.Expr, func(e hclsyntax.Expression) string {
			replacement := k.replace(e)
			if replacement != "" && change == "" {
				change = replacement + " for " + brief(id.pass, e)
			}
			return replacement
		})}
		switch {
		case change == "" || slices.Contains(lines, line):
		case len(lines) <= maxHintArguments && len(line.value) <= maxHintLine && !strings.Contains(line.value, "\n"):
			lines = append(lines, line)
		case elsewhere == "":
			elsewhere = "\nand likewise in the other arguments: in " + attr.Name + ", write " + change
		}
	})
	if id.pass.Module.Legacy {
		k.advice = "once on Terraform 1.1 or later: " + k.advice
	}
	return k.advice + codeLines(lines...) + elsewhere
}

// pickedFrom returns the expression of the collection that a Pick selects from.
func pickedFrom(pick analyzer.Source) hclsyntax.Expression {
	switch e := pick.Expr.(type) {
	case *hclsyntax.IndexExpr:
		return e.Collection
	case *hclsyntax.FunctionCallExpr:
		return e.Args[0]
	default:
		return e
	}
}

// subscripted returns x if expr is x[count.index] or element(x, count.index).
func subscripted(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		if startsWith(unwrap(e.Key), "count", "index") {
			return e.Collection
		}
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "element" && len(e.Args) == 2 && startsWith(unwrap(e.Args[1]), "count", "index") {
			return e.Args[0]
		}
	}
	return nil
}

// indexRemains reports whether count.index is still needed after the replacements.
func indexRemains(id identity, replace func(hclsyntax.Expression) string) bool {
	remains := false
	id.block.Inspect(func(e hclsyntax.Expression) bool {
		if replace(e) != "" {
			return false
		}
		remains = remains || startsWith(e, "count", "index")
		return true
	})
	return remains
}

// keyedByMap fits a block that reads keys(m) and values(m), or parallel maps.
func keyedByMap(id identity) (keyed, bool) {
	first := callTo(pickedFrom(id.cause), "keys", "values")
	if first == nil {
		return keyed{}, false
	}
	m := quote(id.pass, first.Args[0])
	k := keyed{advice: keyAdvice, forEach: m, replace: func(e hclsyntax.Expression) string {
		switch call := callTo(subscripted(e), "keys", "values"); {
		case call == nil:
			return ""
		case call.Name == "keys":
			return "each.key"
		case id.pass.Same(call.Args[0], first.Args[0]):
			return "each.value"
		default:
			return quote(id.pass, call.Args[0]) + "[each.key]"
		}
	}}
	return k, !indexRemains(id, k.replace)
}

// keyedByProduct fits a product that is taken apart by division and modulo.
func keyedByProduct(id identity) (keyed, bool) {
	if id.order.Kind != analyzer.Product || id.order.Expr != id.cause.Expr {
		return keyed{}, false
	}
	var lists, parts []string
	slot := map[hclsyntax.Expression]string{}
	for _, pick := range id.pass.Picks(id.block) {
		list := quote(id.pass, pickedFrom(pick))
		if !slices.Contains(lists, list) {
			symbol := fmt.Sprintf("pair[%d]", len(lists))
			lists = append(lists, list)
			if own := keyParts(pick.Of.Elem(), symbol, nil, false); len(own) > 0 {
				parts = append(parts, own...)
			} else {
				return keyed{}, false
			}
		}
		slot[pick.Expr] = "each.value[" + strconv.Itoa(slices.Index(lists, list)) + "]"
	}
	return keyed{
		advice:  keyAdvice,
		forEach: "{ for pair in setproduct(" + strings.Join(lists, ", ") + ") : " + keyText(parts) + " => pair }",
		replace: func(e hclsyntax.Expression) string { return slot[e] },
	}, len(lists) > 1
}

// keyedByElement keys by the element or by its fields. Where parallel lists still
// need the position, it becomes each.value.
func keyedByElement(id identity) keyed {
	from := pickedFrom(id.cause)
	list := quote(id.pass, from)
	isElement := func(e hclsyntax.Expression) bool {
		coll := subscripted(e)
		return coll != nil && id.pass.Same(coll, from)
	}
	k := keyed{advice: keyAdvice, replace: func(e hclsyntax.Expression) string {
		if isElement(e) {
			return "each.value"
		}
		return ""
	}}
	parts := keyParts(id.cause.Of.Elem(), "item", fieldsRead(id.block, isElement), id.how == inProduct)
	switch {
	case len(parts) == 0:
		k.advice, k.forEach = namedAdvice, namedElements(id, brief(id.pass, from))
	case !indexRemains(id, k.replace):
		if set := callTo(from, "tolist", "sort"); set != nil {
			list = quote(id.pass, set.Args[0])
		}
		k.forEach = "{ for item in " + list + " : " + keyText(parts) + " => item }"
	default:
		k.forEach = "{ for i, item in " + list + " : " + keyText(parts) + " => i }"
		k.replace = func(e hclsyntax.Expression) string {
			switch {
			case parts[0] == "item" && isElement(e):
				return "each.key"
			case startsWith(e, "count", "index"):
				return "each.value"
			default:
				return ""
			}
		}
	}
	return k
}

// switched keeps the on/off condition of count = on ? length(x) : 0.
func switched(id identity, forEach string) string {
	count, ok := unwrap(id.block.Attr("count").Expr).(*hclsyntax.ConditionalExpr)
	if !ok || strings.Contains(forEach, " # ") {
		return forEach
	}
	switch cond := quote(id.pass, count.Condition); "0" {
	case quote(id.pass, count.FalseResult):
		return cond + " ? " + forEach + " : {}"
	case quote(id.pass, count.TrueResult):
		return cond + " ? {} : " + forEach
	default:
		return forEach
	}
}
