package git

import (
	"io/fs"
	"path"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// dirEntry reads a blob only when its size is asked for.
type dirEntry struct {
	tree  *Tree
	entry *entry
}

func (d dirEntry) Name() string      { return path.Base(d.entry.name) }
func (d dirEntry) IsDir() bool       { return d.entry.mode.IsDir() }
func (d dirEntry) Type() fs.FileMode { return d.entry.mode }

func (d dirEntry) Info() (fs.FileInfo, error) {
	if d.IsDir() {
		return d.entry.info(0), nil
	}
	if info, same := d.tree.unchanged(d.entry); same {
		return d.entry.info(info.Size()), nil
	}
	b, err := d.tree.read(d.entry)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: d.entry.name, Err: err}
	}
	return d.entry.info(b.size), nil
}

func (e *entry) info(size int64) fs.FileInfo {
	return vfs.NewInfo(path.Base(e.name), size, e.mode|0o444)
}
