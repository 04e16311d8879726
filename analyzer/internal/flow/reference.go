package flow

import (
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

func (a *Analysis) reference(f *scope.Frame, expr hclsyntax.Expression) value {
	bound := f.Module.Bind(expr)
	return traverse(a.target(f, expr, bound), bound.Rest)
}

func (a *Analysis) target(f *scope.Frame, expr hclsyntax.Expression, bound scope.Binding) value {
	switch bound.Target {
	case scope.Var:
		return a.variable(f, f.Module.Variables[bound.Name])
	case scope.Local:
		local := f.Module.Locals[bound.Name]
		return a.defined(f, local.Expr).along(step(local.NameRange, "through local.", bound.Name))
	case scope.Resource:
		return a.instances(f, bound.Block, a.ref(f, expr, bound.Block, ""))
	case scope.Call:
		return a.instances(f, bound.Block, a.outputs(f, expr, bound.Block))
	case scope.CountIndex:
		is := start(origin{kind: analyzer.Position, frame: f, expr: expr, block: bound.Block}, "count.index")
		return a.make(node{shape: analyzer.ShapeScalar, is: is})
	case scope.EachKey, scope.EachValue, scope.Each:
		return a.each(f, bound)
	case scope.Iterator:
		return a.pair(a.loopKey(f, bound.Block.Repeat), a.loopValue(f, bound.Block.Repeat))
	case scope.ForKey:
		return filtered(f, bound.For, a.loopKey(f, bound.For.CollExpr))
	case scope.ForValue:
		return filtered(f, bound.For, a.keptValue(f, bound.For))
	case scope.SplatItem:
		return a.splatItem(f, bound.Splat)
	case scope.Path, scope.Terraform:
		return a.scalar(nil)
	default:
		if b, rest := f.Module.Presumed(expr); b != nil {
			return a.presumed(f, expr, b, rest)
		}
		return a.nothing()
	}
}

// presumed is a part of a data source that is not declared. Only an index or a splat
// shows that it has instances.
func (a *Analysis) presumed(f *scope.Frame, expr hclsyntax.Expression, b *analyzer.Block, rest hcl.Traversal) value {
	one := a.ref(f, expr, b, "")
	if len(rest) == 0 {
		return a.make(node{partial: true, elemFn: func() value { return one }, fieldFn: one.field})
	}
	if _, indexed := rest[0].(hcl.TraverseIndex); indexed {
		rest = rest[1:]
	}
	return traverse(one, rest)
}

func (a *Analysis) pair(key, elem value) value {
	return a.record([]field{{"key", key}, {"value", elem}}, nil, nil)
}

func (a *Analysis) each(f *scope.Frame, bound scope.Binding) value {
	forEach := bound.Block.Attr("for_each")
	if forEach == nil {
		return a.nothing()
	}
	if bound.Target == scope.EachValue {
		return a.loopValue(f, forEach.Expr).marked(perInstance)
	}
	key := a.loopKey(f, forEach.Expr).marked(perInstance)
	if bound.Target == scope.EachKey {
		return key
	}
	return a.pair(key, a.loopValue(f, forEach.Expr).marked(perInstance))
}

// ref is the attribute attr of one instance of a resource. It ends the trace.
func (a *Analysis) ref(f *scope.Frame, expr hclsyntax.Expression, b *analyzer.Block, attr string) value {
	n := node{is: start(origin{kind: analyzer.Ref, frame: f, expr: expr, block: b, attr: attr}, "read here")}
	if b.Type == "data" && attr != "" {
		n.uses = a.volatileRead(f, b, attr)
	}
	element := func() value {
		elem := a.ref(f, expr, b, attr)
		elem.shape = analyzer.ShapeUnknown
		return elem
	}
	n.elemFn = element
	n.fieldFn = func(name string) value {
		if _, err := strconv.Atoi(name); err == nil {
			return element()
		}
		if attr != "" {
			name = attr + "." + name
		}
		return a.ref(f, expr, b, name)
	}

	kind, note := analyzer.Remote, "a list in the provider's order"
	switch provider.CollectionOf(b.Type, b.Labels[0], attr, f.ProviderVersions) {
	case provider.Set:
		n.shape, kind, note = analyzer.ShapeSet, analyzer.Set, "a set, which Terraform orders by value"
	case provider.List:
		n.shape = analyzer.ShapeList
	case provider.Unknown:
		if attr == "" {
			n.shape = analyzer.ShapeMap
		}
	}
	v := a.make(n)
	v.orderFn = func() []source { return start(origin{kind: kind, frame: f, expr: expr, of: v}, note) }
	return v
}

// outputs is one instance of a module call. Each output is resolved when it is
// read, so two modules may feed each other.
func (a *Analysis) outputs(f *scope.Frame, expr hclsyntax.Expression, call *analyzer.Block) value {
	remote := func() value {
		return a.make(node{partial: true, orderFn: func() []source {
			return start(origin{kind: analyzer.Remote, frame: f, expr: expr}, "a list in the module's order")
		}})
	}
	n := node{shape: analyzer.ShapeMap, partial: true, elemFn: remote}
	child, err := f.Child(call)
	if err != nil {
		return a.make(n)
	}
	n.fieldFn = func(name string) value {
		output := child.Module.Outputs[name]
		if output == nil || output.Attr("value") == nil {
			return remote()
		}
		return a.defined(child, output.Attr("value").Expr).
			along(step(output.Header, "through output ", name)).
			along(step(expr.Range(), "returned by ", call.Address()))
	}
	return a.make(n)
}
