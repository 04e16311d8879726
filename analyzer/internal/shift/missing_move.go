package shift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A proposal is a finding of missing-move, with the blocks that would repair it.
type proposal struct {
	engine.Finding
	statements []statement
}

// A statement is a moved block that one deployment lacks.
type statement struct {
	engine.Move
	// edit writes it. Its Range has no Filename where it cannot be written.
	edit analyzer.Edit
	// safe and fromInputs are what this deployment alone can say.
	safe, fromInputs bool
}

// reservations say why a pairing may be wrong.
var reservations = map[plan.Evidence]string{
	plan.Supposed:     "the keys are not known, and are read from the arguments, so check that for_each has them",
	plan.Similar:      "the arguments are alike, not equal, so check that it is the same object",
	plan.Unidentified: "the arguments are equal, but would fit another object too, so check that it is the same one",
	plan.Renumbered:   "a moved block keeps the generated value, so leave it out if the new number is meant to rotate that",
}

func (r *report) reportMoves(missing []*plan.Move) {
	missing = slices.DeleteFunc(slices.Clone(missing), func(move *plan.Move) bool {
		// The base had that same block against it, so either its plan failed too or the object does not exist.
		isOld := move.IsUndoing() && isEditable(move.Stale.Block.Range) && !r.isWritten(move.Stale.Block.Range)
		return isOld || (r.deployment().Sample && move.In.Call == nil)
	})
	places, groups := byPlace(missing, r.locateMove)
	for n, group := range groups {
		var changes []*plan.Change
		var p proposal
		seen := map[*plan.Change]bool{}
		for _, move := range group {
			changes = appendNew(changes, move.Changes, seen)
			if s, ok := r.statementOf(move); ok {
				p.statements = append(p.statements, s)
			}
		}
		p.Finding = r.finding(missingMove, places[n], arrival(group[0]).Expansion)
		p.Message, p.Hint, p.Subject = movesMessage(group, changes), r.movesHint(group), subjectOf(changes)
		if weakest := slices.MinFunc(group, func(a, b *plan.Move) int { return cmp.Compare(a.Evidence, b.Evidence) }); weakest.Evidence != plan.Equal {
			p.Severity, p.Details = analyzer.Warning, []string{reservations[weakest.Evidence]}
		}
		for _, move := range group {
			if why := r.withheld(move); why != "" && !slices.Contains(p.Details, why) {
				p.Details = append(p.Details, why)
			}
		}
		p.Details = slices.Concat(p.Details, r.cascade(changes), caveats(changes))
		if move := group[0]; move.IsUndoing() && len(group) == 1 {
			p.Message = fmt.Sprintf("%s is moved to %s but is still declared, so the plan fails", move.Stale.From, move.Stale.To)
			p.Details, p.Hint, p.statements = nil, "delete this moved block, or give the object's block its new name", nil
		}
		if r.finish(&p.Finding) {
			r.proposals = append(r.proposals, p)
		}
	}
}

// withheld says why a move must not be written unseen although its pairing is sure, or is "".
func (r *report) withheld(move *plan.Move) string {
	if stale := move.Stale; stale != nil {
		return fmt.Sprintf("first delete the moved block from %s to %s", stale.From, stale.To)
	}
	if source := r.deployment().Source; source == deploy.Declared || source == deploy.Unit {
		return ""
	}
	// Positions are those of the deployed value, which a default or an ignored file may not be.
	root := r.old.Frame.Module
	for _, x := range move.ByPosition {
		for _, s := range x.Sources() {
			v := root.Variables[strings.TrimPrefix(s.Name, "var.")]
			isDefault := v != nil && s.Expr != nil && s.Expr == v.Default
			// A flag gives the value of one state, and the block would act on all.
			isFlag := v != nil && s.Range.Filename == "" && strings.HasPrefix(s.Name, "var.")
			if isFlag {
				return fmt.Sprintf("--fix leaves this to you: the positions hold only where %s is as --var gives it; declare each deployment in .tfsteady.hcl", s.Name)
			}
			if isDefault || (s.Range.Filename != "" && !deploy.IsInstalled(s.Range.Filename) && r.Uncommitted(s.Range.Filename)) {
				return fmt.Sprintf("--fix leaves this to you: the positions hold only if %s was deployed with the value that it has here", cmp.Or(s.Name, "the file"))
			}
		}
	}
	return ""
}

