package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/hint"
	"github.com/tfsteady/tfsteady/rules/internal/query"
)

// Hint says how the id gets to its own argument.
func (m Mismatch) Hint() string {
	pass, wrong, right := m.Route.pass, m.Arg.Name, m.Kind.Argument
	if right == "instance_id" {
		lookup, value := InterfaceOfInstance(m.Route, m.Arg)
		return hint.Lines("route to the instance's network interface", lookup, hint.Arguments(pass, "network_interface_id", value))
	}
	if m.Arg.attr == nil {
		id := "THE-ID"
		if m.Source.Kind == analyzer.Ref && strings.HasSuffix(hint.Quote(m.Source.In, m.Source.Expr), m.Source.Attr) {
			id = hint.Quote(m.Source.In, m.Source.Expr)
		}
		return hint.Lines("move the id to "+right+" where the route is built",
			hint.Arguments(m.Source.In, wrong, "null", right, id))
	}
	value := analyzer.Unwrap(m.Arg.attr.Expr)
	// A variable that this call sets to one kind may get another from the next call.
	if m.only && (m.Source.In == pass || !analyzer.Mentions(value, "var")) {
		code := hint.Arguments(pass, right, hint.Quote(pass, value))
		if !m.Kind.available(pass) {
			return hint.Lines("rename the argument, and require a provider that has it", code, hint.RequireAWS(pass, ">= 3.15"))
		}
		return hint.Lines("rename the argument", code)
	}
	if !m.Arg.Flow.Complete() && m.Source.In == pass && query.StartsWith(value, "var") && m.Kind.available(pass) &&
		!slices.ContainsFunc(query.Origins(m.Arg.Flow), func(src analyzer.Source) bool { return !m.Kind.matches(src) }) {
		return hint.Lines("rename the argument, if the input is "+m.Kind.Noun+" in every environment", hint.Arguments(pass, right, hint.Quote(pass, value)))
	}
	kept, moved := m.split(value)
	return hint.Lines("give each kind of target its own argument", hint.Arguments(pass, wrong, kept, right, moved))
}

// split returns the values for the present argument and for the right one.
func (m Mismatch) split(value hclsyntax.Expression) (kept, moved string) {
	pass, none := m.Route.pass, "null"
	if pass.Module.Legacy {
		none = `""`
	}
	if choice, ok := value.(*hclsyntax.ConditionalExpr); ok {
		test := hint.Quote(pass, choice.Condition)
		ifTrue := fmt.Sprintf("%s ? %s : %s", test, hint.Quote(pass, choice.TrueResult), none)
		ifFalse := fmt.Sprintf("%s ? %s : %s", test, none, hint.Quote(pass, choice.FalseResult))
		switch yes, no := m.shareOf(choice.TrueResult), m.shareOf(choice.FalseResult); {
		case yes == allOfKind && no == noneOfKind:
			return ifFalse, ifTrue
		case yes == noneOfKind && no == allOfKind:
			return ifTrue, ifFalse
		}
	}
	text := hint.Operand(pass, value)
	test := fmt.Sprintf("substr(%s, 0, %d) == %q", text, len(m.Kind.prefix), m.Kind.prefix)
	return fmt.Sprintf("%s ? %s : %s", test, none, text), fmt.Sprintf("%s ? %s : %s", test, text, none)
}

// How many of the ids that an expression may be are of the misplaced kind.
const (
	noneOfKind = iota
	someOfKind
	allOfKind
)

func (m Mismatch) shareOf(expr hclsyntax.Expression) int {
	flow := m.Route.pass.Flow(expr)
	sources := query.Origins(flow)
	switch {
	case !slices.ContainsFunc(sources, m.Kind.matches):
		return noneOfKind
	case flow.Complete() && len(slices.DeleteFunc(sources, m.Kind.matches)) == 0:
		return allOfKind
	default:
		return someOfKind
	}
}

// Fix renames the argument. AWS already holds the route under the right name, so
// the next plan is empty. If the right name is there with null or "", as it must
// be in route = [{...}], the two names change places.
func (m Mismatch) Fix() *analyzer.Fix {
	pass, right := m.Route.pass, m.Kind.Argument
	if !m.only || m.Arg.attr == nil || right == "instance_id" || !m.Kind.available(pass) {
		return nil
	}
	if query.IgnoresChanges(m.Route.Resource, m.Arg.Name) {
		return nil // under its new name the argument would take effect
	}
	if !hint.Editable(m.Route.block, m.Arg.attr) {
		return nil
	}
	edits := []analyzer.Edit{hint.Rename(pass, m.Arg.attr, right)}
	if other := m.Route.block.Attr(right); other != nil {
		if len(other.Expr.Variables()) > 0 || !query.Blank(pass, other.Expr) || other.NameRange.Filename != m.Arg.At.Filename {
			return nil
		}
		edits = append(edits, hint.Rename(pass, other, m.Arg.Name))
	} else if m.Route.inline() && m.Route.Resource.Attr("route") != nil {
		return nil // an object needs every key, so the provider in use has no such argument
	}
	// Below 5.0, an inline route to an interface would only trade one fault for another.
	drifts := right == "network_interface_id" && m.Route.inline() && pass.MayUse("aws", "< 5.0")
	return &analyzer.Fix{Title: fmt.Sprintf("rename %s to %s", m.Arg.Name, right), Safe: !drifts, Edits: edits}
}
