package rules

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A script answers questions about a template's text as its later reader sees it.
// It looks at the text once, and only if it is asked.
type script struct {
	*analyzer.Template
	assigned map[string]bool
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
func (s *script) wrapsNumber(seq analyzer.Sequence) bool {
	if s.wrapped == nil {
		s.wrapped = map[int]bool{}
		analyzer.Inspect(s.Expr, func(e hclsyntax.Expression) bool {
			if wrap, ok := e.(*hclsyntax.TemplateWrapExpr); ok {
				s.wrapped[wrap.SrcRange.Start.Byte+len(`"`)] = true
			}
			return true
		})
	}
	return s.Argument != "" && s.wrapped[seq.Range.Start.Byte]
}

const commandStart = `(?m)(?:^|[;&|(]|\)\s*\{|\b(?:then|do|else|while|if)\s)[ \t]*`

// assignments match the names that a shell, JavaScript or PowerShell sets, and the value.
var assignments = []*regexp.Regexp{
	regexp.MustCompile(commandStart + `(?:(?:export|local|readonly|declare|typeset)(?: +-\w+)* +)?(\w+)\+?=((?:[^=;\n][^;\n]*)?)`),
	regexp.MustCompile(commandStart + `(?:for|select) +(\w+) +in\b([^;\n]*)`),
	regexp.MustCompile(commandStart + `(?:IFS=\S* +)?read(?: +-[rse]+)*((?: +\w+)+)()`),
	regexp.MustCompile(commandStart + `(?:(?:const|let|var) +|\$)(\w+) *(?:=| of )((?:[^=;\n][^;\n]*)?)`),
}

var commentLine = regexp.MustCompile(`(?m)^[ \t]*(#|//).*`)

// assigns reports whether the script sets a variable. NAME=${NAME} does not count:
// that is how a script takes over a value that Terraform was meant to fill in.
func (s *script) assigns(name string) bool {
	if s.assigned == nil {
		s.assigned = map[string]bool{}
		text := commentLine.ReplaceAllString(s.Text, "")
		var copied []string
		for _, form := range assignments {
			for _, match := range form.FindAllStringSubmatch(text, -1) {
				for set := range strings.FieldsSeq(match[1]) {
					if !s.assigned[set] && strings.Contains(strings.ReplaceAll(match[2], " ", ""), "${"+set+"}") {
						copied = append(copied, set)
					}
					s.assigned[set] = true
				}
			}
		}
		for _, set := range copied {
			delete(s.assigned, set)
		}
	}
	return s.assigned[name]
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
		s.Block.Type == "provisioner" && (s.Argument == "inline" || s.Argument == "command" && s.Block.Attr("interpreter") == nil)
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
