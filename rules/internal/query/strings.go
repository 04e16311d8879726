package query

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// KnownString returns the value of a known string, or of a bool as text.
func KnownString(pass *analyzer.Pass, expr hclsyntax.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	return ScalarText(pass.Eval(expr))
}

// ScalarText is [KnownString] for a value.
func ScalarText(v cty.Value) (string, bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Bool && v.True():
		return "true", true
	case v.Type() == cty.Bool:
		return "false", true
	default:
		return "", false
	}
}

// Strings returns a string, or the strings of a list, if all are known.
func Strings(v cty.Value) (texts []string, known bool) {
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
		text, ok := ScalarText(v)
		return []string{text}, ok
	}
	for _, item := range v.AsValueSlice() {
		text, ok := ScalarText(item)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

// Spells reports whether a string, or one in a list, matches: in its value as the
// module stands, in a constant that it may be, or in the text that is written around what
// is not known.
func Spells(pass *analyzer.Pass, expr hclsyntax.Expression, match func(string) bool) bool {
	return spells(pass, expr, match, map[hclsyntax.Expression]bool{nil: true})
}

// spells looks at each expression once, since local values may refer to themselves.
func spells(pass *analyzer.Pass, expr hclsyntax.Expression, match func(string) bool, seen map[hclsyntax.Expression]bool) bool {
	if seen[expr] {
		return false
	}
	seen[expr] = true
	if texts, known := Strings(pass.EvalDefaults(expr)); known {
		return slices.ContainsFunc(texts, match)
	}
	matches := func(v cty.Value) bool {
		text, _ := ScalarText(v)
		return match(text)
	}
	if format := CallTo(pass.Definition(expr), "format", "formatlist"); format != nil {
		return spells(pass, format.Args[0], match, seen)
	}
	switch e := pass.Definition(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		return slices.ContainsFunc(e.Exprs, func(item hclsyntax.Expression) bool { return spells(pass, item, match, seen) })
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range e.Parts {
			known, _ := ScalarText(pass.EvalDefaults(part))
			text.WriteString(known)
		}
		return match(text.String())
	default:
		return slices.ContainsFunc(pass.Flow(expr).Is(), func(src analyzer.Source) bool {
			return src.Kind == analyzer.Literal && !src.Guarded && matches(src.Value)
		})
	}
}
