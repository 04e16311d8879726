package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Module is one instance of a module: the root, or one instance of a call.
type Module struct {
	Frame *scope.Frame
	// Address is empty for the root.
	Address addrs.Address
	// Call is the instance of the module block that made this one, or nil.
	Call *Instance

	run         *run
	workDir     string // what relative paths start from
	definitions map[any]*definition
	expansions  map[*analyzer.Block]*Expansion
}

// NewRoot returns the instance of a root module, given the first frame of
// [scope.NewFrames]. A variable takes its value from the frame's Inputs, the
// auto-loaded tfvars files or its default, and is otherwise unknown.
func NewRoot(top *scope.Frame) *Module {
	return &Module{Frame: top, run: &run{maxTotal: MaxRootSteps}, workDir: top.Module.Dir}
}

// NewLibrary is like [NewRoot] for a module that anyone may call, so defaults and
// tfvars files give its variables no value.
func NewLibrary(top *scope.Frame) *Module {
	m := NewRoot(top)
	m.run.open = true
	return m
}

// Value evaluates an expression outside any instance, so count.index and each are
// unknown. The expression need not come from the module's own files.
func (m *Module) Value(expr hclsyntax.Expression) Result {
	return m.run.ask(func() *value.Value { return m.env().eval(expr) })
}

// Named returns the value of a variable or local value of the module, such as "var.stage".
func (m *Module) Named(name string) *value.Value {
	root, attribute, _ := strings.Cut(name, ".")
	return m.Value(&hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: root}, hcl.TraverseAttr{Name: attribute}}}).Value
}

// Instance returns the instance below the same root that a [value.Cause] names, or nil.
func (m *Module) Instance(name string) *Instance {
	// A reference makes instances without filling in the Result of their expansions.
	for i := m.run.named[name]; i != nil; i = i.Expansion.Module.Call {
		if x := i.Expansion; x.Value == nil {
			x.Module.Expand(x.Block)
		}
	}
	return m.run.named[name]
}

// Spend counts a caller's own work on the values against [MaxRootSteps], and reports
// whether any steps are left.
func (m *Module) Spend(steps int) bool { return m.run.spend(steps) }

// Spent reports whether [MaxRootSteps] is used up, after which all is unknown.
func (m *Module) Spent() bool { return m.run.total > m.run.maxTotal }

func (m *Module) env() *env { return &env{run: m.run, module: m} }

// use returns the value that a node of the module defines.
func (m *Module) use(node any, compute func() *value.Value) *value.Value {
	if d := m.run.portable[frameNode{m.Frame, node}]; d != nil {
		return m.run.use(d, compute)
	}
	d := m.definitions[node]
	if d == nil {
		if m.definitions == nil {
			m.definitions = map[any]*definition{}
		}
		d = &definition{}
		m.definitions[node] = d
	}
	v := m.run.use(d, compute)
	if m.run.portable != nil && d.value != nil && !d.placed {
		m.run.portable[frameNode{m.Frame, node}] = d
		delete(m.definitions, node)
	}
	return v
}

// workDir returns what relative paths start from, and records that the current
// definition depends on it.
func (e *env) workDir() string {
	e.current.placed = true
	return e.module.workDir
}

// define evaluates the expression that gives the current definition its value.
func (e *env) define(name string, expr hclsyntax.Expression) *value.Value {
	e.current.source = e.module.source(name, expr)
	return e.eval(expr)
}

func (m *Module) source(name string, expr hclsyntax.Expression) Source {
	if m.run.checking {
		return Source{} // nothing asks for it
	}
	return Source{Name: name, Range: expr.Range(), Expr: expr, file: m.Frame.File(expr.Range().Filename)}
}

func (m *Module) local(name string) *value.Value {
	attr := m.Frame.Module.Locals[name]
	return m.use(attr, func() *value.Value { return m.env().define("local."+name, attr.Expr) })
}

func (m *Module) output(name string) *value.Value {
	block := m.Frame.Module.Outputs[name]
	if block == nil || block.Attr("value") == nil {
		return m.missing("no such output")
	}
	return m.use(block, func() *value.Value {
		secret := (&scope.Variable{Block: block}).Flag("sensitive", false)
		return m.env().define(block.Address(), block.Attr("value").Expr).SensitiveIf(secret)
	})
}

// missing stands for a name that is not declared, perhaps only in a file that could
// not be read.
func (m *Module) missing(what string) *value.Value {
	if m.Frame.Module.Partial {
		return value.Fail(what).Settled()
	}
	return value.Fail(what)
}

func (m *Module) variable(name string) *value.Value {
	v := m.Frame.Module.Variables[name]
	return m.use(v, func() *value.Value {
		result := m.given(v)
		if v.Default != nil && (result == nil || (result.Kind() == value.Null && !v.Flag("nullable", true))) {
			result = m.env().define(v.Block.Address(), v.Default)
		}
		if result == nil {
			result = unset(v)
		}
		if ty := v.Block.Attr("type"); ty != nil {
			m.run.record(&definition{source: m.source("the type of "+v.Block.Address(), ty.Expr)})
			result = funcs.Convert(m.env(), m.env().withDefaults(result, ty.Expr), variableType(m, v))
		}
		return m.markedInput(v, result).SensitiveIf(v.Flag("sensitive", false) || v.Flag("ephemeral", false))
	})
}

// variableType leaves the values of 0.11 as they are, since it did not convert them.
func variableType(m *Module, v *scope.Variable) cty.Type {
	if ty := v.Type(); !m.Frame.Module.Legacy || ty.IsPrimitiveType() {
		return ty
	}
	return cty.DynamicPseudoType
}

// given returns what the caller or the inputs give a variable, or nil if its
// default applies.
func (m *Module) given(v *scope.Variable) *value.Value {
	name := v.Block.Address()
	if m.Call != nil {
		if arg := m.Frame.Argument(v.Block.Labels[0]); arg != nil {
			return m.Call.env().define(name, arg)
		}
		return nil
	}
	broken := func(f *syntax.File) bool { return f != nil && f.Err != nil }
	expr := scope.Given(m.Frame.Inputs, v)
	switch {
	case expr == nil && m.run.open && m.run.planning != nil && m.run.planning.Defaulted(v.Block.Labels[0]):
		return nil
	case expr == nil && m.run.open:
		return unset(v)
	case slices.ContainsFunc(m.Frame.Inputs, func(in scope.Input) bool { return broken(in.File) }),
		expr == nil && slices.ContainsFunc(m.Frame.Module.ValueFiles, broken):
		return value.Fail("a tfvars file does not parse").Settled()
	case expr == nil:
		expr = m.Frame.Module.AutoValue(v)
	}
	if expr == nil {
		expr = scope.FromEnv(m.Frame.Inputs, v)
	}
	switch {
	case expr != nil:
		return m.env().define(name, expr)
	case m.run.noDefaults && v.Default != nil:
		return value.NewUnknown(value.Cause{Reason: value.Default, Name: name})
	default:
		return nil
	}
}

func unset(v *scope.Variable) *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Unset, Name: v.Block.Address()})
}
