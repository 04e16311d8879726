package report

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Notice returns a notice as one line, with its path from workDir.
func Notice(workDir string, n scope.Notice) string { return Line("notice: " + located(workDir, n)) }

func located(workDir string, n scope.Notice) string {
	if n.File == "" {
		return n.Message
	}
	return vfs.Rel(workDir, n.File) + ": " + n.Message
}

// Digest returns the notices for people: the first of each kind, which counts the
// others, and none that they can do nothing about.
func Digest(notices []scope.Notice) []scope.Notice {
	var (
		firsts []scope.Notice
		more   []int
	)
	index := map[scope.Notice]int{}
	for _, n := range notices {
		kind := scope.Notice{Kind: n.Kind}
		if n.Kind == scope.OwnKind {
			kind.Message = n.Message
		}
		if i, seen := index[kind]; seen {
			more[i]++
		} else if n.Kind != scope.NoRemedy {
			index[kind], firsts, more = len(firsts), append(firsts, n), append(more, 0)
		}
	}
	for i, n := range more {
		if n > 0 {
			firsts[i].Message += fmt.Sprintf(" (and %d more like it; --format json lists them all)", n)
		}
	}
	return firsts
}

// Errors words errors for a user in workDir, each once.
func Errors(workDir string, errs []error) []string {
	var texts []string
	said := map[string]bool{}
	for _, err := range errs {
		text := err.Error()
		if pathErr, ok := err.(*fs.PathError); ok && !filepath.IsAbs(pathErr.Path) { //nolint:errorlint // a wrapped one has its own words
			text = fmt.Sprintf("cannot %s %s: %v", pathErr.Op, vfs.Rel(workDir, pathErr.Path), pathErr.Err)
		} else if workDir != "." && workDir != "" {
			text = strings.ReplaceAll(text, vfs.OSPath(workDir)+string(filepath.Separator), "")
		}
		if !said[text] {
			said[text] = true
			texts = append(texts, text)
		}
	}
	return texts
}

// failures returns what went unchecked and fails the run.
func (r *Report) failures() []string {
	var uncompared []string
	for _, u := range r.Uncompared {
		uncompared = append(uncompared, located(r.from, u.Notice()))
	}
	return slices.Concat(Errors(r.from, r.Errors), uncompared)
}
