package deploy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// isRoot reports whether a module is applied by itself.
func (s *Snapshot) isRoot(m *scope.Module) bool {
	switch {
	case len(s.Inputs[m.Dir]) > 0:
		return true
	case len(s.unitsUsing()[m.Dir]) > 0:
		return false // its backend block is there for Terragrunt to fill in
	case Backend(m) != nil || len(m.ValueFiles) > 0 || s.hasLocalState(m):
		return true
	case s.isPublished(m) || slices.ContainsFunc(s.directCallers(m.Dir), func(caller string) bool { return !s.isSample(caller) }):
		return false
	default:
		return s.isSample(m.Dir) || !slices.Contains(strings.Split(vfs.Rel(s.Top, m.Dir), "/"), "modules") || len(s.varFiles().of[m.Dir]) > 0
	}
}

var (
	// registryName is how a registry wants the repository of a module named.
	registryName = regexp.MustCompile(`^terraform-[a-z0-9]+-.`)
	usageExample = regexp.MustCompile(`\bsource\s*=\s*"`)
)

// isPublished reports whether a module is there for others to call: it leaves backend and
// providers to them, and its name, its place, its README or its examples say so.
func (s *Snapshot) isPublished(m *scope.Module) bool {
	if setsItselfUp(m) {
		return false
	}
	if registryName.MatchString(path.Base(m.Dir)) || slices.ContainsFunc(s.directCallers(m.Dir), s.isSample) {
		return true
	}
	inModules := slices.Contains(strings.Split(vfs.Rel(s.Top, m.Dir), "/"), "modules") && !s.isSample(m.Dir)
	return readmeHas(m, usageExample) || (inModules && len(m.ValueFiles) == 0 && !s.hasLocalState(m))
}

func setsItselfUp(m *scope.Module) bool {
	return Backend(m) != nil || slices.ContainsFunc(m.Blocks, func(b *analyzer.Block) bool { return b.Type == "provider" })
}

// Presumed reports whether the deployment is inferred for a module that has no backend, no
// provider and no state, so that nothing but var files says that it is applied.
func (d *Deployment) Presumed() bool {
	m := d.snapshot.module(d.Module)
	return d.Source < Declared && m != nil && !setsItselfUp(m) && !d.snapshot.hasLocalState(m)
}

// Advertised reports whether a module shows by itself that it is for callers in other
// repositories: it has no state or provider of its own, and its name, README or examples say so.
func Advertised(m *scope.Module) bool {
	home, _, _ := strings.Cut(m.Dir, "/modules/")
	if _, err := m.RealPath(path.Join(home, "main.tf")); err != nil {
		home = m.Dir // what holds it is no module
	}
	examples, _ := m.FS().ReadDir(path.Join(m.Dir, "examples")) // most have none
	shown := len(m.ValueFiles) == 0 && slices.ContainsFunc(examples, fs.DirEntry.IsDir)
	return !setsItselfUp(m) && (shown || registryName.MatchString(path.Base(home)) || readmeHas(m, remoteUsage))
}

func readmeHas(m *scope.Module, pattern *regexp.Regexp) bool {
	entries, _ := m.FS().ReadDir(m.Dir) // the module was read from it
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !strings.HasPrefix(strings.ToLower(entry.Name()), "readme") {
			return false
		}
		src, _ := m.ReadFile(path.Join(m.Dir, entry.Name())) // unread, it says nothing
		return pattern.Match(src)
	})
}

// directCallers returns the other modules that call the one in dir. The graph goes by text,
// so the first few are parsed, to drop those whose call is in a comment.
func (s *Snapshot) directCallers(dir string) []string {
	const enough = 3
	var callers []string
	for _, caller := range s.Graph().DirectCallers(dir) {
		if len(callers) >= enough || s.calls(caller, dir) {
			callers = append(callers, caller)
		}
	}
	return append(callers, s.computed()[dir]...)
}

func (s *Snapshot) calls(caller, dir string) bool {
	dirs := s.callees.Get(caller, func() map[string]bool {
		m := s.module(caller)
		if m == nil || m.Partial {
			return nil
		}
		dirs := map[string]bool{}
		for _, call := range m.Calls {
			if source, _ := scope.String(call, "source"); scope.IsLocalSource(source) {
				dirs[s.realName(path.Join(caller, strings.ReplaceAll(source, `\`, "/")))] = true
			}
		}
		return dirs
	})
	return dirs == nil || dirs[dir]
}

// Callers returns the modules that call the one in dir, directly or not.
func (s *Snapshot) Callers(dir string) []string {
	var found []string
	seen := map[string]bool{dir: true}
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		for _, caller := range s.directCallers(queue[0]) {
			if !seen[caller] {
				seen[caller] = true
				found, queue = append(found, caller), append(queue, caller)
			}
		}
	}
	return found
}

// computedCallers returns, for a module, those that reach it by a source that OpenTofu computes.
func (s *Snapshot) computedCallers() map[string][]string {
	callers := map[string][]string{}
	computing := s.Graph().ComputedCallers()
	for _, dir := range sorted(computing, s.Graph().Callers(computing...)) {
		m := s.module(dir)
		if m == nil {
			continue
		}
		for _, f := range scope.NewFrames(m, s.Inputs[dir], nil)[1:] {
			if _, literal := scope.String(f.Call, "source"); !literal && !slices.Contains(callers[f.Module.Dir], f.Parent.Module.Dir) {
				callers[f.Module.Dir] = append(callers[f.Module.Dir], f.Parent.Module.Dir)
			}
		}
	}
	return callers
}

// library returns the deployment that stands for a module's unseen callers, or nil.
func (s *Snapshot) library(dir string) *Deployment {
	m := s.module(dir)
	if m == nil {
		return nil
	}
	return &Deployment{Name: s.name(dir, "", ""), Dir: dir, Module: dir, Source: Library, Tool: toolOf(m), snapshot: s}
}

// isLibrary reports whether a module is no example or test, and nothing else deploys it.
func (s *Snapshot) isLibrary(dir string) bool {
	deployed := func(root string) bool {
		return len(s.unitsUsing()[root]) > 0 || slices.ContainsFunc(s.Of(root), func(d *Deployment) bool { return !d.Sample })
	}
	return s.module(dir) != nil && !deployed(dir) && !s.isSample(dir) && !slices.ContainsFunc(s.Callers(dir), deployed)
}
