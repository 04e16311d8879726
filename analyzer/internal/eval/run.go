package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// The limits on evaluation. Past them a value is unknown, with the limit as its cause.
const (
	// MaxSteps bounds one definition, not counting those that it refers to.
	MaxSteps = 1_500_000
	// MaxModuleSteps bounds all the work of one [Evaluator], and MaxRootSteps all
	// the work below one [NewRoot].
	MaxModuleSteps = 4_000_000
	MaxRootSteps   = 8_000_000
	// MaxDepth bounds the nesting of expressions, counted through references.
	MaxDepth = 5000
	// MaxInstances bounds the instances of one block.
	MaxInstances = 10_000
)

// A run is the state that all evaluation below one top module shares.
type run struct {
	// checking leaves instances and resources unknown, and open the top variables.
	checking, open bool
	// noDefaults leaves unknown the top variables that only a default would set.
	noDefaults bool
	// supposed, if set, is evaluated as if its elements were instead.
	supposed *hclsyntax.TupleConsExpr
	instead  []hclsyntax.Expression

	total, maxTotal int
	// named holds the instances that unknowns may come from, by address.
	named map[string]*Instance
	// current is the definition being computed, and steps what it has spent.
	current *definition
	steps   int
	// discounted is the part of steps that [run.discard] has left.
	discounted int
	// depth is the present nesting, and peak the deepest that current has reached.
	depth, peak int
	// aborted, once set, is the answer to the whole question being asked.
	aborted *value.Value
	cyclic  bool
	supply  Supply

	override Override
	planning *Planning
	// workspace is recorded wherever terraform.workspace is read.
	workspace definition

	// portable holds, for checking, the definitions that are the same from every working directory.
	portable map[frameNode]*definition
	secrets  *secret.Set
	// readPrivate is set once the function being called has read a file that git ignores.
	readPrivate bool
}

// A frameNode is a part of a module as one frame sees it.
type frameNode struct {
	frame *scope.Frame
	node  any
}

// A definition is a value that is computed once.
type definition struct {
	source Source
	value  *value.Value // nil until it is computed
	// height is the nesting that the computation needed. It counts again on each use,
	// so MaxDepth falls on the same questions whatever is already computed.
	height          int
	running, cyclic bool
	// inline is set for a part of an expression, whose errors try can catch.
	inline bool
	// placed is set if the value may depend on the working directory.
	placed bool
	uses   []*definition
}

// spend takes steps from the total budget.
func (r *run) spend(steps int) bool {
	r.total += steps
	if r.total > r.maxTotal && r.aborted == nil {
		r.aborted = value.Exceeded("the limit of %d evaluation steps for a module", r.maxTotal)
	}
	return r.total <= r.maxTotal
}

// Charge takes steps from the current definition, and reports whether to go on.
func (r *run) Charge(steps int) bool {
	r.steps += steps
	if r.steps > MaxSteps {
		return false // the work is refused, so the total does not pay for it
	}
	return r.spend(steps) && r.aborted == nil
}

// discardedShare is how many steps count as one if nothing of them is kept. The limits
// bound memory too, and a filter for each element of a long list takes only time.
const discardedShare = 8

// discard takes back most of the steps since the current definition had spent steps,
// and of those discounted. No step is discounted twice.
func (r *run) discard(steps, discounted int) {
	fresh := (r.steps - steps) - (r.discounted - discounted)
	left := (fresh + discardedShare - 1) / discardedShare
	r.steps, r.total, r.discounted = r.steps-fresh+left, r.total-fresh+left, r.discounted+left
}

// stopped returns what stands for a value once Charge has said to stop.
func (r *run) stopped() *value.Value {
	if r.aborted != nil {
		return r.aborted
	}
	return value.Exceeded("the limit of %d evaluation steps for an expression", MaxSteps)
}

func (r *run) reach(depth int) bool {
	r.peak = max(r.peak, depth)
	if depth > MaxDepth && r.aborted == nil {
		r.aborted = value.Exceeded("the limit of %d nested expressions and references", MaxDepth)
	}
	return r.aborted == nil
}

