package edit

import "github.com/aymanbagabas/go-udiff"

// Diff returns the change as a unified diff of a/path and b/path, which git apply
// and patch -p1 accept. The file's bytes are in it unescaped.
func (c Change) Diff(path string) string {
	return udiff.Unified("a/"+path, "b/"+path, string(c.Old), string(c.New))
}
