package plan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// ignored holds the paths of [analyzer.Block.IgnoredChanges].
type ignored [][]string

func ignoredIn(block *analyzer.Block) ignored { return block.IgnoredChanges() }

// covers reports whether all or part of a top-level argument is ignored.
func (paths ignored) covers(argument string) bool {
	return slices.ContainsFunc(paths, func(path []string) bool { return path == nil || path[0] == argument })
}

// restore gives the new arguments the old values wherever changes are ignored. Since
// a difference is all that counts, it takes those places out of both.
func (paths ignored) restore(was, is provider.Arguments) {
	for _, args := range []provider.Arguments{was, is} {
		for name, v := range args {
			steps := strings.Split(name, ".")
			for _, path := range paths {
				shared := min(len(path), len(steps))
				switch {
				case !slices.Equal(path[:shared], steps[:shared]):
				case len(path) > shared:
					v = without(v, path[shared:])
					args[name] = v
				case name != "":
					// The other arguments are judged by it, so it keeps its deployed value.
					if old := was[name]; old == nil || !old.Known() {
						delete(was, name)
						delete(is, name)
					} else {
						is[name] = old
					}
				}
			}
		}
	}
}

// without returns a collection less the element at a path. In a list, null keeps its place.
func without(v *value.Value, path []string) *value.Value {
	if !v.IsMapping() && !v.IsSequence() {
		return v
	}
	var entries []value.Entry
	var elems []*value.Value
	for key, elem := range v.All() {
		switch {
		case key.Text() != path[0]:
		case len(path) > 1:
			elem = without(elem, path[1:])
		case v.IsMapping():
			continue
		default:
			elem = orNull(nil)
		}
		entries, elems = append(entries, value.Entry{Key: key, Value: elem}), append(elems, elem)
	}
	if v.IsMapping() {
		return value.NewObject(entries)
	}
	return value.NewTuple(elems)
}

// isProtected reports whether a block has prevent_destroy.
func isProtected(x *eval.Expansion) bool {
	a := x.Block.Lifecycle("prevent_destroy")
	return a != nil && x.Module.Value(a.Expr).Value.Text() == "true"
}

// A trigger is one instance that replace_triggered_by names.
type trigger struct {
	instance *eval.Instance
	// attribute is empty for the whole instance.
	attribute string
}

func (s *side) triggersOf(i *eval.Instance) []trigger {
	var triggers []trigger
	for _, item := range i.Expansion.Block.LifecycleEntries("replace_triggered_by") {
		if text, quoted := analyzer.KeyName(item); quoted {
			item, _ = syntax.ParseExpression("", []byte(text))
		}
		block, steps := splitReference(i, item)
		x := s.expand(i.Expansion.Module, block)
		if x == nil {
			continue
		}
		instances := members(x)
		if x.Repeat != nil && len(steps) > 0 {
			key := steps[0]
			steps = steps[1:]
			instances = slices.DeleteFunc(slices.Clone(instances), func(one *eval.Instance) bool {
				return enumerated(x) && value.FromCty(one.Key.Value()).Text() != key.Text()
			})
		}
		attribute := ""
		if len(steps) > 0 {
			attribute = steps[0].Text()
		}
		for _, one := range instances {
			triggers = append(triggers, trigger{one, attribute})
		}
	}
	return triggers
}

// splitReference returns the resource that a reference starts at, and the keys and
// attribute names that follow.
func splitReference(i *eval.Instance, expr hclsyntax.Expression) (block *analyzer.Block, steps []*value.Value) {
	var rest hcl.Traversal
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		bound := i.Expansion.Module.Frame.Module.Bind(e)
		block, rest = bound.Block, bound.Rest
	case *hclsyntax.RelativeTraversalExpr:
		block, steps = splitReference(i, e.Source)
		rest = e.Traversal
	case *hclsyntax.IndexExpr:
		block, steps = splitReference(i, e.Collection)
		steps = append(steps, i.Value(e.Key).Value)
	}
	for _, step := range rest {
		if index, ok := step.(hcl.TraverseIndex); ok {
			steps = append(steps, value.FromCty(index.Key))
		} else {
			steps = append(steps, value.Str(scope.StepName(step)))
		}
	}
	return block, steps
}
