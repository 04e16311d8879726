package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// This file chooses the key that a hint proposes for an element.

// identityFields are the fields that tend to name an element, best first.
var identityFields = []string{"key", "name", "id", "label", "domain_name", "email", "cidr_block", "cidr"}

var portField = regexp.MustCompile(`^(from|to|proto|protocol|(.*_)?port)$`)

// maxKeyParts is the most fields that a proposed key is made of.
const maxKeyParts = 4

// keyParts returns the expressions that together identify an element that is
// called symbol, or nothing if they are known only after apply. The fields that
// the block reads help where the element's type is open. One field is not enough
// in a product, where each value recurs.
func keyParts(elem analyzer.Flow, symbol string, read []string, product bool) []string {
	if slices.ContainsFunc(elem.Is(), func(s analyzer.Source) bool { return s.Attr == "domain_validation_options" }) {
		return []string{symbol + ".domain_name"} // the provider fills this one in at plan time
	}
	fields := elem.Fields()
	if len(fields) == 0 && elem.Shape() != analyzer.ShapeScalar {
		fields = read
	} else if product && elem.Shape() == analyzer.ShapeMap {
		// What is merged into an element of an open type is not all that it holds.
		for _, name := range read {
			if !slices.Contains(fields, name) {
				fields = append(fields, name)
			}
		}
	}
	if len(fields) == 0 && afterApply(elem) {
		return nil
	}
	if len(fields) == 0 && elem.Shape() < analyzer.ShapeList {
		return []string{symbol}
	}

	fields = slices.DeleteFunc(slices.Clone(fields), func(name string) bool {
		field := elem.Field(name)
		return field.Shape() >= analyzer.ShapeList || field.Shape() == analyzer.ShapeNull ||
			len(field.Uses(analyzer.Position)) > 0 || len(fields) > 1 && constantField(field)
	})
	early := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return afterApply(elem.Field(name)) })
	switch {
	case len(fields) == 0:
		return []string{symbol + ".UNIQUE_FIELD"}
	case len(early) == 0, product && len(early) == 1 && len(fields) > 1 && early[0] != "key":
		return nil
	}
	var parts []string
	for _, name := range identifying(early, read, product) {
		parts = append(parts, symbol+accessor(name))
	}
	return parts
}

// identifying chooses the fields that are most likely to tell elements apart.
func identifying(fields, read []string, product bool) []string {
	if len(fields) > 1 {
		fields = slices.DeleteFunc(fields, func(name string) bool { return name == "description" }) // often null, and reworded at will
	}
	// A network rule is known by its range and ports together.
	named := identityFields
	if slices.ContainsFunc(fields, portField.MatchString) {
		named = slices.DeleteFunc(slices.Clone(named), func(name string) bool { return strings.HasPrefix(name, "cidr") })
	}
	if i := slices.IndexFunc(named, func(name string) bool { return slices.Contains(fields, name) }); i == 0 || i > 0 && !product {
		return named[i : i+1]
	}
	if i := slices.IndexFunc(fields, func(name string) bool { return strings.HasSuffix(name, "_name") }); i >= 0 && !product {
		return fields[i : i+1]
	}
	if len(fields) > maxKeyParts {
		slices.SortStableFunc(fields, func(a, b string) int { return unread(read, a) - unread(read, b) })
	}
	return fields[:min(len(fields), maxKeyParts)]
}

func unread(read []string, name string) int {
	if slices.Contains(read, name) {
		return 0
	}
	return 1
}

// constantField reports whether a field is the same in every element.
func constantField(field analyzer.Flow) bool {
	is := field.Is()
	return field.Complete() && len(is) > 0 && !slices.ContainsFunc(is, func(s analyzer.Source) bool {
		return s.Kind != analyzer.Literal || !s.Value.RawEquals(is[0].Value)
	})
}

