package migrate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A tree is a root module and the local modules that it calls.
type tree struct {
	frames []*scope.Frame
	moves  *moves.Set
	// requiredVersion joins the constraints of all the modules.
	requiredVersion string
	*version

	// What every group would otherwise work out for itself.
	byDir     map[string][]*scope.Frame
	roots     map[*deploy.Deployment]*eval.Module
	origins   map[*tree]*origins
	stored    map[*stateFile]*stored
	installed map[*deploy.Deployment]*tree
}

// A version is the files at one time. The trees of its roots share their modules.
type version struct {
	base vfs.FS
	// files holds what has been rewritten, by real name.
	files  map[string][]byte
	loader *scope.Loader
	trees  map[string]*tree
	// tool says whose implied moves hold in a root.
	tool func(root string) deploy.Tool
}

func newVersion(fsys vfs.FS, fence vfs.Fence, tool func(string) deploy.Tool) *version {
	return &version{base: fsys, loader: &scope.Loader{FS: fsys, Fence: fence, KeepAll: true}, trees: map[string]*tree{}, tool: tool}
}

// at returns the tree of a root module. It fails unless every file of it can be read and
// parsed, since a reference or a value may be in any of them.
func (v *version) at(dir string) (*tree, error) {
	if t := v.trees[dir]; t != nil {
		return t, nil
	}
	root, err := v.loader.Load(dir)
	if err != nil {
		return nil, err
	}
	t := v.newTree(scope.NewFrames(root, nil, nil))
	for _, f := range t.frames {
		if len(f.Module.Errors) > 0 {
			return nil, f.Module.Errors[0]
		}
		for _, file := range slices.Concat(f.Module.Files, root.ValueFiles) {
			if file.Err != nil {
				line := position.New(file.Src).Position(file.Err.Range.Start.Byte).Line
				return nil, fmt.Errorf("%s:%d: %s", vfs.Rel(dir, file.Name), line, file.Err.Message)
			}
		}
	}
	if len(root.Notices) > 0 {
		return nil, fmt.Errorf("%s: %s", vfs.Rel(dir, root.Notices[0].File), root.Notices[0].Message)
	}
	v.trees[dir] = t
	return t, nil
}

func (v *version) newTree(frames []*scope.Frame) *tree {
	t := &tree{
		frames: frames, moves: moves.Read(frames, v.tool(frames[0].Module.Dir) == deploy.OpenTofu), version: v,
		byDir: map[string][]*scope.Frame{}, roots: map[*deploy.Deployment]*eval.Module{}, origins: map[*tree]*origins{}, stored: map[*stateFile]*stored{},
		installed: map[*deploy.Deployment]*tree{},
	}
	var constraints []string
	for _, f := range frames {
		t.byDir[f.Module.Dir] = append(t.byDir[f.Module.Dir], f)
		if required := f.Module.RequiredVersion(); required != "" && !slices.Contains(constraints, required) {
			constraints = append(constraints, required)
		}
	}
	t.requiredVersion = strings.Join(constraints, ", ")
	return t
}

// edited returns the tree with edits made in its files, and the work that took.
func (t *tree) edited(edits []analyzer.Edit) (next *tree, work int, err error) {
	byFile := map[string][]analyzer.Edit{}
	for _, e := range edits {
		byFile[e.Range.Filename] = append(byFile[e.Range.Filename], e)
	}
	v := &version{base: t.base, files: map[string][]byte{}, trees: map[string]*tree{}, tool: t.tool}
	maps.Copy(v.files, t.files)
	parsed := t.parsed()
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		if err := rekey.Editable(name); err != nil {
			return nil, work, err
		}
		work += len(parsed[name].Src) / bytesPerStep
		parsed[name], err = rekey.Splice(parsed[name], byFile[name])
		if err != nil {
			return nil, work, err
		}
		v.files[vfs.Resolve(t.base, name)] = parsed[name].Src
	}
	v.loader = &scope.Loader{FS: vfs.NewOverlay(t.base, v.files), Fence: t.loader.Fence, KeepAll: true, Parsed: func(name string, src []byte) *syntax.File {
		if file := parsed[name]; file != nil && bytes.Equal(file.Src, src) {
			return file
		}
		return nil
	}}
	next, err = v.at(t.root().Dir)
	return next, work, err
}

// withInstalled returns the tree with the copies that init left of a deployment's remote modules.
func (t *tree) withInstalled(d *deploy.Deployment) *tree {
	if t.installed[d] == nil {
		t.installed[d] = t.newTree(scope.NewFrames(t.root(), nil, d.Locator()))
	}
	return t.installed[d]
}

func (t *tree) root() *scope.Module { return t.frames[0].Module }

// parsed returns the configuration and tfvars files of the trees so far, by name.
func (v *version) parsed() map[string]*syntax.File {
	files := map[string]*syntax.File{}
	for _, t := range v.trees {
		for _, f := range t.frames {
			for _, file := range slices.Concat(f.Module.Files, f.Module.ValueFiles) {
				files[file.Name] = file
			}
		}
	}
	return files
}

// fence returns the fence that also allows the called modules, which outside git
// may lie anywhere.
func (v *version) fence() vfs.Fence {
	fence := v.loader.Fence
	for _, root := range slices.Sorted(maps.Keys(v.trees)) {
		for _, dir := range v.trees[root].dirs() {
			fence = fence.With(dir)
		}
	}
	return fence
}

// dirs returns the directory of each module once, the root's first.
func (t *tree) dirs() []string {
	var dirs []string
	for _, f := range t.frames {
		if t.byDir[f.Module.Dir][0] == f {
			dirs = append(dirs, f.Module.Dir)
		}
	}
	return dirs
}

func (t *tree) framesOf(dir string) []*scope.Frame { return t.byDir[dir] }

// find returns the block at an address without keys, and the frame that holds it.
func (t *tree) find(addr addrs.Address) (*scope.Frame, *analyzer.Block) {
	return moves.Find(t.frames[0], addr)
}

// ending returns the first address that ends in suffix, or nil. With a directory,
// suffix must start in the module there.
func (t *tree) ending(suffix addrs.Address, dir string) addrs.Address {
	for _, f := range t.frames {
		addr := slices.Concat(moves.Path(f), suffix)
		if _, b := t.find(addr); b != nil && (dir == "" || f.Module.Dir == dir) {
			return addr
		}
	}
	return nil
}

// evaluate returns the root's instance in a deployment.
func (t *tree) evaluate(dep *deployment, supply eval.Supply) *eval.Module {
	if t.roots[dep.Deployment] == nil {
		top := *t.frames[0]
		top.Inputs, top.Workspace, top.Overlay = dep.Inputs, dep.Workspace, dep.Overlay
		t.roots[dep.Deployment] = eval.NewRoot(&top)
	}
	root := t.roots[dep.Deployment].Supplied(dep.standIns.inputs(), supply)
	if dep.Partial || !dep.defaults {
		return root.WithoutDefaults()
	}
	return root
}
