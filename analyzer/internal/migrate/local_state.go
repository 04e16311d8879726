package migrate

import (
	"bytes"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/addrs"
	"github.com/tfsteady/tfsteady/analyzer/internal/deploy"
	"github.com/tfsteady/tfsteady/analyzer/internal/obstacle"
	"github.com/tfsteady/tfsteady/analyzer/internal/plan"
	"github.com/tfsteady/tfsteady/analyzer/internal/state"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// localState returns the state that the local backend has for a deployment, or nil.
func (r *run) localState(d *deploy.Deployment) *stateFile {
	name := d.LocalState()
	if known, ok := r.localStates[name]; ok || name == "" {
		return known
	}
	r.localStates[name] = nil
	src, err := vfs.ReadFileUpTo(r.snapshot.Loader.FS, name, state.MaxSize)
	if err == nil && len(bytes.TrimSpace(src)) == 0 {
		return nil // what moving to another backend leaves
	}
	local := &stateFile{file: r.rel(name)}
	if err == nil {
		local.instances, err = state.Read(bytes.NewReader(src))
	}
	local.err = vfs.Reason(err)
	r.localStates[name] = local
	return local
}

// heedLocalStates lets each local state that contradicts the revision win over it.
func (d *draft) heedLocalStates() error {
	var locals []*stateFile
	claimants := map[*stateFile][]*deployment{}
	for _, dep := range d.deployments {
		if local := d.localState(dep.Deployment); local != nil {
			if claimants[local] == nil {
				locals = append(locals, local)
			}
			claimants[local] = append(claimants[local], dep)
		}
	}
	for _, local := range locals {
		if err := d.heed(local, claimants[local]); err != nil {
			return err
		}
	}
	return nil
}

// heed compares a local state with the deployments that it may be the state of.
func (d *draft) heed(local *stateFile, deployments []*deployment) error {
	if slices.ContainsFunc(deployments, func(dep *deployment) bool { return dep.evidence != d.history }) {
		return nil // the user has given a state for that workspace
	}
	if local.err != nil {
		return obstacle.New(obstacle.LocalStateUnread, local.file, local.err)
	}
	found, err := local.objects(d.view)
	if err != nil {
		return err
	}
	var objects []object
	for _, rep := range d.group {
		objects = append(objects, found[rep]...)
	}
	if slices.ContainsFunc(deployments, func(dep *deployment) bool { return bearsOut(objects, dep.objects) }) {
		return nil
	}
	likely := slices.DeleteFunc(slices.Clone(deployments), func(dep *deployment) bool { return dep.possible })
	if len(likely) != 1 {
		return obstacle.New(obstacle.LocalStateOfNone, local.file, d.Base)
	}
	dep := likely[0]
	dep.evidence = local
	if err := d.placeIn(dep); err != nil {
		return obstacle.New(obstacle.LocalStateDiffers, local.file, d.Base, err)
	}
	return nil
}

// bearsOut reports whether the objects in a state are the instances of a revision, in each
// block of which the state has any.
func bearsOut(objects, expected []object) bool {
	instances := factsByBlock(expected)
	for block, stored := range factsByBlock(objects) {
		if !plan.BearOut(stored, instances[block]) {
			return false
		}
	}
	return true
}

func factsByBlock(all []object) map[string]map[addrs.Key]plan.Facts {
	blocks := map[string]map[addrs.Key]plan.Facts{}
	for _, o := range all {
		block := o.from.WithKey(addrs.Key{}).String()
		if blocks[block] == nil {
			blocks[block] = map[addrs.Key]plan.Facts{}
		}
		blocks[block][o.from.Last().Key] = o.facts
	}
	return blocks
}
