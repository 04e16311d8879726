package flow

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// listFunction handles the functions that return a list or a set.
func (c call) listFunction() (value, bool) {
	first := c.args[0]
	switch c.name {
	case "keys":
		return c.byKey(first.mapKey()), true
	case "values":
		return c.byKey(first.elem()), true
	case "sort":
		return c.reordered(c.frame, c.e, first, analyzer.Sorted, "sorted by value"), true
	case "toset", "setsubtract", "setintersection":
		return c.setOf(c.frame, c.e, first), true
	case "setunion":
		return c.setOf(c.frame, c.e, c.concatenated(c.args)), true
	case "fileset":
		return c.setOf(c.frame, c.e, c.opaque()), true
	case "tolist":
		if first.shape != analyzer.ShapeSet && slices.ContainsFunc(first.is, isAttribute) {
			// Nobody converts what is a list already.
			return c.reordered(c.frame, c.e, first, analyzer.Set, "a set, which Terraform orders by value"), true
		}
		return c.sameOrder(first), true
	case "distinct", "compact", "reverse", "matchkeys":
		return c.sameOrder(first), true
	case "slice":
		list := c.sameOrder(first)
		if len(c.args) > 1 && !c.e.ExpandFinal {
			list = list.tainted(c.picks(c.frame, c.e, first, c.args[1]))
		}
		return list, true
	case "chunklist":
		return c.listOf(c.sameOrder(first), first.order), true
	case "concat":
		return c.concatenated(c.args), true
	case "flatten":
		return c.flatten(first), true
	case "setproduct":
		return c.product(), true
	case "range":
		return c.numbers(), true
	case "formatlist":
		return c.formatList(), true
	case "split":
		return c.split(), true
	case "csvdecode", "regexall":
		return c.listOf(c.opaque(), c.inputOrder), true
	case "cidrsubnets":
		return c.listOf(c.scalar(usesOf(c.args...)), nil), true
	default:
		return value{}, false
	}
}

func isAttribute(s source) bool { return s.kind == analyzer.Ref && s.attr != "" }

func (c call) byKey(elem value) value {
	return c.listOf(elem, func() []source {
		if c.args[0].empty() {
			return nil
		}
		return start(origin{kind: analyzer.Keys, frame: c.frame, expr: c.e, of: c.args[0]}, "sorted by key")
	})
}

func (a *Analysis) sameOrder(coll value) value {
	list := a.listOf(coll.elem(), coll.order)
	list.looped, list.splat = coll.looped, coll.splat
	return list
}

func (a *Analysis) concatenated(lists []value) value {
	return a.listOf(a.joinParts(lists, value.elem), func() []source { return orderOfAll(lists) })
}

// product is setproduct. It returns a set if any argument is one.
func (c call) product() value {
	items := make([]value, len(c.args))
	for i, arg := range c.args {
		items[i] = arg.elem()
	}
	combination := c.tuple(c.frame, c.e, items)
	combination.orderFn = nil
	for i := range items {
		combination.names = append(combination.names, strconv.Itoa(i))
	}
	slices.Sort(combination.names)
	list := c.listOf(combination, func() []source {
		if !slices.ContainsFunc(c.args, value.editable) {
			return nil
		}
		return start(origin{kind: analyzer.Product, frame: c.frame, expr: c.e}, "every combination, the last list changing fastest")
	})
	if slices.ContainsFunc(c.args, func(v value) bool { return v.shape == analyzer.ShapeSet }) {
		list.shape = analyzer.ShapeSet
	}
	return list
}

// numbers is range. Up to a length they are positions; up to a plain number they
// only count replicas.
func (c call) numbers() value {
	lengths := only(usesOf(c.args...), analyzer.Length)
	list := c.listOf(c.nothing(), func() []source {
		var order []source
		for _, s := range lengths {
			order = gather(order, c.orderAsList(s.frame, s.expr, s.of), s.wholeWay())
		}
		if len(order) > 0 && len(lengths) > 1 && lengths[0].marks&lengths[1].marks&multiplied != 0 {
			return start(origin{kind: analyzer.Product, frame: c.frame, expr: c.e}, "a product of lengths")
		}
		return order
	})
	return c.listOf(c.position(c.frame, c.e, list), list.order)
}

func (c call) formatList() value {
	var lists, items []value
	for _, arg := range c.args {
		if arg.shape != analyzer.ShapeScalar {
			lists, arg = append(lists, arg), arg.elem()
		}
		items = append(items, arg)
	}
	return c.listOf(c.scalar(usesOf(items...)), func() []source {
		if proven := slices.DeleteFunc(slices.Clone(lists), func(v value) bool { return !v.sequence() }); len(proven) > 0 {
			return orderOfAll(proven)
		}
		return orderOfAll(lists)
	})
}

// split undoes join, which is how 0.11 passed lists around.
func (c call) split() value {
	text := c.args[len(c.args)-1]
	if text.glued != nil {
		return c.sameOrder(text.glued.along(text.way))
	}
	piece := node{shape: analyzer.ShapeScalar, uses: c.coarsened(), partial: true}
	if isConstant(c.args[0], cty.StringVal(",")) {
		// An id holds no comma, so it comes through whole.
		piece.is = slices.DeleteFunc(text.maybe(), func(s source) bool { return s.kind != analyzer.Ref || s.attr != "id" })
	}
	return c.listOf(c.make(piece), c.inputOrder)
}

// joined is join. With no separator it is the old way to read the attribute of a
// resource whose count is zero or one.
func (c call) joined() value {
	list := c.args[len(c.args)-1]
	if isConstant(c.args[0], cty.StringVal("")) && !list.tuple {
		if elem := list.elem(); len(elem.is) > 0 && !has(elem.is, analyzer.Literal) && has(elem.is, analyzer.Ref) {
			n := elem.mapped(func(part value) value { return part })
			n.shape, n.uses = analyzer.ShapeScalar, usesOf(list)
			return c.make(n)
		}
	}
	v := c.scalar(usesOf(c.args...))
	v.glued = &list
	return v
}

// edited is a string that is made of texts and computed from uses. Where join made some
// of them, split still finds the elements in that order, but no longer as they were.
func (a *Analysis) edited(texts []value, uses []source) value {
	v := a.scalar(uses)
	var lists []value
	for _, text := range texts {
		if text.glued != nil {
			lists = append(lists, text.glued.along(text.way))
		}
	}
	if len(lists) > 0 {
		v.glued = new(a.listOf(a.scalar(uses), func() []source { return orderOfAll(lists) }))
	}
	return v
}
