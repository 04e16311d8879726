package git

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Links returns the symbolic links in the index, which takes no walk of the disk.
func (r *Repo) Links(ctx context.Context) ([]string, error) {
	staged, err := records(r.run(ctx, "ls-files", "-z", "--stage"))
	var links []string
	for _, record := range staged {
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

type (
	answersKey struct{}
	// answers holds what is ignored, by repository and directory.
	answers = memo.Map[[2]string, Ignored]
)

// Remembering returns a context under which [Repo.Ignored] asks git about each directory once.
// It is for a run that makes no file and removes none.
func Remembering(ctx context.Context) context.Context {
	return context.WithValue(ctx, answersKey{}, &answers{})
}

// Ignored returns what git ignores on the disk at or below dir. The caller must not change it.
func (r *Repo) Ignored(ctx context.Context, dir string) (Ignored, error) {
	ask := func() (Ignored, error) {
		names, err := r.names(r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", vfs.Rel(r.Root, dir)))
		set := make(Ignored, len(names))
		for _, name := range names {
			set[name] = true
		}
		return set, err
	}
	if known, ok := ctx.Value(answersKey{}).(*answers); ok {
		return known.Try([2]string{r.Root, dir}, ask)
	}
	return ask()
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
	tagged, err := records(r.run(ctx, "ls-files", "-z", "-t"))
	skipped := map[string]bool{}
	for _, record := range tagged {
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
	fields, err := records(r.run(ctx, diff(since, "--name-status", "--find-renames", "--diff-filter=R")...))
	was := make(map[string]string, len(fields)/3)
	for ; len(fields) >= 3; fields = fields[3:] { // status, old, new
		was[path.Join(r.Root, fields[2])] = path.Join(r.Root, fields[1])
	}
	return was, err
}

func diff(since Commit, options ...string) []string {
	return slices.Concat([]string{"diff", "-z", "--no-ext-diff", "--no-color", "--ignore-submodules=none"}, options, []string{string(since), "--"})
}
