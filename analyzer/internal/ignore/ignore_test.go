package ignore

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"# tfsteady:ignore a":                    "a",
		"//tfsteady:ignore a,b  why, and more":   "a b",
		"#\ttfsteady:ignore a , b, c because":    "a b c",
		"/* tfsteady:ignore a*/":                 "a",
		"/**\n * tfsteady:ignore a\n * why\n */": "a",
		"## tfsteady:ignore-file a: the reason":  "file a",
		"# tfsteady:ignore":                      "",
		"# tfsteady:ignored a":                   "none",
		"# see tfsteady:ignore a":                "none",
	} {
		got := "none"
		if c := parse(text); c != nil && c.WholeFile {
			got = "file " + strings.Join(c.Rules, " ")
		} else if c != nil {
			got = strings.Join(c.Rules, " ")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// In these sources IGNORE stands for a comment. It must cover each HIT and no MISS.
func coverage() []string {
	return []string{
		"IGNORE\n\n# words\nb {\n  a = HIT\n}\nc { a = MISS }\n",
		"b { IGNORE\n  a = HIT\n}\nc { a = MISS }\n",
		"b {\n  x = MISS\n  IGNORE\n  a = [\n    HIT,\n  ]\n  y = MISS\n}\n",
		"IGNORE\nIGNORE\nb {\n  IGNORE\n  a = HIT\n  y = HIT\n}\nc { a = MISS }\n",
		"b {\n  a = HIT IGNORE\n  y = MISS\n}\n",
		"b {\n  a = 1\n  IGNORE\n}\nc { a = MISS }\n",
		"a = {\n  IGNORE\n  k = [\n    HIT\n  ]\n  l = MISS\n}\n",
		"b {\n  IGNORE\n  dynamic \"d\" {\n    for_each = HIT\n    content {\n      a = HIT\n    }\n  }\n  y = MISS\n}\n",
		"a = <<EOT\nIGNORE\n${MISS}\nEOT\n",
		"a = <<-EOT\n  x\n  IGNORE\n  ${MISS}\n  EOT\n",
		"a = \"${MISS} IGNORE\"\n",
		"/*\nIGNORE\n*/\nb { a = MISS }\n",
		"a = { \"arn/*\" = x[\"/*\"], u = \"http://${y}/*\" }\nIGNORE\nb = HIT\n",
		"b \"/*\" {\n}\nIGNORE\nb = HIT\n",
		"a = \"${#list[@]} ${x//a/b}\"\nIGNORE\nb = HIT\n",
		"b \"x\" {\n  m = {\n    a.b = \"/*\"\n  }\n  \"quoted\" = \"0.11\"\n  IGNORE\n  a = \"${HIT}\"\n  y = \"${MISS}\"\n}\n",
	}
}

func at(offset int) hcl.Range { return hcl.Range{Filename: "main.tf", Start: hcl.Pos{Byte: offset}} }

func TestCoverage(t *testing.T) {
	for _, plain := range coverage() {
		plain = strings.ReplaceAll(plain, "IGNORE", "# tfsteady:ignore r")
		for _, src := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
			file := syntax.Parse("main.tf", []byte(src))
			if file.Err != nil {
				t.Fatalf("%q: %s", src, file.Err.Message)
			}
			set := Read(file, nil)
			for i := range src {
				hit, miss := strings.HasPrefix(src[i:], "HIT"), strings.HasPrefix(src[i:], "MISS")
				hidden := set.Hide("r", i)
				if (hit || miss) && hidden != hit {
					t.Errorf("%q: at offset %d hidden = %v", src, i, hidden)
				}
			}
		}
	}
}

func TestInsertKeepsIndentationAndLineEndings(t *testing.T) {
	src := "locals {\r\n\ta = 1\r\n}\r\n"
	e, _ := Insert([]byte(src), at(strings.Index(src, "a =")), "r")
	got, _ := edit.Splice([]byte(src), []analyzer.Edit{e})
	if want := "locals {\r\n\t# tfsteady:ignore r\r\n\ta = 1\r\n}\r\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, ok := InsertForFile([]byte("{}"), "main.tf.json", "r"); ok {
		t.Error("a comment was offered for a JSON file")
	}
}

func FuzzComments(f *testing.F) {
	for _, src := range coverage() {
		f.Add([]byte(strings.ReplaceAll(src, "IGNORE", "# tfsteady:ignore a, b why")))
	}
	f.Add([]byte("/* tfsteady:ignore-file a"))
	f.Fuzz(func(t *testing.T, src []byte) {
		end := 0
		for _, c := range Read(syntax.Parse("main.tf", src), nil).Comments {
			if c.Range.Start.Byte < end || c.Range.End.Byte > len(src) || !Present(c.Range.SliceBytes(src)) {
				t.Errorf("comment at %v after offset %d", c.Range, end)
			}
			if c.covered.start > c.covered.end || c.covered.end > len(src)+1 {
				t.Errorf("comment covers %v of %d bytes", c.covered, len(src))
			}
			if slices.ContainsFunc(c.Rules, func(name string) bool { return name == "" || strings.ContainsAny(name, " ,\n") }) {
				t.Errorf("rules = %q", c.Rules)
			}
			end = c.Range.End.Byte
		}
	})
}
