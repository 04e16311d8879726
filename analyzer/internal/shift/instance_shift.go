package shift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

func (r *report) reportShift(s *plan.Shift) {
	results := []eval.Result{s.New.Result}
	for _, pick := range s.Picks {
		results = append(results, pick.Result)
	}
	at := r.locate(results, clues{s.Added, s.Removed, s.Moved})
	if at.evidence == 0 || s.Old.Mode() != s.New.Mode() {
		at = repeatInRepo(s.New)
	}
	f := r.finding(instanceShift, at, s.New)
	f.Message = editPhrase(s) + " moves " + movedPhrase(s)
	if guard, found := s.Guard(); found && guard.Reason != value.Unset {
		f.Rule, f.Severity = uncheckedChange.Name, uncheckedChange.Severity
		f.Message += fmt.Sprintf(", if they exist, which depends on %s", guard)
	}
	f.Details, f.Hint = r.shiftDetails(s), r.shiftHint(s, at)
	f.Trail = append(slices.DeleteFunc(f.Trail, func(step analyzer.Step) bool {
		return s.New.Repeat != nil && step.Range == s.New.Repeat.Expr.Range()
	}), lastStep(s))
	for _, change := range s.Changes {
		f.Shifts = append(f.Shifts, engine.Shift{From: change.Old.Address.String(), To: change.Heir.Address.String()})
	}
	r.add(f)
}

func lastStep(s *plan.Shift) analyzer.Step {
	switch name := s.New.Name(); {
	case s.Rekeyed || s.New.Mode() == "":
		return analyzer.Step{Range: s.New.Block.Header, Note: name + " is declared here"}
	case s.New.Mode() == "count":
		return analyzer.Step{Range: s.New.Repeat.Expr.Range(), Note: name + " is counted by position"}
	default:
		return analyzer.Step{Range: s.New.Repeat.Expr.Range(), Note: name + " is keyed by position"}
	}
}

// modePhrase says how the way in which a block repeats has changed, or is "".
func modePhrase(was, is string) string {
	switch {
	case was == is:
		return ""
	case was == "":
		return "adding " + is
	case is == "":
		return "removing " + was
	default:
		return "changing " + was + " to " + is
	}
}

// editPhrase returns the subject of the message.
func editPhrase(s *plan.Shift) string {
	some := func(verb string, names []*value.Value) string {
		text := verb + " " + show(names[0])
		if !names[0].Printable() || (names[0].Kind() == value.Unknown && len(names[0].Causes()) != 1) {
			text = verb + " an element"
		}
		if len(names) > 1 {
			text += fmt.Sprintf(" and %d more", len(names)-1)
		}
		return text
	}
	switch {
	case s.Old.Mode() != s.New.Mode():
		return modePhrase(s.Old.Mode(), s.New.Mode())
	case s.Named:
		return "changing the keys"
	case len(s.Added) > 0 && len(s.Removed) > 0:
		return some("adding", s.Added) + " and " + some("removing", s.Removed)
	case len(s.Added) > 0:
		return some("adding", s.Added)
	case len(s.Removed) > 0:
		return some("removing", s.Removed)
	case s.Reordered:
		return "changing the order"
	default:
		return "this change"
	}
}

func movedPhrase(s *plan.Shift) string {
	switch moved, name := len(s.Elements), s.New.Name(); {
	case s.Total == 1:
		return fmt.Sprintf("the instance of %s to another address", name)
	case moved == 1:
		return fmt.Sprintf("1 of the %d instances of %s to another address", s.Total, name)
	default:
		return fmt.Sprintf("%d of the %d instances of %s to other addresses", moved, s.Total, name)
	}
}

func (r *report) shiftDetails(s *plan.Shift) []string {
	lines := listed(s.Elements, func(e plan.Element) string { return fateOf(s, e) })
	for _, change := range s.Taken {
		if how := actionPhrase(change.Action); change.Old.Expansion == s.Old && len(lines) < maxListed {
			lines = append(lines, fmt.Sprintf("%s passes to another element%s", keyOrAddress(change.Old), how))
		}
	}
	var blocks []string
	counts := map[string]int{}
	for _, change := range s.Changes {
		block := change.Old.Expansion.Name()
		if block != s.Old.Name() && counts[block] == 0 {
			blocks = append(blocks, block)
		}
		counts[block]++
	}
	lines = append(lines, listed(blocks, func(block string) string { return fmt.Sprintf("with them, %d of %s", counts[block], block) })...)
	lines = append(lines, r.cascade(slices.Concat(s.Changes, s.Taken))...)
	if guard, found := s.Guard(); found && guard.Reason == value.Unset {
		lines = append(lines, fmt.Sprintf("this holds wherever %s switches the block on", guard.Name))
	}
	return lines
}

