package discover

import (
	"context"
	"path"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Ignored returns a function, safe for concurrent use, that reports whether git ignores
// a file or directory. It asks git once for each repository, when first needed.
func Ignored(ctx context.Context, fsys vfs.FS) func(name string) bool {
	var repositories, directories sync.Map
	return func(name string) bool {
		ignores := once(&directories, path.Dir(name), func(dir string) func(string) bool {
			root, inRepo := vfs.Repository(dir)
			if !inRepo {
				return func(string) bool { return false }
			}
			return once(&repositories, root, func(root string) func(string) bool { return ignoredIn(ctx, fsys, root) })
		})
		return ignores(name)
	}
}

func once[T any](results *sync.Map, key string, compute func(string) T) T {
	stored, _ := results.LoadOrStore(key, sync.OnceValue(func() T { return compute(key) }))
	get, _ := stored.(func() T)
	return get()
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
