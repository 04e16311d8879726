package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

//go:embed route-target-mismatch.md
var routeTargetMismatchDoc string

var routeTargetMismatch = &analyzer.Rule{
	Name:     "route-target-mismatch",
	Doc:      routeTargetMismatchDoc,
	Severity: analyzer.Error,
	Run:      checkRouteTargets,
}

// A misplacedTarget is an id that reaches the argument for another kind.
type misplacedTarget struct {
	route route
	arg   routeArgument
	src   analyzer.Source
	kind  *targetKind
	// only is set when the argument never receives another kind of id.
	only bool
}

// An arrival is an id, known by where it is written, in an argument of some route.
type arrival struct {
	id       hclsyntax.Expression
	argument string
}

func checkRouteTargets(pass *analyzer.Pass) {
	var routes []route
	for _, b := range pass.Module.Blocks {
		routes = append(routes, routesOf(pass, b)...)
	}
	arrivals := sync.OnceValue(func() map[arrival]bool { return arrivalsIn(routes) })
	for _, r := range routes {
		for _, arg := range r.targets() {
			for _, m := range misplacedIn(r, arg) {
				// An id that also reaches its own argument is being sorted there by tests.
				if m.tested() && arrivals()[arrival{m.src.Expr, m.kind.argument}] || m.harmless() || m.switchedOff() {
					continue
				}
				pass.Report(m.finding())
				break
			}
		}
	}
}

func arrivalsIn(routes []route) map[arrival]bool {
	found := map[arrival]bool{}
	for _, r := range routes {
		for _, arg := range r.targets() {
			for _, src := range query.Origins(arg.flow) {
				found[arrival{src.Expr, arg.name}] = true
			}
		}
	}
	return found
}

func misplacedIn(r route, arg routeArgument) []misplacedTarget {
	var found []misplacedTarget
	sources := query.Origins(arg.flow)
	for _, src := range sources {
		kind := kindOfTarget(src)
		if kind == nil || kind.argument == arg.name || src.Guarded {
			continue
		}
		only := arg.flow.Complete() && !slices.ContainsFunc(sources, func(s analyzer.Source) bool {
			other := kindOfTarget(s)
			return other == nil || other.argument != kind.argument
		})
		found = append(found, misplacedTarget{route: r, arg: arg, src: src, kind: kind, only: only})
	}
	return found
}

// tested reports whether a condition in the argument, or on the route as a whole,
// could keep the id away.
func (m misplacedTarget) tested() bool {
	r := m.route
	if m.arg.attr != nil && !m.only {
		if _, ok := analyzer.Unwrap(m.arg.attr.Expr).(*hclsyntax.ConditionalExpr); ok {
			return true
		}
	}
	if _, sameRoute := r.argument(m.kind.argument); sameRoute && !m.only {
		return true
	}
	exists := r.presence()
	return len(exists.Tests) > 0 || slices.ContainsFunc(exists.Sizes, func(size analyzer.Condition) bool {
		return query.Holds(size.Expr, func(e hclsyntax.Expression) bool {
			_, ok := e.(*hclsyntax.ConditionalExpr)
			return ok
		})
	})
}

func (m misplacedTarget) harmless() bool {
	if m.kind.argument == "vpc_endpoint_id" && m.arg.name == "gateway_id" && !m.route.pass.MayUse("aws", ">= 3.15") {
		return true // until vpc_endpoint_id existed, this was its place
	}
	ignored := m.arg.name
	if m.route.inline() {
		ignored = "route"
	}
	return m.drifts() && query.IgnoresChanges(m.route.resource, ignored)
}

func (m misplacedTarget) drifts() bool { return m.kind.drifts && m.arg.name == "gateway_id" }

func (m misplacedTarget) finding() analyzer.Finding {
	effect := "AWS refuses the route, or every plan updates it"
	if m.drifts() {
		effect = "AWS returns it as " + m.kind.argument + " and every plan updates the route"
	}
	what := m.kind.noun // a constant is not quoted: it may be a sensitive variable's
	if m.src.Kind == analyzer.Ref {
		what = fmt.Sprintf("%s.%s, %s,", m.src.Block.Address(), m.src.Attr, what)
	}
	return analyzer.Finding{
		Block: m.route.owner(),
		Range: m.arg.at,
		Label: "receives " + m.kind.noun,
		Message: fmt.Sprintf("%s has %s in %s, so %s",
			m.route.resource.Address(), what, m.arg.name, effect),
		Hint:  m.hint(),
		Trail: m.src.Trail,
		Fix:   m.fix(),
	}
}
