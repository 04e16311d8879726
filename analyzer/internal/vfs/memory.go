package vfs

import (
	"bytes"
	"io/fs"
	"time"
)

// NewInfo describes a file or directory that is not on the disk, by its base name.
func NewInfo(base string, size int64, mode fs.FileMode) fs.FileInfo {
	return memoryInfo{base, size, mode}
}

// NewFile returns an open file whose content is in memory.
func NewFile(info fs.FileInfo, content []byte) fs.File {
	return memoryFile{bytes.NewReader(content), info}
}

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

type memoryFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (memoryFile) Close() error                 { return nil }
