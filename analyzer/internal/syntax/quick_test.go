package syntax

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
)

// ordinary holds each construct that the quick reader must read by itself.
var ordinary = []string{
	"b {\n a = \"x\" # c\n c=d.e-f.g\r\n n \"l\" m {\n\tt = true\n }\n e = \"\"\n u = true.x\n for = null\n}\nc { a = 1 }\nd {}",
	"a = !b || c && d == -e != f <= 1.5e+3 + g * (h - i) / j % 2 > k ? l : m ? n : o >= p /* c */ < q\n",
	"a = [b.*.c.0, d[*].e[0][f].g, h.*, i[\"j\"], k()[l], m(n, o...), (p).q,\n r(\n s, // c\n ),\n]\n",
	"a = {\n b = c, \"d\" : e\n (f) = {}\n g = []\n}\n",
	"a = [for b in c : d if e]\nf = {\n for g, h in i :\n j => k... if l\n}\n",
	"a = \"${b}\"\nc = \"é\\n\\\"${d}$e 5% $$ %%a $${f} %%{g}${ \"${h}\" }\"\n",
	"a = <<E\n b ${c} \"\\\n\nE\nd = <<-E\n    e\n\n  ${f}\n\t\t\tg\n  E\nh = <<E\nE\n",
	"a = <<E\r\n b ${c} $d $$ \r\n\r\nE\r\nd = <<-E\r\n    e\r\n\r\n  ${f}\r\n \r\n  E\r\n",
	"a = \"b \\n${~ c ~} \\td%{ if e } %{~ else ~} f%{ endif }%{for g in h}%{endfor}\"\ni = provider::j::k(core::l(1), 23)\n",
	"a = <<-E\n  %{ for b, c in d ~}\n    $e ${b} \n\n  %{~ if c }f%{ endif ~}\n\n  %{~ endfor }\n  ${<<-F\n   g\n  F\n}\n  E\n",
	"a = <<-E\n    b $\n    %{ if c }\n    d\n    %{ else }\n    %{ endif }\n  E\ne = <<E\nf\n\n%{~ if g ~}\n\né%{ endif }\nE\n",
}

func TestQuickReaderReadsOrdinarySyntax(t *testing.T) {
	for _, src := range ordinary {
		if quick := (quickReader{name: "a.tf", src: src}); !quick.items(&analyzer.Block{}) {
			t.Errorf("%q: gave up", src)
		}
		checkNative(t, []byte(src))
	}
}

var mutants = flag.Int("mutants", 5000, "how many mutants of ordinary syntax to compare with the library")

// Random bytes rarely make a text that is nearly valid. A token put into, or taken
// out of, a valid one does.
func TestQuickReaderAgreesOnMutants(t *testing.T) {
	tokens := strings.Split("a|0|1.5|1e3|.0|.a|.*|[*]|[0]|.|...|*|-|!|/|?|:|::|=|==|=>|<|<<|,|(|)|[|]|{|}|\"|\\|$|%|${|$${|%{|~|~}|::|%{if a}|%{else}|%{endif}|${~a~}|"+
		"for |in |if |null|true| |\t|\n|\r\n|#|//|/*|*/|/**/|/*\n*/|<<E\n|<<-E\n|\nE\n|\n E\n|é|\u0301|\u00a0|\ufeff|\x00", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range *mutants {
		src := ordinary[random.IntN(len(ordinary))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(src) + 1)
			end := min(at+random.IntN(2)*random.IntN(4), len(src))
			src = src[:at] + strings.Repeat(tokens[random.IntN(len(tokens))], min(random.IntN(6), 1)) + src[end:]
		}
		checkNative(t, []byte(src))
	}
}

func TestQuickReaderAgreesOnBareTemplates(t *testing.T) {
	pieces := strings.Split(`a| |é|$|%|$${|%%{|{|}|${a}|${ f(1, "x${b.*.c}") }|${a ? b[0] : { c = d }}|${|${~|%{ if a }|${a:b}|#|~|"|\|`+
		"${~a}|${a~}|%{ else }|%{~ endif ~}|%{if a} %{endif}|%{for a in b~} \n %{~endfor}|\n|\r\n|\r|\t|\u00a0|\ufeff", "|")
	random, read := rand.New(rand.NewPCG(3, 4)), 0
	for range *mutants {
		src := ""
		for range random.IntN(6) {
			src += pieces[random.IntN(len(pieces))]
		}
		if checkQuick(t, src, (*scanner).template, (*quickReader).bare, hclsyntax.ParseTemplate) {
			read++
		}
	}
	if read < *mutants/10 {
		t.Errorf("only %d were read", read)
	}
}

// checkQuick reports whether the quick reader takes a text that lies at some offset, and
// holds it to the library's tree if so.
func checkQuick(t *testing.T, src string, scan func(*scanner) bool, read func(*quickReader) hclsyntax.Expression, parse parseFunc) bool {
	t.Helper()
	const base = 7
	if !scan(&scanner{src: []byte(src)}) {
		return false
	}
	got := (&quickReader{name: "a", src: src, base: base}).whole(read)
	if got == nil {
		return false
	}
	want, diags := parse([]byte(src), "a", hcl.Pos{Line: 1, Column: 1, Byte: base})
	if diags.HasErrors() {
		t.Fatalf("%q is read, and the library says: %v", src, diags)
	}
	analyzer.Inspect(want, dropCoreNamespace)
	if diff := treeDiff(reflect.ValueOf(want), reflect.ValueOf(got)); diff != "" {
		t.Fatalf("%q: %s", src, diff)
	}
	return true
}

// treeDiff names the first field in which two trees differ, other than in lines
// and columns, or returns "".
func treeDiff(want, got reflect.Value) string {
	if !want.IsValid() || !got.IsValid() || want.Type() != got.Type() {
		return unless(!want.IsValid() && !got.IsValid(), want, got)
	}
	switch w := want.Interface().(type) {
	case hcl.Pos:
		return unless(w.Byte == int(got.FieldByName("Byte").Int()), want, got)
	case cty.Value:
		g, _ := reflect.TypeAssert[cty.Value](got)
		return unless(w.RawEquals(g), want, got)
	case *hclsyntax.Operation, string, bool:
		return unless(want.Equal(got), want, got)
	}
	switch kind := want.Kind(); {
	case kind == reflect.Struct:
		return fieldsDiff(want, got)
	case kind != reflect.Slice:
		return treeDiff(want.Elem(), got.Elem())
	case want.Len() != got.Len():
		return unless(false, want, got)
	}
	for i := range want.Len() {
		if diff := treeDiff(want.Index(i), got.Index(i)); diff != "" {
			return fmt.Sprintf("[%d]%s", i, diff)
		}
	}
	return ""
}

func fieldsDiff(want, got reflect.Value) string {
	for i := range want.NumField() {
		if field := want.Type().Field(i); field.IsExported() && field.Name != "Parent" {
			if diff := treeDiff(want.Field(i), got.Field(i)); diff != "" {
				return "." + field.Name + diff
			}
		}
	}
	return ""
}

func unless(same bool, want, got reflect.Value) string {
	if same {
		return ""
	}
	return fmt.Sprintf(" is %#v, want %#v", got, want)
}
