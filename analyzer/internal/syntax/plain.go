package syntax

import (
	"bytes"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A plainArgument is a line of a block that gives a name a string without escapes
// or sequences, a keyword, or a reference made of names. Such lines are much of
// real code, and building their nodes here is many times faster than parsing them.
//
// No syntax error is lost. The line is a whole, valid item of a body, so the file
// is valid with it exactly if it is valid without it and the name is not repeated.
type plainArgument struct {
	name, value span
	equals      int
}

// plainArgumentAt reads the line that starts at an offset.
func plainArgumentAt(src []byte, i int) (arg plainArgument, ok bool) {
	i = skipBlanks(src, i)
	arg.name = span{i, nameEnd(src, i)}
	arg.equals = skipBlanks(src, arg.name.end)
	if arg.name.end == i || arg.equals == len(src) || src[arg.equals] != '=' {
		return arg, false
	}
	i = skipBlanks(src, arg.equals+1)
	arg.value = span{i, plainValueEnd(src, i)}
	rest := src[skipBlanks(src, arg.value.end):]
	return arg, arg.value.end > i && len(rest) > 0 && (rest[0] == '\n' || rest[0] == '#' || bytes.HasPrefix(rest, []byte("\r\n")))
}

func skipBlanks(src []byte, i int) int {
	for i < len(src) && (src[i] == ' ' || src[i] == '\t') {
		i++
	}
	return i
}

// nameEnd returns the end of the ASCII identifier at start, or start.
func nameEnd(src []byte, start int) int {
	i := start
	for i < len(src) && wordBytes[src[i]] && src[i] < utf8.RuneSelf && (i > start || !isDigit(src[i]) && src[i] != '-') {
		i++
	}
	return i
}

// plainValueEnd returns the end of the plain value at start, or start.
func plainValueEnd(src []byte, start int) int {
	if start < len(src) && src[start] == '"' {
		i := start + 1
		for i < len(src) && plainBytes[src[i]] {
			i++
		}
		// The parser has a range of its own for the text of an empty string.
		if i == start+1 || i == len(src) || src[i] != '"' {
			return start
		}
		return i + 1
	}
	end := nameEnd(src, start)
	if _, isKeyword := keyword(src[start:end]); isKeyword || end == start {
		return end
	}
	for end < len(src) && src[end] == '.' && nameEnd(src, end+1) > end+1 {
		end = nameEnd(src, end+1)
	}
	return end
}

func keyword(word []byte) (cty.Value, bool) {
	switch string(word) {
	case "true":
		return cty.True, true
	case "false":
		return cty.False, true
	case "null":
		return cty.NullVal(cty.DynamicPseudoType), true
	default:
		return cty.NilVal, false
	}
}

// attribute builds what the parser would.
func (arg plainArgument) attribute(in source) *hclsyntax.Attribute {
	return &hclsyntax.Attribute{
		Name:        string(in.src[arg.name.start:arg.name.end]),
		Expr:        plainValue(in, arg.value),
		SrcRange:    span{arg.name.start, arg.value.end}.in(in.name),
		NameRange:   arg.name.in(in.name),
		EqualsRange: span{arg.equals, arg.equals + 1}.in(in.name),
	}
}

func plainValue(in source, at span) hclsyntax.Expression {
	text, whole := in.src[at.start:at.end], at.in(in.name)
	if text[0] == '"' {
		return stringLiteral(string(text[1:len(text)-1]), whole)
	}
	if value, ok := keyword(text); ok {
		return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: whole}
	}
	end := nameEnd(in.src, at.start)
	steps := make(hcl.Traversal, 1, 1+bytes.Count(text, []byte{'.'}))
	steps[0] = hcl.TraverseRoot{Name: string(in.src[at.start:end]), SrcRange: span{at.start, end}.in(in.name)}
	for end < at.end {
		dot := end
		end = nameEnd(in.src, dot+1)
		steps = append(steps, hcl.TraverseAttr{Name: string(in.src[dot+1 : end]), SrcRange: span{dot, end}.in(in.name)})
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: steps, SrcRange: whole}
}
