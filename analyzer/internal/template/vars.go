package template

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// variables are the names that a renderer is given.
type variables struct {
	names []string // sorted
	// complete is set if there are no others.
	complete bool
}

// has reports whether a reference is to one of the variables. In 0.11 a variable's
// name may hold dots.
func (v variables) has(ref hcl.Traversal) bool {
	name := ref.RootName()
	for _, step := range ref[1:] {
		if _, found := slices.BinarySearch(v.names, name); found {
			return true
		}
		name += "." + scope.StepName(step)
	}
	_, found := slices.BinarySearch(v.names, name)
	return found
}

func (f *finder) vars(s *site) variables {
	v := variables{complete: true}
	steps := 0
	if s.vars != nil {
		f.addKeys(&v, s.vars, &steps)
	}
	for _, b := range s.block.Blocks {
		if b.Type == "vars" && s.renderer == "template_file" {
			v.complete = v.complete && b.Repeat == nil
			for _, a := range b.Attrs {
				v.names = append(v.names, a.Name)
			}
		}
	}
	slices.Sort(v.names)
	v.names = slices.Compact(v.names)
	return v
}

// addKeys reads the keys from the syntax where it can: the values do not matter,
// and one that is unknown or costly could hide them.
func (f *finder) addKeys(v *variables, expr hclsyntax.Expression, steps *int) {
	if *steps++; *steps > maxSteps {
		v.complete = false
		return
	}
	expr = unwrap(expr)
	if _, value := f.local(expr); value != nil {
		f.addKeys(v, value, steps)
		return
	}
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			name, ok := analyzer.KeyName(item.KeyExpr)
			if key, wrapped := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); !ok && wrapped {
				name, ok = f.knownString(key.Wrapped)
			}
			if v.complete = v.complete && ok; ok {
				v.names = append(v.names, name)
			}
		}
		return
	case *hclsyntax.FunctionCallExpr:
		if (e.Name == "merge" || e.Name == "tomap") && !e.ExpandFinal {
			for _, arg := range e.Args {
				f.addKeys(v, arg, steps)
			}
			return
		}
	}
	switch value := f.Eval(expr); {
	case value.IsNull():
	case value.Type().IsObjectType():
		v.names = slices.AppendSeq(v.names, maps.Keys(value.Type().AttributeTypes()))
	case value.IsKnown() && value.Type().IsMapType():
		v.names = slices.AppendSeq(v.names, maps.Keys(value.AsValueMap()))
	default:
		v.complete = false
	}
}
