package migrate

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Where a state is the evidence, a collection need not be known: each object may hold its own
// key. The rewrite is then chosen and checked on elements that are made up.

// standIns holds the variables and data sources whose values are made up. A variable has its value.
type standIns map[string]hclsyntax.Expression

func (dep *deployment) madeUp() bool { return len(dep.standIns) > 0 }

func (all standIns) inputs() []scope.Input {
	file := &syntax.File{}
	for _, reference := range slices.Sorted(maps.Keys(all)) {
		if name, isVariable := strings.CutPrefix(reference, "var."); isVariable {
			file.Attrs = append(file.Attrs, &hclsyntax.Attribute{Name: name, Expr: all[reference]})
		}
	}
	if len(file.Attrs) == 0 {
		return nil
	}
	return []scope.Input{{File: file}}
}

// addStandIns makes up the values that an obstacle lacks, and reports whether there are new ones.
func (v *view) addStandIns(dep *deployment, sources []eval.Source, err error) bool {
	lack, lacks := errors.AsType[*obstacle.Obstacle](err)
	if !dep.hasState() || !lacks || sources == nil {
		return false
	}
	had := len(dep.standIns)
	dep.standIns = maps.Collect(maps.All(dep.standIns))
	switch lack.Code {
	case obstacle.DataSource:
		if v.await(dep) {
			return true
		}
		for _, name := range lack.DataSources {
			dep.standIns[name] = nil
		}
	case obstacle.Unset, obstacle.Default:
		v.addStandIn(dep, strings.TrimPrefix(lack.Awaited, "var."))
	case obstacle.NotEvaluated:
		for _, name := range v.inputsAmong(dep, sources, onlyTerragruntKnows) {
			v.addStandIn(dep, name)
		}
	default:
	}
	return len(dep.standIns) > had
}

// onlyTerragruntKnows reports whether an input is such as the output of a dependency.
func onlyTerragruntKnows(input *value.Value) bool {
	return input.Kind() == value.Unknown && !slices.ContainsFunc(input.Causes(), func(c value.Cause) bool { return c.Reason != value.Opaque })
}

func isEmpty(input *value.Value) bool {
	return input.Kind() == value.Null || (input.IsCollection() && input.Len() == 0)
}

// inputsAmong returns the root's variables among some sources whose values pass a test.
func (v *view) inputsAmong(dep *deployment, sources []eval.Source, test func(*value.Value) bool) (names []string) {
	for _, from := range sources {
		name, isVariable := strings.CutPrefix(from.Name, "var.")
		if !isVariable || v.before.root().Variables[name] == nil {
			continue
		}
		if input := v.input(dep, name); test(input) && !input.Sensitive() && !input.Secret() {
			names = append(names, name)
		}
	}
	return names
}

// input returns the value of a root's variable.
func (v *view) input(dep *deployment, name string) *value.Value {
	return v.actual(v.before, dep).Named("var." + name)
}

// fillEmpty makes up the variables that are empty in a deployment whose state holds instances all
// the same, and reports whether it did.
func (g *group) fillEmpty() (filled bool) {
	for _, v := range g.views {
		for _, dep := range v.deployments {
			state, fromState := dep.evidence.(*stateFile)
			if !fromState || !slices.ContainsFunc(v.paths(v.block), func(path addrs.Address) bool { return len(state.in(v.before).byBlock[path.String()]) > 0 }) {
				continue
			}
			trial := *dep
			trial.standIns = maps.Collect(maps.All(dep.standIns))
			sources, _ := v.readElements(&trial) // they were read before
			for _, name := range v.inputsAmong(&trial, sources, isEmpty) {
				v.addStandIn(&trial, name)
			}
			if bears, err := v.enter(&trial); bears && err == nil && len(trial.standIns) > len(dep.standIns) {
				*dep, filled = trial, true
			}
		}
	}
	return filled
}

// blameStandIns says which value is lacking, for an obstacle that the real elements may lift.
func (g *group) blameStandIns(err error) error {
	if !obstacle.Is(err, obstacle.PositionFeeds, obstacle.SecondList, obstacle.SecondMap, obstacle.NotALength, obstacle.NoKey) {
		return err
	}
	for _, v := range g.views {
		for _, dep := range v.deployments {
			if inputs := dep.standIns.inputs(); inputs != nil {
				return v.blame(dep, obstacle.New(obstacle.NeedsValue, err, inputs[0].File.Attrs[0].Name))
			}
		}
	}
	return err
}

