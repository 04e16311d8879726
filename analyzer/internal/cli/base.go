package cli

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A base is the revision that --base compares the work tree with.
type base struct {
	repo   *git.Repo
	commit git.Commit
	tree   *git.Tree
	// renames maps today's file names to those in the revision.
	renames map[string]string
	// given holds the values of --var-file and --var in the revision.
	given []scope.Input
}

func (c *checkRun) openBase(ctx context.Context) (b *base, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("--base: %w", err)
		}
	}()
	b = &base{}
	if b.repo, err = git.Find(c.selection.Root); err != nil {
		return nil, err
	}
	if b.commit, err = b.repo.MergeBase(ctx, c.flags.base); err != nil {
		return nil, err
	}
	if b.renames, err = b.repo.Renames(ctx, b.commit); err != nil {
		return nil, err
	}
	if b.tree, err = b.repo.Open(ctx, b.commit); err != nil {
		return nil, err
	}
	for _, flag := range c.flags.inputs {
		// A file that is broken only in the revision must not block its own repair.
		given, _ := c.inputs(b.tree, c.selection.Fence, inputFlags{flag})
		b.given = append(b.given, given...)
	}
	return b, nil
}

// noteBorrowed says which input files and submodules stood on both sides of the comparison,
// unless a notice speaks of them already.
func (b *base) noteBorrowed(result *engine.Result) {
	for _, name := range b.tree.Borrowed() {
		if root, _ := vfs.Repository(path.Dir(name)); b.tree.IsSubmodule(root) {
			result.Notices = append(result.Notices, scope.Notice{
				File: root, Message: "this submodule applies to both sides as it is today, so its own changes cannot be seen",
			})
			continue
		}
		if scope.IsValues(path.Base(name)) && !slices.ContainsFunc(result.Notices, func(n scope.Notice) bool { return n.File == name }) {
			result.Notices = append(result.Notices, scope.Notice{
				File: name, Message: "git does not hold this file, so it applies to both sides and its own edits cannot be seen",
			})
		}
	}
}
