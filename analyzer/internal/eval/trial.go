package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Supply returns an attribute of a resource or data source instance, as a state
// would, or nil to leave it unknown. It must not ask the root that calls it.
type Supply func(instance addrs.Address, attr string) *value.Value

// Supplied returns a fresh instance of a root module with further inputs, which must hold no
// secret, and with attributes taken from supply if that is not nil.
func (m *Module) Supplied(inputs []scope.Input, supply Supply) *Module {
	m.Secrets() // traced once for all the instances
	other, top := m.fresh(), *m.Frame
	top.Inputs = slices.Concat(top.Inputs, inputs)
	other.Frame, other.run.supply = &top, supply
	return other
}

// Trial returns an instance that is not among the block's own, to learn what the
// block would do with that each.key and each.value. Without them both are unknown,
// and the instance stands for any.
func (x *Expansion) Trial(key, elem *value.Value) *Instance {
	instance := x.newInstance(addrs.Key{})
	instance.EachKey, instance.EachValue = key, elem
	return instance
}

// Steps returns the work done so far below the module's root.
func (m *Module) Steps() int { return m.run.total }

// Suppose returns a fresh instance of a root module, in which one list in the source
// has other elements.
func (m *Module) Suppose(list *hclsyntax.TupleConsExpr, elems []hclsyntax.Expression) *Module {
	other := m.fresh()
	other.run.supposed, other.run.instead = list, elems
	return other
}

// WithoutDefaults returns a fresh instance of a root module, in which a variable that
// no input sets is unknown even if it has a default.
func (m *Module) WithoutDefaults() *Module {
	other := m.fresh()
	other.run.noDefaults = true
	return other
}
