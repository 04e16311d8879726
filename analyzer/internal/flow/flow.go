// Package flow is the provenance analysis: an abstract interpreter that tells
// where a value, and the order of a collection, comes from.
//
// A value has a shape, three lists of sources (order, is, uses) and nested values
// for its key, element and fields. Nested values are built on demand and kept, so
// values form a graph that shares its parts. The answer for an expression does not
// depend on who asks, since a for symbol stands for every element at once; so
// definitions are memoised per frame and no environment is needed.
//
// Whatever is not understood is an unknown value that keeps only what it uses.
// Anything that depends on a cycle is unknown.
package flow

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// The limits on the analysis of one module and the calls below it. Past either,
// every further answer is unknown.
const (
	maxSteps = 1_000_000
	maxDepth = 10_000
)

// An Analysis answers questions about the frames below one top module. It belongs
// to one goroutine.
type Analysis struct {
	Env

	unknown, absent node // shared, since so many values are one or the other

	definitions  map[definitionKey]*definition
	current      *definition
	steps, depth int
	spent        error
	// mayCallVolatile is nil until a data source is read.
	mayCallVolatile *bool
}

// An Env is what the engine lends to an [Analysis].
type Env struct {
	// Eval decides conditions. Usual is like it, with the top module's defaults in place.
	Eval, Usual func(*scope.Frame, hclsyntax.Expression) cty.Value
	// Pass names the frame of each source.
	Pass func(*scope.Frame) *analyzer.Pass
	// Rendered returns the sequences with volatile calls in the templates that a renderer
	// gets from the expression text, and the renderer's block.
	Rendered func(f *scope.Frame, text hclsyntax.Expression) (*analyzer.Block, []hclsyntax.Expression)
	// Omits reports whether those templates were read, and none of them holds a name.
	Omits func(f *scope.Frame, text hclsyntax.Expression, name string) bool
}

// New returns an analysis that has answered nothing yet.
func New(env Env) *Analysis {
	a := &Analysis{Env: env, definitions: map[definitionKey]*definition{}}
	a.unknown, a.absent = node{a: a, partial: true}, node{a: a, shape: analyzer.ShapeNull}
	return a
}

// Of returns the flow of any expression in the frame's module.
func (a *Analysis) Of(f *scope.Frame, expr hclsyntax.Expression) analyzer.Flow {
	return view{a, a.define(f, expr, func() value { return a.expr(f, expr) })}
}

// Spent returns the limit that cut the analysis short, or nil.
func (a *Analysis) Spent() error { return a.spent }

// enter charges one step, and reports whether work may go on. The caller must
// call leave if so.
func (a *Analysis) enter() bool {
	a.steps++
	switch {
	case a.spent != nil:
	case a.steps > maxSteps:
		a.spent = fmt.Errorf("the limit of %d analysis steps", maxSteps)
	case a.depth >= maxDepth:
		a.spent = fmt.Errorf("the limit of %d nested references", maxDepth)
	default:
		a.depth++
	}
	return a.spent == nil
}

func (a *Analysis) leave() { a.depth-- }

type definitionKey struct {
	frame *scope.Frame
	what  any
}

type definition struct {
	value        value
	done, cyclic bool
}

// define computes something once per frame. Everything on a cycle, and everything
// that depends on one, is unknown, wherever the cycle is entered.
func (a *Analysis) define(f *scope.Frame, what any, compute func() value) value {
	key := definitionKey{f, what}
	d := a.definitions[key]
	if d == nil {
		d = &definition{}
		a.definitions[key] = d
		outer := a.current
		a.current = d
		d.value = compute()
		a.current, d.done = outer, true
	}
	if d.done && !d.cyclic {
		return d.value
	}
	if a.current != nil {
		a.current.cyclic = true
	}
	return a.nothing()
}
