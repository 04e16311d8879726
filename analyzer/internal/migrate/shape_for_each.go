package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (all *shapes) readForEach(sh *shape) error {
	on, guards := all.switchedOn(sh.repeat.Expr, all.isEmpty)
	sh.guards = guards
	if leader := all.repeated(on); leader != nil && leader.Attr("for_each") != nil {
		return all.follow(sh, leader)
	}
	if list := all.indexesOf(on); list != nil {
		sh.series = series{form: overList, coll: list, origin: all.originName(list)}
		sh.reads = true
		return nil
	}
	loop, ok := all.resolve(all.peel(on, "tomap")).(*hclsyntax.ForExpr)
	ok = ok && loop.KeyExpr != nil && !loop.Group
	switch {
	case ok && all.numbersValues(loop):
		m, _ := all.mapOf(loop.CollExpr)
		sh.series = series{form: overMap, coll: m, origin: all.originName(m)}
	case ok && all.numbered(loop.CollExpr) == nil && all.servesOnlyForEach(loop):
		sh.series = series{form: byLoop, coll: analyzer.Unwrap(loop.CollExpr), origin: all.originName(loop.CollExpr), loop: loop}
	default:
		sh.series = series{form: byMap, coll: analyzer.Unwrap(sh.repeat.Expr), origin: all.canonical(sh.repeat.Expr)}
		sh.guards = nil // they are part of the map
	}
	sh.reads = true
	return nil
}

// numbersValues reports whether a loop is { for i, v in values(m) : i => v }, whose
// natural keys are those of m.
func (s source) numbersValues(loop *hclsyntax.ForExpr) bool {
	m, isKeys := s.mapOf(loop.CollExpr)
	return m != nil && !isKeys && loop.CondExpr == nil && s.isSymbol(loop.KeyExpr, loop.KeyVar) && s.text(loop.ValExpr) == loop.ValVar
}

// indexesOf returns l for toset([for i in range(length(l)) : tostring(i)]).
func (s source) indexesOf(expr hclsyntax.Expression) hclsyntax.Expression {
	set := arguments(s.resolve(expr), 1, "toset")
	if set == nil {
		return nil
	}
	loop, ok := s.resolve(set[0]).(*hclsyntax.ForExpr)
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

// valuesOf returns l for a map that only numbers it: zipmap(keys, l), or
// { for i in range(length(l)) : i => l[i] }.
func (s source) valuesOf(expr hclsyntax.Expression) hclsyntax.Expression {
	if args := arguments(s.resolve(expr), 2, "zipmap"); args != nil {
		return args[1]
	}
	loop, ok := s.resolve(expr).(*hclsyntax.ForExpr)
	if !ok || loop.CondExpr != nil || loop.Group {
		return nil
	}
	list := s.numbered(loop.CollExpr)
	if pick, ok := analyzer.Unwrap(loop.ValExpr).(*hclsyntax.IndexExpr); ok && list != nil && s.same(pick.Collection, list) && s.text(pick.Key) == loop.ValVar {
		return pick.Collection
	}
	return nil
}

// numbered returns l for range(length(l)).
func (s source) numbered(expr hclsyntax.Expression) hclsyntax.Expression {
	if upTo := arguments(s.resolve(expr), 1, "range"); upTo != nil {
		if length := arguments(s.resolve(upTo[0]), 1, "length"); length != nil {
			return analyzer.Unwrap(length[0])
		}
	}
	return nil
}

// isSymbol reports whether expr is a loop's symbol, as it is or as a string.
func (s source) isSymbol(expr hclsyntax.Expression, name string) bool {
	return slices.Contains([]string{name, "tostring(" + name + ")", `format("%d",` + name + ")"}, s.canonical(expr))
}

// servesOnlyForEach reports whether nothing but for_each arguments sees a loop's
// result, so that its keys can change where they are written.
func (all *shapes) servesOnlyForEach(loop *hclsyntax.ForExpr) bool {
	for name, local := range all.Locals {
		if !inside(loop.Range(), local.SrcRange) {
			continue
		}
		users := 0
		for _, b := range all.Blocks {
			if forEach := b.Attr("for_each"); forEach != nil && migratable(b) {
				on, _ := all.switchedOn(forEach.Expr, all.isEmpty)
				if inside(on.Range(), local.SrcRange) || all.text(on) == "local."+name {
					users++
				}
			}
		}
		return users == len(all.uses()[name])
	}
	return true
}

// keyedByIndex reports whether the old keys are exactly the indexes of the list.
func (sh *shape) keyedByIndex() bool {
	return sh.form == overList || sh.form == byLoop && sh.loop.KeyVar != "" && sh.isSymbol(sh.loop.KeyExpr, sh.loop.KeyVar)
}

// A callerLoop is a for expression that a call passes as a map.
type callerLoop struct {
	source
	loop *hclsyntax.ForExpr
}

// callerLoops returns the loops that make the keys, if the group repeats over a
// variable and each call of its module writes one as the argument.
func (g group) callerLoops(frames []*scope.Frame) []callerLoop {
	reader := g.reader()
	variable, ok := reader.whole(reader.coll, scope.Var)
	if !ok || slices.ContainsFunc(g, func(sh *shape) bool { return sh.form != byMap }) {
		return nil
	}
	var loops []callerLoop
	for _, f := range frames {
		loop, ok := analyzer.Unwrap(f.Argument(variable.Name)).(*hclsyntax.ForExpr)
		if !ok || loop.KeyExpr == nil || loop.Group || f.Parent.Module.Text(loop.ValExpr.Range()) != loop.ValVar {
			return nil
		}
		if caller := (callerLoop{source{f.Parent.Module}, loop}); !slices.Contains(loops, caller) {
			loops = append(loops, caller)
		}
	}
	return loops
}
