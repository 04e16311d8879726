package rekey

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// beside spells a pick from a list that runs beside the member's own, element for
// element, or returns "". zipmap fails unless the two are equally long, so an edit
// to only one of them stops the plan and shifts nothing.
func (r *rewriter) beside(rep *repeat.Repetition, pick eval.Selection) string {
	_, indexed := pick.Expr.(*hclsyntax.IndexExpr)
	derived := r.OriginOf(pick.Collection) == rep.Origin || r.readsEach(rep, pick.Collection)
	together, numbering := r.ofOneResult(rep.Collection, pick.Collection), r.numbering(rep, pick.Collection)
	switch {
	case !r.Reader().Reads || !rep.KeyedByIndex() || (rep.Loop != nil && rep.Loop.CondExpr != nil):
		return ""
	case r.lists != nil:
		return ""
	case !derived && (!r.proves(rep.Collection, pick.Collection) || rep.HeldBack(pick.Expr)): // it may be shorter or longer
		return ""
	case !derived && !indexed && !together: // element wraps, so the second list may be meant to be shorter
		return ""
	case r.mentionsMember(pick.Collection):
		return ""
	case together || r.readsEach(rep, pick.Collection):
	case !r.inWrittenOrder(rep.Collection) || !r.inWrittenOrder(pick.Collection):
		return ""
	}
	for _, m := range r.instances {
		own, other := m.Value(rep.Collection).Value, m.Value(pick.Collection).Value
		if len(m.Expand(rep.Block).Instances) > 0 && (!own.IsSequence() || !other.IsSequence() || own.Len() != other.Len() || (other.Positional() && numbering == nil)) {
			return ""
		}
	}
	if numbering != nil && !r.freeze(rep, numbering, r.Brief(pick.Collection)) {
		return ""
	}
	// Values would show an edit that put the two out of step, but not those that are unknown.
	unknown := slices.ContainsFunc(r.instances, func(m *eval.Module) bool { return !m.Value(pick.Collection).Value.Known() })
	r.Placed = r.Placed || (unknown && !derived && !together && !r.ListsInstances(pick.Collection))
	return "zipmap(" + r.keysInOrder(rep) + ", " + r.Code(pick.Collection) + ")[each.key]"
}

// keysInOrder spells the list of a member's new keys, each at its old position.
func (r *rewriter) keysInOrder(rep *repeat.Repetition) string {
	keys := r.list(rep)
	if symbol := r.symbol(rep); len(r.Key) > 1 {
		keys = "[for " + symbol + " in " + keys + " : " + r.Key.text(symbol) + "]"
	} else if !r.Key.isElement() {
		keys += "[*]" + r.Key[0].text()
	}
	return keys
}

// countsAlong reports whether a list is the instances of a block outside the group that has one for
// each of the member's elements on some condition, as with single ? 1 : length(zones). That block
// keeps its positions, so a pick from it must go on following the list.
func (r *rewriter) countsAlong(rep *repeat.Repetition, expr hclsyntax.Expression) bool {
	list, _ := r.Unsplat(expr)
	b := r.RepeatedBlock(list)
	if b == nil || b.Attr("count") == nil || r.Member(b) != nil || !rep.Counted() || rep.Form != repeat.List || r.lists != nil {
		return false
	}
	// each.key is a string, and index converts nothing.
	findable := len(r.Key) > 1 || r.Key[0].Of(r.Example).Kind() == value.String
	if r.slots == noSlots || !r.Reader().Reads || !findable {
		return false
	}
	counts := []hclsyntax.Expression{b.Argument("count")}
	for i := 0; i < len(counts) && i < repeat.MaxHops; i++ {
		if choice, ok := r.Definition(counts[i]).(*hclsyntax.ConditionalExpr); ok {
			counts = append(counts, choice.TrueResult, choice.FalseResult)
		} else if length := repeat.Arguments(r.Definition(counts[i]), 1, "length"); length != nil && r.OriginOf(length[0]) == rep.Origin {
			return true
		}
	}
	return false
}

// ofOneResult reports whether two lists are parts of what one data source returns, as the ids and
// the addresses of some instances are. They then change together.
func (r *rewriter) ofOneResult(a, b hclsyntax.Expression) bool {
	return !slices.ContainsFunc(r.instances, func(m *eval.Module) bool {
		_, x := dataSourceOf(m.Frame, a)
		_, y := dataSourceOf(m.Frame, b)
		return x == nil || x != y
	})
}

