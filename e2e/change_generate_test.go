//go:build tools

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A thing is one terraform_data block of a generated program.
type thing struct {
	name string
	// home is the folder of its module: "" for the program's own, or a child's.
	home string
	// repeat is "", "count" or "for_each". Its elements always include anchor.
	repeat, keyPrefix string
	elements          []string
	// input and trigger are literals, and inputFrom and triggerFrom what is put beside them.
	input, trigger         string
	inputFrom, triggerFrom *link
	ignored                string
	triggeredBy            *link
	gone                   bool
}

// anchor is the element whose instance references select.
const anchor = "m"

// A link is a reference to an earlier thing: to an attribute of one instance or of
// all, or with no attribute to the whole.
type link struct {
	to   int
	attr string
	all  bool
}

// A program is a module, with two children that it may call.
type program struct {
	things []thing
	// calls holds the name of each child's call, and counted those with count = 1.
	calls   map[string]string
	counted map[string]bool
	// extra is more text for the module, such as moved blocks.
	extra string
}

func (p program) clone() program {
	return program{slices.Clone(p.things), maps.Clone(p.calls), maps.Clone(p.counted), p.extra}
}

func (p program) call(home string) string {
	if p.counted[home] {
		return "module." + p.calls[home] + "[0]"
	}
	return "module." + p.calls[home]
}

func (p program) address(t thing) string {
	if t.home == "" {
		return "terraform_data." + t.name
	}
	return p.call(t.home) + ".terraform_data." + t.name
}

// reference writes a link as the module of its target does.
func (p program) reference(l *link) string {
	t := p.things[l.to]
	block := "terraform_data." + t.name
	switch {
	case l.attr == "":
		return block
	case t.repeat == "":
		return block + "." + l.attr
	case l.all:
		return fmt.Sprintf("[for each_one in %s : each_one.%s]", block, l.attr)
	case t.repeat == "count":
		return fmt.Sprintf("%s[%d].%s", block, slices.Index(t.elements, anchor), l.attr)
	default:
		return fmt.Sprintf("%s[%q].%s", block, t.keyPrefix+anchor, l.attr)
	}
}

// valid reports whether OpenTofu would accept the program.
func (p program) valid() bool {
	for _, t := range p.things {
		for _, l := range []*link{t.inputFrom, t.triggerFrom, t.triggeredBy} {
			if t.gone || l == nil {
				continue
			}
			target := p.things[l.to]
			// What reads a counted call waits for all of it, which could close a cycle.
			crossing := target.home != t.home && (l == t.triggeredBy || p.counted[t.home])
			if target.gone || crossing {
				return false
			}
		}
	}
	return true
}

// files writes the program into a folder. A link between modules goes through an
// output, a variable or both.
func (p program) files(dir string) files {
	text, passed := map[string]string{"": p.extra}, map[string]string{}
	for n, t := range p.things {
		if t.gone {
			continue
		}
		read := func(l *link, role string) string {
			if l == nil {
				return `"nothing"`
			}
			expr, from, name := p.reference(l), p.things[l.to].home, role+strconv.Itoa(n)
			if from != t.home && from != "" {
				text[from] += fmt.Sprintf("output %q { value = %s }\n", name, expr)
				expr = p.call(from) + "." + name
			}
			if from != t.home && t.home != "" {
				text[t.home] += fmt.Sprintf("variable %q {}\n", name)
				passed[t.home] += fmt.Sprintf("  %s = %s\n", name, expr)
				expr = "var." + name
			}
			return expr
		}
		block := p.block(t, read(t.inputFrom, "input"), read(t.triggerFrom, "trigger"))
		text[t.home] += block
	}
	for _, home := range slices.Sorted(maps.Keys(p.calls)) {
		if p.counted[home] {
			passed[home] += "  count = 1\n"
		}
		if text[home] != "" {
			text[""] += fmt.Sprintf("module %q {\n  source = \"./%s\"\n%s}\n", p.calls[home], home, passed[home])
		}
	}
	content := files{}
	for _, home := range []string{"", "a", "b"} {
		content[path.Join(dir, home, "main.tf")] = text[home]
	}
	return content
}

func (p program) block(t thing, inputFrom, triggerFrom string) string {
	list, element := `["`+strings.Join(t.elements, `", "`)+`"]`, `"only"`
	text := fmt.Sprintf("resource \"terraform_data\" %q {\n", t.name)
	switch t.repeat {
	case "count":
		text += fmt.Sprintf("  count = length(%s)\n", list)
		element = list + "[count.index]"
	case "for_each":
		text += fmt.Sprintf("  for_each = { for name in %s : \"%s${name}\" => name }\n", list, t.keyPrefix)
		element = "each.value"
	}
	text += fmt.Sprintf("  input = { own = %q, element = %s, other = %s }\n", t.input, element, inputFrom)
	text += fmt.Sprintf("  triggers_replace = [%q, %s, %s]\n", t.trigger, element, triggerFrom)
	lifecycle := ""
	if t.ignored != "" {
		lifecycle += fmt.Sprintf("    ignore_changes = %s\n", t.ignored)
	}
	if t.triggeredBy != nil {
		lifecycle += fmt.Sprintf("    replace_triggered_by = [%s]\n", p.reference(t.triggeredBy))
	}
	if lifecycle != "" {
		text += "  lifecycle {\n" + lifecycle + "  }\n"
	}
	return text + "}\n"
}

// A step changes the thing t of a program, or reports that it does not apply.
type step struct {
	name string
	// pure is set if the same objects are wanted afterwards.
	pure  bool
	apply func(g *changeGenerator, p *program, t *thing) bool
}

