package shift

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// baseFS is the base revision with today's .terraform, even in a repository that does
// not ignore it. Unchanged files come from the disk, which is quicker than git.
type baseFS struct {
	revision Revision
	changed  func(name string) bool
}

func (b baseFS) of(name string) vfs.FS {
	if isInstalled(name) {
		return vfs.Disk{}
	}
	return b.revision
}

// unchanged reports whether a name is that of a file which the disk has as the base does.
func (b baseFS) unchanged(name string) bool {
	resolved, err := b.RealPath(name)
	if err != nil || resolved != name || b.changed(name) || b.revision.FromDisk(name) {
		return false
	}
	_, err = vfs.Disk{}.Stat(name) // a sparse checkout lacks it
	return err == nil
}

func (b baseFS) Open(name string) (fs.File, error) {
	if b.unchanged(name) {
		return vfs.Disk{}.Open(name)
	}
	return b.of(name).Open(name)
}

func (b baseFS) Stat(name string) (fs.FileInfo, error) {
	if b.unchanged(name) {
		return vfs.Disk{}.Stat(name)
	}
	return b.of(name).Stat(name)
}

func (b baseFS) ReadDir(name string) ([]fs.DirEntry, error) { return b.of(name).ReadDir(name) }
func (b baseFS) RealPath(name string) (string, error)       { return b.of(name).RealPath(name) }

// parsedToday spares parsing a file twice when both sides have the same bytes.
func (c *Checker) parsedToday(name string, src []byte) *syntax.File {
	m, err := c.Loader.Load(path.Dir(name))
	if err != nil || m.Legacy { // how a file is read in 0.11 depends on its neighbours
		return nil
	}
	if f := m.File(name); f != nil && bytes.Equal(f.Src, src) {
		return f
	}
	return nil
}

// changed reports whether a file, or one below a directory, differs from the base.
func (c *Checker) changed(name string) bool {
	_, listed := slices.BinarySearch(c.Files, name)
	below, _ := slices.BinarySearch(c.Files, name+"/")
	return listed || name != "" && below < len(c.Files) && vfs.Within(c.Files[below], name)
}

// frames loads both sides of an environment. They are nil if there is nothing to
// compare, or if there is trouble.
func (c *Checker) frames(env environment) (before, after []*scope.Frame, trouble string) {
	now, err := c.Loader.Load(env.dir)
	if err != nil {
		return nil, nil, ""
	}
	old := c.baseModule(now)
	if old == nil {
		return nil, nil, ""
	}
	before, after = framesOfBoth(old, now, env.before, env.after)
	for _, f := range slices.Concat(after, before) {
		m := f.Module
		if m.Partial || f.Parent == nil && slices.ContainsFunc(m.ValueFiles, isBroken) {
			where := "at the base"
			if slices.Contains(after, f) {
				where = "in the work tree"
			}
			return nil, nil, fmt.Sprintf("a file of %s cannot be read %s", cmp.Or(strings.TrimSuffix(f.Prefix(), "."), "the root module"), where)
		}
	}
	return before, after, ""
}

func isBroken(f *syntax.File) bool { return f.Err != nil }

// baseModule returns a module as the base has it, perhaps in another directory, or nil.
func (c *Checker) baseModule(now *scope.Module) *scope.Module {
	dirs := []string{now.Dir}
	for _, f := range now.Files {
		if was, ok := c.Renames[f.Name]; ok {
			// Only a directory that is gone has moved; otherwise files were taken out of it.
			if left, err := c.Loader.Load(path.Dir(was)); err != nil || len(left.Files) == 0 {
				dirs = append(dirs, path.Dir(was))
			}
		}
	}
	for _, dir := range dirs {
		if old, err := c.base.Load(dir); err == nil && len(old.Files) > 0 {
			return old
		}
	}
	return nil
}
