package syntax

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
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

// checkRanges fails the test if a node of a tree lies outside the source.
func checkRanges(t *testing.T, top *analyzer.Block, src []byte) {
	t.Helper()
	check := func(what any, ranges ...hcl.Range) {
		for _, r := range ranges {
			if r.Start.Byte < 0 || r.Start.Byte > r.End.Byte || r.End.Byte > len(src) {
				t.Fatalf("%v lies at %d to %d of %d bytes", what, r.Start.Byte, r.End.Byte, len(src))
			}
		}
	}
	for _, b := range top.Blocks {
		check(b.Type, b.Range, b.Header)
		checkRanges(t, b, src)
	}
	for _, a := range top.Attrs {
		check(a.Name, a.SrcRange, a.NameRange, a.EqualsRange)
		for _, ref := range a.Expr.Variables() {
			for _, step := range ref {
				check(step, step.SourceRange())
			}
		}
		analyzer.Inspect(a.Expr, func(e hclsyntax.Expression) bool {
			check(e, e.Range())
			return true
		})
	}
}

// FuzzNative holds the scanner, the chunks and the quick reader to the library's verdict and tree.
func FuzzNative(f *testing.F) {
	seed(f, false)
	f.Add([]byte("a = <<-E\n $${x} $$${y} %%{z} $\n ${~ \"$\" ~}%{for k, v in m~}%\n%{endfor}\n E\r\nb = {for k in x : k => f(k...)...}\nc = a.*.b.0 >= 1.5e+3 && !p::q::r()\n"))
	f.Add([]byte("b {\n a = \"x\" # c\n c=d.e-f.g\r\n n \"l\" {\n\tt = true\n }\n o = {\n p = q\n }\n for = null\n e = \"\"\n u = true.x\n}\n"))
	f.Add([]byte("b {\n a = x\n a = f()\n}\nc { a = 1\n d = e\n}\n"))
	f.Add([]byte("a = b.0.0\n"))
	f.Add([]byte("a = b[ c] <<<E\nE\n"))
	f.Add([]byte("a = <<<<E\n<<E\nb = <<E\nE\n"))
	for _, src := range ordinary {
		f.Add([]byte(src))
	}
	f.Fuzz(checkNative)
}

func checkNative(t *testing.T, src []byte) {
	t.Helper()
	_, value, _ := bytes.Cut(src, []byte("="))
	checkQuick(t, string(value), (*scanner).expression, (*quickReader).expression, hclsyntax.ParseExpression)
	checkQuick(t, string(src), (*scanner).template, (*quickReader).bare, hclsyntax.ParseTemplate)
	got, err := new(File).parseNative(source{"a.tf", src})
	if err != nil && (err.Limit || err.Message == loneCR().message || !utf8.Valid(src)) {
		return // stricter on purpose
	}
	parsed, diags := hclsyntax.ParseConfig(src, "a.tf", hcl.InitialPos)
	if diags.HasErrors() != (err != nil) {
		t.Fatalf("%q: got %+v, but the library says %v", src, err, diags)
	}
	if err == nil {
		want := &analyzer.Block{}
		body, _ := parsed.Body.(*hclsyntax.Body)
		fill(want, body)
		if diff := treeDiff(reflect.ValueOf(want), reflect.ValueOf(got)); diff != "" {
			t.Fatalf("%q: the tree differs from the library's: %s", src, diff)
		}
	}
}

// FuzzScanner checks that in text which it passes, the scanner sees the comments
// that the lexer sees, and so is in the same mode, and counts enough tokens.
func FuzzScanner(f *testing.F) {
	seed(f, false)
	f.Add([]byte("a = <<E\n$\nE\n#a\nb = <<E\n$x\nE\n#b\nc = \"$${ %\\\" ${\"#\"}\" #c\n"))
	f.Fuzz(checkScanner)
}

func checkScanner(t *testing.T, src []byte) {
	t.Helper()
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
		t.Fatalf("%q: got comments %v in %d tokens, want %v in %d", src, s.comments, s.tokens, want, len(tokens))
	}
}

