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
	// supplied is set if a caller or an input has a say in them.
	supplied bool
	// exprs holds the values that are written out, and shared the names that come
	// from a local value with other uses.
	exprs  map[string]hclsyntax.Expression
	shared map[string]bool
}

// at returns the variables to judge a text by. Whoever supplies them also chooses the
// text, so they say nothing of one that may not be chosen.
func (v variables) at(r reach) variables {
	if v.supplied && r != surely {
		return variables{}
	}
	return v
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
	v := variables{complete: true, exprs: map[string]hclsyntax.Expression{}, shared: map[string]bool{}}
	steps := 0
	if s.vars != nil {
		f.addKeys(&v, s.vars, &steps)
	}
	if steps > maxSteps {
		f.tooManySteps(s)
	}
	for _, b := range s.block.Blocks {
		if b.Type == "vars" && textArguments[s.renderer] != "" {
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
	*steps++
	if *steps > maxSteps {
		v.complete = false
		return
	}
	expr = analyzer.Unwrap(expr)
	if name, value := f.module.Local(expr); value != nil {
		own := len(v.names)
		f.addKeys(v, value, steps)
		for _, key := range v.names[own:] {
			v.shared[key] = v.shared[key] || len(f.references(scope.Local, name)) > 1
		}
		return
	}
	switch e := expr.(type) {
	case *hclsyntax.ConditionalExpr: // a name that neither branch has is missing either way
		f.addKeys(v, e.TrueResult, steps)
		f.addKeys(v, e.FalseResult, steps)
		return
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			name, ok := analyzer.KeyName(item.KeyExpr)
			if key, wrapped := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); !ok && wrapped {
				name, ok = asString(f.eval(key.Wrapped))
			}
			v.complete = v.complete && ok
			if ok {
				v.names, v.exprs[name] = append(v.names, name), item.ValueExpr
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
	v.supplied = v.supplied || f.Frame.Parent != nil || len(f.Frame.Inputs) > 0
	switch value := f.eval(expr); {
	case value.IsNull():
	case value.Type().IsObjectType():
		v.names = slices.AppendSeq(v.names, maps.Keys(value.Type().AttributeTypes()))
	case value.IsKnown() && value.Type().IsMapType():
		v.names = slices.AppendSeq(v.names, maps.Keys(value.AsValueMap()))
	default:
		v.complete = false
	}
}
