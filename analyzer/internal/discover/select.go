package discover

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Selection is what the PATH arguments of a run stand for.
type Selection struct {
	// Dirs are the modules to check, in order.
	Dirs []string
	// Named holds the modules that a PATH names, rather than merely contains.
	Named map[string]bool
	// Values are the tfvars files that a PATH names and no selected module loads.
	Values []string
	// HasHCL is set if a PATH is or holds a file that may be Terragrunt's.
	HasHCL bool
	// Root is the repository that holds every PATH, or else the working directory.
	Root  string
	Fence vfs.Fence

	Notices []scope.Notice
	// Errors are the PATHs that cannot be used.
	Errors []error

	fsys  vfs.FS
	trees []string
	files map[string]bool // by real name
}

// Select interprets the names of a run's PATH arguments. A directory selects
// every module in it. A file selects the module of its directory and the modules
// that name it, or failing both the nearest module above it.
func Select(ctx context.Context, fsys vfs.FS, workDir string, paths []string) *Selection {
	return selectBy(ctx, fsys, workDir, paths, locate)
}

// SelectFiles is like Select for the files of a commit. A link to a directory or to
// nothing counts as a file, and a file brings along the links to it.
func SelectFiles(ctx context.Context, fsys vfs.FS, workDir string, files []string) *Selection {
	return selectBy(ctx, fsys, workDir, slices.Concat(files, linksTo(ctx, fsys, workDir, files)), func(fsys vfs.FS, name string) (string, bool, error) {
		if vfs.Resolve(fsys, name) != path.Join(vfs.Resolve(fsys, path.Dir(name)), path.Base(name)) {
			return locateFile(fsys, name)
		}
		return locate(fsys, name)
	})
}

// linksTo returns the configuration and tfvars files that are links to one of files.
func linksTo(ctx context.Context, fsys vfs.FS, workDir string, files []string) []string {
	root, inRepo := vfs.Repository(workDir)
	if !inRepo {
		return nil
	}
	links, _ := (&git.Repo{Root: root}).Links(ctx) // without git, only the file's own module is checked
	sorted := slices.Sorted(slices.Values(files))
	return slices.DeleteFunc(links, func(link string) bool {
		if base := path.Base(link); !scope.IsConfig(base) && !scope.IsAutoValues(base) {
			return true
		}
		_, found := slices.BinarySearch(sorted, vfs.Resolve(fsys, link))
		return !found
	})
}

// A locator returns the name to select for a PATH, and whether it is a directory.
type locator func(fsys vfs.FS, name string) (resolved string, isDir bool, err error)

func selectBy(ctx context.Context, fsys vfs.FS, workDir string, paths []string, locate locator) *Selection {
	s := &Selection{fsys: fsys, Named: map[string]bool{}, files: map[string]bool{}}
	var loose []string
	for _, name := range paths {
		resolved, isDir, err := locate(fsys, name)
		switch {
		case err != nil:
			s.Errors = append(s.Errors, &fs.PathError{Op: "check", Path: name, Err: vfs.Reason(err)})
		case isDir:
			found := walker{fsys: fsys}
			found.search(ctx, resolved)
			s.Dirs, s.Notices = append(s.Dirs, found.modules...), append(s.Notices, found.notices...)
			s.HasHCL = s.HasHCL || slices.ContainsFunc(found.others, isTerragrunt)
			s.trees, s.Named[resolved] = append(s.trees, resolved), true
		case scope.IsConfig(path.Base(name)):
			s.files[vfs.Resolve(fsys, resolved)] = true
			s.name(path.Dir(resolved))
		default:
			s.files[vfs.Resolve(fsys, resolved)] = true
			loose = append(loose, resolved)
			s.HasHCL = s.HasHCL || isTerragrunt(resolved)
		}
	}
	s.selectUsers(ctx, fsys, workDir, loose)
	slices.Sort(s.Dirs)
	s.Dirs = slices.Compact(s.Dirs)

	places := slices.Sorted(maps.Keys(s.Named))
	for _, file := range loose {
		places = append(places, path.Dir(file))
		loaded := scope.IsAutoValues(path.Base(file)) && isModule(fsys, path.Dir(file))
		if scope.IsValues(path.Base(file)) && !loaded {
			s.Values = append(s.Values, file)
		}
	}
	s.Values = slices.Compact(slices.Sorted(slices.Values(s.Values)))
	s.Fence = Fence(places...)
	s.Root = commonRoot(workDir, s.Fence)
	return s
}

