package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

func (e *env) splat(x *hclsyntax.SplatExpr, source *value.Value) *value.Value {
	elems := source.Elems()
	switch {
	case source.Kind() == value.Null && (source.Type().IsListType() || source.Type().IsSetType() || source.Type().IsTupleType()):
		return value.Fail("a splat of a null list")
	case source.Kind() == value.Null:
		return value.NewTuple(nil)
	case source.Kind() == value.Unknown && !source.IsHandle():
		unknown := value.Derive("splat", source, e.with(x.Item, anyElement(source)).eval(x.Each).Settled())
		if on := source.IfOn(); on != source {
			return unknown.Guarded(e.splat(x, on))
		}
		return unknown
	case !source.IsCollection() || source.IsMapping():
		elems = []*value.Value{source}
	}
	if e.Catching() && len(elems) == 0 && x.Each != x.Item && source.Kind() != value.Tuple && lacksAttributes(source.Type().ElementType()) {
		return value.Fail("a splat reads what no element could have").Settled()
	}
	if !e.Charge(len(elems)) {
		return e.stopped()
	}
	results := make([]*value.Value, len(elems))
	for i, elem := range elems {
		results[i] = e.with(x.Item, elem).eval(x.Each)
	}
	result := value.NewTuple(results).SensitiveIf(source.WhollySensitive())
	switch {
	case source.Kind() != value.List && source.Kind() != value.Set:
		return result
	case x.Each == x.Item:
		return funcs.Convert(e, result, cty.List(source.Type().ElementType()))
	default:
		return funcs.Convert(e, result, cty.List(cty.DynamicPseudoType))
	}
}

func lacksAttributes(ty cty.Type) bool {
	return ty != cty.DynamicPseudoType && !ty.IsObjectType() && !ty.IsMapType()
}

// A turn is what one pass through a for expression yields. A list has no key.
type turn struct{ cond, key, elem *value.Value }

func (e *env) loop(x *hclsyntax.ForExpr, collection *value.Value) *value.Value {
	switch {
	case collection.Kind() == value.Unknown:
		return e.unknownLoop(x, collection)
	case !collection.IsCollection():
		return value.Fail("a for expression has no collection")
	}
	if e.Catching() && collection.Len() == 0 && x.CondExpr != nil {
		// HCL tries the condition once, with unknown symbols, whatever the collection holds.
		unknown := value.Derive("element", collection)
		if t := e.turn(x, unknown, unknown); t.cond.Failed() {
			return t.cond.Settled()
		}
	}
	var turns []turn
	secret := collection.WhollySensitive()
	for key, elem := range collection.All() {
		steps, discounted := e.steps, e.discounted
		t := e.turn(x, key, elem)
		if !e.Charge(1) {
			return e.stopped()
		}
		secret = secret || t.cond.Sensitive()
		if t.elem != nil {
			turns = append(turns, t)
		} else {
			e.discard(steps, discounted)
		}
	}
	return gather(x, turns).SensitiveIf(secret)
}

// unknownLoop makes one pass with unknown symbols, so that the result's identity and
// causes cover the body too.
func (e *env) unknownLoop(x *hclsyntax.ForExpr, collection *value.Value) *value.Value {
	if e.checking || collection.Failed() {
		return value.Derive("for", collection)
	}
	key := value.Derive("key", collection)
	if mayBeList(collection) {
		key = value.Derive("key", collection, value.Position(0))
	}
	t := e.turn(x, key, anyElement(collection))
	if e.planning != nil && t.elem == nil && !e.Catching() {
		return build(x, nil) // the condition holds for no element
	}
	unknown := unknownResult(x, []turn{t}, collection.Plain())
	if on := collection.IfOn(); on != collection {
		return unknown.Guarded(e.loop(x, on))
	}
	return unknown
}

// turn leaves elem nil if the condition is false.
func (e *env) turn(x *hclsyntax.ForExpr, key, elem *value.Value) turn {
	inner := e.with(x.ValVar, elem)
	if x.KeyVar != "" {
		inner = inner.with(x.KeyVar, key)
	}
	t := turn{cond: value.Truth(true)}
	if x.CondExpr != nil {
		t.cond = inner.truth(inner.eval(x.CondExpr))
	}
	if t.cond.Kind() == value.Bool && !t.cond.True() {
		return t
	}
	if x.KeyExpr != nil {
		t.key = keyOf(inner.eval(x.KeyExpr))
	}
	t.elem = inner.eval(x.ValExpr)
	return t
}

// unknownResult stands for the result of turns, without errors that may never happen.
// Its first operand is what would key the instances: the keys, or a list's elements.
func unknownResult(x *hclsyntax.ForExpr, turns []turn, more ...*value.Value) *value.Value {
	var keys []*value.Value
	for _, t := range turns {
		more = append(more, t.cond.Plain())
		if t.key != nil {
			keys, more = append(keys, t.key.Settled()), append(more, t.elem.Settled())
		} else if t.elem != nil {
			keys = append(keys, t.elem.Settled())
		}
	}
	op := OpForList
	if x.KeyExpr != nil {
		op = OpForObject
	}
	return value.Derive(op, append([]*value.Value{value.NewTuple(keys)}, more...)...)
}

func gather(x *hclsyntax.ForExpr, turns []turn) *value.Value {
	keysKnown := !slices.ContainsFunc(turns, func(t turn) bool { return t.key != nil && !t.key.Known() })
	if keysKnown && !slices.ContainsFunc(turns, func(t turn) bool { return !t.cond.Known() }) {
		return build(x, turns)
	}
	if i := slices.IndexFunc(turns, func(t turn) bool { return t.cond.True() && t.key != nil && t.key.Failed() }); i >= 0 {
		return turns[i].key
	}
	unknown := unknownResult(x, turns)
	// One condition for all the turns is an on/off switch.
	var ids value.Identifier
	if keysKnown && !slices.ContainsFunc(turns, func(t turn) bool { return ids.ID(t.cond) != ids.ID(turns[0].cond) }) {
		return unknown.Guarded(build(x, turns))
	}
	return unknown
}

func build(x *hclsyntax.ForExpr, turns []turn) *value.Value {
	if x.KeyExpr == nil {
		elems := make([]*value.Value, len(turns))
		for i, t := range turns {
			elems[i] = t.elem
		}
		return value.NewTuple(elems)
	}
	var entries []value.Entry
	groups := make(map[string][]*value.Value, len(turns))
	for _, t := range turns {
		name := t.key.Text()
		groups[name] = append(groups[name], t.elem)
		if len(groups[name]) == 1 {
			entries = append(entries, value.Entry{Key: t.key, Value: t.elem})
		} else if !x.Group {
			return value.Fail("a for expression repeats a key")
		}
	}
	if x.Group {
		for i, entry := range entries {
			entries[i].Value = value.NewTuple(groups[entry.Key.Text()])
		}
	}
	return value.NewObject(entries)
}
