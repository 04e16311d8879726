package vfs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// linkedTree returns the real name of a directory with files and links of every kind.
func linkedTree(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"mod/a.tf": {Data: []byte("disk a")}, "mod/c.tf": {Data: []byte("disk c")}, "shared.tf": {Data: []byte("disk shared")},
	}); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"mod/link.tf": "../shared.tf", "mod/dangling.tf": "../later.tf", "alias": "mod", "loop": "loop"} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	return vfs.Resolve(vfs.Disk{}, vfs.Name(dir)) + "/"
}

func TestOverlay(t *testing.T) {
	root := linkedTree(t)
	files := map[string][]byte{
		root + "alias/a.tf":          []byte("edited a"),
		root + "alias/b.tf":          []byte("new b"),
		root + "mod/link.tf":         []byte("edited shared"),
		root + "later.tf":            []byte("new later"),
		root + "alias/new/deep/x.tf": []byte("new x"),
		root + "mod":                 []byte("not a directory"),
	}
	overlay := vfs.NewOverlay(vfs.Disk{}, files)
	clear(files)

	for name, want := range map[string]string{
		"mod/a.tf": "edited a", "alias/a.tf": "edited a", "mod/b.tf": "new b", "mod/c.tf": "disk c",
		"shared.tf": "edited shared", "alias/link.tf": "edited shared", "mod/dangling.tf": "new later", "mod/new/deep/x.tf": "new x",
	} {
		if got, err := vfs.ReadFile(overlay, root+name); err != nil || string(got) != want {
			t.Errorf("ReadFile(%s) = %q, %v; want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"alias":        "- a.tf, - b.tf, - c.tf, L dangling.tf, L link.tf, d new/",
		"mod/new":      "d deep/",
		"mod/new/deep": "- x.tf",
	} {
		entries, err := overlay.ReadDir(root + name)
		var got []string
		for _, e := range entries {
			got = append(got, fs.FormatDirEntry(e))
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("ReadDir(%s) = %q, %v; want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]string{"alias/new": "mod/new", "alias/b.tf": "mod/b.tf", "mod/dangling.tf": "later.tf"} {
		if got, err := overlay.RealPath(root + name); err != nil || got != root+want {
			t.Errorf("RealPath(%s) = %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := overlay.Stat(root + "mod/new/missing.tf"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Stat of a missing file: %v", err)
	}
	if _, err := overlay.RealPath(root + "loop/x.tf"); err == nil {
		t.Error("RealPath resolved a link to itself")
	}
}
