package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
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
	// keepsCount is set if forEach is made from the count itself.
	keepsCount bool
}

// countHint spells out the for_each, and the arguments, that replace a count.
func countHint(id identity) string {
	k, ok := keyedByMap(id)
	if !ok {
		k, ok = keyedByProduct(id)
	}
	if !ok {
		k, ok = keyedBySubscript(id)
	}
	if !ok {
		k = keyedByElement(id)
	}
	forEach, remark := switched(id, k.forEach)
	lines := []hint.Assignment{{Name: "for_each", Value: forEach}}
	elsewhere := ""
	query.EachArgument(id.block, func(_ *analyzer.Block, attr *hclsyntax.Attribute) {
		change := ""
		line := hint.Assignment{Name: attr.Name, Value: hint.Rewrite(id.pass, attr.Expr, func(e hclsyntax.Expression) string {
			replacement := k.replace(e)
			if replacement != "" && change == "" {
				change = replacement + " for " + hint.Brief(id.pass, e)
			}
			return replacement
		})}
		switch {
		case change == "" || slices.Contains(lines, line):
		case len(lines) <= maxHintArguments && len(line.Value) <= maxHintLine && !strings.Contains(line.Value, "\n"):
			lines = append(lines, line)
		case elsewhere == "":
			elsewhere = "\nand likewise in the other arguments: in " + attr.Name + ", write " + change
		}
	})
	if id.pass.Module.Legacy {
		k.advice = "once on Terraform 1.1 or later: " + k.advice
	}
	return k.advice + hint.Assignments(lines...) + elsewhere + cmp.Or(remark, recounted(id, k))
}

// pickedFrom returns the expression of the collection that a Pick selects from.
func pickedFrom(pick analyzer.Source) hclsyntax.Expression {
	from, _ := query.Selection(pick.Expr)
	return from
}

// indexAs replaces count.index with text.
func indexAs(text string) func(hclsyntax.Expression) string {
	return func(e hclsyntax.Expression) string {
		if query.StartsWith(e, "count", "index") {
			return text
		}
		return ""
	}
}

// subscripted returns x if expr is x[count.index] or element(x, count.index).
func subscripted(expr hclsyntax.Expression) hclsyntax.Expression {
	if from, key := query.Selection(expr); query.StartsWith(key, "count", "index") && query.CallTo(expr, "slice") == nil {
		return from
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
		remains = remains || query.StartsWith(e, "count", "index")
		return true
	})
	return remains
}

// keyedByMap fits a block that reads keys(m) and values(m), or parallel maps. Where
// parallel lists still need the position, it becomes each.value.
func keyedByMap(id identity) (keyed, bool) {
	first := query.CallTo(pickedFrom(id.cause), "keys", "values")
	if first == nil || subscripted(id.cause.Expr) == nil || id.how == inProduct {
		return keyed{}, false
	}
	numbered := false
	k := keyed{advice: keyAdvice, forEach: hint.Quote(id.pass, first.Args[0]), replace: func(e hclsyntax.Expression) string {
		switch call := query.CallTo(subscripted(e), "keys", "values"); {
		case call == nil && numbered:
			return indexAs("each.value")(e)
		case call == nil:
			return ""
		case call.Name == "keys":
			return "each.key"
		case !numbered && id.pass.Same(call.Args[0], first.Args[0]):
			return "each.value"
		default:
			return hint.Operand(id.pass, call.Args[0]) + "[each.key]"
		}
	}}
	if indexRemains(id, k.replace) {
		numbered, k.forEach = true, "{ for i, key in keys("+k.forEach+") : key => i }"
	}
	return k, true
}

// keyedByElement keys by the element or by its fields. Where parallel lists still
// need the position, it becomes each.value.
func keyedByElement(id identity) keyed {
	from := pickedFrom(id.cause)
	list, byKeys := hint.Quote(id.pass, unpadded(id.pass, from)), underMapKeys(id.pass, from)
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
		k.advice, k.forEach = namedAdvice, namedElements(id, id.pass, from)
	case !indexRemains(id, k.replace) && byKeys != "":
		k.forEach = byKeys
	case !indexRemains(id, k.replace):
		if set := query.CallTo(from, "tolist", "sort"); set != nil {
			list = hint.Quote(id.pass, set.Args[0])
		}
		k.forEach = "{ for item in " + list + " : " + keyText(parts) + " => item }"
	default:
		k.forEach = "{ for i, item in " + list + " : " + keyText(parts) + " => i }"
		k.replace = func(e hclsyntax.Expression) string {
			if parts[0] == "item" && isElement(e) {
				return "each.key"
			}
			return indexAs("each.value")(e)
		}
	}
	return k
}

// unpadded returns x for concat(x, [""]), which only keeps element() from failing.
func unpadded(pass *analyzer.Pass, list hclsyntax.Expression) hclsyntax.Expression {
	if call := query.CallTo(list, "concat", "coalescelist"); call != nil && len(call.Args) == 2 {
		if padding := hint.Quote(pass, call.Args[1]); padding == `[""]` || padding == `list("")` {
			return call.Args[0]
		}
	}
	return list
}
