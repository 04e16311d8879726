package vfs

import (
	"fmt"
	"os"
	"path"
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

// Refusal returns the [ErrOutside] for a name that the fence does not allow.
func (f Fence) Refusal() error {
	if f.Calls {
		return fmt.Errorf("%w; outside git, run tfsteady in a parent folder that holds it too", ErrOutside)
	}
	return ErrOutside
}

// Around returns the fence for the module in the real directory dir. One in a
// repository is held to it, whatever else is checked in the same run.
func (f Fence) Around(dir string) Fence {
	if !f.Calls {
		return Fence{Roots: slices.DeleteFunc(slices.Clone(f.Roots), func(root string) bool { return !Within(dir, root) })}
	}
	if root, ok := Repository(dir); ok {
		return Fence{Roots: []string{root}}
	}
	return f.With(dir)
}

// Repository returns the top directory of the git work tree that holds the real
// directory dir. It does not need the git command.
func Repository(dir string) (string, bool) {
	for ; !IsRepository(dir); dir = path.Dir(dir) {
		if dir == "." {
			return "", false
		}
	}
	return dir, true
}

// IsRepository reports whether dir is the top of a git work tree.
func IsRepository(dir string) bool {
	_, err := os.Lstat(OSPath(path.Join(dir, ".git")))
	return err == nil
}

// With returns a fence that also allows dir.
func (f Fence) With(dir string) Fence {
	f.Roots = append(slices.Clip(f.Roots), dir)
	return f
}
