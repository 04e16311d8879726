package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Disk is the operating system's file system.
type Disk struct{}

// Open implements [fs.FS]. O_NONBLOCK means nothing to a regular file, but spares
// the four system calls in which package os would set and clear it.
func (Disk) Open(name string) (fs.File, error) {
	return os.OpenFile(OSPath(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Stat implements [fs.StatFS].
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(OSPath(name)) }

// ReadDir implements [fs.ReadDirFS].
func (Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(OSPath(name)) }

// ReadLink returns the target of a symbolic link, as a path of the operating system.
func (Disk) ReadLink(name string) (string, error) { return os.Readlink(OSPath(name)) }

// IsPlain reports whether a name is sure to exist and to be no link itself. It takes one
// system call, where RealPath takes one for each part of the name.
func IsPlain(fsys FS, name string) bool {
	disk, onDisk := fsys.(Disk)
	if !onDisk {
		return false
	}
	_, err := disk.ReadLink(name)
	return errors.Is(err, syscall.EINVAL)
}

// RealPath implements [FS].
func (Disk) RealPath(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(OSPath(name))
	if err != nil {
		return "", err
	}
	return Name(resolved), nil
}
