package migrate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// valuesFiles returns the tfvars files below the root, ignored or not, and those in
// the rest of the repository.
func (r *run) valuesFiles() []string {
	names := appendValuesFiles(nil, r.Dir, 0)
	for _, name := range r.repository.files() {
		if scope.IsValues(path.Base(name)) && !vfs.Within(name, r.Dir) {
			names = append(names, name)
		}
	}
	return names
}

func appendValuesFiles(names []string, dir string, depth int) []string {
	const maxDepth = 6
	entries, _ := vfs.Disk{}.ReadDir(dir) // Terraform could not read them either
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir() && scope.IsValues(entry.Name()):
			names = append(names, name)
		case entry.IsDir() && depth < maxDepth && entry.Name() != ".git" && !strings.HasPrefix(entry.Name(), ".terra"):
			names = appendValuesFiles(names, name, depth+1)
		}
	}
	return names
}

func readValues(root *scope.Module, name string) (*syntax.File, error) {
	src, err := root.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("which cannot be read: %w", vfs.Reason(err))
	}
	file := syntax.ParseValues(name, src)
	if file.Err != nil {
		return nil, errors.New("which does not parse, no list can be compared")
	}
	return file, nil
}

// mayUse reports whether the root may be deployed with a tfvars file: it sets one of
// its variables, and no module that it lies in has as much use for it.
func (r *run) mayUse(file *syntax.File) bool {
	used, owner := r.current.root().Declares(file), r.owner(file.Name)
	if used == 0 || owner == "" {
		return used > 0
	}
	beside := func(in scope.Input) bool { return in.File != nil && path.Dir(in.File.Name) == path.Dir(file.Name) }
	other, err := (&scope.Loader{FS: vfs.Disk{}, Fence: r.Fence}).Load(owner)
	return err != nil || other.Declares(file) < used || slices.ContainsFunc(r.Inputs, beside)
}

// owner returns the directory of the other module that a file lies in, or "". A
// module above the root owns only the files directly in it.
func (r *run) owner(name string) string {
	for dir := path.Dir(name); dir != r.Dir; dir = path.Dir(dir) {
		aboveRoot := vfs.Within(r.Dir, dir)
		if slices.Contains(r.repository.modules(), dir) && (!aboveRoot || dir == path.Dir(name)) {
			return dir
		}
		if aboveRoot || dir == "." {
			break
		}
	}
	return ""
}