// fateOf says what becomes of one deployed object.
func fateOf(s *plan.Shift, e plan.Element) string {
	name, heir := keyOrAddress(e.Old), keyOrAddress(e.Heir)
	if e.Old.Expansion != s.Old || s.Total > len(s.Old.Instances) {
		name = e.Old.Address.String()
	}
	how := actionPhrase(e.Action)
	switch {
	case e.New == nil && len(e.Was) == 0:
		return fmt.Sprintf("%s is destroyed, and created again as %s", name, heir)
	case e.New == nil:
		return fmt.Sprintf("%s was %s and is destroyed; that element is now at %s", name, show(e.Was...), heir)
	case len(e.Was) == 0 || len(e.Becomes) == 0:
		return fmt.Sprintf("%s gets another element%s; its own is now at %s", name, how, heir)
	case e.Addr.Last().Key != e.Old.Key:
		return fmt.Sprintf("%s was %s, but is moved to %s, which is %s%s", name, show(e.Was...), e.Addr.Last().Key, show(e.Becomes...), how)
	default:
		return fmt.Sprintf("%s was %s, becomes %s%s", name, show(e.Was...), show(e.Becomes...), how)
	}
}

func actionPhrase(action plan.Action) string {
	return map[plan.Action]string{plan.Replace: ", and is replaced", plan.Update: ", and is updated in place"}[action]
}

func keyOrAddress(i *eval.Instance) string {
	if i.Key.IsNone() {
		return i.Address.String()
	}
	return i.Key.String()
}

func (r *report) shiftHint(s *plan.Shift, at site) string {
	// migrate cannot rewrite a module that is not ours.
	installed := deploy.IsInstalled(s.New.Block.Header.Filename)
	switch {
	case s.Rekeyed && !installed:
		return shiftMoves(s) + "or undo the rewrite and let tfsteady make it: " + r.migrateHint(s.Old)
	case !s.Rekeyed && r.appendWorks(s, at):
		if installed {
			return "add it at the end of the list instead"
		}
		return "add it at the end of the list instead; or, to key the instances by name, " + r.migrateHint(s.Old)
	case installed:
		return strings.TrimSuffix(shiftMoves(s), "\n")
	default:
		return "key the instances by name, so that each keeps its object: " + r.migrateHint(s.Old)
	}
}

// shiftMoves spells out the moves that keep each object with its element.
func shiftMoves(s *plan.Shift) string {
	// A moved block cannot start from an address that is still in use.
	if slices.ContainsFunc(s.Elements, func(e plan.Element) bool { return e.New != nil && e.Addr.Equal(e.Old.Address) }) {
		return "keep the existing elements at their positions, or move each object to its new address with terraform state mv; --format json lists them all\n"
	}
	var blocks []string
	for _, e := range s.Elements {
		blocks = append(blocks, moves.Format(e.Old.Address, e.Heir.Address))
	}
	return "give each instance its moved block in the root module, in place of any that it has\n" + spelled(blocks)
}

// migrateHint says where and how to run migrate on a block of the old side.
func (r *report) migrateHint(block *eval.Expansion) string {
	d := r.deployment()
	words := []string{"tfsteady", "migrate", shell.Quote(block.Name()), "--base", shell.Quote(r.Ref)}
	if slices.ContainsFunc(block.Sources(), func(s eval.Source) bool {
		name := s.Range.Filename
		return name != "" && !deploy.IsInstalled(name) && r.Uncommitted(name)
	}) {
		words = append(words[:3], "--state", "STATE.json") // git cannot say what was deployed
	}
	if d.Source == deploy.VarFiles || d.Source == deploy.Flags {
		for _, name := range d.VarFiles() {
			words = append(words, "--var-file", shell.Quote(vfs.Rel(d.Dir, name)))
		}
	}
	for _, in := range d.Inputs {
		if in.File == nil && !in.Env && d.Source != deploy.Declared && d.Source != deploy.Unit {
			words = append(words, "--var", shell.Quote(in.Name+"=...")) // the value may be a secret
		}
	}
	where := "here"
	if dir := vfs.Rel(r.WorkDir, d.Dir); dir != "." {
		where = "in " + dir
	}
	return "run this " + where + "\n  " + strings.Join(words, " ")
}
