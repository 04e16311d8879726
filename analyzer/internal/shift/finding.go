package shift

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// maxDetails is how many displaced instances the text tells of.
const maxDetails = 3

// A reporter words the finding of one group, by the first of its leaders.
type reporter struct {
	*Checker
	env environment
	*comparison
	group *group
	lead  *match
}

func (r reporter) finding(sources map[string][]byte) engine.Finding {
	e := r.editOf(r.lead)
	edited := r.locate(e)
	if edited.evidence == 0 || mode(r.lead.old) != mode(r.lead.now) {
		edited = site{at: r.placeInRepo()}
	}
	f := engine.Finding{
		Rule: Rule.Name, Severity: Rule.Severity, Module: r.env.dir, Address: blockAddress(r.lead.now),
		Range: edited.at, Header: r.lead.now.Block.Header,
		Message: r.message() + r.env.suffix(), Details: r.details(), Trail: r.trail(edited), Hint: r.hint(e, edited),
	}
	if edited.evidence == heldRemoved {
		f.Label = "what was removed stood here"
	}
	for m := r.lead.now.Module; m.Call != nil; m = m.Call.Expansion.Module {
		f.Below, f.Header = append(f.Below, f.Header), m.Call.Expansion.Block.Header
	}
	for _, old := range r.group.displaced {
		f.Shifts = append(f.Shifts, engine.Shift{From: old.Address.String(), To: r.partner(old).Address.String()})
	}
	places := append([]hcl.Range{f.Range, f.Header}, f.Below...)
	for _, step := range f.Trail {
		places = append(places, step.Range)
	}
	for _, at := range places {
		sources[at.Filename] = r.read(at.Filename)
	}
	f.HideSource = r.mayShowSecret(f.Range, sources[f.Range.Filename])
	return f
}

// placeInRepo returns the count or for_each of the block, or failing that a header.
func (r reporter) placeInRepo() hcl.Range {
	if r.lead.now.Repeat != nil && !isInstalled(r.lead.now.Repeat.SrcRange.Filename) {
		return r.lead.now.Repeat.Expr.Range()
	}
	return headerInRepo(r.lead.now)
}

// headerInRepo returns the header of a block or, for one in an installed module, of
// the call that leads there.
func headerInRepo(x *eval.Expansion) hcl.Range {
	for isInstalled(x.Block.Header.Filename) && x.Module.Call != nil {
		x = x.Module.Call.Expansion
	}
	return x.Block.Header
}

// guard returns the unknown that may switch the block off. One that is not a variable
// goes first.
func (r reporter) guard() (cause value.Cause, found bool) {
	for _, x := range []*eval.Expansion{r.lead.old, r.lead.now} {
		for ; x != nil; x = callOf(x.Module) {
			if !x.Assumed {
				continue
			}
			for _, c := range x.Value.Causes() {
				if !found || cause.Reason == value.Unset && c.Reason != value.Unset && c.Reason != value.Computed {
					cause, found = c, true
				}
			}
		}
	}
	return cause, found
}

func callOf(m *eval.Module) *eval.Expansion {
	if m.Call == nil {
		return nil
	}
	return m.Call.Expansion
}

// movedRows returns the rows of a leading block that are displaced, themselves or
// through what they hold. Keys that are numbers come in numeric order.
func (r reporter) movedRows(m *match) []int {
	var rows []int
	for row, old := range m.old.Instances {
		if childOf(old) != nil && r.leaves(old) || r.isDisplaced(old) {
			rows = append(rows, row)
		}
	}
	number := func(row int) int {
		name, _ := m.old.Instances[row].Key.Name()
		n, _ := strconv.Atoi(name)
		return n
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(number(a), number(b)) })
	return rows
}

func (r reporter) message() string {
	moved, total := 0, 0
	for _, m := range r.group.leaders {
		moved, total = moved+len(r.movedRows(m)), total+len(m.old.Instances)
	}
	what := fmt.Sprintf("%d of the %d instances of %s to other addresses", moved, total, blockAddress(r.lead.now))
	switch {
	case total == 1:
		what = fmt.Sprintf("the instance of %s to another address", blockAddress(r.lead.now))
	case moved == 1:
		what = fmt.Sprintf("1 of the %d instances of %s to another address", total, blockAddress(r.lead.now))
	}
	return r.editOf(r.lead).phrase(r.lead) + " moves " + what
}

func (r reporter) details() []string {
	var lines []string
	more := 0
	for _, m := range r.group.leaders {
		rows := r.movedRows(m)
		for _, row := range rows[:min(len(rows), maxDetails-len(lines))] {
			lines, more = append(lines, r.detail(m, row)), more-1
		}
		more += len(rows)
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more", more))
	}
	lines = append(lines, r.followers()...)
	if guard, found := r.guard(); found {
		lines = append(lines, fmt.Sprintf("this holds wherever %s switches the block on", guard.Name))
	}
	return lines
}

