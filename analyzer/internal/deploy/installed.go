package deploy

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The reasons for which a registry or git module is not followed.
var (
	errNotInstalled = errors.New("its source is not in .terraform/modules; terraform get installs it")
	errOutdated     = errors.New("the copy in .terraform/modules is of another source or version; terraform get updates it")
	ErrUpgraded     = errors.New("its old version cannot be read from the copy in .terraform/modules")
)

// A manifest is .terraform/modules/modules.json, by key.
type manifest map[string]installedModule

type installedModule struct {
	Key, Source, Version string
	// Dir is a vfs name once the manifest is read.
	Dir string
}

func (d *Deployment) installed() manifest {
	dir := cmp.Or(d.Module, d.Dir) // a unit's own directory has no code to run init on
	var doc struct{ Modules []installedModule }
	s, name := d.snapshot, path.Join(dir, ".terraform", "modules", "modules.json")
	src, err := vfs.ReadFile(s.Loader.FS, name)
	if err != nil || !s.Loader.Fence.Allows(s.realName(name)) || json.Unmarshal(src, &doc) != nil {
		return nil
	}
	installed := make(manifest, len(doc.Modules))
	for _, entry := range doc.Modules {
		entry.Dir = vfs.Locate(dir, entry.Dir)
		installed[entry.Key] = entry
	}
	return installed
}

// Locator finds the copies that init left of the deployment's remote modules.
func (d *Deployment) Locator() scope.Locator { return d.installed().locate }

func (m manifest) locate(caller *scope.Frame, call *analyzer.Block) (string, error) {
	switch entry, ok := m[keyOf(caller, call)]; {
	case !ok:
		return "", errNotInstalled
	case !entry.serves(requestOf(caller, call)):
		return "", errOutdated
	default:
		return entry.Dir, nil
	}
}

// keyOf returns the manifest's key for a call: the names of the calls, joined with dots.
func keyOf(caller *scope.Frame, call *analyzer.Block) string {
	key := call.Labels[0]
	for f := caller; f.Parent != nil; f = f.Parent {
		key = f.Call.Labels[0] + "." + key
	}
	return key
}

// A request is the source and the version that a call asks for.
type request struct {
	source  scope.Source
	version string
}

func requestOf(caller *scope.Frame, call *analyzer.Block) request {
	return request{scope.ParseSource(caller.Static(call, "source").Text), strings.TrimSpace(caller.Static(call, "version").Text)}
}

func (m installedModule) serves(r request) bool {
	return scope.ParseSource(m.Source) == r.source && (r.version == "" || m.Version == "" || provider.Overlap(r.version, "= "+m.Version))
}

// IsInstalled reports whether a file is one that init left, and so not the user's to edit.
func IsInstalled(name string) bool { return strings.Contains(name+"/", "/.terraform/") }
