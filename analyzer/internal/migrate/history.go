package migrate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/rekey"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A history is a deployment that is known as a git revision.
type history struct {
	ref      string
	deployed *revision
	// parted is the merge base with HEAD, or nil if that is the deployed revision.
	parted *revision
}

type revision struct {
	files *git.Tree
	load  func() (*tree, error)
}

func openHistory(ctx context.Context, opts Options) (*history, error) {
	repo, err := git.Find(opts.Dir)
	if err != nil {
		return nil, err
	}
	commit, err := repo.Resolve(ctx, opts.Base)
	if err != nil {
		return nil, err
	}
	mergeBase, err := repo.MergeBase(ctx, opts.Base)
	if err != nil {
		return nil, err
	}
	open := func(commit git.Commit) (*revision, error) {
		files, err := repo.Open(ctx, commit)
		return &revision{files, sync.OnceValues(func() (*tree, error) { return loadTree(files, opts.Fence, opts.Dir) })}, err
	}
	h := &history{ref: opts.Base}
	if h.deployed, err = open(commit); err != nil {
		return nil, err
	}
	if mergeBase != commit {
		if h.parted, err = open(mergeBase); err != nil {
			h.deployed.files.Close()
			return nil, err
		}
	}
	return h, nil
}

func (h *history) close() {
	h.deployed.files.Close()
	if h.parted != nil {
		h.parted.files.Close()
	}
}

func (*history) data(*job, *tree, environment) eval.Supply { return nil }
func (*history) explain(err error) error                   { return err }

func (h *history) place(j *job, w *world) ([]placement, error) {
	if err := h.checkCollections(j, w); err != nil {
		return nil, err
	}
	formers, err := h.formers(j, h.deployed, w)
	if err != nil {
		return nil, fmt.Errorf("at %s, %w", h.ref, err)
	}
	if err := h.checkFresh(j, w, formers); err != nil {
		return nil, err
	}

	var placed []placement
	unread := map[*repeat.Repetition][]placement{}
	for _, f := range formers {
		p := placement{deployed: f.Address, from: f.from, facts: factsOf(f.Instance)}
		if f.element != nil {
			if parts, err := j.keying.Key.Parts(f.element); err == nil {
				p.to = f.from.WithKey(rekey.Join(parts))
				placed = append(placed, p)
				continue
			}
		}
		unread[f.member] = append(unread[f.member], p)
	}
	// Where the block or its elements had another shape, its arguments must tell.
	for _, rep := range j.group {
		if placed, err = j.recognise(w, rep, unread[rep], placed, nil); err != nil {
			return nil, fmt.Errorf("at %s, %w", h.ref, err)
		}
	}
	return placed, nil
}

// checkFresh declines if the deployed revision has changes to the instances that
// this branch lacks, since merging it would change them again.
func (h *history) checkFresh(j *job, w *world, deployed []former) error {
	if h.parted == nil {
		return nil
	}
	earlier, err := h.formers(j, h.parted, w)
	if err != nil && len(deployed) == 0 && errors.Is(err, errNoRoot) {
		return nil
	}
	var ids value.Identifier
	if err != nil || !slices.EqualFunc(earlier, deployed, func(a, b former) bool {
		return a.Address.Equal(b.Address) && ids.ID(a.collection) == ids.ID(b.collection)
	}) {
		return fmt.Errorf("the branch is stale: its collection has changed on %s since the branch left it, so merge or rebase first", h.ref)
	}
	return nil
}

// checkCollections declines if git cannot give the deployed inputs of a member.
func (h *history) checkCollections(j *job, w *world) error {
	existed := h.hadMember(j)
	for _, m := range w.instances {
		for _, rep := range j.group {
			err := h.checkHeld(j, rep.Value(m), m, h.deployed.files.FromDisk)
			if err == nil && existed {
				err = h.checkHeld(j, m.Expand(rep.Block).Result, m, h.lacksValues)
			}
			// Switched off here, it gets no moves, and may be on where it was deployed.
			if x := m.Expand(rep.Block); err == nil && existed && len(x.Instances) == 0 {
				err = h.checkHeld(j, x.Result, m, h.deployed.files.FromDisk)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// hadMember reports whether the deployed revision has a block that became a member.
func (h *history) hadMember(j *job) bool {
	t, err := h.deployed.load()
	return err == nil && slices.ContainsFunc(t.frames, func(frame *scope.Frame) bool {
		return slices.ContainsFunc(frame.Module.Blocks, func(b *analyzer.Block) bool {
			leads, _ := j.leadsToMember(frame, b) // reading the instances reports the error
			return leads
		})
	})
}

// lacksValues reports whether a file is a tfvars file that the deployed revision
// lacks. It may have been in use all the same, uncommitted or under another name.
func (h *history) lacksValues(name string) bool {
	_, err := h.deployed.files.Stat(name)
	return err != nil && scope.IsValues(path.Base(name))
}

// checkHeld declines a result, or a call around it, that depends on a file whose
// deployed content is unknown.
func (h *history) checkHeld(j *job, result eval.Result, m *eval.Module, unheld func(name string) bool) error {
	sources := result.Sources()
	for ; m.Call != nil; m = m.Call.Expansion.Module {
		sources = append(sources, m.Call.Expansion.Sources()...)
	}
	for _, from := range sources {
		if name := from.Range.Filename; name != "" && unheld(name) {
			return fmt.Errorf("its instances depend on %s, which %s does not hold, so git cannot say what is deployed: use --state", j.rel(name), h.ref)
		}
	}
	return nil
}
