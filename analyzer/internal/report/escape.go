package report

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bracketCommand matches what GitHub Actions, Azure Pipelines and TeamCity obey
// anywhere in a line of a log: ##[cmd], ##vso[cmd] and ##teamcity[cmd].
var bracketCommand = regexp.MustCompile(`#(#[A-Za-z]*\[)`)

// hazardous reports whether a terminal or a log viewer would act on a character
// rather than show it.
func hazardous(r rune) bool {
	return (unicode.IsControl(r) && r != '\t') || (r >= '\u061c' && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// Line returns text as a single line that is safe to print: what a terminal or a
// CI runner would obey is written out with a backslash.
func Line(text string) string { return defuse(visible(text, false)) }

// Lines is like Line, but keeps the line breaks.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

func visible(text string, keepLatin1 bool) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		invalid := r == utf8.RuneError && size == 1
		switch {
		case invalid && (!keepLatin1 || text[i] < 0xa0), size == 1 && hazardous(r):
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case hazardous(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(text[i : i+size])
		}
		i += size
	}
	return out.String()
}

// defuse breaks up workflow commands. GitHub's ::cmd:: counts only at the start
// of a line, after any white space. An IPv6 address such as ::1 names no command.
func defuse(line string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeftFunc(line, blank), "::"); ok && strings.IndexAny(rest, "0123456789/") != 0 {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	if strings.Contains(line, "##") {
		line = bracketCommand.ReplaceAllString(line, `#\$1`)
	}
	return line
}

func blank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// encodeHazards rewrites a JSON or XML document to one of equal meaning, given
// the verb that spells a character in it. Only its strings can hold hazards.
func encodeHazards(out *bytes.Buffer, document []byte, verb string) {
	if !slices.ContainsFunc(document, func(b byte) bool { return b == '#' || b > '~' || (b < ' ' && b != '\n') }) {
		out.Write(document)
		return
	}
	document = bracketCommand.ReplaceAll(document, fmt.Appendf(nil, verb+"$1", '#'))
	for _, r := range string(document) {
		if r != '\n' && hazardous(r) {
			fmt.Fprintf(out, verb, r)
		} else {
			out.WriteRune(r)
		}
	}
}
