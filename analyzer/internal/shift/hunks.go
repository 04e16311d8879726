package shift

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A hunk is a run of edited lines. For a deletion, start and end are equal.
type hunk struct {
	start, end int
	// old is what stood at oldStart in the base.
	oldStart int
	old      []byte
}

// A diff is one file of the work tree, and how it differs from the base.
type diff struct {
	src   []byte
	hunks []hunk
	// gone is set for a file that is deleted or emptied. src is then the base's.
	gone bool
}

func (c *checker) diffOf(name string) *diff {
	return c.diffs.Get(name, func() *diff { return c.readDiff(name) })
}

func (c *checker) readDiff(name string) *diff {
	resolved := vfs.Resolve(c.Loader.FS, name)
	src, _ := vfs.ReadFile(c.Loader.FS, resolved) // the evaluation has read it, unless it is gone
	if !c.Base.Changed(resolved) {
		return &diff{src: src}
	}
	old, _ := vfs.ReadFile(c.Base.Loader.FS, cmp.Or(c.Renames[resolved], resolved)) // all of a new file is one hunk
	if len(bytes.TrimSpace(src)) == 0 {
		return &diff{src: old, gone: true}
	}
	// A file that was saved with other line endings still differs only where it was edited.
	crlf, lf := []byte("\r\n"), []byte("\n")
	lines := old
	if bytes.Contains(src, crlf) && !bytes.Contains(old, crlf) {
		lines = bytes.ReplaceAll(old, lf, crlf)
	}
	d, grown, done, oldStart := &diff{src: src}, 0, 0, 0
	for _, change := range udiff.Lines(string(lines), string(src)) {
		start, passed := change.Start+grown, lines[done:change.Start]
		oldStart += len(passed)
		if len(lines) != len(old) {
			oldStart -= bytes.Count(passed, lf)
		}
		d.hunks = append(d.hunks, hunk{start, start + len(change.New), oldStart, lines[change.Start:change.End]})
		grown, done = grown+len(change.New)-(change.End-change.Start), change.Start
	}
	return d
}

func (c *checker) read(name string) []byte    { return c.diffOf(name).src }
func (c *checker) hunksOf(name string) []hunk { return c.diffOf(name).hunks }
func (c *checker) isGone(name string) bool    { return c.diffOf(name).gone }

// isWritten reports whether the change has written any part of a range.
func (c *checker) isWritten(at hcl.Range) bool {
	return isEditable(at) && slices.ContainsFunc(c.hunksOf(at.Filename), func(h hunk) bool {
		return h.start < at.End.Byte && at.Start.Byte < h.end
	})
}
