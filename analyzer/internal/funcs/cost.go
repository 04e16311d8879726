package funcs

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The functions in this file estimate, in steps, the calls whose time or result
// can be far larger than their arguments.

// unaffordable is more steps than any budget holds.
const unaffordable = 1 << 28

// product returns a*b/per without overflowing.
func product(a, b, per int) int {
	return int(min(max(0, float64(a)*float64(b)/float64(per)), unaffordable))
}

// textCost is the cost of writing size bytes n times.
func textCost(n, size int) int { return product(n, size, value.BytesPerWeight) }

func quadraticCost(args values) int { return product(len(args[0].Text()), len(args[0].Text()), 1000) }
func trimCost(args values) int      { return product(len(args[0].Text()), len(args[1].Text()), 1000) }
func splitCost(args values) int     { return strings.Count(args[1].Text(), args[0].Text()) }
func regexCost(args values) int     { return matchCost(args[0].Text(), args[1].Text()) }

func joinCost(args values) int { return textCost(weight(args[1:]), len(args[0].Text())) }

func indentCost(args values) int {
	width, _ := args[0].Whole()
	return textCost(1+strings.Count(args[1].Text(), "\n"), width)
}

// csvCost counts the cells, and the header, which each row repeats.
func csvCost(args values) int {
	text := args[0].Text()
	header, _, _ := strings.Cut(text, "\n")
	rows := strings.Count(text, "\n")
	return 2*(rows+strings.Count(text, ",")) + textCost(rows, len(header))
}

var formatVerb = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d*))?(\[)?`)

// formatCost counts widths, precisions, and arguments that are used again by number.
func formatCost(args values) int {
	cost, again := 0, weight(args)
	for _, verb := range formatVerb.FindAllStringSubmatch(args[0].Text(), -1) {
		for _, digits := range verb[1:3] {
			width, _ := strconv.Atoi(digits) // the largest int if it is out of range
			cost += product(width, width, 10_000)
		}
		if verb[3] != "" {
			cost += again
		}
		if cost >= unaffordable {
			break
		}
	}
	return cost
}

// matchCost allows for each match scanning the rest of the text.
func matchCost(pattern, text string) int {
	if len(pattern) > 10_000 {
		return unaffordable
	}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return len(pattern)
	}
	size := patternSize(re)
	return size + product(size, product(len(text), 100+len(text), 100), 100) + product(re.MaxCap()+1, len(text), 8)
}

func patternSize(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size = min(size+patternSize(sub), unaffordable)
	}
	return product(size, max(1, re.Min, re.Max), 1)
}
