package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Bases returns the commits that the work tree is compared with for a user's ref:
// the merge base, and as a rule no other. While commits are [Repo.Incoming], it is
// the merge base of the commit to come. If ref is HEAD itself, any side may be the
// deployed one: then the incoming commits come first and HEAD last, and the merge
// itself brings about only what holds against them all.
func (r *Repo) Bases(ctx context.Context, ref string) ([]Commit, error) {
	named, err := r.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	head := named
	if ref != "HEAD" {
		head, err = r.Resolve(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
	}
	if head == Unborn {
		return []Commit{Unborn}, nil
	}
	merged, picked, err := r.incoming(ctx)
	switch {
	case err != nil:
		return nil, err
	case ref == "HEAD" || ref == "@":
		return slices.Concat(merged, picked, []Commit{head}), nil
	case named == head:
		return []Commit{head}, nil
	default:
		base, err := r.mergeBase(ctx, ref, named, append(merged, head)...)
		return []Commit{base}, err
	}
}

// Incoming returns the commits that are in the work tree but not yet in HEAD, and that
// may be deployed: those being merged, one of the default branch that is being picked, or
// one being squashed, unless that is a branch on its way into the default one.
// A rebase has none, since it lays the branch's own commits on HEAD.
func (r *Repo) Incoming(ctx context.Context) ([]Commit, error) {
	merged, picked, err := r.incoming(ctx)
	return append(merged, picked...), err
}

func (r *Repo) incoming(ctx context.Context) (merged, picked []Commit, err error) {
	out, err := r.run(ctx, "rev-parse", "--git-path", "MERGE_HEAD", "--revs-only", "CHERRY_PICK_HEAD")
	if err != nil {
		return nil, nil, err
	}
	file, pick, _ := strings.Cut(out, "\n")
	if !filepath.IsAbs(file) {
		file = filepath.Join(vfs.OSPath(r.Root), file)
	}
	heads, err := vfs.ReadFile(vfs.Disk{}, vfs.Name(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	ids := strings.Fields(string(heads))
	if len(ids) == 0 {
		// The pre-merge-commit hook runs before git writes the file.
		for _, pair := range os.Environ() {
			name, _, _ := strings.Cut(pair, "=")
			if id, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
				ids = append(ids, id)
			}
		}
	}
	for _, id := range ids {
		if isID(id) {
			merged = append(merged, Commit(id))
		}
	}
	// A squash leaves no head, but its message lists the commits, the newest first.
	message, _ := vfs.ReadFile(vfs.Disk{}, vfs.Name(filepath.Join(filepath.Dir(file), "SQUASH_MSG"))) // there is seldom one
	squashed := squashedCommit.FindSubmatch(message)
	if squashed != nil {
		pick = string(squashed[1])
	}
	if isID(pick) && (r.isOnDefault(ctx, pick) || (squashed != nil && !r.isOnDefault(ctx, "HEAD"))) {
		picked = []Commit{Commit(pick)}
	}
	return merged, picked, nil
}

var squashedCommit = regexp.MustCompile(`(?m)^commit ([0-9a-f]+)`)

func (r *Repo) isOnDefault(ctx context.Context, commit string) bool {
	branch := r.DefaultBranch(ctx)
	if branch == "" {
		return false
	}
	_, err := r.run(ctx, "merge-base", "--is-ancestor", commit, branch)
	return err == nil
}

// Release returns a tag that is a version, as a registry wants for a module, or "".
func (r *Repo) Release(ctx context.Context) string {
	out, _ := r.run(ctx, "for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "refs/tags/v[0-9]*.[0-9]*", "refs/tags/[0-9]*.[0-9]*.[0-9]*")
	return out
}

// Branches returns the names of the local and remote branches, or none if git fails.
func (r *Repo) Branches(ctx context.Context) []string {
	out, _ := r.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes")
	return strings.Fields(out)
}

// DefaultBranch returns the ref that changes are merged into, such as origin/main, or "".
func (r *Repo) DefaultBranch(ctx context.Context) string {
	for _, ref := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if name, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--abbrev-ref", ref); err == nil && name != "" {
			return name
		}
	}
	return ""
}
