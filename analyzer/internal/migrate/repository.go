package migrate

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A repository answers questions about the files around the root module. Outside
// git it is the directory that holds the root and the modules that it calls.
type repository struct {
	top   string
	inGit bool

	files, modules func() []string
	// graph goes by text, so it may name a caller too many.
	graph func() *discover.Graph
	// users holds what otherUsers found for each directory.
	users map[string][]user
}

// A user is a root module, or a file with an indirect source, that leads to another module.
type user struct {
	name string
	// tree is nil if it is not known.
	tree *tree
}

// maxLevelsUp bounds how far above the root the search starts outside git.
const maxLevelsUp = 3

func newRepository(ctx context.Context, dir string, t *tree) *repository {
	r := &repository{users: map[string][]user{}}
	if r.top, r.inGit = vfs.Repository(dir); !r.inGit {
		r.top = dir
		outside := func(called string) bool { return !vfs.Within(called, r.top) }
		for n := 0; n < maxLevelsUp && path.Dir(r.top) != "." && slices.ContainsFunc(t.dirs(), outside); n++ {
			r.top = path.Dir(r.top)
		}
	}
	r.files = sync.OnceValue(func() []string {
		files, _ := (&git.Repo{Root: r.top}).Files(ctx) // without git, only the root's own directory is searched
		return files
	})
	r.modules = sync.OnceValue(func() []string {
		dirs, _ := discover.Modules(ctx, vfs.Disk{}, r.top) // Terraform could not read the rest either
		return dirs
	})
	r.graph = sync.OnceValue(func() *discover.Graph { return discover.ReadGraph(ctx, vfs.Disk{}, r.top) })
	return r
}

func (r *repository) load(dir string) (*tree, error) {
	return loadTree(vfs.Disk{}, vfs.Fence{Roots: []string{r.top}}, dir)
}

var notDeployed = regexp.MustCompile(`(?i)(^|[/._-])(examples?|samples?|template|fixtures?|testdata)([/._-]|$)|(^|/)tests/`)

// checkCallers declines a module that is used from anywhere but this root, since a
// caller that gets the new code without moves of its own loses every instance.
func (j *job) checkCallers() error {
	dir := j.module.Dir
	if top, _ := vfs.Repository(dir); !vfs.Within(dir, j.repository.top) || j.repository.inGit && top != j.repository.top {
		return fmt.Errorf("%s lies outside this repository, so its other callers cannot be seen", j.rel(dir))
	}
	if dir != j.Dir && vfs.Within(j.Dir, dir) && notDeployed.MatchString(vfs.Rel(dir, j.Dir)+"/") {
		return fmt.Errorf("this directory is an example or a test of %s, whose real callers cannot be seen", j.rel(dir))
	}
	var others []string
	var root *tree
	for _, u := range j.otherUsers(dir) {
		if others = append(others, j.rel(u.name)); u.tree != nil && len(u.tree.framesOf(j.Dir)) > 0 {
			root = u.tree
		}
	}
	switch {
	case len(others) == 0:
		return nil
	case root == nil && dir != j.Dir:
		return fmt.Errorf("%s is also used by %s, where every instance would be destroyed for want of moves", j.rel(dir), Some(others))
	case root != nil && len(others) == 1 && !notDeployed.MatchString(others[0]+"/"):
		return fmt.Errorf("the moves belong in the root module that calls this one; run: cd %s && tfsteady migrate %s %s",
			shell.Quote(others[0]), root.ending(j.target.address, j.Dir), j.Flags)
	default:
		return fmt.Errorf("this module is used by %s: every caller needs moves of its own, and migrate covers a module that one root uses", Some(others))
	}
}

// otherUsers returns what leads to a module, apart from the run's root.
func (j *job) otherUsers(dir string) []user {
	if users, known := j.repository.users[dir]; known {
		return users
	}
	var users []user
	called := map[string]bool{}
	callers := j.repository.graph().Callers(dir)
	for _, caller := range callers {
		if slices.Contains(j.before.dirs(), caller) || called[caller] {
			continue
		}
		t, err := j.repository.load(caller)
		if err == nil && len(t.framesOf(dir)) == 0 && len(t.frames) < scope.MaxFrames {
			continue // the call is in a comment
		}
		if users = append(users, user{caller, t}); err == nil {
			for _, below := range t.dirs()[1:] {
				called[below] = true
			}
		}
	}
	users = slices.DeleteFunc(users, func(u user) bool { return called[u.name] })
	users = append(users, j.indirectUsers(append(slices.Clip(callers), dir))...)
	j.repository.users[dir] = users
	return users
}

// Some lists the first few of a list.
func Some(items []string) string {
	const most = 8
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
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
		for _, holder := range j.repository.graph().Holders(map[string]bool{vfs.Resolve(vfs.Disk{}, name): true}) {
			if holder != path.Dir(name) {
				return fmt.Errorf("%s is shared with %s through a symbolic link, and would change there too", j.rel(name), j.rel(holder))
			}
		}
	}
	return nil
}
