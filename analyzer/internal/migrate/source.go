package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A source answers questions about how a module's expressions are written.
type source struct{ *scope.Module }

// maxHops bounds the local values that one expression is followed through, which
// also ends a cycle.
const maxHops = 50

// arguments returns the arguments of expr if it is a plain call of one of the
// named functions with n of them.
func arguments(expr hclsyntax.Expression, n int, names ...string) []hclsyntax.Expression {
	call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr)
	if !ok || call.ExpandFinal || len(call.Args) != n || !slices.Contains(names, call.Name) {
		return nil
	}
	return call.Args
}

// operands returns the two sides of expr if it applies op.
func operands(expr hclsyntax.Expression, op *hclsyntax.Operation) (lhs, rhs hclsyntax.Expression, ok bool) {
	if e, isBinary := analyzer.Unwrap(expr).(*hclsyntax.BinaryOpExpr); isBinary && e.Op == op {
		return e.LHS, e.RHS, true
	}
	return nil, nil, false
}

func (s source) text(expr hclsyntax.Expression) string { return s.Text(analyzer.Unwrap(expr).Range()) }

// brief returns an expression on one short line, for a message.
func (s source) brief(expr hclsyntax.Expression) string {
	const most = 80
	text := []rune(oneLine(s.text(expr)))
	if len(text) > most {
		return string(text[:most]) + "..."
	}
	return string(text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// whole returns what expr names, if it names all of a target of that kind.
func (s source) whole(expr hclsyntax.Expression, targets ...scope.Target) (scope.Binding, bool) {
	bound := s.Bind(analyzer.Unwrap(expr))
	return bound, len(bound.Rest) == 0 && slices.Contains(targets, bound.Target)
}

// resolve follows local values to the expression that defines them.
func (s source) resolve(expr hclsyntax.Expression) hclsyntax.Expression {
	for range maxHops {
		bound, ok := s.whole(expr, scope.Local)
		if !ok {
			break
		}
		expr = s.Locals[bound.Name].Expr
	}
	return analyzer.Unwrap(expr)
}

// peel resolves expr and strips the named functions of one argument from it. It
// returns expr itself if there is none to strip.
func (s source) peel(expr hclsyntax.Expression, names ...string) hclsyntax.Expression {
	for range maxHops {
		args := arguments(s.resolve(expr), 1, names...)
		if args == nil {
			break
		}
		expr = args[0]
	}
	return analyzer.Unwrap(expr)
}

func (s source) canonical(expr hclsyntax.Expression) string {
	return strings.Join(strings.Fields(s.text(s.resolve(expr))), "")
}

// same reports whether two expressions are the same elements in the same order.
func (s source) same(a, b hclsyntax.Expression) bool {
	return s.canonical(s.peel(a, "tolist")) == s.canonical(s.peel(b, "tolist"))
}

// originOf strips from a collection all that keeps its length. Two collections with
// one origin are equally long whatever the inputs.
func (s source) originOf(expr hclsyntax.Expression) hclsyntax.Expression {
	for range maxHops {
		expr = s.resolve(s.peel(expr, "tolist", "tomap", "sort", "reverse", "keys", "values"))
		switch e := expr.(type) {
		case *hclsyntax.SplatExpr:
			expr = e.Source
		case *hclsyntax.ForExpr:
			if e.CondExpr != nil || e.KeyExpr != nil {
				return e
			}
			expr = e.CollExpr
		default:
			return e
		}
	}
	return expr
}

func (s source) originName(expr hclsyntax.Expression) string { return s.canonical(s.originOf(expr)) }

// mapOf recognises keys(m) and values(m).
func (s source) mapOf(expr hclsyntax.Expression) (m hclsyntax.Expression, isKeys bool) {
	if args := arguments(s.resolve(s.peel(expr, "tolist", "sort")), 1, "keys"); args != nil {
		return analyzer.Unwrap(args[0]), true
	}
	if args := arguments(s.resolve(s.peel(expr, "tolist")), 1, "values"); args != nil {
		return analyzer.Unwrap(args[0]), false
	}
	return nil, false
}

// unsplat takes list[*].field, or [for v in list : v.field], apart. Any other
// expression has no suffix.
func (s source) unsplat(expr hclsyntax.Expression) (list hclsyntax.Expression, suffix string) {
	switch e := s.resolve(s.peel(expr, "tolist")).(type) {
	case *hclsyntax.SplatExpr:
		return analyzer.Unwrap(e.Source), s.Text(between(e.MarkerRange, e.MarkerRange.End, e.Range().End))
	case *hclsyntax.ForExpr:
		if bound := s.Bind(e.ValExpr); e.KeyExpr == nil && e.CondExpr == nil && bound.Target == scope.ForValue && bound.For == e {
			return analyzer.Unwrap(e.CollExpr), strings.TrimPrefix(s.text(e.ValExpr), e.ValVar)
		}
	}
	return analyzer.Unwrap(expr), ""
}

// repeated returns the block that expr names, if that has count or for_each.
func (s source) repeated(expr hclsyntax.Expression) *analyzer.Block {
	bound, ok := s.whole(s.resolve(expr), scope.Resource, scope.Call)
	if !ok || !migratable(bound.Block) {
		return nil
	}
	return bound.Block
}

func migratable(b *analyzer.Block) bool {
	return (b.Type == "resource" || b.Type == "module") && eval.Repeat(b) != nil
}

// closed reports whether expr means the same anywhere in the module, because it
// uses no symbol that is bound outside it.
func (s source) closed(expr hclsyntax.Expression) bool {
	closed := true
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		switch bound := s.Bind(inner); bound.Target {
		case scope.ForKey, scope.ForValue:
			closed = closed && inside(bound.For.Range(), expr.Range())
		case scope.SplatItem:
			closed = closed && inside(bound.Splat.Range(), expr.Range())
		case scope.CountIndex, scope.Each, scope.EachKey, scope.EachValue, scope.Self, scope.Iterator:
			closed = false
		default:
		}
		return closed
	})
	return closed
}

// mentions reports whether a reference in expr starts with name.
func mentions(expr hclsyntax.Expression, name string) bool {
	found := false
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		ref, ok := inner.(*hclsyntax.ScopeTraversalExpr)
		found = found || ok && ref.Traversal.RootName() == name
		return !found
	})
	return found
}

// localUses returns the references to each local value.
func (s source) localUses() map[string][]hcl.Range {
	uses := map[string][]hcl.Range{}
	for _, b := range s.Blocks {
		b.Inspect(func(expr hclsyntax.Expression) bool {
			if bound := s.Bind(expr); bound.Target == scope.Local {
				uses[bound.Name] = append(uses[bound.Name], expr.Range())
			}
			return true
		})
	}
	return uses
}

// eachAttribute visits the arguments of a block and of those nested in it. The
// for_each of a dynamic block has no name.
func eachAttribute(b *analyzer.Block, visit func(name string, expr hclsyntax.Expression)) {
	if b.Repeat != nil {
		visit("", b.Repeat)
	}
	for _, a := range b.Attrs {
		visit(a.Name, a.Expr)
	}
	for _, nested := range b.Blocks {
		eachAttribute(nested, visit)
	}
}

func inside(inner, outer hcl.Range) bool {
	return inner.Filename == outer.Filename && inner.Start.Byte >= outer.Start.Byte && inner.End.Byte <= outer.End.Byte
}

// between returns a range in the same file as r.
func between(r hcl.Range, start, end hcl.Pos) hcl.Range {
	return hcl.Range{Filename: r.Filename, Start: start, End: end}
}

func span(file string, start, end int) hcl.Range {
	return hcl.Range{Filename: file, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}
