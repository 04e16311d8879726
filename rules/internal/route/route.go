// Package route is one model of AWS routes, whether they are inline blocks, objects in
// an argument or aws_route resources, and of the kinds of target that they lead to.
package route

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Route is one route, or a family of them, however it is written.
type Route struct {
	pass *analyzer.Pass
	// Resource is the route table or the aws_route.
	Resource *analyzer.Block
	// block holds the arguments. It is nil for routes that are computed elsewhere,
	// as in route = local.routes; then computed is that expression, and object is
	// any one of them.
	block    *analyzer.Block
	computed hclsyntax.Expression
	object   analyzer.Flow
}

// An Argument is an argument of a route that may be set.
type Argument struct {
	Name string
	Flow analyzer.Flow
	// attr is nil in a computed route.
	attr *hclsyntax.Attribute
	// At is where a finding about the argument goes.
	At hcl.Range
}

// IsTable reports whether a block is a route table.
func IsTable(b *analyzer.Block) bool {
	return query.ResourceType(b) == "aws_route_table" || query.ResourceType(b) == "aws_default_route_table"
}

// Of lists the routes of a route table or an aws_route that may exist.
func Of(pass *analyzer.Pass, b *analyzer.Block) []Route {
	var routes []Route
	switch {
	case query.ResourceType(b) == "aws_route":
		routes = append(routes, Route{pass: pass, Resource: b, block: b})
	case IsTable(b):
		for _, nested := range b.Nested("route") {
			if !pass.Presence(nested).Never {
				routes = append(routes, Route{pass: pass, Resource: b, block: nested})
			}
		}
		routes = append(routes, computedRoutes(pass, b)...)
	}
	if len(routes) > 0 && pass.Presence(b).Never {
		return nil
	}
	return routes
}

// computedRoutes lists the parts of route = ... that are not objects written in place.
func computedRoutes(pass *analyzer.Pass, table *analyzer.Block) []Route {
	switch list := table.Argument("route").(type) {
	case nil, *hclsyntax.ObjectConsExpr:
		return nil
	case *hclsyntax.TupleConsExpr:
		var routes []Route
		for _, item := range list.Exprs {
			if _, inPlace := analyzer.Unwrap(item).(*hclsyntax.ObjectConsExpr); !inPlace {
				routes = append(routes, Route{pass: pass, Resource: table, computed: item, object: pass.Flow(item)})
			}
		}
		return routes
	default:
		if query.Empty(pass, list) {
			return nil
		}
		return []Route{{pass: pass, Resource: table, computed: list, object: pass.Flow(list).Elem()}}
	}
}

func (r Route) inline() bool { return r.block != r.Resource }

// Owner is the block that a finding about the route names.
func (r Route) Owner() *analyzer.Block {
	if r.block == nil {
		return r.Resource
	}
	return r.block
}

func (r Route) presence() analyzer.Presence {
	if r.Owner() == r.Resource {
		return r.pass.Presence(r.Resource)
	}
	return r.pass.Presence(r.Owner()).And(r.pass.Presence(r.Resource))
}

// argument returns the named argument, unless it is absent or always blank.
func (r Route) argument(name string) (Argument, bool) {
	arg := Argument{Name: name}
	switch {
	case r.block == nil && slices.Contains(r.object.Fields(), name):
		arg.Flow, arg.At = r.object.Field(name), r.computed.Range()
	case r.block != nil && !query.Blank(r.pass, r.block.Argument(name)):
		arg.attr = r.block.Attr(name)
		arg.Flow, arg.At = r.pass.Flow(arg.attr.Expr), arg.attr.NameRange
	default:
		return arg, false
	}
	alwaysBlank := arg.Flow.Shape() == analyzer.ShapeNull || (arg.Flow.Complete() && len(query.Origins(arg.Flow)) == 0)
	return arg, !alwaysBlank
}

// targets lists the target arguments that may be set.
func (r Route) targets() []Argument {
	var set []Argument
	for _, name := range targetArguments {
		if arg, ok := r.argument(name); ok {
			set = append(set, arg)
		}
	}
	return set
}

// SurelySets returns a target argument if the route is proven to use it: a route
// needs a target and no other can be set, or an id is seen to arrive. A wrapper
// that passes every target through proves nothing.
func (r Route) SurelySets(name string) (Argument, bool) {
	arg, ok := r.argument(name)
	if !ok {
		return arg, false
	}
	arrives := slices.ContainsFunc(query.Origins(arg.Flow), func(src analyzer.Source) bool { return !src.Guarded })
	return arg, arrives || len(r.targets()) == 1
}

// Computed reports whether the route is built elsewhere, as in route = local.routes.
func (r Route) Computed() bool { return r.block == nil }
