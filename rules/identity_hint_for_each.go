package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// forEachHint spells out the key that replaces a position.
func forEachHint(id identity) string {
	pass := id.cause.In
	read := fieldsRead(id.block, func(e hclsyntax.Expression) bool { return startsWith(e, "each", "value") })
	loop, looped := id.survey.keyLoop(id.cause)
	owner, owned := id.survey.numberingLoop(id.cause)
	list := numbered(id.cause)

	elem, symbol := pass.Flow(list).Elem(), "item"
	switch {
	case !looped:
	case owned && inside(loop.KeyExpr.Range(), owner.Range()):
		symbol = owner.ValVar
	default:
		// The position arrives inside the elements of the loop that makes the key.
		elem, symbol = pass.Flow(loop.CollExpr).Elem(), loop.ValVar
	}
	parts := keyParts(elem, symbol, read, id.how == inProduct)
	if len(parts) == 0 {
		return namedAdvice + codeLines(assignment{"for_each", namedElements(id, brief(pass, list))})
	}
	if !looped {
		return keyAdvice + ", then read each.value instead of indexing" +
			codeLines(assignment{"for_each", "{ for item in " + quote(pass, list) + " : " + keyText(parts) + " => item }"})
	}

	key := replacedKey(pass, loop.KeyExpr, parts)
	code := ", with this loop in " + loop.holder.Address() + "\n  " + loopText(pass, loop.ForExpr, key)
	if forEach := id.block.Attr("for_each").Expr; inside(loop.Range(), forEach.Range()) {
		whole := rewrite(pass, forEach, func(e hclsyntax.Expression) string {
			if e == hclsyntax.Expression(loop.ForExpr) {
				return loopText(pass, loop.ForExpr, key)
			}
			return ""
		})
		if !strings.Contains(whole, "\n") {
			code = codeLines(assignment{"for_each", whole})
		}
	}
	hint := keyAdvice + code
	if id.order.Kind == analyzer.Input && parts[0] == symbol && pass.Prefix == "" && id.order.In == pass {
		hint += "\nif callers pass values that are known only after apply, take a map of fixed names instead"
	}
	return hint
}

// numbered returns the expression of the list that a Position is in.
func numbered(position analyzer.Source) hclsyntax.Expression {
	if call := callTo(position.Expr, "index"); call != nil {
		return call.Args[0]
	}
	if call := callTo(position.Expr, "range"); call != nil {
		for _, length := range position.In.Flow(call.Args[min(1, len(call.Args)-1)]).Uses(analyzer.Length) {
			if counted := callTo(length.Expr, "length"); counted != nil && length.In == position.In {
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
	if template, ok := unwrap(key).(*hclsyntax.TemplateExpr); ok {
		pieces = template.Parts
	} else if format := callTo(key, "format"); format != nil {
		pieces = format.Args[1:]
	}
	var kept []string
	for _, piece := range pieces {
		_, fixed := piece.(*hclsyntax.LiteralValueExpr)
		if text := quote(pass, piece); !fixed && !slices.Contains(parts, text) && len(pass.Flow(piece).Uses(analyzer.Position)) == 0 {
			kept = append(kept, text)
		}
	}
	return keyText(append(kept, parts...))
}

// loopText writes a for expression again with another key.
func loopText(pass *analyzer.Pass, loop *hclsyntax.ForExpr, key string) string {
	short := func(e hclsyntax.Expression) string {
		if text := quote(pass, e); !strings.Contains(text, "\n") && len(text) <= 100 {
			return text
		}
		return ""
	}
	symbols := loop.ValVar
	needsIndex := pass.Flow(loop.CollExpr).Shape() != analyzer.ShapeList
	for _, part := range []hclsyntax.Expression{loop.ValExpr, loop.CondExpr} {
		needsIndex = needsIndex || holds(part, func(e hclsyntax.Expression) bool { return startsWith(e, loop.KeyVar) })
	}
	if loop.KeyVar != "" && needsIndex {
		symbols = loop.KeyVar + ", " + symbols
	}
	text := "{ for " + symbols + " in " + cmp.Or(short(loop.CollExpr), "...") + " : " + key + " => " + cmp.Or(short(loop.ValExpr), "...")
	if loop.CondExpr != nil {
		text += " if " + cmp.Or(short(loop.CondExpr), "...")
	}
	return text + " }"
}
