package scope

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Definition implements [analyzer.Pass.Definition]. On a cycle it returns a reference.
func (m *Module) Definition(expr hclsyntax.Expression) hclsyntax.Expression {
	for range len(m.Locals) {
		_, value := m.Local(expr)
		if value == nil {
			break
		}
		expr = value
	}
	return analyzer.Unwrap(expr)
}

// Local takes one step of [Module.Definition]: it returns the name and the value of
// the local value that expr is, or nil.
func (m *Module) Local(expr hclsyntax.Expression) (string, hclsyntax.Expression) {
	if bound := m.Bind(analyzer.Unwrap(expr)); bound.Target == Local && len(bound.Rest) == 0 {
		return bound.Name, m.Locals[bound.Name].Expr
	}
	return "", nil
}
