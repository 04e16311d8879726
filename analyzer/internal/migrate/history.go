package migrate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/git"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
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

// A former is an instance in a revision that the written moves lead into a member.
type former struct {
	*eval.Instance
	from   moves.Address
	member *shape
	// element is nil if the block's shape in the revision is none that we know.
	element *value.Value
	// collection is what the block repeats over.
	collection *value.Value
}

func (h *history) place(j *job, w *world) ([]placement, error) {
	if err := h.checkCollections(j, w, false); err != nil {
		return nil, err
	}
	formers, err := h.formers(j, h.deployed, w)
	if err != nil {
		return nil, fmt.Errorf("at %s, %w", h.ref, err)
	}
	if err := h.checkFresh(j, w, formers); err != nil {
		return nil, err
	}
	if err := h.checkCollections(j, w, len(formers) > 0); err != nil {
		return nil, err
	}

	var placed []placement
	unread := map[*shape][]placement{}
	for _, f := range formers {
		p := placement{deployed: f.Address, from: f.from, facts: factsOf(f.Instance)}
		if f.element != nil {
			if parts, err := j.keying.key.parts(f.element); err == nil {
				p.to = f.from.WithKey(joinKey(parts))
				placed = append(placed, p)
				continue
			}
		}
		unread[f.member] = append(unread[f.member], p)
	}
	// Where the block or its elements had another shape, its arguments must tell.
	for _, sh := range j.group {
		if placed, err = j.recognise(w, sh, unread[sh], placed, nil); err != nil {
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

func (h *history) checkCollections(j *job, w *world, deployed bool) error {
	for _, m := range w.instances {
		for _, sh := range j.group {
			if err := h.checkHeld(j, sh.collection(m), m, deployed); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkHeld declines a collection, or a call around it, that depends on a file whose
// deployed content git cannot give. If instances are deployed, that includes a tfvars
// file that the revision lacks: it may have been in use without being committed.
func (h *history) checkHeld(j *job, collection eval.Result, m *eval.Module, deployed bool) error {
	sources := collection.Sources()
	for ; m.Call != nil; m = m.Call.Expansion.Module {
		sources = append(sources, m.Call.Expansion.Sources()...)
	}
	for _, from := range sources {
		name := from.Range.Filename
		if name == "" {
			continue
		}
		_, err := h.deployed.files.Stat(name)
		if h.deployed.files.FromDisk(name) || deployed && err != nil && scope.IsValues(path.Base(name)) {
			return fmt.Errorf("its instances depend on %s, which %s does not hold, so git cannot say what is deployed: use --state", j.rel(name), h.ref)
		}
	}
	return nil
}

var errNoRoot = errors.New("this directory holds no module, so git cannot say what is deployed: use --state")

// formers returns the instances that the members had in a revision.
func (h *history) formers(j *job, rev *revision, w *world) ([]former, error) {
	t, err := rev.load()
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(t.root().Files) == 0 {
		return nil, errNoRoot
	}
	if err != nil {
		return nil, err
	}
	if _, err := rev.files.Stat(w.file); w.file != "" && err != nil {
		return nil, nil // the environment is new
	}
	inputs, err := rev.inputs(j, w.inputs)
	if err != nil {
		return nil, err
	}
	members := map[string]*shape{}
	for _, sh := range j.group {
		for _, addr := range j.addresses(sh.block) {
			members[addr] = sh
		}
	}
	root := j.root(t, inputs, nil)
	var all []former
	for _, frame := range t.frames {
		for _, b := range frame.Module.Blocks {
			leads, err := j.leadsToMember(frame, b)
			if leads {
				all, err = h.appendFormers(all, j, root, frame, b, members)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(all, func(a, b former) int { return a.Address.Compare(b.Address) })
	return all, nil
}

// inputs reads the files among some inputs as they are in the revision.
func (rev *revision) inputs(j *job, current []scope.Input) ([]scope.Input, error) {
	var inputs []scope.Input
	for _, in := range current {
		if in.File != nil {
			src, err := vfs.ReadFile(rev.files, in.File.Name)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if in.File = syntax.ParseValues(in.File.Name, src); err != nil || in.File.Err != nil {
				return nil, fmt.Errorf("%s cannot be read", j.rel(in.File.Name))
			}
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// leadsToMember reports whether the written moves may take an instance of a block in
// a revision into a member. It fails for a call that may have held a member unseen.
func (j *job) leadsToMember(frame *scope.Frame, b *analyzer.Block) (bool, error) {
	if b.Type != "resource" && b.Type != "module" {
		return false, nil
	}
	addr := moves.Path(frame).Child(moves.StepOf(b, moves.Key{}))
	for _, to := range j.before.moves.Destinations(addr) {
		if in, member := j.before.find(to); in != nil && in.Module == j.module && j.group.member(member) != nil {
			return true, nil
		}
		if slices.ContainsFunc(j.calls, func(calls moves.Address) bool { return calls.HasPrefix(to) }) {
			if _, err := frame.Child(b); err != nil {
				return false, fmt.Errorf("%s cannot be evaluated, since %w: use --state", addr, err)
			}
		}
	}
	return false, nil
}

func (h *history) appendFormers(all []former, j *job, root *eval.Module, frame *scope.Frame, b *analyzer.Block, members map[string]*shape) ([]former, error) {
	instances, err := instancesAt(root, moves.Path(frame))
	if err != nil {
		return nil, err
	}
	var sh *shape
	if migratable(b) {
		if g, err := newShapes(frame.Module, instances).groupOf(b); err == nil {
			if len(j.Key) > 0 {
				g.listMapValues(instances)
			}
			sh = g.member(b)
		}
	}
	for _, m := range instances {
		x := m.Expand(b)
		if !x.Known {
			return nil, unknown("its "+x.Repeat.Name, x.Value)
		}
		collection, elements := x.Result, map[moves.Key]*value.Value{}
		if sh != nil {
			found, _ := sh.elements(m) // without them, the arguments must tell
			for _, e := range found {
				elements[e.position] = e.value
			}
			collection = sh.collection(m)
		}
		if err := h.checkHeld(j, collection, m, false); err != nil {
			return nil, err
		}
		for _, instance := range x.Instances {
			from := j.before.moves.Apply(instance.Address)
			if member := members[from.Block().String()]; member != nil {
				all = append(all, former{instance, from, member, elements[instance.Key], collection.Value})
			}
		}
	}
	return all, nil
}
