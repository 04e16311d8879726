package deploy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/config"
	"github.com/tfsteady/tfsteady/analyzer/internal/discover"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Pair is one deployment before and after a change. Old is nil if the change adds it, and New
// if the change removes it.
type Pair struct{ Old, New *Deployment }

// Deployment returns the later side that the pair has.
func (p Pair) Deployment() *Deployment { return cmp.Or(p.New, p.Old) }

// Reached returns the deployments that the change from an earlier snapshot can affect, in the
// order of their directories, and then the libraries. It evaluates none of them.
//
// The notices name the var files whose change cannot be followed.
func (s *Snapshot) Reached() (pairs []Pair, notices []scope.Notice) {
	if len(s.changed) == 0 {
		return nil, nil
	}
	code, namesData := s.reachedCode(), s.namer()
	var libraries []Pair
	for _, dir := range sorted(code, s.reachedByInputs(), s.reachedUnits(code)) {
		if s.later.excludes(dir, dir) {
			continue
		}
		for _, p := range s.pairsIn(dir) {
			if s.reaches(p, code, namesData) {
				pairs, notices = append(pairs, p), append(notices, s.borrowed(p)...)
			}
			pairs = append(pairs, s.unnamedEdits(p)...)
		}
		if p := s.libraryIn(dir); has(code, dir) && p != (Pair{}) {
			libraries = append(libraries, p)
		}
	}
	if slices.ContainsFunc(s.changed, isValues) {
		for _, name := range s.later.Strays() {
			isTold := func(p Pair) bool { return p.Old == p.New && slices.Contains(p.New.Reads, name) }
			if s.Changed(name) && s.exists(name) && !slices.ContainsFunc(pairs, isTold) {
				notices = append(notices, StrayNotice(name))
			}
		}
	}
	return slices.Concat(pairs, s.unreadUnits(), libraries), slices.Compact(notices)
}

func isValues(name string) bool { return scope.IsValues(path.Base(name)) }

// isData reports whether a file means nothing to the tools unless the code reads it.
func isData(name string) bool {
	base := path.Base(name)
	return !scope.IsConfig(base) && !scope.IsValues(base) && !slices.Contains([]string{scope.LockFile, config.FileName, unitFile}, base)
}

// reachedCode returns, in order, the modules whose text or data files have changed, and those
// that call them.
func (s *Snapshot) reachedCode() []string {
	var edited, data []string
	graph, files, decoded := s.later.Graph(), map[string]bool{}, false
	for _, name := range s.changed {
		files[name] = true
		switch base := path.Base(name); {
		case scope.IsConfig(base):
			edited = append(edited, path.Dir(name))
		case scope.IsValues(base):
			decoded = true
			if path.Ext(base) == ".json" {
				data = append(data, name)
			}
		case graph.IsModule(s.later.realName(name)): // a link that now leads there
			edited = append(edited, s.later.realName(name))
		case isData(name):
			data = append(data, name)
		}
	}
	if decoded {
		edited = append(edited, graph.Mentioning("decode_tfvars")...)
	}
	edited = sorted(edited, graph.Holders(files), graph.Readers(data))
	if len(edited) > 0 {
		edited = sorted(edited, graph.ComputedCallers()) // their inputs decide what they call
	}
	return sorted(edited, graph.Callers(edited...))
}

// reachedByInputs returns the directories with a deployment whose inputs may have changed.
func (s *Snapshot) reachedByInputs() []string {
	var dirs []string
	for _, side := range []*Snapshot{s, s.later} {
		dirs = slices.Concat(dirs, slices.Collect(maps.Keys(side.Inputs)), slices.Collect(maps.Keys(side.declarations())))
		if !slices.ContainsFunc(s.changed, isValues) {
			continue
		}
		for _, name := range side.Graph().ValueFiles {
			if s.Changed(name) || s.Changed(side.realName(name)) {
				dirs = append(append(dirs, path.Dir(name)), side.varFiles().owners[name]...)
			}
		}
	}
	return dirs
}

// reachedUnits returns the Terragrunt units that must be read to learn whether the change reaches them.
func (s *Snapshot) reachedUnits(code []string) []string {
	changed := slices.DeleteFunc(slices.Clone(s.changed), discover.IsDocument)
	if len(code) == 0 {
		if dirs, ok := s.later.ownedByUnits(changed); ok {
			return dirs
		}
	}
	return slices.Concat(s.later.unitDirs(), s.unitDirs())
}

