package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A route is one route, or a family of them, however it is written.
type route struct {
	pass *analyzer.Pass
	// resource is the route table or the aws_route.
	resource *analyzer.Block
	// block holds the arguments. It is nil for routes that are computed elsewhere,
	// as in route = local.routes; then computed is that expression, and object is
	// any one of them.
	block    *analyzer.Block
	computed hclsyntax.Expression
	object   analyzer.Flow
}

// A routeArgument is an argument of a route that may be set.
type routeArgument struct {
	name string
	flow analyzer.Flow
	// attr is nil in a computed route.
	attr *hclsyntax.Attribute
	// at is where a finding about the argument goes.
	at hcl.Range
}

func isRouteTable(b *analyzer.Block) bool {
	return query.ResourceType(b) == "aws_route_table" || query.ResourceType(b) == "aws_default_route_table"
}

// routesOf lists the routes of a route table or an aws_route that may exist.
func routesOf(pass *analyzer.Pass, b *analyzer.Block) []route {
	var routes []route
	switch {
	case query.ResourceType(b) == "aws_route":
		routes = append(routes, route{pass: pass, resource: b, block: b})
	case isRouteTable(b):
		for _, nested := range b.Nested("route") {
			if !pass.Presence(nested).Never {
				routes = append(routes, route{pass: pass, resource: b, block: nested})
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
func computedRoutes(pass *analyzer.Pass, table *analyzer.Block) []route {
	switch list := table.Argument("route").(type) {
	case nil, *hclsyntax.ObjectConsExpr:
		return nil
	case *hclsyntax.TupleConsExpr:
		var routes []route
		for _, item := range list.Exprs {
			if _, inPlace := analyzer.Unwrap(item).(*hclsyntax.ObjectConsExpr); !inPlace {
				routes = append(routes, route{pass: pass, resource: table, computed: item, object: pass.Flow(item)})
			}
		}
		return routes
	default:
		if query.Empty(pass, list) {
			return nil
		}
		return []route{{pass: pass, resource: table, computed: list, object: pass.Flow(list).Elem()}}
	}
}

func (r route) inline() bool { return r.block != r.resource }

// owner is the block that a finding about the route names.
func (r route) owner() *analyzer.Block {
	if r.block == nil {
		return r.resource
	}
	return r.block
}

func (r route) presence() analyzer.Presence {
	if r.owner() == r.resource {
		return r.pass.Presence(r.resource)
	}
	return r.pass.Presence(r.owner()).And(r.pass.Presence(r.resource))
}

// argument returns the named argument, unless it is absent or always blank.
func (r route) argument(name string) (routeArgument, bool) {
	arg := routeArgument{name: name}
	switch {
	case r.block == nil && slices.Contains(r.object.Fields(), name):
		arg.flow, arg.at = r.object.Field(name), r.computed.Range()
	case r.block != nil && !query.Blank(r.pass, r.block.Argument(name)):
		arg.attr = r.block.Attr(name)
		arg.flow, arg.at = r.pass.Flow(arg.attr.Expr), arg.attr.NameRange
	default:
		return arg, false
	}
	alwaysBlank := arg.flow.Shape() == analyzer.ShapeNull || arg.flow.Complete() && len(query.Origins(arg.flow)) == 0
	return arg, !alwaysBlank
}

// targets lists the target arguments that may be set.
func (r route) targets() []routeArgument {
	var set []routeArgument
	for _, name := range routeTargetArguments {
		if arg, ok := r.argument(name); ok {
			set = append(set, arg)
		}
	}
	return set
}
