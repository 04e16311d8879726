// Package ignore reads and writes the comments that hide findings.
//
// Only a real comment counts. The same words in a string, a heredoc or a template
// file are text that Terraform renders, so adding them there changes a resource.
package ignore

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

const keyword = "tfsteady:ignore"

// A Comment is one tfsteady:ignore or tfsteady:ignore-file comment.
type Comment struct {
	Range hcl.Range
	// Rules are the names as written. A comment without any hides nothing.
	Rules []string
	// WholeFile is set for ignore-file.
	WholeFile bool
	covered   span
	covers    []*cover
}

// A span is a half-open range of byte offsets.
type span struct{ start, end int }

// Used reports whether the comment has hidden a finding.
func (c *Comment) Used() bool {
	return slices.ContainsFunc(c.covers, func(cv *cover) bool { return cv.used.Load() })
}

// Present reports whether src may hold an ignore comment, without parsing it.
func Present(src []byte) bool { return bytes.Contains(src, []byte(keyword)) }

// PresentIn is like [Present] for a parsed file, and looks only at its comments.
func PresentIn(f *syntax.File) bool { return f.InComment([]byte(keyword)) }

// comments returns the ignore comments of a file, in order.
func comments(f *syntax.File) []*Comment {
	if !PresentIn(f) || strings.HasSuffix(f.Name, ".json") {
		return nil
	}
	outline := newOutline(f)
	var found []*Comment
	for i, at := range outline.comments {
		c := parse(string(f.Src[at.start:at.end]))
		if c == nil {
			continue
		}
		c.Range = hcl.Range{Filename: f.Name, Start: hcl.Pos{Byte: at.start}, End: hcl.Pos{Byte: at.end}}
		c.covered = outline.covered(i)
		if c.WholeFile {
			c.covered = span{0, len(f.Src) + 1} // a syntax error may lie at the very end
		}
		found = append(found, c)
	}
	return found
}

// parse reads a comment with its markers. It returns nil for an ordinary one.
func parse(text string) *Comment {
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		text = strings.TrimSuffix(body, "*/")
		// It may start on a later line, unless it is a line comment that was commented out.
		if later := strings.TrimLeft(text, "* \t\r\n"); strings.HasPrefix(later, keyword) {
			text = later
		}
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, "#/ \t"), keyword)
	if !ok {
		return nil
	}
	c := &Comment{}
	rest, c.WholeFile = strings.CutPrefix(rest, "-file")
	if rest != "" && !strings.ContainsRune(" \t\r\n:=", rune(rest[0])) {
		return nil
	}
	// The list ends at the first name that no comma follows; the rest is the reason.
	for rest = strings.TrimLeft(rest, " \t:="); ; {
		end := strings.IndexAny(rest, " \t\r\n,:;")
		if end < 0 {
			end = len(rest)
		}
		if end > 0 {
			c.Rules = append(c.Rules, rest[:end])
		}
		rest, ok = strings.CutPrefix(strings.TrimLeft(rest[end:], " \t"), ",")
		if !ok {
			return c
		}
		rest = strings.TrimLeft(rest, " \t")
	}
}
