package plan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Matcher tells which of the candidates each stored object stands for, by the object's own
// arguments: those that carry its key unchanged, or failing that all of them.
type Matcher struct {
	*Candidates
	// Parts counts the parts of a key, and Join makes one of them.
	Parts int
	Join  func(parts []string) addrs.Key
	// Trial is an instance of the block for an element whose key is made of [Mark]s, and of which
	// nothing else is known. It shows where a key lands.
	Trial *eval.Instance
	// MadeUp is set if the candidates are stand-ins, so that being like one shows nothing. With
	// Plausible they may be the real ones all the same.
	MadeUp, Plausible bool

	// carriers are the arguments that hold parts of the key unchanged, by path.
	carriers map[string]pattern
}

// A Stored object is a deployed instance that is known by its arguments.
type Stored struct {
	// Key is the one that it has now.
	Key   addrs.Key
	Facts Facts
	// Inherited is the new key of the object that it follows by position, if it follows one.
	Inherited addrs.Key
}

// A Mismatch says why stored objects cannot be matched.
type Mismatch struct {
	Reason MismatchReason
	// Object is the index of one of them. Candidate is set for Respelled.
	Object    int
	Candidate addrs.Key
}

// A MismatchReason classifies a [Mismatch].
type MismatchReason int

// The reasons for a mismatch.
const (
	// Unrecognised is an object that holds no key, and is like no candidate or like several.
	Unrecognised MismatchReason = iota
	// Unrelated objects have nothing in common with the candidates.
	Unrelated
	// Respelled is an object that seems to be gone, and may be a candidate that seems to be new:
	// providers change case, add suffixes and sort what they store.
	Respelled
)

// Match returns the new key of each object. One whose element is gone gets a key that no
// candidate has.
func (m *Matcher) Match(objects []Stored) ([]addrs.Key, *Mismatch) {
	m.carriers = map[string]pattern{}
	for path, text := range FactsOf(m.Trial) {
		if p, ok := newPattern(text); ok && slices.Max(p.holes) < m.Parts {
			m.carriers[path] = p
		}
	}
	if m.MadeUp {
		m.dropInexact()
	}
	keys, unclaimed, stranger := make([]addrs.Key, len(objects)), maps.Clone(m.Facts), -1
	for i, object := range objects {
		key, ok := m.keyOf(object.Facts)
		if !ok {
			key, ok = object.Inherited, !object.Inherited.IsNone()
		}
		switch {
		case ok:
			keys[i] = key
			delete(unclaimed, key)
		case len(m.like(object.Facts, m.telling)) > 0:
			return nil, &Mismatch{Object: i}
		default:
			keys[i] = object.Key
			if stranger < 0 {
				stranger = i
			}
		}
	}
	// Once every candidate has its object, one that is left over was removed whatever it
	// stood for, and is destroyed where it is.
	if stranger >= 0 && (len(unclaimed) > 0 || len(m.Facts) == 0 || m.MadeUp) {
		return nil, &Mismatch{Object: stranger}
	}
	if m.MadeUp && (!m.Plausible || len(unclaimed) == len(m.Facts)) {
		return keys, nil
	}
	return keys, m.respelling(objects, keys, unclaimed)
}

// dropInexact takes out the carriers that may not hold an element as it is written: those that
// the provider respells, and those whose changes are ignored, since it may have been edited.
func (m *Matcher) dropInexact() {
	eachInstance(m.Trial, func(inner *eval.Instance) {
		paths, prefix := ignoredIn(inner.Expansion.Block), inner.Address[len(m.Trial.Address):].String()+"."
		typ := typeOf(inner)
		maps.DeleteFunc(m.carriers, func(path string, _ pattern) bool {
			rest, own := strings.CutPrefix(path, prefix)
			argument, _, _ := strings.Cut(rest, ".")
			return own && (paths.covers(argument) || typ.Respells(rest))
		})
	})
}

// maxRespellings bounds the pairs of a removed and an added element that are compared.
const maxRespellings = 10_000

func (m *Matcher) respelling(objects []Stored, keys []addrs.Key, added map[addrs.Key]Facts) *Mismatch {
	var removed []int
	for i, key := range keys {
		if m.Facts[key] == nil {
			removed = append(removed, i)
		}
	}
	if len(added) == 0 || len(removed) == 0 {
		return nil
	}
	if len(removed) == len(objects) || len(removed)*len(added) > maxRespellings {
		return &Mismatch{Reason: Unrelated}
	}
	for _, i := range removed {
		for _, key := range slices.SortedFunc(maps.Keys(added), addrs.Key.Compare) {
			if m.resembles(objects[i].Facts, added[key]) {
				return &Mismatch{Respelled, i, key}
			}
		}
	}
	return nil
}

