package plan

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A comparison follows the instances of one root module from the base revision to
// the work tree. Blocks are matched on demand, since the elements of one may be
// the instances of another.
type comparison struct {
	Options
	before, after *side
	moves         *moves.Set
	reach         *reach
	matches       map[*eval.Expansion]*match // by the old expansion
	displaced     map[*eval.Instance]bool
	addresses     map[*eval.Instance]addrs.Address
	// deployed identifies old values as a plan will see them.
	deployed *value.Identifier
	depth    int
	// visited are the matches of every resource and call, in source order.
	visited []*match
	// objects are the old resources, and the calls that cannot be looked into.
	objects []*eval.Instance

	// byAddress compares values as a plan does, and byElement as if each object
	// followed its element.
	byAddress, byElement *differ
	changes              map[*eval.Instance]*Change
	arrived              map[*eval.Instance]*eval.Instance
	// bequests holds the deleted object that each heir stands for.
	bequests  map[*eval.Instance]*Change
	renewals  map[*value.Value]renewal
	deferrals map[*eval.Instance]renewal
	blind     map[*value.Value]bool
}

// A match pairs the old instances of a block with its new ones.
type match struct {
	// now is nil if the block is gone.
	old, now *eval.Expansion
	// partner holds the new instance that stands for the same element as an old one.
	partner map[*eval.Instance]*eval.Instance
	// was and is describe the instances, where they had to be told apart.
	was, is *table
	// origin, once it is known, is the match at which the displacement starts.
	origin *match
	// spread is set for replicas that are dealt out over a list which has changed.
	spread bool
	// tied is set if an element may as well have moved as have been replaced.
	tied bool
}

func compare(old, now *eval.Module, opts Options) *comparison {
	c := &comparison{
		Options: opts, before: newSide(old), after: newSide(now), reach: newReach(old, now, opts.Files),
		matches: map[*eval.Expansion]*match{}, displaced: map[*eval.Instance]bool{},
		addresses: map[*eval.Instance]addrs.Address{}, changes: map[*eval.Instance]*Change{},
		bequests: map[*eval.Instance]*Change{}, renewals: map[*value.Value]renewal{},
		deferrals: map[*eval.Instance]renewal{}, blind: map[*value.Value]bool{},
	}
	c.before.placed = value.Identifier{Rename: c.follow}
	c.before.unplaced = value.Identifier{Rename: c.follow, Unplaced: true}
	c.deployed = &value.Identifier{Rename: c.objectOf}
	own := func(i *eval.Instance) string { return i.Address.String() }
	c.byAddress = c.newDiffer(c.plannedName, own)
	c.byElement = c.newDiffer(func(i *eval.Instance) string { return c.follow(own(i)) }, own)
	old.Spend(chainCost(opts.Moves))
	if c.reach != nil && c.keepsAddresses(old, now) {
		c.before.skipped = c.reach
	}
	c.before.walk(old, func(i *eval.Instance) { c.objects = append(c.objects, i) })
	c.moves = opts.Moves.Among(c.deployedAddresses())
	c.visit(old)
	return c
}

// keepsAddresses reports whether each object that the change reaches stays where it is. Only
// then do the other objects not matter, as ones that occupy an address or might be an heir.
func (c *comparison) keepsAddresses(old, now *eval.Module) bool {
	for _, block := range old.Frame.Module.Blocks {
		if !block.HoldsObjects() || c.reach.spares(old, block) {
			continue
		}
		was, is := c.before.expand(old, block), c.after.named(now, addrs.StepOf(block, addrs.Key{}))
		if is == nil || was.Mode() != is.Mode() {
			return false
		}
		for _, i := range members(was) {
			same := c.after.member(is, i.Key)
			if same == nil || c.Moves.Last(i.Address) != nil || !old.Spend(1) || (childOf(i) == nil) != (childOf(same) == nil) {
				return false
			}
			if childOf(i) != nil && !c.keepsAddresses(childOf(i), childOf(same)) {
				return false
			}
		}
	}
	return true
}

func (c *comparison) deployedAddresses() []addrs.Address {
	all := make([]addrs.Address, len(c.objects))
	for n, old := range c.objects {
		all[n] = old.Address
	}
	return all
}

// plannedName gives the name of the instance that takes over an old one's object.
func (c *comparison) plannedName(old *eval.Instance) string {
	if now := c.after.instanceAt(c.planned(old)); now != nil {
		return now.Address.String()
	}
	return "gone " + old.Address.String()
}

// chainCost allows for every move that continues another being made for each of them.
func chainCost(moved *moves.Set) int {
	ends := make(map[string]bool, len(moved.Moves))
	for _, m := range moved.Moves {
		ends[slices.Concat(m.In, m.To).String()] = true
	}
	chained := 0
	for _, m := range moved.Moves {
		if ends[slices.Concat(m.In, m.From).String()] && chained < eval.MaxInstances {
			chained++
		}
	}
	return chained * chained
}

