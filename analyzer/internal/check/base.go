package check

import (
	"context"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/ignore"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Base is what the work tree is compared with. It stands for the disk as it was when
// it was opened, so it must be opened anew after a write.
type Base struct {
	// Ref is the revision as the user wrote it.
	Ref  string
	repo *git.Repo
	// revisions has more than one only during a merge: see [git.Repo.Bases].
	revisions []*revision
}

type revision struct {
	commit git.Commit
	tree   *git.Tree
	// renames maps today's file names to those in the revision.
	renames map[string]string
	// edited holds the changed files and their directories.
	edited map[string]bool
	// inputs holds the values of --var-file and --var in the revision.
	inputs []scope.Input
}

// OpenBase opens the merge base with ref in the repository that holds dir. If inputs is
// set, it reads the flags' values from a revision. The caller must close the base.
func OpenBase(ctx context.Context, dir, ref string, inputs func(vfs.FS) []scope.Input) (*Base, error) {
	repo, err := git.Find(dir)
	if err != nil {
		return nil, err
	}
	commits, err := repo.Bases(ctx, ref)
	if err != nil {
		return nil, err
	}
	b := &Base{Ref: ref, repo: repo}
	for _, commit := range commits {
		rev, err := openRevision(ctx, repo, commit)
		if err != nil {
			b.Close()
			return nil, err
		}
		if inputs != nil {
			rev.inputs = inputs(rev.tree)
		}
		b.revisions = append(b.revisions, rev)
	}
	return b, nil
}

func openRevision(ctx context.Context, repo *git.Repo, commit git.Commit) (*revision, error) {
	tree, err := repo.Open(ctx, commit)
	if err != nil {
		return nil, err
	}
	rev := &revision{commit: commit, tree: tree, renames: map[string]string{}, edited: map[string]bool{}}
	for _, name := range tree.Changed() {
		rev.edited[name], rev.edited[path.Dir(name)] = true, true
	}
	// Most changes take no file away, and so rename none.
	if slices.ContainsFunc(tree.Changed(), git.IsGone) {
		rev.renames, err = repo.Renames(ctx, commit)
	}
	return rev, err // a tree that has read nothing needs no closing
}

// OpenMerged opens the merge base with the default branch. It returns nil where there is
// no git, no such branch or no history.
func OpenMerged(ctx context.Context, dir string) *Base {
	b, _ := OpenBase(ctx, dir, DefaultBranch(ctx, dir)(), nil) // an empty ref is refused too
	return b
}

// DefaultBranch returns a function for [Job.Branch], which asks git at most once.
func DefaultBranch(ctx context.Context, dir string) func() string {
	return sync.OnceValue(func() string {
		repo, err := git.Find(dir)
		if err != nil {
			return ""
		}
		return repo.DefaultBranch(ctx)
	})
}

// Close ends the git processes behind a base, which may be nil.
func (b *Base) Close() {
	if b == nil {
		return
	}
	for _, rev := range b.revisions {
		rev.tree.Close()
	}
}

// changed returns, in order, the files of fsys that differ from the revision's.
func (r *revision) changed(fsys vfs.FS) []string {
	overlay, ok := fsys.(*vfs.Overlay)
	if !ok {
		return r.tree.Changed()
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.tree.Changed(), overlay.Edited()))))
}

// edits reports whether a name is that of a changed file, or of the directory of one.
func (b *Base) edits(name string) bool {
	return name == "" || slices.ContainsFunc(b.revisions, func(rev *revision) bool { return rev.edited[name] })
}

// noteBorrowed says which input files stood on both sides of the comparison, unless a
// notice speaks of them already.
func (b *Base) noteBorrowed(result *engine.Result) {
	for _, name := range b.revisions[0].tree.Borrowed() {
		if scope.IsValues(path.Base(name)) && !slices.ContainsFunc(result.Notices, func(n scope.Notice) bool { return n.File == name }) {
			result.Notices = append(result.Notices, scope.Notice{
				File: name, Message: "git does not hold this file, so it applies to both sides and its own edits cannot be seen",
			})
		}
	}
}

// spent returns the test for [engine.Options.Spent]. It does no work until it is asked,
// and most repositories hold no comment to ask about.
func (j *Job) spent(fsys vfs.FS) func(*ignore.Comment) bool {
	var known bool
	added := sync.OnceValue(func() map[ignore.Place]bool {
		b := j.Base
		if b == nil && j.Merged != nil {
			b = j.Merged()
			defer b.Close()
		}
		if b == nil {
			return nil
		}
		known = true
		all := map[ignore.Place]bool{}
		for _, rev := range b.revisions {
			changed := rev.changed(fsys)
			maps.Copy(all, ignore.Added(commented(rev.tree, changed, true), commented(fsys, changed, false)))
		}
		return all
	})
	return func(c *ignore.Comment) bool {
		place := c.Place()
		place.File = vfs.Resolve(fsys, place.File)
		return !added()[place] && known
	}
}

// commented parses those of the files that can hold an ignore comment, or only those that do.
func commented(fsys vfs.FS, names []string, onlyThose bool) []*syntax.File {
	var files []*syntax.File
	for _, name := range names {
		parse := engine.CommentParser(name)
		if parse == nil || vfs.Resolve(fsys, name) != name {
			continue
		}
		if src, err := vfs.ReadFile(fsys, name); err == nil && (!onlyThose || ignore.Present(src)) {
			files = append(files, parse(name, src))
		}
	}
	return files
}
