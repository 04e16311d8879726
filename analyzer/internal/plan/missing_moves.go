package plan

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Move is a moved block that would keep objects which the plan deletes.
type Move struct {
	// In is the module instance that the block belongs in. From and To start there.
	In       *eval.Module
	From, To addrs.Address
	// Changes are the deletions that it prevents.
	Changes  []*Change
	Evidence Evidence
	// Keyless is set if it cannot be written, because a key is not known.
	Keyless bool
	// FromInputs is set if its keys come from the inputs of this one deployment.
	FromInputs bool
	// Misspelt is a written move with the same destination, which Terraform would refuse
	// beside this one.
	Misspelt *moves.Move
	// Stale is a written move that starts at the destination, and so fails the plan.
	Stale *moves.Move
	// ByPosition are the old blocks whose positions it starts from.
	ByPosition []*eval.Expansion
}

// IsUndoing reports whether the move only takes back the Stale one: the object is where it belongs.
func (m *Move) IsUndoing() bool {
	return m.Stale != nil && m.Changes[0].Old.Address.Equal(m.Changes[0].Heir.Address)
}

// A mover finds the fewest moved blocks that take each object to its heir.
type mover struct {
	*comparison
	// leaving holds the objects that the plan deletes or forgets, at and below each address,
	// with and without its last key. occupied holds the resources that are deployed, and the
	// module instances that they are directly in.
	leaving  map[string][]*Change
	occupied map[string]bool
}

func (c *comparison) missingMoves(changes []*Change) []*Move {
	if len(c.bequests) == 0 {
		return nil
	}
	m := mover{c, map[string][]*Change{}, map[string]bool{}}
	for _, change := range changes {
		start := m.start(change)
		for _, name := range prefixes(start, max(len(start)-2, 0)) {
			m.occupied[name] = true
		}
		if change.Action == Delete || change.Action == Forget {
			for _, name := range prefixes(start, 0) {
				m.leaving[name] = append(m.leaving[name], change)
			}
		}
	}
	var all []*Move
	covered, calls := map[*Change]bool{}, map[*eval.Module]bool{}
	for _, change := range changes {
		if change.Heir == nil || change.Shift != nil || covered[change] {
			continue
		}
		move := m.widest(change)
		for _, one := range move.Changes {
			covered[one] = true
		}
		all = append(all, move)
		if call := m.spelledOut(move); call != nil && !calls[move.In] {
			calls[move.In], all = true, append(all, call)
		}
	}
	m.verify(all, changes)
	return all
}

// spelledOut returns the move of the call that a move is written in, if OpenTofu implies
// that now. It would no longer, once the module has a moved block.
func (m mover) spelledOut(move *Move) *Move {
	change, depth := move.Changes[0], len(move.In.Address)
	if depth == 0 || change.Vacancy.Move != nil || change.Old.Address[depth-1].Key == change.Addr[depth-1].Key {
		return nil
	}
	to := move.In.Address
	call := m.place(change, to.WithKey(change.Old.Address[depth-1].Key), to)
	call.Changes, call.Evidence = move.Changes, move.Evidence
	return call
}

// prefixes names the parts of an address that end at or after a step.
func prefixes(addr addrs.Address, first int) []string {
	var names []string
	for n := first; n < len(addr); n++ {
		names = append(names, addr[:n+1].String())
		if !addr[n].Key.IsNone() {
			names = append(names, addr[:n+1].WithKey(addrs.Key{}).String())
		}
	}
	return names
}

// start returns the address that a new move must take an object from. Naming a block
// ends the move that Terraform implies for it.
func (m mover) start(change *Change) addrs.Address {
	if change.Vacancy.Move == nil && change.Action == Delete {
		return change.Addr.WithKey(change.Old.Key)
	}
	return change.Addr
}

// widest returns the move that takes most along with an object, and nothing astray.
func (m mover) widest(change *Change) *Move {
	from := m.start(change)
	to := m.beforeWritten(from, change.Heir.Address)
	shared := 0
	for shared < min(len(from), len(to))-1 && from[len(from)-1-shared] == to[len(to)-1-shared] {
		shared++
	}
	for ; shared >= 0; shared-- {
		a, b := from[:len(from)-shared], to[:len(to)-shared]
		if a.Last().Key == b.Last().Key {
			if move := m.try(change, a.WithKey(addrs.Key{}), b.WithKey(addrs.Key{}), true); move != nil {
				return move
			}
		}
		if a.Last().Key.IsNone() && b.Last().Key.IsNone() {
			continue
		}
		if move := m.try(change, a, b, false); move != nil {
			return move
		}
	}
	move := m.place(change, from, to)
	move.Changes, move.Evidence, move.Keyless = []*Change{change}, Similar, true
	return move
}

// beforeWritten steps back from an address over a written move that would take the
// object there, if only it were in the right module instance.
func (m mover) beforeWritten(from, to addrs.Address) addrs.Address {
	for _, end := range []addrs.Address{to, to.WithKey(addrs.Key{})} {
		written, ok := m.moves.Into(end)
		if !ok || len(written.In) == 0 {
			continue
		}
		start := slices.Concat(to[:len(written.In)], written.From)
		if written.Whole() {
			start = start.WithKey(to.Last().Key)
		}
		if start.Last() == from.Last() {
			return start
		}
	}
	return to
}

