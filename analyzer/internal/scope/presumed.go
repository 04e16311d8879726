package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// maxUndeclared bounds [analyzer.Module.Undeclared].
const maxUndeclared = 256

// presume fills Undeclared from the module's references to data sources.
func (m *Module) presume(refs []*hclsyntax.ScopeTraversalExpr) {
	m.Undeclared = nil
	for _, ref := range refs {
		if m.Bind(ref).Target != Unbound || len(m.Undeclared) == maxUndeclared {
			continue
		}
		if b, _ := m.Presumed(ref); b == nil {
			labels := []string{StepName(ref.Traversal[1]), StepName(ref.Traversal[2])}
			m.Undeclared = append(m.Undeclared, &analyzer.Block{Type: "data", Labels: labels, Range: ref.SrcRange, Header: ref.SrcRange})
		}
	}
}

// Presumed returns the block of Undeclared that an unbound reference names, or nil, and
// what remains of the traversal.
func (m *Module) Presumed(expr hclsyntax.Expression) (*analyzer.Block, hcl.Traversal) {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || !readsData(ref) {
		return nil, nil
	}
	i := slices.IndexFunc(m.Undeclared, func(b *analyzer.Block) bool {
		return b.Labels[0] == StepName(ref.Traversal[1]) && b.Labels[1] == StepName(ref.Traversal[2])
	})
	if i < 0 {
		return nil, nil
	}
	return m.Undeclared[i], ref.Traversal[3:]
}

func readsData(ref *hclsyntax.ScopeTraversalExpr) bool {
	return len(ref.Traversal) > 2 && ref.Traversal.RootName() == "data"
}
