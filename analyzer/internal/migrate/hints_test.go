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

// A default is a sample: a suggestion must be right for other values, or say how it fails.
func TestSuggestionDoesNotRestOnDefaults(t *testing.T) {
	const (
		lists   = "variable \"a\" { default = [\"p\", \"q\"] }\nvariable \"b\" { default = [\"p\", \"q\"] }\n"
		maps    = "variable \"a\" { default = { p = 1, q = 2 } }\nvariable \"b\" { default = { p = 3, q = 4 } }\n"
		objects = "variable \"a\" { type = list(object({ name = string, port = number })) }\n"
		twice   = `a = [{ name = "x", port = 1 }, { name = "x", port = 2 }]`
	)
	block := func(name, input string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n  count = length(var.a)\n  input = %s\n}\n", name, input)
	}
	element := block("x", "var.a[count.index]")
	for name, c := range map[string]struct {
		files     files
		hint      string
		suggested bool
	}{
		"equal lengths": {files{"main.tf": lists + block("x", "var.b[count.index]")}, "in slice(var.b, 0, length(var.a)) :", true},
		"equal keys": {
			files{"main.tf": maps + block("x", "[keys(var.a)[count.index], values(var.b)[count.index]]")}, "values(var.b)[local.a_slots[each.key]]", true,
		},
		"equal orders": {
			files{"main.tf": lists + element + block("y", "[sort(var.a)[count.index], terraform_data.x[count.index].id]")}, "no rewrite is offered", false,
		},
		"second list": {files{"main.tf": lists + block("x", "[var.a[count.index], var.b[count.index]]")}, "var.b is as long as var.a", true},
		"unseen keys": {files{"main.tf": objects + element}, "fails unless the keys are unique and known before apply", true},
		"var file":    {files{"main.tf": objects + element, "prod.tfvars": twice}, "since with prod.tfvars, in var.a", false},
		"var folder":  {files{"main.tf": objects + element, "env/prod.tfvars": twice}, "since with env/prod.tfvars, in var.a", false},
		"other module": {
			files{"main.tf": objects + element, "other/prod.tfvars": twice, "other/main.tf": objects}, "item.name => item", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &project{t: t, dir: t.TempDir()}
			p.write(c.files)
			found := findings(p.dir, "")
			if len(found) == 0 {
				t.Fatal("no finding")
			}
			for _, f := range found {
				if (f.Suggestion != nil) != c.suggested || !strings.Contains(f.Hint, c.hint) {
					t.Errorf("suggestion %v, with the hint:\n%s", f.Suggestion, f.Hint)
				}
			}
		})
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
		// The tables of slots differ, since a hint proves nothing by an input's value.
		code, _, _ := strings.Cut(e.Text, "_slots = ")
		for line := range strings.Lines(code) {
			if strings.Contains(line, "for_each") || (strings.Contains(line, "=>") && !strings.Contains(line, "_slots")) {
				lines = append(lines, squeeze(line))
			}
		}
	}
	return lines
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
