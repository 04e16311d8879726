package eval_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

var generated = flag.String("answers", "", "a file like answers.tsv, of expressions that the tests in e2e generate")

// disagreements evaluates the lines of a file. Each is an expression, a tab, and what
// OpenTofu prints for try([EXPRESSION], "error") as JSON.
func disagreements(t *testing.T, answers string) (wrong, unknown []string) {
	t.Helper()
	dir, err := filepath.Abs("testdata/console")
	if err != nil {
		t.Fatal(err)
	}
	top := scope.NewFrames(load(t, dir), nil, nil)[0]
	for line := range strings.Lines(answers) {
		expr, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		v := eval.NewRoot(top).Value(parse(t, "try(["+expr+`], "error")`)).Value
		if !v.Known() && want != `"error"` {
			v = eval.NewRoot(top).Value(parse(t, "["+expr+"]")).Value // other versions may fail
		}
		if !v.Known() {
			unknown = append(unknown, fmt.Sprintf("%s depends on %v, want %s", expr, v.Causes(), want))
			continue
		}
		if got, _ := (ctyjson.SimpleJSONValue{Value: v.Cty()}).MarshalJSON(); string(got) != want {
			wrong = append(wrong, fmt.Sprintf("%s = %s, want %s", expr, got, want))
		}
	}
	return wrong, unknown
}

// The tests in e2e keep the recording true.
func TestAgreesWithOpenTofu(t *testing.T) {
	recorded, err := os.ReadFile("testdata/console/answers.tsv")
	if err != nil {
		t.Fatal(err)
	}
	wrong, unknown := disagreements(t, string(recorded))
	for _, message := range append(wrong, unknown...) {
		t.Error(message)
	}
	for _, name := range funcs.Names() {
		dropped := name == "list" || name == "map" // only 0.11 has them
		if !dropped && !strings.Contains(string(recorded), name+"(") {
			t.Errorf("no answer is recorded for %s", name)
		}
	}
}

// An odd expression may be left unknown, but no answer may be wrong.
func TestAgreesOnGeneratedExpressions(t *testing.T) {
	if *generated == "" {
		t.Skip("the tests in e2e run this one")
	}
	answers, err := os.ReadFile(*generated)
	if err != nil {
		t.Fatal(err)
	}
	wrong, unknown := disagreements(t, string(answers))
	for _, message := range wrong {
		t.Error(message)
	}
	all := strings.Count(string(answers), "\n")
	t.Logf("%d of %d are unknown:\n%s", len(unknown), all, strings.Join(unknown, "\n"))
	if len(unknown)*20 > all {
		t.Error("more than 5% are unknown")
	}
}
