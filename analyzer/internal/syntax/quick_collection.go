package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// collection reads a tuple, an object or a for expression after its opening bracket.
func (r *quickReader) collection(opener byte) hclsyntax.Expression {
	open := r.last()
	defer r.join()()
	switch {
	case r.acceptKeyword("for"):
		return r.loop(open, opener == '{')
	case opener == '{':
		r.joined = false
		return r.object(open)
	}
	e := &hclsyntax.TupleConsExpr{Exprs: r.list(']'), OpenRange: open}
	r.expect("]")
	e.SrcRange = r.from(open)
	return e
}

func (r *quickReader) object(open hcl.Range) hclsyntax.Expression {
	e := &hclsyntax.ObjectConsExpr{OpenRange: open}
	for r.nextLine() != '}' {
		key := &hclsyntax.ObjectConsKeyExpr{ForceNonLiteral: r.at("(")}
		key.Wrapped = r.expression()
		if !r.accept("=") {
			r.expect(":")
		}
		e.Items = append(e.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: r.expression()})
		if !r.accept(",") && !r.accept("\n") {
			break
		}
	}
	r.expect("}")
	e.SrcRange = r.from(open)
	return e
}

// loop reads a for expression after its keyword. A keyed one makes an object.
func (r *quickReader) loop(open hcl.Range, keyed bool) hclsyntax.Expression {
	e := r.loopHead(open)
	r.expect(":")
	closer := "]"
	e.ValExpr = r.expression()
	if keyed {
		r.expect("=>")
		e.KeyExpr, e.ValExpr = e.ValExpr, r.expression()
		e.Group, closer = r.accept("..."), "}"
	}
	if r.acceptKeyword("if") {
		e.CondExpr = r.expression()
	}
	r.expect(closer)
	e.SrcRange, e.CloseRange = r.from(open), r.last()
	return e
}

// loopHead reads the symbols and the collection of a for expression or directive.
func (r *quickReader) loopHead(open hcl.Range) *hclsyntax.ForExpr {
	e := &hclsyntax.ForExpr{OpenRange: open}
	e.ValVar, _ = r.identifier()
	if r.accept(",") {
		e.KeyVar = e.ValVar
		e.ValVar, _ = r.identifier()
	}
	if !r.acceptKeyword("in") {
		r.giveUp()
	}
	e.CollExpr = r.expression()
	return e
}
