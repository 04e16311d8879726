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
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Modules returns, in order, the directories at or below the real directory dir
// that hold a configuration file which is not ignored, and a notice for each
// directory that could not be listed. It does not follow links to directories.
// Being asked for, dir is searched even if it is ignored itself.
func Modules(ctx context.Context, fsys vfs.FS, dir string) ([]string, []scope.Notice) {
	w := search(ctx, fsys, dir)
	return w.modules, w.notices
}

func search(ctx context.Context, fsys vfs.FS, dir string) walker {
	w := walker{fsys: fsys}
	w.walk(ctx, dir, filterAt(ctx, fsys, dir))
	slices.Sort(w.modules)
	return w
}

type walker struct {
	fsys    vfs.FS
	modules []string
	values  []string // the tfvars files, ignored or not
	notices []scope.Notice
}

func (w *walker) walk(ctx context.Context, dir string, f filter) {
	entries, err := w.fsys.ReadDir(dir)
	if err != nil {
		w.notices = append(w.notices, scope.Notice{File: dir, Message: "not searched: " + vfs.Reason(err).Error()})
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
			w.values = append(w.values, name)
		case !entry.IsDir():
			isModule = isModule || scope.IsConfig(entry.Name()) && !f.skips(name, false)
		case !f.skips(name, true) && ctx.Err() == nil:
			w.walk(ctx, name, f)
		}
	}
	if isModule {
		w.modules = append(w.modules, dir)
	}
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

func (f filter) skips(name string, isDir bool) bool {
	base := path.Base(name)
	switch {
	case base == ".git" || base == ".terraform" || base == ".terragrunt-cache":
		return true
	case f.repo == "" && strings.HasPrefix(base, "."):
		return true // nothing else tells a tool's cache from source
	default:
		return f.ignored[name] || f.patterns.ignore(name, isDir)
	}
}

// isModule reports whether dir holds a configuration file.
func isModule(fsys vfs.FS, dir string) bool {
	entries, _ := fsys.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && scope.IsConfig(e.Name()) })
}
