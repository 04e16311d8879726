package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A Reason classifies a [Cause].
type Reason int

// The reasons for which a value is unknown.
const (
	// Unset is the variable Name, which has no value.
	Unset Reason = iota + 1
	// Default is the variable Name, which has nothing but a default that is not trusted.
	Default
	// Computed is an attribute of the resource instance Name.
	Computed
	// Data is an attribute of the data source or ephemeral resource instance Name.
	Data
	// Remote is an output of the module instance Name, whose source was not read.
	Remote
	// Opaque is a function or name, such as terraform.workspace, that has one value
	// which only Terraform knows.
	Opaque
	// Symbol is count.index, each or the symbol of a loop, seen from outside it.
	Symbol
	// Volatile is a function that returns something new on each run.
	Volatile
	// Unreadable is a file that could not be read.
	Unreadable
	// Limit is one of our own limits.
	Limit
	// Invalid is an error that Terraform would report.
	Invalid
)

// A Cause is where an unknown starts.
type Cause struct {
	Reason Reason
	// Name is an address or a name. For Unreadable, Limit and Invalid it is a phrase.
	// It never holds a sensitive value.
	Name string
}

// String returns a phrase that fits after "depends on".
func (c Cause) String() string {
	switch c.Reason {
	case Unset:
		return c.Name + ", which has no value"
	case Default:
		return c.Name + ", whose default may not be what is deployed"
	case Computed:
		return "an attribute of " + c.Name
	case Data:
		return c.Name + ", which is read at plan time"
	case Remote:
		return "an output of " + c.Name + ", whose source is not available"
	case Limit:
		return "a value past " + c.Name
	case Invalid:
		return "an invalid expression (" + c.Name + ")"
	default:
		return c.Name
	}
}

// A term says how a value came about: from a cause, or by applying op to args.
// With neither, it is a bare position.
type term struct {
	cause *Cause
	op    string
	args  []*Value
	attr  func(name string) *Value
	ifOn  *Value
}

// NewUnknown returns an unknown of any type.
func NewUnknown(cause Cause) *Value {
	v := &Value{flags: holdsUnknown, weight: 1, scalar: cty.DynamicVal, term: &term{cause: &cause}}
	if cause.Reason == Limit || cause.Reason == Unreadable {
		v.flags |= holdsTrouble
	}
	return v
}

// Troubled reports whether a [Limit] or an [Unreadable] file is among the causes.
func (v *Value) Troubled() bool { return v.flags&holdsTrouble != 0 }

// Exceeded returns the unknown that stands for a value past the named limit.
func Exceeded(format string, args ...any) *Value {
	return NewUnknown(Cause{Reason: Limit, Name: fmt.Sprintf(format, args...)})
}

// TooBig returns the unknown that stands for a value past [MaxWeight].
func TooBig() *Value { return Exceeded("the value size limit of %d elements", MaxWeight) }

// TooDeep returns the unknown that stands for a value past [MaxDepth].
func TooDeep() *Value { return Exceeded("the value nesting limit of %d levels", MaxDepth) }

// Fail returns an error that Terraform would report too, and so one that try and
// can catch. It spreads to whatever is computed from it.
func Fail(why string) *Value {
	v := NewUnknown(Cause{Reason: Invalid, Name: why})
	v.flags |= failed
	return v
}

// Failed reports whether the value is an error from [Fail].
func (v *Value) Failed() bool { return v.flags&failed != 0 }

// Settled turns an error into a plain unknown, which try no longer catches.
func (v *Value) Settled() *Value {
	if !v.Failed() {
		return v
	}
	settled := *v
	settled.flags &^= failed
	return &settled
}

// Derive returns the unknown result of applying op to args, or the first of them
// that is an error.
func Derive(op string, args ...*Value) *Value {
	v := &Value{flags: holdsUnknown, weight: 1, scalar: cty.DynamicVal, term: &term{op: op, args: slices.Clone(args)}}
	for _, arg := range args {
		if arg.Failed() {
			return arg
		}
		v.flags |= arg.flags & inherited
	}
	return v.SensitiveIf(v.Sensitive())
}

