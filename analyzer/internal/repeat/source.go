// Package repeat tells how a block repeats, and when it exists.
package repeat

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
)

// A Source answers questions about how a module's expressions are written.
type Source struct{ *scope.Module }

// MaxHops bounds the local values that one expression is followed through, which
// also ends a cycle.
const MaxHops = 50

// Arguments returns the arguments of expr if it is a plain call of one of the
// named functions with n of them.
func Arguments(expr hclsyntax.Expression, n int, names ...string) []hclsyntax.Expression {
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

// Code returns the text of an expression, unwrapped.
func (s Source) Code(expr hclsyntax.Expression) string { return s.Text(analyzer.Unwrap(expr).Range()) }

// Brief returns an expression on one short line, without its secrets, for a message.
func (s Source) Brief(expr hclsyntax.Expression) string {
	const most = 80
	code := s.File(expr.Range().Filename).Code(analyzer.Unwrap(expr).Range())
	if strings.Contains(code, `"`) || strings.Contains(code, "<<") { // without text, the search is spared
		code = s.redact(code)
	}
	text := []rune(oneLine(code))
	if len(text) > most {
		return string(text[:most]) + "..."
	}
	return string(text)
}

type redactorKey struct{}

// redact hides the module's secrets in a text. Workers share the one search for them.
func (s Source) redact(text string) string {
	return scope.Cached(s.Module, redactorKey{}, func() func(string) string {
		var mu sync.Mutex
		secrets := secret.New(scope.NewFrames(s.Module, nil, nil)[0])
		return func(text string) string {
			mu.Lock()
			defer mu.Unlock()
			return secrets.Redact(text)
		}
	})(text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Whole returns what expr names, if it names all of a target of that kind.
func (s Source) Whole(expr hclsyntax.Expression, targets ...scope.Target) (scope.Binding, bool) {
	bound := s.Bind(analyzer.Unwrap(expr))
	return bound, len(bound.Rest) == 0 && slices.Contains(targets, bound.Target)
}

// Peel resolves expr and strips the named functions of one argument from it. It
// returns expr itself if there is none to strip.
func (s Source) Peel(expr hclsyntax.Expression, names ...string) hclsyntax.Expression {
	for range MaxHops {
		args := Arguments(s.Definition(expr), 1, names...)
		if args == nil {
			break
		}
		expr = args[0]
	}
	return analyzer.Unwrap(expr)
}

func (s Source) canonical(expr hclsyntax.Expression) string {
	return strings.Join(strings.Fields(s.Code(s.Definition(expr))), "")
}

// Same reports whether two expressions are the same elements in the same order.
func (s Source) Same(a, b hclsyntax.Expression) bool {
	return s.canonical(s.Peel(a, "tolist")) == s.canonical(s.Peel(b, "tolist"))
}

// originOf strips from a collection all that keeps its length. Two collections with
// one origin are equally long whatever the inputs.
func (s Source) originOf(expr hclsyntax.Expression) hclsyntax.Expression {
	return s.strip(expr, "tolist", "tomap", "sort", "reverse", "keys", "values")
}

// OrderOf is like [Source.OriginOf] for collections whose elements also correspond by position.
func (s Source) OrderOf(expr hclsyntax.Expression) string {
	return s.canonical(s.strip(expr, "tolist", "tomap", "keys", "values"))
}

// strip takes from a collection the named functions, and all that maps it element by element.
func (s Source) strip(expr hclsyntax.Expression, functions ...string) hclsyntax.Expression {
	for range MaxHops {
		expr = s.Definition(s.Peel(expr, functions...))
		switch e := expr.(type) {
		case *hclsyntax.SplatExpr:
			expr = e.Source
		case *hclsyntax.ForExpr:
			if e.CondExpr != nil || e.KeyExpr != nil {
				return e
			}
			expr = e.CollExpr
		default:
			b := s.RepeatedBlock(e)
			if b == nil || b.Attr("for_each") == nil || s.Bind(s.Definition(b.Argument("for_each"))).Target != scope.Var {
				return e
			}
			expr = b.Argument("for_each")
		}
	}
	return expr
}

// OriginOf names the origin of a collection, which is the same for collections that
// are equally long whatever the inputs.
func (s Source) OriginOf(expr hclsyntax.Expression) string { return s.canonical(s.originOf(expr)) }

// MapOf recognises keys(m) and values(m).
func (s Source) MapOf(expr hclsyntax.Expression) (m hclsyntax.Expression, isKeys bool) {
	if args := Arguments(s.Definition(s.Peel(expr, "tolist", "sort")), 1, "keys"); args != nil {
		return analyzer.Unwrap(args[0]), true
	}
	if args := Arguments(s.Definition(s.Peel(expr, "tolist")), 1, "values"); args != nil {
		return analyzer.Unwrap(args[0]), false
	}
	return nil, false
}

// Unsplat takes list[*].field, or [for v in list : v.field], apart. Any other
// expression has no suffix.
func (s Source) Unsplat(expr hclsyntax.Expression) (list hclsyntax.Expression, suffix string) {
	switch e := s.Definition(s.Peel(expr, "tolist")).(type) {
	case *hclsyntax.SplatExpr:
		return analyzer.Unwrap(e.Source), s.Text(edit.Span(e.MarkerRange.Filename, e.MarkerRange.End.Byte, e.Range().End.Byte))
	case *hclsyntax.ForExpr:
		if bound := s.Bind(e.ValExpr); e.KeyExpr == nil && e.CondExpr == nil && bound.Target == scope.ForValue && bound.For == e {
			return analyzer.Unwrap(e.CollExpr), strings.TrimPrefix(s.Code(e.ValExpr), e.ValVar)
		}
	}
	return analyzer.Unwrap(expr), ""
}

// RepeatedBlock returns the block that expr names, if that has count or for_each.
func (s Source) RepeatedBlock(expr hclsyntax.Expression) *analyzer.Block {
	bound, ok := s.Whole(s.Definition(expr), scope.Resource, scope.Call)
	if !ok || !RepeatsObjects(bound.Block) {
		return nil
	}
	return bound.Block
}

// RepeatsObjects reports whether a block is a resource or a call with count or for_each.
func RepeatsObjects(b *analyzer.Block) bool {
	return b.HoldsObjects() && b.Repeated()
}

// Closed reports whether expr means the same anywhere in the module, because it
// uses no symbol that is bound outside it.
func (s Source) Closed(expr hclsyntax.Expression) bool {
	closed := true
	analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
		switch bound := s.Bind(inner); bound.Target {
		case scope.ForKey, scope.ForValue:
			closed = closed && analyzer.Inside(bound.For.Range(), expr.Range())
		case scope.SplatItem:
			closed = closed && analyzer.Inside(bound.Splat.Range(), expr.Range())
		case scope.CountIndex, scope.Each, scope.EachKey, scope.EachValue, scope.Self, scope.Iterator:
			closed = false
		default:
		}
		return closed
	})
	return closed
}

// Operand returns an expression's text, fit to stand inside another.
func (s Source) Operand(expr hclsyntax.Expression) string {
	if _, isChoice := analyzer.Unwrap(expr).(*hclsyntax.ConditionalExpr); isChoice {
		return "(" + s.Code(expr) + ")"
	}
	return s.Code(expr)
}
