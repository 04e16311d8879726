package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A side is a root module in one revision. It remembers what it has evaluated.
type side struct {
	root *eval.Module
	// skipped, if set, says which blocks a walk leaves out.
	skipped    *reach
	instances  map[*eval.Expansion]map[addrs.Key]*eval.Instance
	expanded   map[moduleBlock]*eval.Expansion
	arguments  map[*eval.Instance][]eval.Argument
	selections map[*analyzer.Block][]eval.Selection
	types      map[frameBlock]*provider.Type
	// placed identifies values. To unplaced, all positions are alike.
	placed, unplaced value.Identifier
}

type frameBlock struct {
	frame *scope.Frame
	block *analyzer.Block
}

type typeKey struct{ name, versions string }

type moduleBlock struct {
	module *eval.Module
	block  *analyzer.Block
}

func newSide(root *eval.Module) *side {
	return &side{
		root:       root,
		instances:  map[*eval.Expansion]map[addrs.Key]*eval.Instance{},
		expanded:   map[moduleBlock]*eval.Expansion{},
		arguments:  map[*eval.Instance][]eval.Argument{},
		selections: map[*analyzer.Block][]eval.Selection{},
		types:      map[frameBlock]*provider.Type{},
		unplaced:   value.Identifier{Unplaced: true},
	}
}

