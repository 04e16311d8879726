package rekey

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A CallerLoop is a for expression that a call passes as a map.
type CallerLoop struct {
	repeat.Source
	loop *hclsyntax.ForExpr
}

// CallerLoops returns the loops that make the keys, if the group repeats over a
// variable and each call of its module writes one as the argument.
func CallerLoops(g repeat.Group, frames []*scope.Frame) []CallerLoop {
	reader := g.Reader()
	variable, ok := reader.Whole(reader.Collection, scope.Var)
	if !ok || slices.ContainsFunc(g, func(rep *repeat.Repetition) bool { return rep.Form != repeat.Keyed }) {
		return nil
	}
	var loops []CallerLoop
	for _, f := range frames {
		loop, ok := analyzer.Unwrap(f.Argument(variable.Name)).(*hclsyntax.ForExpr)
		if !ok || loop.KeyExpr == nil || loop.Group || f.Parent.Module.Text(loop.ValExpr.Range()) != loop.ValVar {
			return nil
		}
		if caller := (CallerLoop{repeat.Source{Module: f.Parent.Module}, loop}); !slices.Contains(loops, caller) {
			loops = append(loops, caller)
		}
	}
	return loops
}
