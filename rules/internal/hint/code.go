// Package hint quotes and rewrites the user's code, and lays it out in hints.
package hint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Quote returns the source of an expression.
func Quote(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	return Rewrite(pass, expr, nil)
}

// Operand is like [Quote], for a place where a conditional needs parentheses.
func Operand(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	if _, ok := analyzer.Unwrap(expr).(*hclsyntax.ConditionalExpr); ok {
		return "(" + Quote(pass, expr) + ")"
	}
	return Quote(pass, expr)
}

// Rewrite returns the source of expr with each outermost part replaced for which
// replace gives text. It is on one line unless that would change its meaning.
func Rewrite(pass *analyzer.Pass, expr hclsyntax.Expression, replace func(hclsyntax.Expression) string) string {
	expr = analyzer.Unwrap(expr)
	rest := extent(expr)
	var edits []analyzer.Edit
	multiline := false
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if replace != nil {
			if text := replace(e); text != "" {
				edits = append(edits, analyzer.Edit{Range: extent(e), Text: text})
				return false
			}
		}
		_, object := e.(*hclsyntax.ObjectConsExpr)
		multiline = multiline || object
		return true
	})
	slices.SortFunc(edits, func(a, b analyzer.Edit) int { return cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte) })

	var out strings.Builder
	for _, edit := range edits {
		if before := rest; analyzer.Inside(edit.Range, rest) {
			before.End, rest.Start = edit.Range.Start, edit.Range.End
			out.WriteString(pass.Text(before) + edit.Text)
		}
	}
	text := strings.ReplaceAll(out.String()+pass.Text(rest), "\r", "")
	if multiline || strings.Contains(text, "#") || strings.Contains(text, "//") || strings.Contains(text, "<<") {
		return text
	}
	return joinLines(text)
}

// joinLines puts code on one line.
func joinLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if sofar := out.String(); sofar != "" && line != "" && !strings.ContainsAny(sofar[len(sofar)-1:], "([") && !strings.ContainsAny(line[:1], ")]") {
			out.WriteByte(' ')
		}
		out.WriteString(line)
	}
	if !strings.Contains(text, "\n") {
		return out.String()
	}
	return strings.NewReplacer(",)", ")", ",]", "]").Replace(out.String())
}

// Brief quotes an expression for a message, cutting a long one short.
func Brief(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	const most = 80
	text := []rune(joinLines(Quote(pass, expr)))
	if len(text) <= most {
		return string(text)
	}
	if call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr); ok {
		return call.Name + "(...)"
	}
	return string(text[:most-3]) + "..."
}

// Arguments writes names and values, given in turn, with aligned equals signs.
func Arguments(pass *analyzer.Pass, namesAndValues ...string) string {
	width := 0
	for pair := range slices.Chunk(namesAndValues, 2) {
		width = max(width, len(pair[0]))
	}
	var lines []string
	for pair := range slices.Chunk(namesAndValues, 2) {
		value := pair[1]
		if pass.Module.Legacy && !needsNoInterpolation.MatchString(value) {
			value = `"${` + value + `}"`
		}
		lines = append(lines, Indent(fmt.Sprintf("%-*s = %s", width, pair[0], value)))
	}
	return Lines(lines...)
}

// needsNoInterpolation matches the values that 0.11 takes without "${...}".
var needsNoInterpolation = regexp.MustCompile(`^(["[{<]|(-?[0-9]+|true|false)$)`)

// Block wraps lines of code in a block.
func Block(header string, body ...string) string {
	return Indent(Lines(header+" {", Lines(body...), "}"))
}

// Indent makes lines into the code of a hint.
func Indent(code string) string {
	return "  " + strings.ReplaceAll(code, "\n", "\n  ")
}

// Lines joins instructions and code, leaving out the empty parts.
func Lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

// extent is the range of an expression. The parser's range for a splat leaves out
// some of what follows the star, and for an index some of what precedes it.
func extent(expr hclsyntax.Expression) hcl.Range {
	whole := expr.Range()
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		if r := e.Range(); r.Filename == whole.Filename && !r.Empty() {
			whole = hcl.RangeOver(whole, r)
		}
		return true
	})
	return whole
}

var idAttribute = regexp.MustCompile(`\.id\b`)

// InPlaceOfID returns code with another attribute for its .id, if it reads just one.
func InPlaceOfID(code, attribute string) (string, bool) {
	return idAttribute.ReplaceAllString(code, "."+attribute), len(idAttribute.FindAllString(code, 2)) == 1
}
