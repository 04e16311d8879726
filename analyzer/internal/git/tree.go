package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxLinks ends a loop of symbolic links, at the count where Linux does.
const maxLinks = 40

var errLinkLoop = errors.New("too many levels of symbolic links")

// A Tree is the machine's file system as it would be with a commit checked out,
// so a file has the same name here as on the disk. What git does not hold comes
// from the disk: ignored files, submodules and everything outside the repository.
type Tree struct {
	root    string
	entries map[string]*entry
	ignored Ignored
	objects *objects

	mu       sync.Mutex
	borrowed map[string]bool
}

var _ vfs.FS = (*Tree)(nil)

// An entry is a file, link or directory of the commit.
type entry struct {
	name     string
	mode     fs.FileMode
	id       string
	children []*entry
	// submodule is set for a directory whose content another repository holds.
	submodule bool
}

// Open returns the tree of a commit. The caller must close it.
func (r *Repo) Open(ctx context.Context, commit Commit) (*Tree, error) {
	t := &Tree{root: r.Root, borrowed: map[string]bool{}}
	t.entries = map[string]*entry{r.Root: {name: r.Root, mode: fs.ModeDir}}
	if commit != Unborn {
		records, err := r.records(ctx, "ls-tree", "-r", "-t", "-z", string(commit))
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			t.add(record)
		}
	}
	var err error
	if t.ignored, err = r.Ignored(ctx, r.Root); err != nil {
		return nil, err
	}
	if t.objects, err = r.openObjects(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

// add takes "MODE TYPE ID\tPATH". A directory comes before its content.
func (t *Tree) add(record string) {
	meta, rel, _ := strings.Cut(record, "\t")
	e := &entry{name: path.Join(t.root, rel), id: meta[strings.LastIndexByte(meta, ' ')+1:]}
	parent := t.entries[path.Dir(e.name)]
	if parent == nil || !fs.ValidPath(rel) {
		return // git would refuse to check it out
	}
	switch mode, _, _ := strings.Cut(meta, " "); mode {
	case "040000", "160000":
		e.mode, e.submodule = fs.ModeDir, mode == "160000"
	case "120000":
		e.mode = fs.ModeSymlink
	}
	t.entries[e.name] = e
	parent.children = append(parent.children, e)
}

// Close ends the git process behind the tree.
func (t *Tree) Close() { t.objects.close() }

// FromDisk reports whether a file is not the commit's but the one on the disk
// today, so that edits to it cannot be seen.
func (t *Tree) FromDisk(name string) bool {
	resolved, err := t.RealPath(name)
	return err == nil && t.onDisk(resolved)
}

// IsSubmodule reports whether the commit has a submodule of this real name.
func (t *Tree) IsSubmodule(name string) bool {
	return t.entries[name] != nil && t.entries[name].submodule
}

// Borrowed returns, in order, the real names of the files opened so far for which
// FromDisk is true.
func (t *Tree) Borrowed() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Sorted(maps.Keys(t.borrowed))
}

// onDisk reports whether the disk answers for a name whose directory is real.
func (t *Tree) onDisk(name string) bool {
	if e := t.entries[name]; e != nil {
		return e.submodule
	}
	if !vfs.Within(name, t.root) || t.ignored.Has(name) {
		return true
	}
	for t.entries[name] == nil {
		name = path.Dir(name)
	}
	return t.entries[name].submodule
}

// RealPath implements [vfs.FS].
func (t *Tree) RealPath(name string) (string, error) {
	at, rest := ".", strings.Split(name, "/")
	if vfs.Within(name, t.root) && t.root != "." {
		at, rest = t.root, strings.Split(name[len(t.root):], "/")
	}
	for links := 0; len(rest) > 0; {
		next := path.Join(".", path.Join("/", at, rest[0])) // ".." stops at the top
		rest = rest[1:]
		target, err := t.readLink(next)
		if err != nil {
			return "", &fs.PathError{Op: "open", Path: name, Err: vfs.Reason(err)}
		}
		if target == "" {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return "", &fs.PathError{Op: "open", Path: name, Err: errLinkLoop}
		}
		if filepath.IsAbs(target) {
			at = "."
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	return at, nil
}

// readLink returns the target of a link, or "" for anything else that exists.
func (t *Tree) readLink(name string) (string, error) {
	switch e := t.entries[name]; {
	case t.onDisk(name):
		info, err := os.Lstat(vfs.OSPath(name))
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return "", err
		}
		return os.Readlink(vfs.OSPath(name))
	case e == nil:
		return "", fs.ErrNotExist
	case e.mode == fs.ModeSymlink:
		b, err := t.objects.read(e.id)
		if err == nil && len(b.content) == 0 {
			err = fs.ErrNotExist
		}
		return string(b.content), err
	default:
		return "", nil
	}
}

// Stat implements [fs.StatFS].
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	resolved, err := t.RealPath(name)
	if err != nil {
		return nil, err
	}
	if t.onDisk(resolved) {
		return vfs.Disk{}.Stat(resolved)
	}
	return dirEntry{t, t.entries[resolved]}.Info()
}

// Open implements [fs.FS]. Directories are listed with ReadDir alone.
func (t *Tree) Open(name string) (fs.File, error) {
	resolved, err := t.RealPath(name)
	if err != nil {
		return nil, err
	}
	if t.onDisk(resolved) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.borrowed[resolved] = true
		return vfs.Disk{}.Open(resolved)
	}
	e := t.entries[resolved]
	if e.mode.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: vfs.ErrNotRegular}
	}
	b, err := t.objects.read(e.id)
	if err == nil && b.size > vfs.MaxFileSize {
		err = vfs.ErrTooLarge
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return vfs.NewFile(e.info(b.size), b.content), nil
}

// ReadDir implements [fs.ReadDirFS].
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.RealPath(name)
	if err != nil {
		return nil, err
	}
	today, err := vfs.Disk{}.ReadDir(dir)
	if t.onDisk(dir) {
		return today, err
	}
	if !t.entries[dir].mode.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errors.New("not a directory")}
	}
	// The directory may be gone from the disk; then it has no ignored files.
	list := slices.DeleteFunc(today, func(d fs.DirEntry) bool {
		child := path.Join(dir, d.Name())
		return t.entries[child] != nil || !t.ignored.Has(child)
	})
	for _, e := range t.entries[dir].children {
		list = append(list, dirEntry{t, e})
	}
	slices.SortFunc(list, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return list, nil
}
