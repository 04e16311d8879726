package deploy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

const sampleWords = `examples?|samples?|fixtures?|testdata|tests|wrappers`

var (
	// sampleFile leaves out a domain such as example.com.
	sampleFile = regexp.MustCompile(`(?i)(^|[._-])(` + sampleWords + `|templates?)($|[_-]|\.auto$)`)
	// sampleDir leaves out what is deployed as a template, such as launch-template.
	sampleDir = regexp.MustCompile(`(?i)(^|[._-])(` + sampleWords + `)($|[_-])|^[._]?templates?$`)
	// trialName may also be that of a stage, or of a service.
	trialName = regexp.MustCompile(`(?i)^[._]?(test|testing|demos?|e2e|integration|docs?|usage|quickstart|playground)$`)
	stageName = regexp.MustCompile(`(?i)(^|[._-])(prod|production|prd|live|stage|staging|stg|dev|development|test|qa|uat|sandbox|preprod)($|[._-])`)
	// stageDir is the name of a directory that holds nothing but a stage, or all of them.
	stageDir = regexp.MustCompile(`(?i)^(prod|production|prd|live|staging|stg|dev|development|qa|uat|preprod|envs|environments)$`)
)

// isSample reports whether the module or unit in dir is an example or a test.
func (s *Snapshot) isSample(dir string) bool {
	for at := dir; at != s.Top && vfs.Within(at, s.Top); at = path.Dir(at) {
		base := path.Base(at)
		if strings.Contains(strings.ToLower(base), "example") && sampleDir.MatchString(base) {
			return true
		}
		if (sampleDir.MatchString(base) || (trialName.MatchString(base) && !s.besideStage(at))) && !s.looksDeployed(dir, at) {
			return true
		}
	}
	return false
}

// looksDeployed reports whether dir is applied although it lies at or under a name that samples
// have, as live/prod/docs and load-tests/staging are.
func (s *Snapshot) looksDeployed(dir, named string) bool {
	hasStage := func(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), stageDir.MatchString) }
	name, above := strings.ToLower(strings.TrimLeft(path.Base(named), "._")), vfs.Rel(s.Top, path.Dir(named))
	switch m := s.module(dir); {
	case m != nil && Backend(m) != nil:
		return true
	case name == "test" || name == "testing": // a stage among others, or else the tests of what lies above
		return s.isUnitDir(named) || hasStage(path.Base(above))
	case strings.ContainsAny(name, "-_") || trialName.MatchString(name):
		return s.isUnitDir(named) || hasStage(above) || hasStage(vfs.Rel(named, dir))
	default:
		return false
	}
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
