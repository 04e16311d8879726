package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
)

// A candidate is a pairing that nothing rules out.
type candidate struct {
	old, now *eval.Instance
	likeness
	// voted is set if what referred to the object now refers to the instance.
	voted, related bool
}

// compare ranks two candidates by what a round lets count.
func (one *candidate) compare(other *candidate, round int) int {
	order := cmp.Or(compareBools(one.named, other.named), compareBools(one.equal, other.equal))
	if math.Abs(one.score-other.score) >= minLead {
		order = cmp.Or(order, cmp.Compare(one.score, other.score))
	}
	if round >= byContext {
		order = cmp.Or(order,
			compareBools(one.voted, other.voted),
			compareBools(one.related, other.related),
			compareBools(one.keepsName(), other.keepsName()),
			compareBools(one.keepsKeys(), other.keepsKeys()))
	}
	if round >= byName && order == 0 {
		order = cmp.Compare(one.sharedWords(), other.sharedWords())
	}
	return order
}

func (one *candidate) keepsName() bool {
	return one.old.Address.Last().Name == one.now.Address.Last().Name
}

// keepsPlace reports whether the two have one name in modules that stand for each other.
func (one *candidate) keepsPlace() bool {
	return one.isNested() || (one.related && one.old.Expansion.Module.Call != nil && one.keepsName())
}

// isNested reports whether the two addresses differ only by calls that one of them adds,
// as when code is moved into a module as it is. Its count or for_each may pass to the call.
func (one *candidate) isNested() bool {
	if !one.keepsKeys() {
		return isNestedIn(one.old.Address, one.now.Address)
	}
	return isNestedIn(one.old.Address.Block(), one.now.Address.Block())
}

func isNestedIn(short, long addrs.Address) bool {
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == len(long) || short.Last() != long.Last() {
		return false
	}
	for _, step := range long {
		if len(short) > 0 && short[0] == step {
			short = short[1:]
		}
	}
	return len(short) == 0
}

func (one *candidate) keepsKeys() bool { return keysOf(one.old) == keysOf(one.now) }

func keysOf(i *eval.Instance) string {
	var keys strings.Builder
	for _, step := range i.Address {
		keys.WriteString(step.Key.String())
	}
	return keys.String()
}

// sharedWords counts the words that the names and keys of both addresses hold.
func (one *candidate) sharedWords() int {
	words := func(i *eval.Instance) []string {
		var all []string
		for _, step := range i.Address {
			all = append(all, strings.FieldsFunc(strings.ToLower(step.Name+step.Key.String()), func(r rune) bool {
				return strings.ContainsRune(`_-./:[]" `, r)
			})...)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	theirs := words(one.now)
	return len(slices.DeleteFunc(words(one.old), func(word string) bool { return !slices.Contains(theirs, word) }))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}
