package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An env is the place where an expression is evaluated.
type env struct {
	*run
	module   *Module
	instance *Instance // nil outside a block
	symbols  *symbol
	// vars, if set, are the only names in scope, as in a template file.
	vars *value.Value
	// attempt is set within try and can. Elsewhere an error fails the plan, so it
	// does no harm to overlook one.
	attempt *attempt
	// document is set in a file of another tool, and answer is what its dialect last returned.
	document *Document
	answer   *value.Value
}

// A symbol is one of the names that loops bind, innermost first. The name is a
// string, or the node that stands for a splat's element.
type symbol struct {
	name  any
	value *value.Value
	outer *symbol
}

func (e *env) with(name any, v *value.Value) *env {
	inner := *e
	inner.symbols = &symbol{name, v, e.symbols}
	return &inner
}

func (e *env) symbol(name any) *value.Value {
	for s := e.symbols; s != nil; s = s.outer {
		if s.name == name {
			return s.value
		}
	}
	return nil
}

func (e *env) legacy() bool { return e.module.Frame.Module.Legacy }

func null() *value.Value { return value.NullOf(cty.DynamicPseudoType) }

func (e *env) eval(expr hclsyntax.Expression) *value.Value {
	if !e.Charge(1) || !e.reach(e.depth+1) {
		return e.stopped()
	}
	e.depth++
	v := e.marked(expr)
	e.depth--
	return v
}

