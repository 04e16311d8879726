package repeat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A Form is one way to get instances from positions.
type Form int

// The forms.
const (
	// List is count = length(l), or a for_each over the indexes of l.
	List Form = iota
	// Map is count with keys(m) or values(m), or a for_each over the indexes of
	// values(m).
	Map
	// Product is count = length(a) * length(b) with division and modulo.
	Product
	// Range is any other count, with a pick from a list by count.index.
	Range
	// Loop is for_each = { for i, v in l : i => v }, whose key we may replace.
	Loop
	// Keyed is a for_each over any other map with positional keys.
	Keyed
)

// A Series is a collection whose elements become instances.
type Series struct {
	Form Form
	// Collection is the list or the map. In a product it is the slower factor, and Fast is
	// the other.
	Collection, Fast hclsyntax.Expression
	// Maps says which of the two factors are maps. Their keys are the elements.
	Maps [2]bool
	// Origin is the same for series that are equally long whatever the inputs.
	Origin string
	Loop   *hclsyntax.ForExpr
	// Count is the number of a Range when it is on, and Pick what gives its elements.
	Count hclsyntax.Expression
	Pick  eval.Selection
	// onlyCounted is set if the text does not show whether the collection is a list.
	onlyCounted bool
}

// A Repetition says how one block derives its instances from a series.
type Repetition struct {
	Source
	Series
	Block    *analyzer.Block
	Argument *hclsyntax.Attribute
	Guards   []Guard
	// Leader is the block whose instances this one counts or repeats, or nil. The
	// series and the first Inherited guards are then the leader's; -1 says that each has its own.
	Leader    *analyzer.Block
	Inherited int
	// Reads is set if the block selects from the series by its position.
	Reads bool

	picks []eval.Selection
}

// Counted reports whether the block has count rather than for_each.
func (rep *Repetition) Counted() bool { return rep.Argument.Name == "count" }

// A Reader finds the repetitions of a module's blocks.
type Reader struct {
	Source
	// found is shared by all readers of the module, and complete once NewReader returns.
	found map[*analyzer.Block]reading
	// kin lists the repetitions of resources and calls by their origin, in source order.
	kin map[string][]*Repetition
	// instances tell, where the text does not, whether a collection is a map.
	instances []*eval.Module
}

type reading struct {
	rep *Repetition
	err error
}

type readerKey struct{}

// NewReader returns a reader of a module. Its instances, if any are given, tell maps from lists.
func NewReader(m *scope.Module, instances []*eval.Module) *Reader {
	all := scope.Cached(m, readerKey{}, func() Reader {
		all := Reader{Source: Source{m}, found: map[*analyzer.Block]reading{}, kin: map[string][]*Repetition{}}
		for _, b := range m.Blocks {
			if !b.Repeated() || (!b.HoldsObjects() && b.Type != "data") {
				continue
			}
			if rep, err := all.read(b); err == nil && b.HoldsObjects() {
				all.kin[rep.Origin] = append(all.kin[rep.Origin], rep)
			}
		}
		return all
	})
	all.instances = instances
	return &all
}

// Of returns the repetition of a resource, data source or call. The caller may change it.
func (all *Reader) Of(b *analyzer.Block) (*Repetition, error) {
	known, ok := all.found[b]
	if !ok || known.err != nil {
		return nil, cmp.Or(known.err, obstacle.New(obstacle.NotRepeated))
	}
	rep := *known.rep
	isMap := func(m *eval.Module) bool { return m.Value(rep.Collection).Value.IsMapping() }
	if rep.Form == List && rep.onlyCounted && slices.ContainsFunc(all.instances, isMap) {
		rep.Form = Map
	}
	return &rep, nil
}

func (all *Reader) read(b *analyzer.Block) (*Repetition, error) {
	if known, ok := all.found[b]; ok {
		return known.rep, known.err
	}
	all.found[b] = reading{err: obstacle.New(obstacle.SelfCounted)}
	rep := &Repetition{Source: all.Source, Block: b, Argument: eval.Repeat(b)}
	rep.picks = rep.findSelections()
	read := all.readForEach
	if rep.Counted() {
		read = all.readCount
	}
	if err := read(rep); err != nil {
		all.found[b] = reading{err: err}
		return nil, err
	}
	all.found[b] = reading{rep: rep}
	return rep, nil
}

