package discover

import (
	"errors"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

var errLinkLeaves = errors.New("a link on its path leaves the repository; name the target if you mean it")

// CheckLinks fails if a link on the way to a name that the user gave leads out of
// the repository that holds the link. A change under review may have put it there.
func CheckLinks(fsys vfs.FS, name string) error {
	for ; name != "."; name = path.Dir(name) {
		root, inRepo := vfs.Repository(vfs.Resolve(fsys, path.Dir(name)))
		if inRepo && !vfs.Within(vfs.Resolve(fsys, name), root) {
			return errLinkLeaves
		}
	}
	return nil
}

// Fence returns the fence for checking real directories: the repository of each,
// or outside git the directory itself and the modules that it calls.
func Fence(dirs ...string) vfs.Fence {
	fence := vfs.Fence{Calls: len(dirs) == 0}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		root, inRepo := vfs.Repository(dir)
		if !inRepo {
			root, fence.Calls = dir, true
		}
		fence.Roots = append(fence.Roots, root)
	}
	slices.Sort(fence.Roots)
	fence.Roots = slices.Compact(fence.Roots)
	return fence
}

func commonRoot(workDir string, fence vfs.Fence) string {
	own, inRepo := vfs.Repository(workDir)
	switch {
	case inRepo && !slices.ContainsFunc(fence.Roots, func(root string) bool { return !vfs.Within(root, own) }):
		return own
	case len(fence.Roots) == 1 && !fence.Calls:
		return fence.Roots[0]
	default:
		return workDir
	}
}
