// Package git asks the git command about a repository, and shows a revision as
// a file system. It never writes to the work tree. Files and directories are
// named by their vfs names.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// The reasons for which Find fails.
var (
	ErrNoRepository = errors.New("not in a git repository: run tfsteady in a clone, since an exported tree has no history to compare with")
	ErrNoGit        = errors.New("git is not on PATH: install it to compare with a revision")
)

// A Repo is the work tree of a repository, main or linked.
type Repo struct {
	// Root is the real name of the top directory.
	Root string
}

// Find returns the repository that holds dir.
func Find(dir string) (*Repo, error) {
	resolved, err := vfs.Disk{}.RealPath(dir)
	if err != nil {
		return nil, err
	}
	root, ok := vfs.Repository(resolved)
	if !ok {
		return nil, ErrNoRepository
	}
	if _, err := exec.LookPath("git"); err != nil {
		return nil, ErrNoGit
	}
	return &Repo{Root: root}, nil
}

// hookVariables are what git exports to hooks to pin them to one repository and
// directory. Left in place, they would redirect our questions about a nested
// repository, and relative ones would point nowhere.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_IMPLICIT_WORK_TREE"}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = vfs.OSPath(r.Root)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(hookVariables, name)
	})
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// errNo is how git answers a question with no: exit status 1 and no word.
var errNo = errors.New("git found nothing")

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := lastWords(exit.Stderr)
		switch {
		case exit.ExitCode() == 1 && said == "":
			return "", errNo
		case said != "":
			return "", fmt.Errorf("git %s: %s", args[0], said)
		}
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// lastWords returns, as one line, what git wrote from its last fatal error on.
func lastWords(stderr []byte) string {
	if i := bytes.LastIndex(stderr, []byte("fatal: ")); i >= 0 {
		stderr = stderr[i+len("fatal: "):]
	}
	said := strings.Join(strings.Fields(string(stderr)), " ")
	if strings.Contains(said, "promisor remote") {
		said += "; this partial clone cannot reach its remote, so clone without --filter or keep the credentials"
	}
	return said
}

// records runs a command that ends each record with a NUL.
func (r *Repo) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), nil
}

// names runs a command that lists paths, and returns their names in order.
func (r *Repo) names(ctx context.Context, args ...string) ([]string, error) {
	list, err := r.records(ctx, args...)
	for i, p := range list {
		list[i] = path.Join(r.Root, p)
	}
	slices.Sort(list)
	return slices.Compact(list), err
}
