//go:build tools

package e2e

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "rewrite the recorded answers of OpenTofu")

// The evaluator's own tests compare it with this recording.
func TestRecordedConsoleAnswers(t *testing.T) {
	dir := filepath.Join(checkout(t), "analyzer", "internal", "eval", "testdata", "console")
	w := newWorkspace(t, nil)
	if err := os.CopyFS(w.dir, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	var exprs []string
	config := "output \"answers\" {\nvalue = [\n"
	for line := range strings.Lines(w.read("answers.tsv")) {
		expr, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		exprs = append(exprs, expr)
		config += "jsonencode(try([" + expr + "], \"error\")),\n"
	}
	w.write(files{"main.tf": config + "]\n}\n"})
	w.must("tofu", "apply", "-auto-approve")
	var answers []string
	if err := json.Unmarshal([]byte(w.must("tofu", "output", "-json", "answers")), &answers); err != nil {
		t.Fatal(err)
	}

	var fresh strings.Builder
	for i, expr := range exprs {
		line := expr + "\t" + answers[i] + "\n"
		fresh.WriteString(line)
		if !*record && !strings.Contains(w.read("answers.tsv"), line) {
			t.Errorf("OpenTofu now answers %s", line)
		}
	}
	if *record {
		if err := os.WriteFile(filepath.Join(dir, "answers.tsv"), []byte(fresh.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
