package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An evidence says what one deployment holds: a git revision, or a state.
type evidence interface {
	// place returns the new address of each deployed instance of the view's members.
	place(d *draft, dep *deployment) ([]object, error)
	// blocks returns the addresses, without keys, of the resources and calls that are deployed.
	blocks(v *view) []addrs.Address
	// readers yields all that is deployed, to tell what refers to the members.
	readers(v *view, dep *deployment) readers
	// explain rewords an error whose advice does not fit this kind of evidence.
	explain(err error) error
}

// A State is one --state flag.
type State struct {
	// Deployment is the name that the user gave, or "". File names the state in messages.
	Deployment, File string
	Instances        []state.Instance
}

// allotStates finds the deployment of each --state. An error is a slip in the flags.
func (r *run) allotStates() error {
	r.states = map[*deploy.Deployment]*stateFile{}
	for _, given := range r.States {
		matches := r.deploymentsNamed(given.Deployment)
		switch {
		case len(r.own) == 0: // every block is declined
		case len(matches) == 1 && r.states[matches[0]] != nil:
			return fmt.Errorf("--state gives two states for %s: name the deployment of each, as --state NAME=FILE", matches[0].Name)
		case len(matches) == 1:
			r.states[matches[0]] = &stateFile{file: given.File, instances: given.Instances}
		case given.Deployment == "":
			r.unplaced = obstacle.New(obstacle.WhoseState, given.File, Some(namesOf(matches)))
		case len(matches) == 0:
			return fmt.Errorf("--state: no deployment is named %q; this module has %s", given.Deployment, Some(namesOf(r.own)))
		default:
			return fmt.Errorf("--state: %q may be any of %s; give the whole name", given.Deployment, Some(namesOf(matches)))
		}
	}
	return nil
}

// deploymentsNamed returns those that the user may mean by a name, or by none.
func (r *run) deploymentsNamed(name string) []*deploy.Deployment {
	keep := func(all []*deploy.Deployment, test func(*deploy.Deployment) bool) []*deploy.Deployment {
		return slices.DeleteFunc(slices.Clone(all), func(d *deploy.Deployment) bool { return !test(d) })
	}
	if name == "" {
		here := keep(r.own, func(d *deploy.Deployment) bool { return d.Dir == r.Dir && d.Workspace != deploy.OtherWorkspace })
		flagged := keep(here, func(d *deploy.Deployment) bool { return d.Source == deploy.Flags || d.GivenBy(r.Inputs) })
		inWorkspace := keep(here, func(d *deploy.Deployment) bool { return d.Workspace != "" && d.Workspace == r.snapshot.Workspace })
		return firstOf(flagged, inWorkspace, here, r.own)
	}
	all := slices.Concat(r.own, keep(r.snapshot.Under(r.snapshot.Top), func(d *deploy.Deployment) bool { return !slices.Contains(r.own, d) }))
	answers := func(d *deploy.Deployment) bool { return d.Answers(name) }
	return firstOf(keep(all, func(d *deploy.Deployment) bool { return d.Name == name }), keep(r.own, answers), keep(all, answers))
}

