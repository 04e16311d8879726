// Package eval computes the values of expressions as far as they are known.
package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// An Evaluator evaluates expressions in the frames below one top module.
type Evaluator struct{}

// New returns an evaluator for checking: the top frame's variables are unknown
// unless its Inputs set them, and so are count.index and each.
func New() *Evaluator { return &Evaluator{} }

// Value returns the value of any node of the frame's module. It never fails, and
// the result carries no marks.
func (*Evaluator) Value(_ *scope.Frame, expr hclsyntax.Expression) cty.Value {
	v, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

// Notices returns what was left unknown because of a limit or an unreadable file.
func (*Evaluator) Notices() []scope.Notice { return nil }
