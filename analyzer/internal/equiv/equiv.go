// Package equiv confirms that a module means the same before and after a rewrite. It
// reads only the two texts, and takes nothing from the rewriter on trust.
//
// What only a provider knows is compared by how it is computed: the id of x[0] before
// equals the id of x["web"] after, if the one is claimed to become the other, and no
// other id. A false claim shows as arguments that differ.
package equiv

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Claim is what a rewrite says of itself.
type Claim struct {
	// Renamed holds the new address of each instance, by its old one.
	Renamed map[string]addrs.Address
	// Members are the old blocks whose count or for_each was meant to change, and
	// Rekeyed the old expressions or variables whose keys were.
	Members []*analyzer.Block
	Rekeyed []hcl.Range
	// Inputs is set if the keys were meant to change in a variable.
	Inputs bool
	// Supposed is set if the inputs may be ones that the old code fails on. It says nothing of those.
	Supposed bool
}

// Modules compares the instances of a module before and after a rewrite, in pairs. If
// its resources, calls and outputs are unchanged, so is every other module.
func Modules(claim Claim, before, after []*eval.Module) error {
	if !slices.EqualFunc(before, after, func(a, b *eval.Module) bool { return a.Address.Equal(b.Address) }) {
		return obstacle.New(obstacle.ModuleInstancesDiffer)
	}
	c := &comparison{Claim: claim}
	c.before.Rename = c.rename
	for i, m := range before {
		if err := c.modules(m, after[i]); err != nil {
			return err
		}
	}
	return nil
}

type comparison struct {
	Claim
	before, after value.Identifier
}

func (c *comparison) rename(address string) string {
	if to, ok := c.Renamed[address]; ok {
		return to.String()
	}
	if strings.HasPrefix(address, "module.") {
		addr, _ := addrs.Parse(address)
		for n := range addr {
			if to, ok := c.Renamed[addr[:n].String()]; ok {
				return slices.Concat(to, addr[n:]).String()
			}
		}
	}
	return address
}

// modules compares two instances of a module.
func (c *comparison) modules(old, now *eval.Module) error {
	compared := func(m *eval.Module) []*analyzer.Block {
		return slices.DeleteFunc(slices.Clone(m.Frame.Module.Blocks), func(b *analyzer.Block) bool {
			if b.Type == "variable" {
				was := old.Frame.Module.Variables[b.Labels[0]]
				return was != nil && slices.Contains(c.Rekeyed, was.Block.Range)
			}
			if b.Type != "locals" {
				return b.Type == "moved" || b.Type == "removed"
			}
			was := old.Frame.Module.Locals[b.Labels[0]]
			return was == nil || now.Frame.Module.Locals[b.Labels[0]] == nil || c.rekeys(was)
		})
	}
	olds, nows := compared(old), compared(now)
	if !slices.EqualFunc(olds, nows, func(a, b *analyzer.Block) bool { return a.Address() == b.Address() }) {
		return obstacle.New(obstacle.BlocksDiffer)
	}
	for i, b := range olds {
		pair := blockPair{comparison: c, old: b, now: nows[i]}
		pair.edited = old.Frame.Module.Text(b.Range) != now.Frame.Module.Text(nows[i].Range)
		if !pair.edited && !c.affects(old.Frame.Module, b) {
			continue
		}
		var err error
		if b.HoldsObjects() || b.Type == "data" || b.Type == "ephemeral" {
			err = pair.expansions(old.Expand(b), now.Expand(nows[i]))
		} else {
			err = pair.attributes(b, nows[i], old.Value, now.Value)
		}
		if err != nil {
			return obstacle.New(obstacle.Differs, old.Frame.Prefix()+b.Address(), err)
		}
	}
	return nil
}

// affects reports whether a block refers to something that was meant to change. One
// that does not, and is as it was, has only inputs that are compared themselves.
func (c *comparison) affects(m *scope.Module, b *analyzer.Block) bool {
	if !c.Inputs && len(c.Rekeyed) == 0 && !m.MayName(b, c.Members) {
		return false
	}
	return slices.Contains(c.Members, b) || b.Holds(func(expr hclsyntax.Expression) bool {
		switch bound := m.Bind(expr); bound.Target {
		case scope.Var:
			return c.Inputs
		case scope.Local:
			return c.rekeys(m.Locals[bound.Name])
		default:
			return slices.Contains(c.Members, bound.Block)
		}
	})
}

func (c *comparison) rekeys(local *hclsyntax.Attribute) bool {
	return slices.ContainsFunc(c.Rekeyed, func(part hcl.Range) bool { return analyzer.Inside(part, local.SrcRange) })
}

