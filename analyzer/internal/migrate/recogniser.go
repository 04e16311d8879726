package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A recogniser tells which element a deployed instance stands for.
type recogniser struct {
	*roster
	parts int
	// madeUp is set if the roster is of stand-ins, so that being like one of them shows nothing.
	madeUp bool
	// carriers are the arguments that hold parts of the key unchanged, by path.
	carriers map[string]pattern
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

// newRecogniser tries the block on an element whose key is made up, and sees where
// that lands.
func (j *job) newRecogniser(rep *repeat.Repetition, x *eval.Expansion) *recogniser {
	k := j.keying
	r := &recogniser{roster: newRoster(x), parts: len(k.Key), carriers: map[string]pattern{}}
	parts, texts := make([]*value.Value, len(k.Key)), make([]string, len(k.Key))
	for i, f := range k.Key {
		if parts[i] = value.Str(fmt.Sprintf(textMark, i)); f.Of(k.Example).Kind() == value.Number {
			parts[i] = value.Int(numberMark + i)
		}
		texts[i] = parts[i].Text()
	}
	elem := k.Key.Mask(k.Example, parts)
	switch {
	case rep.Form == repeat.Map || k.RepeatsLeader(rep):
		elem = rekey.Anything()
	case rep.Form == repeat.Loop:
		only := &hclsyntax.LiteralValueExpr{Val: cty.TupleVal([]cty.Value{elem.Cty()})}
		loop := &hclsyntax.ForExpr{KeyVar: rep.Loop.KeyVar, ValVar: rep.Loop.ValVar, CollExpr: only, ValExpr: rep.Loop.ValExpr}
		elem = value.Index(x.Module.Value(loop).Value, value.Int(0))
	}
	for path, text := range factsOf(x.Trial(value.Str(strings.Join(texts, rekey.Separator)), elem)) {
		if p, ok := newPattern(text); ok && slices.Max(p.holes) < r.parts {
			r.carriers[path] = p
		}
	}
	return r
}

func (r *recogniser) keyOf(f facts) (addrs.Key, bool) {
	var paths []string
	carried := map[int]bool{}
	for _, path := range slices.Sorted(maps.Keys(r.carriers)) {
		if _, stored := f[path]; stored {
			paths = append(paths, path)
			for _, part := range r.carriers[path].holes {
				carried[part] = true
			}
		}
	}
	if len(carried) < r.parts {
		// Only the whole of what is stored can tell, and not of an element that is gone.
		key, ok := only(r.like(f, r.telling))
		return key, ok && !r.madeUp
	}
	if like := r.like(f, paths); len(like) > 0 {
		return only(like)
	}
	parts, ok := r.readBack(f, paths)
	return rekey.Join(parts), ok && r.facts[rekey.Join(parts)] == nil
}

func only(keys []addrs.Key) (addrs.Key, bool) {
	if len(keys) != 1 {
		return addrs.Key{}, false
	}
	return keys[0], true
}

// readBack returns the parts of the key, if the carriers agree on them.
func (r *recogniser) readBack(f facts, paths []string) ([]string, bool) {
	parts, read := make([]string, r.parts), map[int]bool{}
	for _, path := range paths {
		p := r.carriers[path]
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
	return parts, len(read) == r.parts
}

// checkRemoved declines where an element that seems to be gone may be one that seems
// to be new: providers change case, add suffixes and sort what they store.
func (r *recogniser) checkRemoved(placed []placement, added map[addrs.Key]facts) error {
	const maxPairs = 10_000
	var removed []placement
	for _, p := range placed {
		if r.facts[p.to.Last().Key] == nil {
			removed = append(removed, p)
		}
	}
	if len(added) == 0 || len(removed) == 0 {
		return nil
	}
	if len(removed) == len(placed) || len(removed)*len(added) > maxPairs {
		return fmt.Errorf("the elements of %s are not those of the configuration: check that the inputs belong to this deployment", placed[0].deployed.WithKey(addrs.Key{}))
	}
	for _, p := range removed {
		for _, key := range slices.SortedFunc(maps.Keys(added), addrs.Key.Compare) {
			if r.resembles(p.facts, added[key]) {
				return fmt.Errorf("%s may stand for %s in another spelling, or for an element that was removed", p.deployed, rekey.Quote(key))
			}
		}
	}
	return nil
}

// resembles reports whether each carrier of an instance has a near twin among the
// facts of a deployed one: at the same path, or elsewhere in the same list.
func (r *recogniser) resembles(deployed, instance facts) bool {
	compared := false
	for path := range r.carriers {
		text, stored := deployed[path]
		if compared = compared || stored; !stored || nearly(text, instance[path]) {
			continue
		}
		list, found := strings.TrimRight(path, "0123456789"), false
		for i := 0; list != path && !found; i++ {
			if text, stored = deployed[list+strconv.Itoa(i)]; !stored {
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
