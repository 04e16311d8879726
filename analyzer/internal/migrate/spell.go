package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A keying is a group together with its new key and what its elements are like.
// It spells out the expressions of the new code.
type keying struct {
	group
	key key
	// guessed is set if the key is several fields of an object that has no name.
	guessed bool
	// example is one of the elements.
	example *value.Value
	// values holds each member's collection in every instance of the module.
	values map[*shape][]*value.Value
	// sets holds the members whose list is a set of strings put in order.
	sets map[*shape]bool
	// converted holds those whose tolist changes no element, so a loop can do without it.
	converted map[*shape]bool
	// instances are those of the module, in every environment.
	instances []*eval.Module
}

// maxLine is the width past which a new for expression takes several lines, and
// maxInline the length of a collection that is repeated in each reference.
const (
	maxLine   = 100
	maxInline = 50
)

// all reports whether test holds for each value of the member's collection that is
// not absent because the block is off.
func (k *keying) all(sh *shape, test func(*value.Value) bool) bool {
	return !slices.ContainsFunc(k.values[sh], func(v *value.Value) bool { return v.IsCollection() && !test(v) })
}

// uniform reports whether the elements have one type, so that they pass through a
// conditional unchanged.
func uniform(v *value.Value) bool {
	elems := v.Elems()
	return !slices.ContainsFunc(elems, func(elem *value.Value) bool { return !elem.Type().Equals(elems[0].Type()) })
}

// typed reports whether elements that are added later will be uniform too.
func typed(v *value.Value) bool {
	if v.Kind() != value.Tuple && v.Kind() != value.Object {
		return true
	}
	return uniform(v) && flat(v)
}

func ofStrings(v *value.Value) bool {
	return !slices.ContainsFunc(v.Elems(), func(elem *value.Value) bool { return elem.Kind() != value.String })
}

// list returns the text of what a loop over the member's elements iterates.
func (k *keying) list(sh *shape) string {
	if sh.form == overProduct {
		return "setproduct(" + sh.text(sh.coll) + ", " + sh.text(sh.fast) + ")"
	}
	if args := arguments(sh.coll, 1, "tolist"); args != nil && k.converted[sh] {
		return operand(sh.source, args[0])
	}
	return operand(sh.source, sh.coll)
}

// operand returns an expression's text, fit to stand inside another.
func operand(s source, expr hclsyntax.Expression) string {
	if _, isChoice := analyzer.Unwrap(expr).(*hclsyntax.ConditionalExpr); isChoice {
		return "(" + s.text(expr) + ")"
	}
	return s.text(expr)
}

// filters reports whether the guards go in the loop's if clause and not in a
// conditional around it. A conditional converts elements of differing types, or
// fails on them; an if clause evaluates the collection even when the block is off.
func (k *keying) filters(sh *shape) bool {
	return len(sh.guards) > 0 && (!k.all(sh, uniform) || k.readableWhenOff(sh) && !k.all(sh, typed))
}

// readableWhenOff reports whether nullSafe can make a collection safe to evaluate. A
// part of another value may be missing, and a splat fails on a null that has a type.
func (k *keying) readableWhenOff(sh *shape) bool {
	_, named := sh.whole(sh.coll, scope.Var, scope.Local)
	return named && !slices.ContainsFunc(k.values[sh], func(v *value.Value) bool {
		return v.Kind() == value.Null && v.Type() != cty.DynamicPseudoType
	})
}

// checkGuards fails where neither way to keep the guards is safe.
func (k *keying) checkGuards(sh *shape) error {
	if k.filters(sh) && !k.readableWhenOff(sh) && sh.form != byLoop {
		return fmt.Errorf("the elements of %s differ in type, so they cannot pass through its on/off condition: "+
			"give them one type, or put the collection in a local value", sh.name())
	}
	return nil
}

