// Package script reads a template's text as the shell or other program that gets it
// will, and turns what the template rules find into findings with fixes.
package script

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// A Script answers questions about a template's text as its later reader sees it.
// It looks at the text once, and only if it is asked.
type Script struct {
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

// Passes reports whether the renderer is given a variable.
func (s *Script) Passes(name string) bool {
	_, found := slices.BinarySearch(s.Vars, name)
	return found
}

// WrapsNumber reports whether a sequence is all of a string, as 0.11 writes a number.
// The replacement of a regular expression is none: there it names a group.
func (s *Script) WrapsNumber(seq analyzer.Sequence) bool {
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

// InComment reports whether a sequence stands in a line that a script or YAML takes for a comment.
func (s *Script) InComment(seq analyzer.Sequence) bool {
	const longest = 400
	return startsComment.MatchString(s.Text[max(0, seq.Offset-longest):seq.Offset])
}

var (
	startsComment = regexp.MustCompile(`\n[ \t]*#[ \t].*$`)
	shebang       = regexp.MustCompile(`^\s*#!.*\b(ba|da|a|k|z)?sh\b`)
	shellName     = regexp.MustCompile(`\.(ba)?sh(\.|$)`)
)

// isShell reports whether the text is certainly run by a shell.
func (s *Script) isShell() bool {
	return shebang.MatchString(s.Text[:min(len(s.Text), 200)]) || shellName.MatchString(s.File) ||
		(s.Block.Type == "provisioner" && s.runsInShell())
}

func (s *Script) runsInShell() bool {
	if s.Argument != "command" {
		return s.Argument == "inline"
	}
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
// and quoted heredocs of a shell script, which often hold text for yet another reader.
func (s *Script) shellExpands(offset int) bool {
	if s.foreign == nil {
		s.foreign = unexpanded(s.Text)
	}
	return sort.SearchInts(s.foreign, offset+1)%2 == 0
}

// DoubledInShell reports whether $$ stands where a shell script means one dollar.
func (s *Script) DoubledInShell(seq analyzer.Sequence) bool {
	name, start := seq.Text[1:], seq.Offset-1
	switch {
	case !s.isShell():
		return false
	case start > 0 && (isWordByte(s.Text[start-1]) || s.Text[start-1] == '\\'):
		return false // a password, or a dollar kept for eval
	default:
		return s.shellExpands(start) && ((name[0] != '_' && name == strings.ToUpper(name)) || s.Assigns(name, seq))
	}
}

var halvingType = regexp.MustCompile(`^(google_cloudbuild|buildkite_|kubernetes_)`)

// HalvedAgain reports whether the text may reach a program that reads $$ as one dollar before
// the shell does: Cloud Build, Buildkite, or Kubernetes in a container's command.
func (s *Script) HalvedAgain(pass *analyzer.Pass) bool {
	halves := func(b *analyzer.Block, argument string) bool {
		typ := query.ResourceType(b.Top())
		inCommand := strings.HasSuffix(b.Type, "container") && (argument == "" || argument == "args" || argument == "command")
		return halvingType.MatchString(typ) && (inCommand || !strings.HasPrefix(typ, "kubernetes_"))
	}
	if s.Block.Type != "locals" {
		return halves(s.Block, s.Argument)
	}
	found := false
	for _, top := range pass.Module.Blocks {
		if !halvingType.MatchString(query.ResourceType(top)) {
			continue
		}
		query.EachArgument(top, func(b *analyzer.Block, a *hclsyntax.Attribute) {
			found = found || (halves(b, a.Name) && pass.Reaches(a.Expr, func(e hclsyntax.Expression) bool { return e == s.Expr }))
		})
	}
	return found
}

func isWordByte(c byte) bool { return ('a' <= c|0x20 && c|0x20 <= 'z') || ('0' <= c && c <= '9') }
