package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// The most sources that one list keeps. Constants and references give way first,
// since a module has many of them and few of the others.
const (
	maxPlainSources = 64
	maxSources      = 256
	maxTrail        = 40
)

// sized is the order of instances that are as many as a list's elements but pick
// none of them. It only shows that their number is not a plain number.
const sized analyzer.Kind = -1

// An origin is where a source starts. Sources are equal if their origins are.
type origin struct {
	kind  analyzer.Kind
	frame *scope.Frame
	expr  hclsyntax.Expression
	of    value
	block *analyzer.Block
	attr  string
	lit   cty.Value
	// note, if set, is that of a first step, at expr.
	note string
}

// A source is an origin and the way from it.
type source struct {
	*origin
	way
}

// A way is what has happened to a value since some earlier point.
type way struct {
	trail  *trail
	marks  marks
	leader *leader
}

// A leader is a resource or module call whose instances a value came through.
type leader struct {
	frame *scope.Frame
	block *analyzer.Block
}

type marks uint8

const (
	passed      marks = 1 << iota // came through a variable or a loop, so a test may be about it
	guarded                       // a test or a computed key may keep it away
	perInstance                   // came through each
	inner                         // a position that stays inside one collection
	divided                       // a position divided by a length
	wrapped                       // a position modulo something
	multiplied                    // a length times something
	dormant                       // not used as the module stands
)

// then returns w followed by next. The first leader stays: it is the one to mend.
func (w way) then(next way) way {
	if w.leader == nil {
		w.leader = next.leader
	}
	w.marks |= next.marks
	switch {
	case next.trail == nil:
	case w.trail == nil:
		w.trail = next.trail
	default:
		w.trail = &trail{before: w.trail, after: next.trail}
	}
	return w
}

// A trail is one step, or two trails in a row. Joining is constant work, and a
// note is only put together when a rule asks for it.
type trail struct {
	before, after *trail
	*place
}

// A place is a step. Its note reads note + name.
type place struct {
	at         hcl.Range
	note, name string
}

// step is the way through one place.
func step(at hcl.Range, note, name string) way {
	return way{trail: &trail{place: &place{at, note, name}}}
}

func (t *trail) appendTo(steps []analyzer.Step) []analyzer.Step {
	switch {
	case t == nil || len(steps) >= maxTrail:
		return steps
	case t.before != nil:
		return t.after.appendTo(t.before.appendTo(steps))
	case t.at.Filename == "" || (len(steps) > 0 && steps[len(steps)-1].Range == t.at):
		return steps
	default:
		t.note, t.name = t.note+t.name, ""
		return append(steps, analyzer.Step{Range: t.at, Note: t.note})
	}
}

// start returns a new source whose trail begins at its expression.
func start(o origin, note string) []source {
	o.note = note
	return []source{{origin: &o}}
}

// wholeWay returns the way of s with the step at its origin, which few sources come to need.
func (s source) wholeWay() way {
	if s.note == "" {
		return s.way
	}
	return step(s.expr.Range(), s.note, "").then(s.way)
}

// kinds is a set of the kinds that a value may be or use.
type kinds uint8

func kindOf(kind analyzer.Kind) kinds {
	if kind < analyzer.Position {
		return 0
	}
	return 1 << (kind - analyzer.Position)
}

func kindsOf(sources []source) (all kinds) {
	for _, s := range sources {
		all |= kindOf(s.kind)
	}
	return all
}

// gather appends the sources that dst lacks, each continued along w.
func gather(dst, sources []source, w way) []source {
	if dst == nil && len(sources) > 1 {
		dst = make([]source, 0, min(len(sources), maxSources))
	}
	for _, s := range sources {
		limit := maxSources
		if s.kind == analyzer.Ref || s.kind == analyzer.Literal {
			limit = maxPlainSources
		}
		if len(dst) >= limit {
			continue
		}
		marks := s.marks | w.marks
		if !slices.ContainsFunc(dst, func(d source) bool { return d.origin == s.origin && d.marks == marks }) {
			dst = append(dst, source{s.origin, s.then(w)})
		}
	}
	return dst
}

// only returns the sources of the given kinds.
func only(sources []source, kinds ...analyzer.Kind) []source {
	var kept []source
	for _, s := range sources {
		if slices.Contains(kinds, s.kind) {
			kept = append(kept, s)
		}
	}
	return kept
}

func has(sources []source, kind analyzer.Kind) bool {
	return slices.ContainsFunc(sources, func(s source) bool { return s.kind == kind })
}

// mark returns a copy of the sources with m added to those of one kind.
func mark(sources []source, kind analyzer.Kind, m marks) []source {
	sources = slices.Clone(sources)
	for i := range sources {
		if sources[i].kind == kind {
			sources[i].marks |= m
		}
	}
	return sources
}
