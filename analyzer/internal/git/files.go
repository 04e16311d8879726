package git

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Files returns, in order, the tracked files and the untracked ones that are not
// ignored. A tracked file may have been deleted from the disk.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	return r.names(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}

// Untracked returns, in order, the files that are neither tracked nor ignored.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.names(ctx, "ls-files", "-z", "--others", "--exclude-standard")
}

// Links returns the symbolic links in the index, which takes no walk of the disk.
func (r *Repo) Links(ctx context.Context) ([]string, error) {
	records, err := r.records(ctx, "ls-files", "-z", "--stage")
	var links []string
	for _, record := range records {
		if meta, name, _ := strings.Cut(record, "\t"); strings.HasPrefix(meta, "120000 ") {
			links = append(links, path.Join(r.Root, name))
		}
	}
	return links, err
}

// Ignored is a set of ignored files and directories. A tracked file is never in it.
type Ignored map[string]bool

// Has reports whether name or a directory above it is ignored.
func (s Ignored) Has(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}

// Ignored returns what git ignores on the disk at or below dir.
func (r *Repo) Ignored(ctx context.Context, dir string) (Ignored, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}
	if dir != r.Root {
		args = append(args, "--", strings.TrimPrefix(dir, r.Root+"/"))
	}
	names, err := r.names(ctx, args...)
	set := make(Ignored, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set, err
}

// Changed returns, in order, the files that differ between a commit and the work
// tree: edited, deleted and new ones, staged or not. A rename gives both names.
// Ignored files are left out.
func (r *Repo) Changed(ctx context.Context, since Commit) ([]string, error) {
	if since == Unborn {
		return r.Files(ctx)
	}
	tracked, err := r.names(ctx, diff(since, "--name-only", "--no-renames")...)
	if err != nil {
		return nil, err
	}
	untracked, err := r.Untracked(ctx)
	return slices.Compact(slices.Sorted(slices.Values(append(tracked, untracked...)))), err
}

// IsGone reports whether the work tree has nothing of this name, not even a dangling link.
func IsGone(name string) bool {
	_, err := os.Lstat(vfs.OSPath(name))
	return err != nil
}

// splitSparse takes out of names those that a sparse checkout keeps off the disk.
func (r *Repo) splitSparse(ctx context.Context, names []string) (others, absent []string, err error) {
	if !slices.ContainsFunc(names, IsGone) {
		return names, nil, nil
	}
	records, err := r.records(ctx, "ls-files", "-z", "-t")
	skipped := map[string]bool{}
	for _, record := range records {
		if name, ok := strings.CutPrefix(record, "S "); ok {
			skipped[path.Join(r.Root, name)] = true
		}
	}
	for _, name := range names {
		if skipped[name] && IsGone(name) {
			absent = append(absent, name)
		} else {
			others = append(others, name)
		}
	}
	return others, absent, err
}

// Renames maps the name of each tracked file that was moved since a commit to the
// name it had there.
func (r *Repo) Renames(ctx context.Context, since Commit) (map[string]string, error) {
	if since == Unborn {
		return map[string]string{}, nil
	}
	fields, err := r.records(ctx, diff(since, "--name-status", "--find-renames", "--diff-filter=R")...)
	was := make(map[string]string, len(fields)/3)
	for ; len(fields) >= 3; fields = fields[3:] { // status, old, new
		was[path.Join(r.Root, fields[2])] = path.Join(r.Root, fields[1])
	}
	return was, err
}

func diff(since Commit, options ...string) []string {
	return slices.Concat([]string{"diff", "-z", "--no-ext-diff", "--no-color", "--ignore-submodules=none"}, options, []string{string(since), "--"})
}
