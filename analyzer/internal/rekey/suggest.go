package rekey

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"

	udiff "github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/edit"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxPairs bounds a module's blocks times its repeated ones. Each suggestion reads the
// whole module, so past it they would take time that grows with the square of its size.
const maxPairs = 250_000

// A suggestion is a rewrite that was checked on the values that a module has by itself.
type suggestion struct {
	*Keying
	// before and after are the frames from the top down, and files those that differ.
	before, after []*scope.Frame
	files         map[string]*syntax.File
	// evident is set if no default and no made-up value gave the elements.
	evident bool
}

// suggest rewrites a block of a frame. Its elements come from the top module's inputs,
// tfvars files and defaults, and are made up where those give none.
func suggest(frame *scope.Frame, b *analyzer.Block) (*suggestion, error) {
	if err := suggestible(frame.Module); err != nil {
		return nil, err
	}
	g, err := repeat.NewReader(frame.Module, nil).GroupOf(b)
	if err != nil {
		return nil, err
	}
	var switches repeat.Switches
	for _, member := range g.Members() {
		switches.Add(frame, member)
	}
	root := eval.NewRoot(frame.Top())
	s, err := suggestFor(frame, b, root, false, switches.On(root))
	if err == nil && !s.evident && s.byChance() {
		err = obstacle.New(obstacle.NoKey, g.Reader().Name())
	}
	if obstacle.Is(err, obstacle.Keyed) {
		err = obstacle.New(obstacle.KeyedByDefault)
	}
	if !obstacle.Is(err, unknownValues...) {
		return s, err
	}
	invent := sample(root.With(switches.Everywhere), moves.Path(frame), g.Reader())
	s, errSampled := suggestFor(frame, b, root, true, invent, switches.Everywhere)
	switch {
	case obstacle.Is(errSampled, obstacle.NotEvaluated) && g.Reader().Form == repeat.Range:
		return nil, obstacle.New(obstacle.NotALength, g.Reader().Brief(g.Reader().Argument.Expr))
	case obstacle.Is(errSampled, obstacle.NotEvaluated, obstacle.WrongKind, obstacle.Empty):
		return nil, err // the fault may lie with what was made up
	case obstacle.Is(errSampled, obstacle.Keyed):
		return nil, obstacle.New(obstacle.KeyedByDefault)
	case obstacle.Is(errSampled, obstacle.KeyRepeats), errSampled == nil && s.byChance():
		return nil, obstacle.New(obstacle.NoKey, g.Reader().Name())
	default:
		return s, errSampled
	}
}

var unknownValues = []obstacle.Code{obstacle.Unset, obstacle.DataSource, obstacle.Computed, obstacle.NotEvaluated, obstacle.Empty, obstacle.NoKey}

// byChance reports whether the key is a field that is unique only because there is one
// element, and is no name.
func (s *suggestion) byChance() bool {
	several := slices.ContainsFunc(s.values[s.Reader()], func(v *value.Value) bool { return v.Len() > 1 })
	return !several && s.Example.IsMapping() && len(s.Key) == 1 && len(s.Key[0]) > 0 && nameRank(s.Key[0][len(s.Key[0])-1]) >= plain
}

var (
	idsName = regexp.MustCompile(`(^|_)ids$`)
	// standingIDs are of things that exist before the configuration does.
	standingIDs = regexp.MustCompile(`(^|_)(account|organization|project|subscription|tenant)_ids$`)
)

// keyedByCallersIDs reports whether the keys would be ids that a caller passes. They are often
// unknown until apply, so the right rewrite depends on the callers, which only migrate sees.
func (s *suggestion) keyedByCallersIDs(frame *scope.Frame) bool {
	reader := s.Reader()
	input, ok := reader.Whole(reader.Definition(reader.Collection), scope.Var)
	return ok && s.invented && reader.Form == repeat.List && s.Key.isElement() && frame.Parent == nil && !deployable(frame.Module) &&
		idsName.MatchString(input.Name) && !standingIDs.MatchString(input.Name)
}

func suggestible(m *scope.Module) error {
	repeated := scope.Cached(m, "repeated blocks", func() int {
		return len(slices.DeleteFunc(slices.Clone(m.Blocks), func(b *analyzer.Block) bool { return !repeat.Repeated(b) }))
	})
	switch {
	case m.Partial:
		return obstacle.New(obstacle.UnreadFile)
	case repeated*len(m.Blocks) > maxPairs:
		return obstacle.New(obstacle.TooManyBlocks)
	default:
		return nil
	}
}