// Derivation returns what was given to [Derive] for an unknown, if anything was.
func (v *Value) Derivation() (op string, args []*Value) {
	if v.kind != Unknown {
		return "", nil
	}
	return v.term.op, v.term.args
}

// Parts returns what an unknown string is joined from, or nil.
func (v *Value) Parts() []*Value {
	op, args := v.Derivation()
	var parts []*Value
	switch {
	case op == "template" || op == "tostring":
		return args
	case op == "join" && len(args) == 2 && args[1].IsSequence():
		for n, elem := range args[1].Elems() {
			if n > 0 {
				parts = append(parts, args[0])
			}
			parts = append(parts, elem)
		}
	case op == "format" && args[0].Kind() == String:
		texts := strings.Split(strings.ReplaceAll(args[0].Text(), "%v", "%s"), "%s")
		if len(texts) != len(args) || strings.Contains(strings.Join(texts, ""), "%") {
			return nil
		}
		for n, text := range texts {
			if n > 0 {
				parts = append(parts, args[n])
			}
			parts = append(parts, Str(text))
		}
	}
	return parts
}

// Typed gives an unknown a type. Any other value is returned as it is.
func (v *Value) Typed(ty cty.Type) *Value {
	if v.kind != Unknown || ty == cty.DynamicPseudoType {
		return v
	}
	typed := *v
	typed.scalar = cty.UnknownVal(ty.WithoutOptionalAttributesDeep())
	return &typed
}

// Handle returns an unknown object, such as a module instance, whose attributes
// are computed only when read.
func Handle(cause Cause, attr func(name string) *Value) *Value {
	v := NewUnknown(cause)
	v.term.attr = attr
	return v
}

// IsHandle reports whether the value came from [Handle].
func (v *Value) IsHandle() bool { return v.kind == Unknown && v.term.attr != nil }

// Guarded records that an unknown is either on, or else empty, zero or null: the two
// sides of an on/off switch whose state is unknown.
func (v *Value) Guarded(on *Value) *Value {
	on = on.IfOn()
	if v.kind != Unknown || v.Failed() || (on.kind == Unknown && !on.IsHandle()) {
		return v
	}
	guarded, t := *v, *v.term
	t.ifOn = on
	guarded.term = &t
	return &guarded
}

// IfOn returns what a [Value.Guarded] unknown is when it is switched on, and any
// other value as it is.
func (v *Value) IfOn() *Value {
	if v.kind == Unknown && v.term.ifOn != nil {
		return v.term.ifOn.SensitiveIf(v.flags&secret != 0)
	}
	return v
}

// Causes returns, each once, what keeps parts of the value unknown.
func (v *Value) Causes() []Cause {
	var causes []Cause
	listed := map[Cause]bool{}
	v.eachTerm(func(t *term) {
		if t.cause != nil && !listed[*t.cause] {
			listed[*t.cause] = true
			causes = append(causes, *t.cause)
		}
	})
	return causes
}

// DerivesFrom reports whether one of the operations led to an unknown part of the value.
func (v *Value) DerivesFrom(ops ...string) bool {
	found := false
	v.eachTerm(func(t *term) { found = found || slices.Contains(ops, t.op) })
	return found
}

// eachTerm visits the unknowns in a value and those that they come from, nearest first.
func (v *Value) eachTerm(visit func(*term)) {
	if v.Known() {
		return
	}
	seen := map[*Value]bool{}
	for queue := []*Value{v}; len(queue) > 0; queue = queue[1:] {
		switch next := queue[0]; {
		case next.Known() || seen[next]:
		case next.kind != Unknown:
			seen[next], queue = true, append(queue, next.elems...)
		default:
			visit(next.term)
			seen[next], queue = true, append(queue, next.term.args...)
		}
	}
}
