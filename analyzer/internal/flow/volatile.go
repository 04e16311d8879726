package flow

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// volatileRead returns the volatile calls that reach an attribute of a data source. An
// argument that is unknown until apply defers the read, and so all that it would give.
// The result of plantimestamp is known, and shows only in what is rendered from it.
func (a *Analysis) volatileRead(f *scope.Frame, b *analyzer.Block, attr string) []source {
	if a.mayCallVolatile == nil {
		a.mayCallVolatile = new(slices.ContainsFunc(analyzer.VolatileFunctions(), a.Pass(f).MayCall))
	}
	if !*a.mayCallVolatile {
		return nil
	}
	if count := b.Argument("count"); count != nil && a.Usual(f, count).RawEquals(cty.Zero) {
		return nil // it is not read as the module stands
	}
	name, _, _ := strings.Cut(attr, ".")
	if written := b.Attr(name); written != nil {
		return only(usesOf(a.defined(f, written.Expr)), analyzer.Volatile)
	}
	inputs := a.volatileInputs(f, b)
	if provider.Renders(b.Labels[0], attr) {
		return inputs
	}
	return slices.DeleteFunc(slices.Clone(inputs), func(s source) bool { return s.attr == "plantimestamp" })
}

// volatileInputs returns the volatile calls that reach a data source's arguments.
func (a *Analysis) volatileInputs(f *scope.Frame, b *analyzer.Block) []source {
	type inputsOf struct{ *analyzer.Block }
	return a.define(f, inputsOf{b}, func() value {
		var found []source
		through := step(b.Header, "through ", b.Address())
		sent := *b
		sent.Blocks = slices.DeleteFunc(slices.Clone(b.Blocks), func(n *analyzer.Block) bool { return n.Type == "lifecycle" })
		sent.Inspect(func(argument hclsyntax.Expression) bool {
			found = gather(found, only(usesOf(a.defined(f, argument)), analyzer.Volatile), through)
			found = gather(found, a.volatileText(f, argument), through)
			return false
		})
		return a.scalar(found)
	}).uses
}

// volatileText returns the volatile calls in what a renderer gets from the expression text.
func (a *Analysis) volatileText(f *scope.Frame, text hclsyntax.Expression) []source {
	var found []source
	renderer, sequences := a.Rendered(f, text)
	for _, sequence := range sequences {
		for _, s := range only(usesOf(a.defined(f, sequence)), analyzer.Volatile) {
			inTemplate := *s.origin
			inTemplate.block = renderer
			found = append(found, source{&inTemplate, s.then(step(text.Range(), "rendered here", ""))})
		}
	}
	return found
}

// renderedUses returns the uses of a call that renders a template, without the volatile
// calls that reach only variables which the template does not name.
func (c call) renderedUses() []source {
	uses := usesOf(c.args...)
	if len(c.args) != 2 || !has(uses, analyzer.Volatile) {
		return uses
	}
	vars, read, unread := c.args[1], usesOf(c.args[0]), []source(nil)
	for _, name := range vars.names {
		if c.Omits(c.frame, c.e.Args[0], name) {
			unread = append(unread, usesOf(vars.field(name))...)
		} else {
			read = append(read, usesOf(vars.field(name))...)
		}
	}
	return slices.DeleteFunc(uses, func(s source) bool {
		isCall := func(other source) bool { return other.expr == s.expr }
		return s.kind == analyzer.Volatile && slices.ContainsFunc(unread, isCall) && !slices.ContainsFunc(read, isCall)
	})
}
