package scope

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Static is the value of an argument that is worked out before any module is loaded.
type Static struct {
	Text  string
	Known bool
	// Varies is set if it rests on a variable of the top frame.
	Varies bool
}

// Static returns the source or the version of one of the module's calls. OpenTofu lets them be
// made of variables and local values. Templates, fields, keys and conditions are followed here,
// and functions are not.
func (f *Frame) Static(call *analyzer.Block, name string) Static {
	if text, ok := String(call, name); ok || call.Attr(name) == nil {
		return Static{Text: text, Known: true}
	}
	var s staticReader
	text, known := s.text(term{f, call.Attr(name).Expr})
	return Static{text, known, s.varies}
}

// A term is an expression in a frame. Its expr is nil if it is not known.
type term struct {
	frame *Frame
	expr  hclsyntax.Expression
}

type staticReader struct {
	steps  int
	varies bool
}

const (
	maxStaticSteps = 1000
	maxStaticText  = 4096
)

func (s *staticReader) text(t term) (string, bool) {
	switch t = s.follow(t); e := t.expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		v, err := convert.Convert(e.Val, cty.String)
		if err != nil || v.IsNull() || !v.IsKnown() || len(v.AsString()) > maxStaticText {
			return "", false
		}
		return v.AsString(), true
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range e.Parts {
			piece, ok := s.text(term{t.frame, part})
			if !ok || text.Len() > maxStaticText {
				return "", false
			}
			text.WriteString(piece)
		}
		return text.String(), true
	case *hclsyntax.BinaryOpExpr:
		left, okLeft := s.text(term{t.frame, e.LHS})
		right, okRight := s.text(term{t.frame, e.RHS})
		compares := e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual
		return strconv.FormatBool((left == right) == (e.Op == hclsyntax.OpEqual)), compares && okLeft && okRight
	default:
		return "", false
	}
}

// follow returns the expression that a reference, a selection or a condition stands for.
func (s *staticReader) follow(t term) term {
	s.steps++
	if t.expr == nil || s.steps > maxStaticSteps {
		return term{}
	}
	switch e := analyzer.Unwrap(t.expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		bound := t.frame.Module.Bind(e)
		return s.traverse(s.follow(s.definition(t.frame, bound)), bound.Rest)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.follow(term{t.frame, e.Source}), e.Traversal)
	case *hclsyntax.IndexExpr:
		if key, ok := s.text(term{t.frame, e.Key}); ok {
			return s.field(s.follow(term{t.frame, e.Collection}), key)
		}
		return term{}
	case *hclsyntax.ConditionalExpr:
		condition, ok := s.text(term{t.frame, e.Condition})
		if branch := map[string]hclsyntax.Expression{"true": e.TrueResult, "false": e.FalseResult}[condition]; ok {
			return s.follow(term{t.frame, branch})
		}
		return term{}
	default:
		return term{t.frame, e}
	}
}

func (s *staticReader) definition(f *Frame, bound Binding) term {
	switch {
	case bound.Target == Local:
		return term{f, f.Module.Locals[bound.Name].Expr}
	case bound.Target != Var:
		return term{}
	case f.Argument(bound.Name) != nil:
		return term{f.Parent, f.Argument(bound.Name)}
	}
	v := f.Module.Variables[bound.Name]
	if f.Parent == nil {
		s.varies = true
		for _, expr := range []hclsyntax.Expression{Given(f.Inputs, v), f.Module.AutoValue(v), FromEnv(f.Inputs, v)} {
			if expr != nil {
				return term{f, expr}
			}
		}
	}
	return term{f, v.Default}
}

func (s *staticReader) traverse(t term, steps hcl.Traversal) term {
	for _, step := range steps {
		t = s.field(t, StepName(step))
	}
	return t
}

func (s *staticReader) field(t term, name string) term {
	var found term
	if object, ok := t.expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, named := analyzer.KeyName(item.KeyExpr); named && key == name {
				found = term{t.frame, item.ValueExpr}
			}
		}
	}
	return s.follow(found)
}
