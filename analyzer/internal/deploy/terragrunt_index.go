package deploy

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/terragrunt"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const unitFile = terragrunt.UnitFile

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
	if _, ok := s.codeOfUnit(dir, env); !ok {
		return nil
	}
	return s.unit(dir, env)
}

// codeOfUnit returns where a unit's code is. It reports false if dir has no terragrunt.hcl, or
// one that is there only to be included.
func (s *Snapshot) codeOfUnit(dir string, env map[string]string) (terragrunt.Code, bool) {
	if !s.isUnitDir(dir) {
		return terragrunt.Code{}, false
	}
	code := s.terragrunt.Code(dir, s.environment(dir, env))
	if code.InPlace && s.module(dir) == nil && !code.Generates {
		return code, false
	}
	own := s.realName(path.Join(dir, unitFile))
	included := slices.ContainsFunc(s.hclFilesBelow(dir), func(name string) bool {
		return path.Base(name) == unitFile && s.terragrunt.Includes(path.Dir(name), own)
	})
	return code, !included
}

// hclFilesBelow returns those in the subdirectories of dir.
func (s *Snapshot) hclFilesBelow(dir string) []string {
	var below []string
	all := s.Graph().HCLFiles
	for i, _ := slices.BinarySearch(all, dir+"/"); i < len(all) && vfs.Within(all[i], dir); i++ {
		if path.Dir(all[i]) != dir {
			below = append(below, all[i])
		}
	}
	return below
}

// indexUnits returns the directories of the units, by their module where that is elsewhere.
// Those whose code is not in the repository are under "".
func (s *Snapshot) indexUnits() map[string][]string {
	using := map[string][]string{}
	for _, dir := range s.unitDirs() {
		var modules []string
		blocks := s.declarations()[dir]
		if blocks == nil {
			blocks = []*config.Deployment{{}}
		}
		for _, block := range blocks {
			if code, ok := s.codeOfUnit(dir, block.Env); ok {
				modules = append(modules, code.Module)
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

// unitsElsewhere returns, in order, the units whose code is not known to be in the repository.
func (s *Snapshot) unitsElsewhere() []*Deployment {
	var all []*Deployment
	for _, dir := range s.unitsUsing()[""] {
		all = append(all, slices.DeleteFunc(slices.Clone(s.Of(dir)), func(d *Deployment) bool { return d.Module != "" })...)
	}
	return all
}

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
	hasUnitsBelow := slices.ContainsFunc(dirs, func(dir string) bool { return len(s.hclFilesBelow(dir)) > 0 })
	if hasUnitsBelow || slices.ContainsFunc(s.Graph().HCLFiles, func(name string) bool {
		return has(changed, s.realName(name)) != has(changed, name) || s.terragrunt.ReadsOtherUnits(name)
	}) {
		return nil, false
	}
	return dirs, true
}

// handsOverTheSame reports whether both sides are units with remote code, to which Terragrunt's
// files give the same source, inputs and state.
func (p Pair) handsOverTheSame() bool {
	isRemote := func(d *Deployment) bool { return d != nil && d.unit != nil && d.Module == "" && d.unit.Err == nil }
	return isRemote(p.Old) && isRemote(p.New) && p.Old.unit.Digest() == p.New.unit.Digest()
}

// ErrMayRead is why a pair of [Snapshot.Reached] that stands for an edited file cannot be loaded.
var ErrMayRead = errors.New("a unit may read this file")

// unnamedEdits returns a pair that cannot be loaded for each edited or deleted file that a unit
// may read under a name which is not wholly known.
func (s *Snapshot) unnamedEdits(p Pair) []Pair {
	if p.Old == nil || p.New == nil || p.New.unit == nil {
		return nil
	}
	unit := p.New.unit
	if len(p.New.assumedStages()) > 0 {
		open, _ := p.New.Unassuming()
		unit = open.unit
	}
	var pairs []Pair
	for _, name := range s.changed {
		if cause, may := unit.MayRead(name); may && s.exists(name) && !p.New.unit.Opens(name) {
			d := *p.New
			d.Reads = []string{name}
			d.err = fmt.Errorf("%w, under a name that depends on %s", ErrMayRead, cause)
			pairs = append(pairs, Pair{&d, &d})
		}
	}
	return pairs
}

// unreadFile matches the files that make Terragrunt's units or the deployments of a Terraform stack.
var unreadFile = regexp.MustCompile(`^terragrunt\.(hcl\.json|stack\.hcl)$|\.tf(component|deploy|stack)\.hcl$`)

// unreadUnits returns a pair that cannot be loaded for each such file that is edited or deleted.
func (s *Snapshot) unreadUnits() []Pair {
	var pairs []Pair
	for _, name := range s.changed {
		base, dir := path.Base(name), path.Dir(name)
		if unreadFile.MatchString(base) && s.exists(name) && !s.later.excludes(dir, name) {
			d := &Deployment{
				Name: s.name(dir, "", ""), Dir: dir, Source: Unit, Sample: s.isSample(dir), Reads: []string{name}, snapshot: s.later,
				err: fmt.Errorf("tfsteady does not read %s", base),
			}
			pairs = append(pairs, Pair{d, d})
		}
	}
	return pairs
}
