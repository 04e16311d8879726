package migrate

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An edit in the same change may give an element another position. The moves keep its object,
// but whatever still goes by position passes to the neighbour. This file declines that.

// A shift is a deployed object whose element now stands elsewhere.
type shift struct {
	object
	now addrs.Key
	// successor is the new address of the instance that has its position, or nil. predecessor
	// holds the facts of the object that had the position which it has now.
	successor   addrs.Address
	predecessor plan.Facts
}

// shiftsOf compares the deployed objects of one expansion with those that are written.
func shiftsOf(deployed, written []object) []shift {
	positions, standing, stood := map[addrs.Key]addrs.Key{}, map[addrs.Key]addrs.Address{}, map[addrs.Key]plan.Facts{}
	for _, o := range written {
		positions[o.to.Last().Key], standing[o.from.Last().Key] = o.from.Last().Key, o.to
	}
	for _, o := range deployed {
		stood[o.from.Last().Key] = o.facts
	}
	var shifts []shift
	for _, o := range deployed {
		if now, kept := positions[o.to.Last().Key]; kept && now != o.from.Last().Key && !o.from.Equal(o.to) {
			shifts = append(shifts, shift{o, now, standing[o.from.Last().Key], stood[now]})
		}
	}
	return shifts
}

// checkArgumentsStay declines where an argument goes with the position and not with the element:
// as the rewrite says, or as the values of every shifted object show.
func (d *draft) checkArgumentsStay(x *eval.Expansion, shifts []shift) error {
	if len(shifts) == 0 {
		return nil
	}
	first, facts := shifts[0], plan.NewCandidates(x).Facts
	passesOn := func(path string) bool {
		return !slices.ContainsFunc(shifts, func(s shift) bool {
			was, had := s.facts[path]
			is, has := facts[s.to.Last().Key][path]
			leftBehind := s.successor != nil && facts[s.successor.Last().Key][path] == was
			return !had || !has || was == is || (!leftBehind && s.predecessor[path] != is)
		})
	}
	if len(d.keying.Slotted) > 0 || d.keying.Placed || slices.ContainsFunc(slices.Collect(maps.Keys(first.facts)), passesOn) {
		return obstacle.New(obstacle.SlotMoved, first.deployed, first.now)
	}
	return nil
}

// checkReadersStay declines where a deployed object refers to a shifted one, and would refer to
// its successor instead, as through x[0] or a module that goes over x[*].id by position.
func (d *draft) checkReadersStay(dep *deployment, root *eval.Module, shifts []shift) error {
	if len(shifts) == 0 {
		return nil
	}
	today := map[string]*eval.Instance{}
	var err error
	eachObject(root, func(instance *eval.Instance) {
		today[instance.Address.String()] = instance
		err = cmp.Or(err, checkOpenPicks(instance, shifts))
	})
	if err != nil {
		return err
	}
	for reader, refersTo := range dep.evidence.readers(d.view, dep) {
		var instance *eval.Instance
		for addr := d.after.moves.Apply(reader); len(addr) > 0 && instance == nil; addr = addr[:len(addr)-1] {
			instance = today[addr.String()] // or the call around it, if that cannot be read
		}
		if instance == nil {
			continue
		}
		for _, arg := range instance.Arguments() {
			reads := referred(arg.Value)
			i := slices.IndexFunc(shifts, func(s shift) bool {
				swapped := len(reads) > 0 && s.successor != nil && reads[s.successor.String()] && !reads[s.to.String()]
				return swapped && !d.followsLater(instance, s) && refersTo(arg.Path, s.object)
			})
			if i >= 0 {
				return obstacle.New(obstacle.ReaderShifts, reader, shifts[i].deployed, shifts[i].now)
			}
		}
	}
	return nil
}

