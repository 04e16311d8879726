package deploy

import (
	"context"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// Load returns the code of each side that the pair has, as [Deployment.Load] does.
//
// Only today's remote modules are installed. A call that asked for the same before gets the
// same copy, and one that asked for another tag or commit gets that from the copy's own git
// history. Failing that, neither side follows the call, for [ErrUpgraded].
func (p Pair) Load(ctx context.Context) (old, now *Tree, err error) {
	switch {
	case p.Old == nil:
		now, err = p.New.Load()
		return nil, now, err
	case p.New == nil:
		old, err = p.Old.Load()
		return old, nil, err
	}
	u := &upgrades{installed: p.New.installed(), asked: map[string]request{}, lost: map[string]bool{}, mounts: map[string]vfs.FS{}}
	now, err = p.New.load(p.New.snapshot.Loader, u.today)
	if err != nil {
		return nil, nil, err
	}
	s := p.Old.snapshot
	locate := func(caller *scope.Frame, call *analyzer.Block) (string, error) {
		return u.earlier(ctx, s, p.New.Dir, caller, call)
	}
	// A version that comes to light is there in the next round, along with what it calls.
	for loader, mounted := s.Loader, 0; ; mounted = len(u.mounts) {
		old, err = p.Old.load(loader, locate)
		if len(u.mounts) == mounted {
			break
		}
		loader = &scope.Loader{FS: u.over(s.Loader.FS), Fence: s.Loader.Fence, Ignored: s.Loader.Ignored, Parsed: s.Loader.Parsed}
	}
	if err == nil && len(u.lost) > 0 {
		now, err = p.New.load(p.New.snapshot.Loader, u.today)
	}
	if err != nil {
		return nil, nil, err
	}
	return old, now, nil
}

// upgrades locates the remote modules of both sides of a pair.
type upgrades struct {
	installed manifest
	// asked holds today's calls, and lost those whose old version cannot be had, by key.
	asked map[string]request
	lost  map[string]bool
	// mounts holds the old versions, by the directory of the clone.
	mounts map[string]vfs.FS
}

func (u *upgrades) today(caller *scope.Frame, call *analyzer.Block) (string, error) {
	key := keyOf(caller, call)
	u.asked[key] = requestOf(caller, call)
	dir, err := u.installed.locate(caller, call)
	if err == nil && u.lost[key] {
		return "", ErrUpgraded
	}
	return dir, err
}

func (u *upgrades) earlier(ctx context.Context, s *Snapshot, dir string, caller *scope.Frame, call *analyzer.Block) (string, error) {
	key, was := keyOf(caller, call), requestOf(caller, call)
	now, stays := u.asked[key]
	switch {
	case !stays:
		// A call that was renamed is installed under its new name.
		for _, other := range slices.Sorted(maps.Keys(u.asked)) {
			if u.asked[other] == was && u.installed[other].serves(was) {
				return u.installed[other].Dir, nil
			}
		}
		return u.installed.locate(caller, call)
	case now == was:
		return u.installed.locate(caller, call)
	}
	entry := u.installed[key]
	clone := s.realName(path.Join(dir, ".terraform", "modules", key))
	if entry.serves(now) && now.source.Package == was.source.Package && vfs.IsRepository(clone) && s.Loader.Fence.Allows(clone) {
		if tree := s.clones.open(ctx, clone, was.refs()); tree != nil {
			u.mounts[clone] = tree
			if was.source.Subdir == now.source.Subdir {
				return entry.Dir, nil // a registry may have added a directory of its own
			}
			return path.Join(clone, was.source.Subdir), nil
		}
	}
	u.lost[key] = true
	return "", ErrUpgraded
}

var (
	commitID     = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	exactVersion = regexp.MustCompile(`^=?\s*v?(\d+\.\d+\.\d+[\w.+-]*)$`)
)

// refs returns the names that the requested version may have in a clone. A branch or a range
// of versions does not say what was installed at the time.
func (r request) refs() []string {
	query, _ := url.ParseQuery(r.source.Query) // what parses is enough
	switch ref, version := query.Get("ref"), exactVersion.FindStringSubmatch(r.version); {
	case commitID.MatchString(ref):
		return []string{"refs/tags/" + ref, ref}
	case ref != "":
		return []string{"refs/tags/" + ref}
	case version != nil:
		return []string{"refs/tags/v" + version[1], "refs/tags/" + version[1]}
	default:
		return nil
	}
}

// clones holds the old versions of installed modules that are open.
type clones struct {
	mu    sync.Mutex
	trees map[string]*git.Tree
}

// open returns the first of some revisions that a clone holds, or nil.
func (c *clones) open(ctx context.Context, clone string, refs []string) *git.Tree {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := clone + "\x00" + strings.Join(refs, "\x00")
	if tree, known := c.trees[key]; known {
		return tree
	}
	c.trees[key] = nil
	repo := &git.Repo{Root: clone}
	for _, ref := range refs {
		if commit, err := repo.Resolve(ctx, ref); err == nil {
			if tree, err := repo.Open(ctx, commit); err == nil {
				c.trees[key] = tree
			}
			break
		}
	}
	return c.trees[key]
}

func (c *clones) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, tree := range c.trees {
		if tree != nil {
			tree.Close()
		}
	}
}

// over returns a file system in which the old versions answer for their directories.
func (u *upgrades) over(base vfs.FS) vfs.Routed {
	return func(name string) vfs.FS {
		for dir := name; dir != "."; dir = path.Dir(dir) {
			if mounted := u.mounts[dir]; mounted != nil {
				return mounted
			}
		}
		return base
	}
}
