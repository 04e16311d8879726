package edit

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// LineStart returns the offset at which the line that holds offset starts.
func LineStart(src []byte, offset int) int { return bytes.LastIndexByte(src[:offset], '\n') + 1 }

// lineEnd returns the offset after the line break that ends the line at offset.
func lineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

// Indentation returns the blanks at an offset.
func Indentation(src []byte, start int) string {
	line := src[start:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// Below returns the edit that adds whole lines below a block, set off by blank ones.
func Below(file *syntax.File, block hcl.Range, text string) analyzer.Edit {
	end := lineEnd(file.Src, block.End.Byte)
	for around := file.CommentsIn(end, end); len(around) > 0; around = file.CommentsIn(end, end) {
		end = lineEnd(file.Src, around[0].End.Byte)
	}
	text = "\n" + text
	if file.Src[end-1] != '\n' {
		text = "\n" + text
	}
	if len(bytes.TrimSpace(file.Src[end:lineEnd(file.Src, end)])) > 0 {
		text += "\n"
	}
	return analyzer.Edit{Range: Span(file.Name, end, end), Text: text}
}

// OwnLines widens a range to whole lines, and to a blank line that would be left
// doubled. It reports false if they hold anything else, or a comment touches them.
func OwnLines(file *syntax.File, r hcl.Range) (hcl.Range, bool) {
	src := file.Src
	blank := func(from, to int) bool { return len(bytes.TrimSpace(src[from:to])) == 0 }
	start, end := LineStart(src, r.Start.Byte), lineEnd(src, r.End.Byte)
	above := LineStart(src, max(start-1, 0))
	if !blank(start, r.Start.Byte) || !blank(r.End.Byte, end) || len(file.CommentsIn(above, end)) > 0 {
		return r, false
	}
	opens := blank(above, start) || bytes.HasSuffix(bytes.TrimSpace(src[above:start]), []byte("{"))
	if next := lineEnd(src, end); opens && blank(end, next) {
		end = next
	}
	return Span(file.Name, start, end), true
}

// Span returns the range between two offsets of a file.
func Span(file string, start, end int) hcl.Range {
	return hcl.Range{Filename: file, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}