func (e *env) node(expr hclsyntax.Expression) *value.Value {
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.made(value.FromCty(x.Val))
	case *hclsyntax.ParenthesesExpr:
		return e.eval(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.eval(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.template(x)
	case *hclsyntax.TemplateJoinExpr:
		return e.templateLoop(x)
	case *hclsyntax.TupleConsExpr:
		if x == e.supposed {
			return e.tuple(e.instead)
		}
		return e.tuple(x.Exprs)
	case *hclsyntax.ObjectConsExpr:
		return e.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if name, ok := analyzer.KeyName(x); ok {
			return e.made(value.Str(name))
		}
		return e.eval(x.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		if e.document != nil {
			return e.documentReference(x)
		}
		return e.reference(x)
	case *scope.Received:
		return e.receive(x)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.eval(x.Source), x.Traversal)
	case *hclsyntax.AnonSymbolExpr:
		return orUnbound(e.symbol(x), "the element of a splat")
	case *hclsyntax.IndexExpr:
		return e.index(e.collection(x.Collection), e.eval(x.Key))
	case *hclsyntax.SplatExpr:
		return e.splat(x, e.eval(x.Source))
	case *hclsyntax.ForExpr:
		return e.loop(x, e.eval(x.CollExpr))
	case *hclsyntax.ConditionalExpr:
		return e.conditional(x)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(x)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(x)
	case *hclsyntax.FunctionCallExpr:
		return e.call(x)
	default:
		return value.Fail("an expression that cannot be read").Settled()
	}
}

// made charges for a new value.
func (e *env) made(v *value.Value) *value.Value {
	e.Charge(v.Weight() - 1)
	return v
}

func (e *env) evalAll(exprs []hclsyntax.Expression) []*value.Value {
	values := make([]*value.Value, len(exprs))
	for i, expr := range exprs {
		values[i] = e.eval(expr)
		if !e.Charge(0) {
			return []*value.Value{e.stopped()}
		}
	}
	return values
}

func (e *env) template(x *hclsyntax.TemplateExpr) *value.Value {
	parts := e.evalAll(x.Parts)
	if len(parts) == 1 && parts[0].Kind() == value.String {
		return parts[0]
	}
	return e.join(parts)
}

func (e *env) templateLoop(x *hclsyntax.TemplateJoinExpr) *value.Value {
	parts := e.eval(x.Tuple)
	if parts.Kind() == value.Unknown {
		return e.join([]*value.Value{parts})
	}
	return e.join(parts.Elems()).SensitiveIf(parts.Sensitive())
}

func (e *env) join(parts []*value.Value) *value.Value {
	var text strings.Builder
	known := true
	for _, part := range parts {
		switch {
		case part.Kind() == value.Unknown:
			known = false
		case !part.IsPrimitive():
			return value.Fail("a template holds a null or a collection")
		case !e.Charge(part.Weight() - 1):
			return e.stopped()
		}
		text.WriteString(part.Text())
	}
	if !known {
		return value.Derive("template", parts...).Typed(cty.String)
	}
	return value.Str(text.String()).From("template", parts...)
}

func (e *env) tuple(exprs []hclsyntax.Expression) *value.Value {
	tuple := value.NewTuple(e.evalAll(exprs))
	if !e.legacy() || tuple.Len() != len(exprs) {
		return tuple
	}
	// In 0.11, ["${list}"] is the list itself.
	var flat []*value.Value
	for i, elem := range tuple.Elems() {
		switch _, wrapped := exprs[i].(*hclsyntax.TemplateWrapExpr); {
		case wrapped && elem.IsSequence() && e.Charge(elem.Len()):
			flat = append(flat, elem.Elems()...)
		case wrapped && elem.Kind() == value.Unknown && !elem.Type().IsPrimitiveType():
			return value.Derive("flatten", tuple)
		default:
			flat = append(flat, elem)
		}
	}
	return value.NewTuple(flat)
}

func (e *env) object(x *hclsyntax.ObjectConsExpr) *value.Value {
	parts := make([]*value.Value, 0, 2*len(x.Items))
	entries := make([]value.Entry, 0, len(x.Items))
	for _, item := range x.Items {
		key, elem := keyOf(e.eval(item.KeyExpr)), e.eval(item.ValueExpr)
		if !e.Charge(0) {
			return e.stopped()
		}
		parts = append(parts, key, elem)
		if key.Kind() == value.String {
			entries = append(entries, value.Entry{Key: key, Value: elem})
		}
	}
	if len(entries) < len(x.Items) {
		return value.Derive("object", parts...)
	}
	return value.NewObject(entries)
}

// keyOf returns a string or an unknown.
func keyOf(v *value.Value) *value.Value {
	if v.Kind() == value.Null {
		return value.Fail("a key is null")
	}
	return value.Convert(v, cty.String)
}

func (e *env) call(x *hclsyntax.FunctionCallExpr) *value.Value {
	switch x.Name {
	case "try":
		return e.catch((*env).try, x.Args)
	case "can":
		return e.catch((*env).can, x.Args)
	case "yamldecode", "jsondecode", "csvdecode":
		if e.document == nil && len(x.Args) == 1 && !x.ExpandFinal {
			return e.decode(x.Name, e.eval(x.Args[0]))
		}
	case "element":
		if len(x.Args) == 2 && !x.ExpandFinal {
			list, index := e.collection(x.Args[0]), e.eval(x.Args[1])
			if list.Kind() == value.Tuple && strings.HasPrefix(index.Text(), "-") && e.failsInOlderVersions() {
				return value.Fail("a negative index")
			}
			return funcs.Call(e, x.Name, []*value.Value{list, index})
		}
	}
	args := e.evalAll(x.Args)
	if x.Name == "abspath" && !e.checking && len(args) == 1 && args[0].Kind() == value.String {
		return e.abspath(args[0])
	}
	if x.ExpandFinal && len(args) > 0 {
		last := args[len(args)-1]
		if last.Kind() == value.Unknown {
			return value.Derive(x.Name+"...", args...)
		}
		if !last.IsCollection() || last.IsMapping() {
			return value.Fail("an expanded argument is not a list")
		}
		e.Charge(last.Len())
		args = append(args[:len(args)-1], last.Elems()...)
		return e.apply(x, args).SensitiveIf(last.WhollySensitive())
	}
	return e.apply(x, args)
}
