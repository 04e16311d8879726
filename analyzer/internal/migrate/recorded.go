package migrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// MaxObjects bounds the objects in a state that one block stands for.
const MaxObjects = 20_000

// recorded is a deployment that is known as a state.
type recorded []state.Instance

func (recorded) explain(err error) error {
	if e, ok := errors.AsType[*obstacle.Obstacle](err); ok && e.Code == obstacle.DataSource {
		return obstacle.New(obstacle.DataSourceUnread, e.Operands...)
	}
	return err
}

// data supplies today's collections. They say which keys there will be, and never
// which position an element has: a refresh changes them and not the instances.
func (all recorded) data(j *job, t *tree, env environment) eval.Supply {
	results := map[string]state.Instance{}
	for _, instance := range all {
		if strings.HasPrefix(instance.Address.Last().Type, "data.") {
			results[t.moves.Apply(instance.Address).String()] = instance
		}
	}
	plain := deferral{root: j.root(t, env.inputs, nil), known: map[string]bool{}}
	return func(addr addrs.Address, attr string) *value.Value {
		result, found := results[addr.String()]
		switch {
		case !found && !j.standIns[addr.String()], j.insideMember(addr), plain.deferred(addr):
			return nil
		case found:
			return result.Attrs().Get(attr)
		default:
			return standIn(attr)
		}
	}
}

// standIn makes up a list for a plural attribute, so that a rewrite can be checked.
func standIn(attr string) *value.Value {
	if !strings.HasSuffix(attr, "s") {
		return nil
	}
	return value.NewList(cty.String, []*value.Value{value.Str(attr + "-b"), value.Str(attr + "-c"), value.Str(attr + "-a")})
}

// insideMember reports whether an address is in a module call that is being
// migrated, and so differs between the trees.
func (j *job) insideMember(addr addrs.Address) bool {
	return slices.ContainsFunc(j.group, func(rep *repeat.Repetition) bool {
		return slices.ContainsFunc(j.paths(rep.Block), addr.Block().HasPrefix)
	})
}

// A deferral finds the data sources that a plan from an empty state cannot read.
type deferral struct {
	root  *eval.Module
	known map[string]bool
}

func (d deferral) deferred(addr addrs.Address) bool {
	name := addr.String()
	if _, seen := d.known[name]; !seen {
		d.known[name] = false // which ends a cycle
		d.known[name] = d.find(addr)
	}
	return d.known[name]
}

func (d deferral) find(addr addrs.Address) bool {
	var instance *eval.Instance
	for _, step := range addr {
		m := d.root
		if instance != nil {
			if m, _ = instance.Child(); m == nil {
				return true
			}
		}
		b := moves.Block(m.Frame.Module, step)
		if b == nil || b.Attr("depends_on") != nil {
			return true
		}
		x := m.Expand(b)
		instance = x.Trial(nil, nil)
		if i, found := slices.BinarySearchFunc(x.Instances, step.Key, func(in *eval.Instance, key addrs.Key) int { return in.Key.Compare(key) }); found {
			instance = x.Instances[i]
		}
	}
	for _, arg := range instance.Arguments() {
		for _, cause := range arg.Value.Causes() {
			other, _ := addrs.Parse(cause.Name)
			if cause.Reason == value.Computed || cause.Reason == value.Data && other != nil && d.deferred(other) {
				return true
			}
		}
	}
	return false
}