// follow gives rep the series of the block that it takes its instances from.
func (all *Reader) follow(rep *Repetition, leader *analyzer.Block) error {
	lead, err := all.read(leader)
	if err != nil {
		return fmt.Errorf("it follows %s, and there %w", leader.Address(), err)
	}
	rep.Series, rep.Leader = lead.Series, leader
	rep.Guards, rep.Inherited = slices.Concat(lead.Guards, rep.Guards), len(lead.Guards)
	rep.Reads = len(rep.PicksFrom(rep.Origin)) > 0
	return nil
}

func (all *Reader) readCount(rep *Repetition) error {
	lengths, guards, ok := all.factors(rep.Argument.Expr, 0)
	if ok && len(lengths) == 2 {
		rep.Guards = guards
		ok = rep.readProduct(lengths)
	}
	if !ok || len(lengths) == 0 || len(lengths) > 2 {
		if all.readRange(rep) {
			return nil
		}
		return obstacle.New(obstacle.NotALength, all.Brief(rep.Argument.Expr))
	}
	if len(lengths) == 2 {
		return nil
	}
	counted := lengths[0]
	// In length(on ? l : []) it may be l that the block reads.
	if inner, more := all.unlessEmpty(counted); len(more) > 0 && len(rep.PicksFrom(all.OriginOf(counted))) == 0 && len(rep.PicksFrom(all.OriginOf(inner))) > 0 {
		counted, guards = inner, append(guards, more...)
	}
	rep.Origin = all.OriginOf(counted)
	rep.Guards = slices.DeleteFunc(guards, func(g Guard) bool { return all.onlyNotEmpty(g, rep.Origin) })
	if leader := all.RepeatedBlock(all.originOf(counted)); leader != nil && leader.Attr("count") != nil {
		return all.follow(rep, leader)
	}
	picks := rep.PicksFrom(rep.Origin)
	rep.Collection, rep.Reads = analyzer.Unwrap(counted), len(picks) > 0
	if rep.Reads {
		rep.Collection = all.commonList(picks)
	}
	if m, _ := all.MapOf(rep.Collection); m != nil {
		rep.Form, rep.Collection = Map, m
	}
	rep.onlyCounted = !rep.Reads
	readsNoList := func(pick eval.Selection) bool { return Wraps(pick) || all.ListsInstances(pick.Collection) }
	if !rep.Reads && len(rep.Followed()) == 0 && !slices.ContainsFunc(rep.Selections(), readsNoList) {
		all.readRange(rep) // it may count one list and read another
	}
	return nil
}

// factors takes a count apart into the collections whose lengths it multiplies and
// its on/off conditions. It reports false if there is anything else.
func (s Source) factors(count hclsyntax.Expression, depth int) (lengths []hclsyntax.Expression, guards []Guard, ok bool) {
	const maxDepth = 4
	count, guards = s.SwitchedOn(count, s.isZero)
	count = s.Definition(count)
	if args := Arguments(count, 2, "try"); args != nil && s.isZero(args[1]) {
		count, guards = s.Definition(args[0]), append(guards, Guard{Text: "can(" + s.Code(args[0]) + ")"})
	}
	if args := Arguments(count, 1, "length"); args != nil {
		return args, guards, true
	}
	if s.isSwitch(count) {
		return nil, append(guards, Guard{Text: s.Code(count) + " == 1", factor: count}), true
	}
	lhs, rhs, ok := operands(count, hclsyntax.OpMultiply)
	if !ok || depth == maxDepth {
		return nil, guards, s.Code(count) == "1"
	}
	for _, side := range []hclsyntax.Expression{lhs, rhs} {
		more, moreGuards, ok := s.factors(side, depth+1)
		if !ok {
			return nil, nil, false
		}
		lengths, guards = append(lengths, more...), append(guards, moreGuards...)
	}
	return lengths, guards, true
}

// PicksFrom returns the collections with an origin that the block selects from by
// its position.
func (rep *Repetition) PicksFrom(origin string) []hclsyntax.Expression {
	var lists []hclsyntax.Expression
	for _, pick := range rep.Selections() {
		if rep.IsPosition(pick.Key) && rep.Closed(pick.Collection) && rep.OriginOf(pick.Collection) == origin {
			lists = append(lists, analyzer.Unwrap(pick.Collection))
		}
	}
	return lists
}

// Selections returns the places where the block selects by count.index or each. The
// padding in element(concat(l, [""]), i) is left out, since no instance reaches it.
func (rep *Repetition) Selections() []eval.Selection {
	if rep.picks == nil {
		return rep.findSelections()
	}
	return slices.Clone(rep.picks)
}

