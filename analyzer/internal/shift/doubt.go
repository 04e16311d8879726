package shift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A doubter says where the change may displace instances that cannot be evaluated.
type doubter struct {
	*comparison
	checker *Checker
	// edited remembers whether the arguments of an old instance have changed.
	edited map[*eval.Instance]bool
	// read identifies old unknowns, taking an edit to their causes for a difference.
	read value.Identifier
}

func newDoubter(c *comparison, checker *Checker) *doubter {
	d := &doubter{comparison: c, checker: checker, edited: map[*eval.Instance]bool{}}
	d.read.Rename = func(name string) string {
		if old := c.before.root.Instance(name); old != nil && d.isEdited(old) {
			return "edited " + name
		}
		return c.follow(name)
	}
	return d
}

// doubt returns why a block may shift unseen, or "".
func (d *doubter) doubt(m *match) string {
	if m.now == nil || enumerated(m.old) && len(m.old.Instances) == 0 || m.now.Known && len(m.now.Instances) == 0 {
		return ""
	}
	if m.spread {
		return fmt.Sprintf("the replicas of %s are spread over a list that has changed, so some of them get another element", blockAddress(m.now))
	}
	if m.tied {
		return fmt.Sprintf("cannot tell whether an element of %s was moved and edited, which would shift it, or replaced by another", blockAddress(m.now))
	}
	if cause, ok := d.unknownChange(m); ok {
		doubt := fmt.Sprintf("cannot tell whether this change shifts the instances of %s: they depend on %s", blockAddress(m.now), cause)
		if cause.Reason == value.Unset {
			doubt += "; --var-file gives it one"
		}
		return doubt
	}
	return d.unseenModule(m)
}

// unknownChange looks for an unknown that decides the positions of a block's
// instances and that is not the same on both sides.
func (d *doubter) unknownChange(m *match) (value.Cause, bool) {
	unknown := slices.DeleteFunc([]*eval.Expansion{m.now, m.old}, enumerated)
	if len(unknown) > 0 && mode(m.old) != mode(m.now) {
		return firstCause(unknown[0].Value), mayLackMoves(m)
	}
	if len(unknown) == 0 && isSettled(m) || !d.before.byPosition(m.old) && !d.after.byPosition(m.now) {
		return value.Cause{}, false
	}
	was, is := d.before.orders(m.old), d.after.orders(m.now)
	for n := range min(len(was), len(is)) {
		a, b := was[n].Value, is[n].Value
		if a.Kind() != value.Unknown && b.Kind() != value.Unknown && len(unknown) == 0 {
			continue
		}
		if d.differs(was[n], is[n]) {
			if len(unknown) > 0 {
				return firstCause(unknown[0].Value), true
			}
			return firstCause(b, a), true
		}
	}
	return value.Cause{}, false
}

// isSettled reports whether the instances were paired without the help of any list
// that is unknown: by their keys, or by a known list that has an element for each.
func isSettled(m *match) bool {
	covered := func(t *table) bool { return t.main != nil && !t.main.spread }
	return m.was == nil || covered(m.was) && covered(m.is)
}

// mayLackMoves reports whether a change between count, for_each and neither may need
// moves that nothing makes. A plan moves x to x[0] and back by itself.
func mayLackMoves(m *match) bool { return mode(m.old) == "for_each" || mode(m.now) == "for_each" }

func firstCause(values ...*value.Value) value.Cause {
	for _, v := range values {
		if causes := v.Causes(); len(causes) > 0 {
			return causes[0]
		}
	}
	return value.Cause{Reason: value.Opaque, Name: "a value that is not known"}
}

// byPosition reports whether positions may decide what a block's instances stand for.
func (s *side) byPosition(x *eval.Expansion) bool {
	switch {
	case mode(x) != "for_each":
		return mode(x) == "count" && len(s.selectionsOf(x)) > 0
	case enumerated(x):
		return !hasNamedKeys(x)
	default:
		return x.MayHavePositionalKeys()
	}
}

