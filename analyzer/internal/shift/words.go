package shift

import (
	"fmt"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxListed is how many items a finding tells of, one by one.
const maxListed = 4

// listed returns a line for each of the first items, and one that counts the rest.
func listed[T any](items []T, line func(T) string) []string {
	var lines []string
	for n, item := range items {
		if n == maxListed-1 && len(items) > maxListed {
			return append(lines, fmt.Sprintf("... and %d more", len(items)-n))
		}
		lines = append(lines, line(item))
	}
	return lines
}

// list joins names as a sentence does.
func list(names []string) string { return series(names, " and ") }

func either(names []string) string { return series(names, " or ") }

func series(names []string, conjunction string) string {
	if len(names) > maxListed {
		names = append(names[:maxListed-1:maxListed-1], fmt.Sprintf("%d more", len(names)-maxListed+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + conjunction + names[last]
	}
	return strings.Join(names, "")
}

// andMore names one of n objects.
func andMore(first string, n int) string {
	switch n {
	case 1:
		return first
	case 2:
		return first + " and 1 more object"
	default:
		return fmt.Sprintf("%s and %d more objects", first, n-1)
	}
}

// objectName names the object of a change, or the objects that it stands for.
func objectName(change *plan.Change) string {
	if change.Old.Expansion.Block.Type == "module" {
		return "all that " + change.Addr.String() + " holds"
	}
	return change.Addr.String()
}

// maxLabel is the length in characters at which a value in a message is cut.
const maxLabel = 99

// show prints the values that name an element.
func show(parts ...*value.Value) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
		// Long names, such as addresses and ARNs, tend to differ at the end.
		if text := []rune(texts[i]); len(text) > maxLabel {
			texts[i] = string(text[:maxLabel/3]) + "..." + string(text[len(text)-2*maxLabel/3:])
		}
	}
	switch len(texts) {
	case 0:
		return "an element"
	case 1:
		return texts[0]
	default:
		return "(" + strings.Join(texts, ", ") + ")"
	}
}

// indented lays code out as a hint wants it.
func indented(code string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		b.WriteString("  " + line)
	}
	return b.String()
}

// accept is the instruction for letting one change through.
func accept(rule string) string {
	return "say so at the edit\n  # tfsteady:ignore " + rule + "  REASON"
}

func inParentheses(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " (" + list(names) + ")"
}
