// Package scope loads modules and says what each name in them refers to.
//
// A [Module] is immutable once loaded, so workers share it. A [Frame] is a module
// together with the chain of calls that supplies its arguments; it belongs to one
// worker. Packages flow and eval both work on frames.
package scope

import (
	"io/fs"
	"path"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Module is a loaded directory. Its Dir is a real name: links are resolved.
type Module struct {
	analyzer.Module
	// Files are the configuration files that were read, sorted by name, invalid
	// ones included.
	Files []*syntax.File
	// ValueFiles are the auto-loaded tfvars files, lowest precedence first.
	ValueFiles []*syntax.File
	// Lock is the dependency lock file, or nil.
	Lock *syntax.File

	Variables map[string]*Variable
	Locals    map[string]*hclsyntax.Attribute
	Outputs   map[string]*analyzer.Block
	Calls     map[string]*analyzer.Block

	// Notices say what was left unread. Errors are configuration files that could
	// not be opened.
	Notices []Notice
	Errors  []*fs.PathError

	resources map[resourceKey]*analyzer.Block
	symbols   map[*hclsyntax.ScopeTraversalExpr]*Binding
	splats    map[*hclsyntax.AnonSymbolExpr]*hclsyntax.SplatExpr
	functions map[string]bool
	cached    sync.Map
	loader    *Loader
	fence     vfs.Fence
}

type resourceKey struct{ mode, typ, name string }

// A Notice says what went unchecked. It never fails a run.
type Notice struct {
	File, Message string
	Kind          NoticeKind
}

// A NoticeKind says which notices people see as one.
type NoticeKind int

// The kinds of notice.
const (
	OwnKind NoticeKind = iota // only those with the same message
	CallNotFollowed
	LegacySyntax
	NotEvaluated
	// NoRemedy is for what is right as it stands. Only programs are told.
	NoRemedy
)

// Resource returns the block of a mode ("resource", "data" or "ephemeral"), type
// and name, or nil.
func (m *Module) Resource(mode, typ, name string) *analyzer.Block {
	return m.resources[resourceKey{mode, typ, name}]
}

// ReadFile reads a file by its vfs name on behalf of the module's configuration,
// so it refuses one that lies, or links, beyond the fence.
func (m *Module) ReadFile(name string) ([]byte, error) {
	resolved, err := m.RealPath(name)
	if err != nil {
		return nil, err
	}
	return vfs.ReadFile(m.loader.FS, resolved)
}

// RealPath resolves the links in a vfs name, and fails with [vfs.ErrOutside] if
// it leads beyond the fence.
func (m *Module) RealPath(name string) (string, error) {
	resolved, err := m.loader.realPath(path.Clean(name))
	if err == nil && m.fence.Allows(resolved) {
		return resolved, nil
	}
	// Whether a file beyond the fence exists is not for the configuration to learn.
	if err == nil || !m.fence.Allows(path.Clean(name)) {
		err = m.fence.Refusal()
	}
	return "", &fs.PathError{Op: "read", Path: name, Err: vfs.Reason(err)}
}

// UsesFunction reports whether the module's blocks call a function.
func (m *Module) UsesFunction(name string) bool { return m.functions[name] }

// FS returns the file system that the module was loaded from.
func (m *Module) FS() vfs.FS { return m.loader.FS }

// File returns the configuration or tfvars file of that name, or nil.
func (m *Module) File(name string) *syntax.File {
	for _, files := range [][]*syntax.File{m.Files, m.ValueFiles} {
		for _, f := range files {
			if f.Name == name {
				return f
			}
		}
	}
	if m.Lock != nil && m.Lock.Name == name {
		return m.Lock
	}
	return nil
}

// Text returns the source of a range in one of the module's files.
func (m *Module) Text(r hcl.Range) string {
	if f := m.File(r.Filename); f != nil {
		return string(r.SliceBytes(f.Src))
	}
	return ""
}

// String returns the value of an argument that is a constant string.
func String(b *analyzer.Block, name string) (string, bool) {
	if a := b.Attr(name); a != nil {
		return analyzer.KeyName(a.Expr)
	}
	return "", false
}
