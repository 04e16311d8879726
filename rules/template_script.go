package rules

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A script answers questions about a template's text as its later reader sees it.
// It looks at the text once, and only if it is asked.
type script struct {
	*analyzer.Template
	// assigned holds the heredocs in which each variable is set, and heredocs the
	// starts and ends of the script's heredocs.
	assigned map[string][]int
	heredocs []int
	// wrapped holds the offsets of the sequences that are all of a string.
	wrapped map[int]bool
	// foreign holds, in order, the starts and ends of the quoted parts of a shell script.
	foreign []int
}

func (s *script) passes(name string) bool {
	_, found := slices.BinarySearch(s.Vars, name)
	return found
}

// wrapsNumber reports whether a sequence is all of a string, as 0.11 writes a number.
// The replacement of a regular expression is none: there it names a group.
func (s *script) wrapsNumber(seq analyzer.Sequence) bool {
	if s.wrapped == nil {
		s.wrapped = map[int]bool{}
		replacements := map[hclsyntax.Expression]bool{}
		analyzer.Inspect(s.Expr, func(e hclsyntax.Expression) bool {
			if wrap, ok := e.(*hclsyntax.TemplateWrapExpr); ok {
				s.wrapped[wrap.SrcRange.Start.Byte+len(`"`)] = !replacements[e]
			} else if call := query.CallTo(e, "replace"); call != nil && len(call.Args) == 3 {
				pattern, _ := analyzer.KeyName(call.Args[1])
				replacements[call.Args[2]] = strings.HasPrefix(pattern, "/") && strings.Contains(pattern, "(")
			}
			return true
		})
	}
	return s.Argument != "" && s.wrapped[seq.Range.Start.Byte]
}

var (
	shebang   = regexp.MustCompile(`^\s*#!.*\b(ba|da|a|k|z)?sh\b`)
	shellName = regexp.MustCompile(`\.(ba)?sh(\.|$)`)
	// An escaped character, a comment, a string in either kind of quotes, or a heredoc's start.
	shellQuoting = regexp.MustCompile(`\\.|(?:^|\s)#.*|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|<<-? *['"\\]?(\w+)`)
)

// isShell reports whether the text is certainly run by a shell.
func (s *script) isShell() bool {
	return shebang.MatchString(s.Text[:min(len(s.Text), 200)]) || shellName.MatchString(s.File) ||
		s.Block.Type == "provisioner" && (s.Argument == "inline" || s.Argument == "command" && s.runsInShell())
}

func (s *script) runsInShell() bool {
	a := s.Block.Attr("interpreter")
	if a == nil {
		return true
	}
	words, ok := analyzer.Unwrap(a.Expr).(*hclsyntax.TupleConsExpr)
	return ok && slices.ContainsFunc(words.Exprs, func(word hclsyntax.Expression) bool {
		name, _ := analyzer.KeyName(word)
		return shebang.MatchString("#!" + name)
	})
}

// shellExpands reports whether an offset lies outside the comments, single quotes
// and heredocs of a shell script, which often hold text for yet another reader.
func (s *script) shellExpands(offset int) bool {
	if s.foreign == nil {
		s.foreign = []int{}
		for at := 0; ; {
			match := shellQuoting.FindStringSubmatchIndex(s.Text[at:])
			if match == nil {
				break
			}
			start, end := at+match[0], at+match[1]
			if match[2] >= 0 {
				end = heredocEnd(s.Text, end, s.Text[at+match[2]:at+match[3]])
			}
			if at = end; s.Text[start] != '"' {
				s.foreign = append(s.foreign, start, end)
			}
		}
	}
	return sort.SearchInts(s.foreign, offset+1)%2 == 0
}

func heredocEnd(text string, at int, marker string) int {
	for line := range strings.Lines(text[at:]) {
		if at += len(line); strings.TrimSpace(line) == marker {
			break
		}
	}
	return at
}
