package rekey

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxLine is the width past which a new for expression takes several lines, and
// maxInline the length of a collection that is repeated in each reference.
const (
	maxLine   = 100
	maxInline = 50
)

// all reports whether test holds for each value of the member's collection that is
// not absent because the block is off.
func (k *Keying) all(rep *repeat.Repetition, test func(*value.Value) bool) bool {
	return !slices.ContainsFunc(k.values[rep], func(v *value.Value) bool { return v.IsCollection() && !test(v) })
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
func (k *Keying) list(rep *repeat.Repetition) string {
	if k.lists != nil && k.lists.varies() {
		return "keys(" + k.lists.asMap() + ")"
	}
	if k.lists != nil {
		return k.lists.namesText()
	}
	if rep.Form == repeat.Range {
		if rep.IsPosition(rep.Pick.Key) {
			return "slice(" + rep.Code(rep.Collection) + ", 0, " + rep.Code(rep.Count) + ")"
		}
		return "[for i in range(" + rep.Code(rep.Count) + ") : " + strings.Replace(rep.Code(rep.Pick.Expr), "count.index", "i", 1) + "]"
	}
	if rep.Form == repeat.Product {
		return rep.ProductCode()
	}
	if args := repeat.Arguments(rep.Collection, 1, "tolist"); args != nil && k.converted[rep] {
		return rep.Operand(args[0])
	}
	return rep.Operand(rep.Collection)
}

// filters reports whether the guards go in the loop's if clause and not in a
// conditional around it. A conditional converts elements of differing types, or
// fails on them; an if clause evaluates the collection even when the block is off.
func (k *Keying) filters(rep *repeat.Repetition) bool {
	mixed := !k.all(rep, uniform) || (k.readableWhenOff(rep) && !k.all(rep, typed))
	return len(rep.Guards) > 0 && mixed && k.lists == nil
}

// readableWhenOff reports whether nullSafe can make a collection safe to evaluate. A
// part of another value may be missing, and a splat fails on a null that has a type.
func (k *Keying) readableWhenOff(rep *repeat.Repetition) bool {
	_, named := rep.Whole(rep.Collection, scope.Var, scope.Local)
	return named && rep.Form != repeat.Range && !slices.ContainsFunc(k.values[rep], func(v *value.Value) bool {
		return v.Kind() == value.Null && v.Type() != cty.DynamicPseudoType
	})
}

// checkGuards fails where neither way to keep the guards is safe.
func (k *Keying) checkGuards(rep *repeat.Repetition) error {
	if k.filters(rep) && !k.readableWhenOff(rep) && rep.Form != repeat.Loop {
		return obstacle.New(obstacle.MixedTypes, rep.Name())
	}
	return nil
}

// nullSafe returns the collection for a loop that runs even when the block is off,
// and its input may be null.
func (k *Keying) nullSafe(rep *repeat.Repetition) string {
	switch rep.Definition(rep.Collection).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.ConditionalExpr:
		if k.all(rep, (*value.Value).IsMapping) {
			return "merge({}, " + k.list(rep) + ")"
		}
		return k.list(rep) + "[*]"
	default:
		return k.list(rep)
	}
}

// stringSet returns the set of strings that the member's list is, or "".
func (k *Keying) stringSet(rep *repeat.Repetition) string {
	if rep.Form != repeat.List || !k.Key.isElement() || !k.sets[rep] {
		return ""
	}
	return rep.Code(rep.Peel(rep.Collection, "tolist", "sort"))
}

