package edit

import "github.com/aymanbagabas/go-udiff"

// Diff returns the change as a unified diff of a/path and b/path. Nothing in it is
// escaped or hidden, so it is not for printing.
func (c Change) Diff(path string) string {
	return udiff.Unified("a/"+path, "b/"+path, string(c.Old), string(c.New))
}
