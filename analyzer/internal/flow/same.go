package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxSpelling bounds the nodes that Same looks at in one expression, and maxSize those in a
// count or for_each that it refers to.
const maxSpelling, maxSize = 500, 100

// Same implements [analyzer.Pass.SameAs].
func (a *Analysis) Same(fx *scope.Frame, x hclsyntax.Expression, fy *scope.Frame, y hclsyntax.Expression) bool {
	if x == nil || y == nil {
		return x == y
	}
	// What is one value for every caller stays so, whatever this one passes.
	if fx == fy && fx.Parent != nil && spelled(fx, x, speller{within: fx}).equals(spelled(fy, y, speller{within: fx})) {
		return true
	}
	left, right := spelled(fx, x, speller{}), spelled(fy, y, speller{})
	if left.equals(right) {
		return true
	}
	// Where x itself is evaluated it does not fail, so try(x, ...) gives x.
	if left.tries != right.tries && spelled(fx, x, speller{succeeds: true}).equals(spelled(fy, y, speller{succeeds: true})) {
		return true
	}
	known := a.Eval(fx, x)
	return known.IsWhollyKnown() && known.RawEquals(a.Eval(fy, y))
}

func spelled(f *scope.Frame, expr hclsyntax.Expression, s speller) *speller {
	s.spell(f, expr, nil)
	return &s
}

func (s *speller) equals(other *speller) bool {
	return !s.failed && !other.failed && s.String() == other.String()
}

// A speller writes an expression with locals and arguments resolved, so that equal
// text means an equal value.
type speller struct {
	strings.Builder
	nodes  int
	failed bool
	// tries is set once try is met. If succeeds is, its first argument stands for it.
	tries, succeeds bool
	// within, if set, is the only frame to look into.
	within *scope.Frame
	// inSize is set inside a count or for_each, which may name itself.
	inSize bool
}

// spell writes expr followed by the steps in rest.
func (s *speller) spell(f *scope.Frame, expr hclsyntax.Expression, rest hcl.Traversal) {
	s.nodes++
	if s.nodes > maxSpelling {
		s.failed = true
		return
	}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "try" && len(call.Args) > 0 {
		s.tries = true
		if s.succeeds {
			s.spell(f, call.Args[0], rest)
			return
		}
	}
	if frame, inner, steps := resolve(f, expr, rest); inner != nil && (s.within == nil || frame == s.within) {
		s.spell(frame, inner, steps)
		return
	}
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.AnonSymbolExpr:
		bound := f.Module.Bind(e)
		s.failed = s.failed || bound.Target == scope.Unbound
		s.name(f, bound)
		rest = slices.Concat(bound.Rest, rest)
	case *hclsyntax.LiteralValueExpr:
		s.failed = s.failed || !e.Val.IsKnown()
		if name, ok := fieldName(e.Val); ok {
			fmt.Fprintf(s, "%q", name)
		} else {
			s.WriteString(e.Val.GoString())
		}
	case *hclsyntax.FunctionCallExpr:
		s.failed = s.failed || slices.Contains([]string{"timestamp", "uuid", "bcrypt"}, e.Name)
		s.list(f, fmt.Sprint(e.Name, e.ExpandFinal), e.Args...)
	case *hclsyntax.TemplateExpr:
		s.list(f, "template", e.Parts...)
	case *hclsyntax.TupleConsExpr:
		s.list(f, "tuple", e.Exprs...)
	case *hclsyntax.IndexExpr:
		s.list(f, "index", e.Collection, e.Key)
	case *hclsyntax.SplatExpr:
		s.list(f, "splat", e.Source, e.Each)
	case *hclsyntax.ConditionalExpr:
		s.list(f, "if", e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			s.list(f, "item", item.KeyExpr, item.ValueExpr)
		}
		s.WriteString("object")
	case *hclsyntax.ObjectConsKeyExpr:
		if name, ok := analyzer.KeyName(e); ok {
			fmt.Fprintf(s, "%q", name)
		} else {
			s.spell(f, e.Wrapped, nil)
		}
	case *hclsyntax.UnaryOpExpr:
		s.list(f, fmt.Sprintf("%p", e.Op), e.Val)
	case *hclsyntax.BinaryOpExpr:
		s.list(f, fmt.Sprintf("%p", e.Op), e.LHS, e.RHS)
	default:
		fmt.Fprintf(s, "%p %p", f, expr) // equal only to itself
	}
	for _, step := range rest {
		name, ok := stepName(step)
		s.failed = s.failed || !ok
		fmt.Fprintf(s, ".%q", name)
	}
}

