package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// outline prints a file's tree, each expression as its references and its value if constant.
func outline(f *File) string {
	if f.Err != nil {
		return "error: " + f.Err.Message
	}
	return outlineBody(f, &analyzer.Block{Attrs: f.Attrs, Blocks: f.Blocks})
}

func outlineBody(f *File, b *analyzer.Block) string {
	var parts []string
	for _, a := range b.Attrs {
		parts = append(parts, a.Name+"="+outlineExpr(f, a.Expr))
	}
	for _, n := range b.Blocks {
		head := strings.Join(append([]string{n.Type}, n.Labels...), ".")
		if n.Repeat != nil {
			head += fmt.Sprintf("(%s in %s)", n.Iterator, outlineExpr(f, n.Repeat))
		}
		if (n.Parent == nil) != (b.Type == "") || n.Parent != nil && n.Parent != b {
			head += "!wrong parent"
		}
		parts = append(parts, head+"{"+outlineBody(f, n)+"}")
	}
	return strings.Join(parts, " ")
}

func outlineExpr(f *File, expr hclsyntax.Expression) string {
	var refs []string
	for _, ref := range expr.Variables() {
		refs = append(refs, string(ref.SourceRange().SliceBytes(f.Src)))
	}
	switch value, _ := expr.Value(nil); {
	case len(refs) > 0:
		return "<" + strings.Join(refs, ",") + ">"
	case !value.IsWhollyKnown():
		return "?"
	default:
		return strings.NewReplacer("cty.", "", "StringVal", "", "NumberIntVal", "", "map[string]cty.Value", "", "[]cty.Value", "", "Val", "").Replace(value.GoString())
	}
}

var readable = []struct {
	name, src, want string
	legacy          bool
	foreign         []string
}{
	{name: "a.tf", src: "\ufeff# caf\xe9\r\nb \"x\" y {\r\n\tz = \"é${v.w}\" // c\r\n\ta = 1\r\n}", want: `b.x.y{z=<v.w> a=(1)}`},
	{name: "a.tf", src: "# a stray\r carriage return\na = 1\n", want: `a=(1)`},
	{
		name: "a.tf", src: "r {\n dynamic \"d\" {\n for_each = v.l\n iterator = i\n content {\n a = i.value\n n {}\n }\n }\n dynamic \"e\" {}\n}\n",
		want: `r{d(i in <v.l>){a=<i.value> n{}} dynamic.e{}}`,
	},
	{name: "a.tf", src: "variable \"m\" {\n default {\n a = 1\n }\n}\n", want: `variable.m{default=Object({"a":(1)})}`},
	{name: "a.tfvars", src: "m {\n a = 1\n}\nb = 2\n", want: `m=Object({"a":(1)}) b=(2)`},

	// Foreign sequences.
	{
		name: "a.tf", src: "l {\n a = \"${aws:username}/${AWS::Region}\"\n b = \"${f##*/} ${v.w} ${#a[@]}\"\n}\nm {\n c = \"%{http_code}\"\n}\n",
		want:    `l{a=("${aws:username}/${AWS::Region}") b=<v.w>} m{c=("%{http_code}")}`,
		foreign: []string{"${aws:username}", "${AWS::Region}", "${f##*/}", "${#a[@]}", "%{http_code}"},
	},
	{
		name: "a.tf", src: "l {\n a = <<-E\n  ${D:-${var.d}} ${p/*/x} ${{ x }}\n  %{if v.c}${f//a/b}%{endif} %{\n  E\n b = \"${f(\"${@}\")}\"\n}\n",
		want:    `l{a=<var.d,v.c> b=?}`,
		foreign: []string{"${D:-${var.d}}", "${p/*/x}", "${{ x }}", "${f//a/b}", "%{", "${@}"},
	},
	{name: "a.tf", src: `l { a = "%{if(x, \"y\", z)}V" }`, want: `l{a=("%{if(x, \"y\", z)}V")}`, foreign: []string{`%{if(x, \"y\", z)}`}},

	// 0.11.
	{
		name: "a.tf", legacy: true, src: "\ufeff# \xe9\r\nr \"t\" \"n\" {\r\n tags { \"a:b\" = \"${v.x}\" c.d = 010 }\r\n s = <<E\r\nx\r\n${v.y}\r\nE\r\n e = \"${v.z}\"\r\n}\r\n",
		want: `r.t.n{s=<v.y> e=<v.z> tags{a:b=<v.x> c.d=(8)}}`,
	},
	{
		name: "a.tf", legacy: true, src: "r {\n a = 1, a = 0x10\n p = { x = 1 }\n p = { x = 2 }\n m = { k = [\"${v.w}\"] }\n}\n",
		want: `r{a=(16) m=<v.w> p{x=(1)} p{x=(2)}}`,
	},
	{name: "a.tf", legacy: true, src: "r {\n a = \"${aws_eip.1st.id} ${a.b.*.c.0.1}\"\n b = \"\\x41\"\n}\n", want: `r{a=? b=?}`},
	{name: "a.tf", legacy: true, src: "r { a = \"%{x}\" b = \"${aws:userid}\" }", want: `r{a=("%{x}") b=("${aws:userid}")}`, foreign: []string{"%{x}", "${aws:userid}"}},
	{name: "a.tf", legacy: true, src: "r {\n a = \"${f(\"\n${v.w}\n\")}\"\n b = <<EOF\ntextEOF\n c = 1\n}\n", want: `r{a=? b=? c=(1)}`},
	{name: "a.tf", legacy: true, src: `r { a = "${f(\"x\", v.w, \"y\")}" b = "${\"z\"}" }`, want: `r{a=<v.w> b=("z")}`},
	{name: "a.tfvars", legacy: true, src: `{"a": 1}`, want: `a=(1)`},
	{name: "a.tfvars", legacy: true, src: "\"a\" = \"${b}\"\n", want: `a=("${b}")`},

	// JSON.
	{
		name: "a.tf.json",
		src: `{"//": "${no", "resource": {"t": {"//": 1, "n": {"a": "x${v.a}", "b": "\n${v.b}", "depends_on": ["t.m"], "route": [{"c": true}],
			"lifecycle": {"ignore_changes": ["tags[0]"]}, "provisioner": [{"p": {"when": "destroy", "connection": {}}}],
			"outer": {"dynamic": {"d": {"for_each": "${v.l}", "iterator": "i", "content": {"e": "${i.key}"}}}}}}}}`,
		want: `resource.t.n{a=<v.a> b=<v.b> depends_on=<t.m> route=Tuple({Object({"c":True})}) ` +
			`lifecycle{ignore_changes=<tags[0]>} provisioner.p{when=<destroy> connection{}} outer{d(i in <v.l>){e=<i.key>}}}`,
	},
	{
		name: "a.tf.json",
		src: `{"variable": {"v": {"type": "list(string)", "default": ["${a:b}"]}}, "moved": [{"from": "t.a", "to": "t.b"}],
			"terraform": {"required_providers": {"aws": {"version": "${x}"}}}, "locals": {"dynamic": "${aws:username}", "n": -1e2}}`,
		want: `variable.v{type=<string> default=Tuple({("${a:b}")})} moved{from=<t.a> to=<t.b>} ` +
			`terraform{required_providers{aws=Object({"version":("${x}")})}} locals{dynamic=("${aws:username}") n=(-100)}`,
		foreign: []string{"${aws:username}"},
	},
	{name: "a.tfvars.json", src: `{"resource": "${a}"}`, want: `resource=("${a}")`},
}

