package deploy

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// A Tree is the code of a deployment: its root module and all that it calls. Like a frame,
// it belongs to one worker.
type Tree struct {
	*Deployment
	// Frames start with the root's.
	Frames []*scope.Frame
}

// errElsewhere is why a unit whose code is not in the repository cannot be loaded.
var errElsewhere = errors.New("its code is not in the repository")

// Load returns the deployment's code, with remote calls followed into the copies that init
// left. It fails if a file of the code or of the inputs cannot be read or parsed, since a
// value may be in any of them. Such an error is an [*fs.PathError].
func (d *Deployment) Load() (*Tree, error) {
	return d.load(d.snapshot.Loader, d.installed().locate)
}

func (d *Deployment) load(loader *scope.Loader, locate scope.Locator) (*Tree, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	root, err := d.root(loader)
	if err != nil {
		return nil, err
	}
	t := &Tree{d, scope.NewFrames(root, d.Inputs, locate)}
	t.Frames[0].Workspace, t.Frames[0].Overlay = d.Workspace, d.Overlay
	files := slices.Clone(root.ValueFiles)
	for _, f := range t.Frames {
		if len(f.Module.Errors) > 0 {
			return nil, f.Module.Errors[0]
		}
		files = append(files, f.Module.Files...)
	}
	if err := firstFault(files); err != nil {
		return nil, err
	}
	return t, nil
}

// Check returns why the deployment cannot be loaded, as far as that shows without its code.
func (d *Deployment) Check() error {
	switch {
	case d.err != nil:
		return d.err
	case d.Module == "":
		return errElsewhere
	}
	var files []*syntax.File
	for _, in := range d.Inputs {
		files = append(files, in.File)
	}
	return firstFault(files)
}

func firstFault(files []*syntax.File) error {
	i := slices.IndexFunc(files, func(f *syntax.File) bool { return f != nil && f.Err != nil })
	if i < 0 {
		return nil
	}
	why := errors.New(files[i].Err.Message)
	if files[i].Err.Limit {
		why = fmt.Errorf("%w for a file: %w", scope.ErrLimit, why)
	}
	return &fs.PathError{Op: "read", Path: files[i].Name, Err: why}
}

// root returns the root module, which for a unit is assembled from several places.
func (d *Deployment) root(loader *scope.Loader) (*scope.Module, error) {
	if d.unit == nil {
		return loader.Load(d.Module)
	}
	return loader.LoadOverlaid(d.Module, d.Dir, d.unit.Generated)
}

// Root returns a fresh instance of the root module.
func (t *Tree) Root() *eval.Module {
	top := t.Frames[0]
	switch {
	case t.Source == Library, len(top.Module.Notices) > 0: // a tfvars file that was not read may set anything
		return eval.NewLibrary(top)
	case t.Partial:
		return eval.NewRoot(top).WithoutDefaults()
	default:
		return eval.NewRoot(top)
	}
}

// LacksInputs reports whether a required variable has no value, so that the deployment
// must have inputs that are not seen.
func (t *Tree) LacksInputs() bool {
	root := t.Frames[0].Module
	for _, v := range root.Variables {
		if v.Default == nil && root.AutoValue(v) == nil && scope.Given(t.Inputs, v) == nil && scope.FromEnv(t.Inputs, v) == nil {
			return true
		}
	}
	return false
}