// name writes what a reference names. Blocks with one count or for_each have instances with the
// same keys, so count.index and each are written as that, where it can be spelled.
func (s *speller) name(f *scope.Frame, bound scope.Binding) {
	if !s.inSize && slices.Contains([]scope.Target{scope.CountIndex, scope.Each, scope.EachKey, scope.EachValue}, bound.Target) {
		size := cmp.Or(bound.Block.Argument("count"), bound.Block.Argument("for_each"))
		over := spelled(f, size, speller{nodes: maxSpelling - maxSize, within: s.within, inSize: true})
		if size != nil && !over.failed {
			fmt.Fprintf(s, "%d of (%s)", bound.Target, over)
			return
		}
	}
	fmt.Fprintf(s, "%p %d %q %p %p", f, bound.Target, bound.Name, bound.Block, bound.For)
}

func (s *speller) list(f *scope.Frame, head string, exprs ...hclsyntax.Expression) {
	s.WriteString(head + "(")
	for _, e := range exprs {
		s.spell(f, e, nil)
		s.WriteByte(',')
	}
	s.WriteByte(')')
}

// resolve takes one step towards what expr, followed by rest, stands for. The
// expression is nil if there is none to take.
func resolve(f *scope.Frame, expr hclsyntax.Expression, rest hcl.Traversal) (*scope.Frame, hclsyntax.Expression, hcl.Traversal) {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return f, e.Expression, rest
	case *hclsyntax.TemplateWrapExpr:
		return f, e.Wrapped, rest
	case *hclsyntax.RelativeTraversalExpr:
		return f, e.Source, slices.Concat(e.Traversal, rest)
	case *hclsyntax.ScopeTraversalExpr:
		bound := f.Module.Bind(e)
		return resolveName(f, bound, slices.Concat(bound.Rest, rest))
	case *hclsyntax.IndexExpr:
		if key, ok := constantKey(f, e.Key); ok {
			return f, e.Collection, slices.Concat(hcl.Traversal{hcl.TraverseIndex{Key: key}}, rest)
		}
	case *hclsyntax.FunctionCallExpr:
		if (e.Name == "element" || e.Name == "lookup") && len(e.Args) == 2 {
			if key, ok := constantKey(f, e.Args[1]); ok {
				return f, e.Args[0], slices.Concat(hcl.Traversal{hcl.TraverseIndex{Key: key}}, rest)
			}
		}
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		if len(rest) > 0 {
			name, _ := stepName(rest[0])
			return f, member(e, name), rest[1:]
		}
	}
	return f, nil, nil
}

func resolveName(f *scope.Frame, bound scope.Binding, rest hcl.Traversal) (*scope.Frame, hclsyntax.Expression, hcl.Traversal) {
	switch {
	case bound.Target == scope.Local:
		return f, f.Module.Locals[bound.Name].Expr, rest
	// A set has neither the order nor the repeats of the list that was passed.
	case bound.Target == scope.Var && !f.Module.Variables[bound.Name].Type().IsSetType():
		return f.Parent, f.Argument(bound.Name), rest
	case bound.Target == scope.Call && len(rest) > 0 && !bound.Block.Repeated():
		name, _ := stepName(rest[0])
		if child, err := f.Child(bound.Block); err == nil && child.Module.Outputs[name] != nil {
			if value := child.Module.Outputs[name].Attr("value"); value != nil {
				return child, value.Expr, rest[1:]
			}
		}
	}
	return f, nil, nil
}

// constantKey returns a literal, or the 0 that count.index is under a switch.
func constantKey(f *scope.Frame, expr hclsyntax.Expression) (cty.Value, bool) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val, true
	case *hclsyntax.ScopeTraversalExpr:
		bound := f.Module.Bind(e)
		return cty.Zero, bound.Target == scope.CountIndex && isZeroOrOne(bound.Block.Argument("count"))
	}
	name, ok := analyzer.KeyName(expr)
	return cty.StringVal(name), ok
}

func isZeroOrOne(count hclsyntax.Expression) bool {
	switch e := analyzer.Unwrap(count).(type) {
	case *hclsyntax.ConditionalExpr:
		return isZeroOrOne(e.TrueResult) && isZeroOrOne(e.FalseResult)
	case *hclsyntax.LiteralValueExpr:
		return e.Val.RawEquals(cty.Zero) || e.Val.RawEquals(cty.NumberIntVal(1))
	default:
		return false
	}
}

// member returns the item or field of a collection that is spelled out, or nil.
func member(expr hclsyntax.Expression, name string) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, item := range e.Exprs {
			if fmt.Sprint(i) == name {
				return item
			}
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(e.Items) {
			if key, ok := analyzer.KeyName(item.KeyExpr); ok && key == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}