// use returns the value of a definition, computing it if this is its first use.
func (r *run) use(d *definition, compute func() *value.Value) *value.Value {
	switch {
	case !r.Charge(1):
		return r.stopped()
	case d.running || d.cyclic:
		r.aborted, r.cyclic = value.Fail("a cycle of references").Settled(), true
	case d.value == nil:
		r.compute(d, compute)
	}
	r.record(d)
	r.current.placed = r.current.placed || d.placed
	if !r.reach(r.depth + d.height) {
		return r.aborted
	}
	return d.value
}

func (r *run) record(d *definition) {
	if uses := r.current.uses; !r.checking && (len(uses) == 0 || uses[len(uses)-1] != d) {
		r.current.uses = append(r.current.uses, d)
	}
}

func (r *run) compute(d *definition, compute func() *value.Value) {
	current, steps, discounted, peak := r.current, r.steps, r.discounted, r.peak
	r.current, r.steps, r.peak = d, 0, r.depth
	d.running, d.uses = true, nil
	defer func() {
		d.running = false
		r.current, r.steps, r.discounted, r.peak = current, steps, discounted, peak
	}()

	v := compute()
	if r.steps > MaxSteps {
		v = r.stopped()
	}
	if !d.inline {
		v = v.Settled()
	}
	// After an abort the value is left out: asked for from less deep, it may be known.
	d.cyclic = r.cyclic
	if r.aborted == nil {
		d.value, d.height = v, r.peak-r.depth
	}
}

// ask answers one question from outside the package.
func (r *run) ask(compute func() *value.Value) (result Result) {
	r.aborted, r.cyclic, r.depth = nil, false, 0
	result.from, result.run = &definition{}, r
	defer func() {
		// go-cty panics on operands that it does not expect. One that gets past our
		// checks must not end the run.
		if fault := recover(); fault != nil {
			result.Value = value.Exceeded("what the evaluator can do (%T)", fault)
		}
	}()
	r.compute(result.from, compute)
	result.Value = result.from.value
	if r.aborted != nil {
		result.Value = r.aborted
	}
	return result
}

// A Result is a value together with what it was computed from.
type Result struct {
	Value *value.Value
	from  *definition
	run   *run
}

// A Source is one piece of text that a result depends on.
type Source struct {
	// Name is an address within its module, such as var.x, local.x, output.x or, for
	// a count or for_each, aws_x.y. It is "the type of var.x" for a type, and empty for
	// a file that a function reads.
	Name string
	// Range is the expression that gives the value. For a variable that is the
	// caller's argument, the entry in a tfvars file, or the default; from --var it has
	// no Filename. For a file, or a directory that was listed, it has only a Filename.
	Range hcl.Range
	// Expr is the expression at Range, or nil for a file.
	Expr hclsyntax.Expression

	file *syntax.File
}

// Text returns the source text of a part of Expr.
func (s Source) Text(part hclsyntax.Expression) string {
	if s.file == nil {
		return ""
	}
	return string(part.Range().SliceBytes(s.file.Src))
}

// Sources returns each definition and file that was consulted for the result,
// conditions included, nearest first. It is incomplete once [Module.Spent].
func (r Result) Sources() []Source {
	var sources []Source
	listed := map[Source]bool{{}: true}
	order, _ := r.consulted()
	for _, d := range order {
		if !listed[d.source] {
			listed[d.source] = true
			sources = append(sources, d.source)
		}
	}
	return sources
}

// Path returns the shortest chain of definitions from one of [Result.Sources] to
// the result.
func (r Result) Path(from Source) []Source {
	var path []Source
	order, user := r.consulted()
	if i := slices.IndexFunc(order, func(d *definition) bool { return d.source == from }); i >= 0 {
		for d := order[i]; d != nil; d = user[d] {
			if d.source != (Source{}) {
				path = append(path, d.source)
			}
		}
	}
	return path
}

// consulted returns the definitions breadth first, and the first user of each.
func (r Result) consulted() (order []*definition, user map[*definition]*definition) {
	order, user = []*definition{r.from}, map[*definition]*definition{r.from: nil}
	for i := 0; i < len(order) && r.run.spend(len(order[i].uses)/4+i%2); i++ {
		for _, d := range order[i].uses {
			if _, seen := user[d]; !seen {
				order, user[d] = append(order, d), order[i]
			}
		}
	}
	return order, user
}
