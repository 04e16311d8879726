//go:build tools

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// commandTimeout ends a command that hangs, so that its test fails with its output.
const commandTimeout = 10 * time.Minute

// runDir holds what the tests of one run share. TestMain removes it.
var runDir string

func TestMain(m *testing.M) {
	var err error
	if runDir, err = os.MkdirTemp("", "tfsteady-e2e-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(runDir)
	os.Exit(code)
}

var build = sync.OnceValues(func() (string, error) {
	// Given a directory, go build picks the name that the system expects.
	dir := filepath.Join(runDir, "bin") + string(filepath.Separator)
	out, err := exec.CommandContext(context.Background(), "go", "build", "-o", dir, "../cmd/tfsteady").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building tfsteady: %w\n%s", err, out)
	}
	return exec.LookPath(dir + "tfsteady")
})

// binary returns the path of tfsteady, built from this checkout once per run.
func binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// tool returns the path of a program on PATH, and fails the test if it is missing.
func tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; docs/development.md says how to install it", err)
	}
	return path
}

// checkout returns the root of the repository under test.
func checkout(t testing.TB) string {
	t.Helper()
	dir, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// files maps paths with forward slashes to their content.
type files = map[string]string

// A workspace is a temporary directory, and the environment of the commands that
// run in it. The user's git, OpenTofu and AWS settings do not reach them.
type workspace struct {
	t   testing.TB
	dir string
	// env may be appended to; the last value of a name wins.
	env []string
	// stdin is what each command reads.
	stdin string
}

func newWorkspace(t testing.TB, content files) *workspace {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"GIT_", "TF_", "TOFU_", "AWS_"}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	w := &workspace{t: t, dir: dir, env: append(env,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "NO_COLOR=1",
	)}
	w.useProviders(nil)
	w.write(content)
	return w
}

// newRepo returns a workspace that is a git repository on the branch main.
// Content, if there is any, is its first commit.
func newRepo(t testing.TB, content files) *workspace {
	t.Helper()
	w := newWorkspace(t, content)
	w.git("init", "--quiet", "--initial-branch=main")
	if len(content) > 0 {
		w.commit("first")
	}
	return w
}

// in returns a view of the workspace whose commands run in a subdirectory.
func (w *workspace) in(dir string) *workspace {
	return &workspace{t: w.t, dir: w.path(dir), env: slices.Clone(w.env)}
}

func (w *workspace) path(name string) string {
	return filepath.Join(w.dir, filepath.FromSlash(name))
}

// write creates or replaces files, and the directories that they need.
func (w *workspace) write(content files) {
	w.t.Helper()
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o755); err != nil {
			w.t.Fatal(err)
		}
		if err := os.WriteFile(w.path(name), []byte(text), 0o644); err != nil {
			w.t.Fatal(err)
		}
	}
}

func (w *workspace) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(data)
}

// A result is what a command printed, and its exit code.
type result struct {
	stdout, stderr string
	code           int
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\nstdout:\n%s\nstderr:\n%s", r.code, r.stdout, r.stderr)
}

// run runs a program, given by its path or by its name on PATH. Any exit code is
// a result; a program that cannot start or does not end fails the test.
func (w *workspace) run(program string, args ...string) result {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, tool(w.t, program), args...)
	cmd.Dir, cmd.Env = w.dir, append(slices.Clone(w.env), "PWD="+w.dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(w.stdin), &stdout, &stderr
	cmd.WaitDelay = 10 * time.Second
	err := cmd.Run()
	r := result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || ctx.Err() != nil) {
		w.t.Fatalf("%s %q: %v\n%s", program, args, errors.Join(err, ctx.Err()), r)
	}
	return r
}

// must runs a program that has to succeed, and returns its stdout.
func (w *workspace) must(program string, args ...string) string {
	w.t.Helper()
	r := w.run(program, args...)
	if r.code != 0 {
		w.t.Fatalf("%s %q: %s", program, args, r)
	}
	return r.stdout
}

func (w *workspace) tfsteady(args ...string) result {
	w.t.Helper()
	return w.run(binary(w.t), args...)
}

// git runs a git command that has to succeed, and returns its trimmed stdout.
func (w *workspace) git(args ...string) string {
	w.t.Helper()
	return strings.TrimSpace(w.must("git", args...))
}

// commit commits everything that is not ignored.
func (w *workspace) commit(message string) {
	w.t.Helper()
	w.git("add", "--all")
	w.git("commit", "--quiet", "--allow-empty", "--message", message)
}
