package lsp

import (
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxURI is the length in bytes of the longest URI that is taken for a file.
const maxURI = 4096

var disk vfs.Disk

// nameOf returns the vfs name of a file URI. Other URIs, such as that of a buffer
// with no name, belong to no module.
func nameOf(uri string) (string, bool) {
	if len(uri) > maxURI {
		return "", false
	}
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || !path.IsAbs(u.Path) || strings.ContainsRune(u.Path, 0) {
		return "", false
	}
	name := vfs.Name(filepath.FromSlash(u.Path))
	switch windows := runtime.GOOS == "windows"; {
	case u.Host != "" && u.Host != "localhost":
		return path.Join(u.Host, name), windows // a network share
	case windows && len(name) > 1 && name[1] == ':':
		return strings.ToUpper(name[:1]) + name[1:], true // editors differ on the case of a drive
	default:
		return name, true
	}
}

func uriOf(name string) string {
	u := url.URL{Scheme: "file", Path: "/" + name}
	if strings.HasPrefix(vfs.OSPath(name), `\\`) {
		u.Host, u.Path, _ = strings.Cut(name, "/")
	}
	return u.String()
}

// A place is a file under the three names that it can have.
type place struct {
	// name is as the editor spells it. In entry the directory is real, so it is the
	// name that a module knows the file by. In target every link is resolved.
	name, entry, target string
}

func locate(name string) place {
	entry := path.Join(vfs.Resolve(disk, path.Dir(name)), path.Base(name))
	return place{name, entry, vfs.Resolve(disk, entry)}
}

// respell returns the name that the editor would use for a file near p, if it
// reached p through a linked directory.
func (p place) respell(entry string) (string, bool) {
	spelled, resolved := path.Dir(p.name), path.Dir(p.entry)
	if spelled == resolved {
		return "", false
	}
	for path.Base(spelled) == path.Base(resolved) && vfs.Resolve(disk, path.Dir(spelled)) == path.Dir(resolved) {
		spelled, resolved = path.Dir(spelled), path.Dir(resolved)
	}
	return path.Join(spelled, strings.TrimPrefix(entry, resolved)), vfs.Within(entry, resolved)
}
