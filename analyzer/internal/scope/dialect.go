package scope

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// RequiredVersion returns the module's required_version constraints, joined with
// commas, or "".
func (m *Module) RequiredVersion() string {
	var all []string
	for _, b := range m.Blocks {
		if b.Type != "terraform" {
			continue
		}
		if text, ok := String(b, "required_version"); ok {
			all = append(all, text)
		}
	}
	return strings.Join(all, ", ")
}

// settleDialect declares the module again if a file that passed for 0.11 turns out
// to be a modern one with a syntax error.
func (m *Module) settleDialect() {
	isLegacy := func(f *syntax.File) bool { return f.Legacy }
	if !slices.ContainsFunc(m.Files, isLegacy) && !slices.ContainsFunc(m.ValueFiles, isLegacy) {
		return
	}
	required := m.RequiredVersion()
	old := !m.Overlap(required, ">= 0.12.0") || slices.ContainsFunc(m.Blocks, legacyBlock)
	syntax.SettleDialect(m.Files, m.ValueFiles, old, !m.Overlap(required, "< 0.12.0"))
	m.Partial = m.Partial || slices.ContainsFunc(m.Files, func(f *syntax.File) bool { return f.Err != nil })
	m.Blocks = nil
	m.declare()
}

// Overlap is [provider.Overlap] with its answers kept, since many modules ask the same.
func (m *Module) Overlap(a, b string) bool {
	type constraints struct{ a, b string }
	return Shared(m, constraints{a, b}, len(a)+len(b), func() bool { return provider.Overlap(a, b) })
}

// isLegacy reports whether the module is in the 0.11 dialect.
func (m *Module) isLegacy() bool {
	if slices.ContainsFunc(m.Files, func(f *syntax.File) bool { return f.Legacy }) {
		return true
	}
	required := m.RequiredVersion()
	old, current := m.Overlap(required, "< 0.12.0"), m.Overlap(required, ">= 0.12.0")
	if old != current {
		return old
	}
	return slices.ContainsFunc(m.Blocks, legacyBlock)
}

func legacyBlock(b *analyzer.Block) bool {
	if strings.HasSuffix(b.Range.Filename, ".json") {
		return false
	}
	if n := len(b.Labels); n > 0 && strings.IndexAny(b.Labels[n-1], "0123456789") == 0 {
		return true // 0.12 refuses a name that starts with a digit
	}
	if b.Type == "variable" {
		_, quoted := String(b, "type")
		return quoted
	}
	return slices.ContainsFunc(b.Blocks, func(n *analyzer.Block) bool {
		// Some providers have a real tags block, made of a key and a value.
		pair := (n.Attr("key") != nil && len(n.Attrs) <= 3) || n.Attr("value") != nil || n.Attr("values") != nil
		return n.Repeat == nil && (n.Type == "vars" || (n.Type == "tags" && !pair && len(n.Blocks) == 0))
	})
}
