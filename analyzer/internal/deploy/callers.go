package deploy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// HasUnseenCallers reports whether the module in dir seems to be there for other callers than
// the deployments that use it. Declaring a deployment says that it is not.
func (s *Snapshot) HasUnseenCallers(dir string, users []*Deployment) bool {
	m := s.module(dir)
	switch {
	case m == nil:
		return true
	case slices.ContainsFunc(users, func(d *Deployment) bool { return d.Source == Declared }):
		return false
	case slices.ContainsFunc(users, func(d *Deployment) bool { return d.Module == dir && d.Source != Unit }):
		return s.isPublished(m)
	case !slices.ContainsFunc(users, func(d *Deployment) bool { return !d.Sample && !s.mayBeSample(d.Dir) }):
		// What lies inside an example is the example's own.
		return len(users) == 0 || !s.mayBeSample(dir)
	}
	backed := slices.ContainsFunc(users, func(d *Deployment) bool {
		root := s.module(d.Module)
		return d.Source == Unit || (root != nil && Backend(root) != nil)
	})
	// A root inside the module that it calls shows how to use it, unless it is a stage.
	shown := !slices.ContainsFunc(users, func(d *Deployment) bool {
		return !vfs.Within(d.Dir, dir) || slices.ContainsFunc(strings.Split(vfs.Rel(dir, d.Dir), "/"), stageName.MatchString)
	})
	top := s.module(s.Top)
	inPublished := registryName.MatchString(path.Base(s.Top)) || (top != nil && s.isPublished(top))
	return readmeHas(m, remoteUsage) || ((inPublished || shown) && !backed)
}

var remoteUsage = regexp.MustCompile(`module\s+"[^"]*"\s*\{[^}]*?\bsource\s*=\s*"[^."]`)

// MayCall returns, in order, the files that may lead to the module in dir, or to one that calls
// it, in a way that [Snapshot.Using] does not follow: by the address of this very repository,
// or by a source that is computed from what is not known.
func (s *Snapshot) MayCall(dir string) []string {
	dirs := append(s.Callers(dir), dir)
	var found []string
	for _, d := range s.unitsElsewhere() {
		if d.Remote == "" || slices.ContainsFunc(dirs, func(dir string) bool { return s.unitMayName(d.Remote, dir) }) {
			found = append(found, path.Join(d.Dir, unitFile))
		}
	}
	for _, caller := range sorted(s.Graph().ComputedCallers(), s.Graph().Mentioning(path.Base(s.Top)), s.Graph().Mentioning(s.originName())) {
		m := s.module(caller)
		if m == nil {
			continue
		}
		for _, call := range m.Calls {
			var text string
			if source := (&scope.Frame{Module: m}).Static(call, "source"); source.Known && !source.Varies {
				text = `"` + source.Text + `"`
			} else {
				text = m.Text(call.Attr("source").Expr.Range())
			}
			if slices.ContainsFunc(dirs, func(dir string) bool { return dir != caller && s.callMayName(text, dir) }) {
				found = append(found, call.Range.Filename)
			}
		}
	}
	return sorted(found, s.stackFilesNaming(dirs), s.unitsGenerating(dirs), s.superprojectCallers(dirs))
}

var (
	stackFile   = regexp.MustCompile(`\.(tfcomponent|tfstack|stack|tm)\.hcl$`)
	stackSource = regexp.MustCompile(`\bsource\s*=\s*("[^\n]*")`)
	callSource  = regexp.MustCompile(`(?s)\bmodule\s+"[^"]*"\s*\{.*?\bsource\s*=\s*("[^\n]*")`)
)

// stackFilesNaming returns the files of Terraform Stacks, Terragrunt's stacks and Terramate whose
// sources may be one of dirs, and those that generate such a call. Their deployments are not read.
func (s *Snapshot) stackFilesNaming(dirs []string) []string {
	return slices.DeleteFunc(slices.Clone(s.Graph().HCLFiles), func(name string) bool {
		source := callSource
		if stackFile.MatchString(name) {
			source = stackSource
		}
		src, _ := vfs.ReadFile(s.Loader.FS, name) // what cannot be read calls nothing
		return !endsInOneOf(dirs, source.FindAllSubmatch(src, -1), path.Dir(name))
	})
}

