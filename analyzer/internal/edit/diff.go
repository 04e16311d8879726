package edit

import "github.com/aymanbagabas/go-udiff"

// Diff returns the change as a unified diff of a/path and b/path, for a test to
// show. Nothing in it is escaped.
func (c Change) Diff(path string) string {
	return udiff.Unified("a/"+path, "b/"+path, string(c.Old), string(c.New))
}