// arrival returns the instance at which an object's new address parts from its old one.
func arrival(move *plan.Move) *eval.Instance {
	change := move.Changes[0]
	i := change.Heir
	for i.Expansion.Module.Call != nil && !change.Addr.HasPrefix(i.Expansion.Module.Address) {
		i = i.Expansion.Module.Call
	}
	return i
}

func (r *report) locateMove(move *plan.Move) site {
	to, v := arrival(move), move.Changes[0].Vacancy
	switch {
	case move.Misspelt != nil:
		return site{at: move.Misspelt.Block.Attr("from").Expr.Range()}.inRepo(to.Expansion)
	case v.Move != nil && r.isWritten(v.Move.Block.Range):
		return site{at: v.Move.Block.Attr("to").Expr.Range()}
	case v.Block != to.Expansion:
		return headerInRepo(to.Expansion)
	case v.Block.Mode() != v.Lost.Expansion.Mode() || to.EachKey == nil:
		return repeatInRepo(v.Block)
	default:
		return r.locate([]eval.Result{v.Block.Result}, clues{added: []*value.Value{to.EachKey}}).or(repeatInRepo(v.Block))
	}
}

func movesMessage(group []*plan.Move, changes []*plan.Change) string {
	move := group[0]
	from, to := slices.Concat(move.In.Address, move.From), slices.Concat(move.In.Address, move.To)
	if len(group) == 1 && move.Stale != nil {
		return fmt.Sprintf("%s is %s again, and the moved block still leads the other way, so the plan fails", from, to)
	}
	if len(group) > 1 {
		return fmt.Sprintf("%s and %d more have new addresses and no moved blocks, so %d objects are destroyed and created again",
			from, len(group)-1, len(changes))
	}
	if move.Keyless && from.Block().Equal(to.Block()) {
		return fmt.Sprintf("the instances of %s have new keys and no moved blocks, so they are destroyed and created again", from.Block())
	}
	what := "it is"
	if len(changes) > 1 {
		what = fmt.Sprintf("its %d objects are", len(changes))
	} else if from.Last().Type == addrs.Module {
		what = "what it holds is"
	}
	return fmt.Sprintf("%s is now %s, and no moved block leads there, so %s destroyed and created again", from, to, what)
}

func (r *report) movesHint(group []*plan.Move) string {
	first := group[0]
	if first.Misspelt != nil {
		return fmt.Sprintf("correct the moved block, which starts at an address that is not deployed\n  from = %s",
			slices.Concat(first.In.Address, first.From)[min(len(first.Misspelt.In), len(first.In.Address)):])
	}
	var blocks []string
	for _, move := range group {
		block := strings.ReplaceAll(moves.Format(move.From, move.To), addrs.AnyName().String(), "[...]")
		if dir := move.In.Frame.Module.Dir; dir != first.In.Frame.Module.Dir {
			block = "# in " + vfs.Rel(r.WorkDir, dir) + "\n" + block
		}
		blocks = append(blocks, block)
	}
	instruction := "say where it has gone"
	if first.Stale != nil {
		instruction = "in place of that block, say that it has come back"
	}
	if first.Keyless {
		instruction = "say where each deployed instance has gone, with its key in place of the dots"
	}
	if dir := first.In.Frame.Module.Dir; dir != r.WorkDir {
		instruction += ", in " + vfs.Rel(r.WorkDir, dir)
	}
	return instruction + "\n" + strings.TrimSuffix(spelled(blocks), "\n")
}

// spelled lays the first few moved blocks out for a hint.
func spelled(blocks []string) string {
	text := indented(strings.Join(blocks[:min(len(blocks), maxListed)], ""))
	if more := len(blocks) - maxListed; more > 0 {
		text += fmt.Sprintf("  # and %d more; --format json lists them all\n", more)
	}
	return text
}

