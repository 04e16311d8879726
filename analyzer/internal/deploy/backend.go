package deploy

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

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
	if b := Backend(root); b != nil {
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

// inferredBackend returns the backend block of an inferred deployment, or nil.
func (d *Deployment) inferredBackend() *analyzer.Block {
	root := d.snapshot.module(d.Module)
	if root == nil || d.Source >= Declared || Backend(root) == nil || Backend(root).Type != "backend" {
		return nil
	}
	return Backend(root)
}

// ChosenByInit reports whether an inferred deployment's backend block leaves it to -backend-config
// to say which state it is.
func (d *Deployment) ChosenByInit() bool {
	b := d.inferredBackend()
	if b == nil {
		return false
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return b.Attr(name) != nil })
	}
	inStore := !slices.Contains([]string{"s3", "gcs", "azurerm"}, strings.Join(b.Labels, "")) || has("bucket", "storage_account_name")
	named := has("key", "prefix", "path", "address", "secret_suffix", "schema_name") || len(b.Nested("workspaces")) > 0
	return !inStore || !named
}

// BackendFiles returns the files for -backend-config at or near an inferred deployment's directory.
func (d *Deployment) BackendFiles() []string {
	if d.inferredBackend() == nil {
		return nil
	}
	return d.snapshot.backendFiles(d.Dir, 2)
}

var backendFile = regexp.MustCompile(`(?i)\.tfbackend$|backend.*\.(hcl|conf|config|tfvars)$`)

func (s *Snapshot) backendFiles(dir string, depth int) (files []string) {
	entries, _ := s.Loader.FS.ReadDir(dir) // what cannot be read shows nothing
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case !entry.IsDir() && backendFile.MatchString(path.Base(dir)+"/"+entry.Name()):
			files = append(files, name)
		case entry.IsDir() && depth > 0 && s.module(name) == nil:
			files = append(files, s.backendFiles(name, depth-1)...)
		}
	}
	return files
}

// placesState names the settings of a backend that say which state it is, rather than how to reach it.
var placesState = []string{
	"address", "bucket", "container_name", "hostname", "key", "name", "namespace", "organization", "path", "prefix",
	"schema_name", "secret_suffix", "storage_account_name", "table_name", "tags", "workspace_dir", "workspace_key_prefix",
}

// Backend returns the root module's backend or cloud block, or nil.
func (t *Tree) Backend() *analyzer.Block { return Backend(t.Frames[0].Module) }

// StateChanges returns, in order, the settings by which two trees have different states. The
// kind of backend is called "backend".
func StateChanges(old, now *Tree) []string {
	before, after := old.statePlace(), now.statePlace()
	if before["backend"] != after["backend"] {
		return []string{"backend"}
	}
	names := sorted(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	return slices.DeleteFunc(names, func(name string) bool { return before[name] == after[name] })
}

func (t *Tree) statePlace() map[string]value.ID {
	var ids value.Identifier
	place := map[string]value.ID{"backend": ids.ID(value.Str("local"))}
	set := func(name string, v *value.Value) {
		if v != nil && (name == "backend" || slices.Contains(placesState, name)) {
			place[name] = ids.ID(v)
		}
	}
	if b := t.Backend(); b != nil {
		root, kind := t.Root(), b.Type
		if len(b.Labels) > 0 {
			kind = b.Labels[0]
		}
		set("backend", value.Str(kind))
		for _, part := range append(b.Nested("workspaces"), b) {
			for _, a := range part.Attrs {
				set(a.Name, root.Value(a.Expr).Value)
			}
		}
	}
	if t.unit != nil {
		for name, v := range t.unit.State {
			set(name, v)
		}
		if rest := t.unit.State[""]; rest != nil {
			place["config"] = ids.ID(rest)
		}
	}
	return place
}

type backendKey struct{}

// Backend returns a module's backend or cloud block, or nil.
func Backend(m *scope.Module) *analyzer.Block {
	return scope.Cached(m, backendKey{}, func() *analyzer.Block {
		for _, b := range m.Blocks {
			if b.Type != "terraform" {
				continue
			}
			if found := slices.Concat(b.Nested("backend"), b.Nested("cloud")); len(found) > 0 {
				return found[len(found)-1]
			}
		}
		return nil
	})
}
