package eval

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func (e *env) reference(x *hclsyntax.ScopeTraversalExpr) *value.Value {
	root := x.Traversal.RootName()
	if v := e.symbol(root); v != nil {
		return e.traverse(v, x.Traversal[1:])
	}
	if e.vars != nil {
		return e.traverse(value.Index(e.vars, value.Str(root)), x.Traversal[1:])
	}
	m := e.module
	switch bound := m.Frame.Module.Bind(x); bound.Target {
	case scope.Var:
		return e.traverse(e.assume(m.variable(bound.Name)), bound.Rest)
	case scope.Local:
		return e.traverse(e.assume(m.local(bound.Name)), bound.Rest)
	case scope.Resource, scope.Call:
		if bound.Target == scope.Call && len(bound.Rest) == 0 {
			e.current.placed = true // its outputs are computed later, from this working directory
		}
		return e.traverse(e.assume(m.reference(bound.Block)), bound.Rest)
	case scope.Path:
		return e.traverse(e.path(bound.Name), bound.Rest)
	case scope.Terraform:
		if workspace := m.Root().Frame.Workspace; workspace != "" && (bound.Name == "workspace" || bound.Name == "env") {
			e.record(&e.workspace)
			return value.Str(workspace)
		}
		return value.NewUnknown(value.Cause{Reason: value.Opaque, Name: root + "." + bound.Name})
	case scope.Iterator, scope.ForKey, scope.ForValue, scope.Self:
		return e.traverse(orUnbound(nil, root), bound.Rest)
	default:
		if root == "count" || root == "each" {
			return e.repetition(root, x.Traversal[1:])
		}
		// A pipeline may well generate the file that declares it.
		name, rest := root, x.Traversal[1:]
		if len(rest) > 0 {
			name, rest = root+"."+scope.StepName(rest[0]), rest[1:]
		}
		return e.traverse(value.NewUnknown(value.Cause{Reason: value.Opaque, Name: name + ", which is not declared"}), rest)
	}
}

// assume switches unknown guards on within an instance that exists only if they are.
func (e *env) assume(v *value.Value) *value.Value {
	if e.instance != nil && e.instance.Expansion.Assumed {
		return v.IfOn()
	}
	return v
}

// repetition resolves count.index and each.
func (e *env) repetition(root string, rest hcl.Traversal) *value.Value {
	i := e.instance
	if i == nil || (root == "count" && i.index == nil) || (root == "each" && i.EachKey == nil) {
		return e.traverse(orUnbound(nil, root), rest)
	}
	e.record(&i.Expansion.definition)
	if len(rest) == 0 {
		if root == "each" {
			return pair(i.EachKey, i.EachValue)
		}
		return value.Fail("count is used without index")
	}
	switch root + "." + scope.StepName(rest[0]) {
	case "count.index":
		return e.traverse(i.index, rest[1:])
	case "each.key":
		return e.traverse(i.EachKey, rest[1:])
	case "each.value":
		return e.traverse(i.EachValue, rest[1:])
	default:
		return value.Fail("no such attribute of " + root)
	}
}

func orUnbound(v *value.Value, name string) *value.Value {
	if v == nil {
		return value.NewUnknown(value.Cause{Reason: value.Symbol, Name: name})
	}
	return v
}

func (e *env) traverse(v *value.Value, steps hcl.Traversal) *value.Value {
	for _, step := range steps {
		if !e.Charge(1) {
			return e.stopped()
		}
		switch s := step.(type) {
		case hcl.TraverseAttr:
			// In 0.11 a resource with a count of one is read without an index.
			if e.legacy() && v.Kind() == value.Tuple && v.Len() == 1 && v.Elems()[0].IsHandle() {
				v = v.Elems()[0]
			}
			v = e.index(v, e.made(value.Str(s.Name)))
		case hcl.TraverseIndex:
			v = e.index(v, e.made(value.FromCty(s.Key)))
		}
	}
	return v
}

func (e *env) path(name string) *value.Value {
	frame := e.module.Frame
	switch name {
	case "module":
	case "root", "cwd":
		frame = frame.Top()
	default:
		return value.Fail("no such attribute of path").Settled()
	}
	dir := vfs.OSPath(frame.Module.Dir)
	if name != "cwd" || e.checking {
		if relative, err := filepath.Rel(vfs.OSPath(e.workDir()), dir); err == nil {
			dir = relative
		}
	}
	return value.Str(filepath.ToSlash(dir))
}
