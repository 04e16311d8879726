package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Target is the kind of thing that a reference names.
type Target int

// The targets.
const (
	Unbound    Target = iota // nothing that the module declares
	Var                      // the variable Name
	Local                    // the local value Name
	Resource                 // the resource, data source or ephemeral resource Block
	Call                     // the module call Block
	Path                     // path.Name
	Terraform                // terraform.Name or tofu.Name
	CountIndex               // count.index of Block
	EachKey                  // each.key of Block
	EachValue                // each.value of Block
	Each                     // the whole each object of Block
	Self                     // self in Block
	Iterator                 // the iterator object of the dynamic Block
	ForKey                   // the first symbol of For
	ForValue                 // the last symbol of For
	SplatItem                // the element of Splat
)

// A Binding says what a reference names.
type Binding struct {
	Target Target
	Name   string
	Block  *analyzer.Block
	For    *hclsyntax.ForExpr
	Splat  *hclsyntax.SplatExpr
	// Rest is what remains of the traversal after the part that names the target.
	Rest hcl.Traversal
}

// Bind resolves a *hclsyntax.ScopeTraversalExpr or *hclsyntax.AnonSymbolExpr of
// the module's blocks. Any other expression is Unbound.
func (m *Module) Bind(expr hclsyntax.Expression) Binding {
	if item, ok := expr.(*hclsyntax.AnonSymbolExpr); ok && m.splats[item] != nil {
		return Binding{Target: SplatItem, Splat: m.splats[item]}
	}
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if bound := m.symbols[ref]; bound != nil {
		return *bound
	}
	if !ok || len(ref.Traversal) < 2 {
		return Binding{}
	}
	t := ref.Traversal
	bound := Binding{Name: StepName(t[1]), Rest: t[2:]}
	switch root := t.RootName(); {
	case root == "var" && m.Variables[bound.Name] != nil:
		bound.Target = Var
	case root == "local" && m.Locals[bound.Name] != nil:
		bound.Target = Local
	case root == "module" && m.Calls[bound.Name] != nil:
		bound.Target, bound.Block = Call, m.Calls[bound.Name]
	case root == "path":
		bound.Target = Path
	case root == "terraform" || root == "tofu":
		bound.Target = Terraform
	case (root == "data" || root == "ephemeral" || root == "resource") && len(t) > 2:
		bound.Block, bound.Rest = m.Resource(root, bound.Name, StepName(t[2])), t[3:]
	default:
		bound.Block = m.Resource("resource", root, bound.Name)
	}
	if bound.Target == Unbound {
		if bound.Block == nil {
			return Binding{}
		}
		bound.Target, bound.Name = Resource, ""
	}
	return bound
}

// StepName returns the attribute that a step of a traversal reads, as .name or
// ["name"], or "".
func StepName(step hcl.Traverser) string {
	switch s := step.(type) {
	case hcl.TraverseAttr:
		return s.Name
	case hcl.TraverseIndex:
		name, _ := analyzer.KeyName(&hclsyntax.LiteralValueExpr{Val: s.Key})
		return name
	default:
		return ""
	}
}

// A binder records the references whose meaning depends on where they stand, and
// the functions that are called.
type binder struct {
	*Module
	data  []*hclsyntax.ScopeTraversalExpr // the references to data sources
	top   *analyzer.Block
	names []Binding // the symbols in scope, innermost last
}

func (b *binder) block(block *analyzer.Block) {
	outer := len(b.names)
	visit := b.visit
	if block.Repeat != nil {
		analyzer.Inspect(block.Repeat, visit)
		b.names = append(b.names, Binding{Target: Iterator, Name: block.Iterator, Block: block})
	}
	for _, a := range block.Attrs {
		analyzer.Inspect(a.Expr, visit)
	}
	for _, n := range block.Blocks {
		b.block(n)
	}
	b.names = b.names[:outer]
}

func (b *binder) visit(expr hclsyntax.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if bound := b.lookup(e.Traversal); bound.Target != Unbound {
			b.symbols[e] = new(bound)
		} else if readsData(e) {
			b.data = append(b.data, e)
		}
	case *hclsyntax.FunctionCallExpr:
		b.functions[e.Name] = true
	case *hclsyntax.SplatExpr:
		b.splats[e.Item] = e
	case *hclsyntax.ForExpr:
		analyzer.Inspect(e.CollExpr, b.visit)
		outer := len(b.names)
		b.names = append(b.names, Binding{Target: ForKey, Name: e.KeyVar, For: e}, Binding{Target: ForValue, Name: e.ValVar, For: e})
		for _, inner := range []hclsyntax.Expression{e.KeyExpr, e.ValExpr, e.CondExpr} {
			analyzer.Inspect(inner, b.visit)
		}
		b.names = b.names[:outer]
		return false
	}
	return true
}

func (b *binder) lookup(t hcl.Traversal) Binding {
	root := t.RootName()
	for _, bound := range slices.Backward(b.names) {
		if bound.Name == root {
			bound.Rest = t[1:]
			return bound
		}
	}
	switch {
	case root == "self":
		return Binding{Target: Self, Block: b.top, Rest: t[1:]}
	case root == "each" && len(t) == 1:
		return Binding{Target: Each, Block: b.top}
	case root == "each" && StepName(t[1]) == "key":
		return Binding{Target: EachKey, Block: b.top, Rest: t[2:]}
	case root == "each" && StepName(t[1]) == "value":
		return Binding{Target: EachValue, Block: b.top, Rest: t[2:]}
	case root == "count" && len(t) > 1 && StepName(t[1]) == "index":
		return Binding{Target: CountIndex, Block: b.top, Rest: t[2:]}
	default:
		return Binding{}
	}
}
