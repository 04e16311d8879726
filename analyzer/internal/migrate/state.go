package migrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxObjects bounds the objects in a state that one block stands for.
const maxObjects = 20_000

// A stateFile is the evidence of a state.
type stateFile struct {
	file      string
	instances []state.Instance
	// err is why a local state cannot be read.
	err error
}

func (*stateFile) explain(err error) error {
	if e, ok := errors.AsType[*obstacle.Obstacle](err); ok && e.Code == obstacle.DataSource {
		return obstacle.New(obstacle.DataSourceUnread, e.Operands...)
	}
	return err
}

// stored is a state's instances, by where the written moves of a tree take them.
type stored struct {
	byAddress map[string]state.Instance
	// byBlock lists each under its block, and under each call around it.
	byBlock map[string][]movedInstance
	// familiar is set if the tree has a block for one of them.
	familiar bool
}

type movedInstance struct {
	state.Instance
	from addrs.Address
}

func (all *stateFile) in(t *tree) *stored {
	if t.stored[all] != nil {
		return t.stored[all]
	}
	s := &stored{byAddress: map[string]state.Instance{}, byBlock: map[string][]movedInstance{}}
	for _, instance := range all.instances {
		from := t.moves.Apply(instance.Address)
		s.byAddress[from.String()] = instance
		for n := range from {
			block := from[:n+1].Block().String()
			s.byBlock[block] = append(s.byBlock[block], movedInstance{instance, from})
		}
		s.familiar = s.familiar || moves.Block(t.root(), from[0]) != nil
	}
	t.stored[all] = s
	return s
}

// data supplies today's collections. They say which keys there will be, and never
// which position an element has: a refresh changes them and not the instances.
func (all *stateFile) data(l *lens, t *tree, dep *deployment) eval.Supply {
	results := all.in(t).byAddress
	plain := deferral{root: l.switchedOn(t, dep, nil), known: map[string]bool{}}
	return func(addr addrs.Address, attr string) *value.Value {
		result, found := results[addr.String()]
		_, madeUp := dep.standIns[addr.String()]
		switch {
		case !strings.HasPrefix(addr.Last().Type, "data."), !found && !madeUp:
			return nil
		case slices.ContainsFunc(l.memberCalls, addr.Block().HasPrefix): // its address differs between the trees
			return nil
		case plain.deferred(addr) && !slices.Contains(dep.awaited, addr.String()):
			return nil
		case found:
			return result.Attrs().Get(attr)
		default:
			return madeUpAttribute(attr)
		}
	}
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
			m, _ = instance.Child()
			if m == nil {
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
			if cause.Reason == value.Computed || (cause.Reason == value.Data && other != nil && d.deferred(other)) {
				return true
			}
		}
	}
	return false
}

// objects returns the instances of each member that the state holds, in order.
func (all *stateFile) objects(v *view) (map[*repeat.Repetition][]object, error) {
	found := map[*repeat.Repetition][]object{}
	for _, rep := range v.group {
		var list []object
		for _, path := range v.paths(rep.Block) {
			for _, instance := range all.in(v.before).byBlock[path.String()] {
				list = v.appendObject(list, instance.Instance, instance.from, len(path))
			}
		}
		v.work += stepsPerObject * len(list)
		if len(list) > maxObjects {
			return nil, obstacle.New(obstacle.TooManyObjects, maxObjects)
		}
		if len(list) > 0 {
			found[rep] = mergeObjects(list)
		}
	}
	return found, nil
}

func (all *stateFile) place(d *draft, dep *deployment) ([]object, error) {
	if all.err != nil {
		return nil, obstacle.New(obstacle.LocalStateUnread, all.file, all.err)
	}
	if !all.in(d.before).familiar {
		return nil, obstacle.New(obstacle.ForeignState)
	}
	found, err := all.objects(d.view)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 && dep.madeUp() {
		return nil, obstacle.New(obstacle.NoObjects, d.block.Address())
	}
	placed, err := all.matchByArguments(d, dep, found)
	if err != nil && !dep.defaults && !dep.madeUp() {
		// The keys are known. A default that makes an argument exactly as stored is borne out.
		trusting := *dep
		trusting.defaults = true
		if placed, again := all.matchByArguments(d, &trusting, found); again == nil {
			return placed, nil
		}
	}
	return placed, err
}

func (all *stateFile) matchByArguments(d *draft, dep *deployment, found map[*repeat.Repetition][]object) (placed []object, err error) {
	// By where the written moves lead, and then by where ours do.
	objects, rekeyed := all.in(d.before).byAddress, map[string]state.Instance{}
	data := all.data(&d.lens, d.after, dep)
	supply := func(addr addrs.Address, attr string) *value.Value {
		for _, known := range []map[string]state.Instance{rekeyed, objects} {
			if instance, ok := known[addr.String()]; ok {
				return instance.Attrs().Get(attr)
			}
		}
		return data(addr, attr)
	}
	for _, rep := range d.group {
		earlier := len(placed)
		placed, err = d.matchByArguments(dep, rep, found[rep], placed, supply)
		if err != nil {
			return nil, fmt.Errorf("in the state, %w", err)
		}
		for _, o := range placed[earlier:] {
			if instance, ok := objects[o.from.String()]; ok {
				rekeyed[o.to.String()] = instance
			}
		}
	}
	return placed, nil
}

// appendObject adds the member's instance that is or holds an object. The first n
// steps of from are its address.
func (v *view) appendObject(list []object, stored state.Instance, from addrs.Address, n int) []object {
	o := object{deployed: stored.Address, from: from[:n], facts: plan.Facts{}}
	if n < len(from) {
		o.deployed = o.from
		if kept := len(stored.Address) - len(from[n:]); kept > 0 && v.before.moves.Apply(stored.Address[:kept]).Equal(o.from) {
			o.deployed = stored.Address[:kept]
		}
	}
	if !strings.HasPrefix(from.Last().Type, "data.") {
		o.facts.Add(from[n:].String(), stored.Attrs())
	}
	return append(list, o)
}

// mergeObjects makes one object of all those in one module instance.
func mergeObjects(list []object) []object {
	slices.SortStableFunc(list, func(a, b object) int { return a.from.Compare(b.from) })
	var merged []object
	for _, o := range list {
		if n := len(merged) - 1; n >= 0 && merged[n].from.Equal(o.from) {
			maps.Copy(merged[n].facts, o.facts)
		} else {
			merged = append(merged, o)
		}
	}
	return merged
}

// asWritten returns where the instances would go if the work tree were deployed.
func (d *draft) asWritten(dep *deployment) ([]object, error) {
	var placed []object
	for _, m := range dep.instances {
		for _, rep := range d.group {
			keys, err := d.keying.KeysIn(rep, m)
			if err != nil {
				return nil, err
			}
			for _, instance := range m.Expand(rep.Block).Instances {
				placed = append(placed, object{deployed: instance.Address, from: instance.Address, to: instance.Address.WithKey(keys[instance.Key])})
			}
		}
	}
	return placed, nil
}
