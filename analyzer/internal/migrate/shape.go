package migrate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A form is one way to get instances from positions.
type form int

const (
	// overList is count = length(l), or a for_each over the indexes of l.
	overList form = iota
	// overMap is count with keys(m) or values(m), or a for_each over the indexes of
	// values(m).
	overMap
	// overProduct is count = length(a) * length(b) with division and modulo.
	overProduct
	// byLoop is for_each = { for i, v in l : i => v }, whose key we may replace.
	byLoop
	// byMap is a for_each over any other map with positional keys.
	byMap
)

// A series is a collection whose elements become instances.
type series struct {
	form form
	// coll is the list or the map. In a product it is the slower factor, and fast is
	// the other.
	coll, fast hclsyntax.Expression
	// origin is the same for series that are equally long whatever the inputs.
	origin string
	loop   *hclsyntax.ForExpr
}

// A shape says how one block derives its instances from a series.
type shape struct {
	source
	series
	block  *analyzer.Block
	repeat *hclsyntax.Attribute
	guards []guard
	// leader is the block whose instances this one counts or repeats, or nil. The
	// series and the first inherited guards are then the leader's.
	leader    *analyzer.Block
	inherited int
	// reads is set if the block selects from the series by its position.
	reads bool
}

func (sh *shape) counted() bool { return sh.repeat.Name == "count" }

// shapes finds the shapes of a module's blocks.
type shapes struct {
	source
	// isMap tells, where the text does not, whether a collection is a map.
	isMap func(hclsyntax.Expression) bool
	uses  func() map[string][]hcl.Range
	found map[*analyzer.Block]shapeOrError
}

type shapeOrError struct {
	shape *shape
	err   error
}

// of returns the shape of a block that has count or for_each.
func (all *shapes) of(b *analyzer.Block) (*shape, error) {
	if known, ok := all.found[b]; ok {
		return known.shape, known.err
	}
	all.found[b] = shapeOrError{err: errors.New("its instances depend on themselves")}
	sh := &shape{source: all.source, block: b, repeat: eval.Repeat(b)}
	read := all.readForEach
	if sh.counted() {
		read = all.readCount
	}
	if err := read(sh); err != nil {
		all.found[b] = shapeOrError{err: err}
		return nil, err
	}
	all.found[b] = shapeOrError{shape: sh}
	return sh, nil
}

// follow gives sh the series of the block that it takes its instances from.
func (all *shapes) follow(sh *shape, leader *analyzer.Block) error {
	lead, err := all.of(leader)
	if err != nil {
		return fmt.Errorf("it follows %s, and there %w", leader.Address(), err)
	}
	sh.series, sh.leader = lead.series, leader
	sh.guards, sh.inherited = slices.Concat(lead.guards, sh.guards), len(lead.guards)
	sh.reads = len(sh.picksFrom(sh.origin)) > 0
	return nil
}

func (all *shapes) readCount(sh *shape) error {
	lengths, guards, ok := all.factors(sh.repeat.Expr, 0)
	if ok && len(lengths) == 2 {
		sh.guards = guards
		ok = sh.readProduct(lengths)
	}
	if !ok || len(lengths) == 0 || len(lengths) > 2 {
		return fmt.Errorf("its count, %s, is not the length of the collection that it reads", all.brief(sh.repeat.Expr))
	}
	if len(lengths) == 2 {
		return nil
	}
	counted := lengths[0]
	// In length(on ? l : []) it may be l that the block reads.
	if inner, more := all.unlessEmpty(counted); len(more) > 0 && len(sh.picksFrom(all.originName(counted))) == 0 && len(sh.picksFrom(all.originName(inner))) > 0 {
		counted, guards = inner, append(guards, more...)
	}
	sh.origin = all.originName(counted)
	sh.guards = slices.DeleteFunc(guards, func(g guard) bool { return all.onlyNotEmpty(g, sh.origin) })
	if leader := all.repeated(all.originOf(counted)); leader != nil && leader.Attr("count") != nil {
		return all.follow(sh, leader)
	}
	picks := sh.picksFrom(sh.origin)
	sh.coll, sh.reads = analyzer.Unwrap(counted), len(picks) > 0
	if sh.reads {
		sh.coll = all.commonList(picks)
	}
	if m, _ := all.mapOf(sh.coll); m != nil {
		sh.form, sh.coll = overMap, m
	} else if !sh.reads && all.isMap(sh.coll) {
		sh.form = overMap
	}
	return nil
}

