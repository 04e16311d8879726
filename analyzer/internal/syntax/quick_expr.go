package syntax

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// operators lists the binary operators, each before any that it starts with. One of
// a higher level binds tighter.
var operators = []struct {
	symbol string
	level  int
	op     *hclsyntax.Operation
}{
	{"||", 1, hclsyntax.OpLogicalOr},
	{"&&", 2, hclsyntax.OpLogicalAnd},
	{"==", 3, hclsyntax.OpEqual},
	{"!=", 3, hclsyntax.OpNotEqual},
	{"<=", 4, hclsyntax.OpLessThanOrEqual},
	{">=", 4, hclsyntax.OpGreaterThanOrEqual},
	{"<", 4, hclsyntax.OpLessThan},
	{">", 4, hclsyntax.OpGreaterThan},
	{"+", 5, hclsyntax.OpAdd},
	{"-", 5, hclsyntax.OpSubtract},
	{"*", 6, hclsyntax.OpMultiply},
	{"/", 6, hclsyntax.OpDivide},
	{"%", 6, hclsyntax.OpModulo},
}

func between(first, last hclsyntax.Expression) hcl.Range {
	return hcl.RangeBetween(first.Range(), last.Range())
}

func (r *quickReader) expression() hclsyntax.Expression {
	condition := r.operation(0)
	if !r.accept("?") {
		return condition
	}
	e := &hclsyntax.ConditionalExpr{Condition: condition, TrueResult: r.expression()}
	r.expect(":")
	e.FalseResult = r.expression()
	e.SrcRange = between(condition, e.FalseResult)
	return e
}

// operation reads operands that are joined by operators above a level.
func (r *quickReader) operation(above int) hclsyntax.Expression {
	left := r.operand()
	for {
		op, level := r.operator(above)
		if op == nil {
			return left
		}
		right := r.operation(level)
		left = &hclsyntax.BinaryOpExpr{LHS: left, Op: op, RHS: right, SrcRange: between(left, right)}
	}
}

func (r *quickReader) operator(above int) (op *hclsyntax.Operation, level int) {
	c := r.next()
	if c == '\n' || c == ',' || c == ')' || c == '}' || c == ']' {
		return nil, 0 // by far the commonest
	}
	for _, o := range operators {
		if o.symbol[0] == c && o.level > above && !r.at("<<") && r.accept(o.symbol) {
			return o.op, o.level
		}
	}
	return nil, 0
}

func (r *quickReader) operand() hclsyntax.Expression { return r.steps(r.term()) }

func (r *quickReader) term() hclsyntax.Expression {
	c := r.next()
	start := r.i
	switch {
	case isDigit(c):
		return &hclsyntax.LiteralValueExpr{Val: r.number(), SrcRange: r.since(start)}
	case wordBytes[c] && c != '-':
		return r.named()
	case r.accept(`"`):
		return r.quoted(start)
	case r.accept("<<"):
		return r.heredoc(start)
	case r.accept("("):
		return &hclsyntax.ParenthesesExpr{Expression: r.enclosed(")"), SrcRange: r.since(start)}
	case r.accept("["), r.accept("{"):
		return r.collection(c)
	case r.accept("-"):
		return r.unary(hclsyntax.OpNegate)
	case r.accept("!"):
		return r.unary(hclsyntax.OpLogicalNot)
	default:
		return r.giveUp()
	}
}

// enclosed reads an expression that may span lines, and the bracket that ends it.
func (r *quickReader) enclosed(closer string) hclsyntax.Expression {
	defer r.join()()
	e := r.expression()
	r.expect(closer)
	return e
}

// join makes line endings white space, and returns a function that undoes that.
func (r *quickReader) join() func() {
	outer := r.joined
	r.joined = true
	return func() { r.joined = outer }
}

func (r *quickReader) unary(op *hclsyntax.Operation) hclsyntax.Expression {
	e := &hclsyntax.UnaryOpExpr{Op: op, SymbolRange: r.last()}
	e.Val = r.operand()
	e.SrcRange = hcl.RangeBetween(e.SymbolRange, e.Val.Range())
	return e
}

// digits holds the commonest numbers, since parsing one is slow.
var digits = func() (all [10]cty.Value) {
	for i := range all {
		all[i] = cty.MustParseNumberVal(strconv.Itoa(i))
	}
	return all
}()

func (r *quickReader) number() cty.Value {
	start := r.i
	r.i = numberEnd(r.src, start)
	if r.i == start+1 {
		return digits[r.src[start]-'0']
	}
	value, err := cty.ParseNumberVal(r.src[start:r.i])
	if err != nil {
		r.giveUp()
	}
	return value
}

