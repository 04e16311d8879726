package scope

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Loader loads modules from one unchanging file system. It is safe for
// concurrent use and must not be copied.
type Loader struct {
	FS    vfs.FS
	Fence vfs.Fence
	// Parsed, if set, returns an earlier parse of exactly these bytes, or nil. It
	// lets a long-lived process parse only what changed.
	Parsed func(name string, src []byte) *syntax.File
	// Ignored, if set, reports whether git ignores a file or directory.
	Ignored func(name string) bool
	// KeepAll makes it forget no module, so that all who load one share its blocks.
	KeepAll bool

	modules, shared cache
	// realNames holds the real names of the files and directories that were resolved lately.
	realNames cache
}

// realPath spares the system calls for each part of a path that is asked for again.
func (l *Loader) realPath(name string) (string, error) {
	type outcome struct {
		name string
		err  error
	}
	found := fetch(&l.realNames, name, func() (outcome, int) {
		resolved, err := l.resolve(name)
		return outcome{resolved, err}, 4 * len(name)
	})
	return found.name, found.err
}

func (l *Loader) resolve(name string) (string, error) {
	if name != "." && fs.ValidPath(name) && vfs.IsPlain(l.FS, name) {
		if dir, err := l.realPath(path.Dir(name)); err == nil {
			return path.Join(dir, path.Base(name)), nil
		}
	}
	return l.FS.RealPath(name)
}

// IsIgnored reports whether the module's loader knows that git ignores a file.
func (m *Module) IsIgnored(name string) bool {
	return m.loader.Ignored != nil && m.loader.Ignored(name)
}

// Load returns the module in dir. It fails only if the directory cannot be listed
// or lies beyond the fence; trouble with single files is recorded in the module.
func (l *Loader) Load(dir string) (*Module, error) { return l.load(dir, l.Fence) }

// load is like Load for one who may reach only what is inside from.
func (l *Loader) load(dir string, from vfs.Fence) (*Module, error) {
	resolved, err := l.realPath(dir)
	if !from.Calls && !from.Allows(cmp.Or(resolved, dir)) {
		err = &fs.PathError{Op: "read", Path: dir, Err: vfs.ErrOutside} // whether or not it exists
	}
	if err != nil {
		return nil, err
	}
	type outcome struct {
		m   *Module
		err error
	}
	loaded := fetch(&l.modules, resolved, func() (_ outcome, bytes int) {
		m, err := l.read(resolved, l.Fence.Around(resolved))
		if err == nil && !l.KeepAll {
			for _, f := range m.Files {
				bytes += len(f.Src)
			}
		}
		return outcome{m, err}, bytes
	})
	return loaded.m, loaded.err
}

// Empty returns a module without files in a real directory.
func (l *Loader) Empty(dir string) *Module {
	m := &Module{loader: l, fence: l.Fence.Around(dir)}
	m.Dir = dir
	return m
}

// LoadValues returns a module that holds nothing but one tfvars file, whose
// directory must be real.
func (l *Loader) LoadValues(name string) *Module {
	m := l.Empty(path.Dir(name))
	if f := m.parse(path.Base(name), true, syntax.ParseValues); f != nil {
		m.ValueFiles = append(m.ValueFiles, f)
	}
	return m
}

func (l *Loader) read(dir string, fence vfs.Fence) (*Module, error) {
	entries, err := l.FS.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	m := &Module{loader: l, fence: fence}
	m.Dir = dir
	for _, entry := range entries {
		switch base, link := entry.Name(), entry.Type()&fs.ModeSymlink != 0; {
		case entry.IsDir():
		case IsConfig(base) && !hidden(base, entries):
			if f := m.parse(base, link, syntax.Parse); f != nil {
				m.Files = append(m.Files, f)
				m.Partial = m.Partial || f.Err != nil
			}
		case IsAutoValues(base):
			if f := m.parse(base, link, syntax.ParseValues); f != nil {
				m.ValueFiles = append(m.ValueFiles, f)
			}
		case base == LockFile:
			m.Lock = m.parse(base, link, syntax.Parse)
		}
	}
	slices.SortStableFunc(m.ValueFiles, func(a, b *syntax.File) int { return valuesRank(a) - valuesRank(b) })
	m.declare()
	m.settleDialect()
	return m, nil
}

// valuesRank puts terraform.tfvars before the .auto.tfvars files, which beat it.
func valuesRank(f *syntax.File) int {
	if strings.HasPrefix(path.Base(f.Name), "terraform.tfvars") {
		return 0
	}
	return 1
}

func hidden(base string, entries []fs.DirEntry) bool {
	twin, ok := tofuTwin(base)
	if ok {
		_, ok = slices.BinarySearchFunc(entries, twin, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
	}
	return ok
}

// parse reads and parses one file of the module, or records why it could not.
func (m *Module) parse(base string, mayBeLink bool, parse func(string, []byte) *syntax.File) *syntax.File {
	name := path.Join(m.Dir, base)
	var src []byte
	var err error
	if !mayBeLink {
		src, err = vfs.ReadFile(m.loader.FS, name)
	} else if info, statErr := m.loader.FS.Stat(name); statErr == nil && info.IsDir() {
		return nil
	} else {
		src, err = m.ReadFile(name)
	}

	switch {
	case errors.Is(err, vfs.ErrTooLarge):
		return &syntax.File{Name: name, Err: &syntax.Error{
			Range:   hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos},
			Message: "the file is " + vfs.ErrTooLarge.Error(),
			Hint:    "split it into smaller files",
			Limit:   true,
		}}
	case err != nil && IsConfig(base):
		m.Partial = true
		m.Errors = append(m.Errors, &fs.PathError{Op: "read", Path: name, Err: vfs.Reason(err)})
		return nil
	case err != nil:
		m.Notices = append(m.Notices, Notice{File: name, Message: "not read: " + vfs.Reason(err).Error()})
		return nil
	}
	if m.loader.Parsed != nil {
		if f := m.loader.Parsed(name, src); f != nil && (f.Err == nil || !f.Err.Encrypted) {
			return f.Unsettled()
		}
	}
	f := parse(name, src)
	if f.Err != nil && f.Err.Encrypted {
		m.Notices = append(m.Notices, Notice{File: name, Message: "not read: " + f.Err.Message})
	}
	return f
}
