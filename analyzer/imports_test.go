package analyzer_test

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const internal = "github.com/tfsteady/tfsteady/analyzer/internal/"

// rows returns the row of each package in the manual's table, counted from the top.
func rows(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Packages |")
	name, all := regexp.MustCompile("`([a-z]+)`"), map[string]int{}
	for row, line := range strings.Split(table, "\n")[1:] {
		cells := strings.Split(line, "|")
		if len(cells) < 2 {
			break
		}
		for _, match := range name.FindAllStringSubmatch(cells[1], -1) {
			all[match[1]] = row
		}
	}
	return all
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	row := rows(t)
	err := filepath.WalkDir("internal", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "internal" {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder of data has no imports
		own := strings.Split(filepath.ToSlash(dir), "/")[1]
		if row[own] == 0 && len(pkg.GoFiles) > 0 {
			t.Errorf("%s has no row in docs/architecture.md", own)
		}
		for _, imported := range pkg.Imports {
			other, isInternal := strings.CutPrefix(imported, internal)
			other, _, _ = strings.Cut(other, "/")
			if isInternal && other != own && row[other] <= row[own] {
				t.Errorf("%s imports %s, which is not below it in docs/architecture.md", own, other)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// An editor's buffers and a revision reach the analysis only if it takes the file system that it is given.
func TestOnlyFrontEndsChooseAFileSystem(t *testing.T) {
	// edit writes to the disk, and git reads a repository there.
	allowed := []string{"cli", "lsp", "edit", "git"}
	names, err := filepath.Glob("internal/*/*.go")
	if err != nil || len(names) == 0 {
		t.Fatal("no source files: ", err)
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || slices.Contains(allowed, filepath.Base(filepath.Dir(name))) {
			continue
		}
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(src), "vfs.Disk") {
			t.Errorf("%s names vfs.Disk", name)
		}
	}
}
