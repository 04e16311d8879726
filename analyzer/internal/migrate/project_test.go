package migrate_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
	"github.com/tfsteady/tfsteady/internal/migratetest"
	"github.com/tfsteady/tfsteady/rules"
)

type files = migratetest.Files

// A project is a git repository that is also the working directory.
type project struct {
	t   testing.TB
	dir string
	// wary leaves --assume-defaults out of each run of migrate.
	wary bool
}

// newProject commits content on the branch main.
func newProject(t testing.TB, content files) *project {
	t.Helper()
	p := &project{t: t, dir: t.TempDir()}
	t.Chdir(p.dir)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	p.git("init", "--quiet", "--template=", "--initial-branch=main")
	p.commit(content)
	return p
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (p *project) commit(content files) {
	p.t.Helper()
	p.write(content)
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "--message=change")
}

func (p *project) write(content files) {
	p.t.Helper()
	for name, text := range content {
		name = filepath.Join(p.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *project) read(name string) string {
	p.t.Helper()
	src, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(src)
}

// An outcome is the exit code of a command, and its stdout and stderr together.
type outcome struct {
	t      testing.TB
	code   int
	output string
}

func (p *project) run(stdin string, args ...string) outcome {
	if args[0] == "migrate" && !p.wary && !slices.Contains(args, "--assume-defaults") {
		args = append(args, "--assume-defaults")
	}
	var out bytes.Buffer
	code := cli.Run(p.t.Context(), cli.Streams{Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &out}, rules.All(), args)
	return outcome{p.t, code, out.String()}
}

// want also fails on the secret that every test uses.
func (o outcome) want(code int, text string) {
	o.t.Helper()
	if o.code != code || !strings.Contains(o.output, text) || strings.Contains(o.output, "hunter2") {
		o.t.Errorf("exit %d, want %d with %q and no secret:\n%s", o.code, code, text, o.output)
	}
}
