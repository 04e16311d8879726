package rekey

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// One element must have one key everywhere. To see what would break that, the
// collection is evaluated again with each such thing marked as a position. That mark
// follows a value into whatever is computed from it, and is never allowed in a key.

// A variation is something that may reach an element and differs from one deployment,
// machine or element to the next, as a message names it.
type variation string

const (
	absolutePath variation = "an absolute path"
	optional     variation = "an optional field"
)

// A tracer marks some variations while a root is evaluated.
type tracer struct {
	marked []variation
	// met lists the variations that were evaluated, marked or not.
	met []variation
	// chosen holds the expressions whose last value was marked, and numbered those
	// that hold a position with nothing marked.
	chosen, numbered map[hclsyntax.Expression]bool
	optionals        map[*value.Value]*value.Value
	// staged holds the calls that fetch what a marked value names.
	staged map[hclsyntax.Expression]bool
	picks  picks
}

// elements returns the values of a member in each instance of its module, with the
// given variations marked.
func (t *tracer) elements(rep *repeat.Repetition, instances []*eval.Module, marked ...variation) samples {
	t.marked, t.chosen, t.optionals = marked, map[hclsyntax.Expression]bool{}, map[*value.Value]*value.Value{}
	t.picks, t.staged = picks{}, map[hclsyntax.Expression]bool{}
	roots := map[*eval.Module]*eval.Module{}
	var seen samples
	for _, m := range instances {
		if roots[m.Root()] == nil {
			roots[m.Root()] = m.Root().With(t.override)
		}
		if traced := m.Counterpart(roots[m.Root()]); traced != nil {
			all := rep.Value(traced).Value
			if rep.Form == repeat.Range {
				all = traced.Value(rep.Collection).Value // its count only says how many there are
			}
			seen = append(seen, elementValues(rep.ElementsOf(all)))
		}
	}
	if len(marked) == 0 {
		t.numbered = t.chosen
	}
	return seen
}

func (t *tracer) override(m *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
	v := t.picks.read(m.Frame.Module, expr, evaluate())
	picked := len(t.marked) > 0 && t.chosen[selector(expr)] && !t.numbered[selector(expr)]
	switch why := variationOf(m.Frame, expr, v); {
	case v.IsPrimitive() && ((why != "" && t.meets(why)) || picked):
		v = marked(v)
	case v.Positional() && len(t.marked) > 0 && readsList(expr) && v.Known() && !v.Sensitive():
		v = value.FromCty(v.Cty())
		t.staged[expr] = true
		if v.IsCollection() {
			v = t.picks.pick(v)
		}
	case repeat.Arguments(expr, 1, "range") != nil:
		t.chosen[expr] = v.Positional()
		if len(t.marked) > 0 && !t.numbered[expr] && v.Known() && !v.Sensitive() {
			return value.FromCty(v.Cty()) // its bound only says how many there are
		}
		return v
	case v.IsCollection():
		v = t.withOptionals(v, declaredType(m.Frame.Module, expr))
		if picked || (unpacks(expr) && t.unpacksStaged(m.Frame.Module, expr)) {
			v = t.picks.pick(v)
		}
	}
	t.chosen[expr] = v.IsPrimitive() && v.Positional()
	return v
}

// unpacksStaged reports whether a call takes apart a file that a variation names.
func (t *tracer) unpacksStaged(m *scope.Module, call hclsyntax.Expression) bool {
	return analyzer.Holds(call, func(inner hclsyntax.Expression) bool { return t.staged[m.Definition(inner)] })
}

func (t *tracer) meets(why variation) bool {
	if !slices.Contains(t.met, why) {
		t.met = append(t.met, why)
	}
	return slices.Contains(t.marked, why)
}

func marked(v *value.Value) *value.Value { return v.From("varies", value.Position(0)) }

// variationOf returns what an expression is, if it gives a single value that may vary.
func variationOf(frame *scope.Frame, expr hclsyntax.Expression, v *value.Value) variation {
	if !v.IsPrimitive() {
		return ""
	}
	if repeat.Arguments(expr, 1, "abspath", "pathexpand") != nil {
		return absolutePath
	}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "lookup" && len(call.Args) > 1 {
		if _, constant := analyzer.KeyName(call.Args[1]); constant {
			expr = call.Args[0]
		}
	}
	for range repeat.MaxHops {
		switch bound := frame.Module.Bind(analyzer.Unwrap(expr)); {
		case bound.Target == scope.Path && bound.Name == "cwd":
			return absolutePath
		case bound.Target == scope.Terraform:
			return "the name of the workspace"
		case bound.Target == scope.Resource && bound.Block.Type == "data":
			return variation("a result of " + bound.Block.Address())
		case bound.Target == scope.Var && frame.Parent == nil:
			return variation("the value of var." + bound.Name)
		case bound.Target == scope.Var:
			expr, frame = frame.Argument(bound.Name), frame.Parent
		case bound.Target == scope.Local:
			expr = frame.Module.Locals[bound.Name].Expr
		default:
			return ""
		}
	}
	return ""
}

// selector returns the operand by which an expression chooses its value, or nil.
func selector(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return e.Key
	case *hclsyntax.ConditionalExpr:
		return e.Condition
	case *hclsyntax.RelativeTraversalExpr:
		return selector(e.Source)
	case *hclsyntax.FunctionCallExpr:
		if (e.Name == "lookup" || e.Name == "element") && len(e.Args) > 1 {
			return e.Args[1]
		}
	}
	return nil
}

