package provider

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Relation says how a value after a change stands to the one before. The relation
// of two collections is the greatest among their parts.
type Relation int

// The relations.
const (
	Same Relation = iota
	// Unsure is a value that may or may not be the same.
	Unsure
	Different
	// Deferred is a new value that is known only after apply.
	Deferred
)

// Relate compares two values of which at least one is wholly unknown. A value that
// is left out is given as null.
type Relate func(old, now *value.Value) Relation

// maxComparisons bounds the pairs that are tried to match the elements of two sets
// that are not written alike.
const maxComparisons = 2500

func isAbsent(v *value.Value) bool { return v == nil || v.Kind() == value.Null }

// isZero reports whether a value is absent, "", 0, false or an empty collection.
func isZero(k kind, v *value.Value) bool {
	if isAbsent(v) {
		return true
	}
	switch v = typed(k, v); {
	case v.IsCollection():
		return v.Len() == 0
	case v.Kind() == value.String || (v.IsPrimitive() && k == kindString):
		return v.Text() == ""
	default:
		return v.Text() == "0" || v.Text() == "false"
	}
}

// typed converts a string to the number or bool that an argument takes, if it is one.
func typed(k kind, v *value.Value) *value.Value {
	converted := v
	switch {
	case v.Kind() != value.String:
	case k == kindNumber:
		converted = value.Convert(v, cty.Number)
	case k == kindBool:
		converted = value.Convert(v, cty.Bool)
	}
	if converted.Kind() == value.Unknown {
		return v
	}
	return converted
}

// A comparison is what the relation of two values depends on.
type comparison struct {
	kind     kind
	flags    string
	old, now *value.Value
}

// compare relates two values of a member, either of which may be nil. It remembers
// its answers, since nested sets would ask for each twice on every level.
func (d *differ) compare(m *member, old, now *value.Value) Relation {
	key := comparison{m.kind, m.flags, old, now}
	relation, done := d.compared[key]
	if !done {
		relation = d.compareOnce(m, old, now)
		d.compared[key] = relation
	}
	return relation
}

func (d *differ) compareOnce(m *member, old, now *value.Value) Relation {
	null := value.NullOf(cty.DynamicPseudoType)
	if old == nil {
		old = null
	}
	if now == nil {
		now = null
	}
	exact := m.kind == kindAny && m.has(zeroIsValue) // as Terraform compares, types and all
	switch {
	case old.Kind() == value.Unknown || now.Kind() == value.Unknown:
		return d.compareUnknown(m, old, now)
	case isAbsent(old) && isAbsent(now):
		return Same
	case m.kind == kindAny && !exact && isZero(kindAny, old) && isZero(kindAny, now):
		return Same
	case old.IsPrimitive() && now.IsPrimitive():
		if exact && old.Kind() != now.Kind() {
			return Different
		}
		return m.compareText(typed(m.kind, old).Text(), typed(m.kind, now).Text())
	case old.IsPrimitive() || now.IsPrimitive() || (old.IsMapping() != now.IsMapping() && !isAbsent(old) && !isAbsent(now)):
		return max(Different, d.deferral(now))
	}
	relation := d.compareCollections(m, old, now)
	reshaped := isAbsent(old) != isAbsent(now) && (m.kind != kindAny || exact)
	if reshaped || (exact && (old.Kind() != now.Kind() || old.Len() != now.Len())) {
		return max(relation, Different)
	}
	return relation
}

// deferral returns Deferred if a part of a new value is, and otherwise Same.
func (d *differ) deferral(now *value.Value) Relation {
	if !now.Known() && d.compare(&member{kind: kindAny}, nil, now) == Deferred {
		return Deferred
	}
	return Same
}

func (d *differ) compareUnknown(m *member, old, now *value.Value) Relation {
	relation := d.relate(old, now)
	if now.IsCollection() {
		return max(relation, d.deferral(now))
	}
	// The id and the self link of one object are the same to a provider that takes either.
	if relation == Different && m.has(isLink) && slices.Equal(old.Causes(), now.Causes()) {
		return Unsure
	}
	return relation
}

func (d *differ) compareCollections(m *member, old, now *value.Value) Relation {
	part := m
	if m.kind != kindAny {
		part = &member{kind: kindString}
		if m.has(zeroIsValue) {
			part.flags = string(zeroIsValue)
		}
	}
	if !m.has(zeroIsValue) && slices.ContainsFunc(slices.Concat(old.Elems(), now.Elems()), (*value.Value).IsMapping) {
		part = &member{kind: kindAny} // objects, in which the SDK takes zero for absent
	}
	relation := Same
	switch {
	case old.IsMapping() || now.IsMapping():
		for _, key := range old.Keys() {
			relation = max(relation, d.compare(part, old.Get(key.Text()), now.Get(key.Text())))
		}
		for _, key := range now.Keys() {
			if old.Get(key.Text()) == nil {
				relation = max(relation, d.compare(part, nil, now.Get(key.Text())))
			}
		}
	case m.kind == kindSet || (m.kind == kindAny && !m.has(zeroIsValue)):
		relation = d.compareSets(part, old.Elems(), now.Elems())
	default:
		for i, elem := range now.Elems() {
			if i >= old.Len() {
				relation = max(relation, d.deferral(elem))
			} else {
				relation = max(relation, d.compare(part, old.Elems()[i], elem))
			}
		}
		if old.Len() != now.Len() {
			relation = max(relation, Different)
		}
	}
	return relation
}

