package secret

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// addWritten records a secret string or number of the source, both as it is spelled
// and as what it means.
func (s *Set) addWritten(f *scope.Frame, expr hclsyntax.Expression) {
	pieces := []hclsyntax.Expression{expr}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok {
		pieces = template.Parts
	}
	whole, isConstant := constant(expr)
	holdsText := whole != ""
	for _, piece := range pieces {
		if text, ok := constant(piece); ok && isDistinctive(strings.TrimSpace(text)) {
			s.addText(strings.TrimSpace(text))
			holdsText = true
		}
	}
	at := expr.Range()
	if holdsText || len(pieces) > 1 {
		s.ranges[at.Filename] = append(s.ranges[at.Filename], at)
	}
	if isConstant {
		s.addText(whole)
		if file := f.File(at.Filename); file != nil {
			s.addText(strings.Trim(string(at.SliceBytes(file.Src)), `"`))
		}
	}
}

func (s *Set) addText(text string) {
	if text != "" && !s.texts[text] {
		s.texts[text], s.finder = true, nil
	}
}

// isDistinctive reports whether a text is unlikely to turn up by chance. One that is
// not, such as "admin", is hidden only where it is a whole quoted string.
func isDistinctive(text string) bool {
	const shortest, longestWord = 6, 15
	return len(text) > longestWord || (len(text) >= shortest && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_-./: ") != "")
}

var (
	quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	// inURL matches the password in a URL, or a token that stands in place of its user.
	inURL    = regexp.MustCompile(`(://[^\s/:@"']*:)[^\s/@"'$%{][^\s/@"']*@|(https?://)[\w-]{20,}@`)
	unescape = strings.NewReplacer("$${", "${", "%%{", "%{")
)

// Redact returns text with [value.Hidden] in place of each secret that is written in
// the configuration or was given to [Set.Add], of the credentials in a URL, and of each
// string that is [Assigned].
func (s *Set) Redact(text string) string {
	if strings.Contains(text, "@") {
		text = inURL.ReplaceAllString(text, "${1}${2}"+value.Hidden+"@")
	}
	if s.origins(); len(s.texts) == 0 && !quotesAssigned(text) {
		return text
	}
	text = quoted.ReplaceAllStringFunc(text, func(literal string) string {
		inner := literal[1 : len(literal)-1]
		meant, _ := strconv.Unquote(unescape.Replace(literal))
		if s.texts[inner] || s.texts[meant] || Assigned(inner, false) {
			return value.Hidden
		}
		return literal
	})
	if s.finder == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		for _, secret := range slices.SortedFunc(maps.Keys(s.texts), longestFirst) {
			if isDistinctive(secret) {
				pairs = append(pairs, secret, value.Hidden)
			}
		}
		s.finder = strings.NewReplacer(pairs...)
	}
	return s.finder.Replace(text)
}

// Covers reports whether a range of the configuration overlaps the place where a
// secret is written.
func (s *Set) Covers(at hcl.Range) bool {
	s.origins()
	ranges := s.ranges[at.Filename]
	i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End.Byte > at.Start.Byte })
	return i < len(ranges) && ranges[i].Start.Byte < at.End.Byte
}

// outermost sorts the ranges of some expressions, and drops those that lie in another.
func outermost(ranges []hcl.Range) []hcl.Range {
	slices.SortFunc(ranges, func(a, b hcl.Range) int { return cmp.Or(a.Start.Byte-b.Start.Byte, b.End.Byte-a.End.Byte) })
	kept := ranges[:1]
	for _, at := range ranges {
		if at.End.Byte > kept[len(kept)-1].End.Byte {
			kept = append(kept, at)
		}
	}
	return kept
}

// maxLine is how far from a range an excerpt may reach on a very long line.
const maxLine = 400

// InLines reports whether the lines of src that a range touches may show a secret.
func (s *Set) InLines(at hcl.Range, src []byte) bool {
	start, end := min(at.Start.Byte, len(src)), min(max(at.Start.Byte, at.End.Byte), len(src))
	before, after := src[max(0, start-maxLine):start], src[end:min(end+maxLine, len(src))]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	at.Start.Byte, at.End.Byte = start-len(before)+bytes.LastIndexByte(before, '\n')+1, end+len(after)
	if s.Private(at.Filename) || s.Covers(at) {
		return true
	}
	lines := string(at.SliceBytes(src))
	if s.Redact(lines) != lines || Assigned(lines, scope.IsConfig(path.Base(at.Filename))) {
		return true
	}
	above := src[max(0, at.Start.Byte-maxLine):max(0, at.Start.Byte-1)]
	above = above[bytes.LastIndexByte(above, '\n')+1:]
	return mayBeSecret(above) && !besideName(string(above)) && besideName(string(above)+"\n"+lines)
}
