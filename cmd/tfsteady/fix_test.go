package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

type fixFinding struct {
	Rule, Address, File string
	Fix                 *struct{ Edits []struct{ File string } }
}

func findings(t *testing.T, dir string, args ...string) []fixFinding {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "tfsteady", append(args, "--format=json", "--fail-on=never")...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.Output()
	var report struct{ Findings []fixFinding }
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	if err != nil {
		t.Fatalf("tfsteady %v: %v", args, err)
	}
	return report.Findings
}

func contents(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A file that no longer parses would show as a new invalid-file finding.
func TestFixOnEveryCaseAddsNothingAndIsStable(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../testdata/cases")); err != nil {
		t.Fatal(err)
	}
	original := contents(t, dir)
	unfixable, edited := map[fixFinding]int{}, map[string]bool{}
	for _, f := range findings(t, dir) {
		if f.Fix == nil {
			unfixable[f]++
			continue
		}
		for _, edit := range f.Fix.Edits {
			edited[edit.File] = true
		}
	}
	if len(edited) == 0 {
		t.Fatal("no case has a safe fix")
	}

	for _, f := range findings(t, dir, "--fix") {
		if unfixable[f]--; unfixable[f] < 0 {
			t.Errorf("after --fix: %+v", f)
		}
	}
	once := contents(t, dir)
	for name, content := range once {
		if changed := !bytes.Equal(content, original[name]); changed != edited[name] {
			t.Errorf("%s: changed = %v, but has a fix = %v", name, changed, edited[name])
		}
	}
	findings(t, dir, "--fix")
	if !maps.EqualFunc(once, contents(t, dir), bytes.Equal) {
		t.Error("a second --fix changed files")
	}
}
