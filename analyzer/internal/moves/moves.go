// Package moves reads and prints moved blocks, and follows them from the address
// that an object has in a state to the one that the next plan gives it.
package moves

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Move is one moved block.
type Move struct {
	// In is the chain of calls, without keys, to the module that declares the
	// move. The move holds in every instance of that module.
	In addrs.Address
	// From and To are relative to that module.
	From, To addrs.Address
	Block    *analyzer.Block
}

// Whole reports whether the move takes every instance of a resource or call,
// each keeping its key. A key on either side makes it the move of one instance.
func (m Move) Whole() bool { return m.From.Last().Key.IsNone() && m.To.Last().Key.IsNone() }

// apply returns where the move takes addr, or false if it does not select it.
func (m Move) apply(addr addrs.Address) (addrs.Address, bool) {
	start, end := len(m.In), len(m.In)+len(m.From)
	if len(addr) < end || !addr[:start].Block().Equal(m.In) {
		return nil, false
	}
	from, to := m.From, m.To
	if m.Whole() {
		from, to = from.WithKey(addr[end-1].Key), to.WithKey(addr[end-1].Key)
	}
	if !addr[start:end].Equal(from) {
		return nil, false
	}
	return slices.Concat(addr[:start], to, addr[end:]), true
}

// A Set is the moves of a configuration, written and implied.
type Set struct {
	// Moves are in the order of the frames, then of the source.
	Moves []Move

	blocks map[string]*analyzer.Block // resources and calls, by address without keys
	// bySource finds the moves that may select an address without trying them
	// all: by the block of their source and its last key.
	bySource map[end][]int
	byTarget map[end][]int
	named    map[string][]endpoint // by the block of either end
	renames  []Move                // without keys
	keyed    map[string]int        // a move whose source has a key, by the block of that
	homes    map[string]bool       // the calls whose module has moves of its own resources
	removals []removal
	imports  map[string]bool // by block
	// tofu is set for OpenTofu. held is set by [Set.Among].
	tofu bool
	held map[string]bool
}

type end struct {
	block string
	key   addrs.Key
}

type endpoint struct{ in, addr addrs.Address }

func newSet(tofu bool) *Set {
	return &Set{
		blocks: map[string]*analyzer.Block{}, bySource: map[end][]int{}, byTarget: map[end][]int{},
		named: map[string][]endpoint{}, keyed: map[string]int{}, imports: map[string]bool{},
		homes: map[string]bool{}, tofu: tofu,
	}
}

// Read collects the moved, removed and import blocks of the frames that
// [scope.NewFrames] returned, for Terraform or else OpenTofu. It leaves out any that
// they would reject as malformed.
func Read(frames []*scope.Frame, tofu bool) *Set {
	s := newSet(tofu)
	for _, f := range frames {
		in := Path(f)
		for _, b := range f.Module.Blocks {
			switch b.Type {
			case "resource", "data", "module":
				s.blocks[in.Child(addrs.StepOf(b, addrs.Key{})).String()] = b
			case "removed":
				s.addRemoved(in, b)
			case "import":
				s.addImport(in, b)
			case "moved":
				from, to := side(b, "from"), side(b, "to")
				if from != nil && to != nil && (from.Last().Type == addrs.Module) == (to.Last().Type == addrs.Module) {
					s.add(Move{In: in, From: from, To: to, Block: b})
				}
			}
		}
	}
	return s
}

// Path returns the chain of calls that leads to a frame, without keys.
func Path(f *scope.Frame) addrs.Address {
	if f.Parent == nil {
		return nil
	}
	return Path(f.Parent).Child(addrs.StepOf(f.Call, addrs.Key{}))
}

func side(b *analyzer.Block, name string) addrs.Address {
	if a := b.Attr(name); a != nil {
		addr, _ := addrs.FromExpr(a.Expr)
		return addr
	}
	return nil
}

func (s *Set) add(m Move) {
	source := end{slices.Concat(m.In, m.From).Block().String(), m.From.Last().Key}
	s.bySource[source] = append(s.bySource[source], len(s.Moves))
	target := end{slices.Concat(m.In, m.To).Block().String(), m.To.Last().Key}
	s.byTarget[target] = append(s.byTarget[target], len(s.Moves))
	s.Moves = append(s.Moves, m)
	s.noteRename(m)
	if len(m.From) == 1 || len(m.To) == 1 {
		s.homes[m.In.String()] = true
	}
	if slices.ContainsFunc(m.From, func(step addrs.Step) bool { return !step.Key.IsNone() }) {
		s.keyed[source.block] = len(s.Moves) - 1
	}
	for _, addr := range []addrs.Address{m.From, m.To} {
		block := slices.Concat(m.In, addr).Block().String()
		s.named[block] = append(s.named[block], endpoint{m.In, addr})
	}
}

