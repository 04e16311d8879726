package ignore

import (
	"cmp"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Set holds the ignore comments of one file and remembers which were used. It
// is safe for concurrent use. The zero Set hides nothing.
type Set struct {
	Comments []*Comment
	byRule   map[string][]*cover // ordered by start
}

// A cover is a span in which one rule is ignored, by one comment or several.
type cover struct {
	span
	// outer is the nearest earlier cover that ends later. Following it keeps a
	// query short however many comments the file has.
	outer *cover
	used  atomic.Bool
}

// Read returns the comments of a configuration or tfvars file. If lapsed is set, it says
// for which of its rules a comment no longer counts.
func Read(f *syntax.File, lapsed func(c *Comment, rule string) bool) *Set {
	s := &Set{Comments: comments(f), byRule: map[string][]*cover{}}
	ordered := slices.SortedFunc(slices.Values(s.Comments), func(a, b *Comment) int {
		return cmp.Or(cmp.Compare(a.covered.start, b.covered.start), cmp.Compare(b.covered.end, a.covered.end))
	})
	for _, c := range ordered {
		for _, rule := range c.Rules {
			if lapsed == nil || !lapsed(c, rule) {
				c.covers = append(c.covers, s.add(rule, c.covered))
			}
		}
	}
	return s
}

func (s *Set) add(rule string, at span) *cover {
	var outer *cover
	if list := s.byRule[rule]; len(list) > 0 {
		outer = list[len(list)-1]
		if outer.span == at {
			return outer
		}
	}
	for outer != nil && outer.end < at.end {
		outer = outer.outer
	}
	added := &cover{span: at, outer: outer}
	s.byRule[rule] = append(s.byRule[rule], added)
	return added
}

// Hide reports whether a comment applies to a rule at an offset, and marks each
// that does as used.
func (s *Set) Hide(rule string, offset int) bool {
	list := s.byRule[rule]
	i := sort.Search(len(list), func(i int) bool { return list[i].start > offset })
	if i == 0 {
		return false
	}
	hidden := false
	for cv := list[i-1]; cv != nil; cv = cv.outer {
		if offset < cv.end {
			cv.used.Store(true)
			hidden = true
		}
	}
	return hidden
}
