package migrate

import (
	"cmp"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A group is the blocks that are migrated together or not at all.
type group struct {
	*run
	target target
	// own is their module in the run's root, and blocks the target's alone until more are known.
	own    *use
	blocks []*analyzer.Block
	// views has one for each root.
	views   []*view
	keying  *rekey.Keying
	rewrite *rekey.Rewrite
	// inCallers is set if the keys change in the loops that the module's callers pass.
	inCallers bool

	outcome Outcome
	// err is why it cannot be migrated.
	err error
}

// prepare evaluates the group's target at its site, chooses the key, and works out the edits.
func (g *group) prepare(at site) error {
	var frames []*scope.Frame
	for _, u := range at {
		v, err := g.newView(u, g.blocks[0])
		if err != nil {
			return err
		}
		g.views, frames = append(g.views, v), append(frames, u.frames...)
	}
	err := g.chooseKey(frames)
	if obstacle.Is(err, obstacle.Empty) && g.fillEmpty() {
		err = g.chooseKey(frames)
	}
	if err != nil {
		return g.blameStandIns(err)
	}
	// Keys are best changed where they are made.
	var callers []rekey.CallerLoop
	if !g.keysInModule[g.target.id] {
		callers = rekey.CallerLoops(g.keying.Group, frames)
	}
	g.inCallers = callers != nil
	g.rewrite, err = g.keying.Rewrite(callers)
	if err != nil {
		return g.blameStandIns(err)
	}
	return cmp.Or(g.checkSlotsStay(), g.checkShared(g.rewrite.Edits))
}

// checkSlotsStay declines to freeze the positions of elements that a data source gives. Those
// change without an edit, and each new one would fail the plan.
func (g *group) checkSlotsStay() error {
	for _, v := range g.views {
		for _, dep := range v.deployments {
			if len(g.keying.Slotted) > 0 && dep.hasState() && v.withoutData(dep, func(all *value.Value) bool { return all.Kind() == value.Unknown }) {
				return obstacle.New(obstacle.SlotsOfData, g.keying.Slotted[0], g.keying.Reader().Name())
			}
		}
	}
	return nil
}

// chooseKey finds the members, and the key that suits all their deployments.
func (g *group) chooseKey(frames []*scope.Frame) error {
	var instances []*eval.Module
	invented := false
	for _, v := range g.views {
		for _, dep := range v.deployments {
			instances, invented = append(instances, dep.instances...), invented || dep.madeUp()
		}
	}
	members, err := repeat.NewReader(g.own.module, instances).GroupOf(g.blocks[0])
	if err != nil {
		return err
	}
	g.blocks = members.Members()
	if err := rekey.CheckPositional(members.Reader(), instances); err != nil {
		return err
	}
	g.keying, err = rekey.Choose(members, instances, frames, g.Key, invented)
	if err != nil {
		return err
	}
	g.blocks = g.keying.Members()
	for _, v := range g.views {
		v.setGroup(g.keying.Group)
		err = cmp.Or(err, v.checkImports())
	}
	return cmp.Or(err, rekey.CheckReferrers(g.keying.Group))
}

// eachDraft takes a step in each root, with the code of a version.
func (g *group) eachDraft(after *tree, step func(*draft) error) error {
	for _, v := range g.views {
		if err := step(&draft{v, g.keying, after.trees[v.before.root().Dir]}); err != nil {
			return err
		}
	}
	return nil
}

func (g *group) markSettled(settled bool) {
	for _, b := range g.blocks {
		g.settled[idOf(g.own.module, b)] = settled
	}
}

func (g *group) addresses() []string {
	var all []string
	for _, b := range g.blocks {
		for _, path := range g.own.paths(b) {
			all = append(all, path.String())
		}
	}
	return all
}

// decline tells the user why the group is left as it is.
func (g *group) decline() {
	switch keyed := obstacle.Is(g.err, obstacle.Keyed); {
	case keyed && !g.target.named:
	case keyed:
		g.note("%s is keyed by name already", g.addresses()[0])
	case g.target.optional:
		g.note("%s reads the same collection and stays as it is: %v", g.addresses()[0], g.err)
	default:
		g.result.Outcomes = append(g.result.Outcomes, Outcome{Addresses: g.addresses(), Declined: g.err, rank: g.target.rank})
		g.adviseDeclaring()
	}
}

// queueSharers adds the other blocks that read the group's collection.
func (g *group) queueSharers() {
	for _, rep := range repeat.NewReader(g.own.module, nil).Kin(g.keying.Reader()) {
		if id := idOf(g.own.module, rep.Block); rep.Reads && !g.queued[id] {
			g.queued[id] = true
			g.sharers = append(g.sharers, target{address: g.own.paths(rep.Block)[0], id: id, rank: g.target.rank, optional: true})
		}
	}
}