// named reads a call, a keyword or the root of a reference.
func (r *quickReader) named() hclsyntax.Expression {
	name, at := r.identifier()
	switch {
	case r.next() == ':' && r.at("::"):
		return r.namespaced(name, at)
	case r.accept("("):
		return r.call(&hclsyntax.FunctionCallExpr{Name: name, NameRange: at, OpenParenRange: r.last()})
	case name == "true" || name == "false":
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(name == "true"), SrcRange: at}
	case name == "null":
		return &hclsyntax.LiteralValueExpr{Val: cty.NullVal(cty.DynamicPseudoType), SrcRange: at}
	}
	ref := &struct {
		hclsyntax.ScopeTraversalExpr
		steps [2]hcl.Traverser // nearly every root has a step after it
	}{}
	ref.Traversal, ref.SrcRange = append(ref.steps[:0], hcl.TraverseRoot{Name: name, SrcRange: at}), at
	return &ref.ScopeTraversalExpr
}

// namespaced reads a call such as provider::aws::arn_parse(x), after its first name.
func (r *quickReader) namespaced(name string, at hcl.Range) hclsyntax.Expression {
	for r.accept("::") {
		inner, _ := r.identifier()
		name, at = name+"::"+inner, r.from(at)
	}
	r.expect("(")
	return r.call(&hclsyntax.FunctionCallExpr{Name: strings.TrimPrefix(name, "core::"), NameRange: at, OpenParenRange: r.last()})
}

func (r *quickReader) call(e *hclsyntax.FunctionCallExpr) hclsyntax.Expression {
	defer r.join()()
	e.Args = r.list(')')
	e.ExpandFinal = len(e.Args) > 0 && r.accept("...")
	r.expect(")")
	e.CloseParenRange = r.last()
	return e
}

// list reads expressions between commas, up to a closer.
func (r *quickReader) list(closer byte) (all []hclsyntax.Expression) {
	for r.next() != closer {
		all = append(all, r.expression())
		if !r.accept(",") {
			break
		}
	}
	return all
}

// steps reads the attributes, indexes and splats that follow an expression.
func (r *quickReader) steps(e hclsyntax.Expression) hclsyntax.Expression {
	for {
		c := r.next()
		start := r.i
		switch {
		case c == '[':
			r.i++
			e = r.index(e, start)
		case c != '.' || r.at("..."):
			return e
		case r.accept(".*"):
			e = r.attributeSplat(e, start)
		default:
			e = extend(e, r.dotted())
		}
	}
}

// dotted reads a dot and the name or the whole number after it.
func (r *quickReader) dotted() hcl.Traverser {
	start := r.i
	r.i++
	if !isDigit(r.next()) {
		name, _ := r.identifier()
		return hcl.TraverseAttr{Name: name, SrcRange: r.since(start)}
	}
	key := r.number()
	if strings.Contains(r.src[start+1:r.i], ".") {
		r.giveUp()
	}
	return hcl.TraverseIndex{Key: key, SrcRange: r.since(start)}
}

// index reads what follows the opening bracket at start.
func (r *quickReader) index(of hclsyntax.Expression, start int) hclsyntax.Expression {
	open := r.last()
	if r.accept("*]") {
		item := &hclsyntax.AnonSymbolExpr{SrcRange: r.since(start)}
		return splat(of, item, r.steps(item))
	}
	key := r.enclosed("]")
	brackets := r.since(start)
	constant := key
	if t, ok := key.(*hclsyntax.TemplateExpr); ok && t.IsStringLiteral() {
		constant = t.Parts[0]
	}
	if literal, ok := constant.(*hclsyntax.LiteralValueExpr); ok {
		return extend(of, hcl.TraverseIndex{Key: literal.Val, SrcRange: brackets})
	}
	return &hclsyntax.IndexExpr{Collection: of, Key: key, SrcRange: r.from(of.Range()), OpenRange: open, BracketRange: brackets}
}

// attributeSplat reads what follows the .* at start, which takes in only dotted steps.
func (r *quickReader) attributeSplat(of hclsyntax.Expression, start int) hclsyntax.Expression {
	item := &hclsyntax.AnonSymbolExpr{SrcRange: r.since(start)}
	var steps hcl.Traversal
	for r.next() == '.' && !r.at("...") {
		steps = append(steps, r.dotted())
	}
	if len(steps) == 0 {
		return splat(of, item, item)
	}
	return splat(of, item, &hclsyntax.RelativeTraversalExpr{Source: item, Traversal: steps, SrcRange: steps.SourceRange()})
}

func splat(of hclsyntax.Expression, item *hclsyntax.AnonSymbolExpr, each hclsyntax.Expression) hclsyntax.Expression {
	return &hclsyntax.SplatExpr{Source: of, Each: each, Item: item, SrcRange: between(of, each), MarkerRange: item.SrcRange}
}

// extend returns an expression with one more constant step.
func extend(e hclsyntax.Expression, step hcl.Traverser) hclsyntax.Expression {
	whole := hcl.RangeBetween(e.Range(), step.SourceRange())
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		e.Traversal, e.SrcRange = append(e.Traversal, step), whole
	case *hclsyntax.RelativeTraversalExpr:
		e.Traversal, e.SrcRange = append(e.Traversal, step), whole
	default:
		return &hclsyntax.RelativeTraversalExpr{Source: e, Traversal: hcl.Traversal{step}, SrcRange: whole}
	}
	return e
}
