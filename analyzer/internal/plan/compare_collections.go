package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// picksTheSame reports whether two unknowns pick one element from a collection that has only
// grown: by the same key, which had to exist, or as the one that stands for each.
func (d *differ) picksTheSame(op string, was, is []*value.Value) bool {
	switch op {
	case "index":
		return was[0].IsMapping() && d.relate(was[1], is[1]) == provider.Same && d.keeps(was[0], is[0])
	case "element", "key":
		return len(was) == 1 && d.keeps(was[0], is[0])
	default:
		return false
	}
}

// narrowed turns table[unknown].field into a pick from the table of just those fields, so that an
// edit of another field does not show. It returns any other value as it is.
func (s *side) narrowed(v *value.Value) *value.Value {
	op, step := v.Derivation()
	if (op != "index" && op != "lookup") || !step[1].IsPrimitive() {
		return v
	}
	pick, from := s.narrowed(step[0]).Derivation()
	if (pick != "index" && pick != "lookup") || !from[0].IsMapping() || !s.root.Spend(from[0].Len()) {
		return v
	}
	fieldOf := func(row *value.Value) *value.Value {
		if field := value.Index(row, step[1]); !field.Failed() || len(step) < 3 {
			return field
		}
		return step[2]
	}
	var fields []value.Entry
	for key, row := range from[0].All() {
		if field := fieldOf(row); !field.Failed() {
			fields = append(fields, value.Entry{Key: key, Value: field})
		}
	}
	if len(from) < 3 {
		return value.Derive("index", value.NewObject(fields), from[1])
	}
	return value.Derive("lookup", value.NewObject(fields), from[1], fieldOf(from[2]))
}

// looksUp reports whether a value takes an unknown key from a known map, which may fail.
func looksUp(v *value.Value, seen map[*value.Value]bool) bool {
	op, parts := v.Derivation()
	if v.Known() || seen[v] || op == "element" || op == "key" {
		return false
	}
	seen[v] = true
	return (op == "index" && parts[0].IsMapping()) ||
		slices.ContainsFunc(slices.Concat(parts, v.Elems()), func(part *value.Value) bool { return looksUp(part, seen) })
}

// keeps reports whether a collection still has all its elements, those of a map under their keys.
func (d *differ) keeps(was, is *value.Value) bool {
	switch {
	case !d.before.root.Spend(1 + was.Len()):
		return false
	case d.was.ID(was) == d.is.ID(is):
		return true
	case was.IsMapping() && is.IsMapping():
		return !slices.ContainsFunc(was.Keys(), func(key *value.Value) bool {
			return is.Get(key.Text()) == nil || d.relate(was.Get(key.Text()), is.Get(key.Text())) != provider.Same
		})
	case was.IsCollection() && is.IsCollection():
		return !was.IsMapping() && !is.IsMapping() && d.keepsElements(was.Elems(), is.Elems(), false)
	}
	oldOp, before := d.before.narrowed(was).Derivation()
	op, after := d.after.narrowed(is).Derivation()
	switch isLoop := op == eval.OpForList || op == eval.OpForObject; {
	case op != oldOp:
		return false
	case isLoop && was.IfOn() != was && is.IfOn() != is && before[1].Type().Equals(cty.Bool): // one switch for all turns
		return d.relate(before[1], after[1]) == provider.Same && d.keeps(was.IfOn(), is.IfOn())
	case len(before) != len(after):
		return false
	}
	switch op {
	case eval.OpConditional:
		return len(before) == 3 && d.keeps(before[1], after[1]) && d.keeps(before[2], after[2]) &&
			(eval.IsOff(before[1]) || d.implies(before[0], after[0], true)) && (eval.IsOff(before[2]) || d.implies(before[0], after[0], false))
	case "setsubtract":
		return len(before) == 2 && d.keeps(before[0], after[0]) && d.relate(before[1], after[1]) == provider.Same
	case "index":
		return before[0].IsMapping() && after[0].IsMapping() && d.relate(before[1], after[1]) == provider.Same &&
			!slices.ContainsFunc(before[0].Keys(), func(key *value.Value) bool {
				return after[0].Get(key.Text()) == nil || !d.keeps(before[0].Get(key.Text()), after[0].Get(key.Text()))
			})
	case "flatten":
		return d.keepsElements(flattened(before[0]), flattened(after[0]), true)
	case "merge", "concat", "toset", "tolist", "tomap", "distinct", "compact", "sort", "setunion":
		for n := range before {
			// A new key overrides what the operands before it give.
			mayOverride := op == "merge" && slices.ContainsFunc(after[:n], func(v *value.Value) bool { return mayShareKeys(v, after[n]) })
			if !d.keeps(before[n], after[n]) || (mayOverride && d.relate(before[n], after[n]) != provider.Same) {
				return false
			}
		}
		return true
	case eval.OpForList, eval.OpForObject:
		// Over an unknown collection, that is the second operand, and the others are the one turn.
		return len(before) >= 3 && before[0].Len() == 1 && d.keeps(before[1], after[1]) &&
			d.relate(before[0], after[0]) == provider.Same && d.relateAll(before[2:], after[2:]) == provider.Same
	default:
		return false
	}
}

// implies reports whether a new condition has an outcome wherever the old one had it.
func (d *differ) implies(was, is *value.Value, outcome bool) bool {
	if !d.before.root.Spend(4) {
		return false
	}
	if d.relate(was, is) == provider.Same {
		return true
	}
	// One operand settles the outcome under the first, and it takes all under the second.
	either, both := "||", "&&"
	if !outcome {
		either, both = both, either
	}
	oldOp, before := was.Derivation()
	op, after := is.Derivation()
	switch {
	case oldOp == either:
		return d.implies(before[0], is, outcome) && d.implies(before[1], is, outcome)
	case op == both:
		return d.implies(was, after[0], outcome) && d.implies(was, after[1], outcome)
	case op == "!" && oldOp == "!":
		return d.implies(before[0], after[0], !outcome)
	}
	return (op == either && slices.ContainsFunc(after, func(one *value.Value) bool { return d.implies(was, one, outcome) })) ||
		(oldOp == both && slices.ContainsFunc(before, func(one *value.Value) bool { return d.implies(one, is, outcome) }))
}

// keepsElements reports whether each of some elements is among others. If they are to be
// flattened, an unknown one may be a list that has grown.
func (d *differ) keepsElements(was, is []*value.Value, flatten bool) bool {
	kept := make(map[value.ID]bool, len(is))
	for _, elem := range is {
		kept[d.is.ID(elem)] = true
	}
	return !slices.ContainsFunc(was, func(old *value.Value) bool {
		grown := func(now *value.Value) bool { return flatten && old.Kind() == value.Unknown && d.keeps(old, now) }
		return !kept[d.was.ID(old)] && !slices.ContainsFunc(is, grown)
	})
}

func mayShareKeys(a, b *value.Value) bool {
	a, b = a.IfOn(), b.IfOn()
	return !a.IsMapping() || !b.IsMapping() || slices.ContainsFunc(b.Keys(), func(key *value.Value) bool { return a.Get(key.Text()) != nil })
}

// flattened takes nested lists apart as far as they are known.
func flattened(v *value.Value) []*value.Value {
	if !v.IsCollection() || v.IsMapping() {
		return []*value.Value{v}
	}
	var all []*value.Value
	for _, elem := range v.Elems() {
		all = append(all, flattened(elem)...)
	}
	return all
}
