package shift

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/provider"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const readThePlan = "read a real plan before you merge"

// reportCallsPastLimit gives up on a deployment that was not loaded whole: the change may lie in the rest.
func (r *report) reportCallsPastLimit(frames []*scope.Frame) {
	for _, f := range frames {
		for _, call := range f.Module.Blocks {
			if _, err := f.Child(call); errors.Is(err, scope.ErrLimit) {
				r.uncompared(fmt.Errorf("%s%s is not followed: %w", f.Prefix(), call.Address(), err))
				return
			}
		}
	}
}

func (r *report) reportDoubts(doubts []*plan.Doubt) {
	doubts = slices.DeleteFunc(slices.Clone(doubts), func(doubt *plan.Doubt) bool {
		switch {
		case doubt.Cause.Reason == value.Limit:
			r.uncompared(fmt.Errorf("%s depends on %s", doubt.Old.Name(), doubt.Cause))
		case errors.Is(doubt.Err, scope.ErrLimit): // said by reportCallsPastLimit
		default:
			return r.wasNeverApplied(doubt)
		}
		return true
	})
	// Doubts that have one remedy are told once, at the first of their edits.
	sites := map[string]site{}
	places, groups := byPlace(doubts, func(doubt *plan.Doubt) site {
		remedy := remedyOf(doubt)
		if _, known := sites[remedy]; !known || remedy == "" {
			sites[remedy] = r.locateDoubt(doubt)
		}
		return sites[remedy]
	})
	for n, group := range groups {
		first := group[0]
		f := r.finding(uncheckedChange, places[n], first.New)
		f.Message, f.Hint = doubtMessage(first), r.doubtHint(first)
		var others []string
		seen := map[string]bool{first.Old.Name(): true}
		for _, doubt := range group {
			if name := doubt.Old.Name(); !seen[name] {
				seen[name] = true
				others = append(others, name+inParentheses(argumentsOf(doubt.Forces)))
			}
		}
		f.Details = listed(others, func(other string) string { return "nor can it be told for " + other })
		f.Details = append(f.Details, r.cascade([]*plan.Change{first.Change})...)
		if first.New != nil {
			f.Trail = append(f.Trail, declaredAt(places[n], first.New)...)
		}
		r.add(f)
	}
}

// wasNeverApplied reports whether a doubt only shows that a workspace which was read from
// the code is none: the base does not evaluate in it either.
func (r *report) wasNeverApplied(doubt *plan.Doubt) bool {
	d := r.deployment()
	guessed := d.Workspace != "" && r.Now.Workspace == "" && (d.Source == deploy.Root || d.Source == deploy.VarFiles)
	return guessed && doubt.Cause.Reason == value.Invalid && slices.Contains(doubt.Old.Value.Causes(), doubt.Cause)
}

// remedyOf names what would settle a doubt, or is "" if only its own plan would.
func remedyOf(doubt *plan.Doubt) string {
	switch {
	case doubt.Kind == plan.Source:
		source, _ := scope.String(doubt.New.Block, "source")
		return "source " + source
	case doubt.Err != nil:
		return "install"
	case doubt.Kind == plan.Setting:
		return "setting " + doubt.Argument
	case doubt.Kind == plan.Effect && doubt.Forces[0].Doubt == provider.UnknownType:
		return "provider " + provider.Of(doubt.New.Block.Labels[0])
	case doubt.Kind == plan.Value && doubt.Forces[0].From != nil:
		return doubt.Forces[0].From.Address.String()
	default:
		return doubt.Cause.Name
	}
}

func (r *report) locateDoubt(doubt *plan.Doubt) site {
	switch {
	case doubt.Kind == plan.Remainder:
		return r.locateLoss(doubt.Change)
	case doubt.Move != nil:
		return site{at: doubt.Move.Block.Attr("to").Expr.Range()}.inRepo(doubt.New)
	case doubt.Kind == plan.Source:
		return sourceInRepo(doubt.New)
	case len(doubt.Forces) > 0:
		return r.locateForce(ownForce(doubt.Forces), doubt.New)
	default:
		return r.locate(doubt.Results, clues{}).or(repeatInRepo(doubt.New))
	}
}

func doubtMessage(doubt *plan.Doubt) string {
	name := doubt.Old.Name()
	if doubt.New != nil && doubt.Kind != plan.Destination {
		name = doubt.New.Name()
	}
	arguments := list(argumentsOf(doubt.Forces))
	switch doubt.Kind {
	case plan.Spread:
		return fmt.Sprintf("the replicas of %s are spread over a list that has changed, so some of them get another element", name)
	case plan.Tied:
		return fmt.Sprintf("cannot tell whether an element of %s was moved and edited, which would shift it, or replaced by another", name)
	case plan.Order:
		return fmt.Sprintf("cannot tell whether this change shifts the instances of %s: they depend on %s", name, doubt.Cause)
	case plan.Existence:
		return fmt.Sprintf("cannot tell whether this change destroys instances of %s: which there are depends on %s", name, doubt.Cause)
	case plan.Value:
		return fmt.Sprintf("%s may be replaced: whether %s has changed depends on %s", name, either(argumentsOf(doubt.Forces)), doubt.Cause)
	case plan.Effect:
		return fmt.Sprintf("changing %s may replace %s: %s", arguments, name, effectPhrase(doubt.Forces[0].Doubt))
	case plan.Setting:
		return fmt.Sprintf("the %s of the provider of %s may have changed, so the plan may look for the object elsewhere", doubt.Argument, name)
	case plan.Inputs:
		return fmt.Sprintf("cannot tell what changing %s does inside %s: %v", arguments, name, doubt.Err)
	case plan.Remainder:
		return fmt.Sprintf("cannot tell whether the moved and removed blocks name all that %s holds; the rest is destroyed", name)
	case plan.Source:
		return fmt.Sprintf("cannot tell what the new source or version of %s destroys or replaces: %v", name, doubt.Err)
	default:
		if doubt.Err != nil {
			return fmt.Sprintf("cannot tell whether %s is moved to an address that %s declares: %v", name, doubt.New.Name(), doubt.Err)
		}
		return fmt.Sprintf("cannot tell whether the moved blocks cover every instance of %s: which there are depends on %s", name, doubt.Cause)
	}
}

