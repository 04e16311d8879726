package analyzer

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Presence says when a block has any instance. The zero value means always. Two
// blocks clash only if both exist at once, and modules often use switches to see
// that they never do.
type Presence struct {
	Never bool
	// Tests all hold whenever the block exists.
	Tests []Condition
	// Sizes are the unknown counts and collections that must not be zero or empty.
	Sizes []Condition
}

// A Condition is an expression of unknown value, and the value that it must have.
// A size wants true.
type Condition struct {
	In   *Pass
	Expr hclsyntax.Expression
	Want bool
	// Filled is set on a collection that has elements as the module stands: they are
	// written in it, or in the default or the tfvars value of the input that it is.
	Filled bool
}

// Parts splits a condition into the parts that must each hold, and leaves out those
// that are known to.
func (c Condition) Parts() []Condition {
	c.Expr = Unwrap(c.Expr)
	partsOf := func(expr hclsyntax.Expression, want bool) []Condition {
		return Condition{In: c.In, Expr: expr, Want: want}.Parts()
	}
	switch e := c.Expr.(type) {
	case *hclsyntax.UnaryOpExpr:
		if e.Op == hclsyntax.OpLogicalNot {
			return partsOf(e.Val, !c.Want)
		}
	case *hclsyntax.BinaryOpExpr:
		if (c.Want && e.Op == hclsyntax.OpLogicalAnd) || (!c.Want && e.Op == hclsyntax.OpLogicalOr) {
			return append(partsOf(e.LHS, c.Want), partsOf(e.RHS, c.Want)...)
		}
	}
	if c.In.Eval(c.Expr).RawEquals(cty.BoolVal(c.Want)) {
		return nil
	}
	return []Condition{c}
}

// Always reports whether the block is proven to exist.
func (p Presence) Always() bool { return p.Covers(Presence{}) }

// And returns the presence of something that needs both p and other.
func (p Presence) And(other Presence) Presence {
	return Presence{p.Never || other.Never, slices.Concat(p.Tests, other.Tests), slices.Concat(p.Sizes, other.Sizes)}
}

// Covers reports whether p's block is proven to exist whenever that of other does.
func (p Presence) Covers(other Presence) bool {
	return !p.Never && other.Implies(p.Tests...) && among(p.Sizes, other.Sizes)
}

// Meets reports whether the two blocks are proven to exist together, if both ever do:
// one of them covers the other.
func (p Presence) Meets(other Presence) bool {
	return !p.Never && !other.Never && (p.Covers(other) || other.Covers(p))
}

// Implies reports whether the tests are proven to hold whenever the block exists.
func (p Presence) Implies(tests ...Condition) bool { return among(tests, p.Tests) }

func among(wanted, given []Condition) bool {
	for _, w := range wanted {
		if !slices.ContainsFunc(given, func(g Condition) bool { return g.Want == w.Want && g.In.SameAs(g.Expr, w.In, w.Expr) }) {
			return false
		}
	}
	return true
}