// A pattern is text with holes.
type pattern struct {
	// shortest and longest fill the first holes with as little, and as much, as fits.
	shortest, longest *regexp.Regexp
	holes             []int // which part of the key each is
}

// maxCarrier is the length of the longest text that a key is read back from.
const maxCarrier = 4096

func newPattern(text string) (p pattern, ok bool) {
	if len(text) > maxCarrier {
		return p, false
	}
	for _, match := range marks.FindAllStringSubmatch(text, -1) {
		part, _ := strconv.Atoi(match[1] + match[2])
		p.holes = append(p.holes, part)
	}
	if p.holes == nil {
		return p, false
	}
	pieces := marks.Split(text, -1)
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	var errShort, errLong error
	p.shortest, errShort = regexp.Compile(`(?s)^` + strings.Join(pieces, `(.*?)`) + `$`)
	p.longest, errLong = regexp.Compile(`(?s)^` + strings.Join(pieces, `(.*)`) + `$`)
	return p, errShort == nil && errLong == nil
}

// The made-up parts of a key are unlikely to survive a function that changes them.
const (
	textMark   = "Tf.s_%d-y"
	numberMark = 739104620
)

var marks = regexp.MustCompile(`Tf\.s_(\d)-y|73910462(\d)`)

// Mark returns the made-up part of a key that has an index, as a number or as text.
func Mark(part int, number bool) *value.Value {
	if number {
		return value.Int(numberMark + part)
	}
	return value.Str(fmt.Sprintf(textMark, part))
}

func (m *Matcher) keyOf(f Facts) (addrs.Key, bool) {
	var paths []string
	carried := map[int]bool{}
	for _, path := range slices.Sorted(maps.Keys(m.carriers)) {
		if _, stored := f[path]; stored {
			paths = append(paths, path)
			for _, part := range m.carriers[path].holes {
				carried[part] = true
			}
		}
	}
	if len(carried) < m.Parts {
		// Only the whole of what is stored can tell, and not of an element that is gone.
		key, ok := onlyKey(m.like(f, m.telling))
		return key, ok && !m.MadeUp
	}
	if like := m.like(f, paths); len(like) > 0 {
		return onlyKey(like)
	}
	parts, ok := m.readBack(f, paths)
	return m.Join(parts), ok && m.Facts[m.Join(parts)] == nil
}

func onlyKey(keys []addrs.Key) (addrs.Key, bool) {
	if len(keys) != 1 {
		return addrs.Key{}, false
	}
	return keys[0], true
}

// readBack returns the parts of the key, if the carriers agree on them.
func (m *Matcher) readBack(f Facts, paths []string) ([]string, bool) {
	parts, read := make([]string, m.Parts), map[int]bool{}
	for _, path := range paths {
		p := m.carriers[path]
		if len(f[path]) > maxCarrier || !p.shortest.MatchString(f[path]) {
			return nil, false
		}
		shortest := p.shortest.FindStringSubmatch(f[path])[1:]
		if !slices.Equal(shortest, p.longest.FindStringSubmatch(f[path])[1:]) {
			continue // it can be split in several ways
		}
		for i, part := range p.holes {
			if read[part] && parts[part] != shortest[i] {
				return nil, false
			}
			parts[part], read[part] = shortest[i], true
		}
	}
	return parts, len(read) == m.Parts
}

// resembles reports whether each carrier of an instance has a near twin among the
// facts of a deployed one: at the same path, or elsewhere in the same list.
func (m *Matcher) resembles(deployed, instance Facts) bool {
	compared := false
	for path := range m.carriers {
		text, stored := deployed[path]
		compared = compared || stored
		if !stored || nearly(text, instance[path]) {
			continue
		}
		list, found := strings.TrimRight(path, "0123456789"), false
		for i := 0; list != path && !found; i++ {
			text, stored = deployed[list+strconv.Itoa(i)]
			if !stored {
				break
			}
			found = nearly(text, instance[path])
		}
		if !found {
			return false
		}
	}
	return compared
}

// nearly reports whether one text is the other but for case and a qualifier, as in
// a domain name, a path or an ARN.
func nearly(a, b string) bool {
	a, b = strings.ToLower(strings.TrimSpace(a)), strings.ToLower(strings.TrimSpace(b))
	if len(a) < len(b) {
		a, b = b, a
	}
	return a == b || slices.ContainsFunc([]string{".", "/", ":"}, func(mark string) bool {
		return strings.HasPrefix(a, b+mark) || strings.HasSuffix(a, mark+b)
	})
}
