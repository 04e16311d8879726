package discover

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Outside a repository our own matcher reads .gitignore. Git is its reference.
func TestPatternsAgreeWithGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dirs := []string{"a", "a/b", "a/b/c", "b", "b/a", "{x}", "#h", "!n", "s p"}
	for _, ignore := range []string{
		"b", "/b", "b/", "a/b", "**/c", "a/**", "a/**\n!a/main.tf", "a/**/c", "*\n!*/\n!a/*.tf", "a\n!a/b", "/*\n!/b", "[ab]", "[!a]", "?",
		"{x}", "{a,b}", "#h", `\#h`, `\!n`, "s p  ", "b\r\n", "\ufeffb", "main.tf/", "/a/*.tf", "[", "a/*/",
	} {
		top := t.TempDir()
		write := func(name, content string) {
			name = filepath.Join(top, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, dir := range dirs {
			write(dir+"/main.tf", "")
		}
		write(".gitignore", ignore)
		root := vfs.Resolve(vfs.Disk{}, vfs.Name(top))
		ours := ReadGraph(t.Context(), vfs.Disk{}, root).Modules
		if out, err := exec.CommandContext(t.Context(), "git", "init", "-q", top).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if theirs := ReadGraph(t.Context(), vfs.Disk{}, root).Modules; !slices.Equal(ours, theirs) {
			t.Errorf("%q: we find %v, git finds %v", ignore, ours, theirs)
		}
	}
}