// pairsIn pairs the deployments of a directory.
func (s *Snapshot) pairsIn(dir string) []Pair {
	var pairs []Pair
	kept := map[string]bool{}
	for _, now := range s.later.Of(dir) {
		old := s.Earlier(now)
		pairs = append(pairs, Pair{old, now})
		if old != nil {
			kept[old.identity(nil)] = true
		}
	}
	if s.hasMoved(dir) {
		return pairs
	}
	for _, old := range s.Of(dir) {
		if kept[old.identity(nil)] {
			continue
		}
		if now := s.carried(old); now != nil {
			pairs = append(pairs, Pair{old, now})
			continue
		}
		// One that is no longer listed may only have come to be listed in another way.
		gone := len(pairs) == 0 || old.Workspace != "" || old.declaration != nil ||
			slices.ContainsFunc(old.mains(), func(name string) bool { return !s.later.exists(name) })
		if gone && (len(pairs) > 0 || s.later.module(dir) == nil) {
			pairs = append(pairs, Pair{Old: old})
		}
	}
	return pairs
}

// hasMoved reports whether the module that this snapshot has in dir is elsewhere in the later one.
func (s *Snapshot) hasMoved(dir string) bool {
	if s.later.module(dir) != nil {
		return false
	}
	for now, was := range s.renames {
		if path.Dir(was) == dir && s.earlierDir(path.Dir(now)) == dir {
			return true
		}
	}
	return false
}

// libraryIn returns the pair for a module that nothing deploys, or the zero Pair.
func (s *Snapshot) libraryIn(dir string) Pair {
	switch {
	case s.later.isLibrary(dir):
		now := s.later.library(dir)
		return Pair{s.Earlier(now), now}
	case s.editsCode(dir) && len(s.later.Of(dir)) == 0 && !s.later.isSample(dir) && s.later.isPublished(s.later.module(dir)):
		now := s.later.library(dir)
		now.Deployed = true
		return Pair{s.Earlier(now), now}
	case s.later.module(dir) == nil && s.isLibrary(dir) && !s.hasMoved(dir):
		return Pair{Old: s.library(dir)}
	default:
		return Pair{}
	}
}

// editsCode reports whether the later snapshot has a module in dir whose own files have changed.
func (s *Snapshot) editsCode(dir string) bool {
	m := s.later.module(dir)
	return m != nil && slices.ContainsFunc(m.Files, func(f *syntax.File) bool { return s.Changed(f.Name) })
}

// reaches reports whether the code or the inputs of a pair differ.
func (s *Snapshot) reaches(p Pair, code []string, namesData func(string) bool) bool {
	if p.Old != nil && p.New != nil && (p.Old.Module != p.New.Module || p.Old.settings() != p.New.settings()) {
		return true
	}
	alike := p.handsOverTheSame()
	return slices.ContainsFunc([]*Deployment{p.Old, p.New}, func(d *Deployment) bool {
		if d == nil {
			return false
		}
		// With --var-file the user has said which deployment the change to the code is for.
		other := d.Source == VarFiles && slices.ContainsFunc(d.snapshot.Inputs[d.Dir], isVarFile)
		files := slices.Concat(d.VarFiles(), d.Reads)
		if root := d.snapshot.module(d.Module); root != nil && !other {
			for _, file := range root.ValueFiles {
				files = append(files, file.Name)
			}
		}
		return ((has(code, d.Module) || has(code, d.Dir)) && !other) || slices.ContainsFunc(files, namesData) ||
			slices.ContainsFunc(files, func(name string) bool {
				return (s.Changed(name) || s.Changed(d.snapshot.realName(name))) && (!alike || !has(d.unit.Configs, name))
			})
	})
}

// namer returns a test for whether a file of inputs has the path of a changed data file, which
// its module may then be told to read.
func (s *Snapshot) namer() func(name string) bool {
	changed, known := map[string]bool{}, map[string]bool{}
	for _, name := range s.changed {
		if isData(name) && path.Ext(name) != ".hcl" { // which units read those is known exactly
			changed[path.Base(name)] = true
		}
	}
	return func(name string) bool {
		names, ok := known[name]
		if !ok && len(changed) > 0 {
			src, _ := vfs.ReadFile(s.later.Loader.FS, name) // an absent file names nothing
			names = slices.ContainsFunc(discover.PathWords(src), func(word []byte) bool { return changed[string(word)] })
			known[name] = names
		}
		return names
	}
}

// settings returns what a deployment block gives a deployment, as text.
func (d *Deployment) settings() string {
	parts := []string{d.recipe()}
	if block := d.declaration; block != nil {
		for _, a := range block.Vars.Attrs {
			parts = append(parts, string(a.SrcRange.SliceBytes(block.Vars.Src)))
		}
		for _, name := range slices.Sorted(maps.Keys(block.Env)) {
			parts = append(parts, name+"="+block.Env[name])
		}
	}
	return strings.Join(parts, "\x00")
}

// borrowed says which files of --var-file stand on both sides of a pair.
func (s *Snapshot) borrowed(p Pair) []scope.Notice {
	var notices []scope.Notice
	if p.Old != nil && p.New != nil && p.New.Source == Flags {
		_, absent := s.reread(p.New.Inputs)
		for _, name := range absent {
			notices = append(notices, scope.Notice{File: name, Message: "the base does not hold this file, so it applies to both sides"})
		}
	}
	return notices
}
