package syntax

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A templateBuilder collects the parts of a template, joining adjacent text.
type templateBuilder struct {
	parts []hclsyntax.Expression
	// text is what has been added since the last part, and at is where it lies.
	text []string
	at   hcl.Range
	// interpolated is set once a part is more than text.
	interpolated bool
}

func (t *templateBuilder) addText(text string, at hcl.Range) {
	if len(t.text) > 0 {
		at.Start = t.at.Start
	}
	t.text, t.at = append(t.text, text), at
}

func (t *templateBuilder) endText() {
	if len(t.text) > 0 {
		t.parts = append(t.parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(strings.Join(t.text, "")), SrcRange: t.at})
		t.text = t.text[:0]
	}
}

func (t *templateBuilder) addInterpolation(e hclsyntax.Expression) {
	t.endText()
	t.parts, t.interpolated = append(t.parts, e), true
}

// finish returns the template. An empty one has an empty text at its end.
func (t *templateBuilder) finish(whole hcl.Range) hclsyntax.Expression {
	if len(t.parts)+len(t.text) == 0 {
		t.addText("", hcl.Range{Filename: whole.Filename, Start: whole.End, End: whole.End})
	}
	if t.endText(); t.interpolated && len(t.parts) == 1 {
		return &hclsyntax.TemplateWrapExpr{Wrapped: t.parts[0], SrcRange: whole}
	}
	return &hclsyntax.TemplateExpr{Parts: t.parts, SrcRange: whole}
}

// plainText reads the bytes that mean nothing in any template.
func (r *quickReader) plainText() string {
	start := r.i
	for r.i < len(r.src) && (plainBytes[r.src[r.i]] || r.src[r.i] >= utf8.RuneSelf) {
		r.i++
	}
	return r.src[start:r.i]
}

// piece reads plain text, an interpolation, or a $, $$, % or %% that is only text.
func (r *quickReader) piece(t *templateBuilder) {
	start := r.i
	switch text := r.plainText(); {
	case text != "":
		t.addText(text, r.since(start))
	case r.at("${"):
		r.i += len("${")
		t.addInterpolation(r.enclosed("}"))
	case r.at("$${") || r.at("%%{"):
		if r.i += len("$${"); r.at("~") {
			r.giveUp()
		}
		t.addText(r.src[start+1:start+len("$${")], r.since(start))
	case (r.at("$") || r.at("%")) && r.i+1 < len(r.src) && !strings.ContainsRune("${%", rune(r.src[r.i+1])):
		r.i++
		t.addText(r.src[start:r.i], r.since(start))
	case (r.at("$$") || r.at("%%")) && r.i+2 < len(r.src) && !strings.ContainsRune("${%", rune(r.src[r.i+2])):
		r.i += len("$$")
		t.addText(r.src[start:r.i], r.since(start))
	default:
		r.giveUp()
	}
}

// bare reads the rest of the text as a template without quotes, or returns nil.
func (r *quickReader) bare() hclsyntax.Expression {
	var t templateBuilder
	start := r.i
	for r.i < len(r.src) {
		r.piece(&t)
	}
	if r.gaveUp {
		return nil
	}
	return t.finish(r.since(start))
}

var escapes = map[string]string{`\n`: "\n", `\r`: "\r", `\t`: "\t", `\"`: `"`, `\\`: `\`}

// quoted reads a string after its opening quote.
func (r *quickReader) quoted(start int) hclsyntax.Expression {
	if text := r.plainText(); text != "" && r.at(`"`) {
		r.i++
		return stringLiteral(text, r.since(start))
	}
	var t templateBuilder
	for r.i = start + 1; !r.gaveUp && !r.at(`"`); {
		if text := escapes[r.src[r.i:min(r.i+2, len(r.src))]]; text != "" {
			r.i += 2
			t.addText(text, r.since(r.i-2))
		} else {
			r.piece(&t)
		}
	}
	r.accept(`"`)
	return t.finish(r.since(start))
}

// heredoc reads a heredoc after its <<.
func (r *quickReader) heredoc(start int) hclsyntax.Expression {
	opener, _, _ := strings.Cut(r.src[r.i:], "\n")
	opener = strings.TrimSuffix(opener, "\r")
	marker, indented := strings.CutPrefix(opener, "-")
	r.i += len(opener) - len(marker)
	if name, _ := r.identifier(); name != marker || !r.accept("\n") {
		return r.giveUp()
	}
	inside := r.i
	t, indent := r.lines(marker, 0)
	if indented && indent > 0 && indent < math.MaxInt && !r.gaveUp {
		// Reading an interpolation again would double the work at each level of nesting.
		if strings.Contains(r.src[inside:r.i], "<<") {
			return r.giveUp()
		}
		r.i = inside
		t, _ = r.lines(marker, indent)
	}
	return t.finish(r.since(start))
}

// lines reads through a heredoc's closing marker, leaving some indentation out of
// each line that is not blank. It returns the least that such a line has.
func (r *quickReader) lines(marker string, strip int) (t *templateBuilder, indent int) {
	t, indent = &templateBuilder{}, math.MaxInt
	for !r.gaveUp {
		line, _, ended := strings.Cut(r.src[r.i:], "\n")
		line = strings.TrimSuffix(line, "\r")
		content := strings.TrimLeft(line, " \t")
		switch {
		// Other kinds of space, and marks that combine with one, count by rules of their own.
		case !ended || content != "" && (content[0] < ' ' || content[0] >= utf8.RuneSelf):
			r.giveUp()
		case strings.TrimSpace(content) == marker:
			r.i += len(line)
			if strings.Contains(line, "\r") {
				r.giveUp()
			}
			return t, indent
		case content != "":
			indent = min(indent, len(line)-len(content))
			if r.i += strip; strip > 0 {
				t.addText("", r.since(r.i))
			}
		}
		r.line(t)
	}
	return t, indent
}

// line reads the rest of a heredoc's line, with its ending.
func (r *quickReader) line(t *templateBuilder) {
	for !r.gaveUp {
		if !r.at("\n") && !r.at("\r\n") && !r.at(`"`) && !r.at(`\`) {
			r.piece(t)
			continue
		}
		r.i++
		if t.addText(r.src[r.i-1:r.i], r.last()); r.src[r.i-1] == '\n' {
			return
		}
	}
}
