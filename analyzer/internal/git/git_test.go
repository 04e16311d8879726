package git_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

type clone struct {
	*git.Repo
	t *testing.T
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newClone(t *testing.T, files ...string) clone {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c := clone{&git.Repo{Root: must(vfs.Disk{}.RealPath(vfs.Name(t.TempDir())))}, t}
	c.git("init", "-q", "-b", "main")
	c.write(files...)
	return c
}

func (c clone) git(args ...string) {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), "git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = vfs.OSPath(c.Root)
	if out, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// write takes "path=content" and "path->target".
func (c clone) write(files ...string) {
	c.t.Helper()
	for _, spec := range files {
		name, content, isFile := strings.Cut(spec, "=")
		if !isFile {
			name, content, _ = strings.Cut(spec, "->")
		}
		name = vfs.OSPath(c.Root + "/" + name)
		err := os.MkdirAll(filepath.Dir(name), 0o750)
		if isFile {
			err = errors.Join(err, os.WriteFile(name, []byte(content), 0o600))
		} else {
			err = errors.Join(err, os.Symlink(content, name))
		}
		if err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c clone) commit(files ...string) git.Commit {
	c.t.Helper()
	c.write(files...)
	c.git("add", "-A")
	c.git("commit", "-q", "-m", "change")
	return must(c.Resolve(c.t.Context(), "HEAD"))
}

func (c clone) wantNames(got []string, want string) {
	c.t.Helper()
	if list := strings.ReplaceAll(strings.Join(got, " "), c.Root+"/", ""); list != want {
		c.t.Errorf("got %q, want %q", list, want)
	}
}

func TestTreeShowsTheCommitWithWhatGitDoesNotHold(t *testing.T) {
	c := newClone(t)
	commit := c.commit(".gitignore=*.tfvars\n.terraform/", "a/main.tf=old", "a/é x.tf=gone", "a/link.tf->../b/real.tf",
		"b/real.tf=linked", "dir->a", "loop->loop", "big="+strings.Repeat("x", vfs.MaxFileSize+1))
	c.git("rm", "-q", "a/é x.tf")
	c.write("a/main.tf=new", "a/new.tf=", "a/terraform.tfvars=secret", "a/.terraform/m/x.tf=cached", "b/real.tf=edited",
		"fresh/main.tf=", "fresh/x.tfvars=")
	tree := must(c.Open(t.Context(), commit))
	defer tree.Close()

	for name, want := range map[string]error{"big": vfs.ErrTooLarge, "a/new.tf": fs.ErrNotExist, "fresh/main.tf": fs.ErrNotExist, "a": vfs.ErrNotRegular} {
		if _, err := vfs.ReadFile(tree, c.Root+"/"+name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	for name, want := range map[string]string{
		"a/main.tf": "old", "a/é x.tf": "gone", "dir/link.tf": "linked", "a/terraform.tfvars": "secret", "dir/.terraform/m/x.tf": "cached",
	} {
		if got, err := vfs.ReadFile(tree, c.Root+"/"+name); string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := tree.Stat(c.Root + "/loop"); err == nil {
		t.Error("a link to itself resolved")
	}
	var listed []string
	for _, e := range must(tree.ReadDir(c.Root + "/dir")) {
		listed = append(listed, e.Name())
	}
	c.wantNames(listed, ".terraform link.tf main.tf terraform.tfvars é x.tf")
	c.wantNames(tree.Borrowed(), "a/.terraform/m/x.tf a/terraform.tfvars")
	c.wantNames(tree.Changed(), "a/main.tf a/new.tf a/é x.tf b/real.tf fresh/main.tf")
	ignored := must(c.Ignored(t.Context(), c.Root))
	if !ignored.Has(c.Root+"/fresh/x.tfvars") || ignored.Has(c.Root+"/fresh/main.tf") {
		t.Errorf("in an untracked directory, ignored = %v", ignored)
	}
}

func TestUnbornHeadIsTheEmptyTree(t *testing.T) {
	c := newClone(t, "main.tf=")
	tree := must(c.Open(t.Context(), must(c.Bases(t.Context(), "HEAD"))[0]))
	defer tree.Close()
	c.wantNames(tree.Changed(), "main.tf")
	if got := must(tree.ReadDir(c.Root)); len(got) > 0 {
		t.Errorf("the empty tree holds %v", got)
	}
}

func TestMergeBaseAndItsFailures(t *testing.T) {
	c := newClone(t)
	fork := c.commit("a=1")
	c.git("checkout", "-q", "-b", "topic")
	c.commit("b=1")
	c.git("checkout", "-q", "main")
	c.commit("c=1")
	if got := must(c.Bases(t.Context(), "topic"))[0]; got != fork {
		t.Errorf("merge base = %s, want %s", got, fork)
	}
	c.git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(vfs.OSPath(c.Root)), "shallow")
	shallow := must(git.Find(c.Root + "/shallow"))
	for _, tt := range []struct {
		repo      *git.Repo
		ref, want string
	}{
		{c.Repo, "--output=x", "not a git revision"},
		{c.Repo, "^main", "unknown git revision"},
		{c.Repo, "mian", "git fetch"},
		{shallow, "origin/topic", "--unshallow"},
		{shallow, "HEAD~1", "--unshallow"},
	} {
		if _, err := tt.repo.Bases(t.Context(), tt.ref); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.ref, err, tt.want)
		}
	}
}

func TestLinkedWorktreeInsideAHook(t *testing.T) {
	c := newClone(t)
	commit := c.commit("sub/a.tf=some content")
	c.git("worktree", "add", "-q", "linked")
	c.git("-C", "linked", "mv", "sub/a.tf", "sub/b.tf")
	t.Setenv("GIT_DIR", ".git/elsewhere")
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	linked := must(git.Find(c.Root + "/linked/sub"))
	c.wantNames(must(linked.Open(t.Context(), commit)).Changed(), "linked/sub/a.tf linked/sub/b.tf")
	c.wantNames([]string{must(linked.Renames(t.Context(), commit))[c.Root+"/linked/sub/b.tf"]}, "linked/sub/a.tf")
}
