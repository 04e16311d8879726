package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// Planning makes a root module read references as a plan does. An argument that a
// resource is given is known to those who refer to it, and whatever may exist is taken
// to.
type Planning struct {
	// Stored reports whether an argument's value is the state's, not the code's.
	Stored func(i *Instance, argument string) bool
	// Defaulted reports whether a variable of a library keeps its default.
	Defaulted func(variable string) bool
}

// Planned returns a fresh instance of a root module, which is evaluated for a plan.
func (m *Module) Planned(planning Planning) *Module {
	other := m.fresh()
	other.run.planning = &planning
	return other
}

// Define evaluates an expression of the module, and lists it among the result's sources.
func (m *Module) Define(name string, expr hclsyntax.Expression) Result {
	return m.run.ask(func() *value.Value { return m.env().define(name, expr) })
}

// Argument evaluates one argument of the instance, or all its nested blocks of that
// type, for the sake of the sources. The blocks give the tuple of their arguments.
func (i *Instance) Argument(name string) Result {
	return i.Expansion.Module.run.ask(func() *value.Value {
		if a := i.Expansion.Block.Attr(name); a != nil {
			return i.argument(a)
		}
		var values []*value.Value
		for _, nested := range i.Expansion.Block.Blocks {
			if nested.Type != name {
				continue
			}
			source := i.Expansion.Module.source(i.Expansion.Block.Address(), &hclsyntax.LiteralValueExpr{SrcRange: nested.Range})
			i.Expansion.Module.run.record(&definition{source: source})
			for _, inner := range i.env().repetitions(nested) {
				for _, arg := range inner.appendArguments(nil, "", nested) {
					values = append(values, arg.Value)
				}
			}
		}
		return value.NewTuple(values)
	})
}

func (i *Instance) argument(a *hclsyntax.Attribute) *value.Value {
	type key struct {
		instance *Instance
		attr     *hclsyntax.Attribute
	}
	m := i.Expansion.Module
	return m.use(key{i, a}, func() *value.Value {
		return i.env().define(i.Expansion.Block.Address()+"."+a.Name, a.Expr)
	})
}

// isProcedure reports whether a nested block says how an object is made, not what it is.
func isProcedure(nested *analyzer.Block) bool {
	return nested.Parent.Parent == nil && slices.Contains([]string{"provisioner", "connection", "timeouts"}, nested.Type)
}

