package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// forEachHint spells out the key that replaces a position.
func forEachHint(id identity) string {
	pass, list := id.cause.In, numbered(id.cause)
	if lists := multipliedLists(id); len(lists) > 1 {
		parts := make([]string, len(lists))
		for i := range parts {
			parts[i] = fmt.Sprintf("pair[%d]", i)
		}
		return keyAdvice + ", then read each.value[0] and so on instead of indexing" +
			hint.Assignments(hint.Assignment{Name: "for_each", Value: "{ for pair in setproduct(" + strings.Join(lists, ", ") + ") : " + keyText(parts) + " => pair }"})
	}
	read := fieldsRead(id.block, func(e hclsyntax.Expression) bool { return query.StartsWith(e, "each", "value") })
	loop, looped := id.survey.keyLoop(id.cause)
	owner, owned := id.survey.numberingLoop(id.cause)

	elem, symbol, product := pass.Flow(list).Elem(), "item", id.how == inProduct
	var field *hclsyntax.ObjectConsItem
	if looped && owned {
		field = keyField(loop, owner)
	}
	switch {
	case !looped:
	case owned && (field != nil || query.Inside(loop.KeyExpr.Range(), owner.Range())):
		symbol = owner.ValVar
		if query.CallTo(owner.CollExpr, "range") != nil {
			symbol = hint.Operand(pass, list) + "[" + symbol + "]"
		}
	default:
		// The position arrives inside the elements of the loop that makes the key.
		elements := pass.Flow(loop.CollExpr)
		elem, symbol = elements.Elem(), loop.ValVar
		product = product || slices.ContainsFunc(elements.Order(), func(s analyzer.Source) bool { return s.Kind == analyzer.Product })
	}
	if field != nil {
		read = nil // the block reads the object that holds the field, not the element
	}
	parts := keyParts(elem, symbol, read, product)
	switch values := query.CallTo(list, "values"); {
	case values != nil && looped && loop.ForExpr == owner.ForExpr && !query.Mentions(loop.ValExpr, loop.KeyVar) && !query.Mentions(loop.CondExpr, loop.KeyVar):
		overMap := *loop.ForExpr // the keys of a map are unique, as its values need not be
		overMap.CollExpr, overMap.KeyVar = values.Args[0], "key"
		return hint.WhereToEdit(id.pass, pass) + keyAdvice + rekeyedLoop(id, loop, loopText(pass, &overMap, "key"))
	case len(parts) == 0:
		return namedAdvice + hint.Assignments(hint.Assignment{Name: "for_each", Value: namedElements(id, pass, list)})
	case !looped:
		return hint.WhereToEdit(id.pass, pass) + keyAdvice + ", then read each.value instead of indexing" +
			hint.Assignments(hint.Assignment{Name: "for_each", Value: "{ for item in " + hint.Quote(pass, list) + " : " + keyText(parts) + " => item }"})
	case field != nil:
		return hint.WhereToEdit(id.pass, pass) + keyAdvice + ", with this field in " + owner.holder.Address() +
			hint.Assignments(hint.Assignment{Name: hint.Quote(pass, field.KeyExpr), Value: replacedKey(pass, field.ValueExpr, parts)})
	}
	text := hint.WhereToEdit(id.pass, pass) + keyAdvice + rekeyedLoop(id, loop, loopText(pass, loop.ForExpr, replacedKey(pass, loop.KeyExpr, parts)))
	text += subscriptsByKey(id, list, loop.ForExpr == owner.ForExpr && hint.Quote(pass, loop.ValExpr) == symbol && pass == id.pass)
	if id.order.Kind == analyzer.Input && parts[0] == symbol && pass.Prefix == "" && id.order.In == pass {
		text += "\nif callers pass values that are known only after apply, take a map of fixed names instead"
	}
	return text
}

// subscriptsByKey rewrites the arguments that index a list with each.key, which a
// name cannot do. Whole is set if each.value is an element of the numbered list.
func subscriptsByKey(id identity, list hclsyntax.Expression, whole bool) string {
	byKey := func(e hclsyntax.Expression) bool {
		from, key := query.Selection(e)
		return query.Holds(key, isEachKey) && id.pass.Flow(from).Shape() != analyzer.ShapeMap
	}
	var lines []hint.Assignment
	query.EachArgument(id.block, func(_ *analyzer.Block, attr *hclsyntax.Attribute) {
		if query.Holds(attr.Expr, byKey) && len(lines) < maxHintArguments {
			lines = append(lines, hint.Assignment{Name: attr.Name, Value: hint.Rewrite(id.pass, attr.Expr, func(e hclsyntax.Expression) string {
				if !isEachKey(e) {
					return ""
				}
				return "index(" + hint.Quote(id.cause.In, list) + ", each.value)"
			})})
		}
	})
	switch {
	case len(lines) == 0:
		return ""
	case whole:
		return "\neach.key is then no subscript, so look the position up" + hint.Assignments(lines...)
	default:
		return "\neach.key is then no subscript: store what " + lines[0].Name + " looks up with each element"
	}
}

