package syntax

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

func seed(f *testing.F, json bool) {
	f.Helper()
	for _, tt := range readable {
		if strings.HasSuffix(tt.name, ".json") == json {
			f.Add([]byte(tt.src))
		}
	}
	for _, tt := range invalid {
		if strings.HasSuffix(tt.name, ".json") == json {
			f.Add([]byte(tt.src))
		}
	}
}

// shape lists the nodes of a tree with their offsets and constants, and fails the
// test if one lies outside the source.
func shape(t *testing.T, top *analyzer.Block, src []byte) string {
	t.Helper()
	var out strings.Builder
	note := func(what any, r hcl.Range) {
		if r.Start.Byte < 0 || r.Start.Byte > r.End.Byte || r.End.Byte > len(src) {
			t.Fatalf("%v lies at %d to %d of %d bytes", what, r.Start.Byte, r.End.Byte, len(src))
		}
		fmt.Fprintln(&out, what, r.Start.Byte, r.End.Byte)
	}
	for _, b := range top.Blocks {
		note(b.Type+fmt.Sprint(b.Labels), b.Range)
		note("header", b.Header)
		out.WriteString(shape(t, b, src))
	}
	for _, a := range top.Attrs {
		note(a.Name, a.SrcRange)
		analyzer.Inspect(a.Expr, func(e hclsyntax.Expression) bool {
			if lit, ok := e.(*hclsyntax.LiteralValueExpr); ok {
				note(lit.Val.GoString(), e.Range())
			} else {
				note(fmt.Sprintf("%T", e), e.Range())
			}
			return true
		})
	}
	return out.String()
}

// FuzzNative holds the scanner and the parsing in chunks to the library's verdict and tree.
func FuzzNative(f *testing.F) {
	seed(f, false)
	f.Add([]byte("a = <<-E\n $${x} $$${y} %%{z} $\n ${~ \"$\" ~}%{for k, v in m~}%\n%{endfor}\n E\r\nb = {for k in x : k => f(k...)...}\nc = a.*.b.0 >= 1.5e+3 && !p::q::r()\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		got, err := new(File).parseNative(source{"a.tf", src})
		if err != nil && (err.Limit || err.Message == loneCR().message || !utf8.Valid(src)) {
			return // stricter on purpose
		}
		parsed, diags := hclsyntax.ParseConfig(src, "a.tf", hcl.InitialPos)
		if diags.HasErrors() != (err != nil) {
			t.Fatalf("got %+v, but the library says %v", err, diags)
		}
		if err == nil {
			want := &analyzer.Block{}
			fill(want, parsed.Body.(*hclsyntax.Body))
			if got, want := shape(t, got, src), shape(t, want, src); got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
		}
	})
}

// FuzzScanner checks that in text which it passes, the scanner sees the comments
// that the lexer sees, and so is in the same mode, and counts enough tokens.
func FuzzScanner(f *testing.F) {
	seed(f, false)
	f.Add([]byte("a = <<E\n$\nE\n#a\nb = <<E\n$x\nE\n#b\nc = \"$${ %\\\" ${\"#\"}\" #c\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		s := scanner{src: src}
		if !s.file() {
			return
		}
		tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
		var want []span
		for _, tok := range tokens {
			if tok.Type == hclsyntax.TokenComment {
				want = append(want, span{tok.Range.Start.Byte, tok.Range.Start.Byte + len(bytes.TrimRight(tok.Bytes, "\r\n"))})
			}
		}
		if fmt.Sprint(s.comments) != fmt.Sprint(want) || len(tokens) > 2*s.tokens+1 {
			t.Fatalf("got comments %v in %d tokens, want %v in %d", s.comments, s.tokens, want, len(tokens))
		}
	})
}

func checkFile(t *testing.T, f *File) {
	t.Helper()
	f.Comments()
	shape(t, &analyzer.Block{Attrs: f.Attrs, Blocks: f.Blocks}, f.Src)
	if f.Err != nil && (f.Err.Message == "" || f.Err.Hint == "" || !f.Err.Range.CanSliceBytes(f.Src)) {
		t.Fatalf("incomplete error %+v", f.Err)
	}
}

// FuzzLegacy covers all that follows a failed native parse. Escaping the foreign
// sequences of a modern file must make it valid.
func FuzzLegacy(f *testing.F) {
	seed(f, false)
	f.Fuzz(func(t *testing.T, src []byte) {
		checkFile(t, ParseValues("a.tfvars", src))
		file := Parse("a.tf", src)
		checkFile(t, file)
		if file.Legacy || len(file.Foreign) == 0 {
			return
		}
		var escaped []byte
		done := 0
		for _, at := range file.Foreign {
			escaped, done = append(escaped, src[done:at.Start.Byte+1]...), at.Start.Byte
		}
		escaped = append(escaped, src[done:]...)
		if _, diags := hclsyntax.ParseConfig(escaped, "", hcl.InitialPos); diags.HasErrors() {
			t.Fatalf("%q: %v", escaped, diags)
		}
	})
}

func FuzzJSON(f *testing.F) {
	seed(f, true)
	f.Fuzz(func(t *testing.T, src []byte) {
		checkFile(t, Parse("a.tf.json", src))
		checkFile(t, ParseValues("a.tfvars.json", src))
	})
}
