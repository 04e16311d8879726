package plan

import (
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
)

// evidence says how far a pair can be trusted. Equal arguments do not suffice where they would
// fit any object of the type, and something else speaks for a new one.
func (r *relocation) evidence(d *differ, old, now *eval.Instance, like likeness) Evidence {
	switch {
	case !enumerated(now.Expansion) && !now.Key.IsAny():
		return Supposed
	case !like.equal:
		return Similar
	case isRotation(old, now):
		return Renumbered
	case r.guessed[old], r.anonymous[old] && !r.keepsPurpose(d, old, now):
		return Unidentified
	default:
		return Equal
	}
}

var lastNumber = regexp.MustCompile(`\d+$`)

// isRotation reports whether a generated object has another number at the end of its name or key.
func isRotation(old, now *eval.Instance) bool {
	was, is := old.Address.Last(), now.Address.Last()
	renumbered := func(a, b string) bool { return lastNumber.FindString(a) != lastNumber.FindString(b) }
	oldKey, wasNamed := was.Key.Name()
	key, isNamed := is.Key.Name()
	rekeyed := wasNamed && isNamed && !old.EachKey.Positional() && renumbered(oldKey, key)
	return provider.Generated(was.Type) && (rekeyed || renumbered(was.Name, is.Name))
}

// keepsPurpose reports whether something that used an object uses its heir. If nothing uses
// either, it is enough that they exist under the same conditions.
func (r *relocation) keepsPurpose(d *differ, old, now *eval.Instance) bool {
	if r.oldUsers == nil {
		wanted := map[*eval.Instance]bool{}
		for one, isAnonymous := range r.anonymous {
			wanted[one], wanted[r.heirs[one]] = isAnonymous, isAnonymous
		}
		r.oldUsers, r.newUsers = r.before.usersOf(wanted), r.after.usersOf(wanted)
	}
	was, is := r.oldUsers[old], r.newUsers[now]
	switch {
	case r.moves.Imports(now.Address):
		return false
	case len(was)+len(is) == 0:
		a, b := old.Expansion, now.Expansion
		return a.Known || b.Known || d.relate(a.Value, b.Value) == provider.Same
	}
	return slices.ContainsFunc(was, func(u user) bool {
		if u.instance != nil {
			u.instance = r.heirOf(u.instance)
		}
		return r.before.root.Spend(1+len(is)/16) && slices.Contains(is, u)
	})
}

// A user is an object, or else an output of the root module, that is computed from an instance.
type user struct {
	instance *eval.Instance
	output   string
}

func (s *side) usersOf(wanted map[*eval.Instance]bool) map[*eval.Instance][]user {
	users, sourcesOf := map[*eval.Instance][]user{}, s.sourcesAmong(func(i *eval.Instance) bool { return wanted[i] })
	s.walk(s.root, func(i *eval.Instance) {
		for _, arg := range s.argumentsOf(i) {
			for _, source := range sourcesOf(arg.Value) {
				users[source] = append(users[source], user{instance: i})
			}
		}
	})
	for _, b := range s.root.Frame.Module.Blocks {
		if a := b.Attr("value"); a != nil && b.Type == "output" {
			for _, source := range sourcesOf(s.root.Value(a.Expr).Value) {
				users[source] = append(users[source], user{output: b.Labels[0]})
			}
		}
	}
	return users
}
