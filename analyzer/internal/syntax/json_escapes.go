package syntax

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// Code returns the text of a range as native syntax spells it: code inside a JSON
// string loses its escapes.
func (f *File) Code(r hcl.Range) string {
	var text strings.Builder
	at, end := r.Start.Byte, min(r.End.Byte, len(f.Src))
	first := sort.Search(len(f.escapedCode), func(i int) bool { return f.escapedCode[i].end > at })
	for _, code := range f.escapedCode[first:] {
		from, to := max(code.start, at), min(code.end, end)
		if from >= to {
			break
		}
		text.Write(f.Src[at:from])
		text.WriteString(unquote(slices.Concat([]byte(`"`), f.Src[from:to], []byte(`"`))))
		at = to
	}
	text.Write(f.Src[min(at, end):end])
	return text.String()
}

// noteEscapedCode records where the code lies in the expression of a string with escapes.
func (f *File) noteEscapedCode(expr hclsyntax.Expression, quoted span) {
	at := quoted.start + 1
	if t, ok := expr.(*hclsyntax.TemplateExpr); ok {
		for _, part := range t.Parts {
			if text, ok := part.(*hclsyntax.LiteralValueExpr); ok && text.SrcRange.Start.Byte >= at {
				f.addEscapedCode(span{at, text.SrcRange.Start.Byte})
				at = text.SrcRange.End.Byte
			}
		}
	}
	f.addEscapedCode(span{at, quoted.end - 1})
}

func (f *File) addEscapedCode(code span) {
	if code.start < code.end {
		f.escapedCode = append(f.escapedCode, code)
	}
}

// jsonPlaces holds the offset in the file of each byte of a decoded string, and of
// its end. It is empty if decoding moved nothing.
type jsonPlaces []int32

var surrogatePair = regexp.MustCompile(`^\\u[dD][89abAB]..\\u[dD][c-fC-F]`)

func placesIn(src []byte, quoted span) (places jsonPlaces) {
	if raw := src[quoted.start:quoted.end]; bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return nil
	}
	for i := quoted.start + 1; i < quoted.end; { // the closing quote is the end
		r, size := utf8.DecodeRune(src[i:])
		if r == '\\' {
			r, size = jsonEscape(src[i:])
		}
		for range utf8.RuneLen(r) {
			places = append(places, int32(i))
		}
		i += size
	}
	return places
}

// jsonEscape returns the size of the valid escape that starts text, and a character
// as long as the one that it stands for.
func jsonEscape(text []byte) (r rune, size int) {
	const short, long = len(`\n`), len(`\u0000`)
	switch {
	case text[1] != 'u':
		return ' ', short
	case text[2]|0x20 == 'd' && surrogatePair.Match(text):
		return utf8.MaxRune, 2 * long
	}
	if n, _ := strconv.ParseUint(string(text[short:long]), 16, 16); utf8.ValidRune(rune(n)) {
		return rune(n), long
	}
	return utf8.RuneError, long
}

// of returns the place of a range of the decoded text, which was parsed as if it
// started where the string's content does.
func (p jsonPlaces) of(r hcl.Range) hcl.Range {
	if len(p) > 0 {
		for _, pos := range []*hcl.Pos{&r.Start, &r.End} {
			pos.Byte = int(p[max(0, min(pos.Byte-int(p[0]), len(p)-1))])
		}
	}
	return r
}

// move puts every range of an expression in its place.
func (p jsonPlaces) move(expr hclsyntax.Expression) {
	analyzer.Inspect(expr, func(e hclsyntax.Expression) bool {
		changeRanges(reflect.ValueOf(e).Elem(), p.of)
		key, isKey := e.(*hclsyntax.ObjectConsKeyExpr)
		if isKey {
			p.move(key.Wrapped) // Inspect would not enter a name
		}
		return !isKey
	})
}

// changeRanges changes every range that a node holds itself. Doing it by field
// type covers all kinds of node, present and future.
func changeRanges(node reflect.Value, change func(hcl.Range) hcl.Range) {
	for _, value := range node.Fields() {
		if !value.CanSet() {
			continue
		}
		switch field := value.Addr().Interface().(type) {
		case *hcl.Range:
			*field = change(*field)
		case *hcl.Traversal:
			for j, step := range *field {
				moved := reflect.New(reflect.TypeOf(step)).Elem()
				moved.Set(reflect.ValueOf(step))
				changeRanges(moved, change)
				(*field)[j], _ = reflect.TypeAssert[hcl.Traverser](moved)
			}
		}
	}
}