func isEachKey(e hclsyntax.Expression) bool { return query.StartsWith(e, "each", "key") }

// rekeyedLoop places the new text of a loop, within the for_each if it stands there.
func rekeyedLoop(id identity, l loop, text string) string {
	pass := id.cause.In
	if forEach := id.block.Attr("for_each").Expr; query.Inside(l.Range(), forEach.Range()) {
		whole := hint.Rewrite(pass, forEach, func(e hclsyntax.Expression) string {
			if e == hclsyntax.Expression(l.ForExpr) {
				return text
			}
			return ""
		})
		if !strings.Contains(whole, "\n") {
			return hint.Assignments(hint.Assignment{Name: "for_each", Value: whole})
		}
	}
	return ", with this loop in " + l.holder.Address() + "\n  " + text
}

// keyField finds the field, such as key = "${name}-${i}", that the numbering loop
// spells out and a later loop is keyed by.
func keyField(keying, numbering loop) *hclsyntax.ObjectConsItem {
	ref, ok := analyzer.Unwrap(keying.KeyExpr).(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(ref.Traversal) != 2 || keying.ForExpr == numbering.ForExpr {
		return nil
	}
	var found *hclsyntax.ObjectConsItem
	analyzer.Inspect(numbering.ValExpr, func(e hclsyntax.Expression) bool {
		object, _ := e.(*hclsyntax.ObjectConsExpr)
		for i := 0; object != nil && i < len(object.Items); i++ {
			item := &object.Items[i]
			_, template := item.ValueExpr.(*hclsyntax.TemplateExpr)
			if name, _ := analyzer.KeyName(item.KeyExpr); name == query.AttributeName(ref.Traversal[1]) && (template || query.CallTo(item.ValueExpr, "format") != nil) {
				found = item
			}
		}
		return found == nil
	})
	return found
}

// multipliedLists returns a and b for a position in range(length(a) * length(b)).
func multipliedLists(id identity) []string {
	numbers := query.CallTo(id.order.Expr, "range")
	if numbers == nil || id.how != inProduct {
		return nil
	}
	var lists []string
	for _, length := range id.order.In.Flow(numbers.Args[min(1, len(numbers.Args)-1)]).Uses(analyzer.Length) {
		lists = append(lists, hint.Quote(length.In, query.CallTo(length.Expr, "length").Args[0]))
	}
	return lists
}

// numbered returns the expression of the list that a Position is in.
func numbered(position analyzer.Source) hclsyntax.Expression {
	if call := query.CallTo(position.Expr, "index"); call != nil {
		return call.Args[0]
	}
	if call := query.CallTo(position.Expr, "range"); call != nil {
		for _, length := range position.In.Flow(call.Args[min(1, len(call.Args)-1)]).Uses(analyzer.Length) {
			if counted := query.CallTo(length.Expr, "length"); counted != nil && length.In == position.In {
				return counted.Args[0]
			}
		}
	}
	return position.Expr
}

// replacedKey returns the key with the parts in place of its position. It keeps
// what else a template or a format call says, which may tell outer loops apart.
func replacedKey(pass *analyzer.Pass, key hclsyntax.Expression, parts []string) string {
	var pieces []hclsyntax.Expression
	if template, ok := analyzer.Unwrap(key).(*hclsyntax.TemplateExpr); ok {
		pieces = template.Parts
	} else if format := query.CallTo(key, "format"); format != nil {
		pieces = format.Args[1:]
	}
	var kept []string
	for _, piece := range pieces {
		_, fixed := piece.(*hclsyntax.LiteralValueExpr)
		if text := hint.Quote(pass, piece); !fixed && !slices.Contains(parts, text) && len(pass.Flow(piece).Uses(analyzer.Position)) == 0 {
			kept = append(kept, text)
		}
	}
	return keyText(append(kept, parts...))
}

// loopText writes a for expression again with another key.
func loopText(pass *analyzer.Pass, loop *hclsyntax.ForExpr, key string) string {
	short := func(e hclsyntax.Expression) string {
		if text := hint.Quote(pass, e); !strings.Contains(text, "\n") && len(text) <= 100 {
			return text
		}
		return ""
	}
	symbols := loop.ValVar
	needsIndex := pass.Flow(loop.CollExpr).Shape() != analyzer.ShapeList
	for _, part := range []hclsyntax.Expression{loop.ValExpr, loop.CondExpr} {
		needsIndex = needsIndex || query.Holds(part, func(e hclsyntax.Expression) bool { return query.StartsWith(e, loop.KeyVar) })
	}
	if loop.KeyVar != "" && needsIndex {
		symbols = loop.KeyVar + ", " + symbols
	}
	text := "{ for " + symbols + " in " + cmp.Or(short(loop.CollExpr), "...") + " : " + key + " => " + cmp.Or(short(loop.ValExpr), "...")
	if loop.Group {
		text += "..."
	}
	if loop.CondExpr != nil {
		text += " if " + cmp.Or(short(loop.CondExpr), "...")
	}
	return text + " }"
}
