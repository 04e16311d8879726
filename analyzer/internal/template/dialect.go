package template

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

type styleKey struct{}

func style(m *scope.Module) syntax.Style {
	return scope.Cached(m, styleKey{}, func() syntax.Style { return syntax.StyleOf(m.Files) })
}

// countsAsLegacy reports whether dollars are counted as in 0.11. A module with the
// marks of that dialect is exempt only if 0.12 could run it and 0.11 could not.
func countsAsLegacy(m *scope.Module) bool {
	hasVarsBlock := func(b *analyzer.Block) bool {
		return slices.ContainsFunc(b.Blocks, func(n *analyzer.Block) bool { return n.Type == "vars" }) && len(b.Labels) > 0 && textArguments[b.Labels[0]] != ""
	}
	return m.Legacy && (mayRunOnLegacy(m) || (!m.UsesFunction("templatefile") && slices.ContainsFunc(m.Blocks, hasVarsBlock)))
}

// pairsSigns reports whether a site's renderer evaluates a sequence after any odd
// number of signs, as the template provider does and Terraform itself does not.
// Where 0.11 might be running, such a run of signs is probably right.
func (x *index) pairsSigns(s *site) bool {
	return textArguments[s.renderer] != "" && !x.legacy && !writtenLikeLegacy(x.module)
}

// mayRunOnLegacy reports whether nothing rules out Terraform 0.11. Early versions
// of 0.12 still allowed the marks of that dialect, but not its escapes.
func mayRunOnLegacy(m *scope.Module) bool {
	required := m.RequiredVersion()
	if !m.Overlap(required, ">= 0.12.0") {
		return true
	}
	return m.Overlap(required, "< 0.12.0") && !m.UsesFunction("templatefile") && !style(m).Modern
}

// writtenLikeLegacy reports whether a module lacks the marks of 0.11 but wraps all
// its expressions in "${...}".
func writtenLikeLegacy(m *scope.Module) bool {
	return scope.Cached(m, likeLegacyKey{}, func() bool { return style(m).Wrapped && mayRunOnLegacy(m) })
}

type likeLegacyKey struct{}
