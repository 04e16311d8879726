package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// mapFunction handles the functions that return a map.
func (c call) mapFunction() (value, bool) {
	first := c.args[0]
	switch {
	case c.name == "merge":
		return c.merge(), true
	case c.name == "tomap":
		n := first.mapped(func(part value) value { return part })
		n.shape = analyzer.ShapeMap
		return c.make(n), true
	case c.name == "zipmap" && len(c.args) == 2:
		return c.mapOf(first.elem().along(step(c.e.Args[0].Range(), "becomes the key", "")), c.args[1].elem()), true
	case c.name == "transpose":
		return c.mapOf(first.elem().elem(), c.byKey(first.mapKey())), true
	case c.name == "map" && !c.e.ExpandFinal:
		var items []hclsyntax.ObjectConsItem
		for i := 0; i+1 < len(c.e.Args); i += 2 {
			items = append(items, hclsyntax.ObjectConsItem{KeyExpr: c.e.Args[i], ValueExpr: c.e.Args[i+1]})
		}
		return c.object(c.frame, items), true
	default:
		return value{}, false
	}
}

func (c call) merge() value {
	for i, arg := range c.args {
		c.args[i] = arg.unless(func() bool { return c.showsThrough(i) })
	}
	names := namesOfAll(c.args)
	return c.make(node{
		shape: analyzer.ShapeMap, parts: c.args, partial: true, names: names,
		closed: len(names) < maxNames && !slices.ContainsFunc(c.args, func(v value) bool { return !v.closed }),
		keyFn:  func() value { return c.joinParts(c.args, value.mapKey) },
		elemFn: func() value { return c.joinParts(c.args, value.elem) },
		fieldFn: func(name string) value {
			// The last argument that surely has the field hides the earlier ones.
			var candidates []value
			for _, arg := range slices.Backward(c.args) {
				candidates = append(candidates, arg.field(name))
				if _, named := slices.BinarySearch(arg.names, name); named && arg.closed {
					break
				}
			}
			return c.join(candidates...)
		},
	})
}
