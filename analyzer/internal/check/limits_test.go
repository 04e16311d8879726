package check_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/cli"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// In these files, NEW is nothing at the base and a first element afterwards.
const (
	names   = `[NEW"a", "b"]`
	counted = "resource \"terraform_data\" \"x\" {\n  count = length(local.l)\n  triggers_replace = local.l[count.index]\n}\n"
)

func locals(body string) string { return "locals {\n" + body + "\n}\n" }

func TestNothingPassesPastALimit(t *testing.T) {
	padding := "\n" + strings.Repeat(" ", vfs.MaxFileSize)
	var calls strings.Builder
	for i := range scope.MaxFrames {
		fmt.Fprintf(&calls, "module \"m%d\" {\n  source = \"./empty\"\n}\n", i)
	}
	for name, files := range map[string]map[string]string{
		"instances": {"main.tf": counted + locals("l = [NEW"+strings.Repeat(`"a",`, eval.MaxInstances+1)+"]")},
		"nesting":   {"main.tf": counted + locals("l = "+strings.Repeat("(", 2000)+names+strings.Repeat(")", 2000))},
		"file":      {"main.tf": counted + locals("l = "+names), "large.tf": padding},
		"data file": {"main.tf": counted + locals(`l = jsondecode(file("l.json"))`), "l.json": names + padding},
		"var file":  {"main.tf": counted + locals("l = var.l") + `variable "l" {}`, "terraform.tfvars": "l = " + names + padding},
		"calls": {
			"main.tf":       calls.String() + "module \"z\" {\n  source = \"./z\"\n}\n",
			"empty/main.tf": "", "z/main.tf": counted + locals("l = "+names),
		},
	} {
		t.Run(name, func(t *testing.T) {
			if code, out := compare(t, files); code != 2 || !strings.Contains(out, "limit") || !strings.Contains(out, "not checked") {
				t.Errorf("exit %d:\n%.2000s", code, out)
			}
		})
	}
}

func TestWhatUsersBringIsBelowTheLimits(t *testing.T) {
	environments := map[string]string{
		"main.tf":     counted + locals("l = var.l[0] == \"last\" ? concat("+names+", var.l) : []") + `variable "l" {}`,
		"zone.tfvars": `l = ["last"]`,
	}
	for i := range 60 {
		environments[fmt.Sprintf("env%d.tfvars", i)] = `l = ["other"]`
	}
	script := strings.Repeat("  echo \"$HOME\" $$ and the rest of a long line\r\n", 8000)
	for name, files := range map[string]map[string]string{
		"var files": environments,
		"heredoc":   {"main.tf": counted + locals("l = "+names+"\nscript = <<-E\r\n"+script+"E\r")},
	} {
		t.Run(name, func(t *testing.T) {
			if code, out := compare(t, files); code != 1 || !strings.Contains(out, "instance-shift") {
				t.Errorf("exit %d:\n%.2000s", code, out)
			}
		})
	}
}

// compare commits the files, inserts the new element, and runs --base.
func compare(t *testing.T, files map[string]string) (code int, output string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	write := func(element string) {
		for name, text := range files {
			err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(strings.ReplaceAll(text, "NEW", element)), 0o600))
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	write("")
	for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -q -m deployed"} {
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	write(`"new", `)
	var out bytes.Buffer
	code = cli.Run(t.Context(), cli.Streams{Stdout: &out, Stderr: &out}, nil, []string{"--base", "HEAD"})
	return code, out.String()
}
