package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A Commit is a full object id, and so safe as an argument to git.
type Commit string

// Unborn stands for the empty tree that precedes a repository's first commit.
const Unborn Commit = ""

const deepen = "fetch the full history (git fetch --unshallow; fetch-depth: 0 in actions/checkout; GIT_DEPTH: 0 in GitLab CI)"

// Resolve returns the commit that a user's ref names. HEAD is [Unborn] before
// the first commit.
func (r *Repo) Resolve(ctx context.Context, ref string) (Commit, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return "", fmt.Errorf("%q is not a git revision: name a branch, a tag or a commit", ref)
	}
	id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	switch {
	case err == nil && isID(id):
		return Commit(id), nil
	case err != nil && !errors.Is(err, errNo):
		return "", err
	case ref == "HEAD" || ref == "@":
		return Unborn, nil
	case r.shallow(ctx):
		return "", fmt.Errorf("unknown git revision %q in this shallow clone: %s", ref, deepen)
	default:
		return "", fmt.Errorf("unknown git revision %q: check its spelling with git branch --all, or get it with git fetch", ref)
	}
}

// mergeBase returns the merge base of a ref's commit and a merge of the parents.
func (r *Repo) mergeBase(ctx context.Context, ref string, named Commit, parents ...Commit) (Commit, error) {
	args := []string{"merge-base", string(named)}
	for _, parent := range parents {
		args = append(args, string(parent))
	}
	id, err := r.run(ctx, args...)
	switch {
	case !errors.Is(err, errNo):
		return Commit(id), err
	case r.shallow(ctx):
		return "", fmt.Errorf("this shallow clone does not reach the merge base of HEAD and %q: %s", ref, deepen)
	default:
		return "", fmt.Errorf("HEAD and %q have no merge base: name the branch that this one started from", ref)
	}
}

func isID(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

func (r *Repo) shallow(ctx context.Context) bool {
	answer, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}
