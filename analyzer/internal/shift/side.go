package shift

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A side is a root module in one revision. It remembers what it has evaluated.
type side struct {
	root       *eval.Module
	instances  map[*eval.Expansion]map[addrs.Key]*eval.Instance
	expanded   map[place]*eval.Expansion
	arguments  map[*eval.Instance][]eval.Argument
	selections map[*analyzer.Block][]eval.Selection
	// placed identifies values. To unplaced, all positions are alike.
	placed, unplaced value.Identifier
}

// A place is a block in one module instance.
type place struct {
	module *eval.Module
	block  *analyzer.Block
}

func newSide(root *eval.Module) *side {
	return &side{
		root:       root,
		instances:  map[*eval.Expansion]map[addrs.Key]*eval.Instance{},
		expanded:   map[place]*eval.Expansion{},
		arguments:  map[*eval.Instance][]eval.Argument{},
		selections: map[*analyzer.Block][]eval.Selection{},
		unplaced:   value.Identifier{Unplaced: true},
	}
}

// expand returns the instances of a block, or nil if the module or the block is nil.
func (s *side) expand(m *eval.Module, block *analyzer.Block) *eval.Expansion {
	if m == nil || block == nil {
		return nil
	}
	x := s.expanded[place{m, block}]
	if x == nil {
		x = m.Expand(block)
		s.expanded[place{m, block}] = x
	}
	return x
}

// named returns the instances of the block that a step names, or nil.
func (s *side) named(m *eval.Module, step addrs.Step) *eval.Expansion {
	if m == nil {
		return nil
	}
	return s.expand(m, moves.Block(m.Frame.Module, step))
}

// expansionAt returns the instances of the block that holds an address, or nil.
func (s *side) expansionAt(addr addrs.Address) *eval.Expansion {
	m := s.root
	if len(addr) > 1 {
		m = childOf(s.instanceAt(addr[:len(addr)-1]))
	}
	return s.named(m, addr.Last())
}

// instanceAt returns the instance at an address, or nil.
func (s *side) instanceAt(addr addrs.Address) *eval.Instance {
	x := s.expansionAt(addr)
	if x == nil {
		return nil
	}
	if s.instances[x] == nil {
		s.instances[x] = make(map[addrs.Key]*eval.Instance, len(x.Instances))
		for _, i := range x.Instances {
			s.instances[x][i.Key] = i
		}
	}
	return s.instances[x][addr.Last().Key]
}

func (s *side) argumentsOf(i *eval.Instance) []eval.Argument {
	args, ok := s.arguments[i]
	if !ok {
		args = i.Arguments()
		s.arguments[i] = args
	}
	return args
}

// selectionsOf returns the selections of a block, each spelling once.
func (s *side) selectionsOf(x *eval.Expansion) []eval.Selection {
	selections, ok := s.selections[x.Block]
	if !ok {
		seen := map[string]bool{}
		selections = slices.DeleteFunc(eval.Selections(x.Module.Frame.Module, x.Block), func(one eval.Selection) bool {
			text := textOf(x, one.Expr)
			repeated := seen[text]
			seen[text] = true
			return repeated
		})
		s.selections[x.Block] = selections
	}
	return selections
}

// maxSpelling is how much of an expression's text tells it from others.
const maxSpelling = 400

// textOf returns the source of an expression in the block's module, without spaces.
func textOf(x *eval.Expansion, expr hclsyntax.Expression) string {
	at := expr.Range()
	at.End.Byte = min(at.End.Byte, at.Start.Byte+maxSpelling)
	return strings.Join(strings.Fields(x.Module.Frame.Module.Text(at)), "")
}

// childOf returns the module instance of a call, or nil.
func childOf(i *eval.Instance) *eval.Module {
	if i == nil || i.Expansion.Block.Type != "module" {
		return nil
	}
	child, _ := i.Child()
	return child
}

// mode returns "count", "for_each" or "".
func mode(x *eval.Expansion) string {
	if x.Repeat == nil {
		return ""
	}
	return x.Repeat.Name
}

// enumerated reports whether the instances are known, at least for when they are on.
func enumerated(x *eval.Expansion) bool { return x.Known || x.Assumed }

// blockAddress returns the address of a block from the root, without keys.
func blockAddress(x *eval.Expansion) string { return x.Module.Frame.Prefix() + x.Block.Address() }