func effectPhrase(doubt provider.Doubt) string {
	switch doubt {
	case provider.UnknownType:
		return "tfsteady does not know this resource type"
	case provider.UnknownArgument:
		return "tfsteady does not know this argument"
	case provider.VersionsDiffer:
		return "that depends on the version of the provider"
	case provider.DeployedValue:
		return "it does, unless the deployed object has that value already"
	default:
		return "the provider decides by the old and the new value"
	}
}

func (r *report) doubtHint(doubt *plan.Doubt) string {
	switch {
	case errors.Is(doubt.Err, deploy.ErrUpgraded):
		return readThePlan + "; an upgrade is compared only from a tag, a commit or an exact version that the installed clone holds"
	case doubt.Kind == plan.Remainder:
		return "compare them with terraform state list, or " + readThePlan
	case doubt.Err != nil:
		return "run terraform get first, so that the module can be compared; or " + readThePlan
	case doubt.Cause.Reason == value.Invalid:
		return "if that is no real deployment, list the real ones in deployment blocks; or " + readThePlan
	case doubt.Cause.Reason != value.Unset:
		return readThePlan
	case r.deployment().Source == deploy.Library:
		return "check that it holds for what callers pass as " + doubt.Cause.Name + ", or tell them in the release notes"
	default:
		return "give " + doubt.Cause.Name + " its value with --var-file or a deployment block; or " + readThePlan
	}
}

// reportUnloaded speaks of a deployment of which one side cannot be read.
func (r *report) reportUnloaded(err error) {
	d := r.deployment()
	at := r.locate(nil, clues{})
	why := err.Error()
	if broken := (*fs.PathError)(nil); errors.As(err, &broken) {
		why = fmt.Sprintf("%s cannot be read, now or at the base: %v", vfs.Rel(r.WorkDir, broken.Path), vfs.Reason(broken))
		at = at.or(r.startOf(broken.Path))
	}
	if at.at.Filename == "" && len(d.Reads) > 0 {
		at = r.startOf(d.Reads[0])
	}
	if at.at.Filename == "" || r.isWitness() {
		return
	}
	f := r.finding(uncheckedChange, at, nil)
	f.Message, f.Hint = "cannot tell what this change destroys or replaces: "+why, readThePlan
	if errors.Is(err, deploy.ErrMayRead) {
		f.Hint = "give the unit's environment as env in a deployment block; or " + readThePlan
	}
	r.add(f)
}

// reportOtherState speaks of a deployment whose plan will not start from the state that it had.
func (r *report) reportOtherState(old, now *deploy.Tree) {
	if r.isWitness() || now.Source == deploy.Library {
		return
	}
	settings := deploy.StateChanges(old, now)
	if len(settings) == 0 {
		return
	}
	at := r.locate(nil, clues{})
	for _, b := range []*analyzer.Block{now.Backend(), old.Backend()} {
		switch {
		case b == nil || !r.Base.Changed(b.Range.Filename):
		case b == now.Backend():
			at = at.or(site{at: b.Header})
		default:
			at = at.or(r.startOf(b.Range.Filename))
		}
	}
	if root := now.Frames[0].Module; len(root.Files) > 0 {
		at = at.or(r.startOf(root.Files[0].Name))
	}
	f := r.finding(uncheckedChange, at, nil)
	f.Message = fmt.Sprintf("the state is looked for in another place after this change to its %s, and a plan there may know none of the deployed objects", list(settings))
	f.Hint = "move the state with init -migrate-state before the next plan, and " + readThePlan
	r.add(f)
}

// goneSubject marks the findings of [report.reportRemoved], which [Merge] joins wherever they are.
const goneSubject = "gone"

// reportRemoved speaks of a deployment that the code no longer has. No plan runs for it.
// old is nil if its code cannot be read.
func (r *report) reportRemoved(old *deploy.Tree) {
	d := r.deployment()
	var at site
	if old != nil {
		blocks := old.Frames[0].Module.Blocks
		first := slices.IndexFunc(blocks, (*analyzer.Block).HoldsObjects)
		if first < 0 {
			return
		}
		at.at = blocks[first].Header
	}
	for _, name := range slices.Backward(slices.Concat(d.Reads, d.VarFiles())) {
		if r.isGone(name) && r.Base.Changed(name) {
			at = r.startOf(name)
		}
	}
	if at.at.Filename == "" || d.Sample || d.Source == deploy.Library {
		return
	}
	if !r.isGone(at.at.Filename) {
		at = r.locate(nil, clues{}).or(r.startOf(at.at.Filename))
	}
	f := r.finding(uncheckedChange, at, nil)
	f.Message, f.Subject = "this deployment is gone from the code, so no plan will tell what becomes of its objects", goneSubject
	f.Hint = "destroy it before you merge, or make sure that another deployment takes over its state"
	r.add(f)
}

// sourceInRepo returns the version or source of a call, or of the one that installs it.
func sourceInRepo(x *eval.Expansion) site {
	x = inRepo(x)
	for _, name := range []string{"version", "source"} {
		if a := x.Block.Attr(name); a != nil && x.Block.Type == "module" {
			return site{at: a.Expr.Range()}
		}
	}
	return site{at: x.Block.Header}
}