func isTerragrunt(name string) bool {
	return isHCL(path.Base(name)) && !strings.HasPrefix(path.Base(name), ".")
}

func (s *Selection) name(dir string) {
	s.Dirs, s.Named[dir] = append(s.Dirs, dir), true
}

func locate(fsys vfs.FS, name string) (resolved string, isDir bool, err error) {
	info, err := fsys.Stat(name)
	switch {
	case err != nil:
		return "", false, err
	case info.IsDir():
		resolved, err = realDir(fsys, name)
		return resolved, true, err
	default:
		return locateFile(fsys, name)
	}
}

// locateFile resolves only the directory: a link belongs to the module that holds it.
func locateFile(fsys vfs.FS, name string) (resolved string, isDir bool, err error) {
	dir, err := realDir(fsys, path.Dir(name))
	return path.Join(dir, path.Base(name)), false, err
}

func realDir(fsys vfs.FS, dir string) (string, error) {
	resolved, err := fsys.RealPath(dir)
	if err == nil && resolved != dir {
		err = CheckLinks(fsys, dir)
	}
	return resolved, err
}

// selectUsers selects the modules for files that are not configuration.
func (s *Selection) selectUsers(ctx context.Context, fsys vfs.FS, workDir string, files []string) {
	var roots, wanted []string
	for _, file := range files {
		if scope.IsAutoValues(path.Base(file)) && isModule(fsys, path.Dir(file)) {
			continue // spares the search on an everyday commit
		}
		wanted = append(wanted, vfs.Resolve(fsys, file))
		if root, ok := vfs.Repository(path.Dir(file)); ok {
			roots = append(roots, root)
		} else if vfs.Within(file, workDir) || isModule(fsys, workDir) {
			roots = append(roots, workDir)
		}
	}
	slices.Sort(roots)
	users := Users(ctx, fsys, slices.Compact(roots), wanted)
	nearest := map[string]string{} // listing a directory for each of its files would be quadratic
	for _, file := range files {
		above, known := nearest[path.Dir(file)]
		if !known {
			above, _ = moduleAbove(fsys, file)
			nearest[path.Dir(file)] = above
		}
		dirs := users[vfs.Resolve(fsys, file)]
		if above != "" && (len(dirs) == 0 || above == path.Dir(file)) {
			dirs = append(slices.Clip(dirs), above)
		}
		for _, dir := range dirs {
			s.name(dir)
		}
	}
}

func moduleAbove(fsys vfs.FS, file string) (string, bool) {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if isModule(fsys, dir) {
			return dir, true
		}
		if dir == "." || vfs.IsRepository(dir) {
			return "", false
		}
	}
}

// Shows reports whether the user asked for a finding of a module that touches
// the given files: a directory PATH holds the module or one of the files, or a
// file PATH is one of them.
func (s *Selection) Shows(module string, touched []string) bool {
	inTree := func(name string) bool {
		return slices.ContainsFunc(s.trees, func(tree string) bool { return vfs.Within(name, tree) })
	}
	return inTree(module) || slices.ContainsFunc(touched, func(name string) bool {
		return inTree(name) || s.files[name] || (len(s.files) > 0 && s.files[vfs.Resolve(s.fsys, name)])
	})
}

// Holds reports whether a PATH names or contains a real file or directory, or selects
// it as a module.
func (s *Selection) Holds(name string) bool {
	_, selected := slices.BinarySearch(s.Dirs, name)
	return selected || s.files[name] || slices.ContainsFunc(s.trees, func(tree string) bool { return name != "" && vfs.Within(name, tree) })
}
