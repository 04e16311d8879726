package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// findOwn returns the root module that a run in r.Dir is about, and sets its deployments:
// those that are applied there, or else the Terragrunt units whose code is there.
func (r *run) findOwn() (root string, err error) {
	root = r.Dir
	if here := r.snapshot.Of(r.Dir); len(here) > 0 {
		root = here[0].Module
		if root == "" {
			return "", obstacle.New(obstacle.UnitElsewhere, here[0].Name)
		}
		r.own = here
	}
	for _, d := range r.snapshot.Using(root) {
		if d.Module == root && !slices.Contains(r.own, d) {
			r.own = append(r.own, d)
		}
	}
	return root, nil
}

// A site is a module in the current version, as each root uses it. The run's own root is first.
type site []*use

// A use is a module as one root has it.
type use struct {
	root   *tree
	module *scope.Module
	// frames are the module's, and calls the chain of calls that leads to each.
	frames []*scope.Frame
	calls  []addrs.Address
	// candidates are the root's deployments. alone is set if the site has no other.
	candidates []deployment
	alone      bool
}

func newUse(root *tree, m *scope.Module) *use {
	u := &use{root: root, module: m, frames: root.framesOf(m.Dir)}
	for _, f := range u.frames {
		u.calls = append(u.calls, moves.Path(f))
	}
	return u
}

// paths returns a block's address, without keys, through each chain of calls.
func (u *use) paths(b *analyzer.Block) []addrs.Address {
	paths := make([]addrs.Address, len(u.calls))
	for i, calls := range u.calls {
		paths[i] = calls.Child(addrs.StepOf(b, addrs.Key{}))
	}
	return paths
}

func (u *use) instancesBelow(root *eval.Module) ([]*eval.Module, error) {
	var all []*eval.Module
	for _, calls := range u.calls {
		instances, err := repeat.InstancesAt(root, calls)
		if err != nil {
			return nil, err
		}
		all = append(all, instances...)
	}
	return all, nil
}

// siteOf finds each other root that uses a module, since one that gets the new code without
// moves of its own loses every instance. It declines if they cannot all be seen.
func (r *run) siteOf(own *use, t target) (site, error) {
	if err := own.checkRewritable(); err != nil {
		return nil, err
	}
	dir, ownRoot := own.module.Dir, own.root.root().Dir
	top, inGit := vfs.Repository(ownRoot)
	if other, _ := vfs.Repository(dir); !vfs.Within(dir, r.snapshot.Top) || (inGit && other != top) {
		return nil, obstacle.New(obstacle.OutsideRepository, r.rel(dir))
	}
	users := slices.Clone(r.own)
	byRoot := map[string][]*deploy.Deployment{}
	for _, d := range r.snapshot.Using(dir) {
		if slices.Contains(r.own, d) {
			continue
		}
		users = append(users, d)
		if d.Module != "" && d.Module != ownRoot {
			byRoot[d.Module] = append(byRoot[d.Module], d)
		}
	}
	if err := cmp.Or(r.checkCallersSeen(dir, users), r.checkOwnRoot(dir, t, users), r.unplaced); err != nil {
		return nil, err
	}
	own.candidates = r.candidatesOf(r.own)
	all := site{own}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		other, err := r.useIn(root, own.module)
		if err != nil {
			return nil, obstacle.New(obstacle.CallerUnread, r.rel(dir), r.rel(root), err)
		}
		if len(other.calls) > 0 { // or else the call is in a comment
			other.candidates = r.candidatesOf(byRoot[root])
			all = append(all, other)
		}
	}
	for _, u := range all {
		// Moved blocks in a module apply in every call of it.
		if root := u.root.root().Dir; len(r.snapshot.Callers(root)) > 0 {
			return nil, obstacle.New(obstacle.RootIsCalled, r.relDir(root), Some(r.rels(r.snapshot.Callers(root))))
		}
	}
	own.alone = len(all) == 1 && len(own.candidates) == 1
	return all, nil
}

func (r *run) useIn(root string, m *scope.Module) (*use, error) {
	t, err := r.current.at(root)
	if err != nil {
		return nil, err
	}
	if _, err := r.disk.at(root); err != nil {
		return nil, err
	}
	u := newUse(t, m)
	if len(u.calls) == 0 && len(t.frames) < scope.MaxFrames {
		return u, nil
	}
	return u, u.checkRewritable()
}

// checkCallersSeen declines a module that may have other callers than the deployments that use it.
func (r *run) checkCallersSeen(dir string, users []*deploy.Deployment) error {
	if unseen := r.snapshot.MayCall(dir); len(unseen) > 0 {
		return obstacle.New(obstacle.MayBeCalled, r.relDir(dir), Some(r.rels(unseen)))
	}
	switch {
	case !r.snapshot.HasUnseenCallers(dir, users):
		return nil
	case len(users) > 0 && !slices.ContainsFunc(users, func(d *deploy.Deployment) bool { return !d.Sample || d.Module == dir }):
		return obstacle.New(obstacle.OnlyExamples, r.relDir(dir), Some(namesOf(users)))
	default:
		return obstacle.New(obstacle.Published, r.relDir(dir))
	}
}

// checkOwnRoot declines a run in a module that is only called, and says where to run it.
func (r *run) checkOwnRoot(dir string, t target, users []*deploy.Deployment) error {
	if len(r.own) > 0 {
		return nil
	}
	for _, d := range users {
		if root, err := r.current.at(d.Module); err == nil && !d.Sample && root.ending(t.address, r.Dir) != nil {
			return obstacle.New(obstacle.RunInRoot, shell.Quote(r.rel(d.Dir)), root.ending(t.address, r.Dir), r.Flags)
		}
	}
	return obstacle.New(obstacle.Published, r.relDir(dir))
}

// checkShared declines edits to a file that another module has too, through a link.
func (r *run) checkShared(edits []analyzer.Edit) error {
	for _, e := range edits {
		name := e.Range.Filename
		if _, known := r.holders[name]; !known {
			r.holders[name] = r.snapshot.Graph().Holders(map[string]bool{vfs.Resolve(r.disk.base, name): true})
		}
		for _, holder := range r.holders[name] {
			if holder != path.Dir(name) {
				return obstacle.New(obstacle.Linked, r.rel(name), r.rel(holder))
			}
		}
	}
	return nil
}

// relDir names a module in a message.
func (r *run) relDir(dir string) string {
	if dir == r.Dir {
		return "this module"
	}
	return r.rel(dir)
}

func (r *run) rels(names []string) []string {
	rels := make([]string, len(names))
	for i, name := range names {
		rels[i] = r.relDir(name)
	}
	return rels
}

// Some lists the first few of a list.
func Some(items []string) string {
	const most = 8
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
