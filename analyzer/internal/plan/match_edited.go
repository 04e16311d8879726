package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Keyed element has a position under count, and would have a key under for_each.
type Keyed struct {
	Position, Key addrs.Key
	// Facts are those of its deployed object, if it has one.
	Facts Facts
}

// An Audit is what a plan still does once every object is at its new key.
type Audit struct{ Creates, Destroys []addrs.Address }

// Misplaced finds a deployed object that is exactly what one instance needs, and is given to
// another or destroyed. It returns its index and that instance's key, and goes by arguments alone.
// If there is none, it adds to an audit.
func (c *Candidates) Misplaced(deployed []Keyed, audit *Audit) (index int, key addrs.Key, found bool) {
	satisfied := map[addrs.Key]bool{}
	for _, o := range deployed {
		satisfied[o.Key] = slices.Contains(c.like(o.Facts, c.telling), o.Key)
	}
	for i, o := range deployed {
		like, kept := c.like(o.Facts, c.telling), c.Facts[o.Key] != nil
		if !kept {
			audit.Destroys = append(audit.Destroys, c.expansion.Module.Address.Child(addrs.StepOf(c.expansion.Block, o.Key)))
		}
		// One that stays and only came to resemble another was edited.
		if satisfied[o.Key] || (kept && len(like) > 1) {
			continue
		}
		if n := slices.IndexFunc(like, func(key addrs.Key) bool { return !satisfied[key] }); n >= 0 {
			return i, like[n], true
		}
	}
	for _, instance := range c.expansion.Instances {
		if _, filled := satisfied[instance.Key]; !filled {
			audit.Creates = append(audit.Creates, instance.Address)
		}
	}
	return 0, addrs.Key{}, false
}

// Edited finds a deployed element whose key is gone, and that may be one of today's new ones
// after an edit which would not have replaced its object. It returns its index and that key.
func (c *Candidates) Edited(deployed, today []Keyed) (index int, key addrs.Key, found bool) {
	var gone []int
	filled := map[addrs.Key]bool{}
	for i, old := range deployed {
		filled[old.Key] = true
		if c.Facts[old.Key] == nil {
			gone = append(gone, i)
		}
	}
	added := slices.DeleteFunc(slices.Clone(today), func(now Keyed) bool { return filled[now.Key] })
	for _, i := range gone {
		for _, now := range added {
			old := deployed[i]
			alike := len(gone)*len(added) > maxRespellings || old.Position == now.Position || respelled(old.Key, now.Key) || c.sharesFact(old.Facts, now.Key)
			if alike && !c.replaces(old.Facts, now.Key) {
				return i, now.Key, true
			}
		}
	}
	return 0, addrs.Key{}, false
}

// respelled reports whether one key looks like a correction or an extension of another.
func respelled(a, b addrs.Key) bool {
	x, _ := a.Name()
	y, _ := b.Name()
	x, y = strings.ToLower(x), strings.ToLower(y)
	shorter := min(len(x), len(y))
	return (shorter > 1 && (strings.Contains(x, y) || strings.Contains(y, x))) || levenshtein.Distance(x, y, nil) <= min(shorter/3, 2)
}

// sharesFact reports whether an argument that only the instance at key has is in f too.
func (c *Candidates) sharesFact(f Facts, key addrs.Key) bool {
	return len(c.Facts) > 1 && slices.ContainsFunc(c.telling, func(path string) bool { return slices.Equal(c.like(f, []string{path}), []addrs.Key{key}) })
}

// replaces reports whether every resource of the candidate at key would be replaced, if it was
// deployed with some facts.
func (c *Candidates) replaces(old Facts, key addrs.Key) bool {
	candidate, resources, replaced := c.instances[key], 0, 0
	if candidate == nil {
		return false
	}
	eachInstance(candidate, func(instance *eval.Instance) {
		if isCall(instance) {
			if childOf(instance) == nil {
				resources++ // it may hold any
			}
			return
		}
		resources++
		if isForced(instance, old, instance.Address[len(candidate.Address):].String()+".") {
			replaced++
		}
	})
	return resources > 0 && replaced == resources
}

// isForced reports whether an argument that forces a resource's replacement differs from the
// facts that start with prefix.
func isForced(instance *eval.Instance, old Facts, prefix string) bool {
	block, after := instance.Expansion.Block, provider.Arguments{}
	before := provider.Arguments{}
	for _, arg := range instance.Arguments() {
		before[arg.Path], after[arg.Path] = arg.Value, arg.Value
		if was, is, differs := old.difference(prefix+arg.Path, arg.Value); differs && !ignoredIn(block).covers(arg.Path) {
			before[arg.Path], after[arg.Path] = value.Str(was), value.Str(is)
		}
	}
	same := func(_, _ *value.Value) provider.Relation { return provider.Same }
	return provider.Gravest(typeOf(instance).Diff(before, after, same)) == provider.Replaces
}

// difference returns a part of a value at a path that is surely not as the facts have it, since
// a provider would not have stored it so: it is no near spelling, and not elsewhere in the value.
func (f Facts) difference(path string, v *value.Value) (was, is string, found bool) {
	now, stored := Facts{}, map[string]bool{}
	now.Add(path, v)
	for part := range now {
		stored[f[part]] = true
	}
	for _, part := range slices.Sorted(maps.Keys(now)) {
		if was, ok := f[part]; ok && !stored[now[part]] && !nearly(was, now[part]) {
			return was, now[part], true
		}
	}
	return "", "", false
}
