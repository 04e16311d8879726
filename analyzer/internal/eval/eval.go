// Package eval computes the values of expressions as far as they are known.
//
// It has two modes. An [Evaluator] serves the rules: it assumes nothing about
// inputs or instances. [NewRoot] serves plans, rewrites and migrate: it evaluates a
// root module as a plan would, without state or providers.
//
// HCL's own evaluation cannot be interrupted, so this package walks the tree itself
// and counts steps. Each definition (a local, a variable, an output, a count) is
// computed once, on demand, with a budget of its own, so what was asked earlier does
// not change an answer. Only the total budget, a last resort, is shared.
//
// Nothing here fails: an error, a limit or a missing file gives an unknown that
// knows its causes. Nothing here is safe for concurrent use.
package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Evaluator evaluates expressions in the frames below one top module.
type Evaluator struct {
	run     run
	roots   map[string]*Module // by working directory
	answers map[frameNode]cty.Value
	notices []scope.Notice
}

// New returns an evaluator for checking: the top frame's variables are unknown
// unless its Inputs set them, and so are count.index, each, the symbols of loops
// around the expression, and the attributes of resources.
func New() *Evaluator {
	e := NewWithDefaults()
	e.run.open = true
	return e
}

// NewWithDefaults is like [New], but a variable that the Inputs do not set has the
// value of the auto-loaded tfvars files, or its default.
func NewWithDefaults() *Evaluator {
	return &Evaluator{
		run:   run{checking: true, maxTotal: MaxModuleSteps, portable: map[frameNode]*definition{}},
		roots: map[string]*Module{}, answers: map[frameNode]cty.Value{},
	}
}

// Value returns the value of any node of the frame's module. It never fails, and
// the result carries no marks: what is sensitive is unknown. Paths are relative to
// the frame's module, so path.module is ".".
func (e *Evaluator) Value(frame *scope.Frame, expr hclsyntax.Expression) cty.Value {
	answer, known := e.answers[frameNode{frame, expr}]
	if !known {
		answer = e.answer(e.enter(frame, frame.Module.Dir), expr)
		e.answers[frameNode{frame, expr}] = answer
	}
	return answer
}

func (e *Evaluator) answer(m *Module, expr hclsyntax.Expression) cty.Value {
	v := m.Value(expr).Value
	e.note(expr, v)
	if !e.run.spend(v.Weight() / 4) {
		e.note(expr, e.run.aborted)
		return cty.DynamicVal
	}
	m.Secrets().Add(v)
	return v.Public()
}

// enter builds the chain of modules down to a frame. Each directory that is asked about
// has chains of its own, because paths are relative to it. They share what is portable.
func (e *Evaluator) enter(frame *scope.Frame, workDir string) *Module {
	if frame.Parent == nil {
		if e.roots[workDir] == nil {
			e.roots[workDir] = &Module{Frame: frame, run: &e.run, workDir: workDir}
		}
		return e.roots[workDir]
	}
	m, _ := e.enter(frame.Parent, workDir).expansion(frame.Call).Any().Child()
	return m
}

func (e *Evaluator) note(expr hclsyntax.Expression, v *value.Value) {
	if !v.Troubled() {
		return
	}
	for _, cause := range v.Causes() {
		if cause.Reason != value.Limit && cause.Reason != value.Unreadable {
			continue
		}
		notice := scope.Notice{File: expr.Range().Filename, Message: "an expression was not evaluated: it depends on " + cause.String(), Kind: scope.NotEvaluated}
		if len(e.notices) < maxNotices && !slices.Contains(e.notices, notice) {
			e.notices = append(e.notices, notice)
		}
	}
}

const maxNotices = 100

// Notices returns what was left unknown because of a limit or an unreadable file.
func (e *Evaluator) Notices() []scope.Notice { return e.notices }
