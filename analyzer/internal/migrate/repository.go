package migrate

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A repository answers questions about the files around the root module. Outside
// git it is the directory that holds the root and the modules that it calls.
type repository struct {
	top   string
	inGit bool

	files        func() []string
	modulesBelow func(dir string) []string
	// callers returns the modules whose text suggests that they call one, directly
	// or not, and users those that hold, link to or name a file.
	callers, users func(name string) []string
}

// maxLevelsUp bounds how far above the root the search starts outside git.
const maxLevelsUp = 3

func newRepository(ctx context.Context, dir string, t *tree) *repository {
	r := &repository{}
	if r.top, r.inGit = git.Root(dir); !r.inGit {
		r.top = dir
		outside := func(called string) bool { return !vfs.Within(called, r.top) }
		for n := 0; n < maxLevelsUp && path.Dir(r.top) != "." && slices.ContainsFunc(t.dirs(), outside); n++ {
			r.top = path.Dir(r.top)
		}
	}
	roots := []string{r.top}
	r.files = sync.OnceValue(func() []string {
		files, _ := (&git.Repo{Root: r.top}).Files(ctx) // without git, only the root's own directory is searched
		return files
	})
	r.modulesBelow = func(dir string) []string {
		dirs, _ := discover.Modules(ctx, dir)
		return dirs
	}
	r.callers = remember(func(dir string) []string { return discover.Callers(ctx, vfs.Disk{}, roots, []string{dir}) })
	r.users = remember(func(file string) []string { return discover.Users(ctx, roots, []string{file})[file] })
	return r
}

func remember(find func(string) []string) func(string) []string {
	known := map[string][]string{}
	return func(name string) []string {
		found, ok := known[name]
		if !ok {
			found = find(name)
			known[name] = found
		}
		return found
	}
}

func (r *repository) load(dir string) (*tree, error) {
	return loadTree(vfs.Disk{}, vfs.Fence{Roots: []string{r.top}}, dir)
}

// checkCallers declines a module that is used from anywhere but this root, since a
// caller that gets the new code without moves of its own loses every instance.
func (j *job) checkCallers() error {
	dir := j.module.Dir
	if top, _ := git.Root(dir); !vfs.Within(dir, j.repository.top) || j.repository.inGit && top != j.repository.top {
		return fmt.Errorf("%s lies outside this repository, so its other callers cannot be seen", j.rel(dir))
	}
	if dir != j.Dir && vfs.Within(j.Dir, dir) && notDeployed.MatchString(vfs.Rel(dir, j.Dir)+"/") {
		return fmt.Errorf("this directory is an example or a test of %s, whose real callers cannot be seen", j.rel(dir))
	}
	var others []string
	var root *tree
	for _, caller := range j.repository.callers(dir) {
		if slices.Contains(j.before.dirs(), caller) || len(j.repository.callers(caller)) > 0 {
			continue // its own root is in the list too
		}
		t, err := j.repository.load(caller)
		if err == nil && len(t.framesOf(dir)) == 0 {
			continue // the call is in a comment
		}
		if err == nil && len(t.framesOf(j.Dir)) > 0 {
			root = t
		}
		others = append(others, j.rel(caller))
	}
	others = append(others, j.terragruntCallers()...)
	switch {
	case len(others) == 0:
		return nil
	case root == nil && dir != j.Dir:
		return fmt.Errorf("%s is also used by %s, where every instance would be destroyed for want of moves", j.rel(dir), Some(others))
	case root != nil && len(others) == 1 && !notDeployed.MatchString(others[0]+"/"):
		return fmt.Errorf("the moves belong in the root module that calls this one; run: cd %s && tfsteady migrate %s %s",
			ShellQuote(others[0]), root.ending(j.target.address, j.Dir), j.Flags)
	default:
		return fmt.Errorf("this module is used by %s: every caller needs moves of its own, and migrate covers a module that one root uses", Some(others))
	}
}

// Some lists the first few of a list.
func Some(items []string) string {
	const most = 8
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

var terragruntSource = regexp.MustCompile(`(?m)^\s*source\s*=\s*"(.*?)/*\.?(\?[^"]*)?"\s*$`)

// terragruntCallers returns the Terragrunt files that may give inputs to one of the
// modules on the way to the job's.
func (j *job) terragruntCallers() []string {
	var found []string
	for _, name := range j.repository.files() {
		if path.Ext(name) != ".hcl" || path.Base(name) == scope.LockFile || strings.HasSuffix(name, "test.hcl") {
			continue
		}
		src, _ := j.module.ReadFile(name) // what cannot be read calls nothing
		sources := terragruntSource.FindAllSubmatch(src, -1)
		runs := func(dir string) bool {
			return name == path.Join(dir, "terragrunt.hcl") && bytes.Contains(src, []byte("inputs")) ||
				slices.ContainsFunc(sources, func(match [][]byte) bool {
					written := path.Clean(string(match[1]))
					return path.Join(path.Dir(name), written) == dir || strings.HasSuffix(written, "/"+vfs.Rel(j.repository.top, dir))
				})
		}
		if runs(j.module.Dir) || slices.ContainsFunc(j.repository.callers(j.module.Dir), runs) {
			found = append(found, j.rel(name))
		}
	}
	return found
}

// checkShared declines edits to a file that another module has too, through a link.
func (j *job) checkShared(edits []analyzer.Edit) error {
	checked := map[string]bool{}
	for _, e := range edits {
		name := e.Range.Filename
		if checked[name] {
			continue
		}
		checked[name] = true
		target := vfs.Resolve(vfs.Disk{}, name)
		for _, user := range j.repository.users(target) {
			if user != path.Dir(name) && holds(user, target) {
				return fmt.Errorf("%s is shared with %s through a symbolic link, and would change there too", j.rel(name), j.rel(user))
			}
		}
	}
	return nil
}

// holds reports whether a directory has a real file, or a link to it.
func holds(dir, file string) bool {
	entries, _ := vfs.Disk{}.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return vfs.Resolve(vfs.Disk{}, path.Join(dir, e.Name())) == file })
}
