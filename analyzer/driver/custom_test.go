package driver_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const self = "github.com/tfsteady/tfsteady"

// TestCustomRulesPage builds, tests and runs the page's example as a module of its
// own, where the compiler keeps it from the internal packages.
func TestCustomRulesPage(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	// Our own requirements stand in for go mod tidy, which would use the network.
	files := map[string]string{
		"go.mod": strings.Replace(read("go.mod"), self, "example.com/tflocal", 1),
		"go.sum": read("go.sum"),
	}
	for _, fence := range regexp.MustCompile("(?s)```\\w+ file=(\\S+)\n(.*?)```").FindAllStringSubmatch(read("docs/custom-rules.md"), -1) {
		files[fence[1]] = fence[2]
	}
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(wantExit int, program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off"), &stderr
		out, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != wantExit {
			t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
		}
		return string(out)
	}

	run(0, "go", "mod", "edit", "-require", self+"@v0.0.0", "-replace", self+"="+root)
	if out := run(0, "go", "test", "-v"); !strings.Contains(out, "--- PASS: TestPetName") {
		t.Errorf("the example's test did not run:\n%s", out)
	}
	program := filepath.Join(dir, "tflocal.exe")
	run(0, "go", "build", "-buildvcs=false", "-o", program)
	if got := run(1, program, "--format", "compact", "testdata/pet"); got != files["output"] {
		t.Errorf("got\n%swant\n%s", got, files["output"])
	}
	if got := run(0, program, "rules"); !strings.Contains(got, "pet-name") || !strings.Contains(got, "count-over-keys") {
		t.Errorf("the list lacks the custom or a built-in rule:\n%s", got)
	}
}
