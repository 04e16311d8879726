package deploy

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// DefaultWorkspace is the workspace that every root has.
const DefaultWorkspace = "default"

// usesWorkspace reports whether the text of a root or of its local modules mentions the workspace.
func (s *Snapshot) usesWorkspace(root *scope.Module) bool {
	return slices.ContainsFunc(scope.NewFrames(root, nil, nil), func(f *scope.Frame) bool { return mentionsWorkspace(f.Module) })
}

func mentionsWorkspace(m *scope.Module) bool {
	return scope.Cached(m, workspaceKey{}, func() bool {
		for _, file := range m.Files {
			for _, name := range []string{"terraform.workspace", "tofu.workspace", "terraform.env"} {
				if bytes.Contains(file.Src, []byte(name)) {
					return true
				}
			}
		}
		return false
	})
}

type workspaceKey struct{}

// marker is a made-up workspace. Where it turns up in a key or a path, the keys of the map
// and the files on the disk show what it can be.
const marker = "tfsteady0marker"

// A survey collects the workspaces that a root's code shows.
type survey struct {
	compared []string
	// places are where each name is shown, as a key of a map or in the name of a file.
	places map[string][]hcl.Range
	// everywhere is set if the marker is not the workspace, so that any module may get it.
	everywhere bool
	// closed is set if the code fails in other workspaces.
	closed bool
	// untold is set if the code tells workspaces apart by something other than their whole names.
	untold bool
	// gates are the expressions that are always evaluated, and fail in other workspaces.
	gates []gate
	// calls lead to the module that is being read, and block is the one that is being read there.
	calls []*analyzer.Block
	block *analyzer.Block
	// guarded is the outermost conditional, try or can so far, within which a failure may not count.
	guarded hcl.Range
}

// A gate is an expression that looks the workspace up, with the key or path that holds it.
type gate struct {
	calls     []*analyzer.Block
	expr, key hclsyntax.Expression
}

// in returns the gate's module in an instance of the root, or nil.
func (g gate) in(m *eval.Module) *eval.Module {
	for _, call := range g.calls {
		var err error
		m, err = m.Expand(call).Trial(nil, nil).Child()
		if err != nil {
			return nil
		}
	}
	return m
}

// workspaces are those that a root's code shows.
type workspaces struct {
	// names are in order. Where the code provides for others, one more stands for them.
	names []string
	// open is set if the code works in other workspaces too, and untold if no name can stand for them all.
	open, untold bool
}

// shownWorkspaces returns the keys of the maps that the workspace indexes, the files that it
// names and the names that it is compared with.
func shownWorkspaces(root *scope.Module, inputs []scope.Input) workspaces {
	in := func(workspace string) *eval.Module {
		top := scope.NewFrames(root, inputs, nil)[0]
		top.Workspace = workspace
		return eval.NewRoot(top)
	}
	var sv survey
	sv.module(in(marker))
	names := slices.Sorted(maps.Keys(sv.places))
	compared := slices.DeleteFunc(sorted(sv.compared), func(name string) bool { return has(names, name) || sv.refuses(in(name)) })
	shown := workspaces{names: sorted(names, compared), open: !sv.closed, untold: sv.untold && !sv.admitsOnlyNames(in(""))}
	switch {
	case len(shown.names) == 0 || sv.closed:
	case has(shown.names, DefaultWorkspace):
		shown.names = sorted(shown.names, []string{OtherWorkspace})
	default:
		shown.names = sorted(shown.names, []string{DefaultWorkspace})
	}
	return shown
}

// refuses reports whether no plan can be made of an instance of the root.
func (sv *survey) refuses(root *eval.Module) bool {
	return slices.ContainsFunc(sv.gates, func(g gate) bool {
		m := g.in(root)
		if m == nil {
			return false
		}
		v := m.Value(g.expr).Value
		return v.Kind() == value.Unknown && slices.ContainsFunc(v.Causes(), func(c value.Cause) bool { return c.Reason == value.Invalid })
	})
}

// admitsOnlyNames reports whether a gate lets no workspace pass under another's name. The
// workspace of root is unknown.
func (sv *survey) admitsOnlyNames(root *eval.Module) bool {
	return slices.ContainsFunc(sv.gates, func(g gate) bool {
		m := g.in(root)
		return m != nil && !m.Value(g.key).Value.DerivesFrom(eval.OpConditional, "try", "lookup", "replace")
	})
}

func (sv *survey) module(m *eval.Module) {
	concerned := sv.everywhere || m.Call == nil || mentionsWorkspace(m.Frame.Module) || handedWorkspace(m)
	for _, b := range m.Frame.Module.Blocks {
		sv.block = b
		if concerned {
			b.Inspect(func(expr hclsyntax.Expression) bool {
				sv.expression(m, expr)
				return true
			})
		}
		if b.Type == "module" {
			if child, err := m.Expand(b).Trial(nil, nil).Child(); err == nil {
				sv.calls = append(sv.calls, b)
				sv.module(child)
				sv.calls = sv.calls[:len(sv.calls)-1]
			}
		}
	}
}

// handedWorkspace reports whether a call passes its module something that comes from the workspace.
func handedWorkspace(m *eval.Module) bool {
	return slices.ContainsFunc(m.Frame.Call.Attrs, func(a *hclsyntax.Attribute) bool {
		return m.Call.Expansion.Module.Value(a.Expr).UsesWorkspace()
	})
}

// takesApart names the functions that look at a part of a string.
var takesApart = []string{"startswith", "endswith", "strcontains", "regex", "regexall", "split", "substr", "length", "index"}

