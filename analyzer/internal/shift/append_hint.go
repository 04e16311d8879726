package shift

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// appendWorks tries it: it evaluates the work tree again, with the new elements at
// the end of the list that they were written in.
func (r *report) appendWorks(s *plan.Shift, edited site) bool {
	if edited.evidence != holdsAdded || len(edited.path) == 0 {
		return false
	}
	var appended *eval.Module
	if expr := edited.path[0].Expr; expr != nil {
		appended = r.appendInSource(s.Edit, edited, expr)
	} else {
		appended = r.now.With(func(_ *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
			if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && funcs.IsDecoder(call.Name) {
				return r.appendInData(s.Edit, evaluate())
			}
			return evaluate()
		})
	}
	return appended != nil && s.AvoidedBy(appended)
}

// appendInSource returns the root with the edited list rearranged, or nil without one.
func (r *report) appendInSource(e plan.Edit, edited site, definition hclsyntax.Expression) *eval.Module {
	// A list that holds nothing which moved is only a part of the new element.
	var list *hclsyntax.TupleConsExpr
	analyzer.Inspect(definition, func(expr hclsyntax.Expression) bool {
		if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok && isWithin(edited.at, tuple.SrcRange) && r.mentions(tuple, e.Moved) {
			list = tuple
		}
		return true
	})
	if list == nil {
		return nil
	}
	return r.now.Suppose(list, toEnd(list.Exprs, func(elem hclsyntax.Expression) bool { return r.mentions(elem, e.Added) }))
}

func (r *report) mentions(expr hclsyntax.Expression, names []*value.Value) bool {
	text := expr.Range().SliceBytes(r.read(expr.Range().Filename))
	return slices.ContainsFunc(names, func(name *value.Value) bool { return find(text, name) != nil })
}

// appendInData rearranges the lists of a decoded file that hold both new elements and
// ones that moved.
func (r *report) appendInData(e plan.Edit, v *value.Value) *value.Value {
	if !v.IsCollection() || !r.holds(v, e.Added) || !r.holds(v, e.Moved) {
		return v
	}
	if !v.IsMapping() {
		v = value.NewTuple(toEnd(v.Elems(), func(elem *value.Value) bool { return r.holds(elem, e.Added) && !r.holds(elem, e.Moved) }))
	}
	return v.Rebuild(func(_ int, elem *value.Value) *value.Value { return r.appendInData(e, elem) })
}

func (r *report) holds(v *value.Value, names []*value.Value) bool {
	if !r.now.Spend(1 + len(names)/16) {
		return false
	}
	if v.IsPrimitive() {
		return slices.ContainsFunc(names, func(name *value.Value) bool { return name.IsPrimitive() && name.Text() == v.Text() })
	}
	return slices.ContainsFunc(v.Elems(), func(elem *value.Value) bool { return r.holds(elem, names) })
}

// toEnd returns a copy of a list with some of its items moved to the end.
func toEnd[T any](items []T, moves func(T) bool) []T {
	var front, back []T
	for _, item := range items {
		if moves(item) {
			back = append(back, item)
		} else {
			front = append(front, item)
		}
	}
	return append(front, back...)
}
