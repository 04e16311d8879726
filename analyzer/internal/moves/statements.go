package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
)

// A removal is one removed block. It names a block, in every module instance.
type removal struct {
	block   addrs.Address
	destroy bool
}

func (s *Set) addRemoved(in addrs.Address, b *analyzer.Block) {
	from := side(b, "from")
	if from == nil {
		return
	}
	// Without a lifecycle block Terraform destroys the objects, and OpenTofu forgets them.
	r := removal{block: slices.Concat(in, from).Block(), destroy: !s.tofu}
	if a := b.Lifecycle("destroy"); a != nil {
		v, diags := a.Expr.Value(nil)
		r.destroy = diags.HasErrors() || !v.RawEquals(cty.False)
	}
	s.removals = append(s.removals, r)
}

// Removed reports whether a removed block names an address, and if so whether the plan
// destroys the object or forgets it.
func (s *Set) Removed(addr addrs.Address) (removed, destroy bool) {
	block := addr.Block()
	for _, r := range s.removals {
		if block.HasPrefix(r.block) {
			return true, r.destroy
		}
	}
	return false, false
}

// Inside returns the blocks inside a call at which moved and removed blocks start.
func (s *Set) Inside(call addrs.Address) []addrs.Address {
	var starts []addrs.Address
	for _, r := range s.removals {
		starts = append(starts, r.block)
	}
	for _, m := range s.Moves {
		starts = append(starts, slices.Concat(m.In, m.From).Block())
	}
	return slices.DeleteFunc(starts, func(block addrs.Address) bool { return len(block) <= len(call) || !block.HasPrefix(call.Block()) })
}

func (s *Set) addImport(in addrs.Address, b *analyzer.Block) {
	a := b.Attr("to")
	if a == nil {
		return
	}
	if to, ok := addrs.FromExpr(withoutComputedKeys(a.Expr)); ok {
		s.imports[slices.Concat(in, to).Block().String()] = true
	}
}

// withoutComputedKeys turns a.b[each.key].c into a.b.c.
func withoutComputedKeys(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return withoutComputedKeys(e.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		if start, ok := withoutComputedKeys(e.Source).(*hclsyntax.ScopeTraversalExpr); ok {
			return &hclsyntax.ScopeTraversalExpr{Traversal: slices.Concat(start.Traversal, e.Traversal)}
		}
	}
	return expr
}

// Imports reports whether an import block may fill an address, which is then not created.
func (s *Set) Imports(addr addrs.Address) bool { return s.imports[addr.Block().String()] }
