package syntax

import (
	"bytes"
	"cmp"
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A reading is what a JSON string stands for.
type reading int

const (
	asTemplate reading = iota
	asLiteral
	asExpression
)

func (r *jsonReader) value(v jsonValue, how reading) hclsyntax.Expression {
	at, open := v.in(r.name), span{v.start, v.start + 1}.in(r.name)
	switch v.kind {
	case '"':
		return r.stringValue(v.span, how)
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: open}
		for _, element := range v.items {
			tuple.Exprs = append(tuple.Exprs, r.value(element, how))
		}
		return tuple
	case '{':
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: open}
		for _, member := range v.items {
			inner := how
			if r.isComment(member) { // the object may be a provider's nested block
				inner = asLiteral
			}
			object.Items = append(object.Items, item(r.stringValue(member.key, inner), r.value(member, inner)))
		}
		return object
	case 't', 'f':
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(v.kind == 't'), SrcRange: at}
	case 'n':
		return &hclsyntax.LiteralValueExpr{Val: cty.NullVal(cty.DynamicPseudoType), SrcRange: at}
	default:
		return &hclsyntax.LiteralValueExpr{Val: cty.MustParseNumberVal(string(r.src[v.start:v.end])), SrcRange: at}
	}
}

func (r *jsonReader) stringValue(at span, how reading) hclsyntax.Expression {
	text, whole := r.text(at), at.in(r.name)
	if r.err != nil || how == asLiteral || (how == asTemplate && !strings.Contains(text, "${") && !strings.Contains(text, "%{")) {
		return stringLiteral(text, whole)
	}
	in, scan, parse := source{r.name, []byte(text)}, (*scanner).template, source.template
	if how == asExpression {
		scan, parse = (*scanner).expression, source.expression
	}
	if f := r.budget.spend(in.src, scan); f != nil {
		f.span = at
		r.err = f.in(r.name, 0)
		return unknown(whole)
	}
	places := placesIn(r.src, at)
	var (
		expr hclsyntax.Expression
		err  *Error
	)
	// To have the library word an error takes far longer than to mend the text.
	if how == asExpression || !nameAndColon.Match(in.src[bytes.IndexAny(in.src, "$%"):]) {
		expr, err = parse(in, at.start+1)
	}
	if err != nil && how == asExpression {
		return stringLiteral(text, whole) // as with the "*" of 0.11's ignore_changes
	}
	if expr == nil {
		expr, err = r.mended(in, at, places)
	}
	if err != nil {
		err.Range = places.of(err.Range)
		r.err = cmp.Or(r.err, err)
		return unknown(whole)
	}
	if places != nil {
		places.move(expr)
		r.file.noteEscapedCode(expr, at)
	}
	if how == asTemplate {
		changeRanges(reflect.ValueOf(expr).Elem(), func(hcl.Range) hcl.Range { return whole }) // with its quotes
	}
	return expr
}

func (r *jsonReader) mended(in source, at span, places jsonPlaces) (hclsyntax.Expression, *Error) {
	in, foreign := in.mask(at.start+1, (*scanner).template)
	expr, err := in.template(at.start + 1)
	if err != nil {
		return nil, err
	}
	analyzer.Inspect(expr, unmask)
	for _, sequence := range foreign {
		r.file.Foreign = append(r.file.Foreign, places.of(sequence))
	}
	return expr, nil
}
