package discover

import (
	"context"
	"path"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Ignored returns a function, safe for concurrent use, that reports whether git ignores
// a file or directory. It asks git once for each repository, when first needed.
func Ignored(ctx context.Context, fsys vfs.FS) func(name string) bool {
	var repositories, directories memo.Map[string, func(string) bool]
	return func(name string) bool {
		ignores := directories.Get(path.Dir(name), func() func(string) bool {
			root, inRepo := vfs.Repository(path.Dir(name))
			if !inRepo {
				return func(string) bool { return false }
			}
			return repositories.Get(root, func() func(string) bool { return ignoredIn(ctx, fsys, root) })
		})
		return ignores(name)
	}
}

// ignoredIn reads the .gitignore files itself where git cannot answer.
func ignoredIn(ctx context.Context, fsys vfs.FS, root string) func(string) bool {
	if ignored, err := (&git.Repo{Root: root}).Ignored(ctx, root); err == nil {
		return ignored.Has
	}
	return func(name string) bool {
		var inForce patterns
		for dir := name; dir != root; {
			dir = path.Dir(dir)
			inForce = append(patterns{}.with(fsys, dir), inForce...)
		}
		for at := name; at != root; at = path.Dir(at) {
			if inForce.ignore(at, at != name) {
				return true
			}
		}
		return false
	}
}
