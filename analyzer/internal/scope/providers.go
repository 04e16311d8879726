package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
)

// ProviderVersions returns the version of a provider type, such as "aws", that the
// top module's lock file settles on. Failing that it returns the constraints of
// this module and its callers, joined with commas, or "".
func (f *Frame) ProviderVersions(name string) string {
	if lock := f.Top().Module.Lock; lock != nil {
		for _, b := range lock.Blocks {
			if b.Type != "provider" || len(b.Labels) != 1 || path.Base(b.Labels[0]) != name {
				continue
			}
			if version, ok := String(b, "version"); ok {
				return version
			}
		}
	}
	var all []string
	for ; f != nil; f = f.Parent {
		m := f.Module
		for _, constraint := range Cached(m, constraintsKey(name), func() []string { return m.constraints(name) }) {
			if strings.TrimSpace(constraint) != "" && !slices.Contains(all, constraint) {
				all = append(all, constraint)
			}
		}
	}
	return strings.Join(all, ", ")
}

type constraintsKey string

func (m *Module) constraints(name string) []string {
	var all []string
	for _, b := range m.Blocks {
		if b.Type == "provider" && b.Labels[0] == name {
			constraint, _ := String(b, "version")
			all = append(all, provider.Constraint(constraint))
		}
		if b.Type != "terraform" {
			continue
		}
		for _, required := range b.Nested("required_providers") {
			for _, entry := range required.Attrs {
				if typ, constraint := requirement(required, entry); typ == name {
					all = append(all, provider.Constraint(constraint))
				}
			}
		}
	}
	return all
}

// requirement reads name = "CONSTRAINT" or name = { source = ..., version = ... }.
func requirement(required *analyzer.Block, entry *hclsyntax.Attribute) (typ, constraint string) {
	typ = entry.Name
	constraint, _ = analyzer.KeyName(entry.Expr)
	for _, details := range required.Nested(entry.Name) {
		constraint, _ = String(details, "version")
		if source, ok := String(details, "source"); ok {
			typ = strings.ToLower(path.Base(source))
		}
	}
	return typ, constraint
}
