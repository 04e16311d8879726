package plan

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A renewal says that a value is not known until apply, because the plan creates or
// changes the instance that it comes from. The zero renewal says that it is.
type renewal struct {
	source *eval.Instance
	// read is the data source, if there is one, whose reading waits for source.
	read *eval.Instance
	// sure is not set where the value only may be unknown.
	sure bool
	// differs is set where the plan knows the value, which is just another one. A part of it
	// may be as it was.
	differs bool
}

func (r renewal) or(other renewal) renewal {
	if r.source == nil || (other.sure && !r.sure) {
		return other
	}
	return r
}

// selects reports whether an operation may leave out any operand but its first.
func selects(op string) bool {
	return slices.Contains([]string{
		eval.OpConditional, "&&", "||", "try", "can", "coalesce", "coalescelist", "lookup", "element", "index", "merge", "merge...",
		"slice", "length", "keys", eval.OpForList, eval.OpForObject, "key",
	}, op)
}

// renewal looks through a value of the new side for attributes that the plan renews.
func (c *comparison) renewal(v *value.Value) renewal {
	if v.Known() {
		return renewal{}
	}
	r, ok := c.renewals[v]
	if !ok {
		r = c.findRenewal(v)
		c.renewals[v] = r
	}
	return r
}

func (c *comparison) findRenewal(v *value.Value) renewal {
	if instance, attribute := c.after.attributeOf(v); instance != nil {
		return c.renewsAttribute(instance, attribute)
	}
	op, parts := v.Derivation()
	if op == eval.OpInstances {
		return renewal{} // what is read from them is an operand of its own
	}
	if v.IsCollection() {
		parts = v.Elems()
	}
	var found renewal
	for n, part := range parts {
		r := c.renewal(part)
		decides := n == 0 && part.Kind() == value.Unknown
		r.sure = r.sure && (decides || !selects(op)) && (!r.differs || op == "" || op == "template" || isOneToOne(op))
		found = found.or(r)
	}
	return found
}

func (c *comparison) renewsAttribute(now *eval.Instance, attribute string) renewal {
	if isData(now) {
		return c.deferral(now)
	}
	change := c.changeAt(now)
	if isCall(now) {
		if change == nil && childOf(now) == nil {
			return renewal{source: now}
		}
		return renewal{}
	}
	released := change != nil && change.Action == Replace && ignoredIn(now.Expansion.Block).covers(attribute)
	if change != nil && !released && slices.ContainsFunc(change.edited, func(f Force) bool { return f.Argument == attribute }) {
		return renewal{source: now} // a list or a block, which providers rearrange
	}
	t := c.after.typeOf(now)
	if written := c.after.argumentMap(now)[attribute]; written != nil && written.Kind() != value.Null {
		return c.releases(change, attribute, written)
	}
	computed := attribute == "id" || (t != nil && t.Computed(attribute))
	switch {
	case change != nil && change.Action == Update && slices.Contains(change.renewed, attribute):
		return renewal{source: now, sure: slices.ContainsFunc(change.edited, c.isCertain)}
	case change != nil && change.Action != Replace, t != nil && !computed:
		return renewal{}
	case change == nil:
		return renewal{source: now, sure: computed && exists(now) && !c.moves.Imports(now.Address)}
	default:
		return renewal{source: now, sure: computed}
	}
}

// releases serves an argument whose changes are ignored: a replacement takes it from the
// code after all.
func (c *comparison) releases(change *Change, argument string, written *value.Value) renewal {
	if change == nil || change.Action != Replace {
		return renewal{}
	}
	relation := c.relatePlanned(orNull(c.before.argumentMap(change.Old)[argument]), written)
	if relation == provider.Same {
		return renewal{}
	}
	return renewal{source: change.New, sure: relation != provider.Unsure && ignoredIn(change.New.Expansion.Block).covers(argument), differs: true}
}

// deferral says whether a data source is read only during apply. That is so if its
// arguments are not known, or if it depends on a resource that has a pending change.
func (c *comparison) deferral(data *eval.Instance) renewal {
	r, ok := c.deferrals[data]
	if ok {
		return r
	}
	c.deferrals[data] = r // ends a cycle of references
	for _, arg := range c.after.argumentsOf(data) {
		r = r.or(c.renewal(arg.Value))
	}
	data.Expansion.Block.Inspect(func(expr hclsyntax.Expression) bool {
		m := data.Expansion.Module
		if bound := m.Frame.Module.Bind(expr); bound.Target == scope.Resource && bound.Block.Type == "resource" {
			r = r.or(c.pending(m, bound.Block))
		}
		return true
	})
	for i := data; i != nil; i = i.Expansion.Module.Call {
		if list, ok := i.Expansion.Block.Argument("depends_on").(*hclsyntax.TupleConsExpr); ok {
			for _, item := range list.Exprs {
				block, _ := splitReference(i, item)
				r = r.or(c.pending(i.Expansion.Module, block))
			}
		}
	}
	if r.source != nil {
		r.read = data
	}
	c.deferrals[data] = r
	return r
}

// pending finds an instance of a resource, or within a call, that the plan changes.
func (c *comparison) pending(m *eval.Module, block *analyzer.Block) renewal {
	var r renewal
	if block == nil || !block.HoldsObjects() {
		return r
	}
	c.after.walkBlock(m, block, func(now *eval.Instance) {
		switch change := c.changeAt(now); {
		case isCall(now):
		case change == nil:
			r = r.or(renewal{source: now, sure: exists(now) && !c.moves.Imports(now.Address)})
		case change.Action != Keep:
			r = r.or(renewal{source: now, sure: change.Action == Replace || slices.ContainsFunc(change.edited, c.isPlanned)})
		}
	})
	return r
}

// isPlanned reports whether an edit is sure to show in the plan. Providers take many other texts
// for the same, and the table lists that only where it would replace.
func (c *comparison) isPlanned(edit Force) bool {
	isScalar := func(v *value.Value) bool { return v != nil && (v.Kind() == value.Number || v.Kind() == value.Bool) }
	asWritten := provider.NeverForces("", edit.Argument) || edit.Argument == allTags || edit.In.Address.Last().Type == "terraform_data"
	return edit.Argument != "timeouts" && (asWritten || (isScalar(edit.Was) && isScalar(edit.Is))) && c.isCertain(edit)
}
