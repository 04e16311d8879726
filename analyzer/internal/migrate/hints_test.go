package migrate_test

import (
	"context"
	"path"
	"path/filepath"
	"slices"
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
		if code, _ := c.Outcome("base"); code != 0 || c.Get("only") != "" || c.Get("hint") == "differs" || strings.Contains(c.Get("args"), "--key") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			p := &project{t: t, dir: t.TempDir()}
			p.write(c.Deployed)
			p.write(c.Edit)
			for _, f := range suggestions(p.dir, c.Get("var-file")) {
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

// suggestions returns the findings in a root that have one.
func suggestions(dir, varFile string) []engine.Finding {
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
	return slices.DeleteFunc(engine.Check(context.Background(), opts, dirs).Findings, func(f engine.Finding) bool { return f.Suggestion == nil })
}

// keyLines returns the new lines of a suggestion that start a for_each or make a key.
func keyLines(f engine.Finding) []string {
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
