package plan

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// fate returns what the plan does to a deployed object. It goes by addresses alone,
// as Terraform does.
func (c *comparison) fate(old *eval.Instance) *Change {
	change := c.changes[old]
	if change == nil {
		change = &Change{Old: old, Addr: c.planned(old)}
		c.changes[old] = change // first, so that a cycle of references ends
		c.nested(func() { c.decide(change) })
	}
	return change
}

func (c *comparison) decide(change *Change) {
	old := change.Old
	found := c.after.lookup(change.Addr)
	rekeyed := found.instance != nil && c.isRekeyed(old.Expansion, found.block)
	if rekeyed {
		found.instance = nil
	}
	change.New = found.instance
	switch {
	case c.isSpared(change):
	case found.err != nil, change.New == nil && c.moves.MaySelect(change.Addr) != nil:
		change.Action = Unknown
	case change.New == nil && !rekeyed && found.isEmptied(change.Addr):
		change.Action = Unknown // it may have had no instance either
	case change.New == nil:
		c.vacate(change, found)
		if c.isTakenApart(change) {
			change.Action = Unknown
		}
	case !isCall(old) && !c.OnlyMoves:
		c.update(change)
		change.Protected = change.Action == Replace && isProtected(change.New.Expansion)
	}
	change.Stateful = change.Action != Keep && (isCall(old) || provider.Stateful(old.Address.Last().Type))
}

// isRekeyed reports whether an unknown for_each is sure to give each element another key.
func (c *comparison) isRekeyed(old, now *eval.Expansion) bool {
	if enumerated(old) || enumerated(now) || c.reach.spares(old.Module, old.Block) {
		return false
	}
	was, is := old.Any().EachKey, now.Any().EachKey
	return was != nil && is != nil && !was.Known() && c.byElement.relate(was, is) == provider.Different
}

// isSpared reports whether an object stays at its address, where the change does not reach it.
func (c *comparison) isSpared(change *Change) bool {
	x := change.Old.Expansion
	return change.New != nil && change.Addr.Equal(change.Old.Address) && c.reach.spares(x.Module, x.Block)
}

// vacate decides for an object whose address the new code does not declare.
func (c *comparison) vacate(change *Change, found place) {
	change.Action = Delete
	change.Vacancy = Vacancy{Lost: change.Old, Block: found.block, Move: c.moves.Last(change.Old.Address)}
	for range len(change.Addr) - 1 - found.depth {
		if call := change.Vacancy.Lost.Expansion.Module.Call; call != nil {
			change.Vacancy.Lost = call
		}
	}
	if removed, destroy := c.moves.Removed(change.Addr); removed {
		change.Meant = true
		if !destroy {
			change.Action = Forget
		}
		return
	}
	// The block counts even where the instance of the call around it is gone.
	if _, block := moves.Find(c.after.root.Frame, change.Addr); block != nil && !isCall(change.Old) {
		change.Protected = isProtected(&eval.Expansion{Module: c.after.root, Block: block})
	}
}

// isTakenApart reports whether new moved or removed blocks name objects inside a call that
// goes, and that cannot be read to see whether it has others.
func (c *comparison) isTakenApart(change *Change) bool {
	if !isCall(change.Old) || change.Vacancy.Lost == nil || change.Meant {
		return false
	}
	starts := c.moves.Inside(change.Old.Address)
	if len(starts) == 0 {
		return false
	}
	var callers []*scope.Frame
	for f := change.Old.Expansion.Module.Frame; f != nil; f = f.Parent {
		callers = append(callers, f)
	}
	applied := moves.Read(callers, false).Inside(change.Old.Address)
	return slices.ContainsFunc(starts, func(start addrs.Address) bool { return !slices.ContainsFunc(applied, start.Equal) })
}

// update decides for an object that has an instance, by their arguments.
func (c *comparison) update(change *Change) {
	t := c.after.typeOf(change.New)
	was, is := c.before.argumentMap(change.Old), c.after.argumentMap(change.New)
	c.inherit(change.Old, change.New, was, is)
	ignoredIn(change.New.Expansion.Block).restore(was, is)
	c.blur(change, was, is)
	differences := t.Diff(was, is, c.relatePlanned)
	var sure, unsure []Force
	for _, d := range differences {
		force := c.forceAt(change.New, d, was, is)
		change.edited = append(change.edited, force)
		switch {
		case d.Effect == provider.Replaces:
			sure = append(sure, force)
		case d.Effect == provider.MayReplace && (t != nil || !provider.NeverForces(change.New.Address.Last().Type, force.Argument)):
			unsure = append(unsure, force)
		}
	}
	if force, retagged := c.retag(change, is["tags"]); retagged {
		change.edited = append(change.edited, force)
	}
	for _, trigger := range c.after.triggersOf(change.New) {
		switch force, relation := c.pull(trigger); relation {
		case provider.Same:
		case provider.Unsure:
			unsure = append(unsure, force)
		default:
			sure = append(sure, force)
		}
	}
	switch {
	case len(sure) > 0:
		change.Action, change.Forces = Replace, sure
	case len(unsure) > 0:
		change.Action, change.Forces = Unknown, unsure
	case len(change.edited) > 0:
		change.Action, change.renewed = Update, t.Renewed(differences, is)
	}
}

