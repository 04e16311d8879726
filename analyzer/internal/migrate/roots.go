package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// findOwn returns the root module that a run in r.Dir is about, and sets its deployments:
// those that are applied there, or else the Terragrunt units whose code is there.
func (r *run) findOwn() (root string, err error) {
	root = r.Dir
	if here := r.snapshot.Of(r.Dir); len(here) > 0 {
		if root = here[0].Module; root == "" {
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

// findPeers makes a job for each other root that uses the module, since one that gets the new
// code without moves of its own loses every instance. It declines if they cannot all be seen.
func (j *job) findPeers() error {
	dir, ownRoot := j.module.Dir, j.before.root().Dir
	top, inGit := vfs.Repository(ownRoot)
	if other, _ := vfs.Repository(dir); !vfs.Within(dir, j.snapshot.Top) || (inGit && other != top) {
		return obstacle.New(obstacle.OutsideRepository, j.rel(dir))
	}
	users := slices.Clone(j.own)
	for _, d := range j.snapshot.Using(dir) {
		if !slices.Contains(j.own, d) {
			users = append(users, d)
		}
	}
	byRoot := map[string][]*deploy.Deployment{}
	for _, d := range users {
		byRoot[d.Module] = append(byRoot[d.Module], d)
	}
	delete(byRoot, "")
	if err := cmp.Or(j.checkCallersSeen(users), j.checkOwnRoot(users), j.unplaced); err != nil {
		return err
	}
	j.candidates = j.cachedCandidates(j.own)
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		if root == ownRoot {
			continue
		}
		if err := j.addPeer(root, byRoot[root]); err != nil {
			return err
		}
	}
	for _, peer := range j.peers {
		peer.peers = j.peers
		// Moved blocks in a module apply in every call of it.
		if root := peer.before.root().Dir; len(j.snapshot.Callers(root)) > 0 {
			return obstacle.New(obstacle.RootIsCalled, j.relDir(root), Some(j.rels(j.snapshot.Callers(root))))
		}
	}
	return nil
}

func (j *job) addPeer(root string, deployments []*deploy.Deployment) error {
	t, err := j.before.at(root)
	if err == nil {
		_, err = j.disk.at(root)
	}
	if err != nil {
		return obstacle.New(obstacle.CallerUnread, j.rel(j.module.Dir), j.rel(root), err)
	}
	frames := t.framesOf(j.module.Dir)
	if len(frames) == 0 && len(t.frames) < scope.MaxFrames {
		return nil // the call is in a comment
	}
	peer := j.jobIn(t, j.module, j.block)
	peer.candidates = j.cachedCandidates(deployments)
	if err := peer.checkBlock(); err != nil {
		return obstacle.New(obstacle.CallerUnread, j.rel(j.module.Dir), j.rel(root), err)
	}
	j.peers = append(j.peers, peer)
	return nil
}

func (r *run) cachedCandidates(deployments []*deploy.Deployment) []deployment {
	root := deployments[0].Module
	if r.candidates[root] == nil {
		r.candidates[root] = r.candidatesOf(deployments)
	}
	return r.candidates[root]
}

// checkOwnRoot declines a run in a module that is only called, and says where to run it.
func (j *job) checkOwnRoot(users []*deploy.Deployment) error {
	if len(j.own) > 0 {
		return nil
	}
	for _, d := range users {
		if t, err := j.before.at(d.Module); err == nil && !d.Sample && t.ending(j.target.address, j.Dir) != nil {
			return obstacle.New(obstacle.RunInRoot, shell.Quote(j.rel(d.Dir)), t.ending(j.target.address, j.Dir), j.Flags)
		}
	}
	return obstacle.New(obstacle.Published, j.relDir(j.module.Dir))
}

// checkShared declines edits to a file that another module has too, through a link.
func (j *job) checkShared(edits []analyzer.Edit) error {
	checked := map[string]bool{}
	for _, e := range edits {
		name := e.Range.Filename
		if checked[name] {
			continue
		}
		checked[name] = true
		for _, holder := range j.snapshot.Graph().Holders(map[string]bool{vfs.Resolve(j.disk.base, name): true}) {
			if holder != path.Dir(name) {
				return obstacle.New(obstacle.Linked, j.rel(name), j.rel(holder))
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
