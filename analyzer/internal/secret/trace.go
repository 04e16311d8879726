package secret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// maxParts is how many places inside one expression are followed apart. Past it the
// whole expression is taken for secret, which keeps the work linear.
const maxParts = 256

// A use is a place inside the value of an expression.
type use struct {
	frame *scope.Frame
	expr  hclsyntax.Expression
	part  part
}

type node struct {
	frame *scope.Frame
	expr  hclsyntax.Expression
}

// A tracer follows places backwards, to the origins that their values come from.
type tracer struct {
	// origins maps a *scope.Variable, or an expression that is followed no further,
	// to the places in it that were reached.
	origins map[any][]part
	// written lists the strings and numbers among them.
	written []node

	seen  map[node][]part
	queue []use
}

func newTracer() *tracer { return &tracer{origins: map[any][]part{}, seen: map[node][]part{}} }

func (t *tracer) add(f *scope.Frame, expr hclsyntax.Expression, p part) {
	at := node{f, expr}
	if len(t.seen[at]) >= maxParts {
		p = part{}
	}
	if expr != nil && !slices.Contains(t.seen[at], p) {
		t.seen[at] = append(t.seen[at], p)
		t.queue = append(t.queue, use{f, expr, p})
	}
}

func (t *tracer) run() {
	for len(t.queue) > 0 {
		next := t.queue[len(t.queue)-1]
		t.queue = t.queue[:len(t.queue)-1]
		t.follow(next.frame, next.expr, next.part)
	}
}

func (t *tracer) reach(origin any, p part) { t.origins[origin] = addPart(t.origins[origin], p) }

func (t *tracer) follow(f *scope.Frame, expr hclsyntax.Expression, p part) {
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		t.reach(e, p)
		if p.isWhole() {
			t.written = append(t.written, node{f, e})
		}
	case *hclsyntax.TemplateExpr:
		if p.isWhole() {
			t.reach(e, p)
			t.written = append(t.written, node{f, e})
			if !isDocument(e) {
				t.combine(f, e.Parts, p)
			}
		}
	case *hclsyntax.TemplateJoinExpr:
		t.add(f, e.Tuple, p)
	case *hclsyntax.TupleConsExpr:
		t.tuple(f, e, p)
	case *hclsyntax.ObjectConsExpr:
		t.object(f, e, p)
	case *hclsyntax.ObjectConsKeyExpr:
		t.reach(e, p)
		if _, named := analyzer.KeyName(e); !named {
			t.add(f, e.Wrapped, p)
		}
	case *hclsyntax.ConditionalExpr:
		t.add(f, e.TrueResult, p)
		t.add(f, e.FalseResult, p)
	case *hclsyntax.IndexExpr:
		t.add(f, e.Collection, p.under(stepOf(e.Key)))
	case *hclsyntax.RelativeTraversalExpr:
		t.add(f, e.Source, p.under(steps(e.Traversal)...))
	case *hclsyntax.SplatExpr:
		if inner, ok := p.inElement(anyElement); ok && p.fitsList() {
			t.add(f, e.Each, inner)
		}
	case *hclsyntax.ForExpr:
		t.loop(f, e, p)
	case *hclsyntax.FunctionCallExpr:
		t.call(f, e, p)
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.AnonSymbolExpr:
		t.reference(f, e, p)
	}
}

// combine follows the operands that a secret is put together from. It spares those
// that describe, such as the host in a connection string.
func (t *tracer) combine(f *scope.Frame, operands []hclsyntax.Expression, p part) {
	for _, operand := range operands {
		switch text, fixed := constant(operand); {
		case len(operands) == 1:
			t.add(f, operand, part{named: p.named})
		case fixed && !isDistinctive(strings.TrimSpace(text)): // a separator
		case !Describes(lastName(operand)):
			t.add(f, operand, part{named: true})
		}
	}
}

// maxIngredients is how many values a text of several lines may take for each of them to
// count as secret with it. A longer one is a document, such as a kubeconfig or a chart's
// values, which is secret for the sake of a few that say so by their names.
const maxIngredients = 4

func isDocument(e *hclsyntax.TemplateExpr) bool {
	values, hasLines := 0, false
	for _, piece := range e.Parts {
		if text, fixed := constant(piece); fixed {
			hasLines = hasLines || strings.Contains(text, "\n")
		} else {
			values++
		}
	}
	return hasLines && values > maxIngredients
}

func (t *tracer) tuple(f *scope.Frame, e *hclsyntax.TupleConsExpr, p part) {
	for i, item := range e.Exprs {
		if inner, ok := p.inElement(strconv.Itoa(i)); ok {
			t.add(f, item, inner)
		}
		// In 0.11, ["${list}"] is the list itself.
		if _, wrapped := item.(*hclsyntax.TemplateWrapExpr); wrapped && f.Module.Legacy {
			t.add(f, item, p.anywhere())
		}
	}
}

func (t *tracer) object(f *scope.Frame, e *hclsyntax.ObjectConsExpr, p part) {
	step, rest := p.split()
	for _, item := range e.Items {
		if step == itsKeys {
			t.add(f, item.KeyExpr, rest)
		} else if inner, ok := p.inElement(stepOf(item.KeyExpr)); ok {
			t.add(f, item.ValueExpr, inner)
		}
	}
}

