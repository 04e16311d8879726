package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A presence says when a block has any instance. Two blocks clash only if both
// exist at once, and modules often use switches to see that they never do.
type presence struct {
	never bool
	// tests all hold whenever the block exists.
	tests []switchTest
	// sizes are the unknown counts and collections that also decide.
	sizes []switchTest
}

// A switchTest is an expression of unknown value, and the value that it must have:
// true or false for a condition, and true for a size that must not be zero.
type switchTest struct {
	pass *analyzer.Pass
	expr hclsyntax.Expression
	want bool
}

// repetition returns the count or for_each of a block, dynamic or top-level, or nil.
func repetition(b *analyzer.Block) hclsyntax.Expression {
	if b.Parent != nil {
		return b.Repeat
	}
	if count := argument(b, "count"); count != nil {
		return count
	}
	return argument(b, "for_each")
}

func presenceOf(pass *analyzer.Pass, b *analyzer.Block) presence {
	if expr := repetition(b); expr != nil {
		return presenceBy(pass, expr)
	}
	return presence{}
}

func presenceBy(pass *analyzer.Pass, expr hclsyntax.Expression) presence {
	return readSwitch(pass, expr, newLocalSearch(pass))
}

func readSwitch(pass *analyzer.Pass, expr hclsyntax.Expression, locals *localSearch) presence {
	expr = analyzer.Unwrap(expr)
	if n, known := instanceCount(pass.Eval(expr)); known {
		return presence{never: n == 0}
	}
	if call := callTo(expr, "toset", "tolist", "tomap", "length"); call != nil {
		return readSwitch(pass, call.Args[0], locals)
	}
	if value := locals.definition(expr); value != nil {
		return readSwitch(pass, value, locals)
	}
	choice, ok := expr.(*hclsyntax.ConditionalExpr)
	if !ok {
		return presence{sizes: []switchTest{{pass, expr, true}}}
	}
	yes, no := readSwitch(pass, choice.TrueResult, locals), readSwitch(pass, choice.FalseResult, locals)
	switch {
	case no.never:
		yes.tests = appendTests(pass, yes.tests, choice.Condition, true)
		return yes
	case yes.never:
		no.tests = appendTests(pass, no.tests, choice.Condition, false)
		return no
	case yes.covers(presence{}) && no.covers(presence{}):
		return presence{}
	default:
		return presence{sizes: []switchTest{{pass, expr, true}}}
	}
}

// filled reports whether a collection has elements as the module stands: they are
// written in it, or in the default or the tfvars value of the input that it is.
func filled(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	expr = analyzer.Unwrap(expr)
	if n, known := instanceCount(pass.Eval(expr)); known {
		return n > 0
	}
	if call := callTo(expr, "concat", "merge", "setunion", "distinct", "toset"); call != nil && !call.ExpandFinal {
		return slices.ContainsFunc(call.Args, func(arg hclsyntax.Expression) bool { return filled(pass, arg) })
	}
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || !startsWith(ref, "var") || len(ref.Traversal) < 2 {
		return false
	}
	if pass.Call != nil {
		given := argument(pass.Call, attributeName(ref.Traversal[1]))
		return given != nil && len(ref.Traversal) == 2 && filled(pass.Caller, given)
	}
	elem := pass.Flow(expr).Elem()
	return len(elem.Is()) > 0 || slices.ContainsFunc(elem.Fields(), func(name string) bool { return len(elem.Field(name).Is()) > 0 })
}

// appendTests splits a condition into the unknown parts that must each hold.
func appendTests(pass *analyzer.Pass, tests []switchTest, expr hclsyntax.Expression, want bool) []switchTest {
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.UnaryOpExpr:
		if e.Op == hclsyntax.OpLogicalNot {
			return appendTests(pass, tests, e.Val, !want)
		}
	case *hclsyntax.BinaryOpExpr:
		if want && e.Op == hclsyntax.OpLogicalAnd || !want && e.Op == hclsyntax.OpLogicalOr {
			return appendTests(pass, appendTests(pass, tests, e.LHS, want), e.RHS, want)
		}
	}
	if pass.Eval(expr).RawEquals(cty.BoolVal(want)) {
		return tests
	}
	return append(tests, switchTest{pass, analyzer.Unwrap(expr), want})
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
	case v.RawEquals(cty.False), v.RawEquals(cty.StringVal("0")): // 0.11 counts with these
		return 0, true
	default:
		return 0, false
	}
}

// and returns the presence of something that needs both p and other.
func (p presence) and(other presence) presence {
	return presence{p.never || other.never, slices.Concat(p.tests, other.tests), slices.Concat(p.sizes, other.sizes)}
}

// covers reports whether p's block exists whenever that of other does.
func (p presence) covers(other presence) bool {
	return !p.never && follow(p.tests, other.tests) && follow(p.sizes, other.sizes)
}

// follow reports whether each of the tests is among those given.
func follow(tests, given []switchTest) bool {
	for _, test := range tests {
		if !slices.ContainsFunc(given, func(t switchTest) bool {
			return t.want == test.want && sameAcross(t.pass, t.expr, test.pass, test.expr)
		}) {
			return false
		}
	}
	return true
}

// presenceBeside returns when a block exists, given that the module of other does.
func presenceBeside(pass *analyzer.Pass, b *analyzer.Block, other *analyzer.Pass) presence {
	p := presenceOf(pass, b)
	for _, called := range callsBetween(pass, other) {
		p = p.and(presenceOf(called.Caller, called.Call))
	}
	return p
}

// callsBetween returns the passes from from upwards, short of the first that is or
// calls other. Their Call blocks are those that from has and other has not.
func callsBetween(from, other *analyzer.Pass) []*analyzer.Pass {
	var chain []*analyzer.Pass
	for ; !calls(from, other); from = from.Caller {
		chain = append(chain, from)
	}
	return chain
}
