package rekey

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A shape is what the code shows of a value that has no type.
type shape struct {
	fields map[string]*shape
	// optional is set for a field that is somewhere read with a fallback.
	optional bool
	// elem is set if a loop goes over the value.
	elem *shape
}

func (s *shape) field(name string) *shape {
	if s.fields == nil {
		s.fields = map[string]*shape{}
	}
	if s.fields[name] == nil {
		s.fields[name] = &shape{}
	}
	return s.fields[name]
}

func (s *shape) along(steps hcl.Traversal) *shape {
	for _, step := range steps {
		if s == nil || scope.StepName(step) == "" || !hclsyntax.ValidIdentifier(scope.StepName(step)) {
			return nil
		}
		s = s.field(scope.StepName(step))
	}
	return s
}

// ty returns the type of the shape. A value of which nothing is read is taken for a string.
func (s *shape) ty() cty.Type {
	switch {
	case s.elem != nil:
		return cty.List(s.elem.ty())
	case s.fields == nil:
		return cty.String
	}
	attrs := map[string]cty.Type{}
	var optional []string
	for name, field := range s.fields {
		attrs[name] = field.ty()
		if field.optional {
			optional = append(optional, name)
		}
	}
	return cty.ObjectWithOptionalAttrs(attrs, optional)
}

// elementShape returns what a block reads of its element, and what the loops that it
// depends on read of the elements of the collection with the given text.
func elementShape(rep *repeat.Repetition, collection string) *shape {
	elem, picks := &shape{}, rep.Selections()
	loops := map[*hclsyntax.ForExpr]*shape{}
	// A loop that builds other objects hides the elements from the block.
	reaches := true
	var of func(hclsyntax.Expression) *shape
	of = func(expr hclsyntax.Expression) *shape {
		expr = analyzer.Unwrap(expr)
		isPick := func(pick eval.Selection) bool {
			return pick.Expr == expr && rep.OriginOf(pick.Collection) == rep.OriginOf(rep.Collection)
		}
		call, _ := expr.(*hclsyntax.FunctionCallExpr)
		relative, _ := expr.(*hclsyntax.RelativeTraversalExpr)
		switch bound := rep.Bind(expr); {
		case bound.Target == scope.ForValue:
			return loops[bound.For].along(bound.Rest)
		case reaches && ((bound.Target == scope.EachValue && bound.Block == rep.Block) || slices.ContainsFunc(picks, isPick)):
			return elem.along(bound.Rest)
		case relative != nil:
			return of(relative.Source).along(relative.Traversal)
		case call == nil || len(call.Args) < 2:
			return nil
		case call.Name == "try" && of(call.Args[0]) != nil:
			of(call.Args[0]).optional = true
			return of(call.Args[0])
		case call.Name == "lookup" && of(call.Args[0]) != nil:
			name, ok := analyzer.KeyName(call.Args[1])
			if !ok {
				return nil
			}
			field := of(call.Args[0]).field(name)
			field.optional = field.optional || len(call.Args) > 2
			return field
		default:
			return nil
		}
	}
	read := func(expr hclsyntax.Expression) bool {
		loop, isLoop := expr.(*hclsyntax.ForExpr)
		if !isLoop {
			of(expr)
			return true
		}
		switch over := of(loop.CollExpr); {
		case rep.Code(rep.Definition(loop.CollExpr)) == collection:
			loops[loop] = elem
			_, builds := analyzer.Unwrap(loop.ValExpr).(*hclsyntax.ObjectConsExpr)
			_, nests := analyzer.Unwrap(loop.ValExpr).(*hclsyntax.ForExpr)
			reaches = reaches && !builds && !nests
		case over != nil:
			if over.elem == nil {
				over.elem = &shape{}
			}
			loops[loop] = over.elem
		}
		return true
	}
	for _, b := range rep.Closure(rep.Block) {
		if b.Type == "locals" {
			b.Inspect(read)
		}
	}
	rep.Block.Inspect(read)
	return elem
}
