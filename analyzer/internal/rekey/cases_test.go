package rekey_test

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
	"github.com/tfsteady/tfsteady/internal/migratetest"
	"github.com/tfsteady/tfsteady/rules"
)

type files = migratetest.Files

const testdata = "../../../testdata"

// top stands for the directory of the files, which exist only in memory.
var top = vfs.Resolve(vfs.Disk{}, vfs.Name(os.TempDir())) + "/tfsteady-suggestions"

// check returns the findings of the position rules and of invalid-file in every module of some files.
func check(t *testing.T, content files, varFile string) []engine.Finding {
	t.Helper()
	named := map[string][]byte{}
	var dirs []string
	for name, text := range content {
		named[path.Join(top, name)] = []byte(text)
		if scope.IsConfig(path.Base(name)) {
			dirs = append(dirs, path.Join(top, path.Dir(name)))
		}
	}
	opts := engine.Options{Loader: &scope.Loader{FS: vfs.NewOverlay(vfs.Disk{}, named), Fence: vfs.Fence{Roots: []string{top}}}}
	opts.Rules = append(slices.DeleteFunc(rules.All(), func(rule *analyzer.Rule) bool {
		return !strings.HasPrefix(rule.Name, "count-over-") && !strings.HasSuffix(rule.Name, "-index")
	}), engine.InvalidFile)
	opts.Inputs = func(dir string) []scope.Input {
		if varFile == "" || dir != top {
			return nil
		}
		return []scope.Input{{File: opts.Loader.LoadValues(path.Join(dir, varFile)).ValueFiles[0]}}
	}
	result := engine.Check(t.Context(), opts, slices.Compact(slices.Sorted(slices.Values(dirs))))
	for _, err := range result.Errors {
		t.Error(err)
	}
	return result.Findings
}

// suggested returns the files with the suggestion of a finding applied.
func suggested(t *testing.T, content files, f engine.Finding) files {
	t.Helper()
	result := maps.Clone(content)
	for name, text := range content {
		src, err := edit.Splice([]byte(text), slices.DeleteFunc(slices.Clone(f.Suggestion.Edits), func(e analyzer.Edit) bool {
			return e.Range.Filename != path.Join(top, name)
		}))
		if err != nil {
			t.Fatalf("%s: %v", f.Address, err)
		}
		result[name] = string(src)
	}
	return result
}

func edited(c migratetest.Case) files {
	content := maps.Clone(c.Deployed)
	maps.Copy(content, c.Edit)
	return content
}