// appendCounts adds the number of nested blocks of each type, given how many were
// generated. That is unknown where a dynamic block's collection is.
func (e *env) appendCounts(args []Argument, prefix string, block *analyzer.Block, generated map[string]int) []Argument {
	unknown := map[string][]*value.Value{}
	for _, nested := range block.Blocks {
		if nested.Repeat == nil {
			continue
		}
		if collection := e.eval(nested.Repeat).Settled(); collection.Kind() == value.Unknown {
			unknown[nested.Type] = append(unknown[nested.Type], skeleton(collection))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		count := value.Int(generated[name])
		if unknown[name] != nil {
			count = value.Derive("length", append(unknown[name], count)...)
		}
		args = append(args, Argument{prefix + name + ".#", count})
	}
	return args
}

// skeleton returns what the length of an unknown collection depends on.
func skeleton(v *value.Value) *value.Value {
	if op, args := v.Derivation(); op == OpConditional && len(args) == 3 && args[1].IsCollection() && args[2].IsCollection() {
		return value.Derive(op, args[0], value.Int(args[1].Len()), value.Int(args[2].Len()))
	}
	return v
}

// written returns an attribute that the code itself gives a resource or data source, or
// nil. Lists are left to the provider, which may hold them as sets.
func (i *Instance) written(name string) *value.Value {
	planning, block := i.Expansion.Module.run.planning, i.Expansion.Block
	if planning == nil || block.Type == "module" {
		return nil
	}
	a := block.Attr(name)
	if a == nil || isMeta(block, name) || planning.Stored(i, name) {
		return nil
	}
	v := i.argument(a)
	mayBeSet := v.IsCollection() && !v.IsMapping() && block.Labels[0] != "terraform_data"
	if mayBeSet || v.Kind() == value.Null {
		return nil
	}
	return v
}

// standIn returns the instance that stands for all of a block's in a plan. Its each is
// computed from for_each as any element would be.
func (x *Expansion) standIn() *Instance {
	if x.Repeat.Name == "count" {
		return x.newInstance(addrs.AnyIndex())
	}
	instance := x.newInstance(addrs.AnyName())
	if repeat := x.definition.value; repeat != nil {
		instance.EachKey, instance.EachValue = anyEntry(repeat)
	}
	return instance
}

// Supposing returns the instance that a block would have if its unknown for_each held a key.
func (x *Expansion) Supposing(key string) *Instance {
	standIn, instance := x.Any(), x.newInstance(addrs.StringKey(key))
	instance.EachKey = value.Str(key)
	instance.EachValue = value.Derive("index", x.Value, instance.EachKey)
	if ids := new(value.Identifier); ids.ID(standIn.EachKey) == ids.ID(standIn.EachValue) {
		instance.EachValue = instance.EachKey
	}
	return instance
}

// anyEntry returns the key and the value that stand for each of an unknown map or set.
func anyEntry(v *value.Value) (key, elem *value.Value) {
	switch op, args := v.Derivation(); {
	case op == OpForObject && len(args) == 4 && args[0].Len() == 1:
		return args[0].Elems()[0], args[3]
	case op == OpConditional && len(args) == 3 && IsOff(args[2]):
		return anyEntry(args[1])
	case op == OpConditional && len(args) == 3 && IsOff(args[1]):
		return anyEntry(args[2])
	case op == OpInstances:
		key, _ = anyEntry(args[0])
		return key, args[1]
	case op == "toset":
		return anyElement(args[0]), anyElement(args[0])
	default:
		return value.Derive("key", v), anyElement(v)
	}
}

// anyElement returns the value that stands for each element of an unknown collection.
func anyElement(v *value.Value) *value.Value {
	if op, args := v.Derivation(); op == OpInstances && args[1].IsHandle() {
		return args[1]
	}
	return value.Derive("element", v)
}

// index is [value.Index], but in a plan it looks into a block whose instances are not
// known, so that an edit there reaches those who refer to it.
func (e *env) index(c, key *value.Value) *value.Value {
	op, args := c.Derivation()
	switch {
	case e.planning != nil && e.Catching() && c.IsMapping() && c.Len() == 0:
		return value.Index(c, value.Str("")) // it fails whatever the key is
	case e.planning == nil || op != OpInstances || key.Failed():
		return value.Index(c, key)
	case c.IfOn().IsHandle() || (c.IfOn().IsCollection() && key.Known()):
		return value.Index(c.IfOn(), key)
	}
	one := args[1]
	return value.Handle(one.Causes()[0], func(name string) *value.Value {
		return value.Derive("pick", value.Index(one, value.Str(name)), key.Plain())
	})
}

// isPresent reports whether a plan is sure to find a value: it is an attribute of an
// instance that is sure to exist.
func (e *env) isPresent(v *value.Value) bool {
	op, args := v.Derivation()
	if e.planning == nil || op != "index" || args[1].Kind() != value.String {
		return false
	}
	if inner, _ := args[0].Derivation(); inner != "" || args[0].Kind() != value.Unknown {
		return false
	}
	i := e.named[args[0].Causes()[0].Name]
	for ; i != nil && i.Expansion.Known; i = i.Expansion.Module.Call {
		if i.Expansion.Module.Call == nil {
			return true
		}
	}
	return false
}

// UsesWorkspace reports whether the result is computed from terraform.workspace.
func (r Result) UsesWorkspace() bool {
	order, _ := r.consulted()
	return slices.Contains(order, &r.run.workspace)
}

// Deciders are the parts of a count or for_each that decide which instances there are.
type Deciders struct {
	// Conditions switch elements on and off.
	Conditions []*value.Value
	// Elements each bring instances, and Collections have deciders of their own.
	Elements, Collections []*value.Value
}

// DecidersOf takes the outermost operation of a value apart.
func DecidersOf(v *value.Value) Deciders {
	switch op, args := v.Derivation(); {
	case v.IsMapping():
		return Deciders{Elements: v.Keys()}
	case v.IsCollection():
		return Deciders{Elements: v.Elems()}
	case op == OpConditional:
		return Deciders{Conditions: args[:1], Collections: args[1:]}
	case op == OpForObject || op == OpForList:
		return loopDeciders(op, args)
	case op == OpInstances:
		return Deciders{Collections: args[:1]}
	case op == "length" || op == "*" || op == "+" || keepsKeys(op):
		return Deciders{Collections: args}
	case op == ">" || op == "==" || op == "!=" || op == "&&" || op == "||" || op == "!":
		return Deciders{Conditions: []*value.Value{v}}
	default:
		return Deciders{Elements: []*value.Value{v}}
	}
}

// loopDeciders reads the operands that [unknownResult] lays out.
func loopDeciders(op string, args []*value.Value) Deciders {
	d := Deciders{Elements: args[0].Elems(), Conditions: args[1:]}
	if op == OpForList {
		return d
	}
	turns := args[1:]
	if len(turns)%2 == 1 {
		d.Collections, turns = turns[:1], turns[1:]
	}
	d.Conditions = nil
	for n := 0; n < len(turns); n += 2 {
		d.Conditions = append(d.Conditions, turns[n])
	}
	return d
}

// IsLoopSymbol reports whether an unknown is the symbol of a loop, and stands for what
// [DecidersOf] lists of the loop's collection.
func IsLoopSymbol(v *value.Value) bool {
	op, args := v.Derivation()
	return op == "key" || (op == "element" && len(args) == 1 && mayBeList(args[0]))
}
