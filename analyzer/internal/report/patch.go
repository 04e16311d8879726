package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/position"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Patch is a unified diff for git apply and patch -p1 that is safe to print.
type Patch struct {
	Text string
	// Remarks are lines that say what to know before applying it.
	Remarks []string
}

// PatchDir returns where the paths of a patch start: at workDir, or as far above it as
// keeps ".." out of them, which neither tool accepts.
func PatchDir(workDir string, changes []edit.Change) string {
	from := workDir
	for from != "." && slices.ContainsFunc(changes, func(c edit.Change) bool { return !vfs.Within(c.Name, from) }) {
		from = path.Dir(from)
	}
	return from
}

// NewPatch returns the diff of some changes, with paths that start at [PatchDir].
// The loader reads the files as they are before the changes, to tell what is secret.
func NewPatch(workDir string, changes []edit.Change, loader *scope.Loader) Patch {
	var p Patch
	from := PatchDir(workDir, changes)
	if from != workDir {
		p.Remarks = append(p.Remarks, "the paths in this diff start at "+vfs.Rel(workDir, from)+", so apply it there")
	}
	var text strings.Builder
	for _, c := range changes {
		name, secrets := vfs.Rel(workDir, c.Name), secret.InFile(loader, c.Name)
		if secrets.Private(c.Name) {
			p.Remarks = append(p.Remarks, Line("the diff of "+name+" is left out, since git ignores the file; let tfsteady write the change instead"))
			continue
		}
		diff, altered := fileDiff(vfs.Rel(from, c.Name), c, secrets)
		text.WriteString(diff)
		if altered != "" {
			p.Remarks = append(p.Remarks, Line(fmt.Sprintf(altered, name)+", so it will not apply; let tfsteady write the change instead"))
		}
	}
	p.Text = text.String()
	return p
}

// How a diff was altered, as formats for the file's name.
const (
	escaped   = "control characters or CI commands in the diff of %s are escaped"
	concealed = "lines that hold a secret are hidden in the diff of %s"
)

// fileDiff gives up lines of context if that leaves nothing to escape or hide. One line
// stays, since git apply refuses a diff with none.
func fileDiff(name string, c edit.Change, secrets *secret.Set) (diff, altered string) {
	edits := udiff.Lines(string(c.Old), string(c.New))
	for context := udiff.DefaultContextLines; context > 0; context-- {
		raw, _ := udiff.ToUnified(label("a/"+name), label("b/"+name), string(c.Old), edits, context) // the edits are its own
		public := hideSecrets(raw, c, secrets)
		switch diff = escapeDiff(public); {
		case public != raw:
			altered = concealed
		case diff != raw:
			altered = escaped
		default:
			return diff, ""
		}
	}
	return diff, altered
}

// hideSecrets replaces each line of a diff that may show a secret. An added line that
// follows a hidden one that is removed is its new form, so it is hidden too.
func hideSecrets(diff string, c edit.Change, secrets *secret.Set) string {
	var out strings.Builder
	index, oldLine, removedSecret := position.New(c.Old), 0, false
	for line := range strings.Lines(diff) {
		hide := false
		switch {
		case line[0] == '@':
			_, _ = fmt.Sscanf(line, "@@ -%d", &oldLine) // udiff wrote it
		case oldLine == 0 || line[0] == '\\':
		case line[0] == '+':
			hide = removedSecret || secrets.Redact(line) != line
		default:
			start, end := index.Line(oldLine)
			oldLine++
			hide = secrets.InLines(hcl.Range{Filename: c.Name, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}, c.Old)
			removedSecret = line[0] == '-' && (hide || removedSecret)
		}
		if hide {
			line = line[:1] + value.Hidden + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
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