func checkFile(t *testing.T, f *File) {
	t.Helper()
	for _, at := range f.CommentsIn(0, len(f.Src)) {
		if !at.CanSliceBytes(f.Src) {
			t.Fatalf("the comment at %v lies outside the file", at)
		}
	}
	checkRanges(t, &analyzer.Block{Attrs: f.Attrs, Blocks: f.Blocks}, f.Src)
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
		file := Parse("a.tf.json", src)
		checkFile(t, file)
		if code := file.Code(span{0, len(src)}.in("")); len(code) > 3*len(src) || !bytes.ContainsRune(src, '\\') && utf8.Valid(src) && code != string(src) {
			t.Fatalf("%q reads as %q", src, code)
		}
		checkFile(t, ParseValues("a.tfvars.json", src))
	})
}

// FuzzTemplate holds the scan of one sequence at a time to the library's verdict
// on the whole template, and to the names that it finds free.
func FuzzTemplate(f *testing.F) {
	for _, src := range []string{
		"#!/bin/sh\n${a} $${b} $$${c} ${D:-${e}} ${#f[@]} ${g/*/h} %{x} %%{y} $",
		"%{ for k, v in m ~}\r\n${k}${join(\",\", [for x in v : \"${x}${y}\"])}%{ if c }%{ else }%{ endif }\n%{~ endfor }${k}",
		"${<<E\n${a}\nE\n} ${try(b.c[0], {d = e})} \r${f}",
	} {
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		scan := ScanTemplate("t", src)
		expr, err := ParseTemplate("t", src)
		if scan.Err != nil || err != nil && err.Limit || !utf8.Valid(src) {
			return
		}
		valid, seen := scan.Unbalanced == nil, map[string]bool{}
		for _, seq := range scan.Sequences {
			if text := src[seq.Start:seq.End]; text[1] != '{' {
				t.Fatalf("%q is no sequence", text)
			} else if startsComment.Match(text) {
				return // invalid on purpose
			}
			valid = valid && !seq.Invalid
			for _, ref := range seq.Refs {
				seen[ref.RootName()] = true
			}
		}
		if !valid && err == nil || valid && err != nil && !bytes.Contains(src, []byte("else")) && !bytes.Contains(src, []byte(`"`)) {
			t.Fatalf("the scan gives %+v, but the parser %+v", scan, err)
		}
		if err == nil {
			for _, ref := range expr.Variables() {
				delete(seen, ref.RootName())
			}
			maps.DeleteFunc(seen, func(name string, _ bool) bool { return IsForeignFunction(name) })
			if len(seen) > 0 {
				t.Fatalf("%v are not free", seen)
			}
		}
	})
}

// TestShortTexts tries every short text of the bytes that matter in a template,
// since the lexer's handling of them has corners that fuzzing is slow to find.
func TestShortTexts(t *testing.T) {
	var try func(text string, left int)
	try = func(text string, left int) {
		for _, src := range []string{"a = \"" + text + "\" #\n", "a = <<E\n" + text + "\nE\n#\n"} {
			checkNative(t, []byte(src))
			checkScanner(t, []byte(src))
		}
		for _, c := range "$%{}\"\\\r\nE"[:9*min(left, 1)] {
			try(text+string(c), left-1)
		}
	}
	try("", 4)
}

// TestStripMarkers does the same for what a strip marker or <<- may take away.
func TestStripMarkers(t *testing.T) {
	var try func(text string, left int)
	try = func(text string, left int) {
		for _, src := range []string{"a = \"" + text + "\"\n", "a = <<-E\n " + text + "\n E\n"} {
			checkNative(t, []byte(src))
		}
		for _, next := range []string{" ", "\n", "\r\n", `\n`, "$", "%", "$${", "${~a}", "${a~}"}[:9*min(left, 1)] {
			try(text+next, left-1)
		}
	}
	try("", 4)
}
