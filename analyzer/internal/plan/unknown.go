package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A DoubtKind says what cannot be told.
type DoubtKind int

// The kinds of doubt.
const (
	// Spread is for replicas that are dealt out over a list which has changed.
	Spread DoubtKind = iota + 1
	// Tied is for an element that may as well have moved as have been replaced.
	Tied
	// Order is for positions that come from Cause.
	Order
	// Existence is for a count or for_each that has changed and depends on Cause.
	Existence
	// Value is for Forces that would replace the object, if they differ.
	Value
	// Effect is for Forces that differ, and whose own Doubt says why that may replace.
	Effect
	// Setting is for a provider whose Argument, such as its region, has changed.
	Setting
	// Inputs is for Forces of a call that cannot be read, for the reason Err.
	Inputs
	// Source is for a call whose source or version has changed and cannot be read.
	Source
	// Destination is for moves that cannot be followed.
	Destination
	// Remainder is for a call that goes and cannot be read, of whose objects some are moved or removed.
	Remainder
)

// A Doubt is a block that the change reaches, and whose fate cannot be told.
type Doubt struct {
	Kind DoubtKind
	// New may be nil for a Destination, and is for a Remainder.
	Old, New *eval.Expansion
	// Cause is the zero Cause if no value is unknown.
	Cause value.Cause
	// Change is the object whose Forces are in doubt, the Remainder, or nil.
	Change   *Change
	Forces   []Force
	Argument string
	// Results are what has changed, where that is not in Forces.
	Results []eval.Result
	Err     error
	// Move leads to a Destination.
	Move *moves.Move
}

// doubts returns at most one doubt for each block in each module instance.
func (c *comparison) doubts(changes []*Change) []*Doubt {
	byBlock := map[*eval.Expansion][]*Change{}
	for _, change := range changes {
		byBlock[change.Old.Expansion] = append(byBlock[change.Old.Expansion], change)
	}
	var all []*Doubt
	for _, m := range c.visited {
		if len(members(m.old)) == 0 || c.spent() {
			continue
		}
		var doubt *Doubt
		if !c.reach.spares(m.old.Module, m.old.Block) {
			doubt = c.doubtInstances(m, byBlock[m.old])
		}
		for _, change := range byBlock[m.old] {
			if doubt == nil && change.Origin == nil && change.Shift == nil {
				doubt = c.doubtObject(change)
			}
		}
		if doubt != nil {
			doubt.Old = m.old
			all = append(all, doubt)
		}
	}
	return all
}

// doubtInstances looks at which instances a block has.
func (c *comparison) doubtInstances(m *match, changes []*Change) *Doubt {
	if m.now == nil || (len(members(m.now)) == 0 && (enumerated(m.old) || m.old.Mode() != m.now.Mode())) {
		return nil
	}
	told := slices.ContainsFunc(changes, func(change *Change) bool { return change.Action == Replace || change.Heir != nil })
	doubt := &Doubt{New: m.now, Results: c.after.orders(m.now)}
	var ok bool
	switch {
	case m.spread && !told:
		doubt.Kind = Spread
		return doubt
	case m.tied && !told:
		doubt.Kind = Tied
		return doubt
	case m.old.Mode() != m.now.Mode() && (m.old.Mode() == "for_each" || m.now.Mode() == "for_each"), len(changes) > 0 && c.isRekeyed(m.old, m.now):
		return nil // no address stays, so each object has a fate of its own
	}
	doubt.Cause, ok = c.unknownOrder(m)
	if ok {
		doubt.Kind = Order
		return doubt
	}
	if c.mayLoseInstances(m.old, m.now) {
		return &Doubt{Kind: Existence, New: m.now, Cause: c.novelCause(m.old.Value, m.now.Value), Results: []eval.Result{m.now.Result}}
	}
	return nil
}

func (c *comparison) doubtObject(change *Change) *Doubt {
	switch {
	case c.isTakenApart(change):
		return &Doubt{Kind: Remainder, Change: change}
	case change.New == nil && change.Action == Unknown:
		found := c.after.lookup(change.Addr)
		if move := c.moves.Last(change.Old.Address); move != nil && found.err != nil {
			return &Doubt{Kind: Destination, New: found.block, Err: found.err, Move: move}
		}
		if found.err != nil {
			return &Doubt{Kind: Source, New: found.block, Err: found.err}
		}
		if move := c.moves.MaySelect(change.Addr); move != nil {
			cause, _ := change.Guard()
			return &Doubt{Kind: Destination, New: found.block, Cause: cause, Move: move}
		}
		return nil // the block that is emptied has the doubt
	case change.New == nil || change.Action == Replace || c.isSpared(change):
		return nil
	case isCall(change.Old):
		return c.doubtCall(change)
	case change.Action == Unknown:
		return c.doubtArguments(change)
	}
	if s := c.byAddress.relateProviders(change.Old, change.New); s.relation != provider.Same {
		return &Doubt{Kind: Setting, New: change.New.Expansion, Argument: s.name, Results: s.results}
	}
	return nil
}

func (c *comparison) doubtArguments(change *Change) *Doubt {
	doubt := &Doubt{Kind: Effect, New: change.New.Expansion, Change: change, Forces: change.Forces}
	for _, force := range change.Forces {
		if c.certainty(force) != provider.Unsure {
			return doubt
		}
	}
	force := change.Forces[0]
	was, is := orNull(force.Was), orNull(force.Is)
	if was.Known() && is.Known() && force.Argument != "" && !force.Trigger { // it is the number of nested blocks that is not
		was, is = c.before.countsOf(change.Old, force.Argument), c.after.countsOf(change.New, force.Argument)
	}
	doubt.Cause = c.novelCause(was, is)
	if guard, found := guardOf(change.New.Expansion); found && doubt.Cause.Reason == value.Symbol {
		doubt.Cause = guard // count.index or each is unknown because the instances are
	}
	if force.From != nil {
		doubt.Cause = value.Cause{Reason: value.Computed, Name: force.From.Address.String()}
	}
	if force.Read != nil {
		doubt.Cause = value.Cause{Reason: value.Opaque, Name: fmt.Sprintf("%s, which may have to wait for %s", force.Read.Address, force.From.Address)}
	}
	if force.Doubt != provider.UnknownType {
		doubt.Kind = Value
	}
	return doubt
}