// readsList reports whether a call only fetches or unpacks elements: the name of a file
// says which elements there are, and is no part of them.
func readsList(expr hclsyntax.Expression) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	text := analyzer.Unwrap(call.Args[len(call.Args)-1])
	_, named := text.(*hclsyntax.ScopeTraversalExpr)
	return call.Name == "file" || call.Name == "fileset" || (named && unpacks(expr))
}

func unpacks(expr hclsyntax.Expression) bool {
	return repeat.Arguments(expr, 2, "split") != nil || repeat.Arguments(expr, 1, "jsondecode", "yamldecode", "csvdecode") != nil
}

// declaredType returns the type of a reference to a variable, or to a part of one.
func declaredType(m *scope.Module, expr hclsyntax.Expression) cty.Type {
	bound := m.Bind(expr)
	if bound.Target != scope.Var {
		return cty.DynamicPseudoType
	}
	ty := m.Variables[bound.Name].Type()
	for _, step := range bound.Rest {
		ty = typeAt(ty, scope.StepName(step))
	}
	return ty
}

func typeAt(ty cty.Type, step string) cty.Type {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsObjectType() && ty.HasAttribute(step):
		return ty.AttributeType(step)
	default:
		return cty.DynamicPseudoType
	}
}

// withOptionals marks the single values in v that its type calls optional.
func (t *tracer) withOptionals(v *value.Value, ty cty.Type) *value.Value {
	if !v.IsCollection() || ty.Equals(ty.WithoutOptionalAttributesDeep()) || !t.meets(optional) {
		return v
	}
	if t.optionals[v] == nil {
		t.optionals[v] = mapElements(v, func(step string, elem *value.Value) *value.Value {
			if elem.IsPrimitive() && ty.IsObjectType() && ty.HasAttribute(step) && ty.AttributeOptional(step) {
				return marked(elem)
			}
			return t.withOptionals(elem, typeAt(ty, step))
		})
	}
	return t.optionals[v]
}

// fallbackFields returns the names that the members read with a fallback, in case an
// element lacks them.
func fallbackFields(g repeat.Group) []string {
	var names []string
	for _, rep := range g {
		rep.Block.Inspect(func(expr hclsyntax.Expression) bool {
			if args := repeat.Arguments(expr, 3, "lookup"); args != nil && eval.PerInstance(rep.Module, args[0]) {
				name, _ := analyzer.KeyName(args[1])
				names = append(names, name)
			}
			if args := repeat.Arguments(expr, 2, "try"); args != nil && eval.PerInstance(rep.Module, args[0]) {
				switch e := args[0].(type) {
				case *hclsyntax.ScopeTraversalExpr:
					names = append(names, scope.StepName(e.Traversal[len(e.Traversal)-1]))
				case *hclsyntax.RelativeTraversalExpr:
					names = append(names, scope.StepName(e.Traversal[len(e.Traversal)-1]))
				}
			}
			return true
		})
	}
	return names
}

// stableKey returns a key that holds no variation. The fields of --key may be optional.
func (k *Keying) stableKey(seen samples, fields []string) (Key, error) {
	reader := k.Reader()
	var t tracer
	t.elements(reader, k.instances)
	varying := t.met
	if len(fields) > 0 {
		varying = slices.DeleteFunc(varying, func(why variation) bool { return why == optional })
	} else {
		seen = seen.without(fallbackFields(k.Group), declaredElement(reader))
	}
	best := k.choose(seen, fields)
	if best == nil {
		return nil, obstacle.New(obstacle.NoKey, reader.Name())
	}
	for _, why := range varying {
		if !seen.usableKey(best) || t.elements(reader, k.instances, why).usableKey(best) {
			continue // what is wrong with an unusable key is told where it is checked
		}
		stable := t.elements(reader, k.instances, varying...)
		other := k.choose(stable.without(fallbackFields(k.Group), declaredElement(reader)), nil)
		switch named := len(other) > 1 || (len(other) == 1 && len(other[0]) > 0 && stable.rank(other[0]) < plain); {
		case len(fields) == 0 && other != nil && stable.usableKey(other) && (named || why == optional):
			return other, nil
		case why == optional:
			return nil, obstacle.New(obstacle.KeyOptional, reader.Name())
		case k.sampled && why != absolutePath && published(k.instances[0].Root().Frame.Module):
			// Its callers share no moves.
		default:
			return nil, obstacle.New(obstacle.KeyVaries, reader.Name(), why)
		}
	}
	return best, nil
}

// declaredElement returns the type of the elements, if the collection is a variable.
func declaredElement(rep *repeat.Repetition) cty.Type {
	return typeAt(declaredType(rep.Module, rep.Definition(rep.Collection)), "")
}

// without marks the named fields of each element, but for those that its type requires.
func (s samples) without(names []string, ty cty.Type) samples {
	if len(names) == 0 || ty.IsObjectType() {
		return s
	}
	all := make(samples, len(s))
	for i, elems := range s {
		for _, elem := range elems {
			if elem.IsMapping() {
				elem = mapElements(elem, func(name string, v *value.Value) *value.Value {
					if slices.Contains(names, name) {
						return marked(v)
					}
					return v
				})
			}
			all[i] = append(all[i], elem)
		}
	}
	return all
}

func (s samples) usableKey(k Key) bool {
	return !slices.ContainsFunc(k, func(f field) bool { return !s.usable(f) })
}
