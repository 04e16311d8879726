package vfs

import "io/fs"

// Routed is a file system that says for each name which other one answers.
type Routed func(name string) FS

// Open implements [FS].
func (r Routed) Open(name string) (fs.File, error) { return r(name).Open(name) }

// Stat implements [FS].
func (r Routed) Stat(name string) (fs.FileInfo, error) { return r(name).Stat(name) }

// ReadDir implements [FS].
func (r Routed) ReadDir(name string) ([]fs.DirEntry, error) { return r(name).ReadDir(name) }

// RealPath implements [FS].
func (r Routed) RealPath(name string) (string, error) { return r(name).RealPath(name) }
