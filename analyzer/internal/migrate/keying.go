package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// newKeying chooses the key of a group, given the instances of its module in every
// environment and the fields of --key.
func newKeying(g group, instances []*eval.Module, fields []string) (*keying, error) {
	k := &keying{group: g, instances: instances, values: map[*shape][]*value.Value{}, sets: map[*shape]bool{}, converted: map[*shape]bool{}}
	if len(fields) > 0 {
		g.listMapValues(instances)
	}
	var seen samples
	for _, sh := range g {
		k.sets[sh], k.converted[sh] = sh.form == overList, sh.counted()
		for _, m := range instances {
			elements, err := sh.elements(m)
			if err != nil {
				return nil, g.blame(sh, err)
			}
			if sh == g.reader() {
				seen = append(seen, elementValues(elements))
			}
			k.observe(sh, m)
		}
	}
	if k.example = seen.first(); k.example == nil {
		return nil, fmt.Errorf("%s is empty with these inputs, so no key can be checked: give the deployed values with --var-file or --var", g.reader().name())
	}
	if k.key = k.choose(seen, fields); k.key == nil {
		return nil, fmt.Errorf("no field of the elements of %s is a likely key: name one or more with --key", g.reader().name())
	}
	for _, sh := range g {
		if err := k.check(sh); err != nil {
			return nil, g.blame(sh, err)
		}
	}
	return k, nil
}

func elementValues(elements []element) []*value.Value {
	values := make([]*value.Value, len(elements))
	for i, e := range elements {
		values[i] = e.value
	}
	return values
}

// listMapValues makes a map of objects a list of them, so that --key can name their
// fields.
func (g group) listMapValues(instances []*eval.Module) {
	for _, sh := range g {
		if sh.form != overMap {
			continue
		}
		for _, list := range g.reader().picksFrom(sh.origin) {
			if m, isKeys := sh.mapOf(list); m != nil && !isKeys && len(instances) > 0 && !flat(instances[0].Value(m).Value) {
				sh.form, sh.coll = overList, list
			}
		}
	}
}

func flat(v *value.Value) bool {
	return !slices.ContainsFunc(v.Elems(), (*value.Value).IsCollection)
}

func (k *keying) observe(sh *shape, m *eval.Module) {
	collection := m.Value(sh.coll).Value
	if sh.form == overProduct {
		collection = sh.collection(m).Value
	}
	k.values[sh] = append(k.values[sh], collection)
	if collection.IsCollection() {
		inner := m.Value(sh.peel(sh.coll, "tolist", "sort")).Value
		k.sets[sh] = k.sets[sh] && inner.Kind() == value.Set && ofStrings(inner)
		k.converted[sh] = k.converted[sh] && typed(inner)
	}
}

func (k *keying) choose(seen samples, fields []string) key {
	reader := k.reader()
	if len(fields) > 0 && seen.first().IsCollection() {
		return parseKey(fields)
	}
	if seen.first().IsMapping() {
		for _, m := range k.instances {
			n := findNest(m.Frame, reader.coll)
			if len(n.dimensions) > 1 {
				return n.key(seen)
			}
		}
	}
	natural := seen.natural(nil)
	if seen.first().IsMapping() {
		k.guessed = len(natural) > 1
		// Values keep no order of attributes, so take the one in which the block reads them.
		text := reader.Text(reader.block.Range)
		place := func(f field) uint { // -1 sorts last
			return min(uint(strings.Index(text, "."+f[0])), uint(strings.Index(text, `"`+f[0]+`"`)))
		}
		slices.SortStableFunc(natural, func(a, b field) int { return cmp.Compare(place(a), place(b)) })
	}
	return natural
}

// check confirms that the key suits every element of a member.
func (k *keying) check(sh *shape) error {
	for _, m := range k.instances {
		if _, err := k.keysIn(sh, m); err != nil {
			return err
		}
	}
	if k.repeatsLeader(sh) {
		return nil
	}
	return k.checkGuards(sh)
}

// keysIn returns the new key for each position in one instance of the module.
func (k *keying) keysIn(sh *shape, m *eval.Module) (map[addrs.Key]addrs.Key, error) {
	elements, err := sh.elements(m)
	if err != nil {
		return nil, err
	}
	keys, err := k.key.assign(elements)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", sh.name(), err)
	}
	return keys, nil
}

// describe says what the new keys are.
func (k *keying) describe() string {
	switch reader := k.reader(); {
	case reader.form == overMap:
		return "the keys of " + reader.name()
	case k.key.isElement():
		return "the elements of " + reader.brief(reader.peel(reader.coll, "tolist"))
	default:
		return k.key.text(k.symbol(reader))
	}
}
