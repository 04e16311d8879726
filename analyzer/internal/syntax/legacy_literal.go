package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/hcl/token"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

func isHex(number string) bool {
	return len(number) <= maxNumberLength && strings.ContainsAny(number, "xX")
}

func (r *legacyReader) literal(tok token.Token, at hcl.Range) hclsyntax.Expression {
	switch tok.Type {
	case token.BOOL:
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(tok.Text == "true"), SrcRange: at}
	case token.NUMBER, token.FLOAT:
		value, err := cty.ParseNumberVal(tok.Text)
		if n, intErr := strconv.ParseInt(tok.Text, 0, 64); intErr == nil { // octal and hexadecimal too
			value, err = cty.NumberIntVal(n), nil
		}
		r.failed = r.failed || err != nil
		return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
	default:
	}
	if r.values && tok.Type == token.STRING {
		text, _ := tok.Value().(string)
		return stringLiteral(text, at)
	}
	// A heredoc needs its line ending.
	return r.template(slices.Concat(at.SliceBytes(r.src), []byte{'\n'}), at)
}

// template parses a string or heredoc as today's parser would. One that only 0.11
// can read is unknown, and one that neither can read fails the file.
func (r *legacyReader) template(text []byte, at hcl.Range) hclsyntax.Expression {
	r.failed = r.failed || r.budget.spend(text, (*scanner).expression) != nil
	if r.failed {
		return unknown(at)
	}
	in := source{r.name, text}
	if expr, err := in.expression(at.Start.Byte); err == nil {
		return expr
	}
	text = unescapeQuotes(text)
	in, foreign := source{r.name, text}.mask(at.Start.Byte, (*scanner).expression)
	if expr, err := in.expression(at.Start.Byte); err == nil {
		r.foreign = append(r.foreign, foreign...)
		analyzer.Inspect(expr, unmask)
		return expr
	}
	in, _ = source{r.name, modernize(text)}.mask(0, (*scanner).expression)
	_, err := in.expression(0)
	r.failed = err != nil && !r.values
	return unknown(at)
}

var (
	// A path in which any step may start with a digit or be a splat, an escape that
	// is gone, a doubled dollar, a hexadecimal number, and what is now a directive.
	legacyOnly   = regexp.MustCompile(`[a-zA-Z_][\w-]*(\.(\*|[\w-]+))+|\\.|\$\$|\b0x[[:xdigit:]]+|%\{`)
	legacyMarker = regexp.MustCompile(`^<<-?(\w+)`)
	// An interpolation without a plain quote, and a string in it whose quotes are escaped.
	unquotedSequence = regexp.MustCompile(`\$\{(?:[^"}\\]|\\.)*\}`)
	escapedString    = regexp.MustCompile(`\\"((?:[^\\]|\\[^"])*)\\"`)
)

// unescapeQuotes turns the "${f(\"a\")}" of early releases into "${f( "a" )}".
func unescapeQuotes(text []byte) []byte {
	return unquotedSequence.ReplaceAllFunc(text, func(sequence []byte) []byte {
		return escapedString.ReplaceAll(sequence, []byte(` "$1" `))
	})
}

// modernize rewrites, without keeping their meaning, the forms that 0.11 allows in
// a string and today's parser does not. What is left must be valid in both.
func modernize(text []byte) []byte {
	if match := legacyMarker.FindSubmatch(text); match != nil {
		body := bytes.TrimSuffix(bytes.TrimSpace(text[len(match[0]):]), match[1])
		return slices.Concat([]byte("<<END\n."), modernizeText(body), []byte("\nEND\n"))
	}
	return modernizeText(text)
}

func modernizeText(text []byte) []byte {
	// A string inside an interpolation could span lines.
	text = bytes.Join(bytes.Fields(text), []byte{' '})
	return legacyOnly.ReplaceAll(text, []byte("var.x"))
}