// factors takes a count apart into the collections whose lengths it multiplies and
// its on/off conditions. It reports false if there is anything else.
func (s source) factors(count hclsyntax.Expression, depth int) (lengths []hclsyntax.Expression, guards []guard, ok bool) {
	const maxDepth = 4
	count, guards = s.switchedOn(count, s.isZero)
	count = s.resolve(count)
	if args := arguments(count, 2, "try"); args != nil && s.isZero(args[1]) {
		count, guards = s.resolve(args[0]), append(guards, guard{text: "can(" + s.text(args[0]) + ")"})
	}
	if args := arguments(count, 1, "length"); args != nil {
		return args, guards, true
	}
	if s.isSwitch(count) {
		return nil, append(guards, guard{text: s.text(count) + " == 1"}), true
	}
	lhs, rhs, ok := operands(count, hclsyntax.OpMultiply)
	if !ok || depth == maxDepth {
		return nil, guards, s.text(count) == "1"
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

// picksFrom returns the collections with an origin that the block selects from by
// its position.
func (sh *shape) picksFrom(origin string) []hclsyntax.Expression {
	var lists []hclsyntax.Expression
	for _, pick := range sh.selections() {
		if sh.isPosition(pick.Key) && sh.closed(pick.Collection) && sh.originName(pick.Collection) == origin {
			lists = append(lists, analyzer.Unwrap(pick.Collection))
		}
	}
	return lists
}

// selections returns the places where the block selects by count.index or each. The
// padding in element(concat(l, [""]), i) is left out, since no instance reaches it.
func (sh *shape) selections() []eval.Selection {
	picks := eval.Selections(sh.Module, sh.block)
	for i, pick := range picks {
		if args := arguments(pick.Collection, 2, "concat"); args != nil && sh.text(args[1]) == `[""]` {
			picks[i].Collection = args[0]
		}
	}
	return picks
}

// commonList returns the list that the picks have their elements from.
func (s source) commonList(picks []hclsyntax.Expression) hclsyntax.Expression {
	_, isSplat := picks[0].(*hclsyntax.SplatExpr)
	if isSplat || slices.ContainsFunc(picks, func(other hclsyntax.Expression) bool { return !s.same(picks[0], other) }) {
		list, _ := s.unsplat(picks[0])
		return list
	}
	return picks[0]
}

// isPosition reports whether expr is the instance's own position, unchanged.
func (sh *shape) isPosition(expr hclsyntax.Expression) bool {
	if args := arguments(expr, 1, "tonumber", "tostring"); args != nil {
		expr = args[0]
	}
	_, ok := sh.whole(expr, sh.positionSymbols()...)
	return ok
}

// positionSymbols returns the names that hold the position.
func (sh *shape) positionSymbols() []scope.Target {
	switch {
	case sh.counted():
		return []scope.Target{scope.CountIndex}
	case sh.form == overList && sh.leader == nil:
		return []scope.Target{scope.EachKey, scope.EachValue, scope.Each}
	default:
		return []scope.Target{scope.EachKey, scope.Each}
	}
}

// readProduct finds which of two lists is divided into.
func (sh *shape) readProduct(lengths []hclsyntax.Expression) bool {
	for i := range lengths {
		sh.series = series{form: overProduct, coll: analyzer.Unwrap(lengths[i]), fast: analyzer.Unwrap(lengths[1-i])}
		sh.origin = sh.originName(sh.coll) + "*" + sh.originName(sh.fast)
		if slices.ContainsFunc(sh.selections(), func(pick eval.Selection) bool { return sh.factorPicked(pick) == 0 }) {
			sh.reads = true
			return true
		}
	}
	return false
}

// factorPicked returns 0 for slow[floor(i / n)], 1 for fast[i % n], and else -1.
func (sh *shape) factorPicked(pick eval.Selection) int {
	splits := func(expr hclsyntax.Expression, op *hclsyntax.Operation) bool {
		lhs, rhs, ok := operands(expr, op)
		if !ok || !sh.isPosition(lhs) {
			return false
		}
		length := arguments(sh.resolve(rhs), 1, "length")
		return length != nil && sh.originName(length[0]) == sh.originName(sh.fast)
	}
	floor := arguments(pick.Key, 1, "floor")
	wraps := arguments(pick.Expr, 2, "element") != nil && sh.isPosition(pick.Key)
	switch {
	case floor != nil && splits(floor[0], hclsyntax.OpDivide) && sh.same(pick.Collection, sh.coll):
		return 0
	case (wraps || splits(pick.Key, hclsyntax.OpModulo)) && sh.same(pick.Collection, sh.fast):
		return 1
	default:
		return -1
	}
}
