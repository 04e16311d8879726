package rekey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// The most arguments or names that a hint shows, and the most lines of one argument. A
// for_each may have twice as many.
const (
	maxShown      = 4
	maxShownLines = 7
)

const instruction = "key the instances by name, and give each existing one a moved block"

// Suggest implements [analyzer.Pass.Rekey].
func (sg *Suggester) Suggest(frame *scope.Frame, b *analyzer.Block) analyzer.Rewrite {
	s := sg.outcomeOf(frame, b)
	if s.err != nil {
		lines := []string{instruction, sketch(frame, b, s.err), "no rewrite is offered, since " + s.err.Error(), forCallers(frame, b, false)}
		if obstacle.Is(s.err, obstacle.KeyFromCaller) && s.suggestion != nil {
			lines = append(lines, s.moves(b, sg.Branch))
		} else if obstacle.Is(s.err, obstacle.Nameless) && deployable(frame.Top().Module) {
			lines = append(lines, "if some fields do so here, name them with migrate --key")
		}
		return analyzer.Rewrite{Hint: joinLines(lines)}
	}
	code, rest, inCaller := s.code(b)
	lines := []string{instruction, code}
	for _, variable := range s.variables() {
		lines = append(lines, "make "+variable.Address()+" a map, in which each call gives its elements fixed names")
	}
	if len(rest) > 0 {
		lines = append(lines, "change "+some(rest)+" along with it")
	}
	if len(s.Slotted) > 0 && s.Slots == ComputedSlots {
		lines = append(lines, "the position also feeds "+some(s.Slotted)+": store that with each element, or it still shifts")
	}
	if needs := s.needs(); len(needs) > 0 {
		lines = append(lines, "the plan then fails unless "+strings.Join(needs, ", and "))
	}
	if len(s.callers) == 0 || published(frame.Module) {
		lines = append(lines, forCallers(frame, b, s.own))
	}
	return analyzer.Rewrite{
		Hint:       joinLines(append(lines, s.moves(b, sg.Branch))),
		InCaller:   inCaller,
		Suggestion: &analyzer.Fix{Title: "Key " + b.Address() + " by name (needs moved blocks)", Edits: s.edits},
	}
}

func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// needs returns what the rewrite asks of inputs that the check did not see.
func (s *suggestion) needs() []string {
	var needs []string
	reader := s.Reader()
	if !s.evident && reader.Form != repeat.Map && s.lists == nil {
		needs = append(needs, "the keys are unique and known before apply")
	}
	if reader.Form == repeat.Range && !reader.Bounded() {
		needs = append(needs, reader.Name()+" has an element for each instance")
	}
	return needs
}

func some(names []string) string {
	if len(names) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxShown-1], ", "), len(names)-maxShown+1)
	}
	return strings.Join(names, ", ")
}

// sketch is the code in the hint of a block that has no rewrite.
func sketch(frame *scope.Frame, b *analyzer.Block, why error) string {
	forEach := "{ ... }"
	rep, err := repeat.NewReader(frame.Module, nil).Of(b)
	switch {
	case obstacle.Is(why, obstacle.Computed, obstacle.KeyVaries, obstacle.KeyFromCaller, obstacle.KeyDocument, obstacle.KeySensitive, obstacle.CountApart):
		forEach = "{ NAME = ELEMENT, ... }"
	case err != nil || rep.Form == repeat.Keyed || rep.Form == repeat.Product || obstacle.Is(why, obstacle.KeyPositional):
	case rep.Form == repeat.Map:
		forEach = "{ for key, item in " + rep.Brief(rep.Collection) + " : key => ... }"
	default:
		forEach = "{ for item in " + rep.Brief(rep.Collection) + " : ... => item }"
	}
	return "  for_each = " + forEach
}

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
			slices.ContainsFunc(s.rekeyed(), func(at hcl.Range) bool { return syntax.Inside(at, other.Range) }):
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

// forCallers says what new keys mean for those who call the top module. With own, all of
// them have the same elements.
func forCallers(frame *scope.Frame, b *analyzer.Block, own bool) string {
	top := frame.Top().Module
	switch {
	case deployable(top):
		return ""
	case own:
		return "every caller has the same elements, so the moved blocks go in this module"
	case published(top):
		address := "module.NAME." + frame.Prefix() + b.Address()
		return "this is a breaking change: each caller must add a moved block for each instance of " + address
	default:
		return "in a published module this is a breaking change: each caller needs moved blocks of its own"
	}
}

// moves says how to come by the moved blocks. It offers migrate only where nothing that
// is known here would make that decline.
func (s *suggestion) moves(b *analyzer.Block, branch func() string) string {
	top := s.frame.Top().Module
	required := requiredVersion(top)
	switch err := CheckVersion(top, s.frame.Module, cmp.Or(required, requiredVersion(s.frame.Module))); {
	case err != nil:
		return err.Error()
	case !provider.Overlap(required, ">= 1.1.0"):
		return "moved blocks need Terraform 1.1: raise required_version, or use state mv"
	case published(top):
		return ""
	case !s.migratable:
		return "write the moved blocks from the addresses in the state"
	}
	where, address, flag := "the root module", s.frame.Prefix()+b.Address(), "--state STATE.json"
	evident := s.evident
	switch {
	case deployable(top):
	case len(s.callers) == 0:
		where, address, evident = "a root module that calls this one", "module.NAME."+address, false
	default:
		caller := s.callers[0]
		where, address, evident = "the root module that has "+strings.TrimSuffix(caller.Prefix(), "."), caller.Prefix()+address, s.passed
		if slices.ContainsFunc(s.callers, func(f *scope.Frame) bool { return f.Top() != caller.Top() }) {
			flag = "--state DEPLOYMENT=STATE.json ..."
		}
	}
	if evident && branch != nil && branch() != "" {
		flag = "--base " + shell.Quote(branch())
	} else if evident {
		flag = "--base BRANCH"
	}
	return "to have it written for you, with the moves, run this in " + where + "\n  tfsteady migrate " + address + " " + flag
}

func requiredVersion(m *scope.Module) string {
	return scope.Cached(m, "required version", m.RequiredVersion)
}

func published(m *scope.Module) bool {
	return scope.Cached(m, "published", func() bool { return deploy.Advertised(m) })
}

// deployable reports whether a module shows that it is a root, or takes no input that a
// caller could give.
func deployable(m *scope.Module) bool {
	isRoot := len(m.ValueFiles) > 0 || m.Lock != nil || len(m.Variables) == 0 || len(blocksOf(m, "provider")) > 0
	return (isRoot || hasBackend(m)) && !published(m)
}

func hasBackend(m *scope.Module) bool {
	return slices.ContainsFunc(blocksOf(m, "terraform"), func(b *analyzer.Block) bool { return len(b.Nested("backend"))+len(b.Nested("cloud")) > 0 })
}
