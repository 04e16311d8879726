package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// This file quotes and rewrites the user's code for messages and hints.

// unwrap removes parentheses, and the "${...}" that 0.11 needs around everything.
func unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	for {
		switch e := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = e.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = e.Wrapped
		default:
			return expr
		}
	}
}

// callTo returns expr if it calls one of the functions with an argument, or nil.
func callTo(expr hclsyntax.Expression, functions ...string) *hclsyntax.FunctionCallExpr {
	if call, ok := unwrap(expr).(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && slices.Contains(functions, strings.TrimPrefix(call.Name, "core::")) {
		return call
	}
	return nil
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

// quote returns the source of an expression.
func quote(pass *analyzer.Pass, expr hclsyntax.Expression) string {
	return rewrite(pass, expr, nil)
}

// rewrite returns the source of expr with each outermost part replaced for which
// replace gives text. It is on one line unless that would change its meaning.
func rewrite(pass *analyzer.Pass, expr hclsyntax.Expression, replace func(hclsyntax.Expression) string) string {
	expr = unwrap(expr)
	whole := extent(expr)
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

	source, at := pass.Text(whole), 0
	var out strings.Builder
	for _, edit := range edits {
		start, end := edit.Range.Start.Byte-whole.Start.Byte, edit.Range.End.Byte-whole.Start.Byte
		if start >= at && start <= end && end <= len(source) {
			out.WriteString(source[at:start] + edit.Text)
			at = end
		}
	}
	text := strings.ReplaceAll(out.String()+source[at:], "\r", "")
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
	if call, ok := unwrap(expr).(*hclsyntax.FunctionCallExpr); ok {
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

// eachArgument visits the arguments of a block and of the blocks in it.
func eachArgument(b *analyzer.Block, visit func(*analyzer.Block, *hclsyntax.Attribute)) {
	for _, attr := range b.Attrs {
		visit(b, attr)
	}
	for _, nested := range b.Blocks {
		eachArgument(nested, visit)
	}
}

// holds reports whether expr, or any expression in it, matches.
func holds(expr hclsyntax.Expression, match func(hclsyntax.Expression) bool) bool {
	found := false
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		found = found || match(e)
		return !found
	})
	return found
}

// startsWith reports whether expr is a reference whose first names are these.
func startsWith(expr hclsyntax.Expression, root string, attr ...string) bool {
	ref, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || ref.Traversal.RootName() != root || len(ref.Traversal) <= len(attr) {
		return false
	}
	for i, name := range attr {
		if attributeName(ref.Traversal[i+1]) != name {
			return false
		}
	}
	return true
}

// attributeName returns the name in .name, ["name"] or [0], or "".
func attributeName(step hcl.Traverser) string {
	switch s := step.(type) {
	case hcl.TraverseAttr:
		return s.Name
	case hcl.TraverseIndex:
		if s.Key.Type() == cty.Number && s.Key.IsKnown() && !s.Key.IsNull() {
			return s.Key.AsBigFloat().String()
		}
		name, _ := analyzer.KeyName(&hclsyntax.LiteralValueExpr{Val: s.Key})
		return name
	default:
		return ""
	}
}
