package eval

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// nameOf returns the vfs name of a path.
func (e *env) nameOf(name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		return vfs.Name(name)
	}
	return path.Join(e.module.workDir, filepath.ToSlash(name))
}

// abspath is not among the functions of [funcs], which know of no working directory.
func (e *env) abspath(name *value.Value) *value.Value {
	return e.made(value.Str(filepath.ToSlash(vfs.OSPath(e.nameOf(name.Text()))))).From("abspath", name)
}

// consult returns the vfs name of a path, and records that the current definition
// depends on it.
func (e *env) consult(name string) string {
	name = e.nameOf(name)
	if resolved, err := e.module.Frame.Module.RealPath(name); err == nil {
		name = resolved
	}
	e.Charge(100)
	e.readPrivate = e.readPrivate || e.module.Secrets().Private(name)
	e.record(&definition{source: Source{Range: hcl.Range{Filename: name}}})
	return name
}

// Consult implements [funcs.Host].
func (e *env) Consult(name string) { e.consult(name) }

// ReadFile implements [funcs.Host].
func (e *env) ReadFile(name string) ([]byte, error) {
	src, err := e.module.Frame.Module.ReadFile(e.consult(name))
	e.Charge(len(src) / (4 * value.BytesPerWeight))
	return src, err
}

// ReadDir implements [funcs.Host].
func (e *env) ReadDir(dir string) ([]fs.DirEntry, error) {
	m := e.module.Frame.Module
	dir, err := m.RealPath(e.nameOf(dir))
	if err != nil || !e.Charge(100) {
		return nil, err
	}
	entries, err := m.FS().ReadDir(dir)
	e.Charge(4 * len(entries))
	return entries, err
}

// Stat implements [funcs.Host].
func (e *env) Stat(name string) (fs.FileInfo, error) {
	m := e.module.Frame.Module
	name, err := m.RealPath(e.nameOf(name))
	if err != nil {
		return nil, err
	}
	e.Charge(100)
	return m.FS().Stat(name)
}

// Render implements [funcs.Host].
func (e *env) Render(src []byte, vars *value.Value) *value.Value {
	if !e.Charge(len(src) / 2) {
		return e.stopped()
	}
	template, err := syntax.ParseTemplate("", src)
	if err != nil {
		return value.Fail("a template that does not parse").Settled()
	}
	return (&env{run: e.run, module: e.module, vars: vars, catching: e.catching}).eval(template)
}
