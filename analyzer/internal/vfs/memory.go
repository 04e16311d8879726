package vfs

import (
	"bytes"
	"io/fs"
	"time"
)

// memoryInfo describes a file or directory that is not on the disk.
type memoryInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i memoryInfo) Name() string      { return i.name }
func (i memoryInfo) Size() int64       { return i.size }
func (i memoryInfo) Mode() fs.FileMode { return i.mode }
func (i memoryInfo) IsDir() bool       { return i.mode.IsDir() }
func (memoryInfo) ModTime() time.Time  { return time.Time{} }
func (memoryInfo) Sys() any            { return nil }

// memoryFile is an open file whose content is in memory.
type memoryFile struct {
	*bytes.Reader
	info memoryInfo
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (memoryFile) Close() error                 { return nil }
