package plan

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A pairing is the work of filling in one match. Instances are known by their rows.
type pairing struct {
	*match
	// heir is the new row at the key that each old row's object will have, or -1.
	heir []int
	// done and taken mark the old and the new rows that are paired.
	done, taken []bool
}

// A feature is a column that both sides have.
type feature struct{ was, is *column }

// pair decides which new instance stands for the same element as each old one. It
// goes from the surest evidence to the weakest, and leaves what remains in place.
func (c *comparison) pair(m *match) {
	if m.old.Repeat == nil && m.now.Repeat == nil {
		m.partner[m.old.Instances[0]] = m.now.Instances[0]
		return
	}
	if !enumerated(m.old) || !enumerated(m.now) {
		c.pairUnknown(m)
		return
	}
	p := c.newPairing(m)
	if m.switched() {
		p.link(0, 0)
	}
	if len(p.done) == 1 && len(p.taken) == 1 {
		p.link(0, p.heir[0]) // an on/off switch, by far the commonest case
	}
	named := hasNamedKeys(m.old) && hasNamedKeys(m.now)
	if named {
		p.keepInPlace(func(row int) bool { return m.old.Instances[row].Key == m.now.Instances[p.heir[row]].Key })
	}
	if p.open() && (!named || !slices.Equal(keyRecipe(m.old), keyRecipe(m.now))) {
		c.pairByContent(p, named)
	}
	p.keepInPlace(func(int) bool { return true })
}

// switched reports whether a block has gained or lost a count, and has one instance still.
func (m *match) switched() bool {
	return m.now != nil && m.old.Mode()+m.now.Mode() == "count" && len(members(m.old)) == 1 && len(members(m.now)) == 1
}

// pairUnknown serves a block whose instances are not known on one side or both.
func (c *comparison) pairUnknown(m *match) {
	for _, old := range members(m.old) {
		to := c.planned(old)
		now := c.after.member(m.now, to.Last().Key)
		switch elsewhere := c.after.instanceAt(to); {
		case elsewhere != nil && !to.Block().Equal(members(m.old)[0].Address.Block()):
			m.partner[old] = elsewhere
		case now != nil:
			m.partner[old] = now
		case len(members(m.now)) == 1:
			m.partner[old] = members(m.now)[0]
		}
	}
}

func (c *comparison) newPairing(m *match) *pairing {
	p := &pairing{match: m, done: make([]bool, len(m.old.Instances)), taken: make([]bool, len(m.now.Instances))}
	rows := make(map[addrs.Key]int, len(m.now.Instances))
	for row, i := range m.now.Instances {
		rows[i.Key] = row + 1
	}
	block := m.now.Module.Address.Child(addrs.StepOf(m.now.Block, addrs.Key{})).Block()
	for row, i := range m.old.Instances {
		to := c.planned(i)
		p.heir = append(p.heir, rows[to.Last().Key]-1)
		if !to.Block().Equal(block) && !to.Block().Equal(i.Address.Block()) {
			// A moved block takes it elsewhere on purpose.
			if elsewhere := c.after.instanceAt(to); elsewhere != nil {
				p.done[row], m.partner[i] = true, elsewhere
			}
		}
	}
	return p
}

func (c *comparison) pairByContent(p *pairing, named bool) {
	p.was, p.is = newTable(c.before, p.old), newTable(c.after, p.now)
	selected := p.features(false)
	if areReplicas(selected) {
		p.spread = slices.ContainsFunc(selected, func(f feature) bool {
			shared := min(len(f.was.cells), len(f.is.cells))
			return !slices.Equal(f.was.cells[:shared], f.is.cells[:shared])
		})
		return
	}
	// Under keys that are names, the values need not tell the elements apart.
	if !named {
		p.byEquality(selected)
		p.byIdentity(selected)
	}
	if !p.open() {
		return
	}
	p.was.addArguments()
	p.is.addArguments()
	if len(selected) == 0 {
		p.was.addContents()
		p.is.addContents()
	}
	arguments := p.features(true)
	p.byEquality(arguments)
	if len(selected) == 0 && !named {
		p.byIdentity(arguments)
	}
	if len(selected)+len(arguments) == 0 && len(p.done) == 1 && len(p.taken) == 1 && p.old.Mode() != p.now.Mode() {
		p.link(0, 0)
	}
}

// areReplicas reports whether several instances share each pick, from lists that do
// not decide how many there are. They stand for no element, so none can move.
func areReplicas(selected []feature) bool {
	return len(selected) > 0 && !identifies(selected) && !slices.ContainsFunc(selected, func(f feature) bool {
		return (!f.was.spread && !f.is.spread) || f.was.counted || f.is.counted
	})
}

// hasNamedKeys reports whether a block has for_each keys that owe nothing to positions.
func hasNamedKeys(x *eval.Expansion) bool {
	if x.Mode() != "for_each" || slices.ContainsFunc(x.Instances, func(i *eval.Instance) bool { return i.EachKey.Positional() }) {
		return false
	}
	// Keys that number the instances from 0 are positions, however they were made.
	return len(x.Instances) == 0 || slices.ContainsFunc(x.Instances, func(i *eval.Instance) bool {
		n, err := strconv.Atoi(i.EachKey.Text())
		return err != nil || n < 0 || n >= len(x.Instances)
	})
}

// keyRecipe returns the text of each for expression's key that for_each depends on.
// While it stays the same, another key means another element.
func keyRecipe(x *eval.Expansion) []string {
	var recipe []string
	for _, source := range x.Sources() {
		analyzer.Inspect(source.Expr, func(expr hclsyntax.Expression) bool {
			if loop, ok := expr.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
				recipe = append(recipe, source.Text(loop.KeyExpr))
			}
			return true
		})
	}
	return recipe
}

// features returns the columns, of arguments or else of selections, that can tell
// something about which instance is which.
func (p *pairing) features(arguments bool) []feature {
	var features []feature
	single := len(p.done) == 1 && len(p.taken) == 1
	for _, name := range slices.Sorted(maps.Keys(p.was.columns)) {
		f := feature{p.was.columns[name], p.is.columns[name]}
		if f.is == nil || f.was.isArgument() != arguments || (!single && !f.was.varies() && !f.is.varies()) {
			continue
		}
		if f.was.source == f.is.source || f.overlaps() { // else it was rewritten to mean something else
			features = append(features, f)
		}
	}
	return features
}

func (f feature) overlaps() bool {
	old := make(map[value.ID]bool, len(f.was.cells))
	for _, id := range f.was.cells {
		old[id] = true
	}
	return slices.ContainsFunc(f.is.cells, func(id value.ID) bool { return old[id] })
}

func (p *pairing) open() bool {
	return slices.Contains(p.done, false) && slices.Contains(p.taken, false)
}

func (p *pairing) link(old, now int) {
	if now >= 0 && !p.done[old] && !p.taken[now] {
		p.done[old], p.taken[now] = true, true
		p.partner[p.old.Instances[old]] = p.now.Instances[now]
	}
}

func (p *pairing) keepInPlace(test func(row int) bool) {
	for row, heir := range p.heir {
		if heir >= 0 && test(row) {
			p.link(row, heir)
		}
	}
}
