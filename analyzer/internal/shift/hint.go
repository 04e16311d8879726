package shift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/shell"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// maxMoves is how many moved blocks a hint spells out.
const maxMoves = 5

func (r reporter) hint(e edit, edited site) string {
	where := "here"
	if dir := vfs.Rel(r.WorkDir, r.env.dir); dir != "." {
		where = "in " + dir
	}
	migrate := "run this " + where + "\n  " + r.migrateCommand()
	switch {
	case isRekeyed(r.lead):
		return r.movesHint() + "or undo the rewrite and let tfsteady make it: " + migrate
	case isInstalled(r.lead.now.Block.Header.Filename) && r.appendWorks(e, edited):
		return "add it at the end of the list instead"
	case isInstalled(r.lead.now.Block.Header.Filename):
		// migrate cannot rewrite a module that is not ours.
		return strings.TrimSuffix(r.movesHint(), "\n")
	case r.appendWorks(e, edited):
		return "add it at the end of the list instead; or, to key the instances by name, " + migrate
	default:
		return "key the instances by name, so that each keeps its object: " + migrate
	}
}

// movesHint spells out the moves that keep each object with its element.
func (r reporter) movesHint() string {
	var from, to []addrs.Address
	for _, m := range r.group.leaders {
		for _, row := range r.movedRows(m) {
			old := m.old.Instances[row]
			from, to = append(from, old.Address), append(to, m.partner[old].Address)
		}
	}
	// A moved block cannot start from an address that is still in use.
	if slices.ContainsFunc(from, func(addr addrs.Address) bool { return r.after.instanceAt(addr) != nil }) {
		return "keep the existing elements at their positions, or move each object to its new address with terraform state mv; --format json lists them all\n"
	}
	var b strings.Builder
	b.WriteString("give each instance its moved block in the root module, in place of any that it has\n")
	for i := range min(len(from), maxMoves) {
		for line := range strings.Lines(moves.Format(from[i], to[i])) {
			b.WriteString("  " + line)
		}
	}
	if len(from) > maxMoves {
		fmt.Fprintf(&b, "  # and %d more; --format json lists them all\n", len(from)-maxMoves)
	}
	return b.String()
}

func (r reporter) migrateCommand() string {
	words := []string{"tfsteady", "migrate", shell.Quote(blockAddress(r.lead.old)), "--base", shell.Quote(r.Ref)}
	if slices.ContainsFunc(r.lead.old.Sources(), func(s eval.Source) bool {
		return s.Range.Filename != "" && !isInstalled(s.Range.Filename) && r.Base.FromDisk(s.Range.Filename)
	}) {
		words = append(words[:3], "--state", "STATE.json") // git cannot say what was deployed
	}
	for _, in := range r.env.after {
		if in.File != nil {
			words = append(words, "--var-file", shell.Quote(vfs.Rel(r.env.dir, in.File.Name)))
		} else {
			words = append(words, "--var", shell.Quote(in.Name+"=...")) // the value may be a secret
		}
	}
	return strings.Join(words, " ")
}