// await takes the results of the data sources that the block's count waits for, even if a plan from
// an empty state cannot read them: that plan fails as it is. It reports whether there are new ones.
func (v *view) await(dep *deployment) bool {
	members, err := repeat.NewReader(v.module, nil).GroupOf(v.block)
	if err != nil || slices.ContainsFunc(members, func(rep *repeat.Repetition) bool { return len(rep.Guards) > 0 }) {
		return false // one that is off may plan today
	}
	had := len(dep.awaited)
	for _, m := range dep.instances {
		if x := m.Expand(v.block); !x.Known {
			for _, cause := range x.Value.Causes() {
				if cause.Reason == value.Data && !slices.Contains(dep.awaited, cause.Name) {
					dep.awaited = append(slices.Clip(dep.awaited), cause.Name)
				}
			}
		}
	}
	return len(dep.awaited) > had
}

// addStandIn gives a variable its default if that has elements, and else a collection that it could hold.
func (v *view) addStandIn(dep *deployment, name string) {
	variable := v.before.root().Variables[name]
	if variable == nil || dep.standIns["var."+name] != nil {
		return
	}
	rep, _ := repeat.NewReader(v.module, nil).Of(v.block) // its elements were asked for
	ty, filled := variable.Type(), false
	if part, ok := partOfInput(v.frames[0], rep, name, ty); ok {
		dep.standIns["var."+name] = &hclsyntax.LiteralValueExpr{Val: part}
		return
	}
	switch given := variable.Default.(type) {
	case *hclsyntax.TupleConsExpr:
		filled = len(given.Exprs) > 0
	case *hclsyntax.ObjectConsExpr:
		if ty == cty.DynamicPseudoType {
			ty = cty.Map(ty)
		}
		filled = len(given.Items) > 0 && ty.IsMapType()
	case nil:
		if _, direct := rep.Whole(rep.Definition(rep.Collection), scope.Var); direct && rep.Form == repeat.Map && ty == cty.DynamicPseudoType {
			ty = cty.Map(ty)
		}
	default:
		if ty == cty.DynamicPseudoType {
			return
		}
	}
	if ty == cty.DynamicPseudoType {
		ty = cty.List(ty)
	}
	switch {
	case filled:
		dep.standIns["var."+name], dep.likeDefault = variable.Default, true
	case ty.IsCollectionType():
		dep.standIns["var."+name] = &hclsyntax.LiteralValueExpr{Val: rekey.Invent(rep, ty, name).Cty()}
	}
}

// partOfInput makes up a root variable of which the collection is an attribute, or which is split
// into it. The rest of the variable stays unknown, since it may choose what an argument holds.
func partOfInput(frame *scope.Frame, rep *repeat.Repetition, name string, ty cty.Type) (cty.Value, bool) {
	expr, separator, steps := rep.Collection, "", hcl.Traversal(nil)
	for ; expr != nil; frame = frame.Parent {
		s := repeat.Source{Module: frame.Module}
		expr = s.Definition(s.Peel(expr, "tolist", "sort", "distinct", "compact"))
		if args := repeat.Arguments(expr, 2, "split"); args != nil {
			separator, _ = analyzer.KeyName(args[0])
			expr = s.Definition(args[1])
		}
		bound := s.Bind(expr)
		if bound.Target != scope.Var {
			break
		}
		steps, expr = slices.Concat(bound.Rest, steps), frame.Argument(bound.Name)
		if frame.Parent == nil && bound.Name == name && (len(steps) > 0 || separator != "") {
			return withPart(ty, steps, func(ty cty.Type) (cty.Value, bool) {
				if separator != "" {
					return cty.StringVal(strings.Join([]string{name + "-b", name + "-c", name + "-a"}, separator)), true
				}
				if !ty.IsCollectionType() {
					return cty.NilVal, false
				}
				return rekey.Invent(rep, ty, name).Cty(), true
			})
		}
	}
	return cty.NilVal, false
}

// withPart returns a value of a type that is known only at the end of some steps.
func withPart(ty cty.Type, steps hcl.Traversal, part func(cty.Type) (cty.Value, bool)) (cty.Value, bool) {
	if len(steps) == 0 {
		return part(ty)
	}
	name := scope.StepName(steps[0])
	if !ty.IsObjectType() || !ty.HasAttribute(name) {
		return cty.NilVal, false
	}
	inner, ok := withPart(ty.AttributeType(name), steps[1:], part)
	if !ok {
		return cty.NilVal, false
	}
	attrs := map[string]cty.Value{}
	for other := range ty.AttributeTypes() {
		attrs[other] = cty.DynamicVal
	}
	attrs[name] = inner
	return cty.ObjectVal(attrs), true
}

// madeUpAttribute returns a list for a plural attribute of a data source, or nil.
func madeUpAttribute(attr string) *value.Value {
	if !strings.HasSuffix(attr, "s") {
		return nil
	}
	return rekey.Invent(nil, cty.List(cty.String), attr)
}
