package migrate

import (
	"cmp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// verify is the safety net. It evaluates the rewritten tree from its text and
// confirms, in every world, that each value is as it was and that each deployed
// object stays with its element.
func (j *job) verify() error {
	if err := j.keying.CheckCycles(j.before.frames, j.after.frames); err != nil {
		return err
	}
	for _, w := range slices.Backward(j.worlds) {
		if j.spent() {
			return errSpent
		}
		if err := j.verifyIn(w); err != nil {
			return j.blame(w, err)
		}
	}
	j.outcome.Key = j.keying.Describe()
	return nil
}

// verifyIn compares the trees with the switches on, and as the world has them if that
// is known.
func (j *job) verifyIn(w *world) error {
	old, now := j.actual(j.before, w), j.actual(j.after, w)
	on := j.switches.On(old)
	before, errBefore := j.instancesBelow(j.charged(old.With(on)))
	after, errAfter := j.instancesBelow(j.charged(now.With(on)))
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return err
	}
	if err := j.keying.Verify(before, after); err != nil {
		return err
	}
	if before, err := j.instancesBelow(old); err == nil && j.switches.Any() && j.group.Known(before) {
		after, err := j.instancesBelow(now)
		if err = cmp.Or(err, j.keying.Verify(before, after)); err != nil {
			return err
		}
	}
	return j.verifyObjects(w, after, now)
}

// verifyObjects follows each deployed object through the moved blocks as written.
func (j *job) verifyObjects(w *world, after []*eval.Module, actual *eval.Module) error {
	for _, p := range w.placements {
		if j.manual == "" && !p.off && !j.after.moves.Apply(p.deployed).Equal(p.to) {
			return obstacle.New(obstacle.MoveChains, p.deployed, p.to)
		}
	}
	j.outcome.Creates, j.outcome.Destroys = nil, nil
	written, err := j.asWritten(w)
	if err != nil {
		return err
	}
	placements, stated := byBlock(w.placements), byBlock(written)
	for _, m := range after {
		for _, rep := range j.group {
			x, block := rep.Expand(m), m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()
			if len(j.keying.Slotted) > 0 {
				if err := checkSlots(placements[block], stated[block]); err != nil {
					return err
				}
			}
			if err := j.checkVacated(x, placements[block]); err != nil {
				return err
			}
			if on, known := repeat.Exists(x.Block, m, actual); (len(w.standIns) > 0 && !w.likeDefault) || (known && !on) {
				continue // the elements are made up, or have no objects here
			}
			r := plan.NewCandidates(x)
			if len(w.standIns) == 0 {
				if err := j.checkKept(r, x, placements[block]); err != nil {
					return err
				}
			}
			if rep.Reads {
				if err := checkEdited(r, placements[block], stated[block]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkVacated declines a move that starts at an address which is still in use.
func (j *job) checkVacated(x *eval.Expansion, placed []placement) error {
	used := map[addrs.Key]bool{}
	for _, instance := range x.Instances {
		used[instance.Key] = true
		if !j.after.moves.Apply(instance.Address).Equal(instance.Address) {
			return obstacle.New(obstacle.MoveFromNewKey, instance.Address)
		}
	}
	for _, p := range placed {
		if used[p.from.Last().Key] && !p.from.Equal(p.to) {
			return obstacle.New(obstacle.OldKeyReused, p.from)
		}
	}
	return nil
}

// checkKept declines if a deployed object is exactly what one instance needs and is
// given to another, or destroyed. It goes by arguments alone, never by keys.
func (j *job) checkKept(r *plan.Candidates, x *eval.Expansion, placed []placement) error {
	fits := func(p placement) bool { return slices.Contains(r.Like(p.facts), p.to.Last().Key) }
	filled, satisfied := map[addrs.Key]bool{}, map[addrs.Key]bool{}
	for _, p := range placed {
		filled[p.to.Last().Key], satisfied[p.to.Last().Key] = true, fits(p)
	}
	for _, p := range placed {
		if r.Facts[p.to.Last().Key] == nil {
			j.outcome.Destroys = append(j.outcome.Destroys, p.to.String())
		}
		// One that stays and only came to resemble another was edited.
		if kept := r.Facts[p.to.Last().Key] != nil; satisfied[p.to.Last().Key] || kept && len(r.Like(p.facts)) > 1 {
			continue
		}
		for _, key := range r.Like(p.facts) {
			if !satisfied[key] {
				return obstacle.New(obstacle.Ambiguous,
					p.deployed, p.to.WithKey(key), rekey.Quote(p.to.Last().Key))
			}
		}
	}
	for _, instance := range x.Instances {
		if !filled[instance.Key] {
			j.outcome.Creates = append(j.outcome.Creates, instance.Address.String())
		}
	}
	return nil
}
