package rules

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file follows local values as they are written.

// maxLocalsRead bounds the locals that one question looks into, which also ends a cycle.
const maxLocalsRead = 100

// A localSearch looks into expressions and into so many of the local values that they name.
type localSearch struct {
	pass *analyzer.Pass
	left int
}

func newLocalSearch(pass *analyzer.Pass) *localSearch { return &localSearch{pass, maxLocalsRead} }

// definition returns the value of the local that expr names, or nil.
func (s *localSearch) definition(expr hclsyntax.Expression) hclsyntax.Expression {
	if s.left == 0 || !startsWith(expr, "local") {
		return nil
	}
	s.left--
	value, _ := declaredValue(s.pass, expr)
	return value
}

func (s *localSearch) holds(expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	return holds(expr, func(e hclsyntax.Expression) bool { return match(e) || s.holds(s.definition(e), match) })
}

// throughLocals returns expr, or the definition of the local value that it only names.
func throughLocals(pass *analyzer.Pass, expr hclsyntax.Expression) hclsyntax.Expression {
	search := newLocalSearch(pass)
	for value := search.definition(expr); value != nil; value = search.definition(expr) {
		expr = value
	}
	return expr
}
