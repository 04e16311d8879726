//go:build tools

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"errors"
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
	// From a pipe, the console prints only its last answer, so one question holds them all.
	w.stdin = "base64encode(jsonencode([\n"
	for line := range strings.Lines(w.read("answers.tsv")) {
		expr, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		exprs = append(exprs, expr)
		w.stdin += "jsonencode(try([" + expr + "], \"error\")),\n"
	}
	w.stdin += "]))\n"
	printed, err := base64.StdEncoding.DecodeString(strings.Trim(w.must("tofu", "console"), "\"\r\n"))
	var answers []string
	if err = errors.Join(err, json.Unmarshal(printed, &answers)); err != nil {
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