func (t *tracer) loop(f *scope.Frame, e *hclsyntax.ForExpr, p part) {
	if e.KeyExpr == nil && !p.fitsList() {
		return
	}
	step, rest := p.split()
	if e.Group && step != itsKeys {
		_, rest = rest.split()
	}
	if step == itsKeys {
		t.add(f, e.KeyExpr, rest)
	} else {
		t.add(f, e.ValExpr, rest)
	}
}

func (t *tracer) reference(f *scope.Frame, ref hclsyntax.Expression, p part) {
	bound := f.Module.Bind(ref)
	p = p.under(steps(bound.Rest)...)
	switch bound.Target {
	case scope.Var:
		t.variable(f, f.Module.Variables[bound.Name], p)
	case scope.Local:
		t.add(f, f.Module.Locals[bound.Name].Expr, p)
	case scope.Call, scope.Resource:
		t.attribute(f, bound.Block, p)
	case scope.EachKey:
		t.add(f, argument(bound.Block, "for_each"), p.under(itsKeys))
	case scope.EachValue:
		t.add(f, argument(bound.Block, "for_each"), p.under(anyElement))
	case scope.Each:
		t.pair(f, argument(bound.Block, "for_each"), p)
	case scope.Iterator:
		t.pair(f, bound.Block.Repeat, p)
	case scope.ForKey:
		t.add(f, bound.For.CollExpr, p.under(itsKeys))
	case scope.ForValue:
		t.add(f, bound.For.CollExpr, p.under(anyElement))
	case scope.SplatItem:
		t.add(f, bound.Splat.Source, p.under(anyElement))
	default: // paths, indexes and what is not declared are written nowhere
	}
}

// pair follows a place in the key and value object of an iteration.
func (t *tracer) pair(f *scope.Frame, collection hclsyntax.Expression, p part) {
	if step, rest := p.split(); step == "key" {
		t.add(f, collection, rest.under(itsKeys))
	} else {
		t.add(f, collection, rest.under(anyElement))
	}
}

// variable follows every source of a variable's value, and not only the one that
// wins, since all of them can be quoted.
func (t *tracer) variable(f *scope.Frame, v *scope.Variable, p part) {
	if step, rest := p.split(); step == itsKeys && v.Type().IsSetType() {
		p = rest.under(anyElement)
	}
	name := v.Block.Labels[0]
	t.reach(v, p)
	t.add(f, v.Default, p)
	if f.Parent != nil {
		t.add(f.Parent, f.Argument(name), p)
		return
	}
	for _, file := range valueFiles(f) {
		for _, a := range file.Attrs {
			if a.Name == name {
				t.add(f, a.Expr, p)
			}
		}
	}
	t.add(f, scope.Given(f.Inputs, v), p)
}

// attribute follows an output of a call, or an attribute of a resource to the
// argument that sets it.
func (t *tracer) attribute(f *scope.Frame, b *analyzer.Block, p part) {
	if b.Repeated() {
		_, p = p.split()
	}
	name, rest := p.split()
	if Describes(name) {
		return // to be given the name of a secret does not make the name secret
	}
	if b.Type == "module" {
		if child, err := f.Child(b); err == nil && child.Module.Outputs[name] != nil {
			t.add(child, argument(child.Module.Outputs[name], "value"), rest)
		}
		return
	}
	if b.Labels[0] == "terraform_data" && name == "output" {
		name = "input"
	}
	t.reach(b, p)
	t.add(f, argument(b, name), rest)
}

func argument(b *analyzer.Block, name string) hclsyntax.Expression {
	if a := b.Attr(name); a != nil {
		return a.Expr
	}
	return nil
}

// constant returns the text of a string or number that is written out.
func constant(expr hclsyntax.Expression) (string, bool) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return textOf(e.Val)
	case *hclsyntax.TemplateExpr:
		var all strings.Builder
		for _, piece := range e.Parts { // a heredoc has one for each line
			text, ok := constant(piece)
			if !ok {
				return "", false
			}
			all.WriteString(text)
		}
		return all.String(), true
	default:
		return analyzer.KeyName(expr)
	}
}

func textOf(v cty.Value) (string, bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return "", false
	case v.Type() == cty.String:
		return v.AsString(), true
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('g', 40), true
	default:
		return "", false
	}
}

func stepOf(key hclsyntax.Expression) string {
	if text, ok := constant(key); ok {
		return text
	}
	return anyElement
}

func steps(traversal hcl.Traversal) []string {
	all := make([]string, len(traversal))
	for i, step := range traversal {
		all[i] = scope.StepName(step)
		if index, ok := step.(hcl.TraverseIndex); ok {
			all[i], _ = textOf(index.Key)
		}
	}
	return all
}

// lastName returns the name that a reference ends in, or "".
func lastName(expr hclsyntax.Expression) string {
	switch e := analyzer.Unwrap(expr).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if len(e.Traversal) == 1 {
			return e.Traversal.RootName()
		}
		if e.Traversal.RootName() == "each" && scope.StepName(e.Traversal[1]) == "key" {
			return "name"
		}
		return scope.StepName(e.Traversal[len(e.Traversal)-1])
	case *hclsyntax.RelativeTraversalExpr:
		return scope.StepName(e.Traversal[len(e.Traversal)-1])
	case *hclsyntax.IndexExpr:
		return lastName(e.Collection)
	default:
		return ""
	}
}
