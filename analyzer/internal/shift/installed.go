package shift

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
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
	errUpgraded     = errors.New("its source or version has changed")
)

// An installedModule is one entry of .terraform/modules/modules.json.
type installedModule struct{ Key, Source, Version, Dir string }

// InstalledFrames returns the frames of a root module, with remote calls followed
// into the copies that init left.
func InstalledFrames(root *scope.Module) []*scope.Frame {
	_, frames := framesOfBoth(root, root, nil, nil)
	return frames
}

// framesOfBoth returns the frames of a root module on both sides. It follows a remote
// call into the copy that init left today, if both sides ask for that copy.
func framesOfBoth(old, now *scope.Module, oldInputs, inputs []scope.Input) (before, after []*scope.Frame) {
	installed := readManifest(now)
	asked, upgraded := map[string]string{}, map[string]bool{}
	locate := func(caller *scope.Frame, call *analyzer.Block) (string, error) {
		key := strings.ReplaceAll("."+caller.Prefix()+call.Address(), ".module.", ".")[1:]
		if earlier, ok := asked[key]; ok && earlier != sourceOf(call) {
			upgraded[key] = true
		}
		asked[key] = sourceOf(call)
		switch entry, ok := installed[key]; {
		case upgraded[key]:
			return "", errUpgraded
		case !ok:
			return "", errNotInstalled
		case !entry.serves(call):
			return "", errOutdated
		case filepath.IsAbs(entry.Dir):
			return vfs.Name(entry.Dir), nil
		default:
			return path.Join(now.Dir, filepath.ToSlash(entry.Dir)), nil
		}
	}
	before, after = scope.NewFrames(old, oldInputs, locate), scope.NewFrames(now, inputs, locate)
	if len(upgraded) > 0 {
		before = scope.NewFrames(old, oldInputs, locate)
	}
	return before, after
}

func readManifest(root *scope.Module) map[string]installedModule {
	var manifest struct{ Modules []installedModule }
	src, err := root.ReadFile(path.Join(root.Dir, ".terraform", "modules", "modules.json"))
	if err != nil || json.Unmarshal(src, &manifest) != nil {
		return nil
	}
	installed := make(map[string]installedModule, len(manifest.Modules))
	for _, entry := range manifest.Modules {
		installed[entry.Key] = entry
	}
	return installed
}

// sourceOf returns a call's source and version.
func sourceOf(call *analyzer.Block) string {
	source, _ := scope.String(call, "source")
	version, _ := scope.String(call, "version")
	return source + " " + version
}

// serves reports whether the installed copy is what a call asks for. Init records the
// source in full: with the registry's host, or with the scheme that it guessed.
func (m installedModule) serves(call *analyzer.Block) bool {
	source, _ := scope.String(call, "source")
	constraint, _ := scope.String(call, "version")
	plain := strings.NewReplacer("git::", "", "https://", "", "ssh://", "", ".git", "", ":", "/").Replace
	if !strings.HasSuffix(strings.ToLower(plain(m.Source)), strings.ToLower(plain(source))) {
		return false
	}
	return constraint == "" || m.Version == "" || provider.Overlap(constraint, "= "+m.Version)
}

func isInstalled(name string) bool { return strings.Contains(name+"/", "/.terraform/") }
