package engine_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
	"github.com/tfsteady/tfsteady/rules"
)

func builtinRules() []*analyzer.Rule { return append(rules.All(), engine.InvalidFile) }

// rootName returns the vfs name of a directory.
func rootName(t testing.TB, dir string) string {
	t.Helper()
	abs, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	name, err := vfs.Disk{}.RealPath(vfs.Name(abs))
	if err != nil {
		t.Fatal(err)
	}
	return name
}

// treeOf writes files to a new directory and returns its vfs name.
func treeOf(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return rootName(t, dir)
}

// dirsBelow lists root and every directory in it.
func dirsBelow(t testing.TB, root string) []string {
	t.Helper()
	var dirs []string
	err := fs.WalkDir(vfs.Disk{}, root, func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			dirs = append(dirs, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dirs
}

func optionsFor(root string) engine.Options {
	return engine.Options{
		Loader: &scope.Loader{FS: vfs.Disk{}, Fence: vfs.Fence{Roots: []string{root}}},
		Rules:  builtinRules(),
	}
}

func mustCheck(t testing.TB, opts engine.Options, dirs []string) *engine.Result {
	t.Helper()
	result := engine.Check(t.Context(), opts, dirs)
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	return result
}

func checkAll(t testing.TB, root string) *engine.Result {
	t.Helper()
	return mustCheck(t, optionsFor(root), dirsBelow(t, root))
}

// verdicts lists the findings as "RULE ADDRESS", sorted and without repeats.
func verdicts(result *engine.Result) []string {
	var all []string
	for _, f := range result.Findings {
		all = append(all, f.Rule+" "+f.Address)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
