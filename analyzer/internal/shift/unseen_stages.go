package shift

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
)

// reportUnseenStages speaks of what only a stage would lose that the code shows and nothing selects.
// For a root, the sign that such a stage is deployed is a backend that init completes.
func (r *report) reportUnseenStages(ctx context.Context, known *plan.Plan, opts plan.Options) {
	d := r.deployment()
	if all := r.Now.Of(d.Dir); len(all) == 0 || all[0] != d || r.isWitness() {
		return
	}
	if !d.ChosenByInit() && d.Source != deploy.Unit {
		return
	}
	isLost := func(change *plan.Change) bool { return ruleOf(change) != nil && change.Origin == nil }
	lost := map[string]bool{}
	for _, change := range known.Changes {
		lost[change.Old.Expansion.Name()] = lost[change.Old.Expansion.Name()] || isLost(change)
	}
	for _, stage := range r.Now.UnseenStages(d.Dir) {
		old, now, err := (deploy.Pair{Old: stage.In(r.pair.Old), New: stage.In(d)}).Load(ctx)
		if err != nil {
			continue
		}
		opts.Moves = moves.Read(now.Frames, now.Tool == deploy.OpenTofu)
		p, err := plan.Diff(old.Root(), now.Root(), opts)
		if err != nil {
			continue
		}
		n := slices.IndexFunc(p.Changes, func(change *plan.Change) bool { return isLost(change) && !lost[change.Old.Expansion.Name()] })
		if n < 0 {
			continue
		}
		name := p.Changes[n].Old.Expansion.Name()
		lost[name] = true
		at, variable := r.startOf(path.Join(d.Dir, terragrunt.UnitFile)), stage.Variable
		if len(stage.Places) > 0 {
			at, variable = site{at: stage.Places[0]}, "var."+variable
		}
		f := r.finding(uncheckedChange, at, nil)
		f.Message = fmt.Sprintf("where a pipeline sets %s to %q, this change destroys or replaces %s", variable, stage.Name, name)
		f.Hint = "list the real deployments in deployment blocks; or " + readThePlan
		r.add(f)
	}
}