// With returns a set that also has more moves.
func (s *Set) With(more []Move) *Set {
	all := newSet(s.tofu)
	all.blocks, all.removals, all.imports = s.blocks, s.removals, s.imports
	for _, m := range slices.Concat(s.Moves, more) {
		all.add(m)
	}
	return all
}

// Among returns the set as it acts on a state that holds the given objects. A plan
// refuses a move onto an address that is still in use, and leaves the object where it is.
func (s *Set) Among(deployed []addrs.Address) *Set {
	among := *s
	if len(s.Moves) == 0 {
		return &among
	}
	among.held = map[string]bool{}
	for _, addr := range deployed {
		to := s.Apply(addr)
		// A state has a module instance only for the resources that are directly in it.
		for n := max(len(addr)-1, 1); n <= len(addr) && len(to) == len(addr) && addr[:n].Equal(to[:n]); n++ {
			among.held[addr[:n].String()] = true
			among.held[addr[:n].WithKey(addrs.Key{}).String()+anyKey] = true
		}
	}
	return &among
}

// anyKey ends the name under which a block as a whole is held.
const anyKey = "[]"

// Apply returns the address that a plan gives the object which the state holds
// at addr. It follows chains, and makes the implied move between x and x[0].
func (s *Set) Apply(addr addrs.Address) addrs.Address {
	addr, _ = s.follow(addr)
	return addr
}

// Last returns the written move that takes an object to where it ends up, or nil.
func (s *Set) Last(addr addrs.Address) *Move {
	_, last := s.follow(addr)
	return last
}

func (s *Set) follow(addr addrs.Address) (to addrs.Address, last *Move) {
	addr = s.implied(addr)
	used := map[int]bool{} // which also ends a cycle
	for len(s.Moves) > 0 {
		next, m := s.step(addr, used)
		if m == nil {
			break
		}
		addr, last = next, m
	}
	return addr, last
}

// step makes the narrowest move that selects addr, since Terraform moves what
// lies inside a module or resource before it moves the whole.
func (s *Set) step(addr addrs.Address, used map[int]bool) (addrs.Address, *Move) {
	for n := len(addr); n > 0; n-- {
		block := addr[:n].Block().String()
		for _, i := range slices.Concat(s.bySource[end{block, addr[n-1].Key}], s.bySource[end{block: block}]) {
			if next, ok := s.Moves[i].apply(addr); ok && !used[i] && !s.isHeld(s.Moves[i], next) {
				used[i] = true
				return next, &s.Moves[i]
			}
		}
	}
	return nil, nil
}

// isHeld reports whether the destination of a move, on the way to addr, is in use.
func (s *Set) isHeld(m Move, addr addrs.Address) bool {
	to := addr[:len(m.In)+len(m.To)]
	if m.Whole() {
		return s.held[to.WithKey(addrs.Key{}).String()+anyKey]
	}
	return s.held[to.String()]
}

// MaySelect returns a move by key that may take some of the objects for which an
// address with unknown keys stands, or nil.
func (s *Set) MaySelect(addr addrs.Address) *Move {
	unknown := false
	for n, step := range addr {
		unknown = unknown || step.Key.IsAny()
		if i, found := s.keyed[addr[:n+1].Block().String()]; unknown && found {
			return &s.Moves[i]
		}
	}
	return nil
}

// implied makes the moves that adding or removing count brings about by itself,
// except for a block that a moved block names. Only OpenTofu makes them for
// module calls, and not for a module that has moved blocks itself.
func (s *Set) implied(addr addrs.Address) addrs.Address {
	moved := slices.Clone(addr)
	for i, step := range addr {
		b := s.blocks[addr[:i+1].Block().String()]
		isPassedOver := step.Type == addrs.Module && (!s.tofu || s.homes[addr[:i+1].Block().String()])
		if b == nil || b.Attr("for_each") != nil || isPassedOver {
			continue
		}
		from, to := addrs.IntKey(0), addrs.Key{}
		if b.Attr("count") != nil {
			from, to = to, from
		}
		if step.Key.Fits(from) && !s.names(addr[:i+1]) {
			moved[i].Key = to
		}
	}
	return moved
}

// names reports whether either end of a moved block is in the block of addr.
func (s *Set) names(addr addrs.Address) bool {
	return slices.ContainsFunc(s.named[addr.Block().String()], func(e endpoint) bool {
		return addr[len(e.in):].WithKey(addrs.Key{}).Equal(e.addr.WithKey(addrs.Key{}))
	})
}
