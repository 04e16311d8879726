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
	// size is the unknown count or collection that also decides, if there is one.
	size hclsyntax.Expression
}

// A switchTest is a condition of unknown value, and the value that it must have.
type switchTest struct {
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
		return presenceBy(pass, unwrap(expr))
	}
	return presence{}
}

func presenceBy(pass *analyzer.Pass, expr hclsyntax.Expression) presence {
	if n, known := instanceCount(pass.Eval(expr)); known {
		return presence{never: n == 0}
	}
	choice, ok := expr.(*hclsyntax.ConditionalExpr)
	if !ok {
		return presence{size: expr}
	}
	yes, no := presenceBy(pass, unwrap(choice.TrueResult)), presenceBy(pass, unwrap(choice.FalseResult))
	switch {
	case no.never:
		yes.tests = appendTests(pass, yes.tests, choice.Condition, true)
		return yes
	case yes.never:
		no.tests = appendTests(pass, no.tests, choice.Condition, false)
		return no
	case yes.always() && no.always():
		return presence{}
	default:
		return presence{size: expr}
	}
}

// appendTests splits a condition into the unknown parts that must each hold.
func appendTests(pass *analyzer.Pass, tests []switchTest, expr hclsyntax.Expression, want bool) []switchTest {
	switch e := unwrap(expr).(type) {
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
	return append(tests, switchTest{unwrap(expr), want})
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

func (p presence) always() bool {
	return !p.never && p.size == nil && len(p.tests) == 0
}

// covers reports whether p's block exists whenever that of other does. Both must
// belong to the module of pass.
func (p presence) covers(pass *analyzer.Pass, other presence) bool {
	return !p.never && p.testsFollow(pass, other) && (p.size == nil || sameArgument(pass, p.size, other.size))
}

// testsFollow reports whether every test of p is also a test of other.
func (p presence) testsFollow(pass *analyzer.Pass, other presence) bool {
	for _, test := range p.tests {
		if !slices.ContainsFunc(other.tests, func(t switchTest) bool {
			return t.want == test.want && pass.Same(t.expr, test.expr)
		}) {
			return false
		}
	}
	return true
}

// mayBeNull reports whether an argument may turn out to be null, which is the
// same as leaving it out. An input is taken to be given unless it defaults to null.
func mayBeNull(pass *analyzer.Pass, expr hclsyntax.Expression) bool {
	seen := map[hclsyntax.Expression]bool{}
	var null func(hclsyntax.Expression) bool
	null = func(expr hclsyntax.Expression) bool {
		if seen[expr] {
			return false
		}
		seen[expr] = true
		if v := pass.Eval(expr); v.IsKnown() {
			return v.IsNull()
		}
		switch e := unwrap(expr).(type) {
		case *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr, *hclsyntax.TemplateExpr:
			return false
		case *hclsyntax.ConditionalExpr:
			return null(e.TrueResult) || null(e.FalseResult)
		case *hclsyntax.FunctionCallExpr:
			return slices.Contains(passesNullOn, e.Name) && slices.ContainsFunc(e.Args, null)
		case *hclsyntax.ScopeTraversalExpr:
			if value, ok := declaredValue(pass, quote(pass, e)); ok {
				return value != nil && null(value)
			}
		}
		flow := pass.Flow(expr)
		return !flow.Complete() || len(origins(flow)) == 0
	}
	return null(expr)
}

var passesNullOn = []string{"try", "lookup", "element", "one", "tolist", "toset", "sensitive", "nonsensitive"}

// declaredValue returns the value of a local, or the default of a variable, which
// is nil if it has none.
func declaredValue(pass *analyzer.Pass, address string) (hclsyntax.Expression, bool) {
	for _, b := range pass.Module.Blocks {
		switch {
		case b.Type == "variable" && b.Address() == address:
			return argument(b, "default"), true
		case b.Type == "locals" && b.Address() == address:
			return argument(b, b.Labels[0]), true
		}
	}
	return nil, false
}
