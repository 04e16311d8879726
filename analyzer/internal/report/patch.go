package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Patch is a unified diff for git apply and patch -p1 that is safe to print.
type Patch struct {
	Text string
	// Remarks are lines that say what to know before applying it.
	Remarks []string
}

// NewPatch returns the diff of some changes. Its paths start at workDir, or as far
// above it as keeps ".." out of them, which neither tool accepts.
func NewPatch(workDir string, changes []edit.Change) Patch {
	var p Patch
	from := workDir
	for from != "." && slices.ContainsFunc(changes, func(c edit.Change) bool { return !vfs.Within(c.Name, from) }) {
		from = path.Dir(from)
	}
	if from != workDir {
		p.Remarks = append(p.Remarks, "the paths in this diff start at "+vfs.Rel(workDir, from)+", so apply it there")
	}
	var text strings.Builder
	for _, c := range changes {
		diff, applies := fileDiff(vfs.Rel(from, c.Name), c)
		if text.WriteString(diff); !applies {
			p.Remarks = append(p.Remarks, Line("control characters or CI commands in the diff of "+vfs.Rel(workDir, c.Name)+
				" are escaped, so it will not apply; let tfsteady write the change instead"))
		}
	}
	p.Text = text.String()
	return p
}

// fileDiff gives up lines of context if that leaves nothing to escape. One line
// stays, since git apply refuses a diff with none.
func fileDiff(name string, c edit.Change) (diff string, applies bool) {
	edits := udiff.Lines(string(c.Old), string(c.New))
	for context := udiff.DefaultContextLines; context > 0 && !applies; context-- {
		raw, err := udiff.ToUnified(label("a/"+name), label("b/"+name), string(c.Old), edits, context)
		diff = escapeDiff(raw)
		applies = err == nil && diff == raw
	}
	return diff, applies
}

// label spells a file's name as git does: in quotes if it must be escaped, and with
// a tab after it if it has a space.
func label(name string) string {
	if Line(name) != name || strings.ContainsAny(name, "\t\"\\") {
		var quoted strings.Builder
		for _, b := range []byte(name) {
			if b < ' ' || b > '~' || strings.IndexByte(`"\#`, b) >= 0 {
				fmt.Fprintf(&quoted, `\%03o`, b)
			} else {
				quoted.WriteByte(b)
			}
		}
		name = `"` + quoted.String() + `"`
	}
	if strings.Contains(name, " ") {
		name += "\t"
	}
	return name
}

// escapeDiff is like Lines, but changes no more than it must: CRLF and Latin-1
// letters stay.
func escapeDiff(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		out.WriteString(defuse(visible(text, true)) + line[len(text):])
	}
	return out.String()
}
