package moves

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxDestinations ends the search where moves nest a module in itself.
const maxDestinations = 100

// Destinations returns the blocks, without keys, in which the instances of a block
// may end up, the block itself first. It serves where the instances are not known.
func (s *Set) Destinations(block addrs.Address) []addrs.Address {
	found := []addrs.Address{block}
	for i := 0; i < len(found) && len(found) < maxDestinations; i++ {
		for _, m := range s.renames {
			if next, ok := m.apply(found[i]); ok && !slices.ContainsFunc(found, next.Equal) {
				found = append(found, next)
			}
		}
	}
	return found
}

// noteRename records a move that leads from one block to another.
func (s *Set) noteRename(m Move) {
	m.From, m.To = m.From.Block(), m.To.Block()
	same := func(r Move) bool { return r.In.Equal(m.In) && r.From.Equal(m.From) && r.To.Equal(m.To) }
	if !m.From.Equal(m.To) && (len(s.renames) == 0 || !same(s.renames[len(s.renames)-1])) {
		s.renames = append(s.renames, m)
	}
}

// Into returns a move whose destination is addr.
func (s *Set) Into(addr addrs.Address) (Move, bool) {
	for _, i := range s.byTarget[end{addr.Block().String(), addr.Last().Key}] {
		if m := s.Moves[i]; addr[len(m.In):].Equal(m.To) {
			return m, true
		}
	}
	return Move{}, false
}

// Block returns the block of a module that a step names, or nil.
func Block(m *scope.Module, step addrs.Step) *analyzer.Block {
	if step.Type == addrs.Module {
		return m.Calls[step.Name]
	}
	if typ, isData := strings.CutPrefix(step.Type, "data."); isData {
		return m.Resource("data", typ, step.Name)
	}
	return m.Resource("resource", step.Type, step.Name)
}

// Find returns the block that an address names below a frame, whatever its keys, and the
// frame that holds it. The block is nil if there is none.
func Find(frame *scope.Frame, addr addrs.Address) (*scope.Frame, *analyzer.Block) {
	for _, step := range addr[:len(addr)-1] {
		frame, _ = frame.Child(Block(frame.Module, step))
		if frame == nil {
			return nil, nil
		}
	}
	return frame, Block(frame.Module, addr.Last())
}
