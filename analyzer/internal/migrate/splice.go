package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

func lineStart(src []byte, offset int) int { return bytes.LastIndexByte(src[:offset], '\n') + 1 }

// lineEnd returns the offset after the line break that ends the line at offset.
func lineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

func indentation(src []byte, start int) string {
	line := src[start:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// after returns the edit that adds whole lines below a block, set off by blank ones.
func after(file *syntax.File, block hcl.Range, text string) analyzer.Edit {
	end := lineEnd(file.Src, block.End.Byte)
	for _, comment := range file.Comments() {
		if comment.Range.Start.Byte < end && end < comment.Range.End.Byte {
			end = lineEnd(file.Src, comment.Range.End.Byte)
		}
	}
	if text = "\n" + text; file.Src[end-1] != '\n' {
		text = "\n" + text
	}
	if len(bytes.TrimSpace(file.Src[end:lineEnd(file.Src, end)])) > 0 {
		text += "\n"
	}
	return analyzer.Edit{Range: span(file.Name, end, end), Text: text}
}

var byteOrderMark = []byte("\xef\xbb\xbf")

// MaxFileSize is the size in bytes of the largest file that is rewritten.
const MaxFileSize = 1 << 20

// splice makes edits in a file, with its own line endings.
func splice(file *syntax.File, edits []analyzer.Edit) (*syntax.File, error) {
	for i, e := range edits {
		edits[i].Text = edit.MatchLineEndings(file.Src, e.Range.Start.Byte, strings.ReplaceAll(e.Text, "\r\n", "\n"))
	}
	src, err := edit.Splice(file.Src, edits)
	if err != nil {
		return nil, fmt.Errorf("its edits would overlap: %w", err)
	}
	if len(src) > MaxFileSize {
		return nil, fmt.Errorf("%s would be past the limit of %d MiB for a rewritten file", path.Base(file.Name), MaxFileSize>>20)
	}
	result := syntax.Parse(file.Name, src)
	if result.Err != nil || result.Legacy {
		return nil, errors.New("the rewritten code would not parse")
	}
	return result, nil
}

// formatLike formats src if its original was formatted. The formatter has no limits
// of its own, so both must have been parsed.
func formatLike(original, src []byte) []byte {
	if bytes.Equal(format(original), original) {
		return format(src)
	}
	return src
}

func format(src []byte) []byte {
	if text, ok := bytes.CutPrefix(src, byteOrderMark); ok {
		return slices.Concat(byteOrderMark, hclwrite.Format(text))
	}
	return hclwrite.Format(src)
}

// dropUnused returns the edits that remove the local values which were in use
// before a rewrite and are not after it. One that has a comment stays, and so does
// one that spared names.
func dropUnused(before, after source, spared func(name string) bool) []analyzer.Edit {
	was, is := before.localUses(), after.localUses()
	var edits []analyzer.Edit
	for _, file := range after.Files {
		if editable(file.Name) != nil {
			continue
		}
		for _, b := range file.Blocks {
			if b.Type != "locals" {
				continue
			}
			var lines []analyzer.Edit
			for _, a := range b.Attrs {
				if len(was[a.Name]) == 0 || len(is[a.Name]) > 0 || spared("local."+a.Name) {
					continue
				}
				if at, ok := ownLines(file, a.SrcRange); ok {
					lines = append(lines, analyzer.Edit{Range: at})
				}
			}
			if len(lines) > 0 && len(lines) == len(b.Attrs) {
				if at, ok := ownLines(file, b.Range); ok {
					lines = []analyzer.Edit{{Range: at}}
				}
			}
			edits = append(edits, lines...)
		}
	}
	return edits
}

// ownLines widens a range to whole lines, and to a blank line that would be left
// doubled. It reports false if they hold anything else, or a comment touches them.
func ownLines(file *syntax.File, r hcl.Range) (hcl.Range, bool) {
	src := file.Src
	blank := func(from, to int) bool { return len(bytes.TrimSpace(src[from:to])) == 0 }
	start, end := lineStart(src, r.Start.Byte), lineEnd(src, r.End.Byte)
	above := lineStart(src, max(start-1, 0))
	if !blank(start, r.Start.Byte) || !blank(r.End.Byte, end) || slices.ContainsFunc(file.Comments(), func(c syntax.Comment) bool {
		return c.Range.End.Byte > above && c.Range.Start.Byte < end
	}) {
		return r, false
	}
	opens := blank(above, start) || bytes.HasSuffix(bytes.TrimSpace(src[above:start]), []byte("{"))
	if next := lineEnd(src, end); opens && blank(end, next) {
		end = next
	}
	return span(file.Name, start, end), true
}

// editable says why migrate does not write to a file.
func editable(name string) error {
	switch {
	case strings.HasSuffix(name, ".json"):
		return fmt.Errorf("%s is JSON, which migrate does not rewrite", path.Base(name))
	case scope.IsOverride(name):
		return fmt.Errorf("%s is an override file: merge it into the blocks that it overrides first", path.Base(name))
	default:
		return nil
	}
}