func (c *comparison) visit(m *eval.Module) {
	for _, block := range m.Frame.Module.Blocks {
		if !block.HoldsObjects() || c.spent() || c.before.skipped.spares(m, block) {
			continue
		}
		x := c.before.expand(m, block)
		c.visited = append(c.visited, c.match(x))
		for _, i := range members(x) {
			if child := childOf(i); child != nil {
				c.visit(child)
			}
		}
	}
}

// planned returns the address at which a plan looks for an old instance's object.
func (c *comparison) planned(old *eval.Instance) addrs.Address {
	to, ok := c.addresses[old]
	if !ok {
		to = c.moves.Apply(old.Address)
		c.addresses[old] = to
	}
	return to
}

// maxChain bounds a chain of blocks whose instances refer to one another.
const maxChain = 5000

// nested does work that may follow references to other instances. Past maxChain it
// ends the comparison instead.
func (c *comparison) nested(work func()) {
	if c.depth == maxChain {
		c.before.root.Spend(eval.MaxRootSteps)
	}
	if !c.spent() {
		c.depth++
		work()
		c.depth--
	}
}

func (c *comparison) spent() bool { return c.before.root.Spent() || c.after.root.Spent() }

func (c *comparison) match(old *eval.Expansion) *match {
	m := c.matches[old]
	if m == nil {
		m = &match{old: old, partner: map[*eval.Instance]*eval.Instance{}}
		c.matches[old] = m // first, so that a cycle of references ends
		c.nested(func() {
			m.now = c.successor(old)
			if m.now != nil && c.before.root.Spend(20*len(old.Instances)+20) {
				c.pair(m)
			}
		})
	}
	return m
}

func (c *comparison) partner(old *eval.Instance) *eval.Instance {
	return c.match(old.Expansion).partner[old]
}

// successor returns what has become of a block: its namesake in the module instance
// that stands for the same element, or else the block that moved blocks lead to.
func (c *comparison) successor(old *eval.Expansion) *eval.Expansion {
	home := c.after.root
	if call := old.Module.Call; call != nil {
		home = childOf(c.partner(call))
	}
	if same := c.after.named(home, addrs.StepOf(old.Block, addrs.Key{})); same != nil {
		return same
	}
	addresses := []addrs.Address{old.Module.Address.Child(addrs.StepOf(old.Block, addrs.Key{}))}
	for _, i := range members(old) {
		addresses = append(addresses, i.Address)
	}
	parent := c.moves.Apply(old.Module.Address)
	for _, addr := range addresses {
		switch to := c.moves.Apply(addr); {
		case !to[:len(to)-1].Equal(parent):
			return c.after.expansionAt(to)
		case !to.Block().Equal(parent.Child(addr.Last()).Block()):
			return c.after.named(home, to.Last())
		}
	}
	return nil
}

// follow gives the name of an old instance's partner. Through it, an old reference
// and a new one are equal when they lead to the same element.
func (c *comparison) follow(name string) string {
	old := c.before.root.Instance(name)
	if old == nil {
		return name
	}
	if now := c.partner(old); now != nil {
		return now.Address.String()
	}
	return "gone " + name
}

// objectOf gives the name that an old instance's object has in the plan, or one that
// nothing has if the plan changes the object.
func (c *comparison) objectOf(name string) string {
	switch old := c.before.root.Instance(name); {
	case old == nil:
		return name
	case c.partner(old) == nil || c.isDisplaced(old):
		return "changed " + name
	default:
		return c.planned(old).String()
	}
}

// isDisplaced reports whether the element of an old instance has another address
// now, and the plan therefore changes or destroys the deployed object.
func (c *comparison) isDisplaced(old *eval.Instance) bool {
	displaced, ok := c.displaced[old]
	if !ok {
		c.displaced[old] = false // ends a cycle of references
		c.nested(func() { displaced = c.leaves(old) && c.isDisturbed(old) })
		c.displaced[old] = displaced
	}
	return displaced
}

// leaves reports whether the element of an old instance is no longer where a plan
// will look for its object.
func (c *comparison) leaves(old *eval.Instance) bool {
	now := c.partner(old)
	return now != nil && now != c.after.instanceAt(c.planned(old))
}

// isDisturbed is false if the instance that takes over an object gives it the very
// same arguments, so that the plan leaves it alone.
func (c *comparison) isDisturbed(old *eval.Instance) bool {
	heir := c.after.instanceAt(c.planned(old))
	if heir == nil {
		return true
	}
	return !slices.EqualFunc(c.before.argumentsOf(old), c.after.argumentsOf(heir), func(a, b eval.Argument) bool {
		return a.Path == b.Path && c.deployed.ID(a.Value) == c.after.placed.ID(b.Value)
	})
}
