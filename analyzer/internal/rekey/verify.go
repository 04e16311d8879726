package rekey

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/equiv"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Rewritten is a group with the instances of its module before and after the rewrite.
type Rewritten struct {
	*Keying
	Before, After []*eval.Module
}

// Verify checks groups that were rewritten together, below one pair of roots. With off, those
// have a switch turned off, which no deployment may be able to do.
func Verify(off bool, groups ...Rewritten) error {
	claim := equiv.Claim{Renamed: map[string]addrs.Address{}, Supposed: off}
	var before, after []*eval.Module
	seen := map[string]bool{}
	for _, g := range groups {
		if off && !g.Known(g.Before) {
			continue
		}
		if err := g.addTo(&claim); err != nil {
			return err
		}
		if len(g.Before) != len(g.After) {
			return obstacle.New(obstacle.ModuleInstancesDiffer)
		}
		for i, old := range g.Before {
			// A list that becomes a map is changed in the callers too.
			for now := g.After[i]; !seen[old.Address.String()]; old, now = old.Call.Expansion.Module, now.Call.Expansion.Module {
				seen[old.Address.String()], before, after = true, append(before, old), append(after, now)
				if g.lists == nil || !g.lists.varies() || g.sampled || old.Call == nil {
					break
				}
			}
		}
	}
	switch err := equiv.Modules(claim, before, after); {
	case err != nil && off:
		return fmt.Errorf("with a switch off, %w", err)
	case err != nil || off:
		return err
	}
	for _, g := range groups {
		if err := g.checkPositionsGone(); err != nil {
			return err
		}
	}
	return nil
}

func (g Rewritten) checkPositionsGone() error {
	for i, m := range g.Before {
		for _, rep := range g.Group {
			if err := checkUnplaced(rep.Expand(g.After[i]), rep.Value(m).Value); err != nil {
				return g.Blame(rep, err)
			}
		}
	}
	return nil
}

func (g Rewritten) addTo(claim *equiv.Claim) error {
	claim.Inputs = claim.Inputs || g.inCallers || (g.lists != nil && g.lists.varies())
	claim.Rekeyed = append(claim.Rekeyed, g.rekeyed()...)
	for _, rep := range g.Group {
		claim.Members = append(claim.Members, rep.Block)
		for _, m := range g.Before {
			keys, err := g.KeysIn(rep, m)
			if err != nil {
				return err
			}
			for _, instance := range m.Expand(rep.Block).Instances {
				claim.Renamed[instance.Address.String()] = instance.Address.WithKey(keys[instance.Key])
			}
		}
	}
	return nil
}

// rekeyed returns the loops, lists and variables whose keys change where they are written.
func (k *Keying) rekeyed() []hcl.Range {
	var all []hcl.Range
	for _, rep := range k.Group {
		if rep.Loop != nil {
			all = append(all, rep.Loop.Range())
		}
	}
	if k.lists != nil {
		for _, list := range k.lists.definitions() {
			all = append(all, list.expr.Range())
		}
		for _, variable := range k.variables() {
			all = append(all, variable.Range)
		}
	}
	return all
}

// checkUnplaced declines a block whose elements bring a position into an argument.
// That would plan cleanly, and shift as before at the next insertion.
func checkUnplaced(x *eval.Expansion, collection *value.Value) error {
	if len(x.Instances) == 0 && slices.ContainsFunc(collection.Elems(), (*value.Value).Positional) {
		return obstacle.New(obstacle.ElementsPositional)
	}
	var ids value.Identifier
	for _, instance := range x.Instances {
		if !instance.EachValue.Positional() {
			continue
		}
		args, without := instance.Arguments(), x.Trial(instance.EachKey, withoutPositions(instance.EachValue)).Arguments()
		for i, arg := range args {
			if i >= len(without) || ids.ID(arg.Value) != ids.ID(without[i].Value) {
				return obstacle.New(obstacle.ElementPositionFeeds, arg.Path)
			}
		}
	}
	return nil
}

func withoutPositions(v *value.Value) *value.Value {
	switch {
	case !v.Positional():
		return v
	case !v.IsCollection():
		return Anything()
	default:
		return mapElements(v, func(_ string, elem *value.Value) *value.Value { return withoutPositions(elem) })
	}
}

// checkCycles fails if the rewrite closes a dependency cycle. Only a call can: Terraform
// waits for one output where a literal names the instance, and else for the whole module.
func (k *Keying) checkCycles(before, after []*scope.Frame) error {
	if !k.HasCall() {
		return nil
	}
	return equiv.Acyclic(before, after)
}
