package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// destinationNames maps the destinations of an inline route to aws_route's names.
var destinationNames = [][2]string{
	{"cidr_block", "destination_cidr_block"},
	{"ipv6_cidr_block", "destination_ipv6_cidr_block"},
	{"destination_prefix_list_id", "destination_prefix_list_id"},
}

// StandaloneHint converts all the inline routes of one table: any that
// stayed inline would delete the converted ones.
func StandaloneHint(routes []Route) string {
	var code []string
	for i, r := range routes[:min(len(routes), hint.MaxBlocks)] {
		code = append(code, r.asStandalone(hint.Suffix(i, len(routes))))
	}
	after := "import blocks belong in the root module; remove them after the apply, or a new environment cannot plan"
	if routes[0].pass.Module.Legacy {
		after = "run each import before the next apply"
	}
	return hint.Lines("delete the table's inline routes (do not leave route = []), and declare and import each as an aws_route",
		hint.Lines(code...), hint.AndLikewise(len(routes)), after)
}

// asStandalone writes the aws_route for an inline route, and its import.
func (r Route) asStandalone(suffix string) string {
	s := hint.NewStandalone(r.pass, r.Resource, "aws_route", suffix)
	destinations := slices.DeleteFunc(slices.Clone(destinationNames), func(names [2]string) bool {
		_, set := r.argument(names[0])
		return !set
	})
	if len(destinations) == 0 {
		destinations = destinationNames[:1]
	}
	value := r.repeat(s, destinations[0][0])
	s.Set("route_table_id", s.Instance+".id")
	var chosen []string
	for _, names := range destinations {
		s.Set(names[1], value(names[0]))
		chosen = append(chosen, value(names[0]))
	}
	var lookup string
	targets := r.targets()
	for _, arg := range targets {
		switch _, both := r.argument("network_interface_id"); {
		case arg.Name != "instance_id":
			s.Set(arg.Name, value(arg.Name))
		case !both: // aws_route lost instance_id in 5.0 too
			var eni string
			lookup, eni = interfaceOf(r.pass, arg, value(arg.Name), s.Name, s.Meta)
			s.Set("network_interface_id", eni)
		}
	}
	if len(targets) == 0 {
		s.Remark = hint.Lines(s.Remark, "  # add the target argument")
	}
	destination := chosen[0]
	if len(chosen) > 1 {
		destination = "coalesce(" + strings.Join(chosen, ", ") + ")"
	}
	return hint.Lines(lookup, s.Code(), importRoute(s, destination))
}

// repeat gives s an instance for each route of r, and returns how s reads an
// argument of that route.
func (r Route) repeat(s *hint.Standalone, key string) func(name string) string {
	if r.block != nil {
		s.RepeatLike(r.block, r.block.Argument(key))
		return func(name string) string {
			if expr := r.block.Argument(name); expr != nil {
				return s.Text(expr)
			}
			return `"DESTINATION"`
		}
	}
	object := hint.Quote(r.pass, r.computed)
	if r.computed == r.Resource.Argument("route") {
		s.RepeatOver(r.computed, "route", false, func(map[string]string) string { return "item." + key })
		object = s.Renames["route.value"]
	}
	return func(name string) string { return object + "." + name }
}

// importRoute writes the import of a route, whose id is TABLE_DESTINATION.
func importRoute(s *hint.Standalone, destination string) string {
	constant := strings.HasPrefix(destination, `"`) && strings.HasSuffix(destination, `"`)
	if s.Pass.Module.Legacy {
		if !constant || strings.Contains(destination, "$") {
			destination = "DESTINATION"
		}
		return fmt.Sprintf("  # terraform import %s TABLE-ID_%s", s.Address(), strings.Trim(destination, `"`))
	}
	if constant {
		destination = destination[1 : len(destination)-1]
	} else {
		destination = "${" + destination + "}"
	}
	id := `"${` + s.Instance + ".id}_" + destination + `"`
	switch {
	case s.Meta == nil:
		return hint.Block("import", hint.Arguments(s.Pass, "to", s.Address(), "id", id))
	case s.Meta[0] == "count": // import has no count, and takes a tuple but no list
		id = strings.ReplaceAll(id, "count.index", "each.key")
		return hint.Block("import", hint.Arguments(s.Pass, "for_each", "[for i in range("+s.Meta[1]+") : i]", "to", s.Address()+"[each.key]", "id", id))
	default:
		return hint.Block("import", hint.Arguments(s.Pass, "for_each", s.Meta[1], "to", s.Address()+"[each.key]", "id", id))
	}
}

// InterfaceOfInstance returns the value for network_interface_id that stands for
// the instance in arg, and the data source that it needs, if any.
func InterfaceOfInstance(r Route, arg Argument) (lookup, value string) {
	instance := "INSTANCE-ID"
	if arg.attr != nil {
		instance = hint.Quote(r.pass, arg.attr.Expr)
	} else if sources := query.Origins(arg.Flow); len(sources) > 0 {
		instance = hint.Quote(sources[0].In, sources[0].Expr)
	}
	s := hint.NewStandalone(r.pass, r.Resource, "aws_route", "")
	return interfaceOf(r.pass, arg, instance, s.Name, s.Meta)
}

// interfaceOf does that for an instance given as text, in a resource with this
// name and this count or for_each.
func interfaceOf(pass *analyzer.Pass, arg Argument, instance, name string, meta []string) (lookup, value string) {
	if sources := query.Origins(arg.Flow); len(sources) == 1 && sources[0].Kind == analyzer.Ref && sources[0].Block.Labels[0] == "aws_instance" {
		attr := "primary_network_interface_id"
		if sources[0].Block.Type == "data" {
			attr = "network_interface_id"
		}
		if value, ok := hint.InPlaceOfID(instance, attr); ok && strings.Contains(instance, sources[0].Block.Address()) {
			return "", value
		}
	}
	address := "data.aws_instance." + name
	switch {
	case meta == nil:
	case meta[0] == "count":
		address += "[count.index]"
	default:
		address += "[each.key]"
	}
	lookup = hint.Block(fmt.Sprintf(`data "aws_instance" %q`, name), hint.Arguments(pass, append(slices.Clone(meta), "instance_id", instance)...))
	return lookup, address + ".network_interface_id"
}
