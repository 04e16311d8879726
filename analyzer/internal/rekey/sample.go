package rekey

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A sampler makes up values for the inputs and data sources that leave a block without
// known elements, so that a key can be chosen and a rewrite checked. They follow the
// declared types, and else the fields that the block reads.
type sampler struct {
	rep *repeat.Repetition
	// open is set while new references may be given values.
	open   bool
	values map[string]*value.Value // by module and reference
	// filters holds the if clauses that are taken to hold, by their text, and unfilters says
	// which loops may add theirs.
	filters   map[string]bool
	unfilters func(*hclsyntax.ForExpr) bool
	// collection is the reference whose value is being made up.
	collection string
	// guessed is set if the type of some elements is not declared.
	guessed bool
}

// sample returns the sampler under whose override a group has elements in the module that a
// chain of calls leads to. Its switches must be on below root. A member's own loop that
// would let no made-up element through lets all, and with unfiltered so does any other.
func sample(root *eval.Module, calls addrs.Address, g repeat.Group, unfiltered bool) *sampler {
	s := &sampler{rep: g.Reader(), open: true, values: map[string]*value.Value{}, filters: map[string]bool{}}
	s.unfilters = func(loop *hclsyntax.ForExpr) bool {
		return unfiltered || slices.ContainsFunc(g, func(rep *repeat.Repetition) bool { return rep.Loop != nil && rep.Loop.CondExpr == loop.CondExpr })
	}
	instances, _ := repeat.InstancesAt(root.With(s.override), calls) // the caller meets that error too
	for _, m := range instances {
		s.rep.Value(m)
		for _, rep := range g {
			m.Expand(rep.Block)
		}
	}
	s.open = false
	return s
}

// unfilter evaluates a loop again without its if clause, if that leaves nothing.
func (s *sampler) unfilter(m *scope.Module, loop *hclsyntax.ForExpr, evaluate func() *value.Value) *value.Value {
	v := evaluate()
	if v.IsCollection() && v.Len() == 0 && len(s.values) > 0 && s.unfilters(loop) {
		s.filters[m.Text(analyzer.Unwrap(loop.CondExpr).Range())] = true
		return evaluate()
	}
	return v
}

func (s *sampler) override(m *eval.Module, expr hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
	if loop, ok := expr.(*hclsyntax.ForExpr); ok && s.open && loop.CondExpr != nil {
		return s.unfilter(m.Frame.Module, loop, evaluate)
	}
	if len(s.filters) > 0 && s.filters[m.Frame.Module.Text(expr.Range())] {
		return value.Truth(true)
	}
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if s.isCount(m, expr) {
		if n, whole := evaluate().Whole(); !whole || n < 1 || n > sampleSize {
			return value.Int(sampleSize - 1)
		}
	}
	if args := repeat.Arguments(expr, 2, "split"); args != nil {
		return s.split(m, expr, args[1], evaluate())
	}
	if !ok {
		return s.validations(expr, evaluate())
	}
	bound := m.Frame.Module.Bind(ref)
	isInput := bound.Target == scope.Var && m.Call == nil
	if bound.Target == scope.ForValue && len(bound.Rest) == 1 && m.Call == nil && readsAtPlanTime(m.Frame.Module, bound.For.CollExpr) {
		return s.result(evaluate())
	}
	if !isInput && (bound.Target != scope.Resource || bound.Block.Type != "data" || len(bound.Rest) == 0) {
		return s.validations(expr, evaluate())
	}
	return s.input(m, ref, isInput, evaluate)
}

