// Package rekey chooses the key of a block whose instances are told apart by position,
// and writes the code that has that key. A hint prints the result and migrate applies it.
package rekey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Keying is a group together with its new key and what its elements are like.
// It spells out the expressions of the new code.
type Keying struct {
	repeat.Group
	Key Key
	// Example is one of the elements.
	Example *value.Value
	// values holds each member's collection in every instance of the module.
	values map[*repeat.Repetition][]*value.Value
	// sets holds the members whose list is a set of strings put in order.
	sets map[*repeat.Repetition]bool
	// converted holds those whose tolist changes no element, so a loop can do without it.
	converted map[*repeat.Repetition]bool
	// instances are those of the module, in every deployment.
	instances []*eval.Module
	// frames are all those of the module, if its callers may be changed.
	frames []*scope.Frame
	// lists is set if the keys are names, and named then has each element's.
	lists *namedList
	named map[value.ID]string
	// slots says what becomes of a position that does more than select the element.
	// Slotted lists the arguments in which Rewrite found one.
	slots   slotMode
	Slotted []string
	// Placed is set if Rewrite left an argument that still goes by the order of the list.
	Placed bool
	// declared names the tables of slots that Rewrite added.
	declared []string
	// invented is set if the elements were made up, and so prove nothing about lengths.
	invented bool
	// sampled is set if the inputs may have other values than those of the instances.
	sampled bool
	// inCallers is set if Rewrite changed the keys in the calls that pass the map.
	inCallers bool
}

// Choose chooses the key of a group, given the instances of its module in every
// deployment, all its frames, the fields of --key, and whether some of the elements are made up.
// The group of the result may have more members.
func Choose(g repeat.Group, instances []*eval.Module, frames []*scope.Frame, fields []string, invented bool) (*Keying, error) {
	k := &Keying{Group: g, instances: instances, frames: frames, invented: invented, slots: frozenSlots}
	if invented {
		k.slots = noSlots
	}
	if err := k.settle(fields); err != nil {
		return nil, err
	}
	return k, nil
}

func (k *Keying) settle(fields []string) error {
	k.values, k.sets, k.converted = map[*repeat.Repetition][]*value.Value{}, map[*repeat.Repetition]bool{}, map[*repeat.Repetition]bool{}
	if len(fields) > 0 {
		ListMapValues(k.Group, k.instances)
	}
	if err := k.settleRanges(); err != nil {
		return err
	}
	var seen samples
	for _, rep := range k.Group {
		k.sets[rep], k.converted[rep] = rep.Form == repeat.List, rep.Counted()
		for _, m := range k.instances {
			elements, err := rep.Elements(m)
			if err != nil {
				return k.Blame(rep, err)
			}
			if rep == k.Reader() {
				seen = append(seen, elementValues(elements))
			}
			k.observe(rep, m)
		}
	}
	k.Example = seen.first()
	if k.Example == nil {
		return obstacle.New(obstacle.Empty, k.Reader().Name())
	}
	var err error
	k.Key, err = k.stableKey(seen, fields)
	if err == nil {
		err = k.checkMembers()
	}
	unfit := obstacle.Is(err, obstacle.Computed, obstacle.DataSource, obstacle.Unset, obstacle.Default, obstacle.Workspace, obstacle.NotEvaluated, obstacle.KeyVaries)
	if (unfit || obstacle.Is(err, obstacle.NoKey)) && k.name() {
		return k.checkMembers()
	}
	return err
}

