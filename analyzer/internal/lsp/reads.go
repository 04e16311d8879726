package lsp

import (
	"io/fs"
	"path"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// reads is what a check looked at. That alone decides which changes concern it,
// whether of a template, a tfvars file, a called module or the config file.
type reads struct {
	// names has the files that were asked for, found or not, and the directories
	// above them. Listed has the directories whose every file matters.
	names, listed map[string]bool
}

func (r *reads) include(file place) bool {
	return r.names[file.entry] || r.names[file.target] || r.listed[path.Dir(file.entry)]
}

// A recorder is a file system that notes what it is asked for.
type recorder struct {
	vfs.FS
	mu    sync.Mutex
	asked map[string]bool // true for a listing
}

func newRecorder(fsys vfs.FS) *recorder { return &recorder{FS: fsys, asked: map[string]bool{}} }

func (r *recorder) note(name string, listing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked[name] = r.asked[name] || listing
}

func (r *recorder) Open(name string) (fs.File, error) {
	r.note(name, false)
	return r.FS.Open(name)
}

func (r *recorder) Stat(name string) (fs.FileInfo, error) {
	r.note(name, false)
	return r.FS.Stat(name)
}

func (r *recorder) RealPath(name string) (string, error) {
	r.note(name, false)
	return r.FS.RealPath(name)
}

func (r *recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	r.note(name, true)
	return r.FS.ReadDir(name)
}

func (r *recorder) opened(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, asked := r.asked[name]
	return asked
}

func (r *recorder) reads() *reads {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := &reads{names: map[string]bool{}, listed: map[string]bool{}}
	for name, listing := range r.asked {
		target := vfs.Resolve(disk, name)
		if listing {
			all.listed[target] = true
		}
		for _, up := range []string{name, target} {
			for ; !all.names[up]; up = path.Dir(up) {
				all.names[up] = true
			}
		}
	}
	return all
}