// input returns the value of a variable or a data source, made up if it has no elements here.
func (s *sampler) input(m *eval.Module, ref *hclsyntax.ScopeTraversalExpr, isInput bool, evaluate func() *value.Value) *value.Value {
	steps := []string{m.Address.String()}
	for n, step := range ref.Traversal {
		steps = append(steps, cmp.Or(scope.StepName(step), m.Frame.Module.Text(step.SourceRange())))
		if v := s.values[strings.Join(steps, ".")]; v != nil {
			return m.Traverse(v, ref.Traversal[n+1:])
		}
	}
	name := strings.Join(steps, ".")
	v := evaluate()
	absent := v.Kind() == value.Unknown || v.Kind() == value.Null || (v.IsCollection() && v.Len() == 0) || lone(v)
	if !s.open || !absent || v.Secret() {
		return v
	}
	last := scope.StepName(ref.Traversal[len(ref.Traversal)-1])
	ty := declaredType(m.Frame.Module, ref)
	switch isOrigin := slices.Contains(strings.Split(s.rep.Origin, "*"), m.Frame.Module.Text(ref.Range())) || analyzer.Unwrap(s.rep.Collection) == ref; {
	case ty != cty.DynamicPseudoType:
	case v.IsMapping(), isOrigin && s.rep.Form == repeat.Map:
		ty = cty.Map(ty)
	case v.IsCollection(), isOrigin && isInput, !isInput && strings.HasSuffix(last, "s"):
		ty = cty.List(ty)
	default:
		return v
	}
	if v.Kind() == value.Null && ty.IsPrimitiveType() {
		return v
	}
	s.collection = m.Frame.Module.Text(ref.Range())
	s.values[name] = secret.MarkFields(s.invent(ty, last, 0))
	return s.values[name]
}

// Invent makes up the value of an input or a result that a block's elements come from.
func Invent(rep *repeat.Repetition, ty cty.Type, name string) *value.Value {
	return secret.MarkFields((&sampler{rep: rep, collection: "var." + name}).invent(ty, name, 0))
}

// isCount reports whether expr is the number of a Range, and that is a plain input.
func (s *sampler) isCount(m *eval.Module, expr hclsyntax.Expression) bool {
	module := m.Frame.Module
	return s.rep.Form == repeat.Range && module.Dir == s.rep.Dir && module.Bind(expr).Target == scope.Var && module.Text(expr.Range()) == s.rep.Code(s.rep.Definition(s.rep.Count))
}

// result makes up a string for an attribute of one instance of a data source.
func (s *sampler) result(v *value.Value) *value.Value {
	if v.Kind() != value.Unknown || v.Failed() || v.Secret() {
		return v
	}
	if s.open && s.values[v.String()] == nil {
		s.values[v.String()] = s.invent(cty.String, "result", len(s.values))
	}
	return cmp.Or(s.values[v.String()], v)
}

// readsAtPlanTime reports whether expr is a data source that waits for nothing but inputs.
func readsAtPlanTime(m *scope.Module, expr hclsyntax.Expression) bool {
	data := m.Bind(expr).Block
	return data != nil && data.Type == "data" && !data.Holds(func(inner hclsyntax.Expression) bool {
		return slices.Contains([]scope.Target{scope.Resource, scope.Call, scope.Local}, m.Bind(inner).Target)
	})
}

// lone reports whether a list has one object, which shows nothing of what tells two apart.
func lone(v *value.Value) bool { return v.IsSequence() && v.Len() == 1 && v.Elems()[0].IsMapping() }

// split makes up the parts of an input that is a list in one string.
func (s *sampler) split(m *eval.Module, call, text hclsyntax.Expression, v *value.Value) *value.Value {
	name := m.Frame.Module.Text(analyzer.Unwrap(call).Range())
	if m.Call != nil || m.Frame.Module.Bind(analyzer.Unwrap(text)).Target != scope.Var || v.Secret() {
		return v
	}
	if s.open && s.values[name] == nil && v.Len() <= 1 {
		s.values[name] = s.invent(cty.List(cty.String), "part", 0)
	}
	return cmp.Or(s.values[name], v)
}

// validations gives a certificate's options the one field that its provider knows at plan time.
func (s *sampler) validations(expr hclsyntax.Expression, v *value.Value) *value.Value {
	var steps hcl.Traversal
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps = e.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		steps = e.Traversal
	}
	if len(steps) == 0 || scope.StepName(steps[len(steps)-1]) != "domain_validation_options" || v.Kind() != value.Unknown || v.Failed() {
		return v
	}
	var options []*value.Value
	for i := range sampleSize {
		entries := []value.Entry{{Key: value.Str("domain_name"), Value: s.invent(cty.String, "domain", i)}}
		for _, name := range []string{"resource_record_name", "resource_record_type", "resource_record_value"} {
			entries = append(entries, value.Entry{Key: value.Str(name), Value: value.Derive(name, v, value.Int(i)).Typed(cty.String)})
		}
		options = append(options, value.NewObject(entries))
	}
	return value.NewList(options[0].Type(), options)
}

