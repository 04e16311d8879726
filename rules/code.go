package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file quotes and rewrites the user's code, and lays it out in hints.

// quote returns the source of an expression.
func quote(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	return rewrite(pass, expr, nil)
}

// operand is like quote, for a place where a conditional needs parentheses.
func operand(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	if _, ok := analyzer.Unwrap(expr).(*hclsyntax.ConditionalExpr); ok {
		return "(" + quote(pass, expr) + ")"
	}
	return quote(pass, expr)
}

// rewrite returns the source of expr with each outermost part replaced for which
// replace gives text. It is on one line unless that would change its meaning.
func rewrite(pass *analyzer.Pass, expr hclsyntax.Expression, replace func(hclsyntax.Expression) string) string {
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
		if before := rest; inside(edit.Range, rest) {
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

// brief quotes an expression for a message, cutting a long one short.
func brief(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	const most = 80
	text := []rune(joinLines(quote(pass, expr)))
	if len(text) <= most {
		return string(text)
	}
	if call, ok := analyzer.Unwrap(expr).(*hclsyntax.FunctionCallExpr); ok {
		return call.Name + "(...)"
	}
	return string(text[:most-3]) + "..."
}

// An assignment is one line of code in a hint.
type assignment struct{ name, value string }

// codeLines lays assignments out as the code of a hint, with the signs aligned.
func codeLines(lines ...assignment) string {
	width := 0
	for _, line := range lines {
		width = max(width, len(line.name))
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString("\n  " + line.name + strings.Repeat(" ", width-len(line.name)) + " = ")
		out.WriteString(strings.ReplaceAll(line.value, "\n", "\n  "))
	}
	return out.String()
}

// codeArguments writes names and values, given in turn, with aligned equals signs.
func codeArguments(pass *analyzer.Pass, namesAndValues ...string) string {
	var lines []assignment
	for pair := range slices.Chunk(namesAndValues, 2) {
		value := pair[1]
		if pass.Module.Legacy && !needsNoInterpolation.MatchString(value) {
			value = `"${` + value + `}"`
		}
		lines = append(lines, assignment{pair[0], value})
	}
	return strings.TrimPrefix(codeLines(lines...), "\n")
}

// needsNoInterpolation matches the values that 0.11 takes without "${...}".
var needsNoInterpolation = regexp.MustCompile(`^(["[{<]|(-?[0-9]+|true|false)$)`)

// codeBlock wraps lines of code in a block.
func codeBlock(header string, body ...string) string {
	return indentCode(hintLines(header+" {", hintLines(body...), "}"))
}

func indentCode(code string) string {
	return "  " + strings.ReplaceAll(code, "\n", "\n  ")
}

// hintLines joins instructions and code, leaving out the empty parts.
func hintLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

// whereToEdit starts a hint of pass that is about code of another module.
func whereToEdit(pass, other *analyzer.Pass) string {
	switch {
	case other == pass:
		return ""
	case calls(other, pass):
		return "in the caller: "
	case pass.Caller != nil:
		return "in the caller's " + strings.TrimSuffix(other.Prefix, ".") + ": "
	default:
		return "in " + strings.TrimSuffix(other.Prefix, ".") + ": "
	}
}