// unitsGenerating returns the files of the units whose generated code may call one of dirs,
// wherever its text comes from.
func (s *Snapshot) unitsGenerating(dirs []string) []string {
	var found []string
	for _, dir := range s.unitDirs() {
		calls := func(g scope.Generated) bool {
			return endsInOneOf(dirs, callSource.FindAllSubmatch(g.File.Src, -1), dir)
		}
		if slices.ContainsFunc(s.Of(dir), func(d *Deployment) bool { return d.unit != nil && slices.ContainsFunc(d.unit.Generated, calls) }) {
			found = append(found, path.Join(dir, unitFile))
		}
	}
	return found
}

// endsInOneOf reports whether a matched source, which starts at from, ends in the name of one of dirs.
func endsInOneOf(dirs []string, matches [][][]byte, from string) bool {
	return slices.ContainsFunc(matches, func(match [][]byte) bool {
		source, _, _ := strings.Cut(strings.Trim(string(match[1]), `"`), "?")
		last := path.Base(path.Join(from, source))
		return slices.ContainsFunc(dirs, func(dir string) bool { return path.Base(dir) == last })
	})
}

// superprojectCallers returns the modules that call one of dirs from a repository that has this
// one as a submodule.
func (s *Snapshot) superprojectCallers(dirs []string) []string {
	outer, nested := vfs.Repository(path.Dir(s.Top))
	if !nested || s.Top == "." || !s.exists(path.Join(outer, ".gitmodules")) {
		return nil
	}
	return slices.DeleteFunc(s.graphOf(outer).Callers(dirs...), func(caller string) bool { return vfs.Within(caller, s.Top) })
}

func (s *Snapshot) unitMayName(source, dir string) bool {
	subdir := scope.ParseSource(source).Subdir
	return s.isOwnAddress(source, dir) || (subdir != "" && subdir == vfs.Rel(s.Top, dir))
}

// callMayName reports whether the text of a call's source may stand for a directory, unless it
// is a local path that is written out.
func (s *Snapshot) callMayName(text, dir string) bool {
	written, quoted := strings.CutPrefix(text, `"`)
	written = strings.TrimSuffix(written, `"`)
	unversioned, _, _ := strings.Cut(written, "?")
	last := path.Base(path.Clean(unversioned))
	switch computed := strings.Contains(unversioned, "${"); {
	case !quoted || (computed && (strings.Contains(last, "}") || last == "." || last == "..")):
		return len(s.Of(dir)) == 0 // nothing is known of it, but a call is hardly meant for a root
	case computed:
		return last == path.Base(dir)
	default:
		return !scope.IsLocalSource(written) && s.isOwnAddress(unversioned, dir)
	}
}

// isOwnAddress reports whether a remote source names a directory of this repository.
func (s *Snapshot) isOwnAddress(source, dir string) bool {
	parsed := scope.ParseSource(source)
	if path.IsAbs(parsed.Package) && s.realName(vfs.Name(path.Join(parsed.Package, parsed.Subdir))) == dir {
		return true
	}
	name := path.Base(parsed.Package)
	return (name == path.Base(s.Top) || name == s.originName()) && path.Join(s.Top, parsed.Subdir) == dir
}

var remoteURL = regexp.MustCompile(`(?m)^\s*url\s*=\s*(\S+)`)

// originName returns what the repository is called where it was cloned from, or else here.
func (s *Snapshot) originName() string {
	src, _ := vfs.ReadFile(s.Loader.FS, path.Join(s.Top, ".git", "config")) // a linked work tree has none
	if match := remoteURL.FindSubmatch(src); match != nil {
		return path.Base(scope.ParseSource(string(match[1])).Package)
	}
	return path.Base(s.Top)
}