var steps = []step{
	{"rename", true, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.name += "_new"
		return true
	}},
	{"move to another module", true, func(g *changeGenerator, _ *program, t *thing) bool {
		old := t.home
		t.home = pick(g, "", "a", "b")
		return t.home != old
	}},
	{"rename a call", true, func(_ *changeGenerator, p *program, t *thing) bool {
		if t.home != "" {
			p.calls[t.home] += "_new"
		}
		return t.home != ""
	}},
	{"count a call", true, func(_ *changeGenerator, p *program, t *thing) bool {
		p.counted[t.home] = t.home != ""
		return t.home != ""
	}},
	{"count to for_each or back", true, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.repeat = map[string]string{"count": "for_each", "for_each": "count"}[t.repeat]
		return t.repeat != ""
	}},
	{"new keys", true, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.keyPrefix += "new-"
		return t.repeat == "for_each"
	}},
	{"edit the input", false, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.input += "-edited"
		return true
	}},
	{"edit the trigger", false, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.trigger += "-edited"
		return true
	}},
	{"trigger on another id", false, func(g *changeGenerator, p *program, t *thing) bool {
		old := t.triggerFrom
		if old == nil || old.attr != "id" {
			return false
		}
		t.triggerFrom = &link{g.IntN(p.position(t)), "id", old.all}
		return t.triggerFrom.to != old.to
	}},
	{"edit and ignore", false, func(g *changeGenerator, _ *program, t *thing) bool {
		t.input, t.trigger, t.ignored = t.input+"-edited", t.trigger+"-edited", g.ignored()
		return true
	}},
	{"add an element", false, func(g *changeGenerator, _ *program, t *thing) bool {
		t.elements = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(t.elements), pick(g, "c", "p", "z")))))
		return t.repeat != ""
	}},
	{"remove an element", false, func(g *changeGenerator, _ *program, t *thing) bool {
		n := g.IntN(len(t.elements))
		removed := t.elements[n]
		t.elements = slices.Delete(slices.Clone(t.elements), n, n+1)
		return t.repeat != "" && removed != anchor
	}},
	{"remove", false, func(_ *changeGenerator, _ *program, t *thing) bool {
		t.gone = true
		return true
	}},
	{"forget", false, func(_ *changeGenerator, p *program, t *thing) bool {
		t.gone = true
		p.extra += fmt.Sprintf("removed {\n  from = %s\n  lifecycle {\n    destroy = false\n  }\n}\n", p.address(*t))
		return !p.counted[t.home]
	}},
	{"rename with a moved block", false, func(_ *changeGenerator, p *program, t *thing) bool {
		from := p.address(*t)
		t.name += "_moved"
		p.extra += fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", from, p.address(*t))
		return true
	}},
}

func (p program) position(t *thing) int {
	return slices.IndexFunc(p.things, func(other thing) bool { return other.name == t.name })
}

// A changeCase is a program before and after some steps.
type changeCase struct {
	name          string
	steps         []string
	pure          bool
	before, after files
}

type changeGenerator struct{ *rand.Rand }

func pick[T any](g *changeGenerator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *changeGenerator) ignored() string {
	return pick(g, "[input]", "[triggers_replace]", "[input, triggers_replace]", `[input["own"]]`, "[triggers_replace[0]]", "all")
}

// link returns a reference to one of the first n things, if there are any.
func (g *changeGenerator) link(n int) *link {
	if n == 0 {
		return nil
	}
	return &link{g.IntN(n), pick(g, "id", "id", "output", "input", "triggers_replace"), g.IntN(3) == 0}
}

func (g *changeGenerator) program(name string) program {
	p := program{calls: map[string]string{"a": "first", "b": "second"}, counted: map[string]bool{}}
	for n := range 2 + g.IntN(4) {
		t := thing{
			name: "t" + strconv.Itoa(n), home: pick(g, "", "", "a", "b"), repeat: pick(g, "", "", "count", "for_each"),
			elements: pick(g, []string{anchor}, []string{anchor, "t"}, []string{"f", anchor, "t"}),
			input:    fmt.Sprintf("%s-input-%d", name, n), trigger: fmt.Sprintf("%s-trigger-%d", name, n),
		}
		if g.IntN(2) == 0 {
			t.inputFrom = g.link(n)
		}
		if g.IntN(3) > 0 {
			t.triggerFrom = g.link(n)
		}
		if g.IntN(6) == 0 {
			t.ignored = g.ignored()
		}
		if l := g.link(n); l != nil && g.IntN(2) == 0 && p.things[l.to].home == t.home {
			t.triggeredBy = &link{to: l.to, attr: pick(g, "", l.attr)}
		}
		p.things = append(p.things, t)
	}
	return p
}

// generate makes the nth case, whose first step is the nth in turn.
func (g *changeGenerator) generate(n int) changeCase {
	for {
		c := changeCase{name: "c" + strconv.Itoa(n), pure: true}
		before := g.program(c.name)
		after, applies := before.clone(), true
		chosen := []step{steps[n%len(steps)]}
		for range g.IntN(3) {
			if next := pick(g, steps...); next.pure == chosen[0].pure || g.IntN(2) == 0 {
				chosen = append(chosen, next)
			}
		}
		for _, s := range chosen {
			// After a moved or removed block, only such steps follow as leave it true.
			t := &after.things[g.IntN(len(after.things))]
			settled := after.extra != "" && !strings.HasPrefix(s.name, "edit")
			c.steps, c.pure = append(c.steps, s.name+" "+t.name), c.pure && s.pure
			applies = applies && !t.gone && !settled && s.apply(g, &after, t)
		}
		if applies && after.valid() {
			c.before, c.after = before.files(c.name), after.files(c.name)
			return c
		}
	}
}
