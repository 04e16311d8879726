// Package plan says what a plan does to the objects that are deployed: which it
// keeps, updates, replaces or destroys, and which new instance stands for each.
//
// It needs no state and no provider. What is deployed is an earlier revision,
// evaluated. An object follows the moved blocks to its address in the new code, and
// its arguments are compared there with the help of package provider.
//
// Apart from that, each object is matched with the instance that stands for the same
// thing: within a block by its element, and between blocks by its arguments. Where
// the two differ, the object has shifted or lacks a move.
//
// A guess never gives a Delete or a Replace. What cannot be told is a [Doubt]. The
// results are data; package shift words them.
package plan

import (
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Action is what a plan does to a deployed object.
type Action int

// The actions.
const (
	Keep Action = iota
	Update
	Replace
	Delete
	// Forget drops the object from the state and leaves it alive.
	Forget
	// Unknown is any of them.
	Unknown
)

// Evidence is what shows that an object lives on at another address.
type Evidence int

// The kinds of evidence, weakest first.
const (
	// Supposed says that the arguments agree if an unknown for_each has a certain key.
	Supposed Evidence = iota + 1
	// Similar says that most of the arguments agree.
	Similar
	// Unidentified says that they are the same, but would fit another object as well.
	Unidentified
	// Renumbered says that they are the same, and that the new address may be meant to rotate a secret.
	Renumbered
	// Equal says that they are the same, and that no other pairing fits. It alone lets a move be written.
	Equal
)

// A Change is the fate of one deployed object: an instance of a resource, or of a call
// whose source cannot be read. Where the instances of a block are not known, one
// change stands for them all.
type Change struct {
	Old *eval.Instance
	// Addr is where moves take the object, and New the instance there, or nil.
	Addr addrs.Address
	New  *eval.Instance

	Action Action
	// Forces is why the object is replaced, or may be.
	Forces []Force
	// Vacancy is why it is deleted.
	Vacancy Vacancy
	// Origin is the change that this one only follows from, or nil.
	Origin *Change

	// Heir is the instance that stands for the object, if that is not New.
	Heir     *eval.Instance
	Evidence Evidence
	// Shift is set if the object is one of those that a shift displaces.
	Shift *Shift

	// Meant is set if a removed block names the object.
	Meant bool
	// Protected is set if prevent_destroy fails the plan.
	Protected bool
	// Stateful is set if the object is not kept, and holds data or an identity that others rely on.
	Stateful bool

	// edited are the arguments that differ, and renewed the attributes that an update
	// leaves unknown until it is applied.
	edited  []Force
	renewed []string
}

// A Force is a difference in one argument.
type Force struct {
	// Argument is the top-level name, and Path leads on to a nested argument.
	Argument, Path string
	// Was and Is may be nil for an argument that is not written.
	Was, Is *value.Value
	// In is the new instance that has the argument. With replace_triggered_by it is
	// the one that pulls the trigger.
	In      *eval.Instance
	Trigger bool
	// Doubt is why the effect of the difference is not certain, or zero.
	Doubt provider.Doubt
	// From is the instance whose attribute, not known until apply, is the difference.
	From *eval.Instance
	// Read is the data source that waits for From, if the value comes through one.
	Read *eval.Instance
}

// A Vacancy is the first step of an address that the new code does not declare.
type Vacancy struct {
	// Lost is the object itself, or the call around it that goes.
	Lost *eval.Instance
	// Block is the block that no longer has the key. It is nil if the block is gone.
	Block *eval.Expansion
	// Move is the moved block that leads there, or nil.
	Move *moves.Move
}

// IsSwitchedOff reports whether the block is still there, and has no instances.
func (v Vacancy) IsSwitchedOff() bool { return v.Block != nil && len(members(v.Block)) == 0 }

// Guard returns the unknown that decides whether the object exists at all.
func (c *Change) Guard() (value.Cause, bool) { return guardOf(c.Old.Expansion) }

// Certain reports whether a real plan is sure to hold this change, under this address.
func (c *Change) Certain() bool {
	_, guarded := c.Guard()
	return !guarded && c.Action != Unknown && !isCall(c.Old) && (c.New == nil || exists(c.New))
}

// IsUnclaimed reports whether the object is deleted, unasked, and no instance stands for it.
func (c *Change) IsUnclaimed() bool {
	return c.Action == Delete && !c.Meant && c.Heir == nil && c.Shift == nil
}

// Root returns the change at the start of the cascade that c is in.
func (c *Change) Root() *Change {
	for c.Origin != nil {
		c = c.Origin
	}
	return c
}

// A Plan is what new code does to one deployment.
type Plan struct {
	// Old and New are the root modules, as they were evaluated.
	Old, New *eval.Module
	// Changes has every deployed object, in source order. With [Options.Files] it may lack
	// some that are kept.
	Changes []*Change
	Shifts  []*Shift
	// Moves are the moved blocks that are missing.
	Moves  []*Move
	Doubts []*Doubt
	// Dormant is set if a block that has no instances with these inputs would need a move
	// with others: it is gone, repeats in another way, or is new and of a type that is deleted.
	Dormant bool
}

// errSpent is the failure of a comparison that is too much work.
var errSpent = fmt.Errorf("%w of %d evaluation steps, or of %d chained references, for a root module", scope.ErrLimit, eval.MaxRootSteps, maxChain)

// Options say what [Diff] cannot read from the two root modules.
type Options struct {
	// Moves are those of the new code.
	Moves *moves.Set
	// Library is set if the root module stands for callers that are not seen.
	Library bool
	// OnlyMoves is set if nothing but [Plan.Moves] is wanted. What keeps its address then counts as kept.
	OnlyMoves bool
	// Files, if given, are all that differ between the sides. What they cannot reach is then
	// kept without being evaluated.
	Files []string
	// Edited reports whether a file, or one below a directory, differs between the sides.
	Edited func(name string) bool
	// MayRead reports whether code that computes the name of a file may mean an edited one.
	MayRead func(code string) bool
}

// Diff plans the root module now against what the root module old has deployed. It
// evaluates fresh instances of both.
func Diff(old, now *eval.Module, opts Options) (*Plan, error) {
	old, now = asPlanned(old, now, opts.Library)
	c := compare(old, now, opts)
	p := &Plan{Old: old, New: now}
	for _, object := range c.objects {
		p.Changes = append(p.Changes, c.fate(object))
	}
	p.Shifts = c.shifts()
	c.relocate(p.Changes)
	for _, change := range p.Changes {
		c.trace(change)
	}
	p.Moves = c.missingMoves(p.Changes)
	if !opts.OnlyMoves {
		p.Doubts = c.doubts(p.Changes)
	}
	p.Dormant = slices.ContainsFunc(c.visited, func(m *match) bool {
		if m.now == nil {
			return len(members(m.old)) == 0
		}
		return m.now.Mode() != m.old.Mode() && (len(members(m.old)) == 0 || len(members(m.now)) == 0)
	}) || c.hasDormantHeirs(p.Changes)
	if c.spent() {
		return nil, errSpent // what was compared after that may have been paired on too little evidence
	}
	return p, nil
}