// statementOf reports false for a move whose keys are not known, or are secret.
func (r *report) statementOf(move *plan.Move) (statement, bool) {
	text := moves.Format(move.From, move.To)
	if move.Keyless || r.redact(text) != text || slices.ContainsFunc(move.Changes, hasHiddenKey) {
		return statement{}, false
	}
	module := move.In.Frame.Module
	s := statement{
		Move: engine.Move{Dir: module.Dir, From: move.From.String(), To: move.To.String()},
		safe: move.Evidence == plan.Equal && r.withheld(move) == "", fromInputs: move.FromInputs,
	}
	switch {
	case deploy.IsInstalled(module.Dir) || !moves.Supported(move.In.Frame) || move.Stale != nil:
	case move.Misspelt == nil:
		s.edit, _ = placeMoved(module, moves.Block(module, move.To[0]), text)
	case move.Misspelt.In.Equal(move.In.Address.Block()):
		// It may be there for a deployment that we do not know of.
		s.edit, s.safe = analyzer.Edit{Range: move.Misspelt.Block.Attr("from").Expr.Range(), Text: s.From}, false
	}
	if name := s.edit.Range.Filename; name != "" {
		r.out.Sources[name] = r.read(name)
	}
	return s, true
}

// missingMoves returns the findings of missing-move with their fixes. A moved block acts
// on every deployment of its module, so it is safe only if they all agree on it.
func (c *checker) missingMoves(reports []*report) *engine.Result {
	type end struct{ dir, address string }
	type want struct {
		engine.Move
		deployment string
	}
	sources, targets := map[end]string{}, map[end]string{}
	disputed, wanting := map[end]bool{}, map[want]bool{}
	for _, r := range reports {
		for _, p := range r.proposals {
			for _, s := range p.statements {
				from, to := end{s.Dir, s.From}, end{s.Dir, s.To}
				disputed[from] = disputed[from] || !s.safe || cmp.Or(targets[from], s.To) != s.To
				disputed[to] = disputed[to] || cmp.Or(sources[to], s.From) != s.From
				targets[from], sources[to] = s.To, s.From
				wanting[want{s.Move, r.deployment().ID()}] = true
			}
		}
	}
	users, complete := map[string][]string{}, map[string]bool{}
	isSafe := func(s statement) bool {
		if _, listed := users[s.Dir]; s.fromInputs && !listed {
			users[s.Dir], complete[s.Dir] = c.Now.Affected(s.Dir)
		}
		lacks := func(id string) bool { return !wanting[want{s.Move, id}] }
		shared := !s.fromInputs || (complete[s.Dir] && !slices.ContainsFunc(users[s.Dir], lacks))
		return shared && !disputed[end{s.Dir, s.From}] && !disputed[end{s.Dir, s.To}]
	}
	result := &engine.Result{}
	for _, r := range reports {
		for _, p := range r.proposals {
			result.Findings = append(result.Findings, p.withFix(isSafe))
		}
	}
	return result
}

func (p proposal) withFix(isSafe func(statement) bool) engine.Finding {
	f := p.Finding
	fix := &analyzer.Fix{Title: "Add moved block", Safe: true}
	for _, s := range p.statements {
		f.Moves = append(f.Moves, s.Move)
		if s.edit.Range.Filename == "" {
			continue
		}
		if s.edit.Range.Start.Byte != s.edit.Range.End.Byte {
			fix.Title = "Correct the moved block"
		}
		fix.Edits, fix.Safe = append(fix.Edits, s.edit), fix.Safe && isSafe(s)
	}
	if len(fix.Edits) > 0 && len(fix.Edits) == len(p.statements) {
		f.Fix = fix
	}
	if f.Fix != nil && !fix.Safe && !slices.ContainsFunc(p.statements, func(s statement) bool { return !s.safe }) {
		f.Details = append(slices.Clone(f.Details), "--fix leaves this to you: the block would also act on deployments that do not have the same keys")
	}
	return f
}

func hasHiddenKey(change *plan.Change) bool {
	for _, i := range []*eval.Instance{change.Old, change.Heir} {
		for ; i != nil; i = i.Expansion.Module.Call {
			if i.EachKey != nil && !i.Key.IsAny() && !i.EachKey.Printable() {
				return true
			}
		}
	}
	return false
}

// dormantMoves returns the moves of a plan with unknown inputs that are for blocks of
// which the plan with the known ones has no object, or keeps none.
func dormantMoves(known, open *plan.Plan) []*plan.Move {
	deployed := map[string]bool{}
	for _, change := range known.Changes {
		name := change.Old.Expansion.Name()
		deployed[name] = deployed[name] || (!change.Vacancy.IsSwitchedOff() && (!change.IsUnclaimed() || change.Vacancy.Block != nil))
	}
	return slices.DeleteFunc(slices.Clone(open.Moves), func(move *plan.Move) bool {
		return slices.ContainsFunc(move.Changes, func(change *plan.Change) bool { return deployed[change.Old.Expansion.Name()] })
	})
}