func (sv *survey) expression(m *eval.Module, expr hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		sv.found(sv.table(m, e.Collection, e.Key), expr, e.Key, false)
	case *hclsyntax.ConditionalExpr:
		sv.guard(e.Range())
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			left, right := m.Value(e.LHS).Value, m.Value(e.RHS).Value
			sv.comparison(left, right)
			sv.comparison(right, left)
		}
	case *hclsyntax.FunctionCallExpr:
		sv.call(m, e)
	}
}

func (sv *survey) call(m *eval.Module, e *hclsyntax.FunctionCallExpr) {
	switch {
	case e.Name == "lookup" && len(e.Args) >= 2:
		sv.found(sv.table(m, e.Args[0], e.Args[1]), e, e.Args[1], len(e.Args) > 2)
	case e.Name == "try" || e.Name == "can":
		sv.guard(e.Range())
	case (e.Name == "file" || e.Name == "fileexists" || e.Name == "templatefile" || e.Name == "fileset") && len(e.Args) > 0:
		sv.found(sv.files(m, e.Args[0]), e, e.Args[0], e.Name == "fileexists" || e.Name == "fileset")
	case e.Name == "contains" && len(e.Args) == 2:
		list, sought := m.Value(e.Args[0]).Value, m.Value(e.Args[1]).Value
		sv.comparison(sought, list)
		for _, elem := range list.All() {
			sv.comparison(sought, elem)
			sv.comparison(elem, sought)
		}
	case slices.Contains(takesApart, e.Name):
		given := slices.ContainsFunc(e.Args, func(arg hclsyntax.Expression) bool { return holdsMarker(m.Value(arg).Value) })
		sv.untold = sv.untold || (given && !holdsMarker(m.Value(e).Value))
	}
}

func (sv *survey) guard(r hcl.Range) {
	if !r.Overlaps(sv.guarded) {
		sv.guarded = r
	}
}

// found records whether an expression that shows workspaces lets others pass.
func (sv *survey) found(shows bool, expr, key hclsyntax.Expression, lenient bool) {
	if !shows || lenient || expr.Range().Overlaps(sv.guarded) {
		return
	}
	sv.closed = true

	mayBeOff := sv.block.Repeated() && !slices.ContainsFunc([]string{"count", "for_each"}, func(name string) bool {
		return sv.block.Attr(name) != nil && sv.block.Attr(name).Expr.Range().Overlaps(expr.Range())
	})
	if !mayBeOff && !slices.ContainsFunc(sv.calls, (*analyzer.Block).Repeated) {
		sv.gates = append(sv.gates, gate{slices.Clone(sv.calls), expr, key})
	}
}

func (sv *survey) show(name string, at hclsyntax.Expression) {
	if sv.places == nil {
		sv.places = map[string][]hcl.Range{}
	}
	sv.places[name] = append(sv.places[name], at.Range())
}

// holdsMarker reports whether a value is a string with the marker, in any case.
func holdsMarker(v *value.Value) bool {
	return v.Kind() == value.String && strings.Contains(strings.ToLower(v.Text()), marker)
}

// marked returns the text of a value that holds the marker, or "".
func (sv *survey) marked(v *value.Value) string {
	if !holdsMarker(v) {
		return ""
	}
	if !strings.Contains(v.Text(), marker) {
		sv.untold = true
		return ""
	}
	return v.Text()
}

func (sv *survey) table(m *eval.Module, collection, key hclsyntax.Expression) (found bool) {
	pattern := sv.marked(m.Value(key).Value)
	if pattern == "" {
		return false
	}
	if table := m.Value(collection).Value; table.IsMapping() && !table.WhollySensitive() {
		for _, row := range table.Keys() {
			if name := fill(pattern, row.Text()); name != "" {
				sv.show(name, key)
				found = true
			}
		}
	} else if table.Kind() == value.Unknown || table.WhollySensitive() {
		sv.untold = true
	}
	return found
}

func (sv *survey) comparison(subject, other *value.Value) {
	switch pattern := sv.marked(subject); {
	case pattern == "":
	case other.Kind() == value.Unknown || holdsMarker(other) || !other.Printable():
		sv.untold = true
	case other.Kind() == value.String:
		if name := fill(pattern, other.Text()); name != "" {
			sv.compared = append(sv.compared, name)
		}
	}
}

func (sv *survey) files(m *eval.Module, arg hclsyntax.Expression) (found bool) {
	written := sv.marked(m.Value(arg).Value)
	if written == "" {
		return false
	}
	module := m.Frame.Module
	name := vfs.Locate(m.Frame.Top().Module.Dir, written)
	before, _, _ := strings.Cut(name, marker)
	dir, err := module.RealPath(path.Dir(before + marker))
	if err != nil {
		return false
	}
	pattern, _, _ := strings.Cut(name[strings.LastIndexByte(before, '/')+1:], "/")
	entries, _ := module.FS().ReadDir(dir) // what cannot be listed shows nothing
	for _, entry := range entries {
		workspace := fill(pattern, entry.Name())
		if workspace == "" || namedAsLayer(workspace) || sampleFile.MatchString(workspace) {
			continue
		}
		if _, err := module.RealPath(strings.ReplaceAll(name, marker, workspace)); err == nil {
			sv.show(workspace, arg)
			found = true
		}
	}
	return found
}

// fill returns the workspace that turns a pattern into a text, or "".
func fill(pattern, text string) string {
	prefix, suffix, ok := strings.Cut(pattern, marker)
	rest, starts := strings.CutPrefix(text, prefix)
	name, ends := strings.CutSuffix(rest, suffix)
	if !ok || !starts || !ends || strings.Contains(name, marker) || strings.Contains(name, "/") {
		return ""
	}
	return name
}
