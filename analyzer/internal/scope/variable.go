package scope

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Variable is a declared input.
type Variable struct {
	Block *analyzer.Block
	// Default is nil for a required variable.
	Default hclsyntax.Expression

	typeOnce sync.Once
	declared cty.Type
}

func newVariable(b *analyzer.Block) *Variable {
	v := &Variable{Block: b}
	if a := b.Attr("default"); a != nil {
		v.Default = a.Expr
	}
	return v
}

// Flag returns the value of a constant boolean argument such as sensitive or
// nullable, or else fallback.
func (v *Variable) Flag(name string, fallback bool) bool {
	if a := v.Block.Attr(name); a != nil {
		if lit, ok := a.Expr.(*hclsyntax.LiteralValueExpr); ok && lit.Val.Type() == cty.Bool && lit.Val.IsKnown() {
			return lit.Val.True()
		}
		if text, ok := analyzer.KeyName(a.Expr); ok {
			return text == "true"
		}
	}
	return fallback
}

// Type returns the declared type, which is [cty.DynamicPseudoType] wherever it is
// absent or cannot be read. The defaults of optional attributes are expressions
// that only package eval may evaluate, so they are no part of it.
func (v *Variable) Type() cty.Type {
	v.typeOnce.Do(func() {
		v.declared = cty.DynamicPseudoType
		if a := v.Block.Attr("type"); a != nil {
			v.declared = typeOf(a.Expr)
		}
	})
	return v.declared
}

func typeOf(expr hclsyntax.Expression) cty.Type {
	name, quoted := analyzer.KeyName(expr)
	if !quoted {
		name = hcl.ExprAsKeyword(expr)
	}
	switch name {
	case "list":
		return cty.List(cty.DynamicPseudoType)
	case "map":
		return cty.Map(cty.DynamicPseudoType)
	case "string":
		return cty.String
	case "":
	default:
		ty, _ := typeexpr.TypeConstraint(expr)
		return ty
	}
	if paren, ok := expr.(*hclsyntax.ParenthesesExpr); ok {
		return typeOf(paren.Expression)
	}
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 {
		return cty.DynamicPseudoType
	}
	switch call.Name {
	case "list":
		return cty.List(typeOf(call.Args[0]))
	case "set":
		return cty.Set(typeOf(call.Args[0]))
	case "map":
		return cty.Map(typeOf(call.Args[0]))
	case "optional":
		return typeOf(call.Args[0])
	}
	return structuralType(call.Args[0])
}

// structuralType reads the argument of object(...) or tuple(...).
func structuralType(arg hclsyntax.Expression) cty.Type {
	switch e := arg.(type) {
	case *hclsyntax.TupleConsExpr:
		items := make([]cty.Type, len(e.Exprs))
		for i, item := range e.Exprs {
			items[i] = typeOf(item)
		}
		return cty.Tuple(items)
	case *hclsyntax.ObjectConsExpr:
		fields := make(map[string]cty.Type, len(e.Items))
		var optional []string
		for _, item := range e.Items {
			name, _ := analyzer.KeyName(item.KeyExpr)
			fields[name] = typeOf(item.ValueExpr)
			if call, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "optional" {
				optional = append(optional, name)
			}
		}
		return cty.ObjectWithOptionalAttrs(fields, optional)
	default:
		return cty.DynamicPseudoType
	}
}
