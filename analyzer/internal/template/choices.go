package template

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A chooser lists the values that a path takes where it has no single known one: it
// differs by instance, is picked from a table, or is a variable's default.
type chooser struct {
	*finder
	// given holds the variables of the template that the path is written in, if any.
	given map[string]hclsyntax.Expression
	*search
}

// A search is the state of one call of choices from outside.
type search struct {
	steps int
	// open is set once a variable is met, which a caller may set to anything.
	open bool
	// guessed is set once values are listed of which perhaps only one is used.
	guessed bool
}

// choices returns values that expr takes. It reports false if the module itself
// chooses others too. What only a caller can choose is looked at in its frame.
func (c chooser) choices(expr hclsyntax.Expression) ([]cty.Value, bool) {
	c.steps++
	if c.steps > maxSteps {
		return nil, false
	}
	if v := c.eval(expr); v.IsKnown() {
		return []cty.Value{v}, true
	}
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return c.referenced(e)
	case *hclsyntax.TemplateExpr:
		return c.combined(e.Parts, func(parts []hclsyntax.Expression) hclsyntax.Expression {
			return &hclsyntax.TemplateExpr{Parts: parts, SrcRange: e.SrcRange}
		})
	case *hclsyntax.IndexExpr:
		return c.picked(e.Collection, e.Key)
	case *hclsyntax.RelativeTraversalExpr:
		sources, ok := c.choices(e.Source)
		return traverse(sources, e.Traversal), ok
	case *hclsyntax.FunctionCallExpr:
		return c.called(e)
	default:
		return nil, false
	}
}

func (c chooser) referenced(ref *hclsyntax.ScopeTraversalExpr) (values []cty.Value, ok bool) {
	if expr := c.given[ref.Traversal.RootName()]; expr != nil {
		c.given = nil
		values, ok = c.choices(expr)
		return traverse(values, ref.Traversal[1:]), ok
	}
	bound := c.module.Bind(ref)
	switch bound.Target {
	case scope.Local:
		values, ok = c.choices(c.module.Locals[bound.Name].Expr)
	case scope.Var:
		ok, c.open = true, true
		if c.Frame.Parent == nil && ownValue(c.module, bound.Name) != nil {
			values, ok = c.choices(ownValue(c.module, bound.Name))
		}
	case scope.EachKey, scope.EachValue:
		if each := bound.Block.Attr("for_each"); each != nil {
			values, ok = c.members(each.Expr, bound.Target == scope.EachKey)
		}
	case scope.ForKey, scope.ForValue:
		values, ok = c.members(bound.For.CollExpr, bound.Target == scope.ForKey)
	default:
	}
	return traverse(values, bound.Rest), ok
}

// ownValue returns what a variable is where nobody sets it, or nil.
func ownValue(m *scope.Module, name string) hclsyntax.Expression {
	value := m.Variables[name].Default
	for _, file := range m.ValueFiles {
		if i := slices.IndexFunc(file.Attrs, func(a *hclsyntax.Attribute) bool { return a.Name == name }); i >= 0 {
			value = file.Attrs[i].Expr
		}
	}
	return value
}

func (c chooser) called(call *hclsyntax.FunctionCallExpr) (values []cty.Value, ok bool) {
	switch {
	case (call.Name == "element" || call.Name == "lookup") && len(call.Args) >= 2:
		return c.picked(call.Args[0], call.Args[1])
	case call.Name == "coalesce":
		ok, c.guessed = true, true
		for _, arg := range call.Args {
			more, all := c.choices(arg)
			values, ok = append(values, more...), ok && all
		}
		return values, ok
	default:
		return c.combined(call.Args, func(args []hclsyntax.Expression) hclsyntax.Expression {
			copied := *call
			copied.Args = args
			return &copied
		})
	}
}

// picked takes every element to be in use if the key is not known.
func (c chooser) picked(collection, key hclsyntax.Expression) ([]cty.Value, bool) {
	if k := c.eval(key); k.IsKnown() {
		values, ok := c.choices(collection)
		return traverse(values, hcl.Traversal{hcl.TraverseIndex{Key: k}}), ok
	}
	c.guessed = true
	return c.members(collection, false)
}

// members returns the keys or the elements of a collection.
func (c chooser) members(collection hclsyntax.Expression, keys bool) (values []cty.Value, ok bool) {
	all, ok := c.choices(collection)
	for _, v := range all {
		if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || len(values)+v.LengthInt() > maxChoices {
			return nil, false
		}
		for it := v.ElementIterator(); it.Next(); {
			key, member := it.Element()
			if keys {
				member = key
			}
			values = append(values, member)
		}
	}
	return values, ok
}

// combined evaluates a node with each choice for its operands. Only one operand may
// have several, since nothing says which of two lists' members go together.
func (c chooser) combined(operands []hclsyntax.Expression, build func([]hclsyntax.Expression) hclsyntax.Expression) (values []cty.Value, ok bool) {
	lists, most := make([][]cty.Value, len(operands)), 1
	for i, operand := range operands {
		lists[i], ok = c.choices(operand)
		if !ok || len(lists[i]) == 0 {
			return nil, ok
		}
		if len(lists[i]) > 1 && most > 1 {
			return nil, false
		}
		most = max(most, len(lists[i]))
	}
	for n := range most {
		literals := make([]hclsyntax.Expression, len(operands))
		for i, list := range lists {
			literals[i] = &hclsyntax.LiteralValueExpr{Val: list[n%len(list)], SrcRange: operands[i].Range()}
		}
		values = append(values, c.eval(build(literals)))
	}
	return values, true
}

func traverse(values []cty.Value, steps hcl.Traversal) []cty.Value {
	var results []cty.Value
	for _, v := range values {
		if result, diags := steps.TraverseRel(v); !diags.HasErrors() {
			results = append(results, result)
		}
	}
	return results
}
