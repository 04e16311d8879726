package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// Each line of answers.tsv is an expression, a tab, and what OpenTofu prints for
// try([EXPRESSION], "error") as JSON. The tests in e2e keep that true.
func TestAgreesWithOpenTofu(t *testing.T) {
	dir, err := filepath.Abs("testdata/console")
	if err != nil {
		t.Fatal(err)
	}
	recorded, err := os.ReadFile(filepath.Join(dir, "answers.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	root := eval.NewRoot(scope.NewFrames(load(t, dir), nil, nil)[0])
	for line := range strings.Lines(string(recorded)) {
		expr, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		v := root.Value(parse(t, "try(["+expr+`], "error")`)).Value
		got, err := ctyjson.SimpleJSONValue{Value: v.Cty()}.MarshalJSON()
		if err != nil || string(got) != want {
			t.Errorf("%s = %s %v, want %s", expr, got, v.Causes(), want)
		}
	}
	for _, name := range funcs.Names() {
		dropped := name == "list" || name == "map" // only 0.11 has them
		if !dropped && !strings.Contains(string(recorded), name+"(") {
			t.Errorf("no answer is recorded for %s", name)
		}
	}
}