func (rep *Repetition) findSelections() []eval.Selection {
	picks := eval.Selections(rep.Module, rep.Block)
	for i, pick := range picks {
		if args := Arguments(pick.Collection, 2, "concat"); args != nil && rep.Code(args[1]) == `[""]` {
			picks[i].Collection = args[0]
		}
	}
	return picks
}

// commonList returns the list that the picks have their elements from.
func (s Source) commonList(picks []hclsyntax.Expression) hclsyntax.Expression {
	// The others may be computed from the list itself, whose elements make the better keys.
	if i := slices.IndexFunc(picks, func(list hclsyntax.Expression) bool { return s.canonical(list) == s.OriginOf(list) }); i >= 0 {
		return picks[i]
	}
	_, isSplat := picks[0].(*hclsyntax.SplatExpr)
	if isSplat || slices.ContainsFunc(picks, func(other hclsyntax.Expression) bool { return !s.Same(picks[0], other) }) {
		list, _ := s.Unsplat(picks[0])
		return list
	}
	return picks[0]
}

// IsPosition reports whether expr is the instance's own position, unchanged.
func (rep *Repetition) IsPosition(expr hclsyntax.Expression) bool {
	if args := Arguments(expr, 1, "tonumber", "tostring"); args != nil {
		expr = args[0]
	}
	_, ok := rep.Whole(expr, rep.PositionSymbols()...)
	return ok
}

// PositionSymbols returns the names that hold the position.
func (rep *Repetition) PositionSymbols() []scope.Target {
	switch {
	case rep.Counted():
		return []scope.Target{scope.CountIndex}
	case rep.Form == List && rep.Leader == nil:
		return []scope.Target{scope.EachKey, scope.EachValue, scope.Each}
	default:
		return []scope.Target{scope.EachKey, scope.Each}
	}
}

// readProduct finds which of two lists is divided into.
func (rep *Repetition) readProduct(lengths []hclsyntax.Expression) bool {
	for i := range lengths {
		rep.Series = Series{Form: Product, Collection: analyzer.Unwrap(lengths[i]), Fast: analyzer.Unwrap(lengths[1-i])}
		rep.Origin = rep.OriginOf(rep.Collection) + "*" + rep.OriginOf(rep.Fast)
		if slices.ContainsFunc(rep.Selections(), func(pick eval.Selection) bool { return rep.FactorPicked(pick) == 0 }) {
			rep.Collection, rep.Maps[0] = rep.factor(0, rep.Collection)
			rep.Fast, rep.Maps[1] = rep.factor(1, rep.Fast)
			rep.Reads = true
			return true
		}
	}
	return false
}

// factor returns the list or map that the block reads for one part of a product. What is
// counted may be a set, which would give the product another order.
func (rep *Repetition) factor(part int, counted hclsyntax.Expression) (_ hclsyntax.Expression, isMap bool) {
	for _, pick := range rep.Selections() {
		if rep.FactorPicked(pick) != part {
			continue
		}
		list, _ := rep.Unsplat(pick.Collection)
		if m, _ := rep.MapOf(list); m != nil {
			return m, true
		}
		if rep.Same(list, counted) {
			return list, false
		}
	}
	return counted, false
}

// FactorPicked returns 0 for slow[floor(i / n)], 1 for fast[i % n], and else -1. The
// pick may be from any list that is in the order of that factor.
func (rep *Repetition) FactorPicked(pick eval.Selection) int {
	splits := func(expr hclsyntax.Expression, op *hclsyntax.Operation) bool {
		lhs, rhs, ok := operands(expr, op)
		if !ok || !rep.IsPosition(lhs) {
			return false
		}
		length := Arguments(rep.Definition(rhs), 1, "length")
		return length != nil && rep.OriginOf(length[0]) == rep.OriginOf(rep.Fast)
	}
	inOrderOf := func(factor hclsyntax.Expression) bool {
		return rep.Closed(pick.Collection) && rep.OrderOf(pick.Collection) == rep.OrderOf(factor)
	}
	floor := Arguments(pick.Key, 1, "floor")
	wraps := Arguments(pick.Expr, 2, "element") != nil && rep.IsPosition(pick.Key)
	switch {
	case floor != nil && splits(floor[0], hclsyntax.OpDivide) && inOrderOf(rep.Collection):
		return 0
	case (wraps || splits(pick.Key, hclsyntax.OpModulo)) && inOrderOf(rep.Fast):
		return 1
	default:
		return -1
	}
}
