package repeat

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Element is what one position of a series holds. For a map it is the key.
type Element struct {
	Position addrs.Key
	Value    *value.Value
}

// Value evaluates the series, whatever the guards say. Under for_each the
// result maps the old keys to the elements.
func (rep *Repetition) Value(m *eval.Module) eval.Result {
	switch rep.Form {
	case Product:
		factors := []hclsyntax.Expression{rep.Collection, rep.Fast}
		for i, factor := range factors {
			if rep.Maps[i] {
				factors[i] = &hclsyntax.FunctionCallExpr{Name: "keys", Args: []hclsyntax.Expression{factor}}
			}
		}
		return m.Value(&hclsyntax.FunctionCallExpr{Name: "setproduct", Args: factors})
	case Range:
		return m.Value(rep.picked())
	case Loop:
		loop := *rep.Loop
		loop.ValExpr = symbol(loop.ValVar)
		return m.Value(&loop)
	default:
		return m.Value(rep.Collection)
	}
}

// Elements returns the series in one instance of the module. One that is switched
// off may have none.
func (rep *Repetition) Elements(m *eval.Module) ([]Element, error) {
	x, all := m.Expand(rep.Block), rep.Value(m).Value
	switch {
	case all.WhollySensitive():
		return nil, obstacle.New(obstacle.SensitiveCollection, rep.Name())
	case x.Value.WhollySensitive():
		return nil, obstacle.New(obstacle.SensitiveSwitch, rep.Argument.Name)
	case x.Known && len(x.Instances) == 0 && !all.IsCollection():
		return nil, nil
	case all.Kind() == value.Unknown:
		return nil, obstacle.Unknown(rep.Name(), all)
	case !x.Known:
		return nil, obstacle.Unknown("its "+rep.Argument.Name, x.Value)
	case all.IsMapping() != (rep.Form == Map || rep.Form == Loop || rep.Form == Keyed):
		return nil, obstacle.New(obstacle.WrongKind, rep.Name())
	}
	return rep.ElementsOf(all), nil
}

// ElementsOf takes apart a value of the series.
func (rep *Repetition) ElementsOf(all *value.Value) []Element {
	elements := make([]Element, 0, all.Len())
	for key, elem := range all.All() {
		e := Element{addrs.IntKey(len(elements)), elem}
		if rep.Form == Map {
			e.Value = key
		}
		if rep.Form == Loop || rep.Form == Keyed {
			e.Position = addrs.StringKey(key.Text())
		} else if !rep.Counted() {
			e.Position = addrs.StringKey(strconv.Itoa(len(elements)))
		}
		elements = append(elements, e)
	}
	return elements
}

// Name names the series in a message.
func (rep *Repetition) Name() string {
	if rep.Form == Product {
		return "the product of " + rep.Brief(rep.Collection) + " and " + rep.Brief(rep.Fast)
	}
	return rep.Brief(rep.Collection)
}

// ProductCode returns the text of a product's elements.
func (rep *Repetition) ProductCode() string {
	factors := []string{rep.Code(rep.Collection), rep.Code(rep.Fast)}
	for i, factor := range factors {
		if rep.Maps[i] {
			factors[i] = "keys(" + factor + ")"
		}
	}
	return "setproduct(" + factors[0] + ", " + factors[1] + ")"
}

// Expand returns the block's instances in an instance of its module, or of another
// version of that module which still has the block.
func (rep *Repetition) Expand(m *eval.Module) *eval.Expansion {
	return m.Expand(moves.Block(m.Frame.Module, addrs.StepOf(rep.Block, addrs.Key{})))
}

// listsReferences reports whether the list is spelled out and made of single values of which
// some come from a block or an input. Those may not do as keys, but their names may.
func (rep *Repetition) listsReferences() bool {
	tuple, ok := rep.Definition(rep.Collection).(*hclsyntax.TupleConsExpr)
	isComposite := func(expr hclsyntax.Expression) bool {
		_, isObject := expr.(*hclsyntax.ObjectConsExpr)
		_, isTuple := expr.(*hclsyntax.TupleConsExpr)
		return isObject || (isTuple && expr != tuple)
	}
	refers := func(expr hclsyntax.Expression) bool {
		return slices.Contains([]scope.Target{scope.Resource, scope.Call, scope.Var, scope.Terraform}, rep.Bind(expr).Target)
	}
	return ok && rep.Form == List && analyzer.Holds(tuple, refers) && !analyzer.Holds(tuple, isComposite)
}

// InstancesAt returns the module instances at the end of a chain of calls.
func InstancesAt(root *eval.Module, calls addrs.Address) ([]*eval.Module, error) {
	found := []*eval.Module{root}
	for _, step := range calls {
		var below []*eval.Module
		for _, m := range found {
			x := m.Expand(moves.Block(m.Frame.Module, step))
			if !x.Known {
				return nil, obstacle.Unknown("the "+x.Repeat.Name+" of "+m.Address.Child(step).String(), x.Value)
			}
			for _, call := range x.Instances {
				child, err := call.Child()
				if err != nil {
					return nil, err
				}
				below = append(below, child)
			}
		}
		found = below
	}
	return found, nil
}