// settleRanges makes a plain list of a Range whose count is its list's length everywhere.
func (k *Keying) settleRanges() error {
	reader := k.Reader()
	if reader.Form != repeat.Range {
		return nil
	}
	// A module takes the number apart from the list so that the elements may be unknown.
	_, given := reader.Whole(reader.Definition(reader.Count), scope.Var)
	switch {
	case k.invented && given && (!k.sampled || !k.knownAtPlan()):
		return obstacle.New(obstacle.CountApart, reader.Name())
	case k.invented && !reader.Bounded():
		return obstacle.New(obstacle.NotALength, reader.Brief(reader.Argument.Expr))
	}
	whole := k.proves(reader.Count, reader.Collection) && reader.IsPosition(reader.Pick.Key)
	for _, m := range k.instances {
		list, picked := m.Value(reader.Collection).Value, reader.Value(m).Value
		if list.IsCollection() && picked.Len() > list.Len() {
			return obstacle.New(obstacle.NotALength, reader.Brief(reader.Argument.Expr))
		}
		whole = whole && list.IsSequence() && picked.IsCollection() && picked.Len() == list.Len()
	}
	// A count that is worked out from lengths or bounds is meant to differ at times.
	switch reader.Definition(reader.Count).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.LiteralValueExpr:
	default:
		whole = whole && repeat.Arguments(reader.Definition(reader.Count), 1, "length") != nil
	}
	for _, rep := range k.Group {
		if whole {
			rep.Form = repeat.List
		}
	}
	return nil
}

// knownAtPlan reports whether made-up elements stand for ones that no caller could leave unknown.
func (k *Keying) knownAtPlan() bool {
	reader := k.Reader()
	isRoot := slices.ContainsFunc(k.instances, func(m *eval.Module) bool { return deployable(m.Root().Frame.Module) })
	return isRoot || reader.Bind(reader.Definition(reader.Collection)).Target == scope.Resource
}

// proves reports whether what holds between some values in the instances holds wherever
// the module is used. An input's default is only a sample.
func (k *Keying) proves(exprs ...hclsyntax.Expression) bool {
	if k.invented || !k.sampled {
		return !k.invented
	}
	return !slices.ContainsFunc(exprs, func(expr hclsyntax.Expression) bool {
		return k.readsInput(func(m *eval.Module) eval.Result { return m.Value(expr) })
	})
}

// readsInput reports whether a result is computed from a variable or a file, in some instance.
func (k *Keying) readsInput(result func(*eval.Module) eval.Result) bool {
	isInput := func(from eval.Source) bool { return from.Expr == nil || strings.HasPrefix(from.Name, "var.") }
	return slices.ContainsFunc(k.instances, func(m *eval.Module) bool { return slices.ContainsFunc(result(m).Sources(), isInput) })
}

func (k *Keying) checkMembers() error {
	for _, rep := range k.Group {
		if err := k.check(rep); err != nil {
			return k.Blame(rep, err)
		}
	}
	return nil
}

func elementValues(elements []repeat.Element) []*value.Value {
	values := make([]*value.Value, len(elements))
	for i, e := range elements {
		values[i] = e.Value
	}
	return values
}

// ListMapValues makes a map of objects a list of them, so that --key can name their
// fields.
func ListMapValues(g repeat.Group, instances []*eval.Module) {
	for _, rep := range g {
		if rep.Form != repeat.Map {
			continue
		}
		for _, list := range g.Reader().PicksFrom(rep.Origin) {
			if m, isKeys := rep.MapOf(list); m != nil && !isKeys && len(instances) > 0 && !flat(instances[0].Value(m).Value) {
				rep.Form, rep.Collection = repeat.List, list
			}
		}
	}
}

func flat(v *value.Value) bool {
	return !slices.ContainsFunc(v.Elems(), (*value.Value).IsCollection)
}

func (k *Keying) observe(rep *repeat.Repetition, m *eval.Module) {
	collection := m.Value(rep.Collection).Value
	if rep.Form == repeat.Product || rep.Form == repeat.Range {
		collection = rep.Value(m).Value
	}
	k.values[rep] = append(k.values[rep], collection)
	if collection.IsCollection() {
		set := rep.Peel(rep.Collection, "tolist", "sort")
		inner := m.Value(set).Value
		// Made-up strings say nothing of an input that may hold numbers, which for_each refuses.
		input, isInput := rep.Whole(rep.Definition(rep.Peel(set, "toset")), scope.Var)
		guessed := k.invented && isInput && rep.Variables[input.Name].Type().HasDynamicTypes()
		k.sets[rep] = k.sets[rep] && inner.Kind() == value.Set && ofStrings(inner) && !guessed
		k.converted[rep] = k.converted[rep] && typed(inner)
	}
}

