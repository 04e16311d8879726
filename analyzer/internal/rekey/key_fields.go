package rekey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// samples are the values of one series: a list of elements for each instance of
// its module in each deployment.
type samples [][]*value.Value

func (s samples) first() *value.Value {
	for _, elems := range s {
		if len(elems) > 0 {
			return elems[0]
		}
	}
	return nil
}

// usable reports whether a field can be part of every element's key.
func (s samples) usable(f field) bool {
	for _, elems := range s {
		for _, elem := range elems {
			if _, err := (Key{f}).Parts(elem); err != nil {
				return false
			}
		}
	}
	return true
}

// tells reports whether elements that have the same key k agree in the field at.
func (s samples) tells(k Key, at field) bool {
	var ids value.Identifier
	for _, elems := range s {
		seen := map[addrs.Key]value.ID{}
		for _, elem := range elems {
			parts, err := k.Parts(elem)
			id := ids.ID(at.Of(elem))
			if earlier, twice := seen[Join(parts)]; err != nil || (twice && earlier != id) {
				return false
			}
			seen[Join(parts)] = id
		}
	}
	return len(k) > 0
}

// The limits on a key that is chosen without --key.
const (
	maxKeyParts = 4
	maxKeyDepth = 3
	maxFields   = 100
)

// natural returns the key that a person would give the part of each element at a
// field, or nil.
func (s samples) natural(at field) Key {
	switch v := at.Of(s.first()); {
	case !v.IsCollection():
		return Key{at}
	case len(at) == maxKeyDepth || v.Len() > maxFields:
		return nil
	case v.IsMapping():
		return s.identifying(at, v.Keys())
	case v.Len() > maxKeyParts:
		return nil
	default:
		var k Key
		for i := range v.Len() {
			part := s.natural(at.then(strconv.Itoa(i)))
			if part == nil {
				return nil
			}
			k = append(k, part...)
		}
		return k
	}
}

// identifying chooses among the attributes of an object. Editing one that is in the
// key replaces the instance, so the key is as small as is likely to stay unique.
func (s samples) identifying(at field, names []*value.Value) Key {
	fields := s.ranked(at, names)
	for _, f := range fields {
		if s.rank(f) < shared && s.tells(Key{f}, at) {
			return Key{f}
		}
		if s.rank(f) <= len(identityNames) {
			// A name that recurs needs what sets its namesakes apart.
			for _, other := range fields {
				if s.tells(Key{f, other}, at) {
					return Key{f, other}
				}
			}
		}
	}
	if len(fields) <= maxKeyParts && s.tells(fields, at) {
		return fields
	}
	return nil
}

// ranked returns the attributes that may be in a key, best first.
func (s samples) ranked(at field, names []*value.Value) Key {
	var fields Key
	for _, name := range names[:min(len(names), maxFields)] {
		if f := at.then(name.Text()); s.usable(f) && s.rank(f) < descriptive {
			fields = append(fields, f)
		}
	}
	slices.SortStableFunc(fields, func(a, b field) int { return s.rank(a) - s.rank(b) })
	return fields
}

// identityNames are the attributes that tend to name an element, best first.
var identityNames = []string{"name", "key", "id", "label", "domain_name", "email", "username", "hostname", "rule_number", "cidr_block", "cidr"}

// The ranks of the other attributes. Those from shared on are no key by themselves,
// since the next element may well have the same.
const (
	plain = 100 + iota
	shared
	descriptive
)

var (
	sharedNames      = regexp.MustCompile(`(^|_)(proto|protocol|type|kind|role|env|environment|zone|az|region|location|action|direction|mode|team|group|vpc_id)$`)
	descriptiveNames = regexp.MustCompile(`(^|_)(description|desc|comment|note|size|tier|class|sku|version|count|ttl|timeout|weight|password|secret|token|value)$`)
)

func (s samples) rank(f field) int {
	rank := nameRank(f[len(f)-1])
	switch kind := f.Of(s.first()).Kind(); {
	case kind == value.Bool && (f[len(f)-1] == "egress" || f[len(f)-1] == "ingress"):
		return shared // it is a direction
	case kind == value.Bool:
		return descriptive
	case strings.HasPrefix(f[len(f)-1], "cidr") && slices.ContainsFunc(f[:len(f)-1].Of(s.first()).Keys(), isPort):
		return shared // a network rule is known by its range and ports together
	case kind == value.Number && rank == plain:
		return shared
	default:
		return rank
	}
}

func nameRank(name string) int {
	switch i := slices.Index(identityNames, name); {
	case i >= 0:
		return i
	case strings.HasSuffix(name, "_name"):
		return len(identityNames)
	case descriptiveNames.MatchString(name):
		return descriptive
	case sharedNames.MatchString(name):
		return shared
	default:
		return plain
	}
}

func isPort(name *value.Value) bool {
	return name.Text() == "port" || strings.HasSuffix(name.Text(), "_port")
}
