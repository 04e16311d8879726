package eval

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Instance is one instance of a resource, data source or module call.
//
// The element that it stands for is EachValue under for_each, and what
// [Instance.Picks] returns under count. Compare elements, even unknown ones, with a
// [value.Identifier], and print them with [value.Value.String].
type Instance struct {
	Expansion *Expansion
	Key       addrs.Key
	Address   addrs.Address
	// EachKey and EachValue are nil without for_each. EachKey.Positional reports
	// whether the key is or contains a position in a list.
	EachKey, EachValue *value.Value

	index *value.Value
	child *Module
}

// Value evaluates an expression with this instance's count.index or each. The
// expression need not come from the module's own files.
func (i *Instance) Value(expr hclsyntax.Expression) Result {
	return i.Expansion.Module.run.ask(func() *value.Value { return i.env().eval(expr) })
}

func (i *Instance) env() *env {
	e := i.Expansion.Module.env()
	e.instance = i
	return e
}

// Child returns the module instance that this instance of a call makes, or why its
// source is not available.
func (i *Instance) Child() (*Module, error) {
	if i.child == nil {
		parent := i.Expansion.Module
		frame, err := parent.Frame.Child(i.Expansion.Block)
		if err != nil {
			return nil, err
		}
		i.child = &Module{Frame: frame, Address: i.Address, Call: i, run: parent.run, workDir: parent.workDir}
	}
	return i.child, nil
}

// A Selection is a place where a block selects from a collection by count.index or
// each: x[i], element(x, i) or lookup(x, i).
type Selection struct {
	// Expr is the whole selection, and Collection and Key its operands.
	Expr, Collection, Key hclsyntax.Expression
}

// A Pick is what a selection yields for one instance.
type Pick struct {
	Selection
	// Result is the element.
	Result
	// From is the collection.
	From Result
}

// Selections returns the selections in a block of m, outer ones first.
func Selections(m *scope.Module, block *analyzer.Block) []Selection {
	var found []Selection
	block.Inspect(func(expr hclsyntax.Expression) bool {
		var s Selection
		switch e := expr.(type) {
		case *hclsyntax.IndexExpr:
			s = Selection{e, e.Collection, e.Key}
		case *hclsyntax.FunctionCallExpr:
			if (e.Name == "element" || e.Name == "lookup") && len(e.Args) >= 2 {
				s = Selection{e, e.Args[0], e.Args[1]}
			}
		}
		if s.Expr != nil && PerInstance(m, s.Key) {
			found = append(found, s)
		}
		return true
	})
	return found
}

// PerInstance reports whether an expression of m mentions count.index or each.
func PerInstance(m *scope.Module, expr hclsyntax.Expression) bool {
	return analyzer.Holds(expr, func(inner hclsyntax.Expression) bool {
		// By name, since the expression need not come from the module's files.
		ref, ok := inner.(*hclsyntax.ScopeTraversalExpr)
		if !ok || (ref.Traversal.RootName() != "count" && ref.Traversal.RootName() != "each") {
			return false
		}
		return !slices.Contains([]scope.Target{scope.ForKey, scope.ForValue, scope.Iterator}, m.Bind(ref).Target)
	})
}

// collection evaluates what is selected from. If that is the same for every instance,
// as x[*].id and keys(x) are, it does so once.
func (e *env) collection(expr hclsyntax.Expression) *value.Value {
	_, isName := expr.(*hclsyntax.ScopeTraversalExpr)
	if isName || e.checking || e.instance == nil || e.symbols != nil {
		return e.eval(expr)
	}
	x := e.instance.Expansion
	shared, ok := x.shared[expr]
	if !ok {
		if x.shared == nil {
			x.shared = map[hclsyntax.Expression]*definition{}
		}
		if !PerInstance(x.Module.Frame.Module, expr) {
			shared = &definition{inline: true}
		}
		x.shared[expr] = shared
	}
	if shared == nil {
		return e.eval(expr)
	}
	return e.use(shared, func() *value.Value { return e.eval(expr) })
}

// Picks evaluates selections of the instance's block. One that is an error here,
// as behind a condition that does not hold, yields an unknown that is [value.Invalid].
func (i *Instance) Picks(selections []Selection) []Pick {
	picks := make([]Pick, len(selections))
	for n, s := range selections {
		picks[n] = Pick{s, i.Value(s.Expr), i.Value(s.Collection)}
	}
	return picks
}

// An Argument is the value that an instance gives one of its arguments.
type Argument struct {
	// Path is the name, after the types and numbers of the blocks around it, as in
	// ingress.0.port. Dynamic blocks are expanded. In a plan, ingress.# is their number.
	Path  string
	Value *value.Value
}

// Arguments evaluates all the arguments of the instance but the meta-arguments.
func (i *Instance) Arguments() []Argument {
	var args []Argument
	result := i.Expansion.Module.run.ask(func() *value.Value {
		args = i.env().appendArguments(nil, "", i.Expansion.Block)
		return null()
	})
	if result.Value.Kind() == value.Unknown {
		return []Argument{{"", result.Value}}
	}
	return args
}

func isMeta(block *analyzer.Block, name string) bool {
	meta := []string{"count", "for_each", "depends_on", "provider", "lifecycle"}
	if block.Type == "module" {
		meta = []string{"count", "for_each", "depends_on", "providers", "lifecycle", "source", "version"}
	}
	return block.Parent == nil && slices.Contains(meta, name)
}

func (e *env) appendArguments(args []Argument, prefix string, block *analyzer.Block) []Argument {
	for _, a := range block.Attrs {
		switch {
		case isMeta(block, a.Name):
		case e.planning != nil && block.Parent == nil:
			args = append(args, Argument{a.Name, e.instance.argument(a)})
		default:
			args = append(args, Argument{prefix + a.Name, e.eval(a.Expr).Settled()})
		}
	}
	numbers := map[string]int{}
	for _, nested := range block.Blocks {
		if isMeta(block, nested.Type) || (e.planning != nil && isProcedure(nested)) {
			continue
		}
		for _, inner := range e.repetitions(nested) {
			args = inner.appendArguments(args, prefix+nested.Type+"."+strconv.Itoa(numbers[nested.Type])+".", nested)
			numbers[nested.Type]++
		}
	}
	if e.planning != nil {
		args = e.appendCounts(args, prefix, block, numbers)
	}
	return args
}

// repetitions returns the scope of each block that a nested block generates. An
// unknown number of them is represented by one, with an unknown iterator.
func (e *env) repetitions(nested *analyzer.Block) []*env {
	if nested.Repeat == nil {
		return []*env{e}
	}
	collection := e.eval(nested.Repeat).Settled()
	if collection.Kind() == value.Unknown {
		if e.planning == nil {
			return []*env{e.with(nested.Iterator, value.Derive("iterator", collection))}
		}
		collection = collection.IfOn()
		if collection.Kind() == value.Unknown {
			return []*env{e.with(nested.Iterator, pair(anyEntry(collection)))}
		}
	}
	if !e.Charge(4 * collection.Len()) {
		return nil
	}
	var all []*env
	for key, elem := range collection.All() {
		all = append(all, e.with(nested.Iterator, pair(key, elem)))
	}
	return all
}

func pair(key, elem *value.Value) *value.Value {
	return value.NewObject([]value.Entry{{Key: value.Str("key"), Value: key}, {Key: value.Str("value"), Value: elem}})
}
