package migrate

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
)

// verify is the safety net. It evaluates the rewritten tree from its text and
// confirms, in every world, that each value is as it was and that each deployed
// object stays with its element.
func (j *job) verify() error {
	for _, w := range slices.Backward(j.worlds) {
		if j.spent() {
			return errSpent
		}
		before, err := j.evaluate(j.before, w.inputs, j.deployment.data(j, j.before, w.environment))
		if err != nil {
			return w.blame(err)
		}
		after, err := j.evaluate(j.after, w.inputs, j.deployment.data(j, j.after, w.environment))
		if err == nil {
			err = j.keying.Verify(before, after)
		}
		if err == nil {
			err = j.verifyObjects(w, after)
		}
		if err != nil {
			return w.blame(err)
		}
	}
	j.outcome.Key = j.keying.Describe()
	return nil
}

// verifyObjects follows each deployed object through the moved blocks as written.
func (j *job) verifyObjects(w *world, after []*eval.Module) error {
	byBlock := map[string][]placement{}
	for _, p := range w.placements {
		if j.manual == "" && !j.after.moves.Apply(p.deployed).Equal(p.to) {
			return obstacle.New(obstacle.MoveChains, p.deployed, p.to)
		}
		block := p.to.WithKey(addrs.Key{}).String()
		byBlock[block] = append(byBlock[block], p)
	}
	j.outcome.Creates, j.outcome.Destroys = nil, nil
	if err := j.checkEdited(w); err != nil {
		return err
	}
	for _, m := range after {
		for _, rep := range j.group {
			x := rep.Expand(m)
			placed := byBlock[m.Address.Child(addrs.StepOf(rep.Block, addrs.Key{})).String()]
			if err := j.checkVacated(x, placed); err != nil {
				return err
			}
			if len(j.standIns) > 0 {
				continue // the elements are made up
			}
			if err := j.checkKept(x, placed); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkEdited declines where a field that we chose for the key seems to have been
// edited: its position would have updated the object, and the key would destroy it.
func (j *job) checkEdited(w *world) error {
	if !j.keying.Guessed {
		return nil
	}
	written, err := j.asWritten(w)
	now, wanted, deployed := map[string]addrs.Address{}, map[string]bool{}, map[string]bool{}
	for _, p := range written {
		now[p.from.String()], wanted[p.to.String()] = p.to, true
	}
	for _, p := range w.placements {
		deployed[p.to.String()] = true
	}
	for _, p := range w.placements {
		if next := now[p.from.String()]; next != nil && !wanted[p.to.String()] && !deployed[next.String()] {
			return obstacle.New(obstacle.KeyEdited,
				p.deployed, rekey.Quote(p.to.Last().Key), rekey.Quote(next.Last().Key))
		}
	}
	return err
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
func (j *job) checkKept(x *eval.Expansion, placed []placement) error {
	r := newRoster(x)
	fits := func(p placement) bool { return slices.Contains(r.like(p.facts, r.telling), p.to.Last().Key) }
	filled, satisfied := map[addrs.Key]bool{}, map[addrs.Key]bool{}
	for _, p := range placed {
		filled[p.to.Last().Key], satisfied[p.to.Last().Key] = true, fits(p)
	}
	for _, p := range placed {
		if r.facts[p.to.Last().Key] == nil {
			j.outcome.Destroys = append(j.outcome.Destroys, p.to.String())
		}
		// One that stays and only came to resemble another was edited.
		if kept := r.facts[p.to.Last().Key] != nil; satisfied[p.to.Last().Key] || kept && len(r.like(p.facts, r.telling)) > 1 {
			continue
		}
		for _, key := range r.like(p.facts, r.telling) {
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
