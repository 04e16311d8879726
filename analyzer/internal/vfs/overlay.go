package vfs

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxLinkHops bounds the dangling links that one name is followed through.
const maxLinkHops = 40

// An Overlay lays file contents over another file system: unsaved editor buffers,
// or edits that are checked before they are written. It is immutable.
//
// A content belongs to the real file, so it is seen through every link to that
// file or to a directory above it.
type Overlay struct {
	base  FS
	files map[string][]byte // by real name
	// entries lists, by real name, what each directory gains or has replaced.
	entries map[string]map[string]memoryInfo
}

// NewOverlay returns base with files, a map from name to content, laid over it.
// Neither a file nor its directories need exist in base. Of several names for one
// file, the last in sorted order wins. The contents must not change afterwards;
// the map may.
func NewOverlay(base FS, files map[string][]byte) *Overlay {
	o := &Overlay{base: base, files: map[string][]byte{}, entries: map[string]map[string]memoryInfo{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		o.add(Resolve(base, name), files[name])
	}
	return o
}

func (o *Overlay) add(name string, src []byte) {
	info := memoryInfo{name: path.Base(name), size: int64(len(src)), mode: 0o644}
	if below, err := o.base.Stat(name); err == nil {
		if below.IsDir() {
			return // a content must not hide a whole directory
		}
		info.mode = below.Mode().Perm()
	}
	o.files[name] = src
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if o.entries[dir] == nil {
			o.entries[dir] = map[string]memoryInfo{}
		}
		o.entries[dir][info.name] = info
		if _, err := o.base.Stat(dir); err == nil || dir == path.Dir(dir) {
			return
		}
		info = memoryInfo{name: path.Base(dir), mode: fs.ModeDir | 0o755}
	}
}

// Edited returns the real names of the files whose content is not the disk's, or
// whatever lies below all overlays.
func (o *Overlay) Edited() []string {
	var names []string
	if below, ok := o.base.(*Overlay); ok {
		names = below.Edited()
	}
	for name, content := range o.files {
		if saved, err := ReadFile(o.base, name); err != nil || !bytes.Equal(saved, content) {
			names = append(names, name)
		}
	}
	return names
}

// Resolve returns the real name that a file has, or would have if it were created.
func Resolve(fsys FS, name string) string {
	hops := maxLinkHops
	return resolve(fsys, path.Clean(name), &hops)
}

func resolve(fsys FS, name string, hops *int) string {
	if resolved, err := fsys.RealPath(name); err == nil {
		return resolved
	}
	if name == path.Dir(name) {
		return name
	}
	name = path.Join(resolve(fsys, path.Dir(name), hops), path.Base(name))
	links, ok := fsys.(interface{ ReadLink(string) (string, error) })
	if !ok || *hops == 0 {
		return name
	}
	target, err := links.ReadLink(name)
	if err != nil {
		return name
	}
	*hops--
	if !filepath.IsAbs(target) {
		target = filepath.Join(OSPath(path.Dir(name)), target)
	}
	return resolve(fsys, Name(target), hops)
}

// lookup returns the real name, and the description of what the overlay itself
// holds there: a content, or a directory that base lacks.
func (o *Overlay) lookup(name string) (resolved string, info memoryInfo, ok bool) {
	resolved = Resolve(o.base, name)
	info, ok = o.entries[path.Dir(resolved)][path.Base(resolved)]
	info.name = path.Base(name)
	return resolved, info, ok
}

// Open implements [fs.FS]. List a directory with ReadDir.
func (o *Overlay) Open(name string) (fs.File, error) {
	if resolved, info, ok := o.lookup(name); ok {
		return NewFile(info, o.files[resolved]), nil
	}
	return o.base.Open(name)
}

// Stat implements [fs.StatFS].
func (o *Overlay) Stat(name string) (fs.FileInfo, error) {
	if _, info, ok := o.lookup(name); ok {
		return info, nil
	}
	return o.base.Stat(name)
}

// RealPath implements [FS].
func (o *Overlay) RealPath(name string) (string, error) {
	resolved, err := o.base.RealPath(name)
	if err != nil {
		if resolved, _, ok := o.lookup(name); ok {
			return resolved, nil
		}
	}
	return resolved, err
}

// ReadDir implements [fs.ReadDirFS].
func (o *Overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := o.base.ReadDir(name)
	added := o.entries[Resolve(o.base, name)]
	if len(added) == 0 || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return entries, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e fs.DirEntry) bool {
		_, replaced := added[e.Name()]
		return replaced
	})
	for _, info := range added {
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}
