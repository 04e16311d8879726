package migrate

import (
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
)

// A deployment is a [deploy.Deployment] as it bears on a view. All those of a root get the same moves.
type deployment struct {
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
	standIns standIns
	// awaited holds the data sources without which the block cannot be planned today.
	awaited []string
	// likeDefault is set if a stand-in is a default. It proves nothing, but may be the real list.
	likeDefault bool

	// instances are those of the view's module before the rewrite.
	instances []*eval.Module
	// objects are the deployed instances of the members.
	objects []object
	// silent holds the blocks that are off in its state, with nothing else to place them.
	silent []string
}

func (dep *deployment) hasState() bool {
	_, is := dep.evidence.(*stateFile)
	return is
}

// name returns what messages call the deployment.
func (dep *deployment) name() string {
	switch dep.Name {
	case ".":
		return "the default inputs"
	case deploy.OtherWorkspace:
		return "any other workspace"
	case dep.Workspace:
		if dep.Source != deploy.Declared {
			return "the workspace " + dep.Name
		}
	}
	return dep.Name
}

// blame says which deployment an error is about, if there is a choice.
func (u *use) blame(dep *deployment, err error) error {
	if err == nil {
		return nil
	}
	if dep.evidence != nil {
		err = dep.evidence.explain(err)
	}
	if u.alone {
		return err
	}
	return &deploymentError{dep.name(), err}
}

// A deploymentError is a reason for declining that one of several deployments gives.
type deploymentError struct {
	Name string
	Err  error
}

func (e *deploymentError) Error() string { return fmt.Sprintf("with %s, %v", e.Name, e.Err) }
func (e *deploymentError) Unwrap() error { return e.Err }

// candidatesOf returns the deployments of one root module, and one for each other way in
// which it may be deployed.
func (r *run) candidatesOf(deployments []*deploy.Deployment) []deployment {
	root := deployments[0].Module
	if r.candidates[root] != nil {
		return r.candidates[root]
	}
	var all []deployment
	for _, d := range deployments {
		all = append(all, deployment{Deployment: d, defaults: r.AssumeDefaults})
	}
	for _, d := range r.snapshot.Possible(root) {
		all = append(all, deployment{Deployment: d, defaults: r.AssumeDefaults, possible: true})
	}
	r.allotFlags(all)
	r.candidates[root] = r.allotEvidence(all)
	return r.candidates[root]
}

// allotFlags leaves --var to the deployment that the user's flags make.
func (r *run) allotFlags(all []deployment) {
	isOwn := func(dep deployment) bool { return dep.Source == deploy.Flags || dep.Source == deploy.Root }
	hasOwn := slices.ContainsFunc(all, func(dep deployment) bool { return isOwn(dep) && !dep.possible })
	isFlag := func(in scope.Input) bool { return slices.Contains(r.Inputs, in) }
	var holders []*deployment
	for i := range all {
		switch dep := &all[i]; {
		case dep.Dir != r.Dir || !slices.ContainsFunc(dep.Inputs, isFlag):
		case dep.possible || (hasOwn && !isOwn(*dep)):
			dep.Deployment, dep.flagless = withoutVarFlags(dep.Deployment), true
		default:
			holders = append(holders, dep)
		}
	}
	for _, dep := range holders {
		dep.shared = len(holders) > 1
	}
}

func withoutVarFlags(d *deploy.Deployment) *deploy.Deployment {
	return d.With(slices.DeleteFunc(slices.Clone(d.Inputs), func(in scope.Input) bool { return in.File == nil && in.Expr == nil && !in.Env }))
}

// enter evaluates the block in a deployment, and reports whether that bears on it. A possible one
// does not if it cannot be applied, or if its var file does not feed the collection.
func (v *view) enter(dep *deployment) (bears bool, err error) {
	if err := v.checkWork(); err != nil {
		return false, err
	}
	if err := dep.Check(); err != nil {
		return false, obstacle.New(obstacle.Unloadable, err)
	}
	sources, err := v.readElements(dep)
	lack := err
	for v.addStandIns(dep, sources, err) {
		sources, err = v.readElements(dep)
	}
	switch {
	case obstacle.Is(lack, obstacle.Unset, obstacle.Default) && obstacle.Is(err, obstacle.NotEvaluated, obstacle.WrongKind):
		err = lack // the variable is not the collection, and cannot be made up
	case obstacle.Is(err, obstacle.NotEvaluated) && !dep.hasState() && v.inputsAmong(dep, sources, onlyTerragruntKnows) != nil:
		err = obstacle.New(obstacle.NeedsState, err)
	}
	feeds := slices.ContainsFunc(sources, func(from eval.Source) bool { return slices.Contains(dep.VarFiles(), from.Range.Filename) })
	switch {
	case dep.Foreign && !feeds, dep.possible && v.cannotApply(dep):
		return false, nil
	case err != nil:
		return false, err
	case dep.evidence == nil:
		return false, lackOfEvidence(dep)
	default:
		return true, v.checkSources(dep, sources)
	}
}

// readElements fills in a deployment's instances, and returns what their collections come from.
// That is nil if the instances themselves are not known.
func (v *view) readElements(dep *deployment) (sources []eval.Source, err error) {
	dep.instances, err = v.evaluate(v.before, dep, v.data(v.before, dep))
	if err != nil {
		return nil, err
	}
	rep, err := repeat.NewReader(v.module, dep.instances).Of(v.block)
	if err != nil {
		return nil, err
	}
	sources = []eval.Source{}
	for _, m := range dep.instances {
		sources = slices.Concat(sources, sourcesOf(m.Expand(v.block).Result, m), rep.Value(m).Sources())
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