// orders returns the collections that a block takes its elements from.
func (s *side) orders(x *eval.Expansion) []eval.Result {
	var all []eval.Result
	if mode(x) == "for_each" {
		all = append(all, x.Result)
	}
	evaluate := x.Module.Value
	if len(x.Instances) > 0 {
		evaluate = x.Instances[0].Value
	}
	for _, selection := range s.selectionsOf(x) {
		if m := x.Module.Frame.Module; !s.root.Spent() && !eval.PerInstance(m, selection.Collection) && !isLeader(m, selection.Collection) {
			// What each.key looks up is a map, unless it is seen to be a list.
			if from := evaluate(selection.Collection); mode(x) == "count" || from.Value.IsSequence() || from.Value.Type().IsListType() {
				all = append(all, from)
			}
		}
	}
	for n := range all {
		all[n].Value = all[n].Value.IfOn()
	}
	return all
}

// isLeader reports whether a collection is just the instances of a resource or call,
// which has a notice of its own if they may shift.
func isLeader(m *scope.Module, collection hclsyntax.Expression) bool {
	if splat, ok := collection.(*hclsyntax.SplatExpr); ok {
		collection = splat.Source
	}
	bound := m.Bind(collection)
	return len(bound.Rest) == 0 && (bound.Target == scope.Call || bound.Target == scope.Resource && bound.Block.Type == "resource")
}

// differs reports whether a collection may have changed, other than by an append.
func (d *doubter) differs(was, is eval.Result) bool {
	a, b := was.Value, is.Value
	if a.IsSequence() && b.IsSequence() && a.Len() < b.Len() {
		b = value.NewTuple(b.Elems()[:a.Len()])
	}
	same, vague := d.same(a, b)
	// Past a limit, not even the sources are all known.
	limited := b.Troubled() && slices.ContainsFunc(b.Causes(), func(c value.Cause) bool { return c.Reason == value.Limit })
	return !same || limited || d.mayReadEdit(is) || vague && !slices.EqualFunc(was.Sources(), is.Sources(), d.sameSource)
}

// mayReadEdit reports whether a collection comes from a file whose name is unknown,
// while the change edits a file of a kind that its definitions mention.
func (d *doubter) mayReadEdit(is eval.Result) bool {
	if !is.Value.DerivesFrom("file", "fileset", "templatefile") {
		return false
	}
	return slices.ContainsFunc(is.Sources(), func(s eval.Source) bool {
		return s.Expr != nil && slices.ContainsFunc(d.checker.work.dataKinds, func(kind string) bool { return strings.Contains(s.Text(s.Expr), kind) })
	})
}

func (d *doubter) sameSource(was, is eval.Source) bool {
	if was.Expr == nil || is.Expr == nil {
		return was == is && !d.checker.changed(is.Range.Filename)
	}
	return was.Text(was.Expr) == is.Text(is.Expr)
}

// same reports whether two values are computed alike from unchanged causes.
func (d *doubter) same(was, is *value.Value) (same, vague bool) {
	ids := &d.before.placed
	if was.Kind() == value.Unknown {
		ids = &d.read
	}
	id := ids.ID(was)
	return id == d.after.placed.ID(is), id.Vague
}

// isEdited reports whether an instance has other arguments now, so that what is read
// from it may differ too.
func (d *doubter) isEdited(old *eval.Instance) bool {
	edited, ok := d.edited[old]
	if !ok {
		d.edited[old] = false // ends a cycle of references
		now := d.partner(old)
		d.nested(func() { edited = now == nil || len(d.editedArguments(old, now)) > 0 })
		d.edited[old] = edited
	}
	return edited
}

// editedArguments returns the arguments that differ, as they are now if they still are.
func (d *doubter) editedArguments(old, now *eval.Instance) []eval.Argument {
	gone := map[string]*value.Value{}
	for _, arg := range d.before.argumentsOf(old) {
		gone[arg.Path] = arg.Value
	}
	var edited []eval.Argument
	for _, arg := range d.after.argumentsOf(now) {
		same := false
		if was := gone[arg.Path]; was != nil {
			same, _ = d.same(was, arg.Value)
		}
		if delete(gone, arg.Path); !same {
			edited = append(edited, arg)
		}
	}
	for _, arg := range d.before.argumentsOf(old) {
		if gone[arg.Path] != nil {
			edited = append(edited, arg)
		}
	}
	return edited
}
