package plan

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An attribute is one that the type of a variable names, at any depth.
type attribute struct{ variable, name string }

// defaults holds the values of the optional attributes that callers are taken to leave out.
type defaults map[attribute]*value.Value

// withOptionalDefaults does for the optional attributes of a library's variables what
// [eval.Planning.Defaulted] does for the variables: one that is new, or whose default
// changes, has its default.
func withOptionalDefaults(old, now *eval.Module) (*eval.Module, *eval.Module) {
	was, is := defaults{}, defaults{}
	for name, v := range now.Frame.Module.Variables {
		earlier := old.Frame.Module.Variables[name]
		if earlier == nil || earlier.Block == v.Block {
			continue
		}
		uses := map[string]int{}
		pairAttributes(v.Block.Argument("type"), v.Block.Argument("type"), func(key string, _, _ hclsyntax.Expression) { uses[key]++ })
		pairAttributes(earlier.Block.Argument("type"), v.Block.Argument("type"), func(key string, before, after hclsyntax.Expression) {
			at, a, b := attribute{"var." + name, key}, defaultOf(old, before), defaultOf(now, after)
			switch {
			case b == nil || uses[key] > 1: // a name alone does not say which is read
			case before == nil:
				is[at] = b
			case a != nil && !areEqual(a, b):
				was[at], is[at] = a, b
			}
		})
	}
	return was.apply(old), is.apply(now)
}

// pairAttributes visits each attribute of a type with its type, and that in an earlier type
// or nil. It goes only as deep as the two have one shape.
func pairAttributes(was, is hclsyntax.Expression, visit func(name string, was, is hclsyntax.Expression)) {
	a, b := constructorOf(was), constructorOf(is)
	if a == nil || b == nil || a.Name != b.Name {
		return
	}
	before, wasObject := a.Args[0].(*hclsyntax.ObjectConsExpr)
	after, isObject := b.Args[0].(*hclsyntax.ObjectConsExpr)
	if !wasObject || !isObject {
		pairAttributes(a.Args[0], b.Args[0], visit)
		return
	}
	earlier := map[string]hclsyntax.Expression{}
	for _, item := range before.Items {
		name, _ := analyzer.KeyName(item.KeyExpr)
		earlier[name] = item.ValueExpr
	}
	for _, item := range after.Items {
		name, _ := analyzer.KeyName(item.KeyExpr)
		visit(name, earlier[name], item.ValueExpr)
		pairAttributes(earlier[name], item.ValueExpr, visit)
	}
}

// constructorOf returns the call that makes a type, such as map(...), or nil.
func constructorOf(ty hclsyntax.Expression) *hclsyntax.FunctionCallExpr {
	switch call, ok := ty.(*hclsyntax.FunctionCallExpr); {
	case !ok || len(call.Args) == 0:
		return nil
	case call.Name == "optional":
		return constructorOf(call.Args[0])
	default:
		return call
	}
}

// defaultOf returns the value of an optional attribute that is left out, and otherwise nil.
func defaultOf(m *eval.Module, ty hclsyntax.Expression) *value.Value {
	switch call, ok := ty.(*hclsyntax.FunctionCallExpr); {
	case !ok || call.Name != "optional":
		return nil
	case len(call.Args) < 2:
		return orNull(nil)
	default:
		return m.Value(call.Args[1]).Value
	}
}

func (d defaults) apply(root *eval.Module) *eval.Module {
	if len(d) == 0 {
		return root
	}
	return root.With(func(_ *eval.Module, _ hclsyntax.Expression, evaluate func() *value.Value) *value.Value {
		return d.fill(evaluate())
	})
}

// fill returns the default, or the part of it, that an unknown stands for, or else the unknown.
func (d defaults) fill(v *value.Value) *value.Value {
	op, args := v.Derivation()
	if v.Kind() != value.Unknown || op != "index" || args[1].Kind() != value.String {
		return v
	}
	if preset := d[attribute{variableOf(args[0]), args[1].Text()}]; preset != nil {
		return preset
	}
	if outer := d.fill(args[0]); outer.IsMapping() && outer.Get(args[1].Text()) != nil {
		return outer.Get(args[1].Text())
	}
	return v
}

// variableOf returns the name of the unset variable that an unknown is a part of, or "".
func variableOf(v *value.Value) string {
	for v.Kind() == value.Unknown {
		switch op, args := v.Derivation(); {
		case op == "index" || op == "element":
			v = args[0]
		case op == "" && v.Causes()[0].Reason == value.Unset:
			return v.Causes()[0].Name
		default:
			return ""
		}
	}
	return ""
}