// afterApply reports whether a value needs an attribute that a provider computes,
// which for_each refuses as a key while the resource does not exist.
func afterApply(value analyzer.Flow) bool {
	return slices.ContainsFunc(value.Uses(analyzer.Ref), func(s analyzer.Source) bool {
		return s.Block.Type == "resource" && s.Block.Attr(s.Attr) == nil
	}) || slices.ContainsFunc(value.Order(), func(s analyzer.Source) bool {
		return s.Kind == analyzer.Remote && len(s.Of.Is()) == 0 // an output of a module that we cannot see
	})
}

func accessor(field string) string {
	if _, err := strconv.Atoi(field); err == nil {
		return "[" + field + "]"
	}
	if hclsyntax.ValidIdentifier(field) {
		return "." + field
	}
	return "[" + strconv.Quote(field) + "]"
}

// keyText joins the parts of a key into one expression.
func keyText(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return `"${` + strings.Join(parts, "}/${") + `}"`
}

// fieldsRead lists the fields that the block reads from the expressions that
// isElement accepts, or from each.value.
func fieldsRead(b *analyzer.Block, isElement func(hclsyntax.Expression) bool) []string {
	var names []string
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	b.Inspect(func(expr hclsyntax.Expression) bool {
		switch e := expr.(type) {
		case *hclsyntax.RelativeTraversalExpr:
			if isElement(e.Source) {
				add(query.AttributeName(e.Traversal[0]))
			}
		case *hclsyntax.ScopeTraversalExpr:
			if query.StartsWith(e, "each", "value") && len(e.Traversal) > 2 {
				add(query.AttributeName(e.Traversal[2]))
			}
		case *hclsyntax.FunctionCallExpr:
			if e.Name == "lookup" && len(e.Args) > 1 && isElement(e.Args[0]) {
				name, _ := analyzer.KeyName(e.Args[1])
				add(name)
			}
		}
		return true
	})
	return names
}

// underMapKeys writes a list that is made from a map under the keys of that map,
// which unlike its values are unique. It returns "" for any other list.
func underMapKeys(pass *analyzer.Pass, list hclsyntax.Expression) string {
	if sorted := query.CallTo(list, "sort"); sorted != nil {
		list = sorted.Args[0]
	}
	if values := query.CallTo(list, "values"); values != nil {
		return hint.Quote(pass, values.Args[0])
	}
	loop, ok := analyzer.Unwrap(list).(*hclsyntax.ForExpr)
	if !ok || loop.KeyExpr != nil || pass.Flow(loop.CollExpr).Shape() != analyzer.ShapeMap {
		return ""
	}
	named := *loop
	named.KeyVar = cmp.Or(loop.KeyVar, "key")
	return loopText(pass, &named, named.KeyVar)
}

// namedElements is the code for a collection whose values cannot be keys: a map
// that gives each element a fixed name.
func namedElements(id identity, pass *analyzer.Pass, list hclsyntax.Expression) string {
	if named := underMapKeys(pass, list); named != "" {
		return named
	}
	order := id.order
	if order.Kind == analyzer.Keys && order.In == id.pass {
		if call := query.CallTo(order.Expr, "keys", "values"); call != nil {
			return hint.Quote(order.In, call.Args[0]) // it has names already
		}
	}
	tuple, ok := order.Expr.(*hclsyntax.TupleConsExpr)
	if !ok || len(tuple.Exprs) > 6 || order.In != id.pass {
		return "{ NAME = ELEMENT, ... } # one entry for each element of " + hint.Brief(pass, list)
	}
	var entries, names []string
	for i, item := range tuple.Exprs {
		name := "name" + strconv.Itoa(i+1)
		if refs := order.In.Flow(item).Uses(analyzer.Ref); len(refs) > 0 && !slices.Contains(names, refs[0].Block.Labels[1]) {
			name = refs[0].Block.Labels[1]
		}
		names, entries = append(names, name), append(entries, name+" = "+hint.Quote(order.In, item))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

const (
	keyAdvice   = "key the instances by name, and give each existing one a moved block"
	namedAdvice = "the values are known only after apply, so give each a fixed name, and each existing instance a moved block"
)
