package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// configDirs returns the top, and each directory that has a config file.
func (s *Snapshot) configDirs() []string {
	dirs := []string{s.Top}
	for _, name := range s.Graph().HCLFiles {
		if path.Base(name) == config.FileName {
			dirs = append(dirs, path.Dir(name))
		}
	}
	return dirs
}

// CheckConfig returns the first fault in a config file, whose deployments are then missing.
func (s *Snapshot) CheckConfig() error {
	for _, dir := range s.configDirs() {
		if _, err := s.Config.For(dir); err != nil {
			return err
		}
	}
	return nil
}

// readDeclarations returns the deployment blocks of every config file, by the real name of
// their dir. A file that is broken fails the check of the modules that it governs.
func (s *Snapshot) readDeclarations() map[string][]*config.Deployment {
	byDir, seen := map[string][]*config.Deployment{}, map[*config.Config]bool{}
	for _, dir := range s.configDirs() {
		settings, err := s.Config.For(dir)
		if err != nil || seen[settings] {
			continue
		}
		seen[settings] = true
		for i := range settings.Deployments {
			block := &settings.Deployments[i]
			byDir[s.realName(block.Dir)] = append(byDir[s.realName(block.Dir)], block)
		}
	}
	return byDir
}

// declaredIn returns the deployments of some blocks, and that of the user's own --var-file
// flags if it is none of them.
func (s *Snapshot) declaredIn(dir string, blocks []*config.Deployment) []*Deployment {
	var all []*Deployment
	for _, block := range blocks {
		all = append(all, s.declared(dir, block))
	}
	if root := s.module(dir); root != nil && slices.ContainsFunc(s.Inputs[dir], isVarFile) {
		own := s.ofFlags(root)
		own.Workspace = s.Workspace
		if !slices.ContainsFunc(all, func(d *Deployment) bool { return d.GivenBy(own.Inputs) }) {
			all = append(all, own)
		}
	}
	return all
}

var errNoCode = errors.New("its dir holds neither a Terraform file nor a terragrunt.hcl")

func (s *Snapshot) declared(dir string, block *config.Deployment) *Deployment {
	d := s.unitIn(dir, block.Env)
	if d == nil {
		d = &Deployment{Dir: dir, Tool: Terraform, snapshot: s}
		if root := s.module(dir); root != nil {
			d.Module, d.Tool = dir, toolOf(root)
		} else {
			d.err, d.Unresolved = errNoCode, []string{errNoCode.Error()}
		}
	}
	d.Name, d.Source, d.Sample, d.declaration = block.Name, Declared, false, block
	d.Workspace = cmp.Or(block.Workspace, block.Env["TF_WORKSPACE"], d.Workspace, s.Workspace)
	for _, name := range slices.Sorted(maps.Keys(block.Env)) {
		if variable, ok := strings.CutPrefix(name, "TF_VAR_"); ok {
			d.Inputs = append(d.Inputs, scope.Input{Name: variable, Value: block.Env[name], Env: true})
		}
	}
	for _, name := range block.VarFiles {
		file, err := s.readVarFile(name)
		if err == nil {
			d.Inputs = append(d.Inputs, scope.Input{File: file})
			continue
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = fs.ErrNotExist // each file system words it differently
		}
		d.Partial, d.Unread, d.Reads = true, append(d.Unread, name), append(d.Reads, s.realName(name))
		d.Unresolved = append(d.Unresolved, fmt.Sprintf("%s cannot be read: %v", vfs.Rel(dir, name), vfs.Reason(err)))
	}
	d.Inputs = append(d.Inputs, scope.Input{File: block.Vars})
	d.Inputs = append(d.Inputs, slices.DeleteFunc(slices.Clone(s.Inputs[dir]), isVarFile)...)
	return d
}
