//go:build tools

package e2e

import (
	"encoding/base64"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	record       = flag.Bool("record", false, "rewrite the recorded answers of OpenTofu")
	consoleSeed  = flag.Uint64("console-seed", 1, "the seed of the expressions that are compared with the console")
	consoleCount = flag.Int("console-count", 8000, "how many expressions to compare with the console")
	consoleTool  = flag.String("console-tool", "tofu", "the program whose console answers")
)

func consoleDir(t *testing.T) string {
	t.Helper()
	return filepath.Join(checkout(t), "analyzer", "internal", "eval", "testdata", "console")
}

// askConsole returns a line for each expression: itself, a tab, and the answer.
func askConsole(t *testing.T, exprs []string) []string {
	t.Helper()
	w := newWorkspace(t, nil)
	if err := os.CopyFS(w.dir, os.DirFS(consoleDir(t))); err != nil {
		t.Fatal(err)
	}
	// From a pipe, the console prints only its last answer, so one value holds them all.
	var questions strings.Builder
	for _, expr := range exprs {
		questions.WriteString("base64encode(try(jsonencode([" + expr + "]), jsonencode(\"error\"))),\n")
	}
	w.write(files{"main.tf": "locals {\n answers = [\n" + questions.String() + "]\n}\n"})
	w.stdin = "local.answers\n"
	printed := strings.Split(strings.TrimSpace(w.must(*consoleTool, "console")), "\n")
	if len(printed) != len(exprs)+2 {
		t.Fatalf("the console prints %d lines for %d expressions", len(printed), len(exprs))
	}
	var lines []string
	for i, expr := range exprs {
		// Some versions answer "(known after apply)" where an argument is null.
		if answer, err := base64.StdEncoding.DecodeString(strings.Trim(printed[i+1], " \",\r")); err == nil {
			lines = append(lines, expr+"\t"+string(answer)+"\n")
		}
	}
	if len(lines) < len(exprs)*99/100 {
		t.Fatalf("the console answers only %d of %d expressions", len(lines), len(exprs))
	}
	return lines
}

// The evaluator's own tests compare it with this recording.
func TestRecordedConsoleAnswers(t *testing.T) {
	name := filepath.Join(consoleDir(t), "answers.tsv")
	recorded, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var exprs []string
	for line := range strings.Lines(string(recorded)) {
		expr, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		exprs = append(exprs, expr)
	}
	fresh := askConsole(t, exprs)
	if *record {
		if err := os.WriteFile(name, []byte(strings.Join(fresh, "")), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range fresh {
		if !strings.Contains(string(recorded), line) {
			t.Errorf("OpenTofu now answers %s", line)
		}
	}
}

// The evaluator is internal to package analyzer, so a test of its own does the comparing.
func TestGeneratedConsoleAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(*consoleSeed, 0))
	exprs := make([]string, *consoleCount)
	for i := range exprs {
		exprs[i] = generateExpression(random, anyKind(random), 1+random.IntN(3))
	}
	w := newWorkspace(t, files{"answers.tsv": strings.Join(askConsole(t, exprs), "")})
	t.Log(w.must("go", "test", "-C", checkout(t), "./analyzer/internal/eval", "-v", "-count=1",
		"-run=TestAgreesOnGeneratedExpressions", "-answers="+w.path("answers.tsv")))
}
