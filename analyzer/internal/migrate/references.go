package migrate

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// references makes every other reference to a member keep its value and order.
func (r *rewriter) references() error {
	var err error
	for _, b := range r.Blocks {
		if b.Type == "moved" || b.Type == "removed" {
			continue // they name objects in a state, not values
		}
		eachAttribute(b, func(name string, expr hclsyntax.Expression) {
			// Inspect goes outside in, so a reference's user is known when it is met.
			users := map[hclsyntax.Expression]hclsyntax.Expression{}
			analyzer.Inspect(expr, func(inner hclsyntax.Expression) bool {
				if first := firstOperand(inner); first != nil {
					users[first] = inner
				}
				if sh := r.referred(inner); sh != nil && err == nil && !r.isDone(inner.Range()) {
					err = r.reference(sh, site{b, name, inner, users[inner]})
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

func (r *rewriter) referred(expr hclsyntax.Expression) *shape {
	if bound := r.Bind(expr); bound.Target == scope.Resource || bound.Target == scope.Call {
		return r.member(bound.Block)
	}
	return nil
}

func (r *rewriter) reference(sh *shape, at site) error {
	if len(r.done) > MaxEdits {
		return errTooManyEdits
	}
	rest, name := r.Bind(at.ref).Rest, at.ref.Range()
	if len(rest) > 0 {
		name.End = rest[0].SourceRange().Start
	}
	splat, splatted := at.user.(*hclsyntax.SplatExpr)
	switch {
	case len(rest) == 0 && at.user == nil && (at.argument == "depends_on" || at.argument == "replace_triggered_by"),
		len(rest) == 0 && arguments(at.user, 1, "length") != nil:
	case at.argument == "depends_on":
		r.replace(at.ref.Range(), sh.block.Address()) // Terraform waits for all instances anyway
	case at.argument == "replace_triggered_by":
		return fmt.Errorf("replace_triggered_by in %s names an instance of %s by position, and allows no expression there", at.block.Address(), sh.block.Address())
	case len(rest) > 0 && sh.block.Type == "module" && r.reaches(sh.block, at.block):
		return fmt.Errorf("%s and %s feed each other, which works only while the instance is named by a literal", at.block.Address(), sh.block.Address())
	case len(rest) > 0 && r.indexable(sh):
		step := rest[0].SourceRange()
		r.replace(step, "["+r.key.text(r.list(sh)+"["+strings.Trim(r.Text(step), `.[]"`)+"]")+"]")
	case len(rest) == 0 && splatted && r.loopable(sh):
		symbol := r.symbol(sh, splat)
		r.replace(between(name, name.Start, splat.MarkerRange.End), "[for "+symbol+" in "+r.list(sh)+" : "+sh.block.Address()+"["+r.key.text(symbol)+"]")
		r.insert(name.Filename, splat.Range().End.Byte, "]")
	case r.sortedByKey(sh):
		r.replace(name, r.asBefore(sh))
	default:
		r.replace(name, "local."+r.localFor(sh))
	}
	return nil
}

// inline reports whether a member's list and key are short enough to repeat in a
// reference.
func (r *rewriter) inline(sh *shape) bool {
	list := r.list(sh)
	return !r.sortedByKey(sh) && len(r.key) == 1 && len(list) <= maxInline && !strings.Contains(list, "\n")
}

// indexable reports whether x[0] can become x[l[0]].
func (r *rewriter) indexable(sh *shape) bool {
	_, named := sh.coll.(*hclsyntax.ScopeTraversalExpr)
	return named && r.inline(sh) && sh.keyedByIndex() && r.all(sh, (*value.Value).IsSequence)
}

// loopable reports whether x[*].id can become [for v in l : x[v].id].
func (r *rewriter) loopable(sh *shape) bool {
	return sh.counted() && r.inline(sh) && len(sh.guards) == 0
}

// reaches reports whether the arguments of one block depend on another.
func (s source) reaches(from, to *analyzer.Block) bool {
	locals := map[string]*analyzer.Block{}
	for _, b := range s.Blocks {
		if b.Type == "locals" {
			locals[b.Labels[0]] = b
		}
	}
	seen := map[*analyzer.Block]bool{from: true}
	for queue := []*analyzer.Block{from}; len(queue) > 0; queue = queue[1:] {
		queue[0].Inspect(func(expr hclsyntax.Expression) bool {
			bound := s.Bind(expr)
			if bound.Target == scope.Local {
				bound.Block = locals[bound.Name]
			}
			if bound.Block != nil && bound.Block.Parent == nil && !seen[bound.Block] {
				seen[bound.Block], queue = true, append(queue, bound.Block)
			}
			return true
		})
	}
	return seen[to]
}

// localFor returns the name of the local value that stands for a member as it was.
func (r *rewriter) localFor(sh *shape) string {
	if name := r.locals[sh]; name != "" {
		return name
	}
	labels, suffix := sh.block.Labels, "_by_position"
	if sh.counted() {
		suffix = "_in_order"
	}
	short, long := labels[len(labels)-1], strings.Join(labels, "_")
	namesake := func(b *analyzer.Block) bool {
		return b != sh.block && migratable(b) && b.Labels[len(b.Labels)-1] == short
	}
	name := short + suffix
	if short == "this" || short == "main" || short == "default" || slices.ContainsFunc(r.Blocks, namesake) {
		name = long + suffix
	}
	for n := 2; r.Locals[name] != nil || slices.Contains(slices.Collect(maps.Values(r.locals)), name); n++ {
		name = long + suffix + "_" + strconv.Itoa(n)
	}
	r.locals[sh] = name
	return name
}

func (r *rewriter) declare(sh *shape, name string) {
	text := "locals {\n  " + name + " = " + r.asBefore(sh) + "\n}\n"
	r.edits = append(r.edits, after(r.File(sh.block.Range.Filename), sh.block.Range, text))
}
