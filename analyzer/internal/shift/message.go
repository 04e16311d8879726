package shift

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
)

// maxDetails is how many displaced instances the text tells of.
const maxDetails = 3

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
