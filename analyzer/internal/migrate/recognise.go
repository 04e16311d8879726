package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// recognise finds, by their own arguments, the new keys of a member's deployed
// instances, and appends them to placed. An instance of a module instance that is
// gone is left out, since it is destroyed with that.
func (j *job) recognise(w *world, rep *repeat.Repetition, deployed, placed []placement, supply eval.Supply) ([]placement, error) {
	if len(deployed) == 0 {
		return placed, nil
	}
	t := j.after
	if supply != nil && rep.Block.Type == "module" {
		t = &tree{frames: scope.NewFrames(t.root(), nil, w.Locator())}
	}
	modules, err := j.evaluate(t, w, supply)
	if err != nil {
		return nil, err
	}
	byModule := map[string][]placement{}
	for _, p := range deployed {
		in := p.from[:len(p.from)-1].String()
		byModule[in] = append(byModule[in], p)
	}
	// A follower holds the id of its leader and often nothing of the element.
	inherited := map[string]addrs.Key{}
	for _, p := range placed {
		inherited[positionName(p.from)] = p.to.Last().Key
	}
	for _, m := range modules {
		own := byModule[m.Address.String()]
		if len(own) == 0 {
			continue
		}
		if err := j.recogniseIn(w, rep, rep.Expand(m), own, inherited); err != nil {
			return nil, err
		}
		placed = append(placed, own...)
		delete(byModule, m.Address.String())
	}
	if left := slices.Sorted(maps.Keys(byModule)); len(left) > 0 && len(w.standIns) > 0 {
		return nil, fmt.Errorf("nothing tells whether %s is still in the configuration", left[0])
	}
	return placed, nil
}

// recogniseIn fills in where the deployed instances of one expansion go.
func (j *job) recogniseIn(w *world, rep *repeat.Repetition, x *eval.Expansion, deployed []placement, inherited map[string]addrs.Key) error {
	r := j.newRecogniser(rep, x)
	r.madeUp = len(w.standIns) > 0
	unclaimed := maps.Clone(r.facts)
	var strangers []placement
	for i, p := range deployed {
		key, ok := r.keyOf(p.facts)
		if !ok {
			key, ok = inherited[positionName(p.from)]
		}
		// An instance that is like several elements is no stranger.
		if !ok && len(r.like(p.facts, r.telling)) > 0 {
			return unrecognised(p, x)
		}
		if !ok {
			key, strangers = p.from.Last().Key, append(strangers, p)
		}
		deployed[i].to = p.from.WithKey(key)
		if ok {
			delete(unclaimed, key)
		}
	}
	// Once every element has its object, one that is left over was removed whatever
	// it stood for, and is destroyed where it is.
	if len(strangers) > 0 && (len(unclaimed) > 0 || len(r.facts) == 0 || len(w.standIns) > 0) {
		return unrecognised(strangers[0], x)
	}
	// A default of which the state bears out some elements may well be the real list.
	if len(w.standIns) > 0 && (!w.likeDefault || len(unclaimed) == len(r.facts)) {
		return nil
	}
	return r.checkRemoved(deployed, unclaimed)
}

func unrecognised(p placement, x *eval.Expansion) error {
	why := "no argument holds its key unchanged, and it is not exactly like any one element"
	if _, err := x.Module.Frame.Child(x.Block); x.Block.Type == "module" && err != nil {
		why = err.Error()
	}
	return fmt.Errorf("nothing tells which element %s stands for: %s", p.deployed, why)
}

// positionName is the same for the instances of two blocks at one position.
func positionName(addr addrs.Address) string {
	return addr[:len(addr)-1].String() + " " + addr.Last().Key.Value().GoString()
}
