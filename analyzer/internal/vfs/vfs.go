// Package vfs holds the file systems that checking reads through: the disk,
// unsaved editor buffers, and a git revision.
//
// All of them span the whole machine, so a file has the same name in each. A name
// is an absolute path with forward slashes and no leading slash, which makes it a
// valid [io/fs] path. [Name] and [OSPath] convert.
package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// MaxFileSize is the size in bytes of the largest file that ReadFile reads.
const MaxFileSize = 4 << 20

// The reasons for which a file that exists is not read.
var (
	ErrTooLarge   = error(sizeError(MaxFileSize))
	ErrNotRegular = errors.New("not a regular file")
	ErrOutside    = errors.New("outside the repository or the checked paths")
)

type sizeError int64

func (limit sizeError) Error() string {
	return fmt.Sprintf("larger than the file size limit of %d MiB", limit>>20)
}

// An FS is a file system that is safe for concurrent use. Stat and Open follow
// symbolic links.
type FS interface {
	fs.StatFS
	fs.ReadDirFS
	// RealPath returns the name with every symbolic link resolved.
	RealPath(name string) (string, error)
}

// Name returns the name of an absolute path of the operating system.
func Name(abs string) string {
	name := strings.Trim(filepath.ToSlash(filepath.Clean(abs)), "/")
	if name == "" {
		return "."
	}
	return name
}

// Locate returns the name of a path as the user's code has it, which unless it is absolute
// starts at dir.
func Locate(dir, written string) string {
	if filepath.IsAbs(written) || path.IsAbs(written) {
		return Name(written)
	}
	return path.Join(dir, filepath.ToSlash(written))
}

// OSPath is the inverse of Name.
func OSPath(name string) string {
	p := filepath.FromSlash(name)
	switch volume := filepath.VolumeName(p); {
	case volume == "" && filepath.Separator == '\\':
		return `\\` + p // a network share
	case volume == "":
		return filepath.Clean("/" + p)
	case volume == p:
		return p + string(filepath.Separator)
	default:
		return p
	}
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	return dir == "." || (strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/'))
}

// ReadFile reads a regular file of at most MaxFileSize bytes. It looks before it
// opens, because opening a FIFO blocks.
func ReadFile(fsys FS, name string) ([]byte, error) { return ReadFileUpTo(fsys, name, MaxFileSize) }

// ReadFileUpTo is like ReadFile with another size limit, a whole number of MiB.
func ReadFileUpTo(fsys FS, name string, limit int64) ([]byte, error) {
	info, err := fsys.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrNotRegular}
	case info.Size() > limit:
		return nil, &fs.PathError{Op: "read", Path: name, Err: sizeError(limit)}
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	src := make([]byte, info.Size())
	n, err := io.ReadFull(f, src)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return src[:n], nil
}

// Reason returns why a file operation failed, without the path.
func Reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Rel returns the path from the directory dir to name, with forward slashes. On
// another volume it is absolute. The empty name stays empty.
func Rel(dir, name string) string {
	if name == "" {
		return ""
	}
	rel, err := filepath.Rel(OSPath(dir), OSPath(name))
	if err != nil {
		rel = OSPath(name)
	}
	return filepath.ToSlash(rel)
}
