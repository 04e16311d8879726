package migrate

import (
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
)

// checkCallersSeen declines a module that may have other callers than the deployments that use it.
func (j *job) checkCallersSeen(users []*deploy.Deployment) error {
	dir := j.module.Dir
	if unseen := j.snapshot.MayCall(dir); len(unseen) > 0 {
		return obstacle.New(obstacle.MayBeCalled, j.relDir(dir), Some(j.rels(unseen)))
	}
	switch {
	case !j.snapshot.HasUnseenCallers(dir, users):
		return nil
	case len(users) > 0 && !slices.ContainsFunc(users, func(d *deploy.Deployment) bool { return !d.Sample || d.Module == dir }):
		return obstacle.New(obstacle.OnlyExamples, j.relDir(dir), Some(namesOf(users)))
	default:
		return obstacle.New(obstacle.Published, j.relDir(dir))
	}
}
