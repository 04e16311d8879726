package edit

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const before, after = "a = 1\n", "a = 2\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twoFiles makes a.tf and b.tf, and the changes that rewrite both.
func twoFiles(t *testing.T) (dir string, fence vfs.Fence, changes []Change) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, base := range []string{"a.tf", "b.tf"} {
		must(t, os.WriteFile(filepath.Join(dir, base), []byte(before), 0o600))
		changes = append(changes, Change{vfs.Name(filepath.Join(dir, base)), []byte(before), []byte(after)})
	}
	return dir, vfs.Fence{Roots: []string{vfs.Name(dir)}}, changes
}

func wantContents(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, e := range entries {
		content, err := os.ReadFile(filepath.Join(dir, e.Name()))
		must(t, err)
		got = append(got, string(content))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the directory holds %q, want %q", got, want)
	}
}

func TestWriteKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix modes")
	}
	dir, fence, changes := twoFiles(t)
	link := filepath.Join(dir, "c.tf")
	must(t, os.Symlink("a.tf", link))
	must(t, os.Chmod(link, 0o751))
	must(t, Write(fence, append([]Change{{vfs.Name(link), []byte(before), []byte(after)}}, changes...)))
	wantContents(t, dir, after, after, after)
	_, err := os.Readlink(link)
	must(t, err)
	if info, _ := os.Stat(link); info.Mode() != 0o751 {
		t.Errorf("mode = %v", info.Mode())
	}
}

func TestWriteRefusesAllForOne(t *testing.T) {
	for want, spoil := range map[error]func(*Change, *vfs.Fence){
		ErrChanged:     func(c *Change, _ *vfs.Fence) { c.Old = []byte("a = 0\n") },
		ErrSyntax:      func(c *Change, _ *vfs.Fence) { c.New = []byte("a = (\n") },
		ErrReadOnly:    func(c *Change, _ *vfs.Fence) { must(t, os.Chmod(vfs.OSPath(c.Name), 0o400)) },
		vfs.ErrOutside: func(_ *Change, f *vfs.Fence) { f.Roots[0] += "/a.tf" },
	} {
		dir, fence, changes := twoFiles(t)
		spoil(&changes[1], &fence)
		if err := Write(fence, changes); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		wantContents(t, dir, before, before)
	}
}

func TestWriteRollsBack(t *testing.T) {
	for _, want := range []error{syscall.ENOSPC, ErrInterrupted} {
		dir, fence, changes := twoFiles(t)
		w := writer{fence: fence, interrupt: make(chan os.Signal, 2)}
		w.rename = func(from, to string) error {
			if errors.Is(want, ErrInterrupted) {
				w.interrupt <- os.Interrupt
			} else if filepath.Base(to) == "b.tf" {
				return want
			}
			return os.Rename(from, to)
		}
		if err := w.write(changes); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		wantContents(t, dir, before, before)
	}
}
