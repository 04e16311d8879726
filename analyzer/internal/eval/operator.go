package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// truth returns a bool or an unknown. In 0.11, 1 and 0 are true and false.
func (e *env) truth(v *value.Value) *value.Value {
	if v.Kind() == value.Null {
		return value.Fail("a condition is null")
	}
	if e.legacy() && v.Kind() == value.Number {
		v = value.Convert(v, cty.String)
	}
	return value.Convert(v, cty.Bool)
}

// number returns a number or an unknown. In 0.11, true and false are 1 and 0.
func (e *env) number(v *value.Value) *value.Value {
	switch {
	case v.Kind() == value.Null:
		return value.Fail("a number is null")
	case e.legacy() && v.Text() == "true":
		return value.Int(1).From("number", v)
	case e.legacy() && v.Text() == "false":
		return value.Int(0).From("number", v)
	default:
		return e.made(value.Convert(v, cty.Number))
	}
}

func (e *env) conditional(x *hclsyntax.ConditionalExpr) *value.Value {
	cond := e.truth(e.eval(x.Condition))
	if cond.Kind() == value.Unknown {
		return e.undecided(x, cond)
	}
	taken, other := x.TrueResult, x.FalseResult
	if !cond.True() {
		taken, other = other, taken
	}
	v := e.eval(taken)
	if v.Kind() != value.Unknown && (e.Catching() || (v.Kind() != value.String && v.Kind() != value.Null)) {
		v = e.unify(v, other)
	}
	return v.SensitiveIf(cond.Sensitive())
}

// unify converts a result to the type that it shares with the branch not taken. That
// can turn a tuple into a set, and so change its order.
func (e *env) unify(v *value.Value, other hclsyntax.Expression) *value.Value {
	used := len(e.current.uses)
	w := e.eval(other)
	e.current.uses = e.current.uses[:used]
	if !e.Charge((v.Weight() + w.Weight()) / 4) {
		return e.stopped()
	}
	own := v.Type()
	ty, ok := value.Unify([]cty.Type{own, w.Type()})
	ok = ok && (!e.Catching() || unifiesInHCL(v, w))
	if ok && ty.Equals(own) {
		return v
	}
	if ok {
		if converted := funcs.Convert(e, v, ty); !converted.Failed() {
			return converted
		}
	}
	if e.Catching() {
		return value.Fail("the results of a condition differ in type").Settled()
	}
	return v
}

// unifiesInHCL asks HCL, which refuses some nested types that [value.Unify] accepts.
// It takes quadratic time, so large values get the benefit of the doubt.
func unifiesInHCL(v, w *value.Value) bool {
	const small = 30
	if (!v.IsCollection() && !w.IsCollection()) || v.Weight()+w.Weight() > small {
		return true
	}
	literal := func(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: v} }
	_, diags := (&hclsyntax.ConditionalExpr{Condition: literal(cty.True), TrueResult: literal(v.Cty()), FalseResult: literal(w.Cty())}).Value(nil)
	return !diags.HasErrors()
}

func (e *env) undecided(x *hclsyntax.ConditionalExpr, cond *value.Value) *value.Value {
	if e.checking {
		return value.Derive(OpConditional, cond)
	}
	yes, no := e.eval(x.TrueResult).Settled(), e.eval(x.FalseResult).Settled()
	unknown := value.Derive(OpConditional, cond.Plain(), yes, no)
	switch {
	case IsOff(no):
		return unknown.Guarded(e.unify(yes.IfOn(), x.FalseResult))
	case IsOff(yes):
		return unknown.Guarded(e.unify(no.IfOn(), x.TrueResult))
	default:
		return unknown
	}
}

// IsOff reports whether a count or for_each gives no instances.
func IsOff(v *value.Value) bool { return (v.IsCollection() && v.Len() == 0) || v.Text() == "0" }

func (e *env) unary(x *hclsyntax.UnaryOpExpr) *value.Value {
	if x.Op == hclsyntax.OpNegate {
		return e.arithmetic(hclsyntax.OpMultiply, value.Int(-1), e.number(e.eval(x.Val)))
	}
	v := e.truth(e.eval(x.Val))
	if v.Kind() == value.Unknown {
		return value.Derive("!", v).Typed(cty.Bool)
	}
	return value.Truth(!v.True()).From("!", v)
}

