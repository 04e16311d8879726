package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
)

const (
	// maxExcerptLines is how many lines of a range are shown.
	maxExcerptLines = 4
	// excerptBytes is how much of a long line is shown before, inside and after a range.
	excerptBytes = 100
)

// excerpt writes the source lines of a finding with its range underlined.
func (w *textWriter) excerpt(f engine.Finding) {
	at := w.span(f.Range)
	first, last := at.Start.Line, at.End.Line
	if last > first && at.End.Column == 1 {
		last--
	}
	shown := min(last, first+maxExcerptLines-1)
	w.gutter("", "")
	for line := first; line <= shown; line++ {
		before, inside, after := w.split(f, line)
		w.gutter(strconv.Itoa(line), before+inside+after)
		marks := strings.Repeat("^", max(1, uniseg.StringWidth(inside)))
		switch {
		case line == shown && shown < last:
			marks = strings.TrimSpace(marks + " ... " + textLine(f.Label))
		case line == shown:
			marks = strings.TrimSpace(marks + " " + textLine(f.Label))
		case inside == "":
			continue
		}
		w.gutter("", strings.Repeat(" ", uniseg.StringWidth(before))+w.paint(styleOf(f.Severity), marks))
	}
}

func (w *textWriter) gutter(number, text string) {
	fmt.Fprintln(w.out, strings.TrimRight(w.paint(blue, w.margin[len(number):]+number+" |")+" "+text, " "))
}

// split returns one line, ready to print, cut at the ends of the finding's range.
func (w *textWriter) split(f engine.Finding, line int) (before, inside, after string) {
	src := w.Sources[f.Range.Filename]
	start, end := w.index(f.Range.Filename).Line(line)
	from := min(max(f.Range.Start.Byte, start), end)
	to := min(max(f.Range.End.Byte, from), end)
	for f.Range.Start.Byte < start && from < to && (src[from] == ' ' || src[from] == '\t') {
		from++ // the indentation of a later line is not underlined
	}

	before, inside, after = tail(src[start:from]), head(src[from:to]), ""
	if to-from <= excerptBytes {
		after = head(src[to:end])
	}
	// The line is escaped whole, since a command may straddle a cut.
	whole := printable(before + inside + after)
	left := min(len(printable(before)), len(whole))
	right := max(left, min(len(printable(before+inside)), len(whole)))
	return whole[:left], whole[left:right], whole[right:]
}

func printable(text string) string { return Line(strings.ReplaceAll(text, "\t", "    ")) }

func head(text []byte) string {
	if len(text) <= excerptBytes {
		return string(text)
	}
	return string(text[:runeStart(text, excerptBytes)]) + "..."
}

func tail(text []byte) string {
	if len(text) <= excerptBytes {
		return string(text)
	}
	return "..." + string(text[runeStart(text, len(text)-excerptBytes):])
}

func runeStart(text []byte, at int) int {
	for limit := max(0, at-utf8.UTFMax); at > limit && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}
