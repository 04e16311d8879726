package deploy

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Options say which files make a snapshot, and what the user has said about them.
type Options struct {
	Loader *scope.Loader
	// Config reads the same file system as Loader. It may be nil.
	Config *config.Set
	// Top is the real name of the repository, or outside git of the directory to search.
	Top string
	// Inputs holds the --var-file and --var flags, by the root module that they are for.
	Inputs map[string][]scope.Input
	// Workspace is that of --workspace or TF_WORKSPACE, or "".
	Workspace string
	// Rewriting is set if the deployments are to be the evidence for a rewrite. Unless
	// AssumeDefaults is set too, a unit then takes nothing from what is unset or absent.
	Rewriting, AssumeDefaults bool
}

// A Snapshot is the work tree, a revision or an editor's buffers. It works out only what
// is asked for, and is safe for concurrent use.
type Snapshot struct {
	Options
	// Graph reads the text of every module the first time that it is called.
	Graph func() *discover.Graph

	// later is set in an earlier snapshot, as are the files that differ, in order, and the
	// names that later's files have here.
	later   *Snapshot
	changed []string
	renames map[string]string

	graphOf      func(top string) *discover.Graph
	declarations func() map[string][]*config.Deployment
	varFiles     func() *varFileIndex
	computed     func() map[string][]string
	unitsUsing   func() map[string][]string
	lists        memo.Map[string, listing]
	stages       memo.Map[string, []Stage]
	callees      memo.Map[string, map[string]bool]
	clones       *clones
	terragrunt   *terragrunt.Reader
}

// Top returns the repository that holds a real directory. Outside git it is the nearest directory,
// a few levels up at most, that also holds what the module there calls.
func Top(loader *scope.Loader, dir string) string {
	const maxLevelsUp = 3
	if top, inGit := vfs.Repository(dir); inGit {
		return top
	}
	root, err := loader.Load(dir)
	if err != nil {
		return dir
	}
	frames, top := scope.NewFrames(root, nil, nil), dir
	outside := func(f *scope.Frame) bool { return !vfs.Within(f.Module.Dir, top) }
	for n := 0; n < maxLevelsUp && path.Dir(top) != "." && slices.ContainsFunc(frames, outside); n++ {
		top = path.Dir(top)
	}
	return top
}

// NewSnapshot returns the snapshot of the loader's file system. It reads nothing yet.
func NewSnapshot(ctx context.Context, opts Options) *Snapshot {
	graphOf := func(top string) *discover.Graph { return discover.ReadGraph(ctx, opts.Loader.FS, top) }
	s := newSnapshot(opts, func() *discover.Graph { return graphOf(opts.Top) })
	s.graphOf = graphOf
	return s
}

func newSnapshot(opts Options, graph func() *discover.Graph) *Snapshot {
	s := &Snapshot{Options: opts, Graph: sync.OnceValue(graph)}
	s.terragrunt = &terragrunt.Reader{Loader: opts.Loader, Top: opts.Top, Wary: opts.Rewriting && !opts.AssumeDefaults}
	s.declarations = sync.OnceValue(s.readDeclarations)
	s.varFiles = sync.OnceValue(s.indexVarFiles)
	s.computed = sync.OnceValue(s.computedCallers)
	s.unitsUsing = sync.OnceValue(s.indexUnits)
	return s
}

// Of returns the deployments that are applied in a real directory.
func (s *Snapshot) Of(dir string) []*Deployment { return slices.Clip(s.listing(dir).all) }

// A listing is the deployments of one directory.
type listing struct {
	all        []*Deployment
	byIdentity map[string]*Deployment
}

func (s *Snapshot) listing(dir string) listing {
	return s.lists.Get(dir, func() listing {
		l := listing{s.find(dir), map[string]*Deployment{}}
		for _, d := range slices.Backward(l.all) {
			l.byIdentity[d.identity(nil)] = d
		}
		return l
	})
}

func (s *Snapshot) find(dir string) []*Deployment {
	if blocks := s.declarations()[dir]; len(blocks) > 0 {
		return s.declaredIn(dir, blocks)
	}
	if unit := s.unitIn(dir, nil); unit != nil {
		return []*Deployment{unit}
	}
	if root := s.module(dir); root != nil && s.isRoot(root) {
		return s.inferred(root)
	}
	return nil
}

// Under returns, in order, the deployments at or below some real directories, but for
// those that the config excludes.
func (s *Snapshot) Under(trees ...string) []*Deployment {
	var all []*Deployment
	for _, dir := range sorted(s.Graph().Modules, s.unitDirs(), slices.Collect(maps.Keys(s.declarations()))) {
		if slices.ContainsFunc(trees, func(tree string) bool { return vfs.Within(dir, tree) }) && !s.excludes(dir, dir) {
			all = append(all, s.Of(dir)...)
		}
	}
	return all
}

// Using returns, in order, the deployments whose root is the module in dir or calls it.
func (s *Snapshot) Using(dir string) []*Deployment {
	var dirs []string
	for _, root := range append(s.Callers(dir), dir) {
		dirs = append(append(dirs, root), s.unitsUsing()[root]...)
	}
	var all []*Deployment
	for _, dir := range sorted(dirs) {
		all = append(all, s.Of(dir)...)
	}
	return all
}

// module returns the module in dir, or nil if there is none.
func (s *Snapshot) module(dir string) *scope.Module {
	m, err := s.Loader.Load(dir)
	if err != nil || len(m.Files)+len(m.Errors) == 0 {
		return nil
	}
	return m
}

// excludes reports whether the config of the module in dir leaves out a file or directory.
func (s *Snapshot) excludes(dir, name string) bool {
	settings, err := s.Config.For(dir)
	return err == nil && settings.Excludes(name)
}

func (s *Snapshot) realName(name string) string { return vfs.Resolve(s.Loader.FS, name) }

func (s *Snapshot) exists(name string) bool {
	_, err := s.Loader.FS.Stat(name)
	return err == nil
}

// sorted returns what the lists hold, in order and each once.
func sorted(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func has(sorted []string, item string) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}
