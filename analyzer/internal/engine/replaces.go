package engine

import (
	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// typeBytes is about the size of a resource type in the provider's table.
const typeBytes = 1 << 10

// replaces implements [analyzer.Pass.Replaces].
func replaces(f *scope.Frame, b *analyzer.Block, argument string) bool {
	for ; b.Parent != nil; b = b.Parent {
		argument = b.Type + ".0." + argument
	}
	if b.Type != "resource" {
		return false
	}
	key := argumentKey{typeKey{b.Labels[0], f.ProviderVersions(provider.Of(b.Labels[0]))}, argument}
	return scope.Shared(f.Module, key, len(argument), func() bool {
		t := scope.Shared(f.Module, key.typeKey, typeBytes, func() *provider.Type { return provider.ResourceType(key.typ, key.versions) })
		return t != nil && replacesIfDeferred(t, argument)
	})
}

type (
	typeKey     struct{ typ, versions string }
	argumentKey struct {
		typeKey
		argument string
	}
)

func replacesIfDeferred(t *provider.Type, argument string) bool {
	unknown := func(name string) provider.Arguments {
		return provider.Arguments{argument: value.NewUnknown(value.Cause{Reason: value.Computed, Name: name})}
	}
	deferred := func(_, _ *value.Value) provider.Relation { return provider.Deferred }
	return provider.Gravest(t.Diff(unknown("before"), unknown("after"), deferred)) == provider.Replaces
}
