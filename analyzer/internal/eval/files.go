package eval

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// namesOf returns the vfs names that a path may stand for: that of a file which is copied
// over the root module, if there is one, and then its own.
func (e *env) namesOf(name string) []string {
	if e.document != nil {
		return []string{vfs.Locate(e.document.dir, name)}
	}
	name = vfs.Locate(e.workDir(), name)
	if top := e.module.Frame.Top(); top.Overlay != "" && vfs.Within(name, top.Module.Dir) && top.Overlay != top.Module.Dir {
		copied := path.Join(top.Overlay, strings.TrimPrefix(name, top.Module.Dir))
		if _, err := top.Module.RealPath(copied); err == nil {
			return []string{copied, name}
		}
	}
	return []string{name}
}

func (e *env) nameOf(name string) string { return e.namesOf(name)[0] }

// abspath is not among the functions of [funcs], which know of no working directory.
func (e *env) abspath(name *value.Value) *value.Value {
	return e.made(value.Str(filepath.ToSlash(vfs.OSPath(vfs.Locate(e.workDir(), name.Text()))))).From("abspath", name)
}

// consult returns the real name of a vfs name, and records that the current definition
// depends on it.
func (e *env) consult(name string) string {
	if resolved, err := e.module.Frame.Module.RealPath(name); err == nil {
		name = resolved
	}
	e.Charge(100)
	e.readPrivate = e.readPrivate || e.module.Secrets().Private(name)
	e.record(&definition{source: Source{Range: hcl.Range{Filename: name}}})
	if e.document != nil {
		e.document.session.read[name] = true
	}
	return name
}

// Consult implements [funcs.Host].
func (e *env) Consult(name string) {
	for _, name := range e.namesOf(name) {
		e.consult(name)
	}
}

// ReadFile implements [funcs.Host].
func (e *env) ReadFile(name string) ([]byte, error) {
	src, err := e.module.Frame.Module.ReadFile(e.consult(e.nameOf(name)))
	e.Charge(len(src) / (4 * value.BytesPerWeight))
	return src, err
}

// ReadDir implements [funcs.Host].
func (e *env) ReadDir(dir string) ([]fs.DirEntry, error) {
	names := e.namesOf(dir)
	entries, err := e.readDir(names[0])
	if len(names) > 1 {
		own, _ := e.readDir(names[1]) // only the copied directory is known to exist
		entries = slices.Concat(entries, own)
	}
	return entries, err
}

func (e *env) readDir(dir string) ([]fs.DirEntry, error) {
	m := e.module.Frame.Module
	dir, err := m.RealPath(dir)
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

// templateText is the key of a parsed template, which a loop may render thousands of times.
type templateText string

// Render implements [funcs.Host].
func (e *env) Render(src []byte, vars *value.Value) *value.Value {
	if !e.Charge(len(src) / 2) {
		return e.stopped()
	}
	template := scope.Cached(e.module.Frame.Module, templateText(src), func() hclsyntax.Expression {
		if parsed, err := syntax.ParseTemplate("", src); err == nil {
			return parsed
		}
		return nil
	})
	if template == nil {
		return value.Fail("a template that does not parse").Settled()
	}
	return (&env{run: e.run, module: e.module, vars: vars, attempt: e.attempt, document: e.document}).eval(template)
}
