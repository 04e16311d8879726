package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../.."

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// output runs the command, which TestMain has put on PATH, in the checkout.
func output(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "tfsteady", args...)
	cmd.Dir = checkout
	out, err := cmd.Output()
	if len(out) == 0 {
		t.Fatalf("tfsteady %s printed nothing: %v", args, err)
	}
	return string(out)
}

func TestReadmeShowsRealOutput(t *testing.T) {
	sample := regexp.MustCompile("(?s)\\$ go run ./cmd/tfsteady (\\S+)\n(.*?)```").FindStringSubmatch(readPage(t, checkout+"/README.md"))
	if sample == nil {
		t.Fatal("the README shows no run")
	}
	if got := output(t, sample[1]); got != sample[2] {
		t.Errorf("the README shows\n%s\nbut the command prints\n%s", sample[2], got)
	}
}

func TestReadmeShowsARealChange(t *testing.T) {
	sample := regexp.MustCompile("(?s)\\$ tfsteady --base main\n(.*?)```").FindStringSubmatch(readPage(t, checkout+"/README.md"))
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(checkout+"/examples/shop")); err != nil || sample == nil {
		t.Fatalf("the README shows no change, or %v", err)
	}
	var out []byte
	for _, line := range []string{
		"git init -q -b main", "git add -A", "git -c user.name=t -c user.email=t@example.com commit -q -m deployed",
		"git apply tidy-names.patch", "tfsteady --base main",
	} {
		words := strings.Fields(line)
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		out, _ = cmd.Output() // a step that fails shows in the last one's output
	}
	if string(out) != sample[1] {
		t.Errorf("the README shows\n%s\nbut the command prints\n%s", sample[1], out)
	}
}

func TestReadmeListsEveryRule(t *testing.T) {
	readme := readPage(t, checkout+"/README.md")
	for line := range strings.Lines(output(t, "rules")) {
		if name := strings.Fields(line)[0]; !strings.Contains(readme, "| [`"+name+"`](") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(checkout + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`)
	for _, page := range append(pages, checkout+"/README.md") {
		for _, m := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