func (k *Keying) choose(seen samples, fields []string) Key {
	reader := k.Reader()
	if len(fields) > 0 && seen.first().IsCollection() {
		return parseKey(fields)
	}
	if seen.first().IsMapping() {
		for _, m := range k.instances {
			n := findNest(m.Frame, reader.Collection)
			if len(n.dimensions) > 1 {
				return n.key(seen)
			}
		}
	}
	natural := seen.natural(nil)
	if seen.first().IsMapping() {
		// Values keep no order of attributes, so take the one in which the block reads them.
		text := reader.Text(reader.Block.Range)
		place := func(f field) uint { // -1 sorts last
			return min(uint(strings.Index(text, "."+f[0])), uint(strings.Index(text, `"`+f[0]+`"`)))
		}
		slices.SortStableFunc(natural, func(a, b field) int { return cmp.Compare(place(a), place(b)) })
	}
	return natural
}

// check confirms that the key suits every element of a member.
func (k *Keying) check(rep *repeat.Repetition) error {
	for _, m := range k.instances {
		if _, err := k.KeysIn(rep, m); err != nil {
			return err
		}
	}
	if k.RepeatsLeader(rep) {
		return nil
	}
	return k.checkGuards(rep)
}

// KeysIn returns the new key for each position in one instance of the module.
func (k *Keying) KeysIn(rep *repeat.Repetition, m *eval.Module) (map[addrs.Key]addrs.Key, error) {
	elements, err := rep.Elements(m)
	if err != nil {
		return nil, err
	}
	if k.lists != nil {
		keys, names := map[addrs.Key]addrs.Key{}, k.lists.namesIn(m)
		if len(elements) > len(names) {
			return nil, obstacle.New(obstacle.WrongKind, rep.Name())
		}
		for i, e := range elements {
			keys[e.Position] = addrs.StringKey(names[i])
		}
		return keys, nil
	}
	keys, err := k.Key.assign(elements)
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", rep.Name(), err)
	}
	return keys, nil
}

// KeyOf returns the key of an element that may come from another revision.
func (k *Keying) KeyOf(elem *value.Value) (addrs.Key, bool) {
	if k.lists != nil {
		name, ok := k.named[new(value.Identifier).ID(elem)]
		return addrs.StringKey(name), ok
	}
	parts, err := k.Key.Parts(elem)
	return Join(parts), err == nil
}

// Describe says what the new keys are.
func (k *Keying) Describe() string {
	switch reader := k.Reader(); {
	case k.lists != nil:
		return "a name for each element of " + reader.Name()
	case reader.Form == repeat.Map:
		return "the keys of " + reader.Name()
	case k.Key.isElement():
		return "the elements of " + reader.Brief(reader.Peel(reader.Collection, "tolist"))
	default:
		return k.Key.text(k.symbol(reader))
	}
}

// CheckPositional finds a for_each that needs no migration, or only in some calls.
func CheckPositional(rep *repeat.Repetition, instances []*eval.Module) error {
	if rep.Form != repeat.Loop && rep.Form != repeat.Keyed {
		return nil
	}
	var positional, named *eval.Module
	for _, m := range instances {
		if keys := rep.Value(m).Value.Keys(); slices.ContainsFunc(keys, (*value.Value).Positional) {
			positional = m
		} else if len(keys) > 0 || m.Value(rep.Collection).Value.Kind() == value.Set {
			named = m
		}
	}
	switch {
	case named == nil:
		return nil
	case positional == nil:
		return obstacle.New(obstacle.Keyed)
	default:
		return obstacle.New(obstacle.PartlyKeyed, positional.Address, named.Address)
	}
}
