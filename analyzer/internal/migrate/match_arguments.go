package migrate

import (
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// matchByArguments finds, by their own arguments, the new keys of a member's deployed
// instances, and appends them to placed. An instance of a module instance that is
// gone is left out, since it is destroyed with that.
func (d *draft) matchByArguments(dep *deployment, rep *repeat.Repetition, deployed, placed []object, supply eval.Supply) ([]object, error) {
	if len(deployed) == 0 {
		return placed, nil
	}
	t := d.after
	if supply != nil && rep.Block.Type == "module" {
		t = t.withInstalled(dep.Deployment)
	}
	modules, err := d.evaluate(t, dep, supply)
	if err != nil {
		return nil, err
	}
	byModule := map[string][]object{}
	for _, o := range deployed {
		in := o.from[:len(o.from)-1].String()
		byModule[in] = append(byModule[in], o)
	}
	// A follower holds the id of its leader and often nothing of the element.
	inherited := map[string]addrs.Key{}
	for _, o := range placed {
		inherited[positionName(o.from)] = o.to.Last().Key
	}
	for _, m := range modules {
		own := byModule[m.Address.String()]
		if len(own) == 0 {
			continue
		}
		if err := d.matchExpansion(dep, rep, rep.Expand(m), own, inherited); err != nil {
			return nil, err
		}
		placed = append(placed, own...)
		delete(byModule, m.Address.String())
	}
	if left := slices.Sorted(maps.Keys(byModule)); len(left) > 0 && dep.madeUp() {
		return nil, obstacle.New(obstacle.CallUnplaced, left[0])
	}
	return placed, nil
}

// matchExpansion fills in where the deployed instances of one expansion go.
func (d *draft) matchExpansion(dep *deployment, rep *repeat.Repetition, x *eval.Expansion, deployed []object, inherited map[string]addrs.Key) error {
	objects := make([]plan.Stored, len(deployed))
	for i, o := range deployed {
		objects[i] = plan.Stored{Key: o.from.Last().Key, Facts: o.facts, Inherited: inherited[positionName(o.from)]}
	}
	matcher := plan.Matcher{
		Candidates: plan.NewCandidates(x), Parts: len(d.keying.Key), Join: rekey.Join, Trial: d.trial(dep, rep, x),
		MadeUp: dep.madeUp(), Plausible: dep.likeDefault,
	}
	keys, mismatch := matcher.Match(objects)
	if mismatch != nil {
		return mismatchObstacle(mismatch, deployed[mismatch.Object].deployed, x)
	}
	for i, key := range keys {
		deployed[i].to = deployed[i].from.WithKey(key)
	}
	return nil
}

func mismatchObstacle(mismatch *plan.Mismatch, addr addrs.Address, x *eval.Expansion) error {
	switch _, err := x.Module.Frame.Child(x.Block); {
	case mismatch.Reason == plan.Unrelated:
		return obstacle.New(obstacle.OtherElements, addr.WithKey(addrs.Key{}))
	case mismatch.Reason == plan.Respelled:
		return obstacle.New(obstacle.Respelled, addr, rekey.Quote(mismatch.Candidate))
	case x.Block.Type == "module" && err != nil:
		return obstacle.New(obstacle.CallUnmatched, addr, err)
	default:
		return obstacle.New(obstacle.Unmatched, addr)
	}
}

// positionName is the same for the instances of two blocks at one position.
func positionName(addr addrs.Address) string {
	return addr[:len(addr)-1].String() + " " + addr.Last().Key.Value().GoString()
}
