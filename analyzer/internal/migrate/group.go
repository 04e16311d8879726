package migrate

import (
	"cmp"
	"errors"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A draft is the rewritten code as one root sees it.
type draft struct {
	*job
	keying *rekey.Keying
	after  *tree
}

// A migration is a group that has passed every check.
type migration struct {
	// after holds the rewrite and the moves of every root.
	after   *tree
	outcome Outcome
}

// migrateGroup takes the group of a job's block through every step, or says why it is declined.
func migrateGroup(j *job) (*migration, error) {
	if err := j.checkBlock(); err != nil {
		return nil, err
	}
	if err := j.findPeers(); err != nil {
		return nil, err
	}
	var frames []*scope.Frame
	for _, peer := range j.peers {
		if err := peer.enterDeployments(); err != nil {
			return nil, err
		}
		frames = append(frames, peer.before.framesOf(j.module.Dir)...)
	}
	keying, err := chooseKey(j.peers, frames, j.Key)
	if err != nil {
		return nil, err
	}
	// Keys are best changed where they are made, but a module that shows its keys
	// needs the old ones still.
	if callers := rekey.CallerLoops(j.group, frames); callers != nil {
		m, err := migrateWith(j, keying, callers)
		if _, manual := errors.AsType[*ManualError](err); err == nil || manual {
			return m, err
		}
	}
	return migrateWith(j, keying, nil)
}

// chooseKey gives the jobs their group, and returns the key that suits all their deployments.
func chooseKey(jobs []*job, frames []*scope.Frame, fields []string) (*rekey.Keying, error) {
	var instances []*eval.Module
	invented := false
	for _, j := range jobs {
		for _, dep := range j.deployments {
			instances, invented = append(instances, dep.instances...), invented || len(dep.standIns) > 0
		}
	}
	group, err := repeat.NewReader(jobs[0].module, instances).GroupOf(jobs[0].block)
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		j.group = group
	}
	if err := rekey.CheckPositional(group.Reader(), instances); err != nil {
		return nil, err
	}
	keying, err := rekey.Choose(group, instances, frames, fields, invented)
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		j.group = keying.Group
		err = cmp.Or(err, j.checkMembers())
	}
	return keying, err
}

// migrateWith rewrites the code, then places, moves and verifies the objects of each root.
func migrateWith(j *job, keying *rekey.Keying, callers []rekey.CallerLoop) (*migration, error) {
	unmoved, err := rewrite(j, keying, callers)
	if err != nil {
		return nil, err
	}
	m := &migration{outcome: Outcome{Key: keying.Describe()}}
	var edits []analyzer.Edit
	sets := make([]moveSet, len(j.peers))
	for i, peer := range j.peers {
		d, err := newDraft(peer, keying, unmoved)
		if err == nil {
			err = d.place()
		}
		if err == nil {
			sets[i], err = d.moves()
		}
		if err != nil {
			return nil, err
		}
		edits = append(edits, sets[i].edits...)
		m.outcome.Deployed, m.outcome.Moves = m.outcome.Deployed+sets[i].deployed, m.outcome.Moves+sets[i].blocks
	}
	if m.after, err = j.edit(unmoved, edits); err != nil {
		return nil, err
	}
	for i, peer := range j.peers {
		d, err := newDraft(peer, keying, m.after)
		if err != nil {
			return nil, err
		}
		rest, err := d.verify(sets[i].disagreement == "")
		if err != nil {
			return nil, err
		}
		m.outcome.Creates, m.outcome.Destroys = append(m.outcome.Creates, rest.creates...), append(m.outcome.Destroys, rest.destroys...)
	}
	return m, checkMovesSupported(j, sets, unmoved)
}

func newDraft(j *job, keying *rekey.Keying, rewritten *tree) (*draft, error) {
	after, err := rewritten.at(j.before.root().Dir)
	return &draft{j, keying, after}, err
}

// rewrite returns the job's tree with the new code, as yet without moves.
func rewrite(j *job, keying *rekey.Keying, callers []rekey.CallerLoop) (*tree, error) {
	t := j.before
	r, err := keying.Rewrite(callers)
	if err != nil {
		return nil, err
	}
	err = rekey.Apply([]*rekey.Rewrite{r}, func(edits []analyzer.Edit) (_ []*scope.Frame, err error) {
		if t, err = j.edit(t, edits); err != nil {
			return nil, err
		}
		return t.frames, nil
	})
	return t, err
}

// edit returns a tree with edits made, which may lie in the files of any peer.
func (j *job) edit(t *tree, edits []analyzer.Edit) (*tree, error) {
	if len(edits) == 0 {
		return t, nil
	}
	if err := j.checkShared(edits); err != nil {
		return nil, err
	}
	next, work, err := t.edited(edits)
	j.work += work
	for _, peer := range j.peers {
		if err == nil {
			_, err = next.at(peer.before.root().Dir)
		}
	}
	return next, err
}

// sharers returns the other blocks that read the group's collection and are not yet queued.
func (j *job) sharers() []target {
	var all []target
	for _, rep := range repeat.NewReader(j.module, nil).Kin(j.group.Reader()) {
		if rep.Reads && j.group.Member(rep.Block) == nil && !j.queued[j.id(rep.Block)] {
			j.queued[j.id(rep.Block)] = true
			all = append(all, target{address: j.paths(rep.Block)[0], optional: !j.wanted[j.id(rep.Block)]})
		}
	}
	return all
}