func firstOf[T any](lists ...[]T) []T {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func namesOf(deployments []*deploy.Deployment) []string {
	names := make([]string, len(deployments))
	for i, d := range deployments {
		names[i] = d.Name
	}
	return names
}

// allotEvidence gives each deployment of a root its --state, or else the revision, or else its
// local state. It drops the deployments of which that leaves nothing to say.
func (r *run) allotEvidence(all []deployment) []deployment {
	given := map[string]*stateFile{}
	for d, state := range r.states {
		given[d.ID()] = state
	}
	sharing := map[string]int{}
	for _, dep := range all {
		if !dep.possible {
			sharing[dep.LocalState()]++
		}
	}
	var kept []deployment
	for _, dep := range all {
		switch state := given[dep.ID()]; {
		case state != nil && dep.possible:
			continue // however its files are combined, the state says what it holds
		case state != nil:
			dep.evidence = state
		case r.history != nil:
			dep.evidence = r.history
		case !dep.possible && sharing[dep.LocalState()] == 1 && r.localState(dep.Deployment) != nil:
			if len(r.localState(dep.Deployment).instances) == 0 {
				continue
			}
			dep.evidence = r.localState(dep.Deployment)
		}
		kept = append(kept, dep)
	}
	return firstOf(kept, all)
}

func lackOfEvidence(dep *deployment) error {
	if dep.Workspace == deploy.OtherWorkspace {
		return obstacle.New(obstacle.UnnamedWorkspaces)
	}
	return obstacle.New(obstacle.NoState, dep.Name)
}

// cannotApply reports whether Terraform would refuse the view's block in a deployment, as for a
// workspace that a table lacks.
func (v *view) cannotApply(dep *deployment) bool {
	refused := func(x *eval.Expansion) bool {
		return !x.Known && slices.ContainsFunc(x.Value.Causes(), func(c value.Cause) bool {
			return c.Reason == value.Invalid || c.Reason == value.Unreadable
		})
	}
	var search func(m *eval.Module, rest addrs.Address) bool
	search = func(m *eval.Module, rest addrs.Address) bool {
		if len(rest) == 0 {
			return refused(m.Expand(v.block))
		}
		x := m.Expand(m.Frame.Module.Calls[rest[0].Name])
		return refused(x) || slices.ContainsFunc(x.Instances, func(call *eval.Instance) bool {
			child, err := call.Child()
			return err == nil && search(child, rest[1:])
		})
	}
	root := v.actual(v.before, dep)
	return slices.ContainsFunc(v.calls, func(calls addrs.Address) bool { return search(root, calls) })
}

// checkSources declines a collection that comes from what is no evidence in any mode.
func (v *view) checkSources(dep *deployment, sources []eval.Source) error {
	root := v.before.root()
	for _, from := range sources {
		name, isVariable := strings.CutPrefix(from.Name, "var.")
		variable := root.Variables[name]
		if _, madeUp := dep.standIns[from.Name]; !isVariable || variable == nil || madeUp {
			continue
		}
		isDefault := analyzer.Inside(from.Range, variable.Block.Range)
		if scope.IsConfig(path.Base(from.Range.Filename)) && !isDefault { // a call's argument
			continue
		}
		// A single value, such as a stage, is given by flag because it differs from state to state.
		flagged := v.isFlag(from)
		isSetting := flagged && v.input(dep, name).IsPrimitive()
		switch {
		case isDefault && slices.Contains(v.FromEnvironment, name):
			return obstacle.New(obstacle.SetInShell, name)
		case from.Range.Filename == "" && v.picksByFlag(dep, name):
			return obstacle.New(obstacle.PickedByFlag, from.Name)
		case dep.hasState():
		case v.history != nil && v.history.release != "" && dep.Presumed():
			return obstacle.New(obstacle.Released, v.relDir(dep.Module), v.history.release, from.Name)
		case flagged && v.otherStates(dep, isSetting) != nil:
			return v.otherStates(dep, isSetting)
		case v.ShellFlags != "" && !flagged:
			return obstacle.New(obstacle.FlagsInShell, v.ShellFlags)
		case dep.shared && flagged:
			return obstacle.New(obstacle.SharedFlags, from.Name)
		case len(dep.Unread) > 0:
			return obstacle.New(obstacle.UnreadInputs, from.Name, v.rel(dep.Unread[0]))
		}
	}
	if dep.hasState() && v.restsOnOne(dep, sources) {
		if err := v.otherStates(dep, true); err != nil {
			return err
		}
	}
	if err := v.checkStages(dep, sources); err != nil {
		return err
	}
	return v.checkPresent(root.FS(), sources)
}

// checkStages declines a collection that is another in a stage which only a pipeline can select.
func (r *run) checkStages(dep *deployment, sources []eval.Source) error {
	if r.AssumeDefaults || dep.Source >= deploy.Declared {
		return nil
	}
	for _, stage := range r.snapshot.UnseenStages(dep.Module) {
		for _, at := range stage.Places {
			if slices.ContainsFunc(sources, func(from eval.Source) bool { return from.Expr != nil && analyzer.Inside(at, from.Range) }) {
				return obstacle.New(obstacle.UnseenStage, stage.Variable, stage.Name)
			}
		}
	}
	return nil
}

// picksByFlag reports whether a word such as a stage, which only --var gives, says which collection
// there is. The code then has others, for deployments that nothing names.
func (v *view) picksByFlag(dep *deployment, name string) bool {
	word := v.input(dep, name)
	if dep.Source >= deploy.Declared || dep.shared || !word.IsPrimitive() || word.Kind() == value.Number || strings.ContainsAny(word.Text(), ",[") {
		return false
	}
	isOpen := func(all *value.Value) bool { return all.Kind() == value.Unknown }
	without := *dep
	without.standIns = standIns{"var." + name: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal}}
	maps.Copy(without.standIns, dep.standIns)
	return v.withoutData(&without, isOpen) && !v.withoutData(dep, isOpen)
}

