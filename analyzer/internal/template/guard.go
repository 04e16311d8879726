package template

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A guard is an expression that decides whether a renderer runs, or which text it gets.
// Terraform reports no error from code that a guard passes over.
type guard struct {
	expr hclsyntax.Expression
	when outcome
}

// An outcome is what a guard must do for the guarded code to count.
type outcome int

const (
	isTrue outcome = iota
	isFalse
	hasElements
	fails // an earlier argument of try
)

// A reach says whether one frame renders a text.
type reach int

const (
	never reach = iota
	maybe
	surely
)

func with(guards []guard, expr hclsyntax.Expression, when outcome) []guard {
	return append(slices.Clip(guards), guard{expr, when})
}

// guarded reports whether a test decides if a site renders a leaf, so that not every
// path that the leaf could be need be a template.
func guarded(s *site, l leaf) bool {
	isTest := func(g guard) bool { return g.when != hasElements }
	return s.caught || isSwitched(s.block.Top()) || len(l.guards) > 0 || slices.ContainsFunc(s.guards, isTest)
}

// reach tells whether the site runs in this frame.
func (f *finder) reach(s *site) reach {
	r := f.passes(f.Frame, s.guards)
	if s.caught {
		r = min(r, maybe)
	}
	for b := s.block; b != nil; b = b.Parent {
		// Validation calls the functions of a top-level block that has no instance.
		validated := b.Parent == nil && textArguments[s.renderer] == ""
		switch exists := f.Presence(b); {
		case exists.Never && !validated && !within(s.text, b.Repeat):
			return never
		case exists.Never || len(exists.Tests) > 0:
			r = min(r, maybe)
		}
	}
	return r
}

// passes tells whether the guards of a frame all let their code count.
func (f *finder) passes(frame *scope.Frame, guards []guard) reach {
	r := surely
	for _, g := range guards {
		r = min(r, g.given(f.Eval(frame, g.expr)))
	}
	return r
}

func (g guard) given(v cty.Value) reach {
	switch g.when {
	case fails:
		if v.IsWhollyKnown() {
			return never
		}
		return maybe
	case hasElements:
		if v.IsKnown() && !v.IsNull() && v.CanIterateElements() && v.LengthInt() == 0 {
			return never
		}
		return surely // a loop is written in order to run
	default:
		switch test, err := convert.Convert(v, cty.Bool); {
		case err != nil || !test.IsKnown() || test.IsNull():
			return maybe
		case test.True() == (g.when == isTrue):
			return surely
		default:
			return never
		}
	}
}

// within reports whether expr starts inside whole, which may be nil.
func within(expr, whole hclsyntax.Expression) bool {
	at := analyzer.Unwrap(expr).Range()
	return whole != nil && whole.Range().Filename == at.Filename && whole.Range().ContainsOffset(at.Start.Byte)
}

func isSwitched(b *analyzer.Block) bool {
	count := b.Attr("count")
	if count == nil {
		return b.Lifecycle("enabled") != nil
	}
	_, switched := analyzer.Unwrap(count.Expr).(*hclsyntax.ConditionalExpr)
	return switched
}
