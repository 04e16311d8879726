package flow

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A call is a function call with the values of its arguments.
type call struct {
	*Analysis
	frame *scope.Frame
	e     *hclsyntax.FunctionCallExpr
	name  string
	args  []value
}

func (a *Analysis) call(f *scope.Frame, e *hclsyntax.FunctionCallExpr) value {
	c := call{a, f, e, e.Name, a.exprs(f, e.Args)}
	if last := len(c.args) - 1; e.ExpandFinal && last >= 0 {
		if spread := c.args[last]; spread.tuple {
			c.args = c.args[:last]
			for _, item := range spread.alts {
				c.args = append(c.args, item.along(spread.way))
			}
		} else if c.name == "concat" {
			return c.flatten(spread)
		} else {
			c.args[last] = spread.elem()
		}
	}
	switch {
	case slices.Contains(analyzer.VolatileFunctions(), c.name):
		is := start(origin{kind: analyzer.Volatile, frame: f, expr: e, attr: c.name}, "new on every run")
		return a.make(node{shape: analyzer.ShapeScalar, is: is, uses: usesOf(c.args...)})
	case c.name == "list":
		return a.tuple(f, e, c.args)
	}
	if len(c.args) == 0 {
		return a.nothing()
	}
	for _, family := range []func() (value, bool){c.listFunction, c.mapFunction, c.choiceFunction, c.scalarFunction} {
		if v, ok := family(); ok {
			return v
		}
	}
	return c.opaque()
}

// opaque is the result of a function that is not understood.
func (c call) opaque() value {
	return c.make(node{uses: usesOf(c.args...), partial: true, orderFn: c.inputOrder})
}

func (c call) inputOrder() []source {
	return start(origin{kind: analyzer.Input, frame: c.frame, expr: c.e}, "a list in the order given")
}

// choiceFunction handles the functions that return one of the values given.
func (c call) choiceFunction() (value, bool) {
	first, plain := c.args[0], len(c.args) == len(c.e.Args) && !c.e.ExpandFinal
	switch {
	case c.name == "try" || c.name == "coalesce" || c.name == "coalescelist":
		choices := make([]value, len(c.args))
		for i := range choices {
			choices[i] = c.fallback(i, c.args[:i]...)
		}
		return c.join(choices...), true
	case c.name == "sensitive" || c.name == "nonsensitive" || c.name == "tostring" || c.name == "tonumber":
		return first, true
	case c.name == "one":
		return first.elem(), true
	case c.name == "element" && plain && len(c.args) == 2:
		if first.tuple && !has(usesOf(c.args[1]), analyzer.Position) && c.selected(first, c.args[1]).shape == analyzer.ShapeNull {
			return first.elem(), true // the index wraps around
		}
		return c.index(c.frame, c.e, first, c.e.Args[1], c.args[1]), true
	case c.name == "lookup" && plain && len(c.args) >= 2:
		found := c.entry(c.frame, c.e, first, c.e.Args[1], c.args[1])
		if len(c.args) > 2 {
			found = c.join(found, c.fallback(2, found))
		}
		return c.join(found), true
	case c.name == "jsondecode" || c.name == "yamldecode":
		if encoded, ok := c.frame.Module.Definition(c.e.Args[0]).(*hclsyntax.FunctionCallExpr); ok && encoded.Name == c.name[:4]+"encode" && len(encoded.Args) == 1 {
			if v := c.defined(c.frame, encoded.Args[0]); v.sequence() {
				return c.sameOrder(v), true
			}
		}
		if decoded := c.Eval(c.frame, c.e); decoded.IsKnown() {
			return c.constant(c.frame, c.e, decoded), true
		}
	}
	return value{}, false
}

func (c call) scalarFunction() (value, bool) {
	switch c.name {
	case "length":
		return c.length(), true
	case "index":
		return c.indexOf(), true
	case "can", "contains", "startswith", "endswith", "strcontains", "alltrue", "anytrue", "fileexists", "signum", "timecmp":
		return c.scalar(tested(usesOf(c.args...))), true
	case "min":
		if slices.ContainsFunc(c.args, func(v value) bool { return isConstant(v, cty.NumberIntVal(1)) }) {
			return c.scalar(tested(usesOf(c.args...))), true // a switch: zero or one
		}
		return c.scalar(usesOf(c.args...)), true
	case "formatdate", "substr", "regex":
		return c.scalar(c.coarsened()), true
	case "format":
		v := c.edited(c.args, usesOf(c.args...))
		v.text = !isConstant(c.args[0], cty.StringVal("%d"))
		return v, true
	case "join":
		return c.joined(), true
	case "lower", "upper", "title", "replace", "trim", "trimspace", "trimprefix", "trimsuffix", "chomp":
		return c.edited(c.args[:1], usesOf(c.args...)), true
	case "templatefile", "templatestring":
		return c.scalar(gather(c.renderedUses(), c.volatileText(c.frame, c.e.Args[0]), way{})), true
	case "max", "floor", "ceil", "abs", "sum", "jsonencode", "yamlencode", "md5", "sha1", "sha256", "cidrsubnet", "cidrhost", "file":
		return c.scalar(usesOf(c.args...)), true
	default:
		return value{}, false
	}
}

func isConstant(v value, want cty.Value) bool {
	return len(v.is) == 1 && !v.partial && v.is[0].kind == analyzer.Literal && v.is[0].lit.RawEquals(want)
}

// length drops the order and the contents of its argument.
func (c call) length() value {
	of := c.args[0]
	n := node{shape: analyzer.ShapeScalar, uses: only(gather(nil, of.uses, of.way), analyzer.Pick), partial: true}
	if of.shape != analyzer.ShapeScalar && of.shape != analyzer.ShapeNull {
		n.is = start(origin{kind: analyzer.Length, frame: c.frame, expr: c.e, of: of}, "counted here")
	}
	return c.make(n)
}

func (c call) indexOf() value {
	position := c.position(c.frame, c.e, c.args[0])
	if len(c.e.Args) == 2 && mentions(c.frame.Module, c.e.Args[1], isEach) {
		position = position.marked(perInstance)
	}
	return position.tainted(tested(usesOf(c.args[1:]...)))
}

// coarsened returns the uses of a function that cuts a string down. A part of
// plantimestamp() without the time of day is known at plan time, and steady.
func (c call) coarsened() []source {
	uses := usesOf(c.args...)
	if c.name == "formatdate" && slices.ContainsFunc(c.args[0].is, func(s source) bool {
		return s.kind == analyzer.Literal && s.lit.Type() == cty.String && strings.ContainsAny(s.lit.AsString(), "ms")
	}) {
		return uses
	}
	return slices.DeleteFunc(uses, func(s source) bool { return s.kind == analyzer.Volatile && s.attr == "plantimestamp" })
}