func (all recorded) place(j *job, w *world) ([]placement, error) {
	if w != j.worlds[0] {
		return j.presume(w)
	}
	// By where the written moves lead, and then by where ours do.
	objects := make(map[string]state.Instance, len(all))
	found := map[*repeat.Repetition][]placement{}
	familiar := false
	for _, instance := range all {
		from := j.before.moves.Apply(instance.Address)
		objects[from.String()] = instance
		_, b := j.before.find(from.Block()[:1])
		familiar = familiar || b != nil
		for _, rep := range j.group {
			for _, path := range j.paths(rep.Block) {
				if from.Block().HasPrefix(path) {
					found[rep] = j.appendObject(found[rep], instance, from, len(path))
				}
			}
			if len(found[rep]) > MaxObjects {
				return nil, fmt.Errorf("the state is past the limit of %d objects for one block", MaxObjects)
			}
		}
	}
	j.work += stepsPerObject * len(all)
	if !familiar {
		return nil, errors.New("the state holds nothing of this module, so it may be that of another root or workspace")
	}

	data := all.data(j, j.after, w.environment)
	supply := func(addr addrs.Address, attr string) *value.Value {
		if instance, ok := objects[addr.String()]; ok {
			return instance.Attrs().Get(attr)
		}
		return data(addr, attr)
	}
	var placed []placement
	for _, rep := range j.group {
		earlier := len(placed)
		var err error
		if placed, err = j.recognise(w, rep, mergeObjects(found[rep]), placed, supply); err != nil {
			return nil, fmt.Errorf("in the state, %w", err)
		}
		for _, p := range placed[earlier:] {
			if instance, ok := objects[p.from.String()]; ok {
				objects[p.to.String()] = instance
			}
		}
	}
	return placed, nil
}

// appendObject adds the member's instance that is or holds an object. The first n
// steps of from are its address.
func (j *job) appendObject(list []placement, object state.Instance, from addrs.Address, n int) []placement {
	p := placement{deployed: object.Address, from: from[:n], facts: facts{}}
	if n < len(from) {
		p.deployed = p.from
		if kept := len(object.Address) - len(from[n:]); kept > 0 && j.before.moves.Apply(object.Address[:kept]).Equal(p.from) {
			p.deployed = object.Address[:kept]
		}
	}
	if !strings.HasPrefix(from.Last().Type, "data.") {
		p.facts.add(from[n:].String(), object.Attrs())
	}
	return append(list, p)
}

// mergeObjects makes one placement of those for the objects in one module instance.
func mergeObjects(list []placement) []placement {
	slices.SortStableFunc(list, func(a, b placement) int { return a.from.Compare(b.from) })
	var merged []placement
	for _, p := range list {
		if n := len(merged) - 1; n >= 0 && merged[n].from.Equal(p.from) {
			maps.Copy(merged[n].facts, p.facts)
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}

// presume returns the placements of an environment whose state was not given. One
// that has the very elements of the given one is taken to be deployed like it.
func (j *job) presume(w *world) ([]placement, error) {
	plain, err := j.evaluate(j.before, w.inputs, nil)
	for _, m := range plain {
		if _, err = j.keying.KeysIn(j.group.Reader(), m); err != nil {
			break
		}
	}
	if err != nil {
		w.unseen = true // a data source gives it elements of its own
		return nil, nil //nolint:nilerr // that is a disagreement, which comes with the commands to settle it
	}
	own, err := j.asWritten(w)
	if err != nil {
		return nil, err
	}
	given, err := j.asWritten(j.worlds[0])
	if err != nil || slices.EqualFunc(own, given, func(a, b placement) bool { return a.from.Equal(b.from) && a.to.Equal(b.to) }) {
		return j.worlds[0].placements, err
	}
	seen := map[string]bool{}
	for _, p := range j.worlds[0].placements {
		seen[p.from.String()] = true
	}
	w.unseen = slices.ContainsFunc(own, func(p placement) bool { return !seen[p.from.String()] })
	return own, nil
}

// asWritten returns where the instances would go if the work tree were deployed.
func (j *job) asWritten(w *world) ([]placement, error) {
	var placed []placement
	for _, m := range w.instances {
		for _, rep := range j.group {
			keys, err := j.keying.KeysIn(rep, m)
			if err != nil {
				return nil, err
			}
			for _, instance := range m.Expand(rep.Block).Instances {
				placed = append(placed, placement{deployed: instance.Address, from: instance.Address, to: instance.Address.WithKey(keys[instance.Key])})
			}
		}
	}
	return placed, nil
}
