package deploy

import (
	"bytes"
	"io/fs"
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
	names, compared []string
	// open is set if the code provides for other workspaces too, and closed if it fails in them.
	open, closed bool
	// guarded is the outermost conditional, try or can so far, within which a failure may not count.
	guarded hcl.Range
}

// shownWorkspaces returns, in order, the keys of the maps that the workspace indexes and the
// files that it names, or failing both the names that it is compared with. Where the code
// provides for others, one more stands for them.
func shownWorkspaces(root *scope.Module, inputs []scope.Input) []string {
	top := scope.NewFrames(root, inputs, nil)[0]
	top.Workspace = marker
	var sv survey
	sv.module(eval.NewRoot(top))
	if len(sv.names) == 0 && len(sv.compared) > 0 {
		sv.names, sv.open = sv.compared, true
	}
	switch {
	case len(sv.names) == 0 || sv.closed || !sv.open:
		return sorted(sv.names)
	case slices.Contains(sv.names, DefaultWorkspace):
		return sorted(sv.names, []string{OtherWorkspace})
	default:
		return sorted(sv.names, []string{DefaultWorkspace})
	}
}

func (sv *survey) module(m *eval.Module) {
	for _, b := range m.Frame.Module.Blocks {
		if m.Call == nil || mentionsWorkspace(m.Frame.Module) || handedMarker(m) {
			b.Inspect(func(expr hclsyntax.Expression) bool {
				sv.expression(m, expr)
				return true
			})
		}
		if b.Type == "module" {
			if child, err := m.Expand(b).Trial(nil, nil).Child(); err == nil {
				sv.module(child)
			}
		}
	}
}

// handedMarker reports whether a call passes its module the workspace by a plain reference.
func handedMarker(m *eval.Module) bool {
	return slices.ContainsFunc(m.Frame.Call.Attrs, func(a *hclsyntax.Attribute) bool {
		return strings.HasSuffix(m.Frame.Parent.Module.Text(analyzer.Unwrap(a.Expr).Range()), ".workspace")
	})
}

func (sv *survey) expression(m *eval.Module, expr hclsyntax.Expression) {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		sv.found(sv.table(m, e.Collection, e.Key), expr, false)
	case *hclsyntax.ConditionalExpr:
		sv.guard(e.Range())
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
			sv.comparison(m, e.LHS, e.RHS)
			sv.comparison(m, e.RHS, e.LHS)
		}
	case *hclsyntax.FunctionCallExpr:
		switch {
		case e.Name == "lookup" && len(e.Args) >= 2:
			sv.found(sv.table(m, e.Args[0], e.Args[1]), expr, len(e.Args) > 2)
		case e.Name == "try" || e.Name == "can":
			sv.guard(e.Range())
		case (e.Name == "file" || e.Name == "fileexists" || e.Name == "templatefile" || e.Name == "fileset") && len(e.Args) > 0:
			sv.found(sv.files(m, e.Args[0]), expr, e.Name == "fileexists" || e.Name == "fileset")
		}
	}
}

func (sv *survey) guard(r hcl.Range) {
	if !r.Overlaps(sv.guarded) {
		sv.guarded = r
	}
}

// found records whether an expression that shows workspaces lets others pass.
func (sv *survey) found(shows bool, expr hclsyntax.Expression, lenient bool) {
	switch {
	case !shows:
	case lenient || expr.Range().Overlaps(sv.guarded):
		sv.open = true
	default:
		sv.closed = true
	}
}

// marked returns the text of a value that holds the marker, or "".
func marked(m *eval.Module, expr hclsyntax.Expression) string {
	if v := m.Value(expr).Value; v.Kind() == value.String && strings.Contains(v.Text(), marker) {
		return v.Text()
	}
	return ""
}

func (sv *survey) table(m *eval.Module, collection, key hclsyntax.Expression) (found bool) {
	pattern := marked(m, key)
	if pattern == "" {
		return false
	}
	if table := m.Value(collection).Value; table.IsMapping() && !table.WhollySensitive() {
		for _, key := range table.Keys() {
			if name := fill(pattern, key.Text()); name != "" {
				sv.names, found = append(sv.names, name), true
			}
		}
	}
	return found
}

func (sv *survey) comparison(m *eval.Module, subject, other hclsyntax.Expression) {
	if text, literal := analyzer.KeyName(other); literal {
		if name := fill(marked(m, subject), text); name != "" {
			sv.compared = append(sv.compared, name)
		}
	}
}

func (sv *survey) files(m *eval.Module, arg hclsyntax.Expression) (found bool) {
	written := marked(m, arg)
	if written == "" {
		return false
	}
	module := m.Frame.Module
	name := path.Join(m.Frame.Top().Module.Dir, written)
	if path.IsAbs(written) {
		name = vfs.Name(written)
	}
	before, _, _ := strings.Cut(name, marker)
	dir, err := module.RealPath(path.Dir(before + marker))
	if err != nil {
		return false
	}
	pattern, _, _ := strings.Cut(name[strings.LastIndexByte(before, '/')+1:], "/")
	entries, _ := module.FS().ReadDir(dir) // what cannot be listed shows nothing
	for _, entry := range entries {
		workspace := fill(pattern, entry.Name())
		if workspace == "" || namedAsLayer(workspace) || sampleName.MatchString(workspace) {
			continue
		}
		if _, err := module.RealPath(strings.ReplaceAll(name, marker, workspace)); err == nil {
			sv.names, found = append(sv.names, workspace), true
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

// localWorkspaces returns, in order, the workspaces that have a local state, if there are others
// than the default.
func (s *Snapshot) localWorkspaces(root *scope.Module) []string {
	state, dir := localBackend(root)
	if dir == "" {
		return nil
	}
	entries, _ := s.Loader.FS.ReadDir(dir) // most roots have none
	var names []string
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() }) {
		names = append(names, entry.Name())
	}
	if len(names) > 0 && s.exists(state) {
		names = append(names, DefaultWorkspace)
	}
	return sorted(names)
}

// localBackend returns where a root keeps its default state and those of its other workspaces.
// Both are empty if it keeps them elsewhere than on the disk.
func localBackend(root *scope.Module) (state, workspaces string) {
	state, workspaces = "terraform.tfstate", "terraform.tfstate.d"
	if b := backend(root); b != nil {
		if !slices.Equal(b.Labels, []string{"local"}) {
			return "", ""
		}
		if text, ok := scope.String(b, "path"); ok {
			state = text
		}
		if text, ok := scope.String(b, "workspace_dir"); ok {
			workspaces = text
		}
	}
	return path.Join(root.Dir, state), path.Join(root.Dir, workspaces)
}

func (s *Snapshot) hasLocalState(root *scope.Module) bool {
	state, workspaces := localBackend(root)
	return state != "" && (s.exists(state) || s.exists(workspaces))
}

// LocalState returns the name of the state that the local backend has for the deployment's
// workspace, or "" if there is none inside the fence.
func (d *Deployment) LocalState() string {
	root := d.snapshot.module(d.Module)
	if root == nil || d.Dir != d.Module {
		return ""
	}
	state, workspaces := localBackend(root)
	if state == "" {
		return ""
	}
	if d.Workspace != "" && d.Workspace != DefaultWorkspace {
		state = path.Join(workspaces, d.Workspace, "terraform.tfstate")
	}
	name, _ := root.RealPath(state) // it is empty on an error
	return name
}
