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
	return r.start(ctx, args...)()
}

// start sets git to work, so that several questions are answered at once. The caller must
// call what it returns.
func (r *Repo) start(ctx context.Context, args ...string) (wait func() (string, error)) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Start()
	return func() (string, error) {
		if err == nil {
			err = cmd.Wait()
		}
		switch said := oneLine(stderr.Bytes()); {
		case err == nil:
			return strings.TrimSuffix(stdout.String(), "\n"), nil
		case said != "":
			return "", fmt.Errorf("git %s: %s%s", args[0], said, r.partialHint(ctx))
		case cmd.ProcessState.ExitCode() == 1:
			return "", errNo
		default:
			return "", fmt.Errorf("git %s: %w", args[0], err)
		}
	}
}

// oneLine returns what git wrote to stderr, as one line.
func oneLine(stderr []byte) string { return strings.Join(strings.Fields(string(stderr)), " ") }

// partialHint returns what to add to a failure in a partial clone, and otherwise "".
func (r *Repo) partialHint(ctx context.Context) string {
	if r.command(ctx, "config", "--get-regexp", `^remote\..*\.promisor$|^extensions\.partialclone$`).Run() != nil {
		return ""
	}
	return "; if this partial clone cannot reach its remote, clone without --filter or keep the credentials"
}

// records splits what a command wrote with -z.
func records(out string, err error) ([]string, error) {
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), nil
}

// names returns, in order, the names of the paths that a command listed.
func (r *Repo) names(out string, err error) ([]string, error) {
	list, err := records(out, err)
	for i, p := range list {
		list[i] = path.Join(r.Root, p)
	}
	slices.Sort(list)
	return slices.Compact(list), err
}