// detail says what becomes of one deployed object.
func (r reporter) detail(m *match, row int) string {
	old := m.old.Instances[row]
	name := old.Key.String()
	if len(r.group.leaders) > 1 || old.Key.IsNone() {
		name = old.Address.String()
	}
	was, to := show(m.was.label(row)...), r.planned(old)
	heir := slices.Index(m.now.Instances, r.after.instanceAt(to))
	if heir < 0 && len(m.was.label(row)) == 0 {
		return fmt.Sprintf("%s is destroyed, and created again as %s", name, keyOrAddress(m.partner[old]))
	}
	if heir < 0 {
		return fmt.Sprintf("%s was %s and is destroyed; that element is now at %s", name, was, keyOrAddress(m.partner[old]))
	}
	if len(m.was.label(row)) == 0 || len(m.is.label(heir)) == 0 {
		return fmt.Sprintf("%s gets another element; its own is now at %s", name, keyOrAddress(m.partner[old]))
	}
	if to.Last().Key != old.Key {
		return fmt.Sprintf("%s was %s, but is moved to %s, which is %s", name, was, to.Last().Key, show(m.is.label(heir)...))
	}
	return fmt.Sprintf("%s was %s, becomes %s", name, was, show(m.is.label(heir)...))
}

func keyOrAddress(i *eval.Instance) string {
	if i.Key.IsNone() {
		return i.Address.String()
	}
	return i.Key.String()
}

// followers counts the displaced instances of the other blocks.
func (r reporter) followers() []string {
	var blocks []string
	counts := map[string]int{}
	for _, old := range r.group.displaced {
		if block := blockAddress(old.Expansion); block != blockAddress(r.lead.old) {
			if counts[block]++; counts[block] == 1 {
				blocks = append(blocks, block)
			}
		}
	}
	var lines []string
	for i, block := range blocks {
		if i == maxDetails && len(blocks) > i+1 {
			return append(lines, fmt.Sprintf("... and those of %d more blocks", len(blocks)-i))
		}
		lines = append(lines, fmt.Sprintf("with them, %d of %s", counts[block], block))
	}
	return lines
}

func (r reporter) trail(edited site) []analyzer.Step {
	var steps []analyzer.Step
	for i, source := range edited.path {
		isOwn := r.lead.now.Repeat != nil && source.Expr == r.lead.now.Repeat.Expr
		if i > 0 && source.Range.Filename != "" && source.Expr != nil && !isOwn {
			steps = append(steps, analyzer.Step{Range: source.Range, Note: "through " + source.Name})
		}
	}
	last := analyzer.Step{Range: r.lead.now.Block.Header, Note: blockAddress(r.lead.now) + " is declared here"}
	switch {
	case isRekeyed(r.lead):
	case mode(r.lead.now) == "count":
		last = analyzer.Step{Range: r.lead.now.Repeat.Expr.Range(), Note: blockAddress(r.lead.now) + " is counted by position"}
	case mode(r.lead.now) == "for_each":
		last = analyzer.Step{Range: r.lead.now.Repeat.Expr.Range(), Note: blockAddress(r.lead.now) + " is keyed by position"}
	}
	return append(steps, last)
}

// mayShowSecret reports whether the line of a place may hold a sensitive value.
func (r reporter) mayShowSecret(at hcl.Range, src []byte) bool {
	if !scope.IsConfig(path.Base(at.Filename)) || r.lead.now.Value.Sensitive() {
		return true
	}
	if r.lead.is != nil && slices.ContainsFunc(r.lead.is.picks, func(p eval.Pick) bool { return p.From.Value.Sensitive() }) {
		return true
	}
	// Both of these still show a secret whose mark was taken off on the way.
	for m := r.lead.now.Module; m != nil; m = parentOf(m) {
		for _, v := range m.Frame.Module.Variables {
			if v.Flag("sensitive", false) && isWithin(at, v.Block.Range) {
				return true
			}
			if arg := m.Frame.Argument(v.Block.Labels[0]); v.Flag("sensitive", false) && arg != nil && isWithin(at, arg.Range()) {
				return true
			}
		}
	}
	return bytes.Contains(src, []byte("sensitive("))
}

func parentOf(m *eval.Module) *eval.Module {
	if m.Call == nil {
		return nil
	}
	return m.Call.Expansion.Module
}

func isWithin(at, outer hcl.Range) bool {
	return at.Filename == outer.Filename && outer.ContainsOffset(at.Start.Byte)
}
