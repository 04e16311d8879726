package rekey

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
)

// The most arguments that a hint shows, and the most lines of one.
const (
	maxShown      = 4
	maxShownLines = 6
)

// Suggest implements [analyzer.Pass.Rekey]. Branch, if set, returns the revision that a hint
// offers to migrate.
func Suggest(frame *scope.Frame, b *analyzer.Block, branch func() string) analyzer.Rewrite {
	s, err := suggest(frame, b)
	if err == nil {
		err = s.checkVarFiles(frame)
	}
	if err != nil {
		return analyzer.Rewrite{Hint: sketch(frame, b, err)}
	}
	if s.keyedByCallersIDs(frame) {
		why := obstacle.New(obstacle.KeyFromCaller, s.Reader().Name())
		return analyzer.Rewrite{Hint: sketch(frame, b, why) + "\n" + s.moves(frame, b, branch)}
	}
	inCaller, code := s.code(frame, b)
	lines := []string{"key the instances by name, and give each existing one a moved block", code}
	if others := slices.DeleteFunc(s.Members(), func(member *analyzer.Block) bool { return member == b }); len(others) > 0 {
		lines = append(lines, "change "+addresses(others)+" along with it")
	}
	if len(s.Slotted) > 0 && s.Slots == ComputedSlots {
		lines = append(lines, "the position also feeds "+strings.Join(s.Slotted[:min(len(s.Slotted), maxShown)], ", ")+": store that with each element, or it still shifts")
	}
	if needs := s.needs(); len(needs) > 0 {
		lines = append(lines, "the plan then fails unless "+strings.Join(needs, ", and "))
	}
	return analyzer.Rewrite{
		Hint:       strings.Join(append(lines, s.moves(frame, b, branch)), "\n"),
		InCaller:   inCaller,
		Suggestion: &analyzer.Fix{Title: "Key " + b.Address() + " by name (needs moved blocks)", Edits: s.edits()},
	}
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
	for _, list := range s.zipped {
		needs = append(needs, list+" is as long as "+reader.Name())
	}
	return needs
}

func addresses(blocks []*analyzer.Block) string {
	var names []string
	for _, b := range blocks[:min(len(blocks), maxShown)] {
		names = append(names, b.Address())
	}
	if len(blocks) > maxShown {
		return strings.Join(names, ", ") + " and " + strconv.Itoa(len(blocks)-maxShown) + " more"
	}
	return strings.Join(names, ", ")
}

// sketch is the hint for a block that has no rewrite.
func sketch(frame *scope.Frame, b *analyzer.Block, why error) string {
	forEach := "{ ... }"
	rep, err := repeat.NewReader(frame.Module, nil).Of(b)
	switch {
	case err != nil || rep.Form == repeat.Keyed || rep.Form == repeat.Product || obstacle.Is(why, obstacle.KeyPositional):
	case obstacle.Is(why, obstacle.Computed, obstacle.KeyVaries, obstacle.KeyFromCaller, obstacle.KeyDocument, obstacle.KeySensitive):
		forEach = "{ NAME = ELEMENT, ... }"
	case rep.Form == repeat.Map:
		forEach = "{ for key, item in " + rep.Brief(rep.Collection) + " : key => ... }"
	default:
		forEach = "{ for item in " + rep.Brief(rep.Collection) + " : ... => item }"
	}
	return "key the instances by name, and give each existing one a moved block\n  for_each = " + forEach + "\nno rewrite is offered, since " + why.Error()
}

