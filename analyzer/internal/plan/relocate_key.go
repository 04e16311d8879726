package plan

import (
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// supposeKeys serves new blocks whose for_each is not known. It returns the instances that they
// must have to hold deleted objects, by the old instance.
func (r *relocation) supposeKeys(vacated []*Change, newcomers []*eval.Instance) map[*eval.Instance][]*eval.Instance {
	open := map[string][]*eval.Instance{}
	for _, now := range newcomers {
		if now.Key == addrs.AnyName() {
			open[kindOf(now)] = append(open[kindOf(now)], now)
		}
	}
	supposed := map[*eval.Instance][]*eval.Instance{}
	for _, change := range vacated {
		old := change.Old
		for _, standIn := range open[kindOf(old)] {
			if key := r.keyFor(old, standIn); key != "" {
				supposed[old] = append(supposed[old], r.after.suppose(standIn.Expansion, key))
			}
		}
	}
	return supposed
}

// keyFor returns the each.key with which an instance would have an object's identity, or "".
func (r *relocation) keyFor(old, standIn *eval.Instance) string {
	if standIn.EachKey == nil || !r.before.root.Spend(20) {
		return ""
	}
	was, is := r.before.argumentMap(old), r.after.argumentMap(standIn)
	for _, path := range r.after.identityOf(standIn) {
		pieces := r.after.piecesOf(is[path])
		at := slices.IndexFunc(pieces, func(p piece) bool { return p.hole != nil })
		if at < 0 || was[path] == nil || was[path].Kind() != value.String || !was[path].Printable() ||
			r.after.placed.ID(pieces[at].hole) != r.after.placed.ID(standIn.EachKey) {
			continue
		}
		prefix, suffix := pieces[:at], pieces[at+1:]
		if slices.ContainsFunc(suffix, func(p piece) bool { return p.hole != nil }) {
			continue
		}
		rest, starts := strings.CutPrefix(was[path].Text(), textOf(prefix))
		if key, ends := strings.CutSuffix(rest, textOf(suffix)); starts && ends {
			return key
		}
	}
	return ""
}

func textOf(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return text.String()
}