// expand returns the instances of a block, or nil if the module or the block is nil.
func (s *side) expand(m *eval.Module, block *analyzer.Block) *eval.Expansion {
	if m == nil || block == nil {
		return nil
	}
	x := s.expanded[moduleBlock{m, block}]
	if x == nil {
		x = m.Expand(block)
		s.expanded[moduleBlock{m, block}] = x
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

// A place is how far an address leads.
type place struct {
	// instance is nil if the address is not declared. depth is then the step that is
	// not, and block the block that lacks the key, if there is one.
	instance *eval.Instance
	depth    int
	block    *eval.Expansion
	// err is set if the address lies in the call block, which cannot be read.
	err error
}

// isEmptied reports whether an address with unknown keys ends at a block that has none now.
func (p place) isEmptied(addr addrs.Address) bool {
	key := addr[p.depth].Key
	return key.IsAny() && p.block != nil && p.block.Mode() == modeOfKey(key)
}

func (s *side) lookup(addr addrs.Address) place {
	m := s.root
	for depth := 0; ; depth++ {
		found := place{depth: depth, block: s.named(m, addr[depth])}
		instance := s.member(found.block, addr[depth].Key)
		if instance == nil || depth == len(addr)-1 {
			found.instance = instance
			return found
		}
		m, found.err = instance.Child()
		if found.err != nil {
			return found
		}
	}
}

// instanceAt returns the instance at an address, or nil.
func (s *side) instanceAt(addr addrs.Address) *eval.Instance { return s.lookup(addr).instance }

// expansionAt returns the instances of the block that holds an address, or nil.
func (s *side) expansionAt(addr addrs.Address) *eval.Expansion {
	if found := s.lookup(addr); found.depth == len(addr)-1 {
		return found.block
	}
	return nil
}

// member returns the instance of a block that has a key, or may have it.
func (s *side) member(x *eval.Expansion, key addrs.Key) *eval.Instance {
	if x == nil || len(members(x)) == 0 {
		return nil
	}
	if first := members(x)[0]; first.Key.Fits(key) {
		return cmp.Or(s.instances[x][key], first)
	}
	if s.instances[x] == nil {
		s.instances[x] = make(map[addrs.Key]*eval.Instance, len(x.Instances))
		for _, i := range x.Instances {
			s.instances[x][i.Key] = i
		}
	}
	return s.instances[x][key]
}

// suppose gives a block whose keys are not known an instance of its own under one.
func (s *side) suppose(x *eval.Expansion, name string) *eval.Instance {
	if s.instances[x] == nil {
		s.instances[x] = map[addrs.Key]*eval.Instance{}
	}
	key := addrs.StringKey(name)
	if s.instances[x][key] == nil {
		s.instances[x][key] = x.Supposing(name)
	}
	return s.instances[x][key]
}

// walk visits each resource instance in and below a module instance, and each call
// that cannot be looked into.
func (s *side) walk(m *eval.Module, visit func(*eval.Instance)) {
	for _, block := range m.Frame.Module.Blocks {
		s.walkBlock(m, block, visit)
	}
}

func (s *side) walkBlock(m *eval.Module, block *analyzer.Block, visit func(*eval.Instance)) {
	if block == nil || !block.HoldsObjects() || !s.root.Spend(1) || s.skipped.spares(m, block) {
		return
	}
	for _, i := range members(s.expand(m, block)) {
		if child := childOf(i); child != nil {
			s.walk(child, visit)
		} else {
			visit(i)
		}
	}
}

// typeOf returns what is known of a resource's type, or nil.
func (s *side) typeOf(i *eval.Instance) *provider.Type {
	if isCall(i) {
		return nil
	}
	key := frameBlock{i.Expansion.Module.Frame, i.Expansion.Block}
	t, ok := s.types[key]
	if !ok {
		name := i.Address.Last().Type
		versions := key.frame.ProviderVersions(provider.Of(name))
		t = scope.Cached(s.root.Frame.Module, typeKey{name, versions}, func() *provider.Type { return provider.ResourceType(name, versions) })
		s.types[key] = t
	}
	return t
}

// attributeOf returns the instance and the name, if a value is just an attribute that
// only a provider knows. The instance as a whole goes for its id.
func (s *side) attributeOf(v *value.Value) (*eval.Instance, string) {
	name := "id"
	if op, args := v.Derivation(); op == "index" && args[1].Kind() == value.String {
		v, name = args[0], args[1].Text()
	}
	if op, _ := v.Derivation(); op != "" || v.Kind() != value.Unknown {
		return nil, ""
	}
	return s.root.Instance(v.Causes()[0].Name), name
}

// sourcesOf returns the instances whose attributes a value waits for.
func (s *side) sourcesOf(v *value.Value) []*eval.Instance {
	var sources []*eval.Instance
	for _, cause := range v.Causes() {
		if i := s.root.Instance(cause.Name); i != nil {
			sources = append(sources, i)
		}
	}
	return sources
}

// sourcesAmong returns [side.sourcesOf] for some instances only. It looks once at what values share,
// so it suits a search of all arguments.
func (s *side) sourcesAmong(wanted func(*eval.Instance) bool) func(*value.Value) []*eval.Instance {
	known := map[*value.Value][]*eval.Instance{}
	var find func(*value.Value) []*eval.Instance
	find = func(v *value.Value) []*eval.Instance {
		found, ok := known[v]
		if ok || v.Known() {
			return found
		}
		op, parts := v.Derivation()
		if v.IsCollection() {
			parts = v.Elems()
		} else if op == "" {
			found = slices.DeleteFunc(s.sourcesOf(v), func(i *eval.Instance) bool { return !wanted(i) })
		}
		listed := map[*eval.Instance]bool{}
		for _, part := range parts {
			sources := find(part)
			if !s.root.Spend(len(sources) / 16) {
				break
			}
			for _, source := range sources {
				if !listed[source] {
					listed[source], found = true, append(found, source)
				}
			}
		}
		known[v] = found
		return found
	}
	return find
}

// argumentMap returns the arguments by their paths, in a map that is the caller's own.
func (s *side) argumentMap(i *eval.Instance) provider.Arguments {
	args := make(provider.Arguments, len(s.argumentsOf(i)))
	for _, arg := range s.argumentsOf(i) {
		args[arg.Path] = arg.Value
	}
	return args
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
			text := codeOf(x, one.Expr)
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

// codeOf returns the source of an expression in the block's module, without spaces.
func codeOf(x *eval.Expansion, expr hclsyntax.Expression) string {
	at := expr.Range()
	at.End.Byte = min(at.End.Byte, at.Start.Byte+maxSpelling)
	return squeeze(x.Module.Frame.Module.Text(at))
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), "") }
