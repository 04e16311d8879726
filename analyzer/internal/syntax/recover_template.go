package syntax

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A mender lets the scanner go on past template sequences that are no HCL. The
// parser names only the first of a file, often on the wrong line, so each sequence
// is parsed alone and, if that fails, read again as text.
type mender struct {
	// typos makes it go on past mistyped HCL as well.
	typos bool
	// found lists the sequences met so far, each before those inside it.
	found   []sequence
	retried int
}

type sequence struct {
	span
	keyword string
	// expr is nil for a sequence that was taken for text. Otherwise it lacks the
	// sequences inside it, and its ranges mean nothing.
	expr hclsyntax.Expression
	// inner is the number of sequences inside it.
	inner int
}

// The bytes that stand in for the $ and % of a foreign sequence.
const (
	maskedDollar  = "\x01"
	maskedPercent = "\x02"
)

// maxForeignLength bounds the search for the brace that ends a foreign sequence.
const maxForeignLength = 500

// mask returns the source with its foreign sequences made plain text, and where
// they are if the source lies at the offset base.
func (in source) mask(base int, scan func(*scanner) bool) (source, []hcl.Range) {
	if !bytes.Contains(in.src, []byte("${")) && !bytes.Contains(in.src, []byte("%{")) {
		return in, nil
	}
	s := scanner{src: in.src, quick: true, mender: &mender{}}
	scan(&s)
	var foreign []hcl.Range
	src := bytes.Clone(in.src)
	for _, seq := range s.mender.found {
		if seq.expr != nil || seq.end == 0 {
			continue
		}
		foreign = append(foreign, seq.shift(base).in(in.name))
		src[seq.start] = maskedDollar[0]
		if in.src[seq.start] == '%' {
			src[seq.start] = maskedPercent[0]
		}
	}
	return source{in.name, src}, foreign
}

var unmasker = strings.NewReplacer(maskedDollar+"{", "${", maskedPercent+"{", "%{")

// unmask is a visitor that restores the text of the masked sequences.
func unmask(expr hclsyntax.Expression) bool {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		analyzer.Inspect(key.Wrapped, unmask) // it would not enter one that is all text
		return false
	}
	if lit, ok := expr.(*hclsyntax.LiteralValueExpr); ok && lit.Val.Type() == cty.String {
		lit.Val = cty.StringVal(unmasker.Replace(lit.Val.AsString()))
	}
	return true
}

func (s *scanner) charge(bytes int) {
	if s.mender != nil {
		s.mender.retried += bytes
	}
}

// mend stands in for [scanner.sequence].
func (s *scanner) mend(at int) (keyword string, ok bool) {
	m := s.mender
	before, comments, index := s.measures, len(s.comments), len(m.found)
	m.found = append(m.found, sequence{})
	text, closed := Extent(s.src[at:])
	// What a shell's ${f##*/} or ${f//a/b} starts is a comment in HCL, so it may
	// parse by swallowing text up to some later brace.
	if !closed || !startsComment.Match(text) {
		keyword, ok = s.sequence(at)
		if ok {
			inner := m.found[index+1:]
			if expr := parseSequence(without(s.src[:s.i], at, inner), keyword); expr != nil {
				m.found[index] = sequence{span{at, s.i}, keyword, expr, len(inner)}
				return keyword, true
			}
		}
	}
	s.charge(s.i - at)
	switch {
	case m.retried > maxRetryBytes:
		return "", s.stop(at, tooManyRetries())
	case s.fault != nil && s.fault.limit && (!closed || s.fault.start < at+len(text)):
		return "", false
	case !m.typos && meantAsHCL(text):
		return "", s.stop(at, fault{})
	}
	s.measures, s.comments, s.fault, s.i = before, s.comments[:comments], nil, at+len("${")
	m.found = append(m.found[:index], sequence{span: span{at, at + len(text)}})
	return "", true
}

// without returns src from an offset on, with a letter in place of each inner
// sequence, so that no text is parsed twice.
func without(src []byte, from int, inner []sequence) []byte {
	var out []byte
	for i := 0; i < len(inner); i += 1 + inner[i].inner {
		out = append(append(out, src[from:inner[i].start]...), '_')
		from = inner[i].end
		if inner[i].expr == nil {
			from = inner[i].start + 1
		}
	}
	return append(out, src[from:]...)
}

// parseSequence parses one sequence that the scanner has passed, with the
// directives that it needs around it. It returns nil for a syntax error.
func parseSequence(text []byte, keyword string) hclsyntax.Expression {
	var before, after string
	switch keyword {
	case "":
		if nameAndColon.Match(text) {
			return nil
		}
	case "if":
		after = "%{endif}"
	case "for":
		after = "%{endfor}"
	case "else":
		before, after = "%{if true}", "%{endif}"
	case "endif":
		before = "%{if true}"
	case "endfor":
		before = "%{for x in []}"
	}
	whole := before + string(text) + after
	if expr := (&quickReader{src: whole}).whole((*quickReader).bare); expr != nil {
		return expr
	}
	expr, diags := hclsyntax.ParseTemplate([]byte(whole), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return expr
}

// Extent returns the sequence that text starts with as a reader that only pairs
// braces sees it. If it is not closed on its line, that is just its opener.
func Extent(text []byte) (sequence []byte, closed bool) {
	depth := 0
	for i, c := range text[:min(len(text), maxForeignLength)] {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return text[:i+1], true
			}
		case '\n':
			return text[:len("${")], false
		}
	}
	return text[:len("${")], false
}

var (
	// No expression starts as ${aws:username} and ${DIR:-/srv} do.
	nameAndColon  = regexp.MustCompile(`^\$\{\w+:[^:]`)
	startsComment = regexp.MustCompile(`^\$\{[#!]?\w*(\[[^]]*\])?(#|//|/\*)`)
	// A strip marker, a keyword or a near miss of one, but not a log format's if(a, b, c).
	mistypedDirective = regexp.MustCompile(`^%\{(~|\s*(if|for|each|foreach|else|elif|els?e?if|end|fi|endi?f?|endfi|end_?if|end_?for|end_?for_?each|endfro)([\s~]|\([^,]*$|\}$))|~\}$`)
	// Nothing, a Terraform reference, a call, or a path or number that only 0.11 reads.
	mistypedExpression = regexp.MustCompile(`^\$\{(\s*\}?$|~|0x[[:xdigit:]]+\}|[\s(\[!"]*((var|local|module|data|each|count|path|self|terraform)\.|[a-z][a-z0-9_]*\(|for\s|` +
		`[a-z0-9]+_\w+\.[\w-]+[.\[]|provider::)|\s*[a-z][\w-]*(\.[\w*-]*)+\s*\}$)|[\s(,\[](var|local)\.\w`)
)

// meantAsHCL reports whether a sequence that does not parse looks like a slip in
// Terraform code, rather than like text for another reader.
func meantAsHCL(sequence []byte) bool {
	if sequence[0] == '%' {
		return mistypedDirective.Match(sequence)
	}
	// In ${DIR:-${var.dir}} only the inner one is Terraform's, and ${{ }} is a workflow's.
	if inner := bytes.Index(sequence[1:], []byte("${")); inner > 1 {
		sequence = sequence[:inner+1]
	}
	return !bytes.HasPrefix(sequence, []byte("${{")) && mistypedExpression.Match(sequence)
}
