package main

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

const (
	// maxDepth is how many levels of blocks are probed. A schema with more than
	// hugeSchema attributes takes seconds to plan, and gets one level.
	maxDepth   = 5
	hugeSchema = 1500
	// maxWork bounds the plans of a type times its attributes, and minPlans is what
	// even the largest gets. Without a bound a dozen types take most of the time.
	maxWork  = 80_000
	minPlans = 12
	// maxValues is how many of an argument's allowed values are tried.
	maxValues = 10
	// maxCrashes is how often one type may crash the provider before it is left.
	maxCrashes = 3
	// favour multiplies both limits for a type with seeds, as those are in wide use.
	favour = 20
)

// The outcomes of an update, as [answer.Outcomes] records them.
const (
	unchanged = "="
	updated   = "u"
	replaced  = "R"
	// sideEffect is a replacement that the Framework puts down to another attribute.
	sideEffect = "r"
)

// A report is all that was seen of one resource type in one release.
type report struct {
	Type    string
	SDK     bool
	Members []*answer
	// Error is why the smallest configuration could not be planned.
	Error string `json:",omitempty"`
	// Crashes counts the plans that killed the provider.
	Crashes int `json:",omitzero"`
}

// An answer is all that was seen of one attribute or nested block.
type answer struct {
	Path string
	// Kind is the table's letter for the member's type.
	Kind               string
	Required, Computed bool `json:",omitzero"`
	// Default is the value that a create gives an argument that is left out.
	Default *string `json:",omitempty"`
	// Listed tells whether the SDK declares that it forces replacement, if that was seen.
	Listed *bool `json:",omitempty"`
	// Outcomes has, for each kind of edit, a letter for every plan that succeeded.
	Outcomes map[string]string `json:",omitempty"`
	// Renews lists the attributes that become unknown when it is updated in place.
	Renews []string `json:",omitempty"`
}

// A prober asks about one resource type. It edits many arguments in one plan, since
// the answer names those that force replacement, and halves a group whose plan fails
// or cannot be put down to its members.
type prober struct {
	sampler
	plugin  *plugin
	schema  *block
	seed    settings
	answers map[string]*answer
	created map[string]func() (plan, error)
	sdk     bool
	// invent is set if the provider accepts made-up values of computed attributes.
	invent bool
	// restless holds the attributes that are unknown even in a plan without edits.
	restless       []string
	plans, crashes int
}

func probeType(plugin *plugin, typ string) report {
	p := &prober{
		sampler: sampler{typ, map[string][]string{}, map[string][2]string{}},
		plugin:  plugin, schema: plugin.types[typ], seed: seeds[typ], answers: map[string]*answer{},
		created: map[string]func() (plan, error){},
	}
	depth := maxDepth
	if p.schema.size > hugeSchema {
		depth = 1
	}
	r := report{Type: typ}
	var arguments, blocks []member
	for _, m := range p.schema.members("", depth) {
		a := &answer{Path: m.path, Kind: kindOf(m), Required: m.required, Computed: m.computed, Outcomes: map[string]string{}}
		p.answers[m.path], r.Members = a, append(r.Members, a)
		if m.block != nil {
			blocks = append(blocks, m)
		} else if m.settable() {
			arguments = append(arguments, m)
		}
	}
	for known := -1; known < len(p.allowed); { // one error may hide others
		known = len(p.allowed)
		p.learn(plugin.validate(typ, p.config(p.each(arguments, p.nth(0)))))
	}
	err := p.findBase(arguments)
	if p.sdk || err != nil {
		p.list(arguments, blocks, err == nil)
	}
	if err == nil {
		p.editArguments(arguments)
		p.editBlocks(blocks)
	} else {
		r.Error = err.Error()
	}
	r.SDK, r.Crashes = p.sdk, p.crashes
	return r
}

func kindOf(m member) string {
	switch {
	case m.block != nil && m.block.nesting == nestingSet:
		return "E"
	case m.block != nil:
		return "L"
	case m.writeOnly:
		return "w"
	case !m.settable():
		return "-"
	case m.typ == cty.String:
		return "s"
	case m.typ == cty.Number:
		return "n"
	case m.typ == cty.Bool:
		return "b"
	case m.typ.IsListType():
		return "l"
	case m.typ.IsSetType():
		return "e"
	case m.typ.IsMapType():
		return "m"
	default:
		return "o"
	}
}

// A source gives each member a value.
type source func(member) cty.Value

func absent(member) cty.Value    { return cty.NullVal(cty.DynamicPseudoType) }
func present(member) cty.Value   { return cty.True }
func unknown(m member) cty.Value { return cty.UnknownVal(m.typ) }

