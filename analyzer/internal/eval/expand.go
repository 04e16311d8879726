package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// An Expansion is the instances of one resource, data source or module call in one
// module instance.
type Expansion struct {
	Module *Module
	Block  *analyzer.Block
	// Repeat is the argument that decides the instances, or nil: count, for_each, or
	// enabled in lifecycle, which leaves one instance without a key, or none.
	Repeat *hclsyntax.Attribute
	// Result is the value of Repeat, or 1 without one.
	Result
	// Known reports whether Instances is certain. Otherwise Value.Causes says why not.
	Known bool
	// Assumed is set, and Known is not, when only an on/off switch is unknown, as in
	// var.on ? length(var.x) : 0. Instances then holds those that exist if it is on.
	Assumed bool
	// Instances are in the order of their keys.
	Instances []*Instance

	definition definition
	// shared holds nil for an expression that differs between the instances.
	shared    map[hclsyntax.Expression]*definition
	any       *Instance
	reference *value.Value // what a reference to the block yields
}

// Expand returns the instances of a resource, data or module block of the module.
func (m *Module) Expand(block *analyzer.Block) *Expansion {
	x := m.expansion(block)
	x.Result = m.run.ask(x.evaluate)
	if x.definition.value != x.Value {
		// The question was aborted, perhaps halfway through making instances.
		return &Expansion{Module: m, Block: block, Repeat: x.Repeat, Result: x.Result}
	}
	return x
}

func (m *Module) expansion(block *analyzer.Block) *Expansion {
	x := m.expansions[block]
	if x == nil {
		if m.expansions == nil {
			m.expansions = map[*analyzer.Block]*Expansion{}
		}
		x = &Expansion{Module: m, Block: block, Repeat: cmp.Or(Repeat(block), block.Lifecycle("enabled"))}
		m.expansions[block] = x
	}
	return x
}

// Repeat returns a block's count or for_each argument, or nil.
func Repeat(block *analyzer.Block) *hclsyntax.Attribute {
	if a := block.Attr("for_each"); a != nil {
		return a
	}
	return block.Attr("count")
}

// Name returns the address of the block from the root, without keys.
func (x *Expansion) Name() string { return x.Module.Frame.Prefix() + x.Block.Address() }

// Mode returns "count", "for_each" or "".
func (x *Expansion) Mode() string {
	if a := Repeat(x.Block); a != nil {
		return a.Name
	}
	return ""
}

// evaluate returns the value of Repeat, making the instances on the way.
func (x *Expansion) evaluate() *value.Value {
	return x.Module.run.use(&x.definition, func() *value.Value {
		x.Instances, x.reference, x.Known, x.Assumed = nil, nil, false, false
		if x.Repeat == nil {
			x.Known, x.Instances = true, []*Instance{x.newInstance(addrs.Key{})}
			return value.Int(1)
		}
		e := x.Module.env()
		v := e.define(x.Block.Address(), x.Repeat.Expr)
		if x.Repeat.Name == "enabled" {
			return x.enable(e.truth(v))
		}
		on, instantiate := v.IfOn(), x.forEach
		if x.Repeat.Name == "count" {
			on, instantiate = e.number(on), x.count
		}
		if on.Kind() == value.Unknown {
			return on
		}
		if fault := instantiate(on); fault != nil {
			x.Instances = nil
			return fault
		}
		x.Assumed = v.Kind() == value.Unknown
		x.Known = !x.Assumed
		return v
	})
}

func (x *Expansion) enable(on *value.Value) *value.Value {
	x.Known, x.Assumed = on.Known(), !on.Known()
	if x.Assumed || on.True() {
		x.Instances = []*Instance{x.newInstance(addrs.Key{})}
	}
	return on
}

func (x *Expansion) count(v *value.Value) (fault *value.Value) {
	n, ok := v.Whole()
	if !ok || n < 0 {
		return value.Fail("count is not a whole number")
	}
	if fault := x.afford(n); fault != nil {
		return fault
	}
	for i := range n {
		instance := x.newInstance(addrs.IntKey(i))
		instance.index = value.Position(i)
		x.Instances = append(x.Instances, instance)
	}
	return nil
}

