package deploy

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const unitFile = "terragrunt.hcl"

// unitDirs returns, in order, the directories that hold a terragrunt.hcl.
func (s *Snapshot) unitDirs() []string {
	var dirs []string
	for _, name := range s.Graph().HCLFiles {
		if path.Base(name) == unitFile {
			dirs = append(dirs, path.Dir(name))
		}
	}
	return sorted(dirs)
}

func (s *Snapshot) isUnitDir(dir string) bool {
	return has(s.Graph().HCLFiles, path.Join(dir, unitFile))
}

// unitIn returns the deployment of the Terragrunt unit in dir, or nil.
func (s *Snapshot) unitIn(dir string, env map[string]string) *Deployment {
	if !s.isUnitDir(dir) {
		return nil
	}
	d := s.unit(dir, env)
	if d == nil {
		return nil
	}
	d.Name, d.Dir, d.Source, d.snapshot = s.name(dir, "", ""), dir, Unit, s
	d.Reads = append(d.Reads, path.Join(dir, unitFile))
	d.Workspace, d.Sample = cmp.Or(d.Workspace, s.Workspace), s.isSample(dir)
	if root := s.module(d.Module); d.Tool == "" && root != nil {
		d.Tool = toolOf(root)
	}
	d.Tool = cmp.Or(d.Tool, Terraform)
	return d
}

// indexUnits returns the directories of the units, by their module where that is elsewhere.
// Those whose code is not in the repository are under "".
func (s *Snapshot) indexUnits() map[string][]string {
	using := map[string][]string{}
	for _, dir := range s.unitDirs() {
		// Not s.Of, which asks for this index where a terragrunt.hcl is no unit.
		var modules []string
		for _, block := range s.declarations()[dir] {
			modules = append(modules, s.declared(dir, block).Module)
		}
		if modules == nil {
			if unit := s.unitIn(dir, nil); unit != nil {
				modules = []string{unit.Module}
			}
		}
		for _, module := range sorted(modules) {
			if module != dir {
				using[module] = append(using[module], dir)
			}
		}
	}
	return using
}

// Elsewhere returns, in order, the units whose code is not known to be in the repository.
func (s *Snapshot) Elsewhere() []*Deployment {
	var all []*Deployment
	for _, dir := range s.unitsUsing()[""] {
		all = append(all, slices.DeleteFunc(slices.Clone(s.Of(dir)), func(d *Deployment) bool { return d.Module != "" })...)
	}
	return all
}

var parentSearch = regexp.MustCompile(`find_in_parent_folders\([^)]*\)`)

// ownedByUnits returns the directories of the changed files, if each is a terragrunt.hcl that
// no other unit can include or read. The others need not be read to learn that.
func (s *Snapshot) ownedByUnits(changed []string) (dirs []string, ok bool) {
	for _, name := range changed {
		if path.Base(name) != unitFile {
			return nil, false
		}
		dirs = append(dirs, path.Dir(name))
	}
	dirs = sorted(dirs)
	for _, name := range s.Graph().HCLFiles {
		for above := path.Dir(path.Dir(name)); vfs.Within(above, s.Top) && above != "."; above = path.Dir(above) {
			if has(dirs, above) {
				return nil, false
			}
		}
		src, _ := vfs.ReadFile(s.Loader.FS, name) // what cannot be read includes nothing
		if s.realName(name) != name || bytes.Contains(parentSearch.ReplaceAll(src, nil), []byte(unitFile+`"`)) {
			return nil, false
		}
	}
	return dirs, true
}