var symbols = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalOr: "||",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-",
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (e *env) binary(x *hclsyntax.BinaryOpExpr) *value.Value {
	switch x.Op {
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
		return e.logical(x)
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		return e.equality(x.Op, e.eval(x.LHS), e.eval(x.RHS))
	default:
		return e.arithmetic(x.Op, e.number(e.eval(x.LHS)), e.number(e.eval(x.RHS)))
	}
}

// logical lets either operand decide, even if the other is unknown.
func (e *env) logical(x *hclsyntax.BinaryOpExpr) *value.Value {
	decides := func(v *value.Value) bool {
		return v.Kind() == value.Bool && v.True() == (x.Op == hclsyntax.OpLogicalOr)
	}
	a, odd := e.operand(x.LHS)
	if odd {
		return a.Settled()
	}
	if decides(a) && !e.Catching() {
		return a
	}
	switch b, odd := e.operand(x.RHS); {
	case b.Failed() && !odd && decides(a) && e.failsInOlderVersions():
		return b
	case decides(a) && !odd:
		return a
	case odd:
		return b.Settled()
	case a.Failed() && decides(b):
		return a.Settled()
	case a.Known() || decides(b):
		return b.SensitiveIf(a.Sensitive())
	case b.Known():
		return a.SensitiveIf(b.Sensitive())
	default:
		return value.Derive(symbols[x.Op], a, b.Settled()).Typed(cty.Bool)
	}
}

// operand evaluates a side of && or ||, and reports whether it is a value other than
// a bool. Versions of HCL differ on what that gives.
func (e *env) operand(expr hclsyntax.Expression) (truth *value.Value, odd bool) {
	v := e.eval(expr)
	truth = e.truth(v)
	return truth, truth.Failed() && !v.Failed()
}

func (e *env) equality(op *hclsyntax.Operation, a, b *value.Value) *value.Value {
	if e.legacy() && a.IsPrimitive() && b.IsPrimitive() && a.Kind() != b.Kind() {
		// 0.11 converts one side to the type of the other, in ways that varied.
		if x, y := e.number(a), e.number(b); x.Known() && y.Known() {
			a, b = x, y
		}
	}
	if !e.Charge(min(a.Weight(), b.Weight())/2 + (a.Weight()+b.Weight())/64) {
		return e.stopped()
	}
	equal, known := value.Equal(a, b)
	if !known {
		return value.Derive(symbols[op], a, b).Typed(cty.Bool)
	}
	return value.Truth(equal == (op == hclsyntax.OpEqual)).From(symbols[op], a, b)
}

func (e *env) arithmetic(op *hclsyntax.Operation, a, b *value.Value) *value.Value {
	if !a.Known() || !b.Known() {
		unknown := value.Derive(symbols[op], a, b).Typed(op.Type)
		if x, y := a.IfOn(), b.IfOn(); op == hclsyntax.OpMultiply && x.Known() && y.Known() {
			return unknown.Guarded(e.arithmetic(op, e.number(x), e.number(y)))
		}
		return unknown
	}
	if (op == hclsyntax.OpDivide || op == hclsyntax.OpModulo) && b.Cty().AsBigFloat().Sign() == 0 {
		return value.Fail("a division by zero").Settled()
	}
	result := e.wholeArithmetic(op, a, b)
	if result == nil {
		e.Charge(8)
		v, err := op.Impl.Call([]cty.Value{a.Cty(), b.Cty()})
		if err != nil {
			return value.Fail("an operator rejects its operands")
		}
		result = e.made(value.FromCty(v))
	}
	return result.From(symbols[op], a, b)
}

// wholeArithmetic computes the common cases, which go-cty is slow at, or returns nil.
func (e *env) wholeArithmetic(op *hclsyntax.Operation, a, b *value.Value) *value.Value {
	const small = 1 << 15 // a product fits any int
	x, okX := a.Whole()
	y, okY := b.Whole()
	if !okX || !okY || a.Cty().AsBigFloat().Signbit() || b.Cty().AsBigFloat().Signbit() || max(x, y) >= small {
		return nil
	}
	switch symbols[op] {
	case "+":
		return value.Int(x + y)
	case "-":
		return value.Int(x - y)
	case "*":
		return value.Int(x * y)
	case "%":
		return value.Int(x % y)
	case ">":
		return value.Truth(x > y)
	case "<":
		return value.Truth(x < y)
	case "/":
		if e.legacy() || x%y == 0 { // 0.11 drops the remainder
			return value.Int(x / y)
		}
	}
	return nil
}
