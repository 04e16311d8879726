package deploy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const (
	sampleWords = `examples?|samples?|fixtures?|testdata|tests|wrappers`
	stageWords  = `prod|production|prd|staging|stg|dev|development|qa|uat|preprod`
)

var (
	// sampleFile leaves out a domain such as example.com.
	sampleFile = regexp.MustCompile(`(?i)(^|[._-])(` + sampleWords + `|templates?)($|[_-]|\.auto$)`)
	// sampleDir leaves out what is deployed as a template, such as launch-template.
	sampleDir = regexp.MustCompile(`(?i)(^|[._-])(` + sampleWords + `)($|[_-])|^[._]?templates?$`)
	// trialName may also be that of a stage, or of a service.
	trialName = regexp.MustCompile(`(?i)^[._]?(test|testing|demos?|e2e|integration|docs?|usage|quickstart|playground)$`)
	stageName = regexp.MustCompile(`(?i)(^|[._-])(` + stageWords + `|live|stage|test|sandbox)($|[._-])`)
	// stageDir is the name of a directory that holds nothing but a stage, or all of them.
	stageDir = regexp.MustCompile(`(?i)^(` + stageWords + `|live|envs|environments)$`)
)

// isSample reports whether the module or unit in dir is an example or a test.
func (s *Snapshot) isSample(dir string) bool {
	return slices.ContainsFunc(s.sampleNames(dir), func(named string) bool { return !s.looksDeployed(dir, named) })
}

// mayBeSample also holds for what only [Snapshot.looksDeployed].
func (s *Snapshot) mayBeSample(dir string) bool { return len(s.sampleNames(dir)) > 0 }

// sampleNames returns the directories at or above dir that are named as samples are. If dir has a
// backend, only examples count.
func (s *Snapshot) sampleNames(dir string) []string {
	var all []string
	for at := dir; at != s.Top && vfs.Within(at, s.Top); at = path.Dir(at) {
		if base := path.Base(at); !sampleDir.MatchString(base) && (!trialName.MatchString(base) || s.besideStage(at)) {
			continue
		}
		if m := s.module(dir); m == nil || Backend(m) == nil || isExample(at) {
			all = append(all, at)
		}
	}
	return all
}

func isExample(dir string) bool { return strings.Contains(strings.ToLower(path.Base(dir)), "example") }

// looksDeployed reports whether dir is applied although it lies at or under a name that samples
// have, as live/prod/docs and load-tests/staging are.
func (s *Snapshot) looksDeployed(dir, named string) bool {
	hasStage := func(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), stageDir.MatchString) }
	name, above := strings.ToLower(strings.TrimLeft(path.Base(named), "._")), vfs.Rel(s.Top, path.Dir(named))
	switch {
	case isExample(named), s.needsCaller(path.Dir(named)): // the second tries out the module that it lies in
		return false
	case name == "test" || name == "testing": // a stage among others, or else the tests of what lies above
		return s.isUnitDir(named) || hasStage(path.Base(above))
	case strings.ContainsAny(name, "-_") || trialName.MatchString(name):
		return s.isUnitDir(named) || hasStage(above) || hasStage(vfs.Rel(named, dir))
	default:
		return false
	}
}

// needsCaller reports whether dir holds a module that has objects, and nothing to apply them with.
func (s *Snapshot) needsCaller(dir string) bool {
	m := s.module(dir)
	return m != nil && !setsItselfUp(m) && !s.isUnitDir(dir) && slices.ContainsFunc(m.Blocks, (*analyzer.Block).HoldsObjects)
}

func (s *Snapshot) besideStage(dir string) bool {
	entries, _ := s.Loader.FS.ReadDir(path.Dir(dir)) // dir was found in it
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.IsDir() && stageName.MatchString(entry.Name()) && !trialName.MatchString(entry.Name())
	})
}

func (s *Snapshot) isSampleFile(name string) bool {
	if sampleFile.MatchString(stem(name)) {
		return true
	}
	home := s.Graph().ModuleAbove(name)
	for dir := path.Dir(name); dir != home && dir != s.Top && dir != "."; dir = path.Dir(dir) {
		if sampleDir.MatchString(path.Base(dir)) {
			return true
		}
	}
	return false
}