// dataSourceOf returns the single data source of whose result an expression is a part, and the
// frame that has it. The part may have been passed down.
func dataSourceOf(frame *scope.Frame, expr hclsyntax.Expression) (*scope.Frame, *analyzer.Block) {
	expr = frame.Module.Definition(expr)
	bound, first := frame.Module.Bind(expr), repeat.Arguments(expr, 3, "slice")
	switch {
	case first != nil && frame.Module.Text(first[1].Range()) == "0" && frame.Module.Bind(first[0]).Target == scope.Resource:
		return dataSourceOf(frame, first[0])
	case bound.Target == scope.Var && len(bound.Rest) == 0 && frame.Argument(bound.Name) != nil:
		return dataSourceOf(frame.Parent, frame.Argument(bound.Name))
	case bound.Target == scope.Resource && bound.Block.Type == "data" && !bound.Block.Repeated():
		return frame, bound.Block
	default:
		return nil, nil
	}
}

// inStep reports whether two members that have the same keys also have them at the same
// positions, whatever the inputs.
func (r *rewriter) inStep(a, b *repeat.Repetition) bool {
	if r.OrderOf(a.Collection) == r.OrderOf(b.Collection) || (r.sets[a] && r.sets[b] && r.OriginOf(a.Collection) == r.OriginOf(b.Collection)) {
		return true
	}
	return !r.sampled || r.proves(a.Collection, b.Collection)
}

// inWrittenOrder reports whether a list has each element where its author puts it, in
// every call, so that an insertion can be made at the same place in another.
func (r *rewriter) inWrittenOrder(expr hclsyntax.Expression) bool {
	return !slices.ContainsFunc(r.instances, func(m *eval.Module) bool { return !r.writtenIn(m.Frame, expr) })
}

func (r *rewriter) writtenIn(frame *scope.Frame, expr hclsyntax.Expression) bool {
	for range repeat.MaxHops {
		s := repeat.Source{Module: frame.Module}
		switch e := s.Definition(expr).(type) {
		case *hclsyntax.TupleConsExpr:
			return true
		case *hclsyntax.SplatExpr:
			expr = e.Source
		case *hclsyntax.ForExpr:
			if e.CondExpr != nil || e.KeyExpr != nil {
				return false
			}
			expr = e.CollExpr
		default:
			if b := s.RepeatedBlock(e); b != nil && r.Member(b) == nil {
				other, err := repeat.NewReader(frame.Module, nil).Of(b)
				return err == nil && other.Counted() && other.Form == repeat.List && r.writtenIn(frame, other.Collection)
			}
			bound := s.Bind(e)
			if bound.Target != scope.Var || frame.Argument(bound.Name) == nil {
				return bound.Target == scope.Var || r.Member(s.RepeatedBlock(e)) != nil
			}
			expr, frame = frame.Argument(bound.Name), frame.Parent
		}
	}
	return false
}

// readsEach reports whether expr is a data source with one instance for each element
// of the member's list, which uses its position only to select that element.
func (r *rewriter) readsEach(rep *repeat.Repetition, expr hclsyntax.Expression) bool {
	list, _ := r.Unsplat(expr)
	bound, ok := r.Whole(r.Definition(list), scope.Resource)
	if !ok || bound.Block.Type != "data" || bound.Block.Attr("count") == nil {
		return false
	}
	data, err := repeat.NewReader(r.Module, r.instances).Of(bound.Block)
	if err != nil || data.Origin != rep.Origin {
		return false
	}
	uses := 0
	bound.Block.Inspect(func(inner hclsyntax.Expression) bool {
		if r.Bind(inner).Target == scope.CountIndex {
			uses++
		}
		return true
	})
	picks := data.PicksFrom(rep.Origin)
	return uses == len(picks) && !slices.ContainsFunc(picks, func(list hclsyntax.Expression) bool {
		return !r.Same(list, rep.Collection) && (!r.inWrittenOrder(list) || !r.inWrittenOrder(rep.Collection))
	})
}

// mentionsMember reports whether expr names a member, and so needs rewriting itself.
func (r *rewriter) mentionsMember(expr hclsyntax.Expression) bool {
	return analyzer.Holds(expr, func(inner hclsyntax.Expression) bool { return r.referred(inner) != nil })
}