func parseNamed(name, src string) *File {
	if strings.Contains(name, ".tfvars") {
		return ParseValues(name, []byte(src))
	}
	return Parse(name, []byte(src))
}

func TestParse(t *testing.T) {
	for _, tt := range readable {
		f := parseNamed(tt.name, tt.src)
		var foreign []string
		for _, at := range f.Foreign {
			foreign = append(foreign, string(at.SliceBytes(f.Src)))
		}
		if got := outline(f); got != tt.want || f.Legacy != tt.legacy || fmt.Sprint(foreign) != fmt.Sprint(tt.foreign) {
			t.Errorf("%s\n got %s, legacy %v, foreign %q\nwant %s, legacy %v, foreign %q", tt.src, got, f.Legacy, foreign, tt.want, tt.legacy, tt.foreign)
		}
	}
}

var invalid = []struct{ name, src, want, at string }{
	{"a.tf", "\xff\xfea\x00", "UTF-16", ""},
	{"a.tf", "a\x00 \x00=\x00", "UTF-16", ""},
	{"a.tf", "b {\r}\r", "lone carriage returns", "\r"},
	{"a.tf", "# c\rb {\r}\r", "lone carriage returns", "\r"},
	{"a.tf", "b {\n a = <<E\nx\ry\nE\n}\n", "lone carriage returns", "\r"},
	{"a.tf", "b {\n a = “x”\n}\n", "curly quotes", "“"},
	{"a.tf", "b {\n a = \"x”\n}\n", "curly quotes", "”"},
	{"a.tf", "b {\n a\u00a0= 1\n}\n", "U+00A0", "\u00a0"},
	{"a.tf", "# c\n\ufeffb {}\n", "byte order mark", "\ufeff"},
	{"a.tf", "#" + strings.Repeat(" ", chunkBytes) + "\n\ufeffb {}\n", "byte order mark", "\ufeff"},
	{"a.tf", "b {\n a = \"caf\xe9\"\n}\n", "not valid UTF-8", "\xe9"},
	{"a.tf", "b {\n<<<<<<< HEAD\n a = 1\n=======\n}\n", "merge-conflict markers", "<<<<<<< HEAD"},
	{"a.tf", "b {\n a = [\n=======\n]\n}\n", "merge-conflict markers", "======="},
	{"a.tf", "../shared/a.tf", "symbolic link", "../shared/a.tf"},
	{"a.tf", "b {}\n/* c", "never closed", "/*"},
	{"a.tfvars", "a = x(1)\nb = \"${aws:username}\"\n", "holds a ${ that is no HCL", "${aws:username}"},
	{"a.tf", "b {\n a = <<E  \nx\nE\n}\n", "trailing spaces", "  "},
	{"a.tfvars", "a = <<E\nx\nE", "no newline after it", "E"},
	{"a.tf.json", "\ufeff{}", "starts with a byte order mark", "\ufeff"},
	{"a.tf.json", "", "empty", ""},
	{"a.tf.json", `{"a": 1,}`, "invalid JSON", "}"},
	{"a.tf.json", `{"a": “b”}`, "curly quotes", "“"},
	{"a.tf.json", `{"resource": {"t": 1}}`, "object is needed", "1"},
	{"a.tf.json", `{"locals": {"a": 1, "a": 2}}`, "set twice", `"a"`},
	{"a.tf.json", `{"locals": {"a": "\n${var.a +}"}}`, "invalid expression", "}"},

	// Slips that neither the 0.11 parser nor the search for foreign sequences may hide.
	{"a.tf", "b {\n a = \"${var.a +}\"\n}\n", "invalid expression", "}"},
	{"a.tf", "b {\n a = \"${var.a.}\"\n}\n", "invalid attribute name", "}"},
	{"a.tf", "b {\n a = \"${lookup(m, 1}\"\n}\n", "missing argument separator", "}"},
	{"a.tf", "b {\n a = \"${}\"\n}\n", "invalid expression", "}"},
	{"a.tf", "b {\n a = \"${aws:userid}\"\n c = (\n}\n", "invalid expression", "}"},
	{"a.tf", "b {\n a = v.w\n c = \"%{if v.x}%{endfi}\"\n}\n", "invalid template control keyword", "endfi"},
	{"a.tf", "b {\n a =\n}\n", "invalid expression", "\n"},
	{"a.tf", "b {\n a = 1\n", "unclosed configuration block", "{"},
	{"a.tf", "b {}\nc =", "missing expression", ""},
	{"a.tf", "b {\n a = v.w\n a = 1\n}\n", `"a" is set twice`, "a"},
	{"a.tf", "a = v.w\n" + strings.Repeat("b {}\n", chunkBytes) + "a = 1\n", `"a" is set twice`, "a"},
}

