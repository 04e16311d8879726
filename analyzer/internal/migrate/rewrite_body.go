package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// body replaces each selection by position, and fails if the position has any
// other use.
func (r *rewriter) body(sh *shape) error {
	var triggers hcl.Range
	for _, lifecycle := range sh.block.Nested("lifecycle") {
		if a := lifecycle.Attr("replace_triggered_by"); a != nil {
			triggers = a.SrcRange
		}
	}
	picks := sh.selections()
	if len(r.done)+len(picks) > MaxEdits {
		return errTooManyEdits
	}
	for _, pick := range picks {
		if r.isDone(pick.Expr.Range()) {
			continue
		}
		text, err := r.picked(sh, pick, inside(pick.Expr.Range(), triggers))
		if err != nil {
			return err
		}
		if text != "" {
			r.replace(pick.Expr.Range(), text)
		}
	}
	var err error
	eachAttribute(sh.block, func(name string, expr hclsyntax.Expression) {
		analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
			if err == nil && !r.isDone(inner.Range()) {
				err = r.checkLeftover(sh, cmp.Or(name, "a dynamic block"), inner)
			}
			return err == nil
		})
	})
	return err
}

func (r *rewriter) checkLeftover(sh *shape, argument string, expr hclsyntax.Expression) error {
	if loop, ok := expr.(*hclsyntax.ForExpr); ok && (loop.KeyVar == "each" || loop.ValVar == "each") && sh.counted() {
		return fmt.Errorf("a loop in %s names its symbol each, which would hide each.value: rename it", argument)
	}
	if slices.Contains(sh.positionSymbols(), r.Bind(expr).Target) {
		return fmt.Errorf("%s also feeds %s, which would still change with the position: store that value with each element first", r.brief(expr), argument)
	}
	return nil
}

// picked returns what stands for a selection in the new code, or "" if it is not
// one by position. In replace_triggered_by only each.key is allowed.
func (r *rewriter) picked(sh *shape, pick eval.Selection, keyOnly bool) (string, error) {
	if !r.closed(pick.Collection) {
		return "", nil
	}
	if sh.form == overMap && r.same(pick.Collection, sh.coll) && r.picksKey(sh, pick.Key) {
		return "each.value", nil // m[keys(m)[count.index]]
	}
	if sh.form == overProduct {
		if part := sh.factorPicked(pick); part >= 0 {
			return "each.value[" + strconv.Itoa(part) + "]", nil
		}
	}
	if !sh.isPosition(pick.Key) {
		return "", nil
	}
	list, suffix := r.unsplat(pick.Collection)
	switch other := r.member(r.repeated(list)); {
	case other != nil && other.block == sh.leader && r.repeatsLeader(sh) && !keyOnly:
		return "each.value" + suffix, nil
	case other != nil:
		return other.block.Address() + "[each.key]" + suffix, nil
	case r.repeatsLeader(sh):
	case sh.form == overMap:
		if m, isKeys := r.mapOf(list); m != nil {
			return r.fromMap(sh, m, isKeys, suffix)
		}
	case r.holdsElement(sh) && r.same(pick.Collection, sh.coll):
		return "each.value", nil
	case r.holdsElement(sh) && r.same(list, sh.coll):
		return "each.value" + suffix, nil
	}
	if text := r.beside(sh, pick); text != "" && !keyOnly {
		return text, nil
	}
	return "", fmt.Errorf("it also reads %s by position, which would still shift: store that value with each element of %s first", r.brief(pick.Collection), sh.name())
}

// holdsElement reports whether each.value is the element at the old position.
func (r *rewriter) holdsElement(sh *shape) bool {
	return sh.keyedByIndex() && (sh.loop == nil || r.text(sh.loop.ValExpr) == sh.loop.ValVar)
}

// picksKey reports whether expr is keys(m)[count.index] for the member's own map.
func (r *rewriter) picksKey(sh *shape, expr hclsyntax.Expression) bool {
	return slices.ContainsFunc(sh.selections(), func(pick eval.Selection) bool {
		if pick.Expr != analyzer.Unwrap(expr) || !sh.isPosition(pick.Key) {
			return false
		}
		m, isKeys := r.mapOf(pick.Collection)
		return isKeys && r.same(m, sh.coll)
	})
}

// fromMap spells a pick from the keys or values of the member's map, or of one that
// has the same keys.
func (r *rewriter) fromMap(sh *shape, m hclsyntax.Expression, isKeys bool, suffix string) (string, error) {
	var ids value.Identifier
	keys := func(v *value.Value) value.ID { return ids.ID(value.NewTuple(v.Keys())) }
	for _, in := range r.instances {
		if own := in.Value(sh.coll).Value; own.Len() > 0 && keys(own) != keys(in.Value(m).Value) {
			return "", fmt.Errorf("%s does not have the keys of %s, so the two line up only by position", r.brief(m), sh.name())
		}
	}
	switch {
	case isKeys:
		return "each.key", nil
	case r.same(m, sh.coll):
		return "each.value" + suffix, nil
	default:
		return operand(r.source, m) + "[each.key]" + suffix, nil
	}
}