func (x *Expansion) forEach(v *value.Value) (fault *value.Value) {
	if (!v.IsMapping() && v.Kind() != value.Set && (v.Kind() != value.Tuple || v.Len() > 0)) || v.WhollySensitive() {
		return value.Fail("for_each is sensitive, or is neither a map nor a set")
	}
	if fault := x.afford(v.Len()); fault != nil {
		return fault
	}
	for key, elem := range v.All() {
		if key.Kind() != value.String {
			return value.Fail("for_each has a key that is not a string")
		}
		instance := x.newInstance(addrs.StringKey(key.Text()))
		instance.EachKey, instance.EachValue = key, elem
		x.Module.Secrets().Add(key)
		x.Instances = append(x.Instances, instance)
	}
	return nil
}

func (x *Expansion) afford(instances int) (fault *value.Value) {
	switch r := x.Module.run; {
	case instances > MaxInstances:
		return value.Exceeded("the limit of %d instances of a block", MaxInstances)
	case !r.Charge(instances * (8 + len(x.Module.Address))):
		return r.stopped()
	default:
		return nil
	}
}

func (x *Expansion) newInstance(key addrs.Key) *Instance {
	return &Instance{Expansion: x, Key: key, Address: x.Module.Address.Child(addrs.StepOf(x.Block, key))}
}

// Any returns an instance that stands for all of the block's, known or not. Its
// count.index and each are unknown. It has no key, or in a plan one that fits any.
func (x *Expansion) Any() *Instance {
	switch {
	case x.any != nil:
	case x.Module.run.planning != nil && Repeat(x.Block) != nil:
		x.any = x.standIn()
	default:
		x.any = x.newInstance(addrs.Key{})
	}
	return x.any
}

// reference returns what the name of a resource, data source or call stands for.
func (m *Module) reference(block *analyzer.Block) *value.Value {
	x := m.expansion(block)
	if m.run.checking {
		if block.Type == "module" && Repeat(block) == nil && (x.Repeat == nil || x.evaluate().True()) {
			return x.Any().handle()
		}
		return value.NewUnknown(value.Cause{Reason: value.Computed})
	}
	repeat := x.evaluate()
	if repeat != x.definition.value {
		return repeat
	}
	if x.reference == nil {
		x.reference = x.collect(repeat)
	}
	return x.reference
}

func (x *Expansion) collect(repeat *value.Value) *value.Value {
	var all *value.Value
	switch {
	case x.Repeat == nil:
		return x.Instances[0].handle()
	case x.Repeat.Name == "enabled" && len(x.Instances) == 0:
		return null()
	case x.Repeat.Name == "enabled":
		all = x.Instances[0].handle()
	case x.Repeat.Name == "count":
		handles := make([]*value.Value, len(x.Instances))
		for i, instance := range x.Instances {
			handles[i] = instance.handle()
		}
		all = value.NewTuple(handles)
	default:
		entries := make([]value.Entry, len(x.Instances))
		for i, instance := range x.Instances {
			entries[i] = value.Entry{Key: instance.EachKey, Value: instance.handle()}
		}
		all = value.NewObject(entries)
	}
	if x.Known {
		return all
	}
	which := value.Str(x.Block.Address())
	if x.Module.run.planning != nil && len(x.Instances) > 0 {
		which = x.Instances[0].handle()
	} else if x.Module.run.planning != nil {
		which = x.Any().handle()
	}
	unknown := value.Derive(OpInstances, repeat, which)
	if x.Assumed {
		return unknown.Guarded(all)
	}
	return unknown
}

// handle returns the object that a reference to the instance yields.
func (i *Instance) handle() *value.Value {
	cause := value.Cause{Reason: value.Computed, Name: i.Address.String()}
	r := i.Expansion.Module.run
	if r.named == nil {
		r.named = map[string]*Instance{}
	}
	r.named[cause.Name] = i
	switch i.Expansion.Block.Type {
	case "module":
		if child, err := i.Child(); err == nil {
			return value.Handle(cause, child.output)
		}
		cause.Reason = value.Remote
	case "data", "ephemeral":
		cause.Reason = value.Data
	}
	whole := value.NewUnknown(cause)
	return value.Handle(cause, func(name string) *value.Value {
		if supply := i.Expansion.Module.run.supply; supply != nil {
			if attr := supply(i.Address, name); attr != nil {
				return attr
			}
		}
		if attr := i.written(name); attr != nil {
			return attr
		}
		attr := value.Index(whole, value.Str(name))
		if cause.Reason != value.Remote && (name == "id" || name == "arn") {
			return attr.Typed(cty.String) // so that flatten knows it for one element
		}
		return attr
	})
}
