package vfs

import (
	"slices"
	"strings"
)

// A Fence limits what configuration can make tfsteady read, and so print or
// rewrite. The zero Fence allows nothing.
type Fence struct {
	// Roots are the real names of the repositories, or outside git of the checked
	// directories.
	Roots []string
	// Calls lets a module call reach a directory beyond Roots. It is set outside
	// git, where nothing marks the edge of a project.
	Calls bool
}

// Allows reports whether a real name lies inside the fence. A repository's .git
// directory does not: it holds credentials and hooks.
func (f Fence) Allows(realName string) bool {
	return slices.ContainsFunc(f.Roots, func(root string) bool {
		return Within(realName, root) && !strings.Contains(strings.ToLower("/"+strings.TrimPrefix(realName, root)+"/"), "/.git/")
	})
}

// With returns a fence that also allows dir.
func (f Fence) With(dir string) Fence {
	f.Roots = append(slices.Clip(f.Roots), dir)
	return f
}