// forEach returns the new for_each of a member whose keys are not changed in place.
func (k *Keying) forEach(rep *repeat.Repetition) string {
	if k.RepeatsLeader(rep) {
		return rep.Leader.Address()
	}
	if k.lists != nil {
		return choose(rep.Guards, k.lists.asMap(), "{}")
	}
	if set := k.stringSet(rep); set != "" {
		return choose(rep.Guards, set, "toset([])")
	}
	symbols, list := k.symbol(rep), k.list(rep)
	if inner := rep.ValuesOf(rep.Collection); rep.Form == repeat.Keyed && inner != nil {
		list = rep.Operand(inner)
	}
	pair := k.Key.text(symbols) + " => " + symbols
	if rep.Form == repeat.Map {
		if !k.filters(rep) {
			return choose(rep.Guards, rep.Operand(rep.Collection), "{}")
		}
		symbols, pair = "key, "+symbols, "key => "+symbols
	}
	if k.filters(rep) {
		return objectLoop(0, "for "+symbols+" in "+k.nullSafe(rep), pair+" if "+repeat.Condition(rep.Guards))
	}
	return choose(rep.Guards, objectLoop(len(choose(rep.Guards, "", "{}")), "for "+symbols+" in "+list, pair), "{}")
}

// RepeatsLeader reports whether a member's each.value is its leader's instance.
func (k *Keying) RepeatsLeader(rep *repeat.Repetition) bool {
	return rep.Leader != nil && (!rep.Counted() || (!rep.Reads && rep.Inherited == len(rep.Guards)))
}

// objectLoop lays out a for expression that shares its line with other text.
func objectLoop(other int, head, body string) string {
	if strings.Contains(head, "\n") {
		if !strings.Contains(head, "<<") { // the lines of a heredoc are its value
			head = strings.ReplaceAll(head, "\n ", "\n   ")
		}
		return "{\n    " + head + " : " + body + "\n  }"
	}
	if line := "{ " + head + " : " + body + " }"; other+len("  for_each = "+line) <= maxLine {
		return line
	}
	if line := "    " + head + " : " + body; len(line) <= maxLine {
		return "{\n" + line + "\n  }"
	}
	return "{\n    " + head + " :\n    " + body + "\n  }"
}

// sortedByKey reports whether the old order is the order of the new keys.
func (k *Keying) sortedByKey(rep *repeat.Repetition) bool {
	sorted := repeat.Arguments(rep.Definition(rep.Collection), 1, "sort") != nil && k.Key.isElement()
	return rep.Counted() && (rep.Form == repeat.Map || sorted || k.stringSet(rep) != "")
}

// asBefore returns an expression with the value that the block's name had.
func (k *Keying) asBefore(rep *repeat.Repetition) string {
	address, symbol := rep.Block.Address(), k.symbol(rep)
	if k.sortedByKey(rep) {
		return "values(" + address + ")"
	}
	if rep.Form == repeat.Map {
		return "{ for i, instance in values(" + address + ") : i => instance }"
	}
	instance, list, tests := address+"["+k.Key.text(symbol)+"]", k.list(rep), []repeat.Guard(nil)
	if k.filters(rep) {
		list, tests = k.nullSafe(rep), rep.Guards
	} else if len(rep.Guards) > 0 {
		list = "(" + choose(rep.Guards, list, "[]") + ")"
	}
	symbols, oldKey := "i, "+symbol, "i"
	if loop := rep.Loop; loop != nil {
		symbols, oldKey = strings.TrimPrefix(loop.KeyVar+", "+symbol, ", "), rep.Text(loop.KeyExpr.Range())
		if loop.CondExpr != nil {
			tests = slices.Concat(tests, rep.Conjuncts(loop.CondExpr))
		}
	}
	if len(tests) > 0 {
		instance += " if " + repeat.Condition(tests)
	}
	if rep.Counted() {
		return "[for " + symbol + " in " + list + " : " + instance + "]"
	}
	return objectLoop(len(address), "for "+symbols+" in "+list, oldKey+" => "+instance)
}

// choose returns the expression that is on if all the guards hold, and else off.
func choose(guards []repeat.Guard, on, off string) string {
	switch {
	case len(guards) == 0:
		return on
	case len(guards) == 1 && guards[0].Negated:
		return repeat.Condition([]repeat.Guard{{Text: guards[0].Text, Expr: guards[0].Expr}}) + " ? " + off + " : " + on
	default:
		return repeat.Condition(guards) + " ? " + on + " : " + off
	}
}