func TestErrorsNameTheirCause(t *testing.T) {
	for _, tt := range invalid {
		f := parseNamed(tt.name, tt.src)
		if f.Err == nil {
			t.Errorf("%q parses as %s", tt.src, outline(f))
		} else if at := string(f.Err.Range.SliceBytes(f.Src)); !strings.Contains(f.Err.Message, tt.want) || at != tt.at || f.Err.Hint == "" {
			t.Errorf("%q: got %q at %q, hint %q; want %q at %q", tt.src, f.Err.Message, at, f.Err.Hint, tt.want, tt.at)
		}
	}
}

func TestSettleDialect(t *testing.T) {
	const oneLine, twice = "b { a = 1, c = 2 }\n", "b {\n a = 1\n a = 2\n}\n"
	for _, tt := range []struct {
		src, sibling       string
		old, current, keep bool
	}{
		{src: oneLine, keep: true},
		{src: oneLine, current: true},
		{src: oneLine, sibling: "b {\n a = [var.x]\n}\n"},
		{src: twice},
		{src: twice, old: true, keep: true},
		{src: twice, sibling: "b {\n a = \"${var.x}\"\n c = -1\n}\n", keep: true},
	} {
		first := parseNamed("a.tf", tt.src)
		files := []*File{first, parseNamed("b.tf", tt.sibling)}
		SettleDialect(files, nil, tt.old, tt.current)
		if kept := files[0].Err == nil; kept != tt.keep || files[0].Unsettled() != first || first.Err != nil {
			t.Errorf("%+v: got %s", tt, outline(files[0]))
		}
	}
}

func TestComments(t *testing.T) {
	for src, want := range map[string]string{
		"# a\r\nb { // b\n c = \"# no ${1 /* c */}\"\n d = <<E\n# no\nE\n}": "# a|// b|/* c */",
		"b {\n c = \"${f##*/}\" # a\n}\n":                                   "# a",
		"b { c = 1 d = 2 } # a\r\n/* b\r\n*/":                               "# a|/* b\r\n*/",
	} {
		var got []string
		for _, at := range parseNamed("a.tf", src).CommentsIn(0, len(src)) {
			got = append(got, src[at.Start.Byte:at.End.Byte])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}
