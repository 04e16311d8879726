package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxLinks ends a loop of symbolic links, at the count where Linux does.
const maxLinks = 40

var errLinkLoop = errors.New("too many levels of symbolic links")

// A Tree is the machine's file system as it would be with a commit checked out,
// so a file has the same name here as on the disk. What git does not hold comes
// from the disk: ignored files, submodules that have not changed, and everything outside
// the repository. So do the files that have not changed, which means that a Tree must
// be opened anew once the disk has been written to.
type Tree struct {
	root    string
	entries map[string]*entry
	ignored Ignored
	// objects has a reader for the repository, and one for each submodule that has changed.
	objects []*objects
	// changed, absent and untracked are sorted.
	changed, absent, untracked []string
	links                      []string

	mu       sync.Mutex
	borrowed map[string]bool
	failed   map[string]error
}

var _ vfs.FS = (*Tree)(nil)

// An entry is a file, link or directory of the commit.
type entry struct {
	name     string
	mode     fs.FileMode
	id       string
	children []*entry
	objects  *objects
	// submodule is set for a directory whose content another repository holds, and
	// that is taken from the disk. lost says why, if the commit has another content.
	submodule bool
	lost      error
}

// Open returns the tree of a commit. The caller must close it, and ask for its
// [Tree.Failures].
func (r *Repo) Open(ctx context.Context, commit Commit) (*Tree, error) {
	t := &Tree{root: r.Root, ignored: Ignored{}, borrowed: map[string]bool{}, failed: map[string]error{}}
	t.entries = map[string]*entry{r.Root: {name: r.Root, mode: fs.ModeDir}}
	if err := t.mount(ctx, r, commit); err != nil {
		return nil, err
	}
	slices.Sort(t.changed)
	slices.Sort(t.absent)
	slices.Sort(t.untracked)
	return t, nil
}

// mount adds a commit of the repository or of a submodule, or else changes nothing.
func (t *Tree) mount(ctx context.Context, r *Repo, commit Commit) error {
	list, compare := func() (string, error) { return "", nil }, []string{"ls-files", "-z"}
	if commit != Unborn {
		list, compare = r.start(ctx, "ls-tree", "-r", "-t", "-z", string(commit)), diff(commit, "--name-only", "--no-renames")
	}
	differing, others := r.start(ctx, compare...), r.start(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	ignored, errIgnored := r.Ignored(ctx, r.Root)
	listing, errListing := records(list())
	tracked, errTracked := r.names(differing())
	untracked, errUntracked := r.names(others())
	if err := cmp.Or(errListing, errIgnored, errTracked, errUntracked); err != nil {
		return err
	}
	changed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(tracked, untracked))))
	changed, absent, err := r.splitSparse(ctx, changed)
	if err != nil {
		return err
	}
	objects := r.objects(ctx)
	for _, record := range listing {
		t.add(objects, record)
	}
	maps.Copy(t.ignored, ignored)
	t.objects, t.absent, t.untracked = append(t.objects, objects), append(t.absent, absent...), append(t.untracked, untracked...)
	for _, name := range changed {
		if e := t.entries[name]; e != nil && e.submodule && vfs.IsRepository(name) {
			e.lost = t.mount(ctx, &Repo{Root: name}, Commit(e.id))
			if e.lost == nil {
				e.submodule = false
				continue
			}
		}
		t.changed = append(t.changed, name)
	}
	return nil
}

// add takes "MODE TYPE ID\tPATH". A directory comes before its content.
func (t *Tree) add(objects *objects, record string) {
	meta, rel, _ := strings.Cut(record, "\t")
	e := &entry{name: path.Join(objects.repo.Root, rel), id: meta[strings.LastIndexByte(meta, ' ')+1:], objects: objects}
	parent := t.entries[path.Dir(e.name)]
	if parent == nil || !fs.ValidPath(rel) {
		return // git would refuse to check it out
	}
	switch mode, _, _ := strings.Cut(meta, " "); mode {
	case "040000", "160000":
		e.mode, e.submodule = fs.ModeDir, mode == "160000"
	case "120000":
		e.mode, t.links = fs.ModeSymlink, append(t.links, e.name)
	}
	t.entries[e.name] = e
	parent.children = append(parent.children, e)
}

