package script

import (
	"regexp"
	"strings"
)

var (
	// An escaped character, a comment, a string in single quotes, a heredoc's start, or what opens or closes a level.
	inCode   = regexp.MustCompile(`\\.|(?:^|\s)#.*|'[^']*'|<<<|<<-? *(['"\\]?)([A-Za-z_]\w*)['"]?|["()]`)
	inQuotes = regexp.MustCompile(`\\[\s\S]|"|\$\(`)
)

// unexpanded returns, in order, the starts and ends of the parts of a shell script in which a
// dollar means nothing. Quoting starts anew in each "$(...)".
func unexpanded(text string) []int {
	parts := []int{}
	levels := []*regexp.Regexp{inCode}
	for at := 0; ; {
		level := levels[len(levels)-1]
		match := level.FindStringSubmatchIndex(text[at:])
		if match == nil {
			return parts
		}
		start, end := at+match[0], at+match[1]
		switch token := text[start:end]; {
		case token == `"` && level == inCode:
			levels = append(levels, inQuotes)
		case token == "(" || token == "$(":
			levels = append(levels, inCode)
		case token == `"` || token == ")":
			if len(levels) > 1 { // a pattern of case has no opening
				levels = levels[:len(levels)-1]
			}
		case level == inQuotes:
		case match[4] >= 0:
			end = heredocEnd(text, end, text[at+match[4]:at+match[5]])
			if match[2] != match[3] {
				parts = append(parts, start, end)
			}
		default:
			parts = append(parts, start, end)
		}
		at = end
	}
}

func heredocEnd(text string, at int, marker string) int {
	for line := range strings.Lines(text[at:]) {
		at += len(line)
		if strings.TrimSpace(line) == marker {
			break
		}
	}
	return at
}
