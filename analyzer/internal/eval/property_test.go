package eval_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

var operands = []string{
	`null`, `0`, `1`, `-1`, `1.5`, `true`, `false`, `""`, `"a"`, `"1"`, `"%s"`, `[]`, `["b", "a"]`, `[1, null]`, `[["a"], []]`,
	`{}`, `{a = "x"}`, `{a = ["x"], b = null}`, `toset(["a"])`, `tolist(["a"])`, `tomap({a = 1})`, `var.v`, `var.v`, `[var.v]`, `{a = var.v}`,
}

func randomExpr(r *rand.Rand, names []string, depth int) string {
	if depth == 0 {
		return operands[r.IntN(len(operands))]
	}
	inner := func() string { return randomExpr(r, names, r.IntN(depth)) }
	forms := []string{
		"(@ ? @ : @)", "(@)[@]", "(@)[*]", "(@ == @)", "(@ && @)", "(@ * @)", `"${@}-"`, "try(@, @)", "can(@)",
		"[for k, v in (@) : v if @]", "{for k, v in (@) : k => @}", "F(@)", "F(@)", "F(@)", "F(@, @)", "F(@, @)", "F(@, @)", "F(@, @, @)", "F((@)...)",
	}
	parts := strings.Split(strings.Replace(forms[r.IntN(len(forms))], "F", names[r.IntN(len(names))], 1), "@")
	for i := range len(parts) - 1 {
		parts[i] += inner()
	}
	return strings.Join(parts, "")
}

// Whatever is known while a variable is not must hold for any value that it takes, and
// a result must never give away a secret. No operand may cause a panic.
func TestPartialAnswersHold(t *testing.T) {
	root := func(declaration string) *scope.Frame {
		return frames(t, files{"main.tf": "variable \"v\" {\n" + declaration + "\n}"})[0]
	}
	open, secret := root(""), root("sensitive = true\ndefault = { hunter2 = [\"hunter2\"] }")
	var given []*scope.Frame
	for _, operand := range operands {
		if !strings.ContainsAny(operand, "(.") {
			given = append(given, root("default = "+operand))
		}
	}
	random, compared := rand.New(rand.NewPCG(3, 4)), 0
	names := strings.Fields(strings.NewReplacer(" nonsensitive ", " ", " issensitive ", " ").Replace(strings.Join(funcs.Names(), " ")))
	for range 20_000 {
		text := randomExpr(random, names, 3)
		expr := parse(t, text)
		evaluate := func(top *scope.Frame) *value.Value {
			v := eval.NewRoot(top).Value(expr).Value
			if strings.Contains(fmt.Sprint(v, v.Causes()), "hunter2") || strings.Contains(fmt.Sprint(v.Causes()), "what the evaluator can do") {
				t.Errorf("%s = %s %v", text, v, v.Causes())
			}
			v.Public()
			return v
		}
		evaluate(secret)
		partial, full := evaluate(open), evaluate(given[random.IntN(len(given))])
		if partial.Failed() && full.Known() {
			t.Errorf("%s is an error that try would catch, but may be %s", text, full)
		}
		if partial.Known() && full.Known() && strings.Contains(text, "var.v") {
			var ids value.Identifier
			if compared++; ids.ID(partial) != ids.ID(full) {
				t.Errorf("%s is %s, but also %s", text, partial, full)
			}
		}
	}
	if compared < 200 {
		t.Errorf("only %d expressions were compared", compared)
	}
}
