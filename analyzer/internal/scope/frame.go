package scope

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The limits on the calls that are followed from one module.
const (
	MaxCallDepth = 32
	MaxFrames    = 1000
)

// ErrRemote is why a call to a registry, git or other remote source has no frame.
var ErrRemote = errors.New("its source is not a local path")

// ErrLimit starts each reason that is a limit of our own.
var ErrLimit = errors.New("it is past the limit")

// ErrComputed is why a call has none if its source is an expression whose value is not known.
var ErrComputed = fmt.Errorf("%w: it is computed from what is not known", ErrRemote)

// A Frame is a module as one chain of calls sees it.
type Frame struct {
	Module *Module
	// Parent and Call are nil for the top frame. Call is a block of Parent.Module.
	Parent *Frame
	Call   *analyzer.Block
	// Inputs are the flags given to the top frame.
	Inputs []Input
	// Workspace is the top frame's terraform.workspace, or "" if that is not known.
	Workspace string
	// Overlay, if set, is a directory whose files are copied over those of the top module.
	Overlay string

	children map[*analyzer.Block]child
}

type child struct {
	frame *Frame
	err   error
}

// A Locator finds the directory of a call whose source is not local.
type Locator func(caller *Frame, call *analyzer.Block) (dir string, err error)

// NewFrames returns the frame of m and of every call below it, depth first in
// source order. Building them all at once makes the limits fall on the same calls
// whatever is asked later. If remote is nil, only local calls are followed.
func NewFrames(m *Module, inputs []Input, remote Locator) []*Frame {
	tree := frameTree{remote: remote, modules: map[string]*Module{}}
	tree.add(&Frame{Module: m, Inputs: inputs})
	return tree.frames
}

type frameTree struct {
	frames  []*Frame
	remote  Locator
	modules map[string]*Module // so that two calls share one tree even if the cache forgets it
}

func (t *frameTree) add(f *Frame) {
	t.frames = append(t.frames, f)
	if len(f.Module.Calls) == 0 {
		return
	}
	f.children = map[*analyzer.Block]child{}
	for _, call := range f.Module.Blocks {
		if call.Type != "module" {
			continue
		}
		m, err := t.load(f, call)
		if err != nil {
			f.children[call] = child{err: err}
			continue
		}
		next := &Frame{Module: m, Parent: f, Call: call}
		f.children[call] = child{frame: next}
		t.add(next)
	}
}

func (t *frameTree) load(f *Frame, call *analyzer.Block) (*Module, error) {
	static := f.Static(call, "source")
	if !static.Known {
		return nil, ErrComputed
	}
	source := static.Text
	dir := path.Join(f.Module.Dir, strings.ReplaceAll(source, `\`, "/"))
	if !IsLocalSource(source) {
		if t.remote == nil {
			return nil, ErrRemote
		}
		var err error
		dir, err = t.remote(f, call)
		if err != nil {
			return nil, err
		}
	}
	if len(t.frames) >= MaxFrames {
		return nil, fmt.Errorf("%w of %d module calls", ErrLimit, MaxFrames)
	}
	m := t.modules[dir]
	if m == nil {
		var err error
		m, err = f.Module.loader.load(dir, f.Module.fence)
		if err != nil {
			return nil, fmt.Errorf("its source %q cannot be read: %w", source, vfs.Reason(err))
		}
		t.modules[dir] = m
	}
	if len(m.Files) == 0 {
		return nil, fmt.Errorf("its source %q holds no Terraform file", source)
	}
	depth := 0
	for up := f; up != nil; up = up.Parent {
		if up.Module.Dir == m.Dir {
			return nil, errors.New("it calls itself")
		}
		depth++
		if depth > MaxCallDepth {
			return nil, fmt.Errorf("%w of %d nested module calls", ErrLimit, MaxCallDepth)
		}
	}
	return m, nil
}

// Child returns the frame of one of the module's calls, or why there is none.
func (f *Frame) Child(call *analyzer.Block) (*Frame, error) {
	c, ok := f.children[call]
	if !ok {
		return nil, ErrRemote
	}
	return c.frame, c.err
}

// Top returns the frame that the chain of calls starts from.
func (f *Frame) Top() *Frame {
	for f.Parent != nil {
		f = f.Parent
	}
	return f
}

// Prefix returns what stands before the addresses in this frame, such as
// "module.a.module.b.". It is empty for the top frame.
func (f *Frame) Prefix() string {
	if f.Parent == nil {
		return ""
	}
	return f.Parent.Prefix() + f.Call.Address() + "."
}

// File returns the file of that name among the module's and the inputs', or nil.
func (f *Frame) File(name string) *syntax.File {
	for _, in := range f.Inputs {
		if in.File != nil && in.File.Name == name {
			return in.File
		}
	}
	return f.Module.File(name)
}

// Argument returns the expression, in Parent, that the call passes for a variable,
// or nil.
func (f *Frame) Argument(name string) hclsyntax.Expression {
	if f.Call != nil {
		if a := f.Call.Attr(name); a != nil {
			return a.Expr
		}
	}
	return nil
}