// restsOnOne reports whether the elements come from a state or a flag, and not from files that
// every deployment has.
func (v *view) restsOnOne(dep *deployment, sources []eval.Source) bool {
	return dep.madeUp() || slices.ContainsFunc(sources, v.isFlag) || v.withoutData(dep, func(all *value.Value) bool { return !all.Known() })
}

// withoutData reports whether the collection passes a test somewhere, when no data source has a result.
func (v *view) withoutData(dep *deployment, test func(*value.Value) bool) bool {
	instances, err := v.evaluate(v.before, dep, nil)
	return err != nil || slices.ContainsFunc(instances, func(m *eval.Module) bool {
		rep, _ := repeat.NewReader(v.module, instances).Of(v.block) // its elements were read
		return test(rep.Value(m).Value)
	})
}

// isFlag reports whether a variable has its value from --var or --var-file.
func (r *run) isFlag(from eval.Source) bool {
	return strings.HasPrefix(from.Name, "var.") && (from.Range.Filename == "" || slices.ContainsFunc(r.Inputs, func(in scope.Input) bool {
		return in.File != nil && in.File.Name == from.Range.Filename
	}))
}

// otherStates declines a root that has more files for -backend-config than deployments. With
// unseen, one that needs such settings and has no file is taken to have several too.
func (v *view) otherStates(dep *deployment, unseen bool) error {
	files, open := dep.BackendFiles(), dep.ChosenByInit()
	known := len(slices.DeleteFunc(slices.Clone(v.candidates), func(other deployment) bool { return other.possible }))
	switch {
	case len(files) > known:
		return obstacle.New(obstacle.OtherStates, " ("+Some(v.rels(files))+")")
	case unseen && open && len(files) == 0 && known == 1:
		return obstacle.New(obstacle.OtherStates, "")
	default:
		return nil
	}
}

// checkPresent declines sources that are files which do not exist, or directories in which
// nothing was found. Where the module is applied, git may ignore such a file or a pipeline
// may write it.
func (r *run) checkPresent(fsys vfs.FS, sources []eval.Source) error {
	var files []string
	for _, from := range sources {
		if from.Expr == nil && from.Range.Filename != "" {
			files = append(files, from.Range.Filename)
		}
	}
	slices.Sort(files)
	for _, name := range files {
		info, err := fsys.Stat(name)
		below, _ := slices.BinarySearch(files, name+"/")
		unmatched := err == nil && info.IsDir() && (below == len(files) || !vfs.Within(files[below], name))
		if (unmatched || errors.Is(err, fs.ErrNotExist)) && !r.AssumeDefaults {
			return obstacle.New(obstacle.AbsentFile, r.rel(name))
		}
	}
	return nil
}
