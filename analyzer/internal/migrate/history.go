package migrate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A history is the evidence of a git revision.
type history struct {
	ref      string
	deployed *revision
	// rivals must have the same instances: where the branch left the deployed revision, and
	// during a merge the other side, which may be the deployed one just as well.
	rivals []*revision
	// release is a tag that is a version, if the repository has one.
	release string
}

type revision struct {
	*version
	git      *git.Tree
	snapshot *deploy.Snapshot
	// differs is the obstacle for a rival whose instances are not the deployed ones.
	differs error
	// deployments holds what each of today's was.
	deployments map[*deploy.Deployment]*deployment
}

func (r *run) openHistory(ctx context.Context) (_ *history, err error) {
	repo, err := git.Find(r.Dir)
	if err != nil {
		return nil, err
	}
	deployed, errBase := repo.Resolve(ctx, r.Base)
	head, errHead := repo.Resolve(ctx, "HEAD")
	rivals, errRivals := repo.Bases(ctx, r.Base)
	differs := obstacle.New(obstacle.Stale, r.Base)
	if deployed == head {
		rivals, errRivals = repo.Incoming(ctx)
		differs = obstacle.New(obstacle.Merging)
	}
	if err := cmp.Or(errBase, errHead, errRivals); err != nil {
		return nil, err
	}
	var all []*revision
	for _, commit := range slices.Compact(append([]git.Commit{deployed}, rivals...)) {
		files, err := repo.Open(ctx, commit)
		if err != nil {
			closeAll(all)
			return nil, err
		}
		snapshot := r.snapshot.At(files, slices.Concat(files.Changed(), r.Unsaved), nil)
		all = append(all, &revision{newVersion(files, r.snapshot.Loader.Fence, r.tool), files, snapshot, differs, map[*deploy.Deployment]*deployment{}})
	}
	return &history{r.Base, all[0], all[1:], repo.Release(ctx)}, nil
}

func closeAll(revisions []*revision) {
	for _, rev := range revisions {
		rev.snapshot.Close()
		rev.git.Close()
	}
}

func (h *history) revisions() []*revision { return append([]*revision{h.deployed}, h.rivals...) }

// failure returns a file that git could not supply, which leaves all that was concluded in doubt.
func (h *history) failure() error {
	for _, rev := range h.revisions() {
		if failures := rev.git.Failures(); len(failures) > 0 {
			return failures[0]
		}
	}
	return nil
}

func (*history) explain(err error) error { return err }

func (h *history) place(d *draft, dep *deployment) ([]object, error) {
	if err := h.checkCollections(d.view, dep); err != nil {
		return nil, err
	}
	instances, err := h.instances(d.view, h.deployed, dep)
	if obstacle.Is(err, obstacle.NotInRevision) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("at %s, %w", h.ref, err)
	}
	if err := h.checkRivals(d.view, dep, instances); err != nil {
		return nil, err
	}

	var placed []object
	unread := map[*repeat.Repetition][]object{}
	for _, f := range instances {
		o := object{deployed: f.Address, from: f.from, facts: plan.FactsOf(f.Instance)}
		if f.element != nil {
			if key, ok := d.keying.KeyOf(f.element); ok {
				o.to = f.from.WithKey(key)
				placed = append(placed, o)
				continue
			}
		}
		unread[f.member] = append(unread[f.member], o)
	}
	// Where the block or its elements had another shape, its arguments must tell.
	for _, rep := range d.group {
		placed, err = d.matchByArguments(dep, rep, unread[rep], placed, nil)
		if err != nil {
			return nil, fmt.Errorf("at %s, %w", h.ref, err)
		}
	}
	return placed, nil
}

// checkRivals declines if the instances of a rival are not the deployed ones. Merging a stale
// branch would change them again.
func (h *history) checkRivals(v *view, dep *deployment, deployed []revisionInstance) error {
	var ids value.Identifier
	same := func(a, b revisionInstance) bool {
		return a.Address.Equal(b.Address) && ids.ID(a.collection) == ids.ID(b.collection)
	}
	for _, rival := range h.rivals {
		others, err := h.instances(v, rival, dep)
		if obstacle.Is(err, obstacle.NotInRevision) && len(deployed) == 0 {
			continue
		}
		if err != nil || !slices.EqualFunc(others, deployed, same) {
			return rival.differs
		}
	}
	return nil
}

// checkCollections declines if git cannot give the deployed inputs of a member.
func (h *history) checkCollections(v *view, dep *deployment) error {
	existed := h.hadMember(v)
	for _, name := range dep.Sources() {
		if h.deployed.git.FromDisk(name) {
			return obstacle.New(obstacle.NotHeld, v.rel(name), h.ref)
		}
	}
	for _, m := range dep.instances {
		for _, rep := range v.group {
			err := h.checkHeld(v, rep.Value(m), m, h.deployed.git.FromDisk)
			if err == nil && existed {
				err = h.checkHeld(v, m.Expand(rep.Block).Result, m, h.lacksValues)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// hadMember reports whether the deployed revision has a block that became a member.
func (h *history) hadMember(v *view) bool {
	t, err := h.deployed.at(v.before.root().Dir)
	return err == nil && len(v.before.originsIn(t).of(v.group)) > 0
}

// lacksValues reports whether a file is a tfvars file that the deployed revision
// lacks. It may have been in use all the same, uncommitted or under another name.
func (h *history) lacksValues(name string) bool {
	_, err := h.deployed.git.Stat(name)
	return err != nil && scope.IsValues(path.Base(name))
}

// checkHeld declines a result, or a call around it, that depends on a file whose
// deployed content is unknown.
func (h *history) checkHeld(v *view, result eval.Result, m *eval.Module, unheld func(name string) bool) error {
	for _, from := range sourcesOf(result, m) {
		if name := from.Range.Filename; name != "" && unheld(name) {
			return obstacle.New(obstacle.NotHeld, v.rel(name), h.ref)
		}
	}
	return nil
}
