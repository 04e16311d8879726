package syntax

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
)

// However a JSON string is escaped, the code in it reads as it does in native syntax.
func TestCodeInJSONStrings(t *testing.T) {
	const code = `f("é😀\n", {k = a.*.b[0], "l" = c[*].d["e"]})[g < 1 ? "${h}/i" : [for j in k : j]]`
	parts := func(f *File) (all []string) {
		if f.Err != nil {
			t.Fatal(f.Err.Message)
		}
		analyzer.Inspect(f.Blocks[0].Attrs[0].Expr, func(e hclsyntax.Expression) bool {
			all = append(all, f.Code(e.Range()))
			return true
		})
		return all
	}
	want := parts(Parse("a.tf", []byte(`locals { a = "\n\"${`+code+`}\t" }`)))
	plain, _ := json.Marshal("\n\"${" + code + "}\t")
	ascii := strings.NewReplacer("é", `\u00e9`, "😀", `\ud83d\uDE00`, "/", `\/`).Replace(string(plain))
	for _, text := range []string{string(plain), ascii} {
		if got := parts(Parse("a.tf.json", []byte(`{"locals": {"a": `+text+`}}`))); !slices.Equal(got, want) {
			t.Errorf("%s has the parts\n%q, want\n%q", text, got, want)
		}
	}
}
