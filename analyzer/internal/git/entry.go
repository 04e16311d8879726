package git

import (
	"bytes"
	"io/fs"
	"path"
	"time"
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
		return fileInfo{entry: d.entry}, nil
	}
	b, err := d.tree.objects.read(d.entry.id)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: d.entry.name, Err: err}
	}
	return fileInfo{d.entry, b.size}, nil
}

type fileInfo struct {
	entry *entry
	size  int64
}

func (i fileInfo) Name() string      { return path.Base(i.entry.name) }
func (i fileInfo) Size() int64       { return i.size }
func (i fileInfo) Mode() fs.FileMode { return i.entry.mode | 0o444 }
func (i fileInfo) IsDir() bool       { return i.entry.mode.IsDir() }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (fileInfo) Sys() any            { return nil }

type file struct {
	*bytes.Reader
	info fileInfo
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (file) Close() error                 { return nil }