// fixtures returns the files of each directory that matches a pattern below testdata.
func fixtures(t *testing.T, pattern string) map[string]files {
	t.Helper()
	fsys, all := os.DirFS(testdata), map[string]files{}
	dirs, _ := fs.Glob(fsys, pattern) // the count of suggestions shows if there are none
	for _, dir := range dirs {
		all[dir] = files{}
		err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			src, err := fs.ReadFile(fsys, name)
			all[dir][strings.TrimPrefix(name, dir+"/")] = string(src)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// Each module is also tried as Windows saves it.
func TestEverySuggestionParsesAndLosesItsFinding(t *testing.T) {
	all := fixtures(t, "cases/*")
	maps.Copy(all, fixtures(t, "rules/*/*"))
	maps.Copy(all, fixtures(t, "suggestions"))
	for _, c := range migratetest.Load(t, testdata+"/migrate") {
		all[c.Name] = edited(c)
	}
	tried := 0
	try := func(name string, content files) (suggestions int) {
		before := check(t, content, "")
		for _, f := range before {
			if f.Suggestion == nil {
				continue
			}
			suggestions++
			for _, g := range check(t, suggested(t, content, f), "") {
				same := func(f engine.Finding) bool { return f.Module == g.Module && f.Address == g.Address }
				// A follower with a count of its own still shifts, and now has the finding that its leader had.
				follows := strings.Contains(g.Message, "_in_order by position")
				if same(f) || (!slices.ContainsFunc(before, same) && !follows) {
					t.Errorf("%s: the suggestion for %s leaves: %s", name, f.Address, g.Message)
				}
			}
		}
		return suggestions
	}
	for name, content := range all {
		n := try(name, content)
		if n == 0 {
			continue
		}
		tried += n
		saved := maps.Clone(content)
		for file, text := range content {
			if path.Ext(file) == ".tf" && !strings.HasSuffix(text, "EOT\n") {
				saved[file] = "\uFEFF" + strings.ReplaceAll(strings.ReplaceAll(strings.Trim(text, "\uFEFF\r\n"), "\r", ""), "\n", "\r\n")
			}
		}
		if got := try(name+" with CRLF", saved); got != n {
			t.Errorf("%s has %d suggestions, and %d with CRLF", name, n, got)
		}
	}
	if tried < 180 {
		t.Errorf("only %d suggestions were tried", tried)
	}
}

// A hint is the rewrite of migrate, printed: wherever both have one, it is the same.
func TestHintsAgreeWithMigrate(t *testing.T) {
	compared := 0
	for _, c := range migratetest.Load(t, testdata+"/migrate") {
		if code, _ := c.Outcome("base"); code != 0 || strings.Contains(c.Get("args"), "--key") {
			continue
		}
		content := edited(c)
		old, migrated := keyCode(content), keyCode(patched(content, c.Get("dir"), c.Want))
		for _, f := range check(t, content, c.Get("var-file")) {
			if f.Suggestion == nil {
				continue
			}
			for name, code := range keyCode(suggested(t, content, f)) {
				// A hint freezes no position that an input gives, since a default is only a sample.
				computed := strings.HasSuffix(name, "_slots") && strings.Contains(code, "=>")
				if code == old[name] || computed || migrated[name] == old[name] {
					continue
				}
				compared++
				if code != migrated[name] {
					t.Errorf("%s: for %s the hint has\n\t%s\nand migrate\n\t%s", c.Name, name, code, migrated[name])
				}
			}
		}
	}
	if compared < 120 {
		t.Errorf("only %d expressions were compared", compared)
	}
}

// keyCode returns each for_each and local value of some files, by file and address.
func keyCode(content files) map[string]string {
	code := map[string]string{}
	for name, text := range content {
		if !scope.IsConfig(path.Base(name)) {
			continue
		}
		for _, b := range syntax.Parse(name, []byte(text)).Blocks {
			for _, a := range b.Attrs {
				if b.Type == "locals" || a.Name == "for_each" {
					code[name+":"+strings.Join(append(b.Labels, a.Name), ".")] = strings.Join(strings.Fields(string(a.Expr.Range().SliceBytes([]byte(text)))), "")
				}
			}
		}
	}
	return code
}

var hunk = regexp.MustCompile(`^@@ -(\d+)`)

// patched applies the diff at the start of migrate's output.
func patched(content files, dir, output string) files {
	result := maps.Clone(content)
	for _, part := range strings.Split("\n"+output, "\n+++ b/")[1:] {
		name, body, _ := strings.Cut(part, "\n")
		if _, ok := content[name]; !ok {
			name = path.Join(dir, name)
		}
		old, taken := slices.Collect(strings.Lines(content[name])), 0
		var now []string
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, "--- ") || !strings.ContainsAny(line[:1], `@ +-\`) {
				break
			}
			switch line[0] {
			case '@':
				first, _ := strconv.Atoi(hunk.FindStringSubmatch(line)[1])
				first = max(first-1, taken)
				now, taken = append(now, old[taken:first]...), first
			case '+':
				now = append(now, line[1:])
			case ' ':
				now, taken = append(now, line[1:]), taken+1
			case '-':
				taken++
			}
		}
		result[name] = strings.Join(append(now, old[taken:]...), "")
	}
	return result
}
