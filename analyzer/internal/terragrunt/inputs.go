package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An inputSet holds inputs one by one, so that each keeps its own sources, and so that
// merging with something unknown spoils only those that it may override.
type inputSet struct {
	named map[string]*eval.Computed
	// rest, if set, is an unknown that may hold any other input.
	rest *eval.Computed
}

// inputs returns those of the config, with what it includes.
func (c *config) inputs() inputSet {
	var all inputSet
	if a := c.top.Attr("inputs"); a != nil {
		all = c.inputsOf(a.Expr)
	}
	for _, inc := range slices.Backward(c.merged()) {
		if inc.config == nil {
			all = all.over(inputSet{rest: inc.path.With(inc.missing)}, inc.strategy)
		} else {
			all = all.over(inc.config.inputs(), inc.strategy)
		}
	}
	return all
}

func (c *config) inputsOf(expr hclsyntax.Expression) inputSet {
	var all inputSet
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "merge" && !e.ExpandFinal {
			for _, arg := range e.Args {
				all = c.inputsOf(arg).over(all, "")
			}
			return all
		}
	case *hclsyntax.ObjectConsExpr:
		all.named = map[string]*eval.Computed{}
		for _, item := range e.Items {
			name, ok := analyzer.KeyName(item.KeyExpr)
			if !ok {
				whole := c.document.Define("inputs", expr)
				return split(whole, whole.Result, 0)
			}
			all.named[name] = c.document.Define("inputs."+name, item.ValueExpr)
		}
		return all
	}
	whole := c.document.Define("inputs", expr)
	return split(whole, whole.Result, maxNesting)
}

// maxNesting is how many nested merges or templates are looked into for what is known beside an unknown.
const maxNesting = 4

// split returns the inputs in v, which is or went into whole.
func split(whole *eval.Computed, v *value.Value, merges int) inputSet {
	var all inputSet
	switch op, args := v.Derivation(); {
	case op == "merge" && merges > 0:
		for _, arg := range args {
			all = split(whole, arg, merges-1).over(all, "")
		}
	case v.Kind() == value.Unknown:
		all.rest = whole.With(v)
	case v.IsMapping():
		all.named = map[string]*eval.Computed{}
		for key, elem := range v.All() {
			all.named[key.Text()] = whole.With(elem)
		}
	case v.Kind() != value.Null:
		all.rest = whole.With(invalid("inputs are no object"))
	}
	return all
}

// over returns s merged over weaker inputs, whose map it takes.
func (s inputSet) over(weak inputSet, strategy string) inputSet {
	merged := inputSet{named: weak.named, rest: weak.rest}
	if merged.named == nil {
		merged.named = map[string]*eval.Computed{}
	}
	if s.rest != nil {
		merged.rest = s.rest
		if weak.rest != nil {
			merged.rest = s.rest.With(value.Derive("merge", weak.rest.Result, s.rest.Result), weak.rest)
		}
		for name, in := range weak.named {
			if s.named[name] == nil {
				merged.named[name] = in.With(value.Derive("merge", in.Result, s.rest.Result), s.rest)
			}
		}
	}
	for name, in := range s.named {
		under := weak.named[name]
		if under == nil {
			under = weak.rest
		}
		if strategy == deep && under != nil && !in.Result.IsPrimitive() {
			in = in.With(deepMerge(under.Result, in.Result), under)
		}
		merged.named[name] = in
	}
	return merged
}

// deepMerge appends lists and merges maps. Anything else in strong, even null, replaces what is in weak.
func deepMerge(weak, strong *value.Value) *value.Value {
	switch {
	case strong.IsPrimitive() || strong.Kind() == value.Null || weak.IsPrimitive() || weak.Kind() == value.Null:
		return strong
	case weak.Kind() == value.Unknown || strong.Kind() == value.Unknown:
		return value.Derive("deep merge", weak, strong)
	case weak.IsMapping() != strong.IsMapping():
		return strong
	case !strong.IsMapping():
		return value.NewTuple(slices.Concat(weak.Elems(), strong.Elems()))
	}
	var entries []value.Entry
	for key, elem := range weak.All() {
		entries = append(entries, value.Entry{Key: key, Value: elem})
	}
	for key, elem := range strong.All() {
		if under := weak.Get(key.Text()); under != nil {
			elem = deepMerge(under, elem)
		}
		entries = append(entries, value.Entry{Key: key, Value: elem})
	}
	return value.NewObject(entries)
}

// object returns the inputs as one value, from which [split] gets them back.
func (s inputSet) object() *value.Value {
	entries := make([]value.Entry, 0, len(s.named))
	for name, in := range s.named {
		entries = append(entries, entry(name, in.Result))
	}
	if s.rest != nil {
		return value.Derive("merge", s.rest.Result, value.NewObject(entries))
	}
	return value.NewObject(entries)
}

// addInputs gives the unit its inputs, which reach Terraform as TF_VAR_ variables.
func (e *evaluation) addInputs() {
	all := e.unit.inputs()
	if all.rest != nil {
		e.addUnknown("inputs", all.rest)
	}
	for _, name := range slices.Sorted(maps.Keys(all.named)) {
		e.result.Inputs = append(e.result.Inputs, scope.Input{Name: name, Expr: all.named[name], Env: true})
		e.unresolved(name, all.named[name].Result)
	}
}

// addUnknown records something that may set any variable that nothing else sets.
func (e *evaluation) addUnknown(part string, unknown *eval.Computed) {
	e.unresolved(part, unknown.Result)
	if u := e.result; u.Partial {
		earlier, _ := u.Inputs[0].Expr.(*eval.Computed)
		u.Inputs[0].Expr = unknown.With(value.Derive("merge", earlier.Result, unknown.Result), earlier)
	} else {
		u.Inputs, u.Partial = slices.Insert(u.Inputs, 0, scope.Input{Expr: unknown, Env: true}), true
	}
}
