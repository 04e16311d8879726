package analyzer

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Flow tells where a value comes from, through locals, variables and their
// types, functions, conditionals, for expressions and local modules. It is never
// nil. Only tfsteady implements it, and it may gain methods.
type Flow interface {
	// Shape is what the value is proven to be.
	Shape() Shape
	// Order lists what decides the order of this collection. It is empty for one
	// that only numbers things, such as range(3).
	Order() []Source
	// Is lists what this value may be, unchanged.
	Is() []Source
	// Uses lists what this value, or any part of it, is computed from. If kinds
	// are given, it lists only those, which is cheaper.
	Uses(kinds ...Kind) []Source
	// Key is any key of this collection, as the first symbol of a for sees it.
	Key() Flow
	// Elem is any element of this collection.
	Elem() Flow
	// Field is one attribute of an object, or one index of a list in decimal.
	Field(name string) Flow
	// Fields lists the attributes that are known by name, sorted.
	Fields() []string
	// Complete is false if Is lacks something that the value may be, such as an
	// input or a computed string. Check it before claiming "only" or "never".
	Complete() bool
}

// A Shape is the outermost part of a type.
type Shape int

// The shapes. A tuple is a list and an object is a map.
const (
	ShapeUnknown Shape = iota
	ShapeNull
	ShapeScalar
	ShapeList
	ShapeSet
	ShapeMap
)

// A Kind classifies a [Source].
type Kind int

// The kinds that [Flow.Order] returns.
const (
	// Written is a list spelled out in the configuration.
	Written Kind = iota + 1
	// Input is a list from a variable, a file or a split string.
	Input
	// Keys is the sorted keys of a map.
	Keys
	// Set is the order that Terraform gives a set.
	Set
	// Sorted is the result of sort.
	Sorted
	// Product is a setproduct, a nested flatten, or division and modulo.
	Product
	// Remote is a list that a provider or a remote module returns.
	Remote
)

// The kinds that [Flow.Is] and [Flow.Uses] return.
const (
	// Position is an index into the list Of. For count.index, Of is empty.
	Position Kind = iota + 101
	// Pick is the element of Of that count.index selects.
	Pick
	// Length is the number of elements in Of.
	Length
	// Ref is the attribute Attr of the resource or data source Block.
	Ref
	// Literal is the constant Value. Only Is returns it.
	Literal
	// Volatile is a call that returns something new on each run. One is left out if,
	// with the module's defaults and tfvars, another value is chosen in its place.
	Volatile
)

// VolatileFunctions returns the names of the functions whose calls are [Volatile].
func VolatileFunctions() []string { return []string{"timestamp", "plantimestamp", "uuid", "bcrypt"} }

// A Source is one origin of a value or of an order.
type Source struct {
	Kind Kind
	// Expr is the expression at the origin.
	Expr hclsyntax.Expression
	// In is the pass that Expr and Block belong to, which may be that of a caller
	// or of a called module. Ask it about them, and report Block through it.
	In *Pass
	// Of is the collection of a Position, Pick or Length. For Keys, Set and Sorted
	// it is the collection that was put in that order.
	Of Flow
	// Block is the resource or data source of a Ref, and the counted block of a Pick
	// or of count.index. For an order or another Position that comes through the
	// instances of a resource or module call, it is that block, and In is its pass.
	// For a Volatile call inside a template, it is the block that renders it.
	Block *Block
	// Attr is the path that a Ref reads, joined with dots and without indexes,
	// such as "id" or "network_interface.id". It is empty for the whole object.
	// For Volatile it is the name of the function.
	Attr string
	// Value is the value of a Literal.
	Value cty.Value
	// Guarded is set when a test or a computed key chooses among values on the way,
	// so that this one may never arrive.
	Guarded bool
	// Dormant is set on the Ref of a data source that is only a fallback, or in a branch
	// that is not taken, with the module's defaults and tfvars.
	Dormant bool
	// PerInstance is set on a Position that differs between the instances of a
	// for_each.
	PerInstance bool
	// Trail leads from the origin to the expression that was asked about.
	Trail []Step
}
