package eval_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
)

func nest(open, inner, closing string, n int) string {
	return strings.Repeat(open, n) + inner + strings.Repeat(closing, n)
}

// chain makes the locals l0 to lN, each from the one before it (@ in step), and v.
func chain(n int, first, step string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "local.l%d\nl0 = %s\n", n, first)
	for i := range n {
		fmt.Fprintf(&b, "l%d = %s\n", i+1, strings.ReplaceAll(step, "@", fmt.Sprint("local.l", i)))
	}
	return b.String()
}

func items(format string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func TestLimitsGiveUnknownAndNotice(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	data := files{
		"bomb.yaml": bomb, "brackets": strings.Repeat("[", 100_000), "dashes": strings.Repeat("- ", 500_000),
		"digits": strings.Repeat("9", 1_000_000), "self.tpl": `${templatefile("self.tpl", {})}`,
	}
	for name, expr := range map[string]string{
		"huge number":   `"n${tonumber("1e100000000")}"`,
		"tiny number":   `tonumber("1e-1000000") == 0`,
		"parsed number": `tonumber(file("digits"))`,
		"squares":       chain(40, "10", "@ * @"),
		"loops":         nest("[for x in range(1000) : ", "x", "]", 3),
		"conditions":    nest("[for x in [1, 2] : x if [] != ", "[1]", "]", 40),
		"setproduct":    "setproduct(" + strings.Repeat("range(10), ", 8) + ")",
		"format":        `format("%2000000000s", "a")`,
		"indent":        `indent(5000000000, "a\nb")`,
		"replace":       `replace(file("digits"), "9", file("digits"))`,
		"regexall":      `regexall("9*x|9", file("digits"))`,
		"split":         `split("", file("digits"))`,
		"set of maps":   "toset(" + items("{a = %d}", 6000) + ")",
		"double string": chain(40, `"a"`, `"${@}${@}"`),
		"double concat": chain(40, `["a"]`, "concat(@, @)"),
		"double shared": chain(40, `["a"]`, "[@, @]"),
		"deep value":    chain(300, `"a"`, "[@]"),
		"long chain":    chain(eval.MaxDepth+1, `"a"`, "@"),
		"yaml aliases":  `yamldecode(file("bomb.yaml"))`,
		"yaml brackets": `yamldecode(file("brackets"))`,
		"yaml dashes":   `yamldecode(file("dashes"))`,
		"yaml number":   `yamldecode(file("digits"))`,
		"json brackets": `jsondecode(file("brackets"))`,
		"json number":   `jsondecode(file("digits"))`,
		"template loop": `templatefile("self.tpl", {})`,
		"outside":       `file("../outside")`,
	} {
		t.Run(name, func(t *testing.T) {
			data["main.tf"] = "locals {\nv = " + expr + "\n}\n"
			e := eval.New()
			if v := e.Value(frames(t, data)[0], parse(t, `try(local.v, "caught")`)); v.IsWhollyKnown() {
				t.Errorf("the value is a known %s", v.Type().FriendlyName())
			}
			if notices := e.Notices(); len(notices) == 0 || strings.Contains(notices[0].Message, "what the evaluator can do") {
				t.Errorf("notices: %v", notices)
			}
		})
	}
}

func TestLargeButLinear(t *testing.T) {
	for expr, want := range map[string]string{
		"length(toset(" + items(`"s%d"`, 20_000) + "))":                                 "20000",
		"length(distinct(" + items(`"s%d"`, 10_000) + "))":                              "10000",
		"length(true ? " + items(`"s%d"`, 20_000) + " : [])":                            "20000",
		"length(tolist(" + items("{a = %d}", 5000) + "))":                               "5000",
		chain(40, `"a"`, `@ == @ ? "a" : "b"`):                                          `"a"`,
		"length([for a in range(600) : [for b in range(600) : b if a % 30 == b % 30]])": "600",
		chain(1000, `"a"`, "@"):                                                         `"a"`,
	} {
		top := frames(t, files{"main.tf": "locals {\nv = " + expr + "\n}\n"})[0]
		if got := show(eval.New().Value(top, parse(t, "local.v"))); got != want {
			t.Errorf("%.40s = %s, want %s", expr, got, want)
		}
	}
}

func TestEarlierQuestionsChangeNoAnswer(t *testing.T) {
	const n = eval.MaxDepth + 500
	top := frames(t, files{"main.tf": "locals {\nv = " + chain(n, `"a"`, "@") + `
		c0 = [local.c1, 1]
		c1 = length([local.c0])
		c2 = true ? "fine" : local.c0
		c3 = length([local.c1])
	}`})[0]
	questions := []string{"local.c0", "local.c1", "local.c2", "local.c3"}
	for i := 0; i <= n; i += 250 {
		questions = append(questions, fmt.Sprint("local.l", i))
	}
	cold := map[string]string{}
	for _, q := range questions {
		cold[q] = show(eval.New().Value(top, parse(t, q)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		warm := eval.New()
		for _, i := range random.Perm(len(questions)) {
			if q := questions[i]; show(warm.Value(top, parse(t, q))) != cold[q] {
				t.Fatalf("%s is no longer %s", q, cold[q])
			}
		}
	}
}