func suggestFor(frame *scope.Frame, b *analyzer.Block, root *eval.Module, invented bool, overrides ...eval.Override) (*suggestion, error) {
	instancesOf := func(root *eval.Module) ([]*eval.Module, error) {
		for _, override := range overrides {
			root = root.With(override)
		}
		return repeat.InstancesAt(root, moves.Path(frame))
	}
	instances, err := instancesOf(root)
	if err != nil {
		return nil, err
	}
	g, err := repeat.NewReader(frame.Module, instances).GroupOf(b)
	if err != nil {
		return nil, err
	}
	s := &suggestion{Keying: &Keying{Group: g, instances: instances, invented: invented, sampled: true, Slots: ComputedSlots}}
	if err := cmp.Or(CheckReferrers(g), CheckPositional(g.Reader(), instances)); err != nil {
		return nil, err
	}
	if err := s.settle(nil); err != nil {
		return nil, err
	}
	if invented {
		if err := s.checkInvented(frame, root.Secrets()); err != nil {
			return nil, err
		}
	}
	s.evident = !invented && s.knownWithoutDefaults()
	s.before = scope.Edited(frame.Top(), nil)

	// The slots can be frozen if nothing outside the code can change the elements.
	modes := []SlotMode{ComputedSlots}
	if !invented && s.restsOn(func(from eval.Source) bool { return !isInput(from) }) {
		modes = []SlotMode{FrozenSlots, ComputedSlots}
	}
	// Keys are best changed where they are made.
	ways := [][]CallerLoop{nil}
	if frame.Parent != nil {
		if callers := CallerLoops(g, []*scope.Frame{frame}); callers != nil {
			ways = [][]CallerLoop{callers, nil}
		}
	}
	for _, callers := range ways {
		for _, s.Slots = range modes {
			if err = s.try(callers, instancesOf); err == nil {
				return s, nil
			}
		}
	}
	return nil, err
}

// restsOn reports whether test holds for all that the elements are computed from.
func (s *suggestion) restsOn(test func(eval.Source) bool) bool {
	return !slices.ContainsFunc(s.instances, func(m *eval.Module) bool {
		return slices.ContainsFunc(s.Reader().Value(m).Sources(), func(from eval.Source) bool { return !test(from) })
	})
}

func (s *suggestion) knownWithoutDefaults() bool {
	root := s.instances[0].Root().WithoutDefaults()
	return !slices.ContainsFunc(s.instances, func(m *eval.Module) bool {
		other := m.Counterpart(root)
		if other == nil {
			return true
		}
		_, err := s.KeysIn(s.Reader(), other)
		return err != nil
	})
}

// try makes the rewrite and checks it.
func (s *suggestion) try(callers []CallerLoop, instancesOf func(*eval.Module) ([]*eval.Module, error)) error {
	s.after, s.files = s.before, map[string]*syntax.File{}
	rewrite, err := s.Rewrite(callers)
	if err != nil {
		return err
	}
	err = Apply([]*Rewrite{rewrite}, func(edits []analyzer.Edit) ([]*scope.Frame, error) {
		changed, err := spliceAll(s.after, edits)
		maps.Copy(s.files, changed)
		s.after = scope.Edited(s.after[0], changed)
		return s.after, err
	})
	if err != nil {
		return err
	}
	after, err := instancesOf(eval.NewRoot(s.after[0]))
	if err != nil {
		return err
	}
	return cmp.Or(Verify(Rewritten{s.Keying, s.instances, after}), s.CheckCycles(s.before, s.after))
}

// edits returns the lines that differ. A member that was formatted stays so.
func (s *suggestion) edits() []analyzer.Edit {
	var edits []analyzer.Edit
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		var old string
		for _, f := range s.before {
			if file := f.Module.File(name); file != nil {
				old = string(file.Src)
			}
		}
		for _, e := range udiff.Lines(old, string(s.aligned(s.files[name]))) {
			edits = append(edits, analyzer.Edit{Range: edit.Span(name, e.Start, e.End), Text: e.New})
		}
	}
	return edits
}

func (s *suggestion) aligned(file *syntax.File) []byte {
	src := file.Src
	for _, b := range slices.Backward(file.Blocks) {
		for _, rep := range s.Group {
			if rep.Block.Range.Filename != file.Name || rep.Block.Address() != b.Address() {
				continue
			}
			if old := []byte(rep.Text(rep.Block.Range)); bytes.Equal(hclwrite.Format(old), old) {
				src = slices.Concat(src[:b.Range.Start.Byte], hclwrite.Format(b.Range.SliceBytes(src)), src[b.Range.End.Byte:])
			}
		}
	}
	return src
}
