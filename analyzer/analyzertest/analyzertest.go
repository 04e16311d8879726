// Package analyzertest tests rules against modules on disk.
//
// A comment of this form, in a configuration, tfvars or template file, says that
// one finding starts on its line for each pattern:
//
//	name = "x" # want "first message" `second \w+`
//
// A pattern is a Go string that holds a regular expression. It is matched against
// the finding's "severity: message [rule]", followed by its hint on further lines.
// The comment may also start with //, and with want+N it speaks of the line N lines
// further down. Inside a string or a template, write \$\{ for ${ so that the
// pattern is not itself a template sequence.
//
// A file NAME that the safe fixes change needs a file NAME.golden with the result.
// An optional NAME.unsafe.golden holds the result of all fixes, safe or not.
package analyzertest

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Run checks every module in and below dir with the rules. It fails the test for a
// finding that no comment wants, a wanted one that is missing, a finding without a
// hint, and a file that does not parse.
//
// It then applies the fixes in memory. The result must parse, lose each finding
// that was fixed, gain none, leave nothing to fix on a second run, and equal the
// golden files. Nothing outside dir is read, and nothing is written.
func Run(t testing.TB, dir string, rules ...*analyzer.Rule) {
	t.Helper()
	c, err := load(t, dir)
	switch {
	case err != nil:
		t.Errorf("cannot read the fixture: %v", err)
		return
	case len(c.modules) == 0:
		t.Errorf("%s holds no Terraform file", dir)
		return
	}
	c.rules = append(slices.Clip(rules), engine.InvalidFile)
	result := c.check(nil)
	c.matchWants(result)
	c.compareGolden(".golden", c.fix(result, true), true)
	c.compareGolden(".unsafe.golden", c.fix(result, false), false)
}

// A fixture is the directory under test.
type fixture struct {
	t     testing.TB
	rules []*analyzer.Rule
	// dir is the directory as the test spelled it, and root its vfs name.
	dir, root string
	modules   []string
	files     map[string][]byte
}

func load(t testing.TB, dir string) (*fixture, error) {
	t.Helper()
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := vfs.Disk{}.RealPath(vfs.Name(abs))
	if err != nil {
		return nil, err
	}
	c := &fixture{t: t, dir: dir, root: root, files: map[string][]byte{}}
	return c, fs.WalkDir(vfs.Disk{}, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if scope.IsConfig(entry.Name()) && !slices.Contains(c.modules, path.Dir(name)) {
			c.modules = append(c.modules, path.Dir(name))
		}
		if entry.Type().IsRegular() {
			c.files[name], err = os.ReadFile(vfs.OSPath(name))
		}
		return err
	})
}

// check runs the rules with some files replaced.
func (c *fixture) check(replaced map[string][]byte) *engine.Result {
	c.t.Helper()
	loader := &scope.Loader{FS: vfs.NewOverlay(vfs.Disk{}, replaced), Fence: vfs.Fence{Roots: []string{c.root}}}
	result := engine.Check(context.Background(), engine.Options{Loader: loader, Rules: c.rules}, c.modules)
	for _, err := range result.Errors {
		c.t.Errorf("%v", err)
	}
	return result
}

// path returns a file's path as the test would spell it.
func (c *fixture) path(name string) string {
	if !vfs.Within(name, c.root) {
		return name
	}
	return filepath.Join(c.dir, filepath.FromSlash(name[len(c.root):]))
}
