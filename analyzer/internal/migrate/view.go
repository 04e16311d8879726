package migrate

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// A lens evaluates the versions of one root as some blocks need it: with their switches on.
type lens struct {
	*run
	before *tree
	// members are the blocks in before, and calls the addresses of those that are module calls.
	members     []*analyzer.Block
	memberCalls []addrs.Address
	// switches holds those of the members in each of switched.
	switches repeat.Switches
	switched []*tree
}

// A view is one group as one root sees it before the rewrite.
type view struct {
	lens
	*use
	block *analyzer.Block
	// deployments are those of the root's candidates that bear on the block.
	deployments []*deployment
	// group is nil until a key has been chosen.
	group repeat.Group
}

// newView evaluates a block in each deployment of a root.
func (r *run) newView(u *use, b *analyzer.Block) (*view, error) {
	v := &view{lens: lens{run: r, before: u.root, members: []*analyzer.Block{b}}, use: u, block: b}
	if g, err := repeat.NewReader(u.module, nil).GroupOf(b); err == nil {
		v.members = g.Members()
	}
	for _, candidate := range u.candidates {
		dep := &candidate
		switch bears, err := v.enter(dep); {
		case err != nil:
			return nil, v.blame(dep, err)
		case bears:
			v.deployments = append(v.deployments, dep)
		}
	}
	return v, nil
}

func (v *view) setGroup(g repeat.Group) {
	v.group, v.memberCalls = g, nil
	for _, rep := range g {
		if rep.Block.Type == "module" {
			v.memberCalls = append(v.memberCalls, v.paths(rep.Block)...)
		}
	}
}

// evaluate returns the instances of the view's module in a tree.
func (v *view) evaluate(t *tree, dep *deployment, supply eval.Supply) ([]*eval.Module, error) {
	return v.instancesBelow(v.switchedOn(t, dep, supply))
}

// switchedOn evaluates a tree with the members' switches on. Another deployment may have one on
// that these have off, so the moves are written for that.
func (l *lens) switchedOn(t *tree, dep *deployment, supply eval.Supply) *eval.Module {
	l.addSwitches(l.before)
	root := t.evaluate(dep, supply)
	if l.switches.Any() {
		root = root.With(l.switches.On(root))
	}
	return l.charged(root)
}

// addSwitches takes in those that the members have in a tree. The conditions that a rewrite writes
// follow from these, and are not to be turned off apart from them.
func (l *lens) addSwitches(t *tree) {
	if slices.Contains(l.switched, t) {
		return
	}
	l.switched = append(l.switched, t)
	for _, member := range l.members {
		for _, from := range l.before.originsIn(t).blocks[member] {
			if repeat.RepeatsObjects(from.block) {
				l.switches.Add(from.frame, from.block)
			}
		}
	}
}

// actual evaluates a tree with the switches as a deployment has them.
func (l *lens) actual(t *tree, dep *deployment) *eval.Module {
	return l.charged(t.evaluate(dep, l.data(t, dep)))
}

// data returns the results of data sources for evaluating a tree in a deployment, or nil.
func (l *lens) data(t *tree, dep *deployment) eval.Supply {
	if state, ok := dep.evidence.(*stateFile); ok {
		return state.data(l, t, dep)
	}
	return nil
}
