package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Facts are the known, public and primitive parts of an instance's arguments, as
// text, by path. Those of a module instance are the facts of the resources in it.
type Facts map[string]string

// Add adds the parts of a value at a path.
func (f Facts) Add(path string, v *value.Value) {
	switch {
	case v.WhollySensitive():
	case v.IsPrimitive():
		f[path] = v.Text()
	case v.IsMapping():
		for key, elem := range v.All() {
			f.Add(path+"."+key.Text(), elem)
		}
	default:
		for i, elem := range v.Elems() {
			f.Add(path+"."+strconv.Itoa(i), elem)
		}
	}
}

// FactsOf returns the facts of an instance, whose paths start with a dot or with the address of
// a resource in it.
func FactsOf(instance *eval.Instance) Facts {
	f := Facts{}
	eachInstance(instance, func(inner *eval.Instance) {
		for _, arg := range inner.Arguments() {
			f.Add(inner.Address[len(instance.Address):].String()+"."+arg.Path, arg.Value)
		}
	})
	return f
}

// eachInstance visits an instance, and the resources and calls inside it.
func eachInstance(instance *eval.Instance, visit func(*eval.Instance)) {
	visit(instance)
	child := childOf(instance)
	if child == nil {
		return
	}
	for _, b := range child.Frame.Module.Blocks {
		if b.HoldsObjects() {
			for _, inner := range child.Expand(b).Instances {
				eachInstance(inner, visit)
			}
		}
	}
}

// signature joins the facts at some paths, so that equal ones can be looked up.
func (f Facts) signature(paths []string) string {
	var text strings.Builder
	for _, path := range paths {
		fact, ok := f[path]
		if !ok {
			fact = "\x01"
		}
		text.WriteString(fact + "\x00")
	}
	return text.String()
}

// Candidates are the instances of one block, which a deployed object may stand for.
type Candidates struct {
	Facts     map[addrs.Key]Facts
	expansion *eval.Expansion
	instances map[addrs.Key]*eval.Instance
	// telling holds the [tellingPaths].
	telling []string
	index   map[string]map[string][]addrs.Key // by paths, then by signature
}

// NewCandidates returns the instances of an expansion.
func NewCandidates(x *eval.Expansion) *Candidates {
	c := &Candidates{Facts: map[addrs.Key]Facts{}, expansion: x, instances: map[addrs.Key]*eval.Instance{}, index: map[string]map[string][]addrs.Key{}}
	for _, instance := range x.Instances {
		c.Facts[instance.Key], c.instances[instance.Key] = FactsOf(instance), instance
	}
	c.telling = tellingPaths(c.Facts)
	return c
}

// tellingPaths returns, in order, the paths whose facts differ between instances. With a single
// instance that is all of them.
func tellingPaths(instances map[addrs.Key]Facts) []string {
	type spread struct {
		text  string
		alike int
	}
	spreads := map[string]spread{}
	for _, f := range instances {
		for path, text := range f {
			if s, seen := spreads[path]; !seen || s.text == text {
				spreads[path] = spread{text, s.alike + 1}
			}
		}
	}
	var telling []string
	for path, s := range spreads {
		if s.alike < len(instances) || len(instances) == 1 {
			telling = append(telling, path)
		}
	}
	slices.Sort(telling)
	return telling
}

// like returns the instances that agree with f at those of the paths that f has. It
// returns none if f has none.
func (c *Candidates) like(f Facts, paths []string) []addrs.Key {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, ok := f[path]
		return !ok
	})
	if len(paths) == 0 {
		return nil
	}
	name := strings.Join(paths, "\x00")
	if c.index[name] == nil {
		c.index[name] = map[string][]addrs.Key{}
		for _, key := range slices.SortedFunc(maps.Keys(c.Facts), addrs.Key.Compare) {
			signature := c.Facts[key].signature(paths)
			c.index[name][signature] = append(c.index[name][signature], key)
		}
	}
	return c.index[name][f.signature(paths)]
}

// BearOut reports whether some stored objects are just the expected instances: they have the
// same keys, and agree in all that tells the instances apart.
func BearOut(stored, expected map[addrs.Key]Facts) bool {
	telling := tellingPaths(expected)
	return maps.EqualFunc(stored, expected, func(object, instance Facts) bool {
		return !slices.ContainsFunc(telling, func(path string) bool {
			was, inObject := object[path]
			is, inInstance := instance[path]
			return inObject && inInstance && was != is
		})
	})
}