// nullSafe returns the collection for a loop that runs even when the block is off,
// and its input may be null.
func (k *keying) nullSafe(sh *shape) string {
	switch sh.resolve(sh.coll).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.ConditionalExpr:
		if k.all(sh, (*value.Value).IsMapping) {
			return "merge({}, " + k.list(sh) + ")"
		}
		return k.list(sh) + "[*]"
	default:
		return k.list(sh)
	}
}

// stringSet returns the set of strings that the member's list is, or "".
func (k *keying) stringSet(sh *shape) string {
	if sh.form != overList || !k.key.isElement() || !k.sets[sh] {
		return ""
	}
	return sh.text(sh.peel(sh.coll, "tolist", "sort"))
}

// forEach returns the new for_each of a member whose keys are not changed in place.
func (k *keying) forEach(sh *shape) string {
	if k.repeatsLeader(sh) {
		return sh.leader.Address()
	}
	if set := k.stringSet(sh); set != "" {
		return choose(sh.guards, set, "toset([])")
	}
	symbols, list := k.symbol(sh), k.list(sh)
	if inner := sh.valuesOf(sh.coll); sh.form == byMap && inner != nil {
		list = operand(sh.source, inner)
	}
	pair := k.key.text(symbols) + " => " + symbols
	if sh.form == overMap {
		if !k.filters(sh) {
			return choose(sh.guards, operand(sh.source, sh.coll), "{}")
		}
		symbols, pair = "key, "+symbols, "key => "+symbols
	}
	if k.filters(sh) {
		return objectLoop(0, "for "+symbols+" in "+k.nullSafe(sh), pair+" if "+condition(sh.guards))
	}
	return choose(sh.guards, objectLoop(len(choose(sh.guards, "", "{}")), "for "+symbols+" in "+list, pair), "{}")
}

// repeatsLeader reports whether a member's each.value is its leader's instance.
func (k *keying) repeatsLeader(sh *shape) bool {
	return sh.leader != nil && (!sh.counted() || !sh.reads && sh.inherited == len(sh.guards))
}

// objectLoop lays out a for expression that shares its line with other text.
func objectLoop(other int, head, body string) string {
	if line := "{ " + head + " : " + body + " }"; other+len("  for_each = "+line) <= maxLine {
		return line
	}
	if line := "    " + head + " : " + body; len(line) <= maxLine {
		return "{\n" + line + "\n  }"
	}
	return "{\n    " + head + " :\n    " + body + "\n  }"
}

// sortedByKey reports whether the old order is the order of the new keys.
func (k *keying) sortedByKey(sh *shape) bool {
	sorted := arguments(sh.resolve(sh.coll), 1, "sort") != nil && k.key.isElement()
	return sh.counted() && (sh.form == overMap || sorted || k.stringSet(sh) != "")
}

// asBefore returns an expression with the value that the block's name had.
func (k *keying) asBefore(sh *shape) string {
	address, symbol := sh.block.Address(), k.symbol(sh)
	if k.sortedByKey(sh) {
		return "values(" + address + ")"
	}
	if sh.form == overMap {
		return "{ for i, instance in values(" + address + ") : i => instance }"
	}
	instance, list, tests := address+"["+k.key.text(symbol)+"]", k.list(sh), []guard(nil)
	if k.filters(sh) {
		list, tests = k.nullSafe(sh), sh.guards
	} else if len(sh.guards) > 0 {
		list = "(" + choose(sh.guards, list, "[]") + ")"
	}
	symbols, oldKey := "i, "+symbol, "i"
	if loop := sh.loop; loop != nil {
		symbols, oldKey = strings.TrimPrefix(loop.KeyVar+", "+symbol, ", "), sh.Text(loop.KeyExpr.Range())
		if loop.CondExpr != nil {
			tests = slices.Concat(tests, sh.conjuncts(loop.CondExpr))
		}
	}
	if len(tests) > 0 {
		instance += " if " + condition(tests)
	}
	if sh.counted() {
		return "[for " + symbol + " in " + list + " : " + instance + "]"
	}
	return objectLoop(len(address), "for "+symbols+" in "+list, oldKey+" => "+instance)
}
