package syntax

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// template takes the pieces from first on, and makes of them the template that was read since start.
func (r *quickReader) template(first, start int) hclsyntax.Expression {
	pieces, whole := r.pieces[first:], r.since(start)
	r.pieces = r.pieces[:first]
	if r.gaveUp {
		return r.giveUp()
	}
	if len(pieces) == 1 && pieces[0].expr != nil && pieces[0].keyword == "" {
		return &hclsyntax.TemplateWrapExpr{Wrapped: pieces[0].expr, SrcRange: whole}
	}
	t := templateBuilder{r, pieces}
	e := t.parts(r.i)
	if len(t.rest) > 0 {
		return r.giveUp()
	}
	e.SrcRange = whole
	return e
}

// A templateBuilder joins the text in a template's pieces and pairs its directives.
type templateBuilder struct {
	*quickReader
	rest []piece
}

// parts takes the pieces up to a directive that closes something. If there are none, the
// result holds an empty text at the offset given.
func (t *templateBuilder) parts(empty int) *hclsyntax.TemplateExpr {
	var parts []hclsyntax.Expression
	for len(t.rest) > 0 && (t.rest[0].keyword == "" || t.rest[0].expr != nil) {
		parts = append(parts, t.part())
	}
	if parts == nil {
		parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(""), SrcRange: t.place(span{empty, empty})})
	}
	return &hclsyntax.TemplateExpr{Parts: parts, SrcRange: between(parts[0], parts[len(parts)-1])}
}

func (t *templateBuilder) part() hclsyntax.Expression {
	p := t.rest[0]
	if p.isText() {
		return t.literal()
	}
	t.rest = t.rest[1:]
	if p.keyword == "" {
		return p.expr
	}
	body := t.parts(p.at.end)
	switch e := p.expr.(type) {
	case *hclsyntax.ForExpr:
		e.ValExpr, e.OpenRange, e.CloseRange = body, t.place(p.at), t.closer("endfor")
		e.SrcRange = hcl.RangeBetween(e.OpenRange, e.CloseRange)
		return &hclsyntax.TemplateJoinExpr{Tuple: e}
	case *hclsyntax.ConditionalExpr:
		if len(t.rest) > 0 && t.rest[0].keyword == "else" {
			t.rest = t.rest[1:]
		}
		if len(t.rest) > 0 {
			e.TrueResult, e.FalseResult = body, t.parts(t.rest[0].at.start)
		}
		e.SrcRange = hcl.RangeBetween(t.place(p.at), t.closer("endif"))
	}
	return p.expr
}

// literal takes the pieces of text that come next.
func (t *templateBuilder) literal() hclsyntax.Expression {
	n := slices.IndexFunc(t.rest, func(p piece) bool { return !p.isText() })
	if n < 0 {
		n = len(t.rest)
	}
	text, at := t.rest[0].text, span{t.rest[0].at.start, t.rest[n-1].at.end}
	if n > 1 {
		var joined strings.Builder
		joined.Grow(at.end - at.start)
		for _, p := range t.rest[:n] {
			joined.WriteString(p.text)
		}
		text = joined.String()
	}
	t.rest = t.rest[n:]
	return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: t.place(at)}
}

// closer takes the directive that must come next.
func (t *templateBuilder) closer(keyword string) hcl.Range {
	if len(t.rest) == 0 || t.rest[0].keyword != keyword {
		t.giveUp()
		return hcl.Range{}
	}
	at := t.place(t.rest[0].at)
	t.rest = t.rest[1:]
	return at
}
