package shift

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/secret"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A report is what is said about one deployment.
type report struct {
	*checker
	out  *engine.Result
	pair deploy.Pair
	// old and now are the root modules, while they are compared.
	old, now *eval.Module
	sets     []*secret.Set
	// cascades holds the changes that only follow from another.
	cascades map[*plan.Change][]*plan.Change
	// proposals are the findings of missing-move, whose fixes depend on other deployments.
	proposals []proposal
}

func (r *report) deployment() *deploy.Deployment { return r.pair.Deployment() }

// isWitness reports whether a deployment only shows what a module's unseen callers will need
// to move: it is an example, or a published module whose other effects show in its users here.
func (r *report) isWitness() bool { return r.deployment().Sample || r.deployment().Deployed }

func (r *report) report(p *plan.Plan) {
	r.cascades = map[*plan.Change][]*plan.Change{}
	var destroyed, replaced []*plan.Change
	for _, change := range p.Changes {
		if change.Origin != nil {
			r.cascades[change.Root()] = append(r.cascades[change.Root()], change)
		}
		switch rule := ruleOf(change); {
		case rule == nil:
			continue
		case change.Origin != nil:
		case rule == resourceDestroyed && !change.Meant:
			destroyed = append(destroyed, change)
		case rule == forcedReplacement:
			replaced = append(replaced, change)
		}
		r.record(change)
	}
	r.reportMoves(p.Moves)
	for _, s := range p.Shifts {
		r.reportShift(s)
	}
	if r.isWitness() {
		return
	}
	r.reportDestroyed(destroyed)
	r.reportReplaced(replaced)
	r.reportDoubts(p.Doubts)
}

// ruleOf returns the rule that explains a delete or a replacement, or nil.
func ruleOf(change *plan.Change) *analyzer.Rule {
	switch {
	case change.Action != plan.Delete && change.Action != plan.Replace:
		return nil
	case change.Shift != nil:
		return instanceShift
	case change.Heir != nil:
		return missingMove
	case change.Action == plan.Delete:
		return resourceDestroyed
	default:
		return forcedReplacement
	}
}

// record lists a change, if a real plan is sure to have it.
func (r *report) record(change *plan.Change) {
	d := r.deployment()
	if !change.Certain() || r.isWitness() {
		return
	}
	entry := engine.Change{Deployment: d.Name, Dir: d.Dir, Address: r.redact(change.Addr.String()), Action: "delete", Rule: ruleOf(change).Name}
	if change.Action == plan.Replace {
		entry.Action, entry.Forces = "replace", argumentsOf(change.Forces)
	}
	r.out.Changes = append(r.out.Changes, entry)
}

// argumentsOf names what forces a replacement.
func argumentsOf(forces []plan.Force) []string {
	var names []string
	for _, force := range forces {
		name := force.Argument
		if force.Trigger {
			name = "replace_triggered_by"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (r *report) uncompared(cause error) {
	if failed, ok := cause.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has its own words
		cause = fmt.Errorf("%s: %w", vfs.Rel(r.WorkDir, failed.Path), failed.Err)
	}
	if d := r.deployment(); !r.isWitness() && len(r.out.Uncompared) == 0 {
		r.out.Uncompared = append(r.out.Uncompared, engine.Uncompared{File: d.Dir, Deployment: d.Name, Cause: cause})
	}
}

// finding starts a finding at an edit, about a block of the new side if there is one.
func (r *report) finding(rule *analyzer.Rule, at site, block *eval.Expansion) engine.Finding {
	f := engine.Finding{
		Rule: rule.Name, Severity: rule.Severity, Module: r.deployment().Dir, Deployment: r.deployment().Name,
		Range: at.at, Header: at.at, Trail: at.trail(),
	}
	if at.removal {
		f.Label = "what was removed stood here"
	}
	if block != nil {
		f.Address, f.Header = block.Name(), block.Block.Header
		for x := block; x.Module.Call != nil; x = x.Module.Call.Expansion {
			f.Below, f.Header = append(f.Below, f.Header), x.Module.Call.Expansion.Block.Header
		}
	}
	return f
}

// finish gives a finding its sources, and takes the secrets out. It reports false for one
// that only concerns an example.
func (r *report) finish(f *engine.Finding) bool {
	if d := r.deployment(); d.Sample && vfs.Within(f.Range.Filename, d.Dir) {
		return false
	}
	places := append([]hcl.Range{f.Range, f.Header}, f.Below...)
	for _, step := range f.Trail {
		places = append(places, step.Range)
	}
	for _, at := range places {
		r.out.Sources[at.Filename] = r.read(at.Filename)
	}
	f.HideSource = !scope.IsConfig(path.Base(f.Range.Filename)) // data files are where secrets are kept
	f.Conceal(r.out.Sources, r.secrets()...)
	return true
}

func (r *report) add(f engine.Finding) {
	if r.finish(&f) {
		r.out.Findings = append(r.out.Findings, f)
	}
}

func (r *report) secrets() []*secret.Set {
	if r.sets == nil && r.now != nil {
		r.sets = []*secret.Set{r.old.Secrets(), r.now.Secrets()}
	}
	return r.sets
}

func (r *report) redact(text string) string {
	for _, set := range r.secrets() {
		text = set.Redact(text)
	}
	return text
}

// following returns the replacements that follow from some changes, or may.
func (r *report) following(changes []*plan.Change) []*plan.Change {
	var all []*plan.Change
	for _, change := range changes {
		all = append(all, r.cascades[change]...)
	}
	return all
}

// cascade tells of the replacements that follow from some changes, those that hold data first.
func (r *report) cascade(changes []*plan.Change) []string {
	return listed(gravestFirst(r.following(changes)), func(change *plan.Change) string {
		if change.Action == plan.Unknown {
			return fmt.Sprintf("with it, %s may be replaced, by its %s", change.Addr, list(argumentsOf(change.Forces)))
		}
		return fmt.Sprintf("with it, %s is replaced: its %s will change", change.Addr, list(argumentsOf(change.Forces)))
	})
}

func gravestFirst(changes []*plan.Change) []*plan.Change {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b *plan.Change) int { return int(severityOf(b) - severityOf(a)) })
	return changes
}

// severityOf rates the loss of some objects by the gravest.
func severityOf(changes ...*plan.Change) analyzer.Severity {
	severity := analyzer.Note
	for _, change := range changes {
		switch {
		case change.Action == plan.Unknown:
		case change.Protected:
			return analyzer.Error
		case change.Stateful:
			severity = analyzer.Warning
		}
	}
	return severity
}

// caveats says that prevent_destroy stands in the way, and that the objects may not exist.
func caveats(changes []*plan.Change) []string {
	var lines []string
	if i := slices.IndexFunc(changes, func(change *plan.Change) bool { return change.Protected }); i >= 0 {
		lines = append(lines, fmt.Sprintf("the plan will fail: %s has prevent_destroy", changes[i].Addr))
	}
	if guard, found := changes[0].Guard(); found {
		lines = append(lines, "this holds wherever it exists, which depends on "+guard.String())
	}
	return lines
}

// byPlace groups items by where their findings go, in the order of the first of each.
func byPlace[T any](items []T, placeOf func(T) site) (places []site, groups [][]T) {
	index := map[hcl.Range]int{}
	for _, item := range items {
		at := placeOf(item)
		n, ok := index[at.at]
		if !ok {
			n = len(places)
			index[at.at] = n
			places, groups = append(places, at), append(groups, nil)
		}
		groups[n] = append(groups[n], item)
	}
	return places, groups
}
