package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// A Dialect gives the names and the further functions of a file that is not Terraform's.
type Dialect interface {
	// Resolve returns what the first steps of a reference name, and the other steps.
	Resolve(reference hcl.Traversal) (*value.Value, hcl.Traversal)
	// Call applies a function, or returns nil if the dialect has none of that name. A
	// result that is not wholly unknown is taken to be no error, whatever it holds.
	Call(host funcs.Host, name string, args []*value.Value) *value.Value
}

// A Session evaluates the files of another tool, with the limits of one root module.
type Session struct {
	home *Module
	read map[string]bool
}

// NewSession returns a session for a tool that runs in the directory of home, and reads
// within its fence.
func NewSession(home *scope.Module) *Session {
	return &Session{home: NewRoot(&scope.Frame{Module: home}), read: map[string]bool{}}
}

// Read returns, in order, the files and directories that functions have consulted.
func (s *Session) Read() []string { return slices.Sorted(maps.Keys(s.read)) }

// A Document is one reading of a file in a session.
type Document struct {
	session     *Session
	file        *syntax.File
	dir         string
	dialect     Dialect
	definitions map[hclsyntax.Expression]*definition
}

// Open returns a document in which the paths that functions are given start at dir.
func (s *Session) Open(file *syntax.File, dir string, dialect Dialect) *Document {
	return &Document{s, file, dir, dialect, map[hclsyntax.Expression]*definition{}}
}

// Define evaluates an expression of the document once, as a [Source] of that name. A
// [Dialect] may call it, and what is being evaluated then depends on the result.
func (d *Document) Define(name string, expr hclsyntax.Expression) *Computed {
	def, home := d.definitions[expr], d.session.home
	if def == nil {
		def = &definition{source: Source{Name: name, Range: expr.Range(), Expr: expr, file: d.file}}
		d.definitions[expr] = def
	}
	use := func() *value.Value {
		return home.run.use(def, func() *value.Value { return (&env{run: home.run, module: home, document: d}).eval(expr) })
	}
	if home.run.current != nil {
		return &Computed{expr, use(), def}
	}
	return &Computed{expr, home.run.ask(use).Value, def}
}

// A Computed is a value from a [Document]. As the Expr of a [scope.Input], it sets a
// variable, whose [Result.Sources] then lead on through the other tool's files.
type Computed struct {
	hclsyntax.Expression
	Result *value.Value
	from   *definition
}

// With returns another value that comes from c, and from some others.
func (c *Computed) With(v *value.Value, others ...*Computed) *Computed {
	from := &definition{uses: []*definition{c.from}}
	for _, other := range others {
		from.uses = append(from.uses, other.from)
	}
	return &Computed{c.Expression, v, from}
}

func (e *env) documentReference(x *hclsyntax.ScopeTraversalExpr) *value.Value {
	if e.vars != nil || e.symbol(x.Traversal.RootName()) != nil {
		return e.reference(x)
	}
	return e.traverse(e.document.dialect.Resolve(x.Traversal))
}

// apply calls a function of the dialect, or else one of Terraform's.
func (e *env) apply(x *hclsyntax.FunctionCallExpr, args []*value.Value) *value.Value {
	if e.document != nil && !slices.ContainsFunc(args, (*value.Value).Failed) {
		if v := e.document.dialect.Call(e, x.Name, args); v != nil {
			e.answer = v
			return v
		}
	}
	return funcs.Call(e, x.Name, args)
}

// receive returns what a variable makes of a value that reaches it as text: a string as
// it is, and anything else as JSON.
func (e *env) receive(x *scope.Received) *value.Value {
	c, _ := x.Expression.(*Computed)
	v := x.Variable
	e.record(c.from)
	switch given := c.Result; {
	case x.Unnamed && v.Default != nil:
		e.record(&definition{source: e.module.source(v.Block.Address(), v.Default)})
		return value.Derive("input", given, value.Str(v.Block.Labels[0]), e.eval(v.Default).Settled())
	case x.Unnamed:
		return value.Derive("input", given, value.Str(v.Block.Labels[0]))
	case given.Kind() == value.Unknown, given.Kind() == value.Null:
		return given
	case v.TakesText() && given.IsPrimitive():
		return value.Convert(given, cty.String)
	case v.TakesText():
		return funcs.Call(e, "jsonencode", []*value.Value{given})
	case given.Kind() == value.String:
		return e.eval(scope.FlagValue(given.Text(), v)).From("input", given)
	case !e.Charge(given.Weight()):
		return e.stopped()
	default:
		return untyped(given)
	}
}

// untyped returns a value with only the types that JSON has.
func untyped(v *value.Value) *value.Value {
	switch {
	case v.Kind() == value.Null:
		return null()
	case v.IsCollection():
		return v.Rebuild(func(_ int, elem *value.Value) *value.Value { return untyped(elem) }).SensitiveIf(v.WhollySensitive())
	default:
		return v
	}
}