// sampleSize is the length of a collection that is made up, and so is any number.
const sampleSize = 3

// firstKey is the least key of a map that is made up. They are numbers, which serve as strings too.
const firstKey = 10

func shuffled(i int) int { return (i+1)%sampleSize + i/sampleSize*sampleSize }

// invent returns the i-th value of a type. Their order is not that of their text.
func (s *sampler) invent(ty cty.Type, name string, i int) *value.Value {
	switch {
	case ty == cty.Bool:
		return value.Truth(true)
	case ty == cty.Number:
		return value.Int(sampleSize - i%sampleSize + i/sampleSize*sampleSize)
	case ty.IsObjectType():
		return s.inventObject(ty, i)
	case !ty.IsCollectionType():
		return value.Str(name + "-" + strconv.Itoa(shuffled(i)))
	}
	elem := ty.ElementType()
	if elem == cty.DynamicPseudoType || (elem.IsMapType() && !elem.ElementType().IsCollectionType()) {
		s.guessed = s.guessed || elem == cty.DynamicPseudoType
		if read := elementShape(s.rep, s.collection); read.fields != nil {
			elem = read.ty()
		}
	}
	var entries []value.Entry
	var elems []*value.Value
	for n := i * sampleSize; n < (i+1)*sampleSize; n++ {
		elems = append(elems, s.invent(elem, name, n))
		entries = append(entries, value.Entry{Key: value.Str(strconv.Itoa(firstKey + shuffled(n))), Value: elems[len(elems)-1]})
	}
	all := value.NewTuple(elems)
	if ty.IsMapType() {
		all = value.NewObject(entries)
	}
	if converted := value.Convert(all, ty.WithoutOptionalAttributesDeep()); !converted.Failed() && !ty.HasDynamicTypes() {
		return converted
	}
	return all
}

// inventObject lets only a field that names the object be unique by itself. The others
// are unique together, unless something that cannot be in a key might tell objects apart.
func (s *sampler) inventObject(ty cty.Type, i int) *value.Value {
	attrs := ty.AttributeTypes()
	names := slices.Sorted(maps.Keys(attrs))
	closed := !slices.ContainsFunc(names, func(name string) bool {
		return nameRank(name) != descriptive && (ty.AttributeOptional(name) || attrs[name].IsObjectType())
	})
	single := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !attrs[name].IsPrimitiveType() || nameRank(name) == descriptive })
	var entries []value.Entry
	for n, name := range names {
		variant := 0
		switch {
		case nameRank(name) <= len(identityNames), len(names) == 1, closed && len(single) == 1, !attrs[name].IsPrimitiveType():
			variant = i
		case closed:
			variant = (i%sampleSize+n%2)/2 + i/sampleSize*sampleSize
		}
		entries = append(entries, value.Entry{Key: value.Str(name), Value: s.invent(attrs[name], name, variant)})
	}
	return value.NewObject(entries)
}

var documentName = regexp.MustCompile(`(^|_)(policy|policies_json|documents?|jsons?|user_data|contents?|scripts?|body|templates?|definitions?|manifests?|yamls?|values)$`)

// check fails where the code shows that made-up strings are unlike the real elements.
func (s *sampler) check(k *Keying, frame *scope.Frame, secrets *secret.Set) error {
	reader := k.Reader()
	if reader.Form == repeat.Map || k.lists != nil {
		return nil
	}
	if k.Example.IsSequence() && reader.Form != repeat.Product && !strings.HasPrefix(reader.Origin, "setproduct(") {
		return obstacle.New(obstacle.NoKey, reader.Name()) // nothing says how long each is
	}
	for _, f := range k.Key {
		if secrets.Field(frame, reader.Collection, f...) {
			return obstacle.New(obstacle.KeySensitive, "an element"+f.text())
		}
	}
	switch {
	case k.feeds(documentName.MatchString):
		return obstacle.New(obstacle.KeyDocument, "an element")
	case s.guessed && k.Key.isElement() && k.feeds(objectName.MatchString):
		return obstacle.New(obstacle.NoSample, reader.Name())
	default:
		return nil
	}
}

// objectName is that of an argument which is unlikely to take a single string.
var objectName = regexp.MustCompile(`(^|[_.])(config|configuration|settings|options|spec|tags|labels|parameters|params|properties|attributes|triggers|keepers)$`)
