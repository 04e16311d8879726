package template

import (
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

type styleKey struct{}

func style(m *scope.Module) syntax.Style {
	return scope.Cached(m, styleKey{}, func() syntax.Style { return syntax.StyleOf(m.Files) })
}

// mayRunOnLegacy reports whether nothing rules out Terraform 0.11. Early versions
// of 0.12 still allowed the marks of that dialect, but not its escapes.
func mayRunOnLegacy(m *scope.Module) bool {
	required := m.RequiredVersion()
	if !provider.Overlap(required, ">= 0.12.0") {
		return true
	}
	return provider.Overlap(required, "< 0.12.0") && !m.UsesFunction("templatefile") && !style(m).Modern
}

// writtenLikeLegacy reports whether a module lacks the marks of 0.11 but wraps all
// its expressions in "${...}".
func writtenLikeLegacy(m *scope.Module) bool {
	return scope.Cached(m, likeLegacyKey{}, func() bool { return style(m).Wrapped && mayRunOnLegacy(m) })
}

type likeLegacyKey struct{}
