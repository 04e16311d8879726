package migrate_test

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
	"github.com/tfsteady/tfsteady/internal/migratetest"
	"github.com/tfsteady/tfsteady/rules"
)

// A hint is the rewrite of migrate, printed: wherever both have one, it is the same.
func TestHintsAgreeWithMigrate(t *testing.T) {
	dir, err := filepath.Abs("../../../testdata/migrate")
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, c := range migratetest.Load(t, dir) {
		if code, _ := c.Outcome("base"); code != 0 || c.Get("only") != "" || strings.Contains(c.Get("args"), "--key") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			p := &project{t: t, dir: t.TempDir()}
			p.write(c.Deployed)
			p.write(c.Edit)
			for _, f := range findings(p.dir, c.Get("var-file")) {
				for _, line := range keyLines(f) {
					compared++
					if !strings.Contains(squeeze(c.Want), "+"+line) {
						t.Errorf("%s: migrate does not write %s:\n%s", f.Address, line, c.Want)
					}
				}
			}
		})
	}
	if compared < 80 {
		t.Errorf("only %d lines were compared", compared)
	}
}

// Only migrate sees whether callers pass ids that are unknown until apply.
func TestHintDoesNotKeyByTheIDsOfACaller(t *testing.T) {
	for _, c := range []struct {
		name, fallback, more string
		suggested            bool
	}{
		{"subnet_ids", "[]", "", false},
		{"subnet_ids", `["a", "b"]`, "", true},
		{"subnet_ids", "[]", `provider "aws" {}`, true},
		{"account_ids", "[]", "", true},
		{"grids", "[]", "", true},
	} {
		p := &project{t: t, dir: t.TempDir()}
		p.write(files{"main.tf": fmt.Sprintf(`variable %[1]q {
  type    = list(string)
  default = %[2]s
}
resource "terraform_data" "x" {
  count            = length(var.%[1]s)
  triggers_replace = var.%[1]s[count.index]
}
%[3]s
`, c.name, c.fallback, c.more)})
		found := findings(p.dir, "")
		if len(found) != 1 {
			t.Fatalf("%v: got %d findings, want 1", c, len(found))
		}
		if f := found[0]; (f.Suggestion != nil) != c.suggested || strings.Contains(f.Hint, "only after apply") == c.suggested {
			t.Errorf("%v: suggestion %v, with the hint:\n%s", c, f.Suggestion, f.Hint)
		}
	}
}

// findings checks a root and its child.
func findings(dir, varFile string) []engine.Finding {
	dir = vfs.Resolve(vfs.Disk{}, vfs.Name(dir))
	opts := engine.Options{Loader: &scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{dir}}}, Rules: rules.All()}
	if varFile != "" {
		opts.Inputs = func(string) []scope.Input {
			return []scope.Input{{File: opts.Loader.LoadValues(path.Join(dir, varFile)).ValueFiles[0]}}
		}
	}
	dirs := []string{dir}
	if _, err := (vfs.Disk{}).Stat(dir + "/child"); err == nil {
		dirs = append(dirs, dir+"/child")
	}
	return engine.Check(context.Background(), opts, dirs).Findings
}

// keyLines returns the new lines of a suggestion that start a for_each or make a key.
func keyLines(f engine.Finding) []string {
	if f.Suggestion == nil {
		return nil
	}
	var lines []string
	for _, e := range f.Suggestion.Edits {
		for line := range strings.Lines(e.Text) {
			if strings.Contains(line, "for_each") || (strings.Contains(line, "=>") && !strings.Contains(line, "_slots")) {
				lines = append(lines, squeeze(line))
			}
		}
	}
	return lines
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