// A blockPair is one block before and after.
type blockPair struct {
	*comparison
	old, now *analyzer.Block
	edited   bool
}

var errInstances = obstacle.New(obstacle.PartDiffers, "instances")

func (p blockPair) expansions(old, now *eval.Expansion) error {
	if old.Known != now.Known || len(old.Instances) != len(now.Instances) {
		return errInstances
	}
	if !slices.Contains(p.Members, p.old) {
		if err := p.values("count or for_each", old.Value, now.Value); err != nil {
			return err
		}
	}
	if !old.Known && len(old.Instances) == 0 {
		return p.instances(old.Trial(nil, nil), now.Trial(nil, nil))
	}
	unmatched := map[string]*eval.Instance{}
	for _, instance := range now.Instances {
		unmatched[instance.Address.String()] = instance
	}
	for _, instance := range old.Instances {
		address := p.rename(instance.Address.String())
		if unmatched[address] == nil {
			return errInstances
		}
		if err := p.instances(instance, unmatched[address]); err != nil {
			return err
		}
		delete(unmatched, address)
	}
	return nil
}

func (p blockPair) instances(old, now *eval.Instance) error {
	olds, nows := old.Arguments(), now.Arguments()
	if !slices.EqualFunc(olds, nows, func(a, b eval.Argument) bool { return a.Path == b.Path }) {
		return obstacle.New(obstacle.PartDiffers, "nested blocks")
	}
	for i, arg := range olds {
		if p.passesRekeyed(arg.Path) {
			continue // the called module is compared itself
		}
		if err := p.values(arg.Path, arg.Value, nows[i].Value); err != nil {
			return err
		}
	}
	lifecycles := p.now.Nested("lifecycle")
	for i, lifecycle := range p.old.Nested("lifecycle") {
		if err := p.attributes(lifecycle, lifecycles[i], old.Value, now.Value); err != nil {
			return err
		}
	}
	return nil
}

// passesRekeyed reports whether an argument of a call was meant to get other keys.
func (p blockPair) passesRekeyed(name string) bool {
	given := p.old.Attr(name)
	return p.old.Type == "module" && given != nil && slices.Contains(p.Rekeyed, analyzer.Unwrap(given.Expr).Range())
}

// attributes compares the arguments of a block that has no instances.
func (p blockPair) attributes(old, now *analyzer.Block, oldValue, nowValue func(hclsyntax.Expression) eval.Result) (err error) {
	var exprs []hclsyntax.Expression
	syntax.EachAttribute(now, func(_ string, expr hclsyntax.Expression) { exprs = append(exprs, expr) })
	syntax.EachAttribute(old, func(name string, expr hclsyntax.Expression) {
		if len(exprs) == 0 {
			err = obstacle.New(obstacle.PartDiffers, "arguments")
			return
		}
		switch {
		case err != nil || name == "depends_on":
		case name == "replace_triggered_by":
			if !maps.Equal(leaves(&p.before, oldValue(expr).Value), leaves(&p.after, nowValue(exprs[0]).Value)) {
				err = obstacle.New(obstacle.PartDiffers, "replace_triggered_by")
			}
		default:
			err = p.values(name, oldValue(expr).Value, nowValue(exprs[0]).Value)
		}
		exprs = exprs[1:]
	})
	return err
}

func (p blockPair) values(name string, old, now *value.Value) error {
	if p.edited && old.Troubled() {
		for _, cause := range old.Causes() {
			if cause.Reason == value.Limit {
				return obstacle.New(obstacle.NotEvaluated, "its "+name, cause)
			}
		}
	}
	if p.Supposed && slices.ContainsFunc(old.Causes(), func(c value.Cause) bool { return c.Reason == value.Invalid }) {
		return nil
	}
	if p.before.ID(old) != p.after.ID(now) || !sameType(old, now) {
		return obstacle.New(obstacle.PartDiffers, name)
	}
	return nil
}

// sameType compares what an ID leaves out. An untyped argument that turns from a
// number into a string, or from a tuple into a list, can replace a resource.
func sameType(a, b *value.Value) bool {
	return a.Kind() == b.Kind() && a.Sensitive() == b.Sensitive() && slices.EqualFunc(a.Elems(), b.Elems(), sameType)
}

// leaves returns the single values in v, whose order and keys do not matter.
func leaves(ids *value.Identifier, v *value.Value) map[value.ID]bool {
	if !v.IsCollection() {
		return map[value.ID]bool{ids.ID(v): true}
	}
	all := map[value.ID]bool{}
	for _, elem := range v.Elems() {
		maps.Copy(all, leaves(ids, elem))
	}
	return all
}
