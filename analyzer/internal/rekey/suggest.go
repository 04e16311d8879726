package rekey

import (
	"cmp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxBlocks and maxWork bound the suggestions below one top module. Work is in steps of the
// evaluator, and a block of an excerpt counts as blockWork of them.
const (
	maxBlocks = 1000
	maxWork   = 40_000_000
	blockWork = 200
)

// A Suggester works out the rewrites for the frames below one top module. It is not safe
// for concurrent use.
type Suggester struct {
	// Branch, if set, returns the revision that a hint offers to migrate, or "".
	Branch func() string
	// Callers are the frames of the top module below other modules.
	Callers []*scope.Frame
	// Open is set once an outcome rests on inputs, and so may change with Callers.
	Open bool

	root *eval.Module
	// calls holds a trial for each of Callers.
	calls []trial
	done  map[framedBlock]outcome
	work  int
}

type framedBlock struct {
	frame *scope.Frame
	block *analyzer.Block
}

// An outcome is shared by the members of a group. It may have both a rewrite and a reason
// not to offer it.
type outcome struct {
	*suggestion
	err error
}

// A suggestion is a rewrite that was checked on the values that a module has by itself.
type suggestion struct {
	*Keying
	*revision
	// frame holds the block that is reported, and trials are what the rewrite is checked on.
	frame  *scope.Frame
	trials []trial
	// evident is set if no default and no made-up value gave the elements, and own if no input did.
	evident, own bool
	// migratable is set if migrate can do with the positions what the rewrite does.
	migratable bool
	// callers are the frames of the module below roots that have a backend. passed is set if no
	// default gives the elements there.
	callers []*scope.Frame
	passed  bool
}

// A trial is a frame, with the root and the overrides that give it values.
type trial struct {
	frame     *scope.Frame
	root      *eval.Module
	overrides []eval.Override
}

// instancesBelow returns the instances of the frame's module.
func (at trial) instancesBelow(root *eval.Module) ([]*eval.Module, error) {
	for _, override := range at.overrides {
		root = root.With(override)
	}
	return repeat.InstancesAt(root, moves.Path(at.frame))
}

func switchesOf(frame *scope.Frame, g repeat.Group) *repeat.Switches {
	var switches repeat.Switches
	for _, member := range g.Members() {
		switches.Add(frame, member)
	}
	return &switches
}

func (sg *Suggester) outcomeOf(frame *scope.Frame, b *analyzer.Block) outcome {
	if known, ok := sg.done[framedBlock{frame, b}]; ok {
		return known
	}
	if sg.root == nil {
		sg.root, sg.done = eval.NewRoot(frame.Top()), map[framedBlock]outcome{}
		sg.root.Secrets() // so that the roots that are made from it share them
	}
	var o outcome
	g, err := repeat.NewReader(frame.Module, nil).GroupOf(b)
	switch {
	case frame.Module.Partial:
		o.err = obstacle.New(obstacle.UnreadFile)
	case err != nil:
		o.err = err
	case len(g) > maxEdits:
		o.err = obstacle.New(obstacle.TooManyEdits, maxEdits)
	case sg.work > maxWork || len(sg.done) >= maxBlocks:
		o.err = obstacle.New(obstacle.TooManyBlocks)
	default:
		o.suggestion, o.err = sg.suggest(frame, g)
		if o.err == nil && !o.own {
			o.err = cmp.Or(o.checkVarFiles(), o.checkStages(), o.checkBranches(), o.checkCallersIDs())
		}
		if frame.Parent == nil && (o.err != nil || !o.own || switchesOf(frame, g).Any()) {
			o = sg.withCallers(frame, g, o)
		}
	}
	for _, member := range g.Members() {
		sg.done[framedBlock{frame, member}] = o
	}
	return o
}

// suggest rewrites a group of a frame. Its elements come from the top module's inputs,
// tfvars files and defaults, and are made up where those give none.
func (sg *Suggester) suggest(frame *scope.Frame, g repeat.Group) (*suggestion, error) {
	reader, switches := g.Reader(), switchesOf(frame, g)
	alone := func(overrides ...eval.Override) []trial { return []trial{{frame, sg.root, overrides}} }
	s, err := sg.suggestIn(alone(switches.On(sg.root)), frame, reader.Block, nil)
	if obstacle.Is(err, unknownValues...) {
		lack := err
		for _, unfiltered := range []bool{false, true} {
			made := sample(sg.root.With(switches.Everywhere), moves.Path(frame), g, unfiltered)
			s, err = sg.suggestIn(alone(made.override, switches.Everywhere), frame, reader.Block, made)
			if !obstacle.Is(err, obstacle.Empty) {
				break
			}
		}
		switch {
		case obstacle.Is(err, obstacle.NotEvaluated) && reader.Form == repeat.Range:
			err = obstacle.New(obstacle.NotALength, reader.Brief(reader.Argument.Expr))
		case obstacle.Is(err, obstacle.NotEvaluated, obstacle.WrongKind, obstacle.Empty):
			err = lack // the fault may lie with what was made up
		case obstacle.Is(err, obstacle.KeyRepeats):
			err = obstacle.New(obstacle.NoKey, reader.Name())
		}
	}
	// These are worded for migrate, which can be told more.
	switch {
	case obstacle.Is(err, obstacle.Keyed):
		return nil, obstacle.New(obstacle.KeyedByDefault)
	case obstacle.Is(err, obstacle.NoKey, obstacle.KeyOptional):
		return nil, obstacle.New(obstacle.Nameless, reader.Name())
	case obstacle.Is(err, obstacle.Empty, obstacle.DataSource):
		return nil, obstacle.New(obstacle.NoSample, reader.Name())
	default:
		return s, err
	}
}

var unknownValues = []obstacle.Code{obstacle.Unset, obstacle.DataSource, obstacle.Computed, obstacle.NotEvaluated, obstacle.Empty, obstacle.NoKey}

// byChance reports whether the key is a field that is unique only because there is one
// element, and is no name.
func (s *suggestion) byChance() bool {
	several := slices.ContainsFunc(s.values[s.Reader()], func(v *value.Value) bool { return v.Len() > 1 })
	return !several && s.Example.IsMapping() && len(s.Key) == 1 && len(s.Key[0]) > 0 && nameRank(s.Key[0][len(s.Key[0])-1]) >= plain
}

// suggestIn makes the rewrite and checks it in some trials. If made is set, it gives them values.
func (sg *Suggester) suggestIn(trials []trial, frame *scope.Frame, b *analyzer.Block, made *sampler) (_ *suggestion, err error) {
	s := &suggestion{Keying: &Keying{invented: made != nil, sampled: true}, frame: frame, trials: trials}
	for _, at := range trials {
		instances, err := at.instancesBelow(at.root)
		if err != nil {
			return nil, err
		}
		defer sg.charge(instances)
		s.instances = append(s.instances, instances...)
		if at.frame != frame {
			s.frames = append(s.frames, at.frame)
		}
	}
	s.Group, err = repeat.NewReader(frame.Module, s.instances).GroupOf(b)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(CheckReferrers(s.Group), checkMovesBack(s.Group), CheckPositional(s.Reader(), s.instances)); err != nil {
		return nil, err
	}
	if err := s.settle(nil); err != nil {
		return nil, err
	}
	for _, at := range trials {
		if err := checkSensitive(at, s.Group); err != nil {
			return nil, err
		}
	}
	if made != nil {
		if err := made.check(s.Keying, frame, sg.root.Secrets()); err != nil {
			return nil, err
		}
	}
	s.own = made == nil && !s.readsInput(s.Reader().Value)
	s.evident = s.own || (made == nil && s.frames == nil && s.knownWithoutDefaults(s.instances))
	if !s.evident && s.byChance() {
		return nil, obstacle.New(obstacle.NoKey, s.Reader().Name())
	}

	// The slots can be frozen if nothing outside the code can change the elements.
	modes := []slotMode{computedSlots}
	if s.own {
		modes = []slotMode{frozenSlots, computedSlots}
	}
	// Keys are best changed where they are made.
	ways := [][]CallerLoop{nil}
	if callers := CallerLoops(s.Group, []*scope.Frame{frame}); callers != nil {
		ways = [][]CallerLoop{callers, nil}
	}
	for _, callers := range ways {
		for _, s.slots = range modes {
			if err = sg.try(s, callers); err == nil {
				s.migratable = s.suitsMigrate()
				return s, nil
			}
		}
	}
	return nil, err
}

// suitsMigrate reports whether migrate, which makes up no count and computes no slots, can follow.
func (s *suggestion) suitsMigrate() bool {
	if s.invented || s.slots == frozenSlots || len(s.Slotted) == 0 {
		return !s.invented || (len(s.Slotted) == 0 && !s.Placed && s.Reader().Form != repeat.Range)
	}
	frozen := *s.Keying
	frozen.slots, frozen.sampled = frozenSlots, false
	_, err := frozen.Rewrite(nil)
	return err == nil
}

func (sg *Suggester) charge(instances []*eval.Module) {
	if len(instances) > 0 {
		sg.work += instances[0].Steps()
	}
}

func (s *suggestion) knownWithoutDefaults(instances []*eval.Module) bool {
	roots := map[*eval.Module]*eval.Module{}
	return !slices.ContainsFunc(instances, func(m *eval.Module) bool {
		if roots[m.Root()] == nil {
			roots[m.Root()] = m.Root().WithoutDefaults()
		}
		other := m.Counterpart(roots[m.Root()])
		if other == nil {
			return true
		}
		_, err := s.KeysIn(s.Reader(), other)
		return err != nil
	})
}

// try makes the rewrite and checks it.
func (sg *Suggester) try(s *suggestion, callers []CallerLoop) error {
	rewrite, err := s.Rewrite(callers)
	if err != nil {
		return err
	}
	edits := Edits(rewrite)
	for i, at := range s.trials {
		r, err := sg.verify(s, at, edits)
		if err != nil {
			return err
		}
		if i == 0 {
			s.revision, r.modules[s.frame] = r, r.modules[at.frame]
		}
		s.join(r)
	}
	return nil
}

// verify makes the edits in an excerpt, and compares the two in one trial.
func (sg *Suggester) verify(s *suggestion, at trial, edits []analyzer.Edit) (*revision, error) {
	modules := excerpt(at.frame, s.Keying, edits)
	for _, m := range modules {
		sg.work += blockWork * len(m.Blocks)
	}
	r, err := revise(at.frame, modules, s.Group, edits)
	if err != nil {
		return nil, err
	}
	old, now := scope.Replaced(at.frame.Top(), modules), scope.Replaced(at.frame.Top(), r.modules)
	compare := func(at trial, off bool) error {
		before, errBefore := at.instancesBelow(eval.NewRoot(old[0]))
		if errBefore != nil && off {
			return nil
		}
		after, errAfter := at.instancesBelow(eval.NewRoot(now[0]))
		defer sg.charge(before)
		defer sg.charge(after)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		return Verify(off, Rewritten{s.Keying, before, after})
	}
	if err := cmp.Or(compare(at, false), s.checkCycles(old, now)); err != nil {
		return nil, err
	}
	for _, off := range repeat.Off(switchesOf(at.frame, s.Group)) {
		if err := compare(trial{frame: at.frame, overrides: append(slices.Clip(at.overrides), off)}, true); err != nil {
			return nil, err
		}
	}
	return r, nil
}
