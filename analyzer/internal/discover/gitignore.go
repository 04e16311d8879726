package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// patterns are the lines of the .gitignore files in force, outermost first.
type patterns []pattern

type pattern struct {
	dir, glob string
	// anchored patterns match the path from dir; the others match a base name.
	anchored, negated, dirsOnly bool
}

// with returns p followed by the patterns of dir's own .gitignore.
func (p patterns) with(fsys vfs.FS, dir string) patterns {
	src, _ := vfs.ReadFile(fsys, path.Join(dir, ".gitignore")) // without it, more is checked
	p = slices.Clip(p)
	for line := range strings.Lines(strings.TrimPrefix(string(src), "\ufeff")) {
		if parsed, ok := parsePattern(dir, line); ok {
			p = append(p, parsed)
		}
	}
	return p
}

// Braces are ordinary characters to git.
var literalBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parsePattern(dir, line string) (pattern, bool) {
	p := pattern{dir: dir}
	line = strings.TrimRight(line, " \r\n")
	if strings.HasSuffix(line, `\`) {
		line += " "
	}
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirsOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = literalBraces.Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // what is inside, but not the directory itself
	}
	return p, p.glob != "" && doublestar.ValidatePattern(p.glob)
}

// ignore reports whether the last pattern to match name excludes it.
func (p patterns) ignore(name string, isDir bool) bool {
	for _, one := range slices.Backward(p) {
		subject := path.Base(name)
		if one.anchored {
			subject = strings.TrimPrefix(name, one.dir+"/")
		}
		if (isDir || !one.dirsOnly) && doublestar.MatchUnvalidated(one.glob, subject) {
			return !one.negated
		}
	}
	return false
}
