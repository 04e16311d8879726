package migrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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
func (v *view) addStandIns(dep *deployment, err error) bool {
	lack, _ := errors.AsType[*obstacle.Obstacle](err)
	if _, fromState := dep.evidence.(*stateFile); !fromState {
		return false
	}
	if lack.Code == obstacle.DataSource && v.await(dep) {
		return true
	}
	had := len(dep.standIns)
	if had == 0 {
		dep.standIns = standIns{}
	}
	if lack.Code == obstacle.DataSource {
		for _, name := range lack.DataSources {
			dep.standIns[name] = nil
		}
	} else if name := fmt.Sprint(lack.Operands[1]); dep.standIns[name] == nil {
		v.addStandIn(dep, strings.TrimPrefix(name, "var."))
	}
	return len(dep.standIns) > had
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
			for _, from := range sources {
				if name, isVariable := strings.CutPrefix(from.Name, "var."); isVariable && isEmpty(v.actual(v.before, dep), name) {
					v.addStandIn(&trial, name)
				}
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

func isEmpty(root *eval.Module, variable string) bool {
	if root.Frame.Module.Variables[variable] == nil {
		return false
	}
	v := root.Value(&hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: variable}}}).Value
	return v.Kind() == value.Null || (v.IsCollection() && v.Len() == 0)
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
	if variable == nil {
		return
	}
	ty, filled := variable.Type(), false
	switch given := variable.Default.(type) {
	case *hclsyntax.TupleConsExpr:
		filled = len(given.Exprs) > 0
	case *hclsyntax.ObjectConsExpr:
		if ty == cty.DynamicPseudoType {
			ty = cty.Map(ty)
		}
		filled = len(given.Items) > 0 && ty.IsMapType()
	case nil:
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
		rep, _ := repeat.NewReader(v.module, nil).Of(v.block) // its elements were asked for
		dep.standIns["var."+name] = &hclsyntax.LiteralValueExpr{Val: rekey.Invent(rep, ty, name).Cty()}
	}
}

// madeUpAttribute returns a list for a plural attribute of a data source, or nil.
func madeUpAttribute(attr string) *value.Value {
	if !strings.HasSuffix(attr, "s") {
		return nil
	}
	return rekey.Invent(nil, cty.List(cty.String), attr)
}
