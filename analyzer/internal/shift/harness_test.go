package shift_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
)

// files maps names to text in which «OLD¦NEW» marks what the change edits. A file
// that is empty on one side does not exist there.
type files = map[string]string

var edits = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)

// enter makes a repository whose HEAD is the old side and whose work tree is the new
// one, and changes into it.
func enter(t *testing.T, content files) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	write(t, content, "$1")
	git(t, "init -q --template=")
	git(t, "add -A")
	git(t, "-c user.name=t -c user.email=t@example.com -c maintenance.auto=false commit -q -m base")
	write(t, content, "$2")
}

func git(t *testing.T, args string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "git", strings.Fields(args)...).CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func write(t *testing.T, content files, side string) {
	t.Helper()
	for name, text := range content {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if text = edits.ReplaceAllString(text, side); text == "" {
			err = os.RemoveAll(name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text+"\n"), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// run leaves out the rules that go by a resource's type, which r is not.
func run(t *testing.T, args ...string) string {
	t.Helper()
	return runAll(t, append([]string{"--only", "instance-shift,missing-move,unchecked-change"}, args...)...)
}

func runAll(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	args = append([]string{"--base", "HEAD"}, args...)
	if code := cli.Run(t.Context(), cli.Streams{Stdout: &stdout, Stderr: &stderr}, nil, args); code > 1 && stdout.Len() == 0 {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	return stdout.String()
}

// summary returns a line for each finding, with its shifts, and for each notice.
func summary(t *testing.T, args ...string) string {
	t.Helper()
	var report struct {
		Findings []struct {
			Rule, Message string
			Shifts, Moves []struct{ From, To string }
		}
		Notices []struct{ Message string }
	}
	if err := json.Unmarshal([]byte(run(t, append(args, "--format", "json")...)), &report); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range report.Findings {
		if f.Rule == "unchecked-change" {
			if !strings.HasSuffix(f.Message, "does not know this resource type") {
				lines = append(lines, "notice: "+f.Message)
			}
			continue
		}
		var shifts []string
		if f.Rule == "missing-move" {
			shifts = []string{"move"}
		}
		for _, s := range append(f.Shifts, f.Moves...) {
			shifts = append(shifts, fmt.Sprint(s.From, ">", s.To))
		}
		lines = append(lines, strings.ReplaceAll(strings.Join(shifts, " "), `"`, "'"))
	}
	for _, n := range report.Notices {
		lines = append(lines, "notice: "+n.Message)
	}
	return strings.Join(lines, "\n")
}

// A scenario gives its summary, in which ... stands for any text on a line.
type scenario struct {
	name  string
	files files
	want  string
}

func check(t *testing.T, scenarios []scenario, args ...string) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			enter(t, s.files)
			pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(s.want), `\.\.\.`, ".*") + "$"
			if got := summary(t, args...); !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("got:\n%s\nwant:\n%s", got, s.want)
			}
		})
	}
}

// block writes a block whose arguments are separated by semicolons.
func block(header, body string) string {
	return header + " {\n  " + strings.ReplaceAll(body, "; ", "\n  ") + "\n}\n"
}

// root returns a module with locals, the resource r.x, and more blocks.
func root(locals, body string, more ...string) files {
	return files{"main.tf": block("locals", locals) + block(`resource "r" "x"`, body) + strings.Join(more, "")}
}

func with(content, more files) files {
	maps.Copy(content, more)
	return content
}
