package route

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Mismatch is an id that reaches the argument for another kind.
type Mismatch struct {
	Route  Route
	Arg    Argument
	Source analyzer.Source
	Kind   *Kind
	// only is set when the argument never receives another kind of id.
	only bool
}

// An arrival is an id, known by where it is written, in an argument of some route.
type arrival struct {
	id       hclsyntax.Expression
	argument string
}

// Mismatches returns the first misplaced id of each target argument in a module.
func Mismatches(pass *analyzer.Pass) []Mismatch {
	var found []Mismatch
	var routes []Route
	for _, b := range pass.Module.Blocks {
		routes = append(routes, Of(pass, b)...)
	}
	arrivals := sync.OnceValue(func() map[arrival]bool { return arrivalsIn(routes) })
	for _, r := range routes {
		for _, arg := range r.targets() {
			for _, m := range misplacedIn(r, arg) {
				// An id that also reaches its own argument is being sorted there by tests.
				sorted := m.tested() && arrivals()[arrival{m.Source.Expr, m.Kind.Argument}]
				if !sorted && !m.harmless() && !m.switchedOff() {
					found = append(found, m)
					break
				}
			}
		}
	}
	return found
}

func arrivalsIn(routes []Route) map[arrival]bool {
	found := map[arrival]bool{}
	for _, r := range routes {
		for _, arg := range r.targets() {
			for _, src := range query.Origins(arg.Flow) {
				found[arrival{src.Expr, arg.Name}] = true
			}
		}
	}
	return found
}

func misplacedIn(r Route, arg Argument) []Mismatch {
	var found []Mismatch
	sources := query.Origins(arg.Flow)
	for _, src := range sources {
		kind := kindOfTarget(src)
		if kind == nil || kind.Argument == arg.Name || src.Guarded {
			continue
		}
		only := arg.Flow.Complete() && !slices.ContainsFunc(sources, func(s analyzer.Source) bool {
			other := kindOfTarget(s)
			return other == nil || other.Argument != kind.Argument
		})
		found = append(found, Mismatch{Route: r, Arg: arg, Source: src, Kind: kind, only: only})
	}
	return found
}

// tested reports whether a condition in the argument, or on the route as a whole,
// could keep the id away.
func (m Mismatch) tested() bool {
	r := m.Route
	if m.Arg.attr != nil && !m.only {
		if _, ok := analyzer.Unwrap(m.Arg.attr.Expr).(*hclsyntax.ConditionalExpr); ok {
			return true
		}
	}
	if _, sameRoute := r.argument(m.Kind.Argument); sameRoute && !m.only {
		return true
	}
	exists := r.presence()
	return len(exists.Tests) > 0 || slices.ContainsFunc(exists.Sizes, func(size analyzer.Condition) bool {
		return analyzer.Holds(size.Expr, func(e hclsyntax.Expression) bool {
			_, ok := e.(*hclsyntax.ConditionalExpr)
			return ok
		})
	})
}

func (m Mismatch) harmless() bool {
	if m.Kind.Argument == "vpc_endpoint_id" && m.Arg.Name == "gateway_id" && !m.Route.pass.MayUse("aws", ">= 3.15") {
		return true // until vpc_endpoint_id existed, this was its place
	}
	ignored := m.Arg.Name
	if m.Route.inline() {
		ignored = "route"
	}
	return m.Drifts() && query.IgnoresChanges(m.Route.Resource, ignored)
}

// Drifts reports whether AWS is known to accept the id, and to return it in another field.
func (m Mismatch) Drifts() bool { return m.Kind.drifts && m.Arg.Name == "gateway_id" }
