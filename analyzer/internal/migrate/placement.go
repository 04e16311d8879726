package migrate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A placement says where one deployed instance goes.
type placement struct {
	// deployed is the address in the state, from is where the moved blocks that are
	// already written take it, and to is its address under the new key.
	deployed, from, to addrs.Address
	// facts are the instance's arguments as deployed.
	facts facts
	// off is set if the inputs show that the instance does not exist where it was
	// placed. Its move serves only a deployment that we do not know.
	off bool
}

// facts are the known, public and primitive parts of an instance's arguments, as
// text, by path. Those of a module instance are the facts of the resources in it.
type facts map[string]string

func (f facts) add(path string, v *value.Value) {
	switch {
	case v.WhollySensitive():
	case v.IsPrimitive():
		f[path] = v.Text()
	case v.IsMapping():
		for key, elem := range v.All() {
			f.add(path+"."+key.Text(), elem)
		}
	default:
		for i, elem := range v.Elems() {
			f.add(path+"."+strconv.Itoa(i), elem)
		}
	}
}

func factsOf(instance *eval.Instance) facts {
	f := facts{}
	f.addInstance(instance, len(instance.Address))
	return f
}

// addInstance adds an instance that lies inside the one whose address has n steps.
func (f facts) addInstance(instance *eval.Instance, n int) {
	for _, arg := range instance.Arguments() {
		f.add(instance.Address[n:].String()+"."+arg.Path, arg.Value)
	}
	if instance.Expansion.Block.Type != "module" {
		return
	}
	child, err := instance.Child()
	if err != nil {
		return
	}
	for _, b := range child.Frame.Module.Blocks {
		if b.Type == "resource" || b.Type == "module" {
			for _, inner := range child.Expand(b).Instances {
				f.addInstance(inner, n)
			}
		}
	}
}

// signature joins the facts at some paths, so that equal ones can be looked up.
func (f facts) signature(paths []string) string {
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

// A roster is the instances that a member has after the rewrite, in one instance of
// its module.
type roster struct {
	facts map[addrs.Key]facts
	// telling holds the [tellingPaths].
	telling []string
	index   map[string]map[string][]addrs.Key // by paths, then by signature
}

func newRoster(x *eval.Expansion) *roster {
	r := &roster{facts: map[addrs.Key]facts{}, index: map[string]map[string][]addrs.Key{}}
	for _, instance := range x.Instances {
		r.facts[instance.Key] = factsOf(instance)
	}
	r.telling = tellingPaths(r.facts)
	return r
}

// tellingPaths returns, in order, the paths whose facts differ between instances. With a single
// instance that is all of them.
func tellingPaths(instances map[addrs.Key]facts) []string {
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
func (r *roster) like(f facts, paths []string) []addrs.Key {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, ok := f[path]
		return !ok
	})
	if len(paths) == 0 {
		return nil
	}
	name := strings.Join(paths, "\x00")
	if r.index[name] == nil {
		r.index[name] = map[string][]addrs.Key{}
		for _, key := range slices.SortedFunc(maps.Keys(r.facts), addrs.Key.Compare) {
			signature := r.facts[key].signature(paths)
			r.index[name][signature] = append(r.index[name][signature], key)
		}
	}
	return r.index[name][f.signature(paths)]
}
