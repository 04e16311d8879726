package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Override gives the value of each expression in a module instance. To leave one
// as it is, it returns what evaluate does. It must not ask the root that calls it.
type Override func(m *Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value

// With returns a fresh instance of a root module that is evaluated like m, with an
// override around any that m has.
func (m *Module) With(override Override) *Module {
	other := m.fresh()
	other.run.override = override
	if inner := m.run.override; inner != nil {
		other.run.override = func(in *Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
			return override(in, expr, func() *value.Value { return inner(in, expr, evaluate) })
		}
	}
	return other
}

// fresh returns an instance of a root module with the settings of m and none of its results.
func (m *Module) fresh() *Module {
	r := *m.run
	r.total, r.named = 0, nil
	return &Module{Frame: m.Frame, run: &r, workDir: m.workDir}
}

// Root returns the instance of the root module that m lies below.
func (m *Module) Root() *Module {
	for m.Call != nil {
		m = m.Call.Expansion.Module
	}
	return m
}

// Counterpart returns the instance at m's address below another root, or nil.
func (m *Module) Counterpart(root *Module) *Module {
	if m.Call == nil {
		return root
	}
	parent := m.Call.Expansion.Module.Counterpart(root)
	if parent == nil {
		return nil
	}
	call := parent.Frame.Module.Calls[m.Address.Last().Name]
	if call == nil {
		return nil
	}
	for _, instance := range parent.Expand(call).Instances {
		if instance.Key == m.Call.Key {
			child, _ := instance.Child() // nil if its source is not available
			return child
		}
	}
	return nil
}

// overridden evaluates a node through the run's override.
func (e *env) overridden(expr hclsyntax.Expression) *value.Value {
	if e.override == nil || e.vars != nil {
		return e.node(expr)
	}
	return e.override(e.module, expr, func() *value.Value { return e.node(expr) })
}

// Traverse applies the steps of a reference to a value, for an override that stands for
// the steps before them.
func (m *Module) Traverse(v *value.Value, steps hcl.Traversal) *value.Value {
	return m.env().traverse(v, steps)
}