// pairAlike pairs the values that are written alike, and returns the positions of the
// others. Repetitions count once, as in a set.
func (d *differ) pairAlike(old, now []*value.Value) (pairs []pair, gone, fresh []int) {
	first := func(values []*value.Value) map[value.ID]int {
		positions := map[value.ID]int{}
		for i, v := range slices.Backward(values) {
			positions[d.ids.ID(v)] = i
		}
		return positions
	}
	before, after := first(old), first(now)
	for _, j := range slices.Sorted(maps.Values(after)) {
		id := d.ids.ID(now[j])
		if i, found := before[id]; found {
			pairs = append(pairs, pair{i, j})
			delete(before, id)
		} else {
			fresh = append(fresh, j)
		}
	}
	return pairs, slices.Sorted(maps.Values(before)), fresh
}

func (d *differ) compareSets(part *member, old, now []*value.Value) Relation {
	pairs, gone, fresh := d.pairAlike(old, now)
	relation := Same
	for _, p := range pairs {
		if !now[p.now].Known() {
			relation = max(relation, d.compare(part, old[p.old], now[p.now]))
		}
	}
	for _, j := range fresh {
		relation = max(relation, d.deferral(now[j]))
	}
	if len(gone)*len(now)+len(fresh)*len(old) > maxComparisons {
		if allKnown(old) && allKnown(now) {
			return max(relation, Different)
		}
		return max(relation, Unsure)
	}
	// An element has come or gone if it differs from all on the other side.
	for _, i := range gone {
		relation = max(relation, closest(now, func(v *value.Value) Relation { return d.compare(part, old[i], v) }))
	}
	for _, j := range fresh {
		relation = max(relation, closest(old, func(v *value.Value) Relation { return d.compare(part, v, now[j]) }))
	}
	return relation
}

func allKnown(values []*value.Value) bool {
	return !slices.ContainsFunc(values, func(v *value.Value) bool { return !v.Known() })
}

func closest(others []*value.Value, relate func(*value.Value) Relation) Relation {
	best := Different
	for _, other := range others {
		best = min(best, relate(other))
		if best == Same {
			break
		}
	}
	return best
}

// compareText relates two primitives, of which a provider may accept several spellings.
func (m *member) compareText(old, now string) Relation {
	old, now = m.normalize(old), m.normalize(now)
	switch {
	case old == now:
		return Same
	case m.has(isLink) && (strings.HasSuffix(old, "/"+now) || strings.HasSuffix(now, "/"+old)):
		return Same
	case m.has(isJSON):
		return compareJSON(old, now)
	default:
		return Different
	}
}

func (m *member) normalize(text string) string {
	if m.has(anyCase) {
		text = strings.ToLower(text)
	}
	if m.has(anySpaces) {
		text = strings.ReplaceAll(text, " ", "")
	}
	if m.has(trimmed) {
		text = strings.TrimSpace(text)
	}
	if m.has(finalDot) {
		text = strings.TrimSuffix(text, ".")
	}
	if start := strings.Index(text, "/projects/"); start >= 0 && m.has(isLink) {
		text = text[start+1:] // without the host and the version of the API
	}
	return text
}

// compareJSON is unsure of documents that differ only in what some providers
// disregard: the order of lists, lists of one, and values that are empty.
func compareJSON(old, now string) Relation {
	var a, b any
	switch {
	case json.Unmarshal([]byte(old), &a) != nil || json.Unmarshal([]byte(now), &b) != nil:
		return Different
	case reflect.DeepEqual(a, b):
		return Same
	case gist(a) == gist(b):
		return Unsure
	default:
		return Different
	}
}

// usualInJSON holds the fields of a container definition that the provider fills in.
var usualInJSON = map[string]any{"essential": true, "protocol": "tcp"}

// gist returns the same digest for documents that compareJSON is unsure of, and ""
// for an empty one.
func gist(document any) string {
	var parts []string
	switch v := document.(type) {
	case nil:
	case map[string]any:
		for key, field := range v {
			usual := reflect.DeepEqual(field, usualInJSON[key]) || (key == "hostPort" && reflect.DeepEqual(field, v["containerPort"]))
			if text := gist(field); text != "" && !usual {
				parts = append(parts, digest(strings.ToLower(key), text))
			}
		}
	case []any:
		for _, elem := range v {
			parts = append(parts, gist(elem))
		}
	default:
		if !reflect.ValueOf(v).IsZero() {
			return digest(fmt.Sprint(v))
		}
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	slices.Sort(parts)
	return digest(parts...)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:])
}
