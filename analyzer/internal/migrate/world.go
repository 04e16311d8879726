package migrate

import (
	"cmp"
	"errors"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/repeat"
)

// A world is one environment, as it bears on a job.
type world struct {
	environment
	// instances are those of the job's module before the rewrite.
	instances []*eval.Module
	// placements say where each deployed instance goes.
	placements []placement
	// unseen is set if it has instances of which the deployment says nothing.
	unseen bool
	// variant is set if an earlier world is a likelier use of the same file.
	variant bool
}

// enterWorlds evaluates the module in each environment that gives the target's
// collection a value.
func (j *job) enterWorlds() error {
	j.worlds = nil
	var first error
	for i, env := range j.environments {
		switch err := j.enterVariants(env); {
		case err == nil:
		case i == 0 && isUnset(err) && j.Base != "" && len(j.Inputs) == 0:
			first = err // the module is never run without one of its tfvars files
		case isUnset(err) && env.partial:
		default:
			return cmp.Or(first, err)
		}
	}
	if len(j.worlds) == 0 {
		return first
	}
	return nil
}

// enterVariants adds the worlds of one environment. It is enough that one way to
// combine its file gives the collection a value.
func (j *job) enterVariants(env environment) error {
	entered := len(j.worlds)
	var unset error
	for _, variant := range append([]environment{env}, env.variants...) {
		switch w, err := j.enter(variant); {
		case err == nil:
			w.variant = len(j.worlds) > entered
			j.worlds = append(j.worlds, w)
		case isUnset(err):
			unset = cmp.Or(unset, variant.blame(err))
		default:
			return variant.blame(err)
		}
	}
	if len(j.worlds) > entered {
		return nil
	}
	return unset
}

func (j *job) enter(env environment) (*world, error) {
	if j.spent() {
		return nil, errSpent
	}
	if env.err != nil {
		return nil, env.err
	}
	instances, err := j.evaluate(j.before, env.inputs, j.deployment.data(j, j.before, env))
	if err != nil {
		return nil, err
	}
	rep, err := repeat.NewReader(j.module, instances).Of(j.block)
	if err != nil {
		return nil, err
	}
	for _, m := range instances {
		if _, err := rep.Elements(m); err != nil {
			return nil, err
		}
		if err := j.checkDefaults(m.Expand(j.block).Result, env); err != nil {
			return nil, err
		}
	}
	return &world{environment: env, instances: instances}, nil
}

// isUnset reports whether err is for want of a variable's value.
func isUnset(err error) bool {
	_, missing := errors.AsType[*missingInputsError](err)
	return missing || obstacle.Is(err, obstacle.Unset)
}
