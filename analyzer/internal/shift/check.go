package shift

import (
	"fmt"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/engine"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/moves"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// MaxEnvironmentSteps bounds the work after which a root's next environment is begun.
const MaxEnvironmentSteps = 3 * eval.MaxRootSteps

// checkRoot compares a root in each of its environments. What several of them have to
// say alike is said for the first.
func (c *Checker) checkRoot(environments []environment) *engine.Result {
	all := &engine.Result{Sources: map[string][]byte{}}
	seen := map[string]bool{}
	repeated := func(parts ...any) bool {
		key := fmt.Sprint(parts...)
		defer func() { seen[key] = true }()
		return seen[key]
	}
	steps := 0
	for _, env := range environments {
		if steps > MaxEnvironmentSteps {
			all.Uncompared = append(all.Uncompared, engine.Uncompared{File: env.dir, Deployment: env.name, Cause: fmt.Errorf(
				"it is past the limit of %d evaluation steps for all deployments of a root module", MaxEnvironmentSteps)})
			continue
		}
		result := guarded(env.dir, func() *engine.Result { return c.check(env, &steps) })
		result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool { return repeated(f.Range, f.Shifts) })
		result.Notices = slices.DeleteFunc(result.Notices, func(n scope.Notice) bool { return repeated(n) })
		for i := range result.Notices {
			result.Notices[i].Message += env.suffix()
		}
		all.Add(result)
	}
	return all
}

// check compares one environment, and adds the work that it took to steps.
func (c *Checker) check(env environment, steps *int) *engine.Result {
	result := &engine.Result{Sources: map[string][]byte{}}
	notice := func(file, message string) {
		result.Notices = append(result.Notices, scope.Notice{File: file, Message: message})
	}
	before, after, trouble := c.frames(env)
	if trouble != "" {
		notice(env.dir, "not checked for shifts: "+trouble)
	}
	if before == nil {
		return result
	}
	enter := eval.NewRoot
	if len(before[0].Module.Notices)+len(after[0].Module.Notices) > 0 {
		enter = eval.NewLibrary // a tfvars file that cannot be read may set any variable
	}
	both := compare(enter(before[0]), enter(after[0]), moves.Read(after, true))
	for _, g := range both.groups() {
		r := reporter{c, env, both, g, g.leaders[0]}
		c.reported.Store(r.lead.now.Block.Header, true)
		if guard, found := r.guard(); found && guard.Reason != value.Unset {
			notice(r.placeInRepo().Filename, fmt.Sprintf("%s, if they exist, which depends on %s", r.message(), guard))
		} else {
			result.Findings = append(result.Findings, r.finding(result.Sources))
		}
	}
	d := newDoubter(both, c)
	for _, m := range both.visited {
		if doubt := d.doubt(m); doubt != "" && !both.spent() {
			c.reported.Store(m.now.Block.Header, true)
			notice(headerInRepo(m.now).Filename, doubt)
		}
	}
	*steps += both.before.root.Steps() + both.after.root.Steps()
	if both.spent() {
		// What was compared after that may have been paired on too little evidence.
		result.Findings = nil
		result.Uncompared = append(result.Uncompared, engine.Uncompared{File: env.dir, Deployment: env.name, Cause: fmt.Errorf(
			"it is past the limit of %d evaluation steps, or of %d chained references, for a root module", eval.MaxRootSteps, MaxChain)})
	}
	return result
}

// checkLibrary speaks for the callers that the repository does not hold: it compares
// an edited module whose variables are all unknown.
func (c *Checker) checkLibrary(dir string) *engine.Result {
	result := &engine.Result{}
	before, after, _ := c.frames(environment{dir: dir})
	if before == nil {
		return result
	}
	both := compare(eval.NewLibrary(before[0]), eval.NewLibrary(after[0]), moves.Read(after, true))
	d := newDoubter(both, c)
	for _, m := range both.visited {
		if m.now == nil || m.now.Module.Call != nil || m.now.Repeat == nil {
			continue
		}
		_, unknown := d.unknownChange(m)
		if _, reported := c.reported.Load(m.now.Block.Header); !reported && (unknown || slices.ContainsFunc(m.old.Instances, both.leaves)) {
			result.Notices = append(result.Notices, scope.Notice{
				File:    m.now.Block.Header.Filename,
				Message: "this change may shift the instances of " + blockAddress(m.now) + " for callers that pass other inputs than this repository does",
			})
		}
	}
	return result
}