// deferred is an unknown as references usually give it: in a collection, an element.
func deferred(m member) cty.Value {
	switch {
	case m.typ.IsListType():
		return cty.ListVal([]cty.Value{cty.UnknownVal(m.typ.ElementType())})
	case m.typ.IsSetType():
		return cty.SetVal([]cty.Value{cty.UnknownVal(m.typ.ElementType())})
	case m.typ.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": cty.UnknownVal(m.typ.ElementType())})
	default:
		return unknown(m)
	}
}

func (p *prober) nth(i int) source {
	return func(m member) cty.Value { return p.sample(m.path, m.typ, i) }
}

func (p *prober) each(group []member, value source) settings {
	set := settings{}
	for _, m := range group {
		set[m.path] = value(m)
	}
	return set
}

func (p *prober) config(set settings) cty.Value {
	all := settings{}
	maps.Copy(all, p.seed)
	maps.Copy(all, set)
	return p.schema.configuration(all, func(path string, ty cty.Type) cty.Value { return p.sample(path, ty, 0) })
}

func (p *prober) plan(prior cty.Value, set settings) (plan, error) {
	scale := 1
	if seeds[p.typ] != nil {
		scale = favour
	}
	p.plans++
	if p.crashes >= scale*maxCrashes || (p.plans > minPlans && p.plans*p.schema.size > scale*maxWork) {
		return plan{}, errors.New("the type is past its limit of plans or crashes")
	}
	result, err := p.plugin.plan(p.typ, prior, p.config(set))
	if errors.Is(err, errCrash) {
		p.crashes++
	}
	p.sdk = p.sdk || result.sdk
	return result, err
}

// create plans a create, or recalls it: many edits start from the same settings.
func (p *prober) create(set settings) (plan, error) {
	key := fmt.Sprintf("%#v %#v", p.seed, set)
	if p.created[key] == nil {
		p.created[key] = sync.OnceValues(func() (plan, error) { return p.plan(cty.NullVal(p.schema.typ), set) })
	}
	return p.created[key]()
}

// state returns what applying a create would store.
func (p *prober) state(planned cty.Value) cty.Value {
	state, _ := cty.Transform(planned, func(path cty.Path, v cty.Value) (cty.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		step, _ := path[0].(cty.GetAttrStep)
		switch {
		case len(path) == 1 && step.Name == "id" && v.Type() == cty.String:
			return p.sample("id", cty.String, 1), nil
		case p.sdk:
			return zero(v.Type()), nil
		case p.invent && len(path) == 1 && v.Type().IsPrimitiveType():
			return p.sample(step.Name, v.Type(), 1), nil
		default:
			return cty.NullVal(v.Type()), nil
		}
	})
	return state
}

// findBase finds settings that the provider plans to create and then to keep. If the
// required arguments do not suffice it tries each other value with them.
func (p *prober) findBase(arguments []member) error {
	err := p.tryBase()
	if p.seed != nil {
		return err
	}
	if err == nil {
		p.chooseAlternatives(arguments)
		return nil
	}
	for _, m := range arguments {
		for i := range max(2, min(len(p.allowed[m.path]), maxValues)) {
			if strings.Count(m.path, ".") > 1 || p.crashes > 1 {
				break
			}
			p.seed = settings{m.path: p.nth(i)(m)}
			if p.tryBase() == nil {
				return nil
			}
		}
	}
	p.seed = nil
	return err
}

// oneIsRequired matches the Framework's errors for a choice of arguments with none set.
var oneIsRequired = regexp.MustCompile(`(?:one of these attributes must be configured:|\(and only one\) of) \[(\w+)[,\]]`)

// chooseAlternatives sets the first of each such choice, as plans rely on there being one.
func (p *prober) chooseAlternatives(arguments []member) {
	if p.sdk {
		return
	}
	for _, problem := range p.plugin.validate(p.typ, p.config(nil)) {
		if match := oneIsRequired.FindStringSubmatch(problem.text); match != nil && p.seed == nil {
			p.seed = p.each(filter(arguments, func(m member) bool { return m.path == match[1] }), p.nth(0))
		}
	}
	if p.seed != nil && p.tryBase() != nil {
		p.seed = nil
	}
}

func (p *prober) tryBase() error {
	created, err := p.create(nil)
	if err != nil {
		return err
	}
	for _, p.invent = range []bool{true, false} {
		var kept plan
		kept, err = p.plan(p.state(created.state), nil)
		if err == nil {
			p.restless = unknownAttributes(kept.state)
			break
		}
	}
	return err
}

func unknownAttributes(state cty.Value) []string {
	var names []string
	for name, v := range state.AsValueMap() {
		if !v.IsKnown() {
			names = append(names, name)
		}
	}
	return sortedOnce(names)
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

func sortedOnce(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
