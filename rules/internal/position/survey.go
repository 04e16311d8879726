package position

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// maxFollowers is the most followers that a trail lists.
const maxFollowers = 20

// A survey holds what the findings of one run of a rule look up in whole modules.
// Each table is built once, when the first finding needs it.
type survey struct {
	followers map[*analyzer.Block][]analyzer.Step
	indexed   map[*analyzer.Module]bool
	// byKey finds a for expression by the range of its key.
	byKey map[hcl.Range]loop
}

// A loop is a for expression and the module that it stands in.
type loop struct {
	*hclsyntax.ForExpr
	module *analyzer.Module
}

// followersOf points at the blocks that take their positions from the leader.
func (s *survey) followersOf(pass *analyzer.Pass, leader *analyzer.Block) []analyzer.Step {
	if s.followers == nil {
		s.followers = map[*analyzer.Block][]analyzer.Step{}
		for _, b := range pass.Module.Blocks {
			for _, lead := range leaders(pass, b) {
				if len(s.followers[lead]) < maxFollowers {
					s.followers[lead] = append(s.followers[lead], analyzer.Step{Range: b.Header, Note: b.Address() + " follows it, and shifts with it"})
				}
			}
		}
	}
	return s.followers[leader]
}

func leaders(pass *analyzer.Pass, b *analyzer.Block) []*analyzer.Block {
	var found []*analyzer.Block
	for _, cause := range Sources(pass, b) {
		for _, s := range append(cause.Of.Order(), cause) {
			if s.Block != nil && s.Block != b && s.In == pass && !slices.Contains(found, s.Block) {
				found = append(found, s.Block)
			}
		}
	}
	return found
}

// index records the for expressions of a module.
func (s *survey) index(m *analyzer.Module) {
	if s.indexed == nil {
		s.indexed, s.byKey = map[*analyzer.Module]bool{}, map[hcl.Range]loop{}
	}
	if s.indexed[m] {
		return
	}
	s.indexed[m] = true
	for _, b := range m.Blocks {
		b.Inspect(func(expr hclsyntax.Expression) bool {
			if e, ok := expr.(*hclsyntax.ForExpr); ok && e.KeyExpr != nil {
				s.byKey[e.KeyExpr.Range()] = loop{e, m}
			}
			return true
		})
	}
}

// keyLoop returns the first for expression that puts the position into a key.
func (s *survey) keyLoop(position analyzer.Source) (loop, bool) {
	s.index(position.In.Module)
	for _, step := range position.Trail {
		found, ok := s.byKey[step.Range]
		if ok && found.module == position.In.Module && !copiesKey(position.In, found.ForExpr) {
			return found, true
		}
	}
	return loop{}, false
}

// copiesKey reports whether a loop over a map only hands its keys on.
func copiesKey(pass *analyzer.Pass, e *hclsyntax.ForExpr) bool {
	return query.StartsWith(analyzer.Unwrap(e.KeyExpr), e.KeyVar) && pass.Flow(e.CollExpr).Shape() == analyzer.ShapeMap
}