// checkOpenPicks declines where an instance picks from a list that holds a shifted object, by a
// position that is not known: as replicas do whose count rests on a default.
func checkOpenPicks(reader *eval.Instance, shifts []shift) error {
	var queue []*value.Value
	for _, arg := range reader.Arguments() {
		queue = append(queue, arg.Value)
	}
	for seen := map[*value.Value]bool{}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if v.Known() || seen[v] {
			continue
		}
		op, args := v.Derivation()
		seen[v], queue = true, append(append(queue, args...), v.Elems()...)
		if (op != "index" && op != "element") || len(args) != 2 || args[0].IsMapping() || args[1].Known() {
			continue
		}
		list := referred(args[0])
		if i := slices.IndexFunc(shifts, func(s shift) bool { return list[s.to.String()] }); i >= 0 {
			return obstacle.New(obstacle.ReaderShifts, reader.Address, shifts[i].deployed, shifts[i].now)
		}
	}
	return nil
}

// followsLater reports whether a reader stands at the same position as the object that it reads,
// in a group that has an outcome of its own in this run.
func (d *draft) followsLater(reader *eval.Instance, s shift) bool {
	m := reader.Expansion.Module.Frame.Module
	g, _ := repeat.NewReader(m, nil).GroupOf(reader.Expansion.Block) // without one, it does not
	isQueued := func(b *analyzer.Block) bool { return d.queued[idOf(m, b)] }
	return reader.Key == s.from.Last().Key && slices.ContainsFunc(g.Members(), isQueued)
}

// eachObject visits the instances of the resources below a module, and of the calls that cannot be read.
func eachObject(m *eval.Module, visit func(*eval.Instance)) {
	for _, b := range m.Frame.Module.Blocks {
		if !b.HoldsObjects() {
			continue
		}
		x := m.Expand(b)
		instances := x.Instances
		if !x.Known && len(instances) == 0 {
			instances = []*eval.Instance{x.Any()}
		}
		for _, instance := range instances {
			if child, err := instance.Child(); b.Type == "module" && err == nil {
				eachObject(child, visit)
			} else {
				visit(instance)
			}
		}
	}
}

// referred returns the instances whose attributes a value waits for, and the calls around those.
func referred(v *value.Value) map[string]bool {
	all := map[string]bool{}
	for _, cause := range v.Causes() {
		addr, _ := addrs.Parse(cause.Name) // other causes have no address
		for n := range addr {
			all[addr[:n+1].String()] = true
		}
	}
	return all
}

// readers holds a test for each deployed object: whether its argument at a path refers to another.
type readers = iter.Seq2[addrs.Address, func(path string, o object) bool]

func (h *history) readers(v *view, dep *deployment) readers {
	return func(yield func(addrs.Address, func(string, object) bool) bool) {
		t, _ := h.deployed.at(dep.Module) // its instances have been placed
		more := true
		eachObject(v.switchedOn(t, h.deployed.earlier(dep), nil), func(instance *eval.Instance) {
			more = more && yield(instance.Address, func(path string, o object) bool {
				return slices.ContainsFunc(instance.Arguments(), func(arg eval.Argument) bool { return arg.Path == path && referred(arg.Value)[o.deployed.String()] })
			})
		})
	}
}

// In a state, an object refers to another if it holds a value that tells that from its siblings.
func (all *stateFile) readers(_ *view, dep *deployment) readers {
	holders := map[[2]string]int{}
	for _, o := range dep.objects {
		for path, text := range o.facts {
			holders[[2]string{o.from.WithKey(addrs.Key{}).String() + path, text}]++
		}
	}
	return func(yield func(addrs.Address, func(string, object) bool) bool) {
		for _, instance := range all.instances {
			refersTo := func(path string, o object) bool {
				name, _, _ := strings.Cut(path, ".")
				held := plan.Facts{}
				held.Add("", cmp.Or(instance.Attrs().Get(name), instance.Attrs())) // it may be an argument of the call
				for at, text := range o.facts {
					if holders[[2]string{o.from.WithKey(addrs.Key{}).String() + at, text}] == 1 && holdsText(held, text) {
						return true
					}
				}
				return false
			}
			if !yield(instance.Address, refersTo) {
				return
			}
		}
	}
}

// holdsText reports whether a fact is a text, or has one that is too long to be there by chance.
func holdsText(facts plan.Facts, text string) bool {
	const distinctive = 7
	return slices.ContainsFunc(slices.Collect(maps.Values(facts)), func(fact string) bool {
		return fact == text || (len(text) >= distinctive && strings.Contains(fact, text))
	})
}
