package migrate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Where a state is the evidence, a collection need not be known: each object may hold its own
// key. The rewrite is then chosen and checked on elements that are made up.

// addStandIns makes up the values that an obstacle lacks, and reports whether there are new ones.
func (j *job) addStandIns(dep *deployment, err error) bool {
	lack, _ := errors.AsType[*obstacle.Obstacle](err)
	if _, fromState := dep.evidence.(*stateFile); !fromState {
		return false
	}
	standIns := map[string]bool{}
	maps.Copy(standIns, dep.standIns)
	if lack.Code == obstacle.DataSource {
		for _, name := range lack.DataSources {
			standIns[name] = true
		}
	} else if name := fmt.Sprint(lack.Operands[1]); !standIns[name] {
		name = strings.TrimPrefix(name, "var.")
		if expr := madeUpValue(name, j.before.root().Variables[name]); expr != nil {
			standIns["var."+name] = true
			dep.likeDefault = dep.likeDefault || expr == j.before.root().Variables[name].Default
			file := &syntax.File{Attrs: []*hclsyntax.Attribute{{Name: name, Expr: expr}}}
			dep.Deployment = dep.With(append(slices.Clip(dep.Inputs), scope.Input{File: file}))
		}
	}
	added := len(standIns) > len(dep.standIns)
	if added {
		dep.standIns = standIns
	}
	return added
}

// madeUpValue returns a collection that a variable could hold, or nil if it takes none.
func madeUpValue(name string, v *scope.Variable) hclsyntax.Expression {
	if v == nil {
		return nil
	}
	ty := v.Type()
	switch given := v.Default.(type) {
	case *hclsyntax.TupleConsExpr:
		if len(given.Exprs) > 0 {
			return given
		}
	case *hclsyntax.ObjectConsExpr:
		if ty == cty.DynamicPseudoType {
			ty = cty.Map(cty.String)
		}
		if len(given.Items) > 0 && ty.IsMapType() {
			return given
		}
	case nil:
	default:
		if ty == cty.DynamicPseudoType {
			return nil
		}
	}
	if ty == cty.DynamicPseudoType {
		ty = cty.List(cty.String)
	}
	if !ty.IsCollectionType() {
		return nil
	}
	n := 0
	return &hclsyntax.LiteralValueExpr{Val: madeUp(name, ty, &n, 0)}
}

// madeUp returns a value of a type, whose strings and numbers all differ.
func madeUp(name string, ty cty.Type, n *int, depth int) cty.Value {
	*n++
	suffixes := standInSuffixes
	if depth > 2 {
		suffixes = suffixes[:1]
	}
	elems, attrs := []cty.Value{}, map[string]cty.Value{}
	switch {
	case ty == cty.Bool:
		return cty.True
	case ty == cty.Number:
		return cty.NumberIntVal(int64(*n))
	case ty.IsObjectType():
		for _, field := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			attrs[field] = madeUp(name+"-"+field, ty.AttributeType(field), n, depth+1)
		}
		return cty.ObjectVal(attrs)
	case ty.IsMapType():
		for _, suffix := range suffixes {
			attrs[name+suffix] = madeUp(name+suffix+"-value", ty.ElementType(), n, depth+1)
		}
		return cty.ObjectVal(attrs)
	case ty.IsCollectionType():
		for _, suffix := range suffixes {
			elems = append(elems, madeUp(name+suffix, ty.ElementType(), n, depth+1))
		}
		return cty.TupleVal(elems)
	default:
		return cty.StringVal(name)
	}
}

// standInSuffixes are out of order, so that a rewrite which sorts them is caught.
var standInSuffixes = []string{"-b", "-c", "-a"}

// madeUpAttribute returns a list for a plural attribute of a data source, or nil.
func madeUpAttribute(attr string) *value.Value {
	if !strings.HasSuffix(attr, "s") {
		return nil
	}
	var elems []*value.Value
	for _, suffix := range standInSuffixes {
		elems = append(elems, value.Str(attr+suffix))
	}
	return value.NewList(cty.String, elems)
}
