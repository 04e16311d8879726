package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A volatile call or a data source churns only where its result is used. This file finds those that
// are dormant as the module stands, with its defaults and tfvars: in a fallback that is
// not needed, a branch that is not taken, or an entry that is not chosen. A caller that
// wakes one gets the finding in its own frame.

func volatile(v value) bool { return len(v.ownUsesOf(analyzer.Volatile)) > 0 }

// unless returns v with its volatile calls dormant, unless used reports true.
func (v value) unless(used func() bool) value {
	if !volatile(v) || used() {
		return v
	}
	return v.marked(dormant)
}

// unlessChosen is like unless, and does the same for the data sources that v reads.
func (v value) unlessChosen(used func() bool) value {
	looksUp := v.used&kindOf(analyzer.Ref) != 0 && slices.ContainsFunc(v.ownUses(), func(s source) bool {
		return s.kind == analyzer.Ref && s.block.Type == "data"
	})
	if looksUp && !used() {
		return v.marked(dormant)
	}
	return v.unless(used)
}

// usuallyTaken reports whether a branch of a conditional may be the one that is taken.
// An input that has to be given is not taken to be blank.
func (a *Analysis) usuallyTaken(f *scope.Frame, e *hclsyntax.ConditionalExpr, result hclsyntax.Expression) bool {
	want := result == e.TrueResult
	if cond, err := convert.Convert(a.Usual(f, e.Condition), cty.Bool); err == nil && cond.IsKnown() && !cond.IsNull() {
		return cond.True() == want
	}
	if f.File(e.Range().Filename) == nil {
		return false // the variables of a template file are not followed
	}
	test, ok := analyzer.Unwrap(e.Condition).(*hclsyntax.BinaryOpExpr)
	return !ok || presenceTest(test) == nil || (test.Op == hclsyntax.OpNotEqual) == want
}

// fallback returns an argument that try, coalesce, coalescelist or lookup returns only
// if those before it give nothing. Earlier is what they give.
func (c call) fallback(i int, earlier ...value) value {
	return c.args[i].unlessChosen(func() bool {
		if c.e.ExpandFinal || !slices.ContainsFunc(earlier, func(v value) bool { return v.shape != analyzer.ShapeNull }) {
			return true
		}
		// The function itself knows best what it passes over.
		probe := cty.StringVal("\x00")
		if c.name == "coalescelist" {
			probe = cty.TupleVal([]cty.Value{probe})
		}
		trial := *c.e
		trial.Args = append(slices.Clone(c.e.Args[:i]), &hclsyntax.LiteralValueExpr{Val: probe, SrcRange: c.e.Args[i].Range()})
		return c.Usual(c.frame, &trial).RawEquals(probe)
	})
}

// usuallyChosen reports whether a computed key may select a volatile entry of coll.
func (a *Analysis) usuallyChosen(f *scope.Frame, coll value, key hclsyntax.Expression) bool {
	name, known := fieldName(a.Usual(f, key))
	return !known || volatile(coll.field(name))
}

// showsThrough reports whether merge may keep a volatile entry of its argument i.
func (c call) showsThrough(i int) bool {
	arg := c.args[i]
	if !arg.closed || c.e.ExpandFinal {
		return true
	}
	hidden := map[string]bool{}
	for _, later := range c.e.Args[i+1:] {
		if v := c.Usual(c.frame, later); v.IsKnown() && !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType()) {
			for name := range v.AsValueMap() {
				hidden[name] = true
			}
		}
	}
	return slices.ContainsFunc(arg.names, func(name string) bool { return !hidden[name] && volatile(arg.field(name)) })
}
