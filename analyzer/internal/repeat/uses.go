package repeat

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Use is one reference, and the block that it stands in.
type Use struct {
	Block *analyzer.Block
	Range hcl.Range
}

// An index says which blocks of a module refer to which, so that the work for one
// block does not grow with the module.
type index struct {
	locals map[string]*analyzer.Block
	place  map[*analyzer.Block]int
	uses   map[*analyzer.Block][]Use
	needs  map[*analyzer.Block][]*analyzer.Block
}

type indexKey struct{}

func (s Source) index() *index {
	return scope.Cached(s.Module, indexKey{}, func() *index {
		x := &index{map[string]*analyzer.Block{}, map[*analyzer.Block]int{}, map[*analyzer.Block][]Use{}, map[*analyzer.Block][]*analyzer.Block{}}
		for i, b := range s.Blocks {
			x.place[b] = i
			if b.Type == "locals" {
				x.locals[b.Labels[0]] = b
			}
		}
		for _, b := range s.Blocks {
			b.Inspect(func(expr hclsyntax.Expression) bool {
				if named := x.named(s.Module, expr); named != nil {
					x.uses[named], x.needs[b] = append(x.uses[named], Use{b, expr.Range()}), append(x.needs[b], named)
				}
				return true
			})
		}
		return x
	})
}

func (x *index) named(m *scope.Module, expr hclsyntax.Expression) *analyzer.Block {
	if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); !isReference {
		return nil
	}
	switch bound := m.Bind(expr); bound.Target {
	case scope.Var:
		return m.Variables[bound.Name].Block
	case scope.Local:
		return x.locals[bound.Name]
	case scope.Resource, scope.Call:
		return bound.Block.Top()
	default:
		return nil
	}
}

// LocalBlock returns the block that stands for a local value, or nil.
func (s Source) LocalBlock(name string) *analyzer.Block { return s.index().locals[name] }

// Uses returns the references to a variable, a local value, a resource or a call.
func (s Source) Uses(b *analyzer.Block) []Use { return s.index().uses[b] }

// Users returns, in source order, the blocks that refer to one of some others.
func (s Source) Users(blocks ...*analyzer.Block) []*analyzer.Block {
	var users []*analyzer.Block
	for _, b := range blocks {
		for _, use := range s.Uses(b) {
			users = append(users, use.Block)
		}
	}
	return s.inOrder(users)
}

// Closure returns, in source order, some blocks and all that they are computed from.
func (s Source) Closure(blocks ...*analyzer.Block) []*analyzer.Block {
	all, seen := slices.Clone(blocks), map[*analyzer.Block]bool{}
	needs := s.index().needs
	for i := 0; i < len(all); i++ {
		if b := all[i]; !seen[b] {
			seen[b], all = true, append(all, needs[b]...)
		}
	}
	return s.inOrder(all)
}

func (s Source) inOrder(blocks []*analyzer.Block) []*analyzer.Block {
	place := s.index().place
	slices.SortFunc(blocks, func(a, b *analyzer.Block) int { return place[a] - place[b] })
	return slices.Compact(blocks)
}
