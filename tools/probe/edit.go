package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// halving calls try with a group, and with the halves of each group that it fails for.
func halving(group []member, try func([]member) bool) {
	if len(group) > 0 && !try(group) && len(group) > 1 {
		halving(group[:len(group)/2], try)
		halving(group[len(group)/2:], try)
	}
}

// list plans a create with unknown arguments, for which the SDK names all that are
// declared to force replacement. Of one in a set, it names the set.
func (p *prober) list(arguments, blocks []member, sound bool) {
	halving(arguments, func(group []member) bool {
		created, err := p.create(p.each(group, unknown))
		if err != nil || !created.sdk {
			return err == nil || (!sound && len(group) < len(arguments)/8)
		}
		for _, m := range slices.Concat(group, blocks) {
			within := func(inner member) bool { return strings.HasPrefix(inner.path, m.path+".") }
			if a := p.answers[m.path]; m.block == nil || slices.ContainsFunc(group, within) {
				a.Listed = new(created.forces[m.path] || (a.Listed != nil && *a.Listed))
			}
		}
		return true
	})
}

func (p *prober) editArguments(arguments []member) {
	listed := func(m member) bool { return p.answers[m.path].Listed != nil && *p.answers[m.path].Listed }
	free := func(m member) bool { return !listed(m) }
	optional := func(m member) bool { return !m.required }
	for _, group := range [][]member{filter(arguments, listed), filter(arguments, free)} {
		for i := 1; i < maxValues; i++ {
			varied := filter(group, func(m member) bool { return i == 1 || (i < len(p.allowed[m.path]) && (i == 2 || free(m))) })
			p.edit("change", varied, p.nth(0), p.nth(i))
			p.edit("change", varied, p.nth(i), p.nth(0))
		}
		p.edit("defer", group, p.nth(0), deferred)
		p.edit("add", filter(group, optional), absent, p.unusual)
		p.edit("remove", filter(group, optional), p.unusual, absent)
	}
	forcing := filter(arguments, func(m member) bool {
		return m.typ == cty.String && !p.inSet(m) && strings.Contains(p.answers[m.path].Outcomes["change"], replaced)
	})
	for _, r := range filter(respellings, func(r respelling) bool { return strings.HasPrefix(p.typ, r.prefix) }) {
		from := func(m member) cty.Value { s, _ := r.pair(p.text(m.path, 0)); return cty.StringVal(s) }
		to := func(m member) cty.Value { _, s := r.pair(p.text(m.path, 0)); return cty.StringVal(s) }
		p.edit(r.letter, filter(forcing, func(m member) bool { return !from(m).RawEquals(to(m)) }), from, to)
	}
}

func (p *prober) inSet(m member) bool {
	for i, c := range m.path {
		if c == '.' && p.answers[m.path[:i]].Kind == "E" {
			return true
		}
	}
	return false
}

// unusual gives an argument a value other than its default.
func (p *prober) unusual(m member) cty.Value {
	first := p.nth(0)(m)
	if text, usual := primitiveText(first), p.answers[m.path].Default; text != nil && usual != nil && *text == *usual {
		return p.nth(1)(m)
	}
	return first
}

func primitiveText(v cty.Value) *string {
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return nil
	}
	text, _ := convert.Convert(v, cty.String)
	return new(text.AsString())
}

// editBlocks adds and removes blocks, level by level so that those around them stay.
func (p *prober) editBlocks(blocks []member) {
	for depth := range maxDepth + 1 {
		group := filter(blocks, func(m member) bool { return !m.required && strings.Count(m.path, ".") == depth })
		p.edit("add", group, absent, present)
		p.edit("remove", group, present, absent)
	}
}

// edit plans the update of each member from one value to another, and records the outcome.
func (p *prober) edit(kind string, members []member, from, to source) {
	halving(members, func(group []member) bool {
		created, err := p.create(p.each(group, from))
		if err != nil {
			return false
		}
		if kind == "add" {
			p.noteDefaults(group, created.state)
		}
		prior := p.state(created.state)
		planned, err := p.plan(prior, p.each(group, to))
		if err != nil {
			return false
		}
		if p.sdk {
			delete(planned.forces, "id") // it is named with every other
		}
		// Terraform disregards a forcing path whose value stays.
		maps.DeleteFunc(planned.forces, func(path string, _ bool) bool {
			return p.answers[path] != nil && at(planned.state, path).RawEquals(at(prior, path))
		})
		others := maps.Clone(planned.forces)
		for _, m := range group {
			delete(others, m.path)
		}
		var renewed []string
		if kind == "change" && p.invent {
			renewed = filter(unknownAttributes(planned.state), func(name string) bool { return name != "id" || len(planned.forces) == 0 })
			renewed = filter(renewed, func(name string) bool { return !slices.Contains(p.restless, name) })
		}
		if len(group) > 1 && len(others)+len(renewed) > 0 {
			return false
		}
		for _, m := range group {
			a := p.answers[m.path]
			a.Outcomes[kind] += p.outcome(m, prior, planned, others)
			if len(planned.forces) == 0 {
				a.Renews = sortedOnce(append(a.Renews, renewed...))
			}
		}
		return true
	})
}

func (p *prober) noteDefaults(group []member, created cty.Value) {
	for _, m := range group {
		v, a := at(created, m.path), p.answers[m.path]
		a.Default = primitiveText(v)
		a.Computed = a.Computed || !v.IsKnown() // the schema does not tell it of a block
	}
}

// outcome tells what a plan did with one member. If the plan is forced by others
// than those edited, the member is the only one edited.
func (p *prober) outcome(m member, prior cty.Value, planned plan, others map[string]bool) string {
	if planned.forces[m.path] {
		return replaced
	}
	for other := range others {
		if p.sdk || strings.HasPrefix(m.path, other+".") || strings.HasPrefix(other, m.path+".") {
			return replaced
		}
	}
	switch {
	case len(others) > 0:
		return sideEffect
	case at(planned.state, m.path).RawEquals(at(prior, m.path)):
		return unchanged
	default:
		return updated
	}
}
