package analyzer

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Module is the configuration in one directory. Native, JSON and 0.11 files
// all arrive as the same blocks and expressions.
type Module struct {
	// Dir is an opaque name, like the Filename of a range.
	Dir string
	// Blocks are in source order, with override files merged in. Each local value
	// is a "locals" block of its own, labelled with its name.
	Blocks []*Block
	// Undeclared holds an empty block for each data source that is read but not declared,
	// as when a pipeline generates its file. Only its type and name are known.
	Undeclared []*Block
	// Legacy is set for a module in the Terraform 0.11 dialect.
	Legacy bool
	// Partial is set when a file could not be read or parsed. A rule must then not
	// conclude anything from what is absent.
	Partial bool
}

// A Block is a top-level or nested block. A dynamic block appears as the block
// that it generates, with Repeat and Iterator set.
type Block struct {
	Type   string
	Labels []string
	// Attrs are in source order.
	Attrs  []*hclsyntax.Attribute
	Blocks []*Block
	// Parent is nil for a top-level block.
	Parent *Block
	// Repeat is the for_each of the dynamic block that this one came from.
	Repeat hclsyntax.Expression
	// Iterator is the name of the dynamic block's iterator.
	Iterator string
	// Range covers the whole block, and Header its type and labels.
	Range, Header hcl.Range
}

// Attr returns the named argument, or nil.
func (b *Block) Attr(name string) *hclsyntax.Attribute {
	for _, a := range b.Attrs {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// Argument returns the unwrapped expression of the named argument, or nil.
func (b *Block) Argument(name string) hclsyntax.Expression {
	if a := b.Attr(name); a != nil {
		return Unwrap(a.Expr)
	}
	return nil
}

// Top returns the top-level block that is or holds b.
func (b *Block) Top() *Block {
	for b.Parent != nil {
		b = b.Parent
	}
	return b
}

// HoldsObjects reports whether a top-level block is a resource or a module call, and so
// stands for objects in a state.
func (b *Block) HoldsObjects() bool { return b.Type == "resource" || b.Type == "module" }

// Repeated reports whether a top-level block has count or for_each.
func (b *Block) Repeated() bool { return b.Attr("count") != nil || b.Attr("for_each") != nil }

// Nested returns the nested blocks of one type, however they are written: as
// blocks, as dynamic blocks, or as objects in an argument such as route = [{...}].
func (b *Block) Nested(name string) []*Block {
	var found []*Block
	for _, n := range b.Blocks {
		if n.Type == name {
			found = append(found, n)
		}
	}
	if a := b.Attr(name); a != nil {
		found = b.appendObjects(found, name, a.Expr)
	}
	return found
}

func (b *Block) appendObjects(found []*Block, name string, expr hclsyntax.Expression) []*Block {
	switch e := Unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range e.Exprs {
			found = b.appendObjects(found, name, item)
		}
	case *hclsyntax.ObjectConsExpr:
		n := &Block{Type: name, Parent: b, Range: e.SrcRange, Header: e.OpenRange}
		for _, item := range e.Items {
			if key, ok := KeyName(item.KeyExpr); ok {
				n.Attrs = append(n.Attrs, &hclsyntax.Attribute{
					Name:      key,
					Expr:      item.ValueExpr,
					NameRange: item.KeyExpr.Range(),
					SrcRange:  hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()),
				})
			}
		}
		found = append(found, n)
	}
	return found
}

// Address names the top-level block that is or holds b within its module:
// aws_x.y, data.aws_x.y, module.y, local.y, var.y, output.y or provider.aws.
func (b *Block) Address() string {
	b = b.Top()
	labels := strings.Join(b.Labels, ".")
	switch {
	case labels == "":
		return b.Type
	case b.Type == "resource":
		return labels
	case b.Type == "locals":
		return "local." + labels
	case b.Type == "variable":
		return "var." + labels
	default:
		return b.Type + "." + labels
	}
}

// KeyName returns the name that an object's key spells out, bare or quoted.
// It reports false for a computed key.
func KeyName(key hclsyntax.Expression) (string, bool) {
	switch e := key.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		if ref, ok := e.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && !e.ForceNonLiteral && len(ref.Traversal) == 1 {
			return ref.Traversal.RootName(), true
		}
		return KeyName(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if len(e.Parts) == 1 {
			return KeyName(e.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.String && e.Val.IsKnown() && !e.Val.IsNull() {
			return e.Val.AsString(), true
		}
	}
	return "", false
}