// Close ends the git processes behind the tree.
func (t *Tree) Close() {
	for _, o := range t.objects {
		o.close()
	}
}

// Changed returns, in order, the files that differ between the commit and the work tree:
// edited, deleted and new ones, staged or not, in submodules too. A rename gives both names.
// It leaves out ignored files and the [Tree.Absent] ones.
func (t *Tree) Changed() []string { return t.changed }

// IsUntracked reports whether a file of the work tree is neither tracked nor ignored.
func (t *Tree) IsUntracked(name string) bool {
	_, found := slices.BinarySearch(t.untracked, name)
	return found
}

// Links returns the symbolic links of the commit.
func (t *Tree) Links() []string { return t.links }

// Absent returns, in order, the files that have changed since the commit, and that a
// sparse checkout keeps off the disk.
func (t *Tree) Absent() []string { return t.absent }

// Failures returns, in order, the files that were asked for and that git could not
// supply, as in a partial clone. Whatever was concluded without them is in doubt.
func (t *Tree) Failures() []*fs.PathError {
	t.mu.Lock()
	defer t.mu.Unlock()
	var failures []*fs.PathError
	for _, name := range slices.Sorted(maps.Keys(t.failed)) {
		failures = append(failures, &fs.PathError{Op: "read", Path: name, Err: t.failed[name]})
	}
	return failures
}

// unchanged reports whether the disk has a file as the commit does, and describes it.
func (t *Tree) unchanged(e *entry) (fs.FileInfo, bool) {
	if _, changed := slices.BinarySearch(t.changed, e.name); changed {
		return nil, false
	}
	info, err := os.Lstat(vfs.OSPath(e.name)) // a sparse checkout lacks it
	return info, err == nil && info.Mode().Type() == e.mode
}

func (t *Tree) read(e *entry) (blob, error) {
	t.mu.Lock()
	err := t.failed[e.name]
	t.mu.Unlock()
	if err != nil {
		return blob{}, err
	}
	b, err := e.objects.read(e)
	if err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.failed[e.name] = err
	}
	return b, err
}

// borrow records that a file of the disk stands in for the commit's.
func (t *Tree) borrow(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !vfs.Within(name, t.root) || t.ignored.Has(name) {
		t.borrowed[name] = true
	}
	for dir := name; vfs.Within(dir, t.root) && dir != t.root; dir = path.Dir(dir) {
		if e := t.entries[dir]; e != nil && e.lost != nil {
			t.failed[dir] = fmt.Errorf("git cannot supply commit %s of this submodule, so fetch its full history: %w", e.id, e.lost)
		}
	}
}

// FromDisk reports whether a file is not the commit's but the one on the disk
// today, so that edits to it cannot be seen.
func (t *Tree) FromDisk(name string) bool {
	resolved, err := t.RealPath(name)
	return err == nil && t.onDisk(resolved)
}

// Borrowed returns, in order, the real names of the files opened so far that git does
// not hold: those that are ignored or outside the repository.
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
		links++
		if links > maxLinks {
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
		return "", syscall.ENOENT // in the words of the disk, so that the notices of both sides are equal
	case e.mode == fs.ModeSymlink:
		if _, same := t.unchanged(e); same {
			return os.Readlink(vfs.OSPath(name))
		}
		b, err := t.read(e)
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
		t.borrow(resolved)
		return vfs.Disk{}.Open(resolved)
	}
	e := t.entries[resolved]
	if e.mode.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: vfs.ErrNotRegular}
	}
	if _, same := t.unchanged(e); same {
		return vfs.Disk{}.Open(resolved)
	}
	b, err := t.read(e)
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
