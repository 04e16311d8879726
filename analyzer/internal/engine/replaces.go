package engine

import (
	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// replaces implements [analyzer.Pass.Replaces].
func replaces(f *scope.Frame, b *analyzer.Block, argument string) bool {
	for ; b.Parent != nil; b = b.Parent {
		argument = b.Type + ".0." + argument
	}
	if b.Type != "resource" {
		return false
	}
	unknown := func(name string) provider.Arguments {
		return provider.Arguments{argument: value.NewUnknown(value.Cause{Reason: value.Computed, Name: name})}
	}
	deferred := func(_, _ *value.Value) provider.Relation { return provider.Deferred }
	t := provider.ResourceType(b.Labels[0], f.ProviderVersions(provider.Of(b.Labels[0])))
	return provider.Gravest(t.Diff(unknown("before"), unknown("after"), deferred)) == provider.Replaces
}