// try returns the move between two addresses, or nil if it would not do.
func (m mover) try(change *Change, from, to addrs.Address, whole bool) *Move {
	// Terraform refuses a move from what is still declared, or onto what is deployed.
	declared := m.after.instanceAt(from) != nil
	if whole {
		declared = m.after.expansionAt(from) != nil
	}
	// Without a key, an address stands for the whole block in occupied.
	if declared || (m.occupied[to.String()] && (whole || !to.Last().Key.IsNone())) {
		return nil
	}
	var saved []*Change
	evidence := Equal
	for _, other := range m.leaving[from.String()] {
		start := m.start(other)
		end := slices.Concat(to, start[len(from):])
		if whole {
			end[len(to)-1].Key = start[len(from)-1].Key
		} else if start[len(from)-1].Key != from.Last().Key {
			continue
		}
		arrival := m.after.instanceAt(end)
		if arrival == nil && m.moves.Last(end) != nil {
			arrival = m.after.instanceAt(m.moves.Apply(end))
		}
		switch {
		case other.Meant || other.Shift != nil || (other.Heir != nil && arrival != other.Heir):
			return nil
		case other.Heir != nil:
			saved, evidence = append(saved, other), min(evidence, other.Evidence)
		case arrival != nil:
			evidence = Similar // it would become something else
		}
	}
	if !slices.Contains(saved, change) {
		return nil
	}
	move := m.place(change, from, to)
	move.Changes, move.Evidence = saved, evidence
	return move
}

// place puts a move into the innermost module in which it holds for every caller.
func (m mover) place(change *Change, from, to addrs.Address) *Move {
	depth := 0
	for depth < min(len(from), len(to))-1 && from[depth] == to[depth] {
		depth++
	}
	move := &Move{}
	for _, end := range []struct {
		addr     addrs.Address
		instance *eval.Instance
	}{{from, change.Old}, {to, change.Heir}} {
		for i := end.instance; i != nil; i = i.Expansion.Module.Call {
			if n := len(i.Address) - 1; n >= depth && n < len(end.addr) && !end.addr[n].Key.IsNone() && takesKeyFromInputs(i) {
				move.FromInputs = true
			}
		}
	}
	// A block that only this caller switches off is still declared for the others.
	if x := m.after.expansionAt(from); x != nil && x.Mode() == modeOfKey(from.Last().Key) && dependsOnInputs(x) {
		move.FromInputs = true
	}
	move.In = change.Heir.Expansion.Module
	for move.In.Call != nil && (len(move.In.Address) > depth || move.FromInputs || isForeign(move.In)) {
		move.In = move.In.Call.Expansion.Module
	}
	move.From, move.To = firstOfAny(from[len(move.In.Address):]), firstOfAny(to[len(move.In.Address):])
	move.Keyless = slices.ContainsFunc(slices.Concat(move.From, move.To), func(s addrs.Step) bool { return s.Key.IsAny() })
	if written, ok := m.moves.Into(to); ok {
		move.Misspelt = &written
	}
	move.Stale = m.Moves.Last(change.Heir.Address)
	for i := change.Old; i != nil; i = i.Expansion.Module.Call {
		_, counted := i.Key.Int()
		positional := counted || (i.EachKey != nil && i.EachKey.Positional())
		if n := len(i.Address) - 1; positional && n >= depth && n < len(from) && from[n].Key == i.Key && takesKeyFromInputs(i) {
			move.ByPosition = append(move.ByPosition, i.Expansion)
		}
	}
	return move
}

// firstOfAny takes an unknown count for a switch, where the other end has no count.
func firstOfAny(addr addrs.Address) addrs.Address {
	addr = slices.Clone(addr)
	for n, step := range addr {
		if step.Key == addrs.AnyIndex() {
			addr[n].Key = addrs.IntKey(0)
		}
	}
	return addr
}

func modeOfKey(key addrs.Key) string {
	switch {
	case key.IsNone():
		return ""
	case key.Fits(addrs.AnyIndex()):
		return "count"
	default:
		return "for_each"
	}
}

// takesKeyFromInputs reports whether another caller or deployment may key the same
// object otherwise. The one instance behind a switch is always [0].
func takesKeyFromInputs(i *eval.Instance) bool {
	x := i.Expansion
	isSwitch := x.Mode() == "count" && len(x.Instances) <= 1 && len(eval.Selections(x.Module.Frame.Module, x.Block)) == 0
	return !isSwitch && dependsOnInputs(x)
}

func dependsOnInputs(x *eval.Expansion) bool {
	return x.UsesWorkspace() || slices.ContainsFunc(x.Sources(), func(s eval.Source) bool { return strings.HasPrefix(s.Name, "var.") })
}

// isForeign reports whether a module is a copy of one that is kept elsewhere.
func isForeign(m *eval.Module) bool {
	for ; m.Call != nil; m = m.Call.Expansion.Module {
		if source, _ := scope.String(m.Call.Expansion.Block, "source"); !scope.IsLocalSource(source) {
			return true
		}
	}
	return false
}

// verify applies all the moves together. If any object then goes astray, none of them
// is to be written unseen.
func (m mover) verify(all []*Move, changes []*Change) {
	var written []moves.Move
	heirs := map[*Change]*eval.Instance{}
	for _, move := range all {
		if move.Keyless || move.Misspelt != nil || move.Stale != nil {
			continue
		}
		written = append(written, moves.Move{In: move.In.Address.Block(), From: move.From, To: move.To})
		for _, change := range move.Changes {
			heirs[change] = change.Heir
		}
	}
	set := m.moves.With(written).Among(m.deployedAddresses())
	for _, change := range changes {
		want := change.New
		if heirs[change] != nil {
			want = heirs[change]
		}
		if want != nil && m.after.instanceAt(set.Apply(change.Old.Address)) != want {
			for _, move := range all {
				move.Evidence = Similar
			}
			return
		}
	}
}
