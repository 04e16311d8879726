package repeat

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (all *Reader) readForEach(rep *Repetition) error {
	on, guards := all.SwitchedOn(rep.Argument.Expr, all.IsEmpty)
	rep.Guards = guards
	if leader := all.RepeatedBlock(on); leader != nil && leader.Attr("for_each") != nil {
		return all.follow(rep, leader)
	}
	if list := all.indexesOf(on); list != nil {
		rep.Series = Series{Form: List, Collection: list, Origin: all.OriginOf(list)}
		rep.Reads = true
		return nil
	}
	loop, ok := all.Definition(all.Peel(on, "tomap")).(*hclsyntax.ForExpr)
	ok = ok && loop.KeyExpr != nil && !loop.Group
	switch {
	case ok && all.numbersValues(loop):
		m, _ := all.MapOf(loop.CollExpr)
		rep.Series = Series{Form: Map, Collection: m, Origin: all.OriginOf(m)}
	case ok && all.numbered(loop.CollExpr) == nil && all.servesOnlyForEach(rep, loop):
		rep.Series = Series{Form: Loop, Collection: analyzer.Unwrap(loop.CollExpr), Origin: all.OriginOf(loop.CollExpr), Loop: loop}
	default:
		rep.Series = Series{Form: Keyed, Collection: analyzer.Unwrap(rep.Argument.Expr), Origin: all.canonical(rep.Argument.Expr)}
		rep.Guards = nil // they are part of the map
	}
	rep.Reads = true
	return nil
}

// numbersValues reports whether a loop is { for i, v in values(m) : i => v }, whose
// natural keys are those of m.
func (s Source) numbersValues(loop *hclsyntax.ForExpr) bool {
	m, isKeys := s.MapOf(loop.CollExpr)
	return m != nil && !isKeys && loop.CondExpr == nil && s.isSymbol(loop.KeyExpr, loop.KeyVar) && s.Code(loop.ValExpr) == loop.ValVar
}

// indexesOf returns l for toset([for i in range(length(l)) : tostring(i)]).
func (s Source) indexesOf(expr hclsyntax.Expression) hclsyntax.Expression {
	set := Arguments(s.Definition(expr), 1, "toset")
	if set == nil {
		return nil
	}
	loop, ok := s.Definition(set[0]).(*hclsyntax.ForExpr)
	if !ok || loop.KeyExpr != nil || loop.CondExpr != nil {
		return nil
	}
	if loop.KeyVar != "" && s.isSymbol(loop.ValExpr, loop.KeyVar) {
		return analyzer.Unwrap(loop.CollExpr)
	}
	if list := s.numbered(loop.CollExpr); list != nil && s.isSymbol(loop.ValExpr, loop.ValVar) {
		return list
	}
	return nil
}

// ValuesOf returns l for a map that only numbers it: zipmap(keys, l), or
// { for i in range(length(l)) : i => l[i] }.
func (s Source) ValuesOf(expr hclsyntax.Expression) hclsyntax.Expression {
	if args := Arguments(s.Definition(expr), 2, "zipmap"); args != nil {
		return args[1]
	}
	loop, ok := s.Definition(expr).(*hclsyntax.ForExpr)
	if !ok || loop.CondExpr != nil || loop.Group {
		return nil
	}
	list := s.numbered(loop.CollExpr)
	if pick, ok := analyzer.Unwrap(loop.ValExpr).(*hclsyntax.IndexExpr); ok && list != nil && s.Same(pick.Collection, list) && s.Code(pick.Key) == loop.ValVar {
		return pick.Collection
	}
	return nil
}

// numbered returns l for range(length(l)).
func (s Source) numbered(expr hclsyntax.Expression) hclsyntax.Expression {
	if upTo := Arguments(s.Definition(expr), 1, "range"); upTo != nil {
		if length := Arguments(s.Definition(upTo[0]), 1, "length"); length != nil {
			return analyzer.Unwrap(length[0])
		}
	}
	return nil
}

// isSymbol reports whether expr is a loop's symbol, as it is or as a string.
func (s Source) isSymbol(expr hclsyntax.Expression, name string) bool {
	return slices.Contains([]string{name, "tostring(" + name + ")", `format("%d",` + name + ")"}, s.canonical(expr))
}

// servesOnlyForEach reports whether nothing but for_each arguments sees a loop's
// result, so that its keys can change where they are written.
func (all *Reader) servesOnlyForEach(rep *Repetition, loop *hclsyntax.ForExpr) bool {
	if analyzer.Inside(loop.Range(), rep.Argument.SrcRange) {
		return true
	}
	return scope.Cached(all.Module, loop, func() bool {
		closure := all.Closure(rep.Block)
		local := closure[slices.IndexFunc(closure, func(b *analyzer.Block) bool { return analyzer.Inside(loop.Range(), b.Range) })]
		return !slices.ContainsFunc(all.Uses(local), func(use Use) bool {
			if !RepeatsObjects(use.Block) || use.Block.Attr("for_each") == nil {
				return true
			}
			forEach := use.Block.Attr("for_each").Expr
			on, _ := all.SwitchedOn(forEach, all.IsEmpty)
			return analyzer.Unwrap(on).Range() != use.Range && analyzer.Unwrap(forEach).Range() != use.Range
		})
	})
}

// KeyedByIndex reports whether the old keys are exactly the indexes of the list.
func (rep *Repetition) KeyedByIndex() bool {
	return rep.Form == List || (rep.Form == Loop && rep.Loop.KeyVar != "" && rep.isSymbol(rep.Loop.KeyExpr, rep.Loop.KeyVar))
}