// countsOf returns the numbers of the nested blocks of a type, and of those inside them.
func (s *side) countsOf(i *eval.Instance, typ string) *value.Value {
	var counts []*value.Value
	for _, arg := range s.argumentsOf(i) {
		if strings.HasPrefix(arg.Path, typ+".") && strings.HasSuffix(arg.Path, ".#") {
			counts = append(counts, arg.Value)
		}
	}
	return value.NewTuple(counts)
}

// parting returns the innermost parts in which two values of one shape may differ.
func (c *comparison) parting(was, is *value.Value) (*value.Value, *value.Value) {
	oldOp, before := was.Derivation()
	op, after := is.Derivation()
	if op == opEdited && c.byAddress.relate(was, after[0]) == provider.Unsure {
		return c.parting(was, after[0])
	}
	if was.IsCollection() && is.IsCollection() {
		before, after = was.Elems(), is.Elems()
	}
	if op != oldOp || len(before) != len(after) || was.Troubled() || is.Troubled() {
		return was, is
	}
	for n := range before {
		if c.byAddress.relate(before[n], after[n]) == provider.Unsure {
			return c.parting(before[n], after[n])
		}
	}
	return was, is
}

// novelCause prefers an unknown that only one side depends on, and then one that is more
// than a switch.
func (c *comparison) novelCause(was, is *value.Value) value.Cause {
	was, is = c.parting(was, is)
	old, now := was.Causes(), is.Causes()
	for _, cause := range slices.Concat(now, old) {
		if cause.Reason == value.Limit || slices.Contains(old, cause) != slices.Contains(now, cause) {
			return cause
		}
	}
	if op, _ := is.Derivation(); op == opEdited && slices.ContainsFunc(now, isFault) {
		return now[slices.IndexFunc(now, isFault)]
	}
	return firstCause(is.IfOn(), was.IfOn(), is, was)
}

// doubtCall speaks of a call whose source cannot be read on one side or both.
func (c *comparison) doubtCall(change *Change) *Doubt {
	doubt := &Doubt{Kind: Source, New: change.New.Expansion}
	_, doubt.Err = change.New.Child()
	if doubt.Err == nil {
		_, doubt.Err = change.Old.Child()
	}
	if sourceOf(change.Old) != sourceOf(change.New) || childOf(change.New) != nil {
		return doubt
	}
	was, is := c.before.argumentMap(change.Old), c.after.argumentMap(change.New)
	c.blur(change, was, is)
	var untabled *provider.Type
	for _, d := range untabled.Diff(was, is, c.relatePlanned) {
		force := c.forceAt(change.New, d, was, is)
		if !provider.NeverForces("", force.Argument) && c.explain(force.From) == nil {
			doubt.Forces = append(doubt.Forces, force)
		}
	}
	if len(doubt.Forces) == 0 {
		return nil
	}
	doubt.Kind = Inputs
	return doubt
}

// mayLoseInstances reports whether an unknown count or for_each has changed in a way
// other than by gaining elements.
func (c *comparison) mayLoseInstances(old, now *eval.Expansion) bool {
	switch {
	case now.Known:
		return !enumerated(old)
	case old.Known || old.Assumed != now.Assumed:
		return true
	}
	if c.byElement.relate(old.Value, now.Value) == provider.Same {
		return c.isBlind(now.Value) && c.mayDiffer(old.Result, now.Result)
	}
	if c.byElement.keeps(old.Value, now.Value) {
		return false
	}
	var was, is deciders
	was.add(&value.Identifier{Rename: c.byElement.was.Rename, Abstract: eval.IsLoopSymbol}, old.Value)
	is.add(&value.Identifier{Rename: c.byElement.is.Rename, Abstract: eval.IsLoopSymbol}, now.Value)
	if !slices.Equal(was.conditions, is.conditions) {
		return true
	}
	kept := make(map[value.ID]bool, len(is.elements))
	for _, id := range is.elements {
		kept[id] = true
	}
	// Where only a switch is unknown, each object that goes has a Delete of its own.
	return !now.Assumed && slices.ContainsFunc(was.elements, func(id value.ID) bool { return !kept[id] })
}

// deciders are the parts of a count or for_each that decide which instances there are.
// The values of a map are not among them.
type deciders struct {
	conditions, elements []value.ID
	seen                 map[*value.Value]bool
}

func (d *deciders) add(ids *value.Identifier, v *value.Value) {
	if d.seen[v] {
		return
	}
	if d.seen == nil {
		d.seen = map[*value.Value]bool{}
	}
	d.seen[v] = true
	parts := eval.DecidersOf(v)
	for _, condition := range parts.Conditions {
		if id := ids.ID(condition); !condition.Known() && !slices.Contains(d.conditions, id) {
			d.conditions = append(d.conditions, id)
		}
	}
	for _, element := range parts.Elements {
		d.elements = append(d.elements, ids.ID(element))
	}
	for _, inner := range parts.Collections {
		d.add(ids, inner)
	}
}

func firstCause(values ...*value.Value) value.Cause {
	for _, v := range values {
		if causes := v.Causes(); len(causes) > 0 {
			return causes[0]
		}
	}
	return value.Cause{Reason: value.Opaque, Name: "a value that is not known"}
}