// forceAt describes the difference at a path, which may be that of a block.
func (c *comparison) forceAt(in *eval.Instance, d provider.Difference, was, is provider.Arguments) Force {
	path := d.Path
	argument, _, _ := strings.Cut(path, ".")
	force := Force{Argument: argument, Path: path, Was: was[path], Is: is[path], In: in, Doubt: d.Doubt}
	if force.Is != nil {
		r := c.renewal(force.Is)
		force.From, force.Read = r.source, r.read
		return force
	}
	for _, arg := range c.after.argumentsOf(in) {
		if force.From == nil && strings.HasPrefix(arg.Path, path+".") {
			r := c.renewal(arg.Value)
			force.From, force.Read = r.source, r.read
		}
	}
	return force
}

// pull says whether a trigger fires. One on an instance that is created does not.
func (c *comparison) pull(t trigger) (Force, provider.Relation) {
	source := c.changeAt(t.instance)
	if source == nil || source.Action == Keep {
		return Force{}, provider.Same
	}
	fired := Force{In: t.instance, Trigger: true}
	if source.Action == Replace || source.Action == Unknown {
		fired.From = t.instance
	}
	relation := provider.Same
	for _, edit := range source.edited {
		if t.attribute != "" && edit.Argument != t.attribute && !slices.Contains(source.renewed, t.attribute) {
			continue
		}
		if relation != provider.Different {
			fired.Argument, fired.Path, fired.Was, fired.Is = edit.Argument, edit.Path, edit.Was, edit.Is
			fired.Doubt = edit.Doubt
			relation = c.certainty(edit)
		}
		if fired.From == nil {
			fired.From = edit.From
		}
	}
	if source.Action == Replace && (t.attribute == "" || c.renewsAttribute(t.instance, t.attribute).sure) {
		relation = provider.Different
	}
	return fired, relation
}

// certainty says whether an argument surely differs, or only may.
func (c *comparison) certainty(edit Force) provider.Relation {
	if edit.Doubt == provider.UnknownValue {
		return provider.Unsure
	}
	if edit.Was == nil && edit.Is == nil {
		return provider.Different // a nested block comes or goes
	}
	if c.relatePlanned(orNull(edit.Was), orNull(edit.Is)) == provider.Unsure {
		return provider.Unsure
	}
	return provider.Different
}

// changeAt returns the fate of the object that a new instance takes over. It is nil
// for an instance that is created.
func (c *comparison) changeAt(now *eval.Instance) *Change {
	if old := c.arrivals()[now]; old != nil {
		return c.fate(old)
	}
	if x := now.Expansion; c.before.skipped.spares(x.Module, x.Block) {
		if old := c.before.instanceAt(now.Address); old != nil {
			return c.fate(old)
		}
	}
	return nil
}

// arrivals gives the deployed object of each new instance that has one.
func (c *comparison) arrivals() map[*eval.Instance]*eval.Instance {
	if c.arrived == nil {
		c.arrived = map[*eval.Instance]*eval.Instance{}
		for _, old := range c.objects {
			if now := c.after.instanceAt(c.planned(old)); now != nil && c.arrived[now] == nil {
				c.arrived[now] = old
			}
		}
	}
	return c.arrived
}

// trace finds the change that one follows from, if it has no cause of its own.
func (c *comparison) trace(change *Change) {
	if change.Shift != nil {
		return
	}
	var origin *Change
	for _, force := range change.Forces {
		source := c.explain(force.From)
		if source == nil || source.Root() == change {
			return
		}
		if origin == nil {
			origin = source
		}
	}
	change.Origin = origin
}

// explain returns the change for which an instance's attributes are not known until
// apply, or nil if it is just new.
func (c *comparison) explain(now *eval.Instance) *Change {
	if now == nil {
		return nil
	}
	if change := c.changeAt(now); change != nil && (change.Action != Update || change.Shift != nil) {
		return change
	}
	return c.bequests[now]
}
