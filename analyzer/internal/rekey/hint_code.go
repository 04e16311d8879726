package rekey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// code returns the arguments that matter most: the one that makes the keys, then the block's
// others that change, then the tables that those read. It names all else that changes, and
// reports whether the caller has the first.
func (s *suggestion) code(b *analyzer.Block) (code string, rest []string, inCaller bool) {
	module := s.modules[s.frame]
	own := changed(s.frame.Module, b, module, s.now[b])
	if call := s.now[s.frame.Call]; call != nil && (len(own) == 0 || own[0].name != "for_each") {
		inCaller, own = true, append(changed(s.frame.Parent.Module, s.frame.Call, s.modules[s.frame.Parent], call), own...)
	}
	var shown, locals []argument
	for i, arg := range own {
		fits := len(arg.value) <= maxLine && !strings.Contains(arg.value, "\n")
		switch {
		case arg.name == "for_each" || (inCaller && i == 0) || (fits && len(shown) < maxShown):
			shown = append(shown, arg)
		case !slices.Contains(rest, arg.name):
			rest = append(rest, arg.name)
		}
	}
	code = layOut(shown)
	for _, other := range s.changed {
		switch {
		case other == b || other == s.frame.Call || other.Type == "variable":
		case other.Type == "locals" && s.frame.Module.File(other.Range.Filename) != nil &&
			slices.ContainsFunc(s.rekeyed(), func(at hcl.Range) bool { return analyzer.Inside(at, other.Range) }):
			now := s.now[other].Attrs[0]
			locals = append(locals, newArgument(now.Name, s.frame.Module.Text(other.Range), module.Text(now.Expr.Range())))
		case !slices.Contains(rest, other.Address()):
			rest = append(rest, other.Address())
		}
	}
	read := map[string]bool{}
	localsIn(code, read)
	for _, name := range s.declared {
		if read[name] {
			locals = append(locals, newArgument(name, "", module.Text(module.Locals[name].Expr.Range())))
		}
	}
	if len(locals) > 0 {
		code = joinLines([]string{code, "with this in locals", layOut(locals)})
	}
	return code, rest, inCaller
}

// An argument is a name and its value as a hint shows it.
type argument struct{ name, value string }

// changed returns the arguments of a block that differ, for_each first.
func changed(before *scope.Module, old *analyzer.Block, after *scope.Module, now *analyzer.Block) []argument {
	if now == nil {
		return nil
	}
	var was []string
	syntax.EachAttribute(old, func(_ string, expr hclsyntax.Expression) { was = append(was, before.Text(expr.Range())) })
	var all []argument
	syntax.EachAttribute(now, func(name string, expr hclsyntax.Expression) {
		text := after.Text(expr.Range())
		arg := newArgument(cmp.Or(name, "a dynamic block"), was[0], text)
		switch {
		case text == was[0] || slices.Contains(all, arg):
		case name == "for_each":
			all = slices.Insert(all, 0, arg)
		case name == "":
			all = append(all, argument{arg.name, "\n"})
		default:
			all = append(all, arg)
		}
		was = was[1:]
	})
	return all
}

// newArgument cuts a long value down to its first and last line and the new ones between.
func newArgument(name, was, value string) argument {
	lines := strings.Split(strings.ReplaceAll(value, "\r", ""), "\n")
	if len(lines) <= maxShownLines || (name == "for_each" && len(lines) <= 2*maxShownLines) {
		return argument{name, strings.Join(lines, "\n")}
	}
	shown := lines[:1:1]
	for _, line := range lines[1 : len(lines)-1] {
		if !strings.Contains(was, line+"\n") && !strings.Contains(was, line+"\r") && len(shown) < maxShown {
			shown = append(shown, "    "+strings.TrimSpace(line))
		}
	}
	return argument{name, strings.Join(append(shown, "    ...", "  "+strings.TrimSpace(lines[len(lines)-1])), "\n")}
}

// layOut writes arguments as the code of a hint, with the signs aligned.
func layOut(args []argument) string {
	width := 0
	for _, arg := range args {
		if !strings.Contains(arg.value, "\n") {
			width = max(width, len(arg.name))
		}
	}
	var lines []string
	for _, arg := range args {
		first, rest, long := strings.Cut(arg.value, "\n")
		if !long {
			lines = append(lines, fmt.Sprintf("  %-*s = %s", width, arg.name, first))
			continue
		}
		lines = append(lines, "  "+arg.name+" = "+first)
		for line := range strings.SplitSeq(rest, "\n") {
			lines = append(lines, "  "+strings.TrimPrefix(line, "  "))
		}
	}
	return strings.Join(lines, "\n")
}
