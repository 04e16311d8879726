package repeat

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxSwitches bounds the branches and conversions that one count is taken apart into.
const maxSwitches = 200

// Presence implements [analyzer.Pass.Presence].
func Presence(pass *analyzer.Pass, b *analyzer.Block) analyzer.Presence {
	size := b.Repeat
	if b.Parent == nil {
		size = cmp.Or(b.Argument("count"), b.Argument("for_each"))
	}
	if size != nil {
		return (&switchReader{pass: pass}).size(size)
	}
	enabled := b.Lifecycle("enabled")
	if enabled == nil || b.Parent != nil {
		return analyzer.Presence{}
	}
	if n, known := instanceCount(pass.Eval(enabled.Expr)); known && n == 0 {
		return analyzer.Presence{Never: true}
	}
	return analyzer.Presence{Tests: analyzer.Condition{In: pass, Expr: enabled.Expr, Want: true}.Parts()}
}

// A switchReader takes one count or for_each apart.
type switchReader struct {
	pass  *analyzer.Pass
	steps int
}

func (r *switchReader) size(expr hclsyntax.Expression) analyzer.Presence {
	expr = r.pass.Definition(expr)
	if n, known := instanceCount(r.pass.Eval(expr)); known {
		return analyzer.Presence{Never: n == 0}
	}
	r.steps++
	if r.steps <= maxSwitches {
		if args := operandsOf(expr, "toset", "tolist", "tomap", "length"); len(args) > 0 {
			return r.size(args[0])
		}
		if over := r.instancesOf(expr); over != nil {
			return r.size(over)
		}
		if choice, ok := expr.(*hclsyntax.ConditionalExpr); ok {
			switch yes, no := r.size(choice.TrueResult), r.size(choice.FalseResult); {
			case no.Never:
				return yes.And(r.when(choice.Condition, true))
			case yes.Never:
				return no.And(r.when(choice.Condition, false))
			case yes.Always() && no.Always():
				return analyzer.Presence{}
			}
		}
	}
	return analyzer.Presence{Sizes: []analyzer.Condition{{In: r.pass, Expr: expr, Want: true, Filled: filled(r.pass, expr)}}}
}

// instancesOf returns the count or for_each of the resource that expr is the whole of, or nil.
func (r *switchReader) instancesOf(expr hclsyntax.Expression) hclsyntax.Expression {
	if ref, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && len(ref.Traversal) == 2 {
		if from := r.pass.Resource(ref.Traversal.RootName(), scope.StepName(ref.Traversal[1])); from != nil {
			return cmp.Or(from.Argument("count"), from.Argument("for_each"))
		}
	}
	return nil
}

func (r *switchReader) when(test hclsyntax.Expression, want bool) analyzer.Presence {
	return analyzer.Presence{Tests: analyzer.Condition{In: r.pass, Expr: test, Want: want}.Parts()}
}

// filled gives [analyzer.Condition.Filled].
func filled(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	expr = analyzer.Unwrap(expr)
	if n, known := instanceCount(pass.Eval(expr)); known {
		return n > 0
	}
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || ref.Traversal.RootName() != "var" || len(ref.Traversal) < 2 {
		parts := operandsOf(expr, "concat", "merge", "setunion", "distinct", "toset")
		return slices.ContainsFunc(parts, func(part hclsyntax.Expression) bool { return filled(pass, part) })
	}
	if pass.Call != nil {
		given := pass.Call.Argument(scope.StepName(ref.Traversal[1]))
		return given != nil && len(ref.Traversal) == 2 && filled(pass.Caller, given)
	}
	elem := pass.Flow(expr).Elem()
	return len(elem.Is()) > 0 || slices.ContainsFunc(elem.Fields(), func(name string) bool { return len(elem.Field(name).Is()) > 0 })
}

// operandsOf returns the arguments of expr if it calls one of the functions.
func operandsOf(expr hclsyntax.Expression, functions ...string) []hclsyntax.Expression {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && !call.ExpandFinal && slices.Contains(functions, call.Name) {
		return call.Args
	}
	return nil
}

// instanceCount returns how many instances a count or for_each of this value makes.
func instanceCount(v cty.Value) (n int, known bool) {
	switch {
	case !v.IsKnown():
		return 0, false
	case v.IsNull():
		return 0, true
	case v.CanIterateElements():
		return v.LengthInt(), true
	case v.Type() == cty.Number:
		count, _ := v.AsBigFloat().Int64()
		return int(count), true
	default: // enabled, and the counts of 0.11
		return 0, v.RawEquals(cty.False) || v.RawEquals(cty.StringVal("0")) || v.RawEquals(cty.StringVal("false"))
	}
}
