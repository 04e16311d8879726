package scope

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// declare builds the module's blocks and name tables from its files.
func (m *Module) declare() {
	var overrides []*analyzer.Block
	for _, f := range m.Files {
		if IsOverride(f.Name) {
			overrides = appendBlocks(overrides, f.Blocks)
		} else {
			m.Blocks = appendBlocks(m.Blocks, f.Blocks)
		}
	}
	m.Blocks = mergeOverrides(m.Blocks, overrides)

	m.Variables = map[string]*Variable{}
	m.Locals = map[string]*hclsyntax.Attribute{}
	m.Outputs = map[string]*analyzer.Block{}
	m.Calls = map[string]*analyzer.Block{}
	m.resources = map[resourceKey]*analyzer.Block{}
	m.symbols = map[*hclsyntax.ScopeTraversalExpr]*Binding{}
	m.splats = map[*hclsyntax.AnonSymbolExpr]*hclsyntax.SplatExpr{}
	m.functions = map[string]bool{}
	names := &binder{Module: m}
	for _, b := range m.Blocks {
		switch b.Type {
		case "variable":
			m.Variables[b.Labels[0]] = newVariable(b)
		case "locals":
			m.Locals[b.Labels[0]] = b.Attrs[0]
		case "output":
			m.Outputs[b.Labels[0]] = b
		case "module":
			m.Calls[b.Labels[0]] = b
		case "resource", "data", "ephemeral":
			m.resources[resourceKey{b.Type, b.Labels[0], b.Labels[1]}] = b
		case "check":
			for _, data := range b.Blocks {
				if data.Type == "data" && wellLabelled(data) {
					m.resources[resourceKey{data.Type, data.Labels[0], data.Labels[1]}] = data
				}
			}
		}
		names.top = b
		names.block(b)
	}
	m.presume(names.data)
	m.Legacy = m.isLegacy()
}

// appendBlocks gives each local value a block of its own, and drops a block with
// the wrong number of labels, so that nothing later needs to count them.
func appendBlocks(all, blocks []*analyzer.Block) []*analyzer.Block {
	for _, b := range blocks {
		if b.Type != "locals" {
			if wellLabelled(b) {
				all = append(all, b)
			}
			continue
		}
		for i, a := range b.Attrs {
			all = append(all, &analyzer.Block{
				Type: b.Type, Labels: []string{a.Name}, Attrs: b.Attrs[i : i+1 : i+1],
				Range: a.SrcRange, Header: a.NameRange,
			})
		}
	}
	return all
}

func wellLabelled(b *analyzer.Block) bool {
	switch b.Type {
	case "resource", "data", "ephemeral":
		return len(b.Labels) == 2
	case "variable", "output", "module", "provider":
		return len(b.Labels) == 1
	default:
		return true
	}
}
