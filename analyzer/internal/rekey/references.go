package rekey

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// references makes every other reference to a member keep its value and order.
func (r *rewriter) references() error {
	var err error
	for _, b := range r.Users(r.Members()...) {
		if b.Type == "moved" || b.Type == "removed" {
			continue // they name objects in a state, not values
		}
		syntax.EachAttribute(b, func(name string, expr hclsyntax.Expression) {
			// Inspect goes outside in, so a reference's user is known when it is met.
			users := map[hclsyntax.Expression]hclsyntax.Expression{}
			analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
				if first := firstOperand(inner); first != nil {
					users[first] = inner
				}
				if rep := r.referred(inner); rep != nil && err == nil && !r.isDone(inner.Range()) {
					err = r.reference(rep, site{b, name, inner, users[inner]})
				}
				return err == nil
			})
		})
	}
	return err
}

// A site is one reference to a member.
type site struct {
	block    *analyzer.Block
	argument string
	// user is the index, splat or call that ref is the first operand of, or nil.
	ref, user hclsyntax.Expression
}

func firstOperand(expr hclsyntax.Expression) hclsyntax.Expression {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		return e.Collection
	case *hclsyntax.SplatExpr:
		return e.Source
	case *hclsyntax.FunctionCallExpr:
		if len(e.Args) > 0 {
			return e.Args[0]
		}
	}
	return nil
}

func (r *rewriter) referred(expr hclsyntax.Expression) *repeat.Repetition {
	if bound := r.Bind(expr); bound.Target == scope.Resource || bound.Target == scope.Call {
		return r.Member(bound.Block)
	}
	return nil
}

func (r *rewriter) reference(rep *repeat.Repetition, at site) error {
	if len(r.done) > maxEdits {
		return obstacle.New(obstacle.TooManyEdits, maxEdits)
	}
	rest, name := r.Bind(at.ref).Rest, at.ref.Range()
	if len(rest) > 0 {
		name.End = rest[0].SourceRange().Start
	}
	splat, splatted := at.user.(*hclsyntax.SplatExpr)
	switch {
	case len(rest) == 0 && at.user == nil && (at.argument == "depends_on" || at.argument == "replace_triggered_by"),
		len(rest) == 0 && repeat.Arguments(at.user, 1, "length") != nil:
	case at.argument == "depends_on":
		r.replace(at.ref.Range(), rep.Block.Address()) // Terraform waits for all instances anyway
	case (at.argument == "replace_triggered_by" || at.block == rep.Block) && len(rest) > 0 && !r.soleKey(rep, rest[0]).IsNone():
		r.replace(rest[0].SourceRange(), r.soleKey(rep, rest[0]).String())
	case at.argument == "replace_triggered_by":
		return obstacle.New(obstacle.TriggerByPosition, at.block.Address(), rep.Block.Address())
	case at.block == rep.Block: // in a provisioner or a connection
		return obstacle.New(obstacle.OwnInstances, at.argument, rep.Block.Address())
	case len(rest) > 0 && r.lists != nil && !r.lists.varies():
		step := rest[0].SourceRange()
		i, err := strconv.Atoi(strings.Trim(r.Text(step), `.[]"`))
		if err == nil && i < len(r.lists.names) {
			r.replace(step, addrs.StringKey(r.lists.names[i]).String())
		}
	case len(rest) > 0 && r.indexable(rep):
		step := rest[0].SourceRange()
		r.replace(step, "["+r.Key.text(r.list(rep)+"["+strings.Trim(r.Text(step), `.[]"`)+"]")+"]")
	case len(rest) == 0 && splatted && r.loopable(rep):
		symbol := r.symbol(rep, splat)
		r.replace(between(name, name.Start, splat.MarkerRange.End), "[for "+symbol+" in "+r.list(rep)+" : "+rep.Block.Address()+"["+r.Key.text(symbol)+"]")
		r.insert(name.Filename, splat.Range().End.Byte, "]")
	case r.sortedByKey(rep):
		r.replace(name, r.asBefore(rep))
	default:
		r.replace(name, "local."+r.localFor(rep))
	}
	return nil
}

// soleKey returns the new key of the instance that a literal index names, if that is the same
// wherever the module is used.
func (r *rewriter) soleKey(rep *repeat.Repetition, step hcl.Traverser) (sole addrs.Key) {
	if r.invented || (r.sampled && r.readsInput(rep.Value)) {
		return addrs.Key{}
	}
	for _, m := range r.instances {
		keys, _ := r.KeysIn(rep, m) // Choose has checked them
		var found addrs.Key
		for position, key := range keys {
			if position.String() == r.Text(step.SourceRange()) {
				found = key
			}
		}
		if found.IsNone() || (!sole.IsNone() && sole != found) {
			return addrs.Key{}
		}
		sole = found
	}
	return sole
}

// inline reports whether a member's list and key are short enough to repeat in a
// reference.
func (r *rewriter) inline(rep *repeat.Repetition) bool {
	list := r.list(rep)
	return !r.sortedByKey(rep) && len(r.Key) == 1 && len(list) <= maxInline && !strings.Contains(list, "\n")
}

// indexable reports whether x[0] can become x[l[0]].
func (r *rewriter) indexable(rep *repeat.Repetition) bool {
	_, named := rep.Collection.(*hclsyntax.ScopeTraversalExpr)
	return named && r.inline(rep) && rep.KeyedByIndex() && r.all(rep, (*value.Value).IsSequence)
}

// loopable reports whether x[*].id can become [for v in l : x[v].id].
func (r *rewriter) loopable(rep *repeat.Repetition) bool {
	return rep.Counted() && r.inline(rep) && len(rep.Guards) == 0
}

// localFor returns the name of the local value that stands for a member as it was.
func (r *rewriter) localFor(rep *repeat.Repetition) string {
	if name := r.locals[rep]; name != "" {
		return name
	}
	labels, suffix := rep.Block.Labels, "_by_position"
	if rep.Counted() {
		suffix = "_in_order"
	}
	short, long := labels[len(labels)-1], strings.Join(labels, "_")
	named := scope.Cached(r.Module, "repeated blocks by name", func() map[string]int {
		named := map[string]int{}
		for _, b := range r.Blocks {
			if repeat.RepeatsObjects(b) {
				named[b.Labels[len(b.Labels)-1]]++
			}
		}
		return named
	})
	name := short + suffix
	if short == "this" || short == "main" || short == "default" || named[short] > 1 {
		name = long + suffix
	}
	for n := 2; r.Locals[name] != nil || slices.Contains(slices.Collect(maps.Values(r.locals)), name); n++ {
		name = long + suffix + "_" + strconv.Itoa(n)
	}
	r.locals[rep] = name
	return name
}