// code returns the arguments that matter most: the one that makes the keys, then the
// block's others that change, then a new table. It reports whether the caller has the first.
func (s *suggestion) code(frame *scope.Frame, b *analyzer.Block) (inCaller bool, code string) {
	at := slices.IndexFunc(s.before, func(f *scope.Frame) bool { return f.Prefix() == frame.Prefix() })
	before, after := s.before[at], s.after[at]
	own := changed(before.Module, b, after.Module, moves.Block(after.Module, addrs.StepOf(b, addrs.Key{})))
	if len(own) == 0 || own[0].name != "for_each" {
		if before.Parent != nil && before.Parent.Module != after.Parent.Module {
			inCaller, own = true, append(changed(before.Parent.Module, before.Call, after.Parent.Module, after.Call), own...)
		}
	}
	var locals []argument
	for _, local := range after.Module.Blocks {
		if local.Type != "locals" {
			continue
		}
		now := local.Attrs[0]
		old := before.Module.Locals[now.Name]
		makesKeys := old != nil && syntax.Inside(s.rekeyed(), old.SrcRange)
		if makesKeys || (old == nil && slices.Contains(s.declared, now.Name)) {
			was := ""
			if old != nil {
				was = before.Module.Text(old.Expr.Range())
			}
			locals = append(locals, newArgument(now.Name, was, after.Module.Text(now.Expr.Range())))
		}
	}
	code = layOut(own[:min(len(own), maxShown)])
	if len(locals) > 0 {
		code = strings.TrimPrefix(code+"\nwith this in locals\n"+layOut(locals), "\n")
	}
	return inCaller, code
}

// An argument is a name and its value as a hint shows it.
type argument struct{ name, value string }

// changed returns the arguments of a block that differ, for_each first.
func changed(before *scope.Module, old *analyzer.Block, after *scope.Module, now *analyzer.Block) []argument {
	var was []string
	syntax.EachAttribute(old, func(_ string, expr hclsyntax.Expression) { was = append(was, before.Text(expr.Range())) })
	var all []argument
	syntax.EachAttribute(now, func(name string, expr hclsyntax.Expression) {
		text := after.Text(expr.Range())
		arg := newArgument(name, was[0], text)
		switch {
		case text == was[0] || name == "" || slices.Contains(all, arg):
		case name == "for_each":
			all = slices.Insert(all, 0, arg)
		case len(arg.value) <= maxLine && !strings.Contains(text, "\n"):
			all = append(all, arg)
		}
		was = was[1:]
	})
	return all
}

// newArgument cuts a long value down to its first and last line and the new ones between.
func newArgument(name, was, value string) argument {
	lines := strings.Split(strings.ReplaceAll(value, "\r", ""), "\n")
	if len(lines) <= maxShownLines {
		return argument{name, strings.Join(lines, "\n")}
	}
	shown := lines[:1:1]
	for _, line := range lines[1 : len(lines)-1] {
		if !strings.Contains(was, line+"\n") && !strings.Contains(was, line+"\r") && len(shown) < maxShownLines-2 {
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

// moves says how to come by the moved blocks. It offers migrate only where nothing that
// is known here would make that decline.
func (s *suggestion) moves(frame *scope.Frame, b *analyzer.Block, branch func() string) string {
	top := frame.Top().Module
	if err := CheckVersion(top, frame.Module, cmp.Or(top.RequiredVersion(), frame.Module.RequiredVersion())); err != nil {
		return "that needs Terraform 1.1: " + err.Error()
	}
	if required := top.RequiredVersion(); !provider.Overlap(required, ">= 1.1.0") {
		return "moved blocks need Terraform 1.1: raise required_version, or use state mv"
	}
	if len(s.Slotted) > 0 && s.Slots == ComputedSlots {
		s.Slots = FrozenSlots
		if _, err := s.Rewrite(nil); err != nil || s.invented {
			return "write the moved blocks from the addresses in the state"
		}
	}
	where, address, flag := "the root module", frame.Prefix()+b.Address(), "--state STATE.json"
	caveat := ""
	switch {
	case !deployable(top):
		where, address = "a root module that calls this one", "module.NAME."+address
		caveat = "in a published module this is a breaking change: each caller needs moved blocks of its own\n"
	case s.evident && branch != nil:
		flag = "--base " + shell.Quote(cmp.Or(branch(), defaultBranch))
	case s.evident:
		flag = "--base " + defaultBranch
	}
	return caveat + "to have it written for you, with the moves, run this in " + where + "\n  tfsteady migrate " + address + " " + flag
}

const defaultBranch = "origin/main"

// deployable reports whether a module shows that it is a root, or takes no input that a
// caller could give.
func deployable(m *scope.Module) bool {
	return len(m.ValueFiles) > 0 || m.Lock != nil || len(m.Variables) == 0 || slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool {
		return b.Type == "provider" || (b.Type == "terraform" && len(b.Nested("backend"))+len(b.Nested("cloud")) > 0)
	})
}
