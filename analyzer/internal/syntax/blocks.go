package syntax

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// adopt adds a finished block to its parent, a dynamic one as the block that it
// generates.
func adopt(parent, b *analyzer.Block) {
	b.Parent = parent
	parent.Blocks = append(parent.Blocks, b)
	if b.Type != "dynamic" || len(b.Labels) != 1 || b.Attr("for_each") == nil || len(b.Blocks) != 1 || b.Blocks[0].Type != "content" {
		return
	}
	b.Type, b.Iterator, b.Labels, b.Repeat = b.Labels[0], b.Labels[0], nil, b.Attr("for_each").Expr
	if it := b.Attr("iterator"); it != nil {
		b.Iterator = hcl.ExprAsKeyword(it.Expr)
	}
	b.Attrs, b.Blocks = b.Blocks[0].Attrs, b.Blocks[0].Blocks
	for _, n := range b.Blocks {
		n.Parent = b
	}
}

// blocksToMaps turns the chosen nested blocks into arguments, for the places where
// 0.11 lets a map be written as a block.
func blocksToMaps(b *analyzer.Block, chosen func(name string) bool) {
	known := len(b.Attrs)
	b.Blocks = slices.DeleteFunc(b.Blocks, func(n *analyzer.Block) bool {
		isMap := len(n.Labels) == 0 && chosen(n.Type)
		if isMap {
			b.Attrs = append(b.Attrs, &hclsyntax.Attribute{Name: n.Type, Expr: blockAsMap(n), SrcRange: n.Range, NameRange: n.Header})
		}
		return isMap
	})
	if len(b.Attrs) > known {
		slices.SortFunc(b.Attrs, bySource)
	}
}

func blockAsMap(b *analyzer.Block) hclsyntax.Expression {
	blocksToMaps(b, func(string) bool { return true })
	if len(b.Blocks) > 0 {
		return unknown(b.Range)
	}
	object := &hclsyntax.ObjectConsExpr{SrcRange: b.Range, OpenRange: b.Header}
	for _, a := range b.Attrs {
		object.Items = append(object.Items, item(stringLiteral(a.Name, a.NameRange), a.Expr))
	}
	return object
}

func item(key, value hclsyntax.Expression) hclsyntax.ObjectConsItem {
	return hclsyntax.ObjectConsItem{KeyExpr: &hclsyntax.ObjectConsKeyExpr{Wrapped: key}, ValueExpr: value}
}

// stringLiteral builds what the native parser builds for a quoted string.
func stringLiteral(text string, at hcl.Range) hclsyntax.Expression {
	inner := at
	if at.End.Byte-at.Start.Byte == len(text)+len(`""`) {
		inner.Start.Byte, inner.End.Byte = at.Start.Byte+1, at.End.Byte-1
	}
	s := &struct { // one allocation for the three
		whole hclsyntax.TemplateExpr
		parts [1]hclsyntax.Expression
		text  hclsyntax.LiteralValueExpr
	}{}
	s.text.Val, s.text.SrcRange = cty.StringVal(text), inner
	s.parts[0] = &s.text
	s.whole.Parts, s.whole.SrcRange = s.parts[:], at
	return &s.whole
}

func unknown(at hcl.Range) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at}
}
