package migrate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A world is one deployment, as it bears on a job. All those of a root get the same moves.
type world struct {
	*deploy.Deployment
	// evidence says what is deployed. It is nil if nothing does.
	evidence evidence
	// possible is set for another reading of the files than the likeliest. It can only add to
	// what the moves must suit.
	possible bool
	// flagless is set if the --var flags are for another deployment, and shared if nothing
	// says which of several the flags are for.
	flagless, shared bool
	// defaults is set if a variable that no input sets has its default.
	defaults bool
	// standIns holds the variables and data sources whose lists are made up for want of a value.
	standIns map[string]bool
	// likeDefault is set if a stand-in is a default. It proves nothing, but may be the real list.
	likeDefault bool

	// instances are those of the job's module before the rewrite.
	instances []*eval.Module
	// placements say where each deployed instance goes.
	placements []placement
	// silent holds the blocks that are off in its state, with nothing else to place them.
	silent []string
}

// name returns what messages call the world.
func (w *world) name() string {
	switch w.Name {
	case ".":
		return "the default inputs"
	case deploy.OtherWorkspace:
		return "any other workspace"
	case w.Workspace:
		if w.Source != deploy.Declared {
			return "the workspace " + w.Name
		}
	}
	return w.Name
}

// blame says which world an error is about, if there is a choice.
func (j *job) blame(w *world, err error) error {
	if err == nil {
		return nil
	}
	if w.evidence != nil {
		err = w.evidence.explain(err)
	}
	if len(j.peers) == 1 && len(j.candidates) == 1 {
		return err
	}
	return &DeploymentError{w.name(), err}
}

// A DeploymentError is a reason for declining that one of several deployments gives.
type DeploymentError struct {
	Name string
	Err  error
}

func (e *DeploymentError) Error() string { return fmt.Sprintf("with %s, %v", e.Name, e.Err) }
func (e *DeploymentError) Unwrap() error { return e.Err }

// worldsOf returns a world for each deployment of one root module, and for each other way in
// which it may be deployed.
func (r *run) worldsOf(deployments []*deploy.Deployment) []world {
	var all []world
	for _, d := range deployments {
		all = append(all, world{Deployment: d, defaults: r.AssumeDefaults})
	}
	for _, d := range r.snapshot.Possible(deployments[0].Module) {
		all = append(all, world{Deployment: d, defaults: r.AssumeDefaults, possible: true})
	}
	r.allotFlags(all)
	return r.allotEvidence(all)
}

// allotFlags leaves --var to the deployment that the user's flags make.
func (r *run) allotFlags(all []world) {
	isOwn := func(w world) bool { return w.Source == deploy.Flags || w.Source == deploy.Root }
	hasOwn := slices.ContainsFunc(all, func(w world) bool { return isOwn(w) && !w.possible })
	isFlag := func(in scope.Input) bool { return slices.Contains(r.Inputs, in) }
	var holders []*world
	for i := range all {
		switch w := &all[i]; {
		case w.Dir != r.Dir || !slices.ContainsFunc(w.Inputs, isFlag):
		case w.possible || (hasOwn && !isOwn(*w)):
			w.Deployment, w.flagless = withoutVarFlags(w.Deployment), true
		default:
			holders = append(holders, w)
		}
	}
	for _, w := range holders {
		w.shared = len(holders) > 1
	}
}

func withoutVarFlags(d *deploy.Deployment) *deploy.Deployment {
	return d.With(slices.DeleteFunc(slices.Clone(d.Inputs), func(in scope.Input) bool { return in.File == nil && in.Expr == nil && !in.Env }))
}

// enterWorlds evaluates the module in each deployment of the job's root.
func (j *job) enterWorlds() error {
	for _, candidate := range j.candidates {
		w := &candidate
		switch err := j.enter(w); {
		case errors.Is(err, errIdle):
		case err != nil:
			return j.blame(w, err)
		default:
			j.worlds = append(j.worlds, w)
		}
	}
	return nil
}

// errIdle says that a possible world has no bearing on the job.
var errIdle = errors.New("it cannot be deployed, or its var file does not feed the collection")

func (j *job) enter(w *world) error {
	if j.spent() {
		return errSpent
	}
	if err := w.Check(); err != nil {
		return err
	}
	sources, err := j.readElements(w)
	for obstacle.Is(err, obstacle.Unset, obstacle.Default, obstacle.DataSource) && sources != nil && j.addStandIns(w, err) {
		sources, err = j.readElements(w)
	}
	feeds := slices.ContainsFunc(sources, func(from eval.Source) bool { return slices.Contains(w.VarFiles(), from.Range.Filename) })
	switch {
	case w.Foreign && !feeds, w.possible && j.cannotApply(w):
		return errIdle
	case err != nil:
		return err
	case w.evidence == nil:
		return j.lackOfEvidence(w)
	default:
		return j.checkSources(w, sources)
	}
}

// readElements fills in a world's instances, and returns what their collections come from.
// That is nil if the instances themselves are not known.
func (j *job) readElements(w *world) (sources []eval.Source, err error) {
	if w.instances, err = j.evaluate(j.before, w, j.data(j.before, w)); err != nil {
		return nil, err
	}
	rep, err := repeat.NewReader(j.module, w.instances).Of(j.block)
	if err != nil {
		return nil, err
	}
	sources = []eval.Source{}
	for _, m := range w.instances {
		sources = slices.Concat(sources, sourcesOf(m.Expand(j.block).Result, m), rep.Value(m).Sources())
		if _, err := rep.Elements(m); err != nil {
			return sources, err
		}
	}
	return sources, nil
}

// sourcesOf returns what a result in a module instance comes from, and what the calls around it do.
func sourcesOf(result eval.Result, m *eval.Module) []eval.Source {
	sources := result.Sources()
	for ; m.Call != nil; m = m.Call.Expansion.Module {
		sources = append(sources, m.Call.Expansion.Sources()...)
	}
	return sources
}

// data returns the results of data sources for evaluating a tree in a world, or nil.
func (j *job) data(t *tree, w *world) eval.Supply {
	if state, ok := w.evidence.(*recorded); ok {
		return state.data(j, t, w)
	}
	return nil
}
