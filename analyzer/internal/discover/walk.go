// Package discover finds the module directories that a run should check, and
// the fence that their configuration must stay inside.
//
// It only selects directories: loading reads every
// configuration file in one, ignored or not, as Terraform does. All names are
// vfs names, and the directories it returns are real.
package discover

import (
	"context"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// search finds, in order, the directories at or below some real ones that hold a
// configuration file which is not ignored. It does not follow links to directories.
// Being asked for, a root is searched even if it is ignored itself.
func (w *walker) search(ctx context.Context, roots ...string) {
	w.busy = make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, dir := range roots {
		w.walk(ctx, dir, filterAt(ctx, w.fsys, dir))
	}
	w.helpers.Wait()
	slices.SortFunc(w.notices, func(a, b scope.Notice) int { return strings.Compare(a.File, b.File) })
	slices.Sort(w.modules)
	slices.Sort(w.others)
	w.modules, w.others = slices.Compact(w.modules), slices.Compact(w.others) // one root may hold another
}

type walker struct {
	fsys vfs.FS
	// ignoredValues asks for the tfvars files in ignored directories too.
	ignoredValues bool
	// No module is checked before the walk ends, so helpers take a part of it to each core.
	helpers sync.WaitGroup
	busy    chan struct{}

	mu      sync.Mutex
	modules []string
	// others are the tfvars files, ignored or not, and the .hcl files.
	others  []string
	notices []scope.Notice
}

func add[T any](w *walker, list *[]T, item T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, item)
}

// descend walks a directory, or leaves it to a helper if there is room for one.
func (w *walker) descend(ctx context.Context, dir string, f filter) {
	select {
	case w.busy <- struct{}{}:
		w.helpers.Go(func() {
			w.walk(ctx, dir, f)
			<-w.busy
		})
	default:
		w.walk(ctx, dir, f)
	}
}

func (w *walker) walk(ctx context.Context, dir string, f filter) {
	entries, err := w.fsys.ReadDir(dir)
	if err != nil {
		add(w, &w.notices, scope.Notice{File: dir, Message: "not searched: " + vfs.Reason(err).Error()})
	}
	if f.repo != dir && has(entries, ".git") {
		f = filterAt(ctx, w.fsys, dir)
	}
	if f.ignored == nil && has(entries, ".gitignore") {
		f.patterns = f.patterns.with(w.fsys, dir)
	}
	isModule := false
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir() && scope.IsValues(entry.Name()):
			add(w, &w.others, name)
		case !entry.IsDir() && isHCL(entry.Name()) && !f.ignores(name, false):
			add(w, &w.others, name)
		case !entry.IsDir():
			isModule = isModule || (scope.IsConfig(entry.Name()) && !f.skips(name, false))
		case !f.skips(name, true) && ctx.Err() == nil:
			w.descend(ctx, name, f)
		case w.ignoredValues && !f.hides(name):
			w.addIgnoredValues(name, 1)
		}
	}
	if isModule {
		add(w, &w.modules, dir)
	}
}

// addIgnoredValues looks into an ignored directory, as one that holds nothing but ignored
// tfvars files is. It keeps out of what looks like a cache or a copy of some code.
func (w *walker) addIgnoredValues(dir string, depth int) {
	const maxEntries = 100
	entries, _ := w.fsys.ReadDir(dir) // Terraform could not read them either
	if len(entries) > maxEntries || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return scope.IsConfig(e.Name()) }) {
		return
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir() && scope.IsValues(entry.Name()):
			add(w, &w.others, name)
		case entry.IsDir() && depth > 0:
			w.addIgnoredValues(name, depth-1)
		}
	}
}

func isHCL(base string) bool {
	return path.Ext(strings.TrimSuffix(base, ".json")) == ".hcl" && base != scope.LockFile
}

func has(entries []fs.DirEntry, base string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == base })
}

// A filter says what a walk leaves out. In a repository git is asked, since it
// knows the tracked files and the user's own excludes. Wherever git cannot
// answer, the .gitignore files are read instead.
type filter struct {
	repo     string
	ignored  git.Ignored
	patterns patterns
}

func filterAt(ctx context.Context, fsys vfs.FS, dir string) filter {
	root, inRepo := vfs.Repository(dir)
	if !inRepo {
		return filter{}
	}
	f := filter{repo: root}
	if ignored, err := (&git.Repo{Root: root}).Ignored(ctx, dir); err == nil {
		if !ignored.Has(dir) {
			f.ignored = ignored
		}
		return f
	}
	for above := dir; above != root; {
		above = path.Dir(above)
		f.patterns = append(patterns{}.with(fsys, above), f.patterns...)
	}
	for above := dir; above != root; above = path.Dir(above) {
		if f.patterns.ignore(above, true) {
			f.patterns = nil
		}
	}
	return f
}

func (f filter) skips(name string, isDir bool) bool { return f.hides(name) || f.ignores(name, isDir) }

// hides reports whether a name is a tool's own. Outside git, nothing but a leading dot
// tells a cache from source.
func (f filter) hides(name string) bool {
	base := path.Base(name)
	return isCache(base) || (f.repo == "" && strings.HasPrefix(base, "."))
}

func isCache(base string) bool {
	return base == ".git" || base == ".terraform" || base == ".terragrunt-cache"
}

// InCache reports whether a name lies in a directory that git, Terraform or Terragrunt
// keeps for itself.
func InCache(name string) bool { return slices.ContainsFunc(strings.Split(name, "/"), isCache) }

func (f filter) ignores(name string, isDir bool) bool {
	return f.ignored[name] || f.patterns.ignore(name, isDir)
}

// isModule reports whether dir holds a configuration file.
func isModule(fsys vfs.FS, dir string) bool {
	entries, _ := fsys.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && scope.IsConfig(e.Name()) })
}
