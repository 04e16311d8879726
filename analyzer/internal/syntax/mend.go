package syntax

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A mender lets the scanner go on past template sequences that are no HCL. The
// parser names only the first of a file, often on the wrong line, so each sequence
// is parsed alone and, if that fails, read again as text.
type mender struct {
	name string
	// typos makes it go on past mistyped HCL as well.
	typos bool
	// foreign lists the sequences taken for text, and valid the outermost others.
	foreign []span
	valid   []parsedSequence
	retried int
}

type parsedSequence struct {
	span
	keyword string
	expr    hclsyntax.Expression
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
	s := scanner{src: in.src, mender: &mender{name: in.name}}
	scan(&s)
	var ranges []hcl.Range
	for _, at := range s.mender.foreign {
		ranges = append(ranges, at.shift(base).in(in.name))
	}
	return source{in.name, masked(in.src, 0, s.mender.foreign)}, ranges
}

// masked returns text, which lies at the offset base, with the sequences masked.
func masked(text []byte, base int, foreign []span) []byte {
	if len(foreign) > 0 {
		text = bytes.Clone(text)
	}
	for _, at := range foreign {
		if i := at.start - base; text[i] == '$' {
			text[i] = maskedDollar[0]
		} else {
			text[i] = maskedPercent[0]
		}
	}
	return text
}

var unmasker = strings.NewReplacer(maskedDollar+"{", "${", maskedPercent+"{", "%{")

// unmask is a visitor that restores the text of the masked sequences.
func unmask(expr hclsyntax.Expression) bool {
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
	before, comments, foreign, valid := s.measures, len(s.comments), len(m.foreign), len(m.valid)
	text, closed := Extent(s.src[at:])
	// What a shell's ${f##*/} or ${f//a/b} starts is a comment in HCL, so it may
	// parse by swallowing text up to some later brace.
	if m.typos || !closed || !StartsComment(text) {
		if keyword, ok = s.sequence(at); ok {
			expr := parseSequence(source{m.name, masked(s.src[at:s.i], at, m.foreign[foreign:])}, at, keyword)
			if ok = expr != nil; ok {
				if len(m.valid) > valid {
					s.charge(s.i - at) // the sequences inside it were parsed once already
				}
				m.valid = append(m.valid[:valid], parsedSequence{span{at, s.i}, keyword, expr})
				return keyword, m.retried <= maxRetryBytes || s.stop(at, tooManyRetries())
			}
		}
	}
	s.charge(s.i - at)
	switch {
	case m.retried > maxRetryBytes:
		return "", s.stop(at, tooManyRetries())
	case s.fault != nil && s.fault.limit && (!closed || s.fault.start < at+len(text)):
		return "", false
	case !m.typos && MeantAsHCL(text):
		return "", s.stop(at, fault{})
	}
	s.measures, s.comments, s.fault, s.i = before, s.comments[:comments], nil, at+len("${")
	m.foreign, m.valid = append(m.foreign[:foreign], span{at, at + len(text)}), m.valid[:valid]
	return "", true
}

// parseSequence parses one sequence that the scanner has passed, with the
// directives that it needs around it. It returns nil for a syntax error.
func parseSequence(in source, base int, keyword string) hclsyntax.Expression {
	var before, after string
	switch keyword {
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
	text := slices.Concat([]byte(before), in.src, []byte(after))
	expr, diags := hclsyntax.ParseTemplate(text, in.name, hcl.Pos{Byte: base - len(before)})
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
			if depth--; depth == 0 {
				return text[:i+1], true
			}
		case '\n':
			return text[:len("${")], false
		}
	}
	return text[:len("${")], false
}

var (
	startsComment = regexp.MustCompile(`^\$\{[#!]?\w*(\[[^]]*\])?(#|//|/\*)`)
	// A strip marker, a keyword or a near miss of one.
	mistypedDirective = regexp.MustCompile(`^%\{(~|\s*(if|for|each|foreach|else|elif|els?e?if|end|fi|endi?f?|endfi|end_?if|end_?for|end_?for_?each|endfro)([\s(~]|\}$))|~\}$`)
	// Nothing, a Terraform reference, a call, or a path that only 0.11 reads.
	mistypedExpression = regexp.MustCompile(`^\$\{(\s*\}?$|~|[\s(\[!"]*((var|local|module|data|each|count|path|self|terraform)\.|[a-z][a-z0-9_]*\(|for\s|` +
		`[a-z0-9]+_\w+\.[\w-]+[.\[]|provider::)|\s*[a-z][\w-]*(\.[\w*-]*)+\s*\}$)|[\s(,\[](var|local)\.\w`)
)

// StartsComment reports whether a sequence is a shell's expansion, such as ${f#a},
// whose operator opens a comment in HCL.
func StartsComment(sequence []byte) bool { return startsComment.Match(sequence) }

// MeantAsHCL reports whether a sequence that does not parse looks like a slip in
// Terraform code, rather than like text for another reader.
func MeantAsHCL(sequence []byte) bool {
	if sequence[0] == '%' {
		return mistypedDirective.Match(sequence)
	}
	// In ${DIR:-${var.dir}} only the inner one is Terraform's, and ${{ }} is a workflow's.
	if inner := bytes.Index(sequence[1:], []byte("${")); inner > 1 {
		sequence = sequence[:inner+1]
	}
	return !bytes.HasPrefix(sequence, []byte("${{")) && mistypedExpression.Match(sequence)
}
