package plan

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// members returns the instances of a block. If they are not known, one stands for all.
func members(x *eval.Expansion) []*eval.Instance {
	if enumerated(x) {
		return x.Instances
	}
	return []*eval.Instance{x.Any()}
}

// childOf returns the module instance of a call, or nil.
func childOf(i *eval.Instance) *eval.Module {
	if i == nil || i.Expansion.Block.Type != "module" {
		return nil
	}
	child, _ := i.Child()
	return child
}

// enumerated reports whether the instances are known, at least for when they are on.
func enumerated(x *eval.Expansion) bool { return x.Known || x.Assumed }

func callOf(m *eval.Module) *eval.Expansion {
	if m.Call == nil {
		return nil
	}
	return m.Call.Expansion
}

func isCall(i *eval.Instance) bool { return i.Address.Last().Type == addrs.Module }

func isData(i *eval.Instance) bool { return !isCall(i) && i.Expansion.Block.Type != "resource" }

// exists reports whether an instance is sure to.
func exists(i *eval.Instance) bool {
	_, guarded := guardOf(i.Expansion)
	return !guarded
}

// guardOf returns the unknown that decides whether a block, or a call around it, has
// instances. One that is not a variable goes first.
func guardOf(blocks ...*eval.Expansion) (cause value.Cause, found bool) {
	for _, x := range blocks {
		for ; x != nil; x = callOf(x.Module) {
			if x.Known {
				continue
			}
			for _, c := range x.Value.Causes() {
				outranks := cause.Reason == value.Unset && c.Reason != value.Unset && c.Reason != value.Computed
				if !found || outranks {
					cause, found = c, true
				}
			}
		}
	}
	return cause, found
}

// typeOf returns the type of a resource's instance, or nil for a call or a type that the table lacks.
func typeOf(instance *eval.Instance) *provider.Type {
	x := instance.Expansion
	if x.Block.Type != "resource" {
		return nil
	}
	name := x.Block.Labels[0]
	return provider.ResourceType(name, x.Module.Frame.ProviderVersions(provider.Of(name)))
}
