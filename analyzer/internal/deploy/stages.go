package deploy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Stage is a value such as "prod" that the code provides for, and that no deployment is seen
// to have. Variable is one of the root module, or of a Terragrunt unit's environment.
type Stage struct {
	Variable, Name string
	// Places are where a root's variable picks a row of a map, or a file, by that name.
	Places []hcl.Range
}

// In returns a deployment as it would be in the stage.
func (stage Stage) In(d *Deployment) *Deployment {
	if d.Source == Unit {
		return d.snapshot.unit(d.Dir, map[string]string{stage.Variable: stage.Name})
	}
	return d.With(append(slices.Clone(d.Inputs), scope.Input{Name: stage.Variable, Value: stage.Name}))
}

// UnseenStages returns those of the root module or unit in dir. A declaration rules them out.
func (s *Snapshot) UnseenStages(dir string) []Stage {
	return s.stages.Get(dir, func() []Stage { return s.findStages(dir) })
}

func (s *Snapshot) findStages(dir string) []Stage {
	switch root, likely := s.module(dir), s.Of(dir); {
	case len(likely) == 0:
		return nil
	case likely[0].Source == Unit:
		return s.stagesOfUnit(likely[0])
	case root == nil || likely[0].Source >= Declared:
		return nil
	default:
		return s.stagesOfRoot(root, likely)
	}
}

// assumedStages returns, in order, the environment variables for which a unit takes a stage by default.
func (d *Deployment) assumedStages() []string {
	if d.Source != Unit || d.unit == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.unit.Assumed)), func(name string) bool {
		given := d.unit.Assumed[name]
		return given != "local" && (given == "" || stageWord.FindString(given) != given)
	})
}

var stageWord = regexp.MustCompile(`\b(` + stageWords + `)\b`)

// stagesOfUnit goes by the words in the unit's files.
func (s *Snapshot) stagesOfUnit(d *Deployment) []Stage {
	var stages []Stage
	for _, variable := range d.assumedStages() {
		var names []string
		for _, file := range d.unit.Configs {
			src, _ := vfs.ReadFile(s.Loader.FS, file) // an absent file has no words
			names = append(names, stageWord.FindAllString(string(src), -1)...)
		}
		for _, name := range sorted(names) {
			if name != d.unit.Assumed[variable] {
				stages = append(stages, Stage{Variable: variable, Name: name})
			}
		}
	}
	return stages
}

func (s *Snapshot) stagesOfRoot(root *scope.Module, likely []*Deployment) []Stage {
	dir := root.Dir
	given := map[string][]string{}
	for _, d := range likely {
		m := eval.NewRoot(scope.NewFrames(root, d.Inputs, nil)[0])
		for name := range root.Variables {
			given[name] = append(given[name], m.Named("var."+name).Text())
		}
	}
	// The other rows in a module that several roots call are for the other roots.
	isShared := func(at hcl.Range) bool {
		return slices.ContainsFunc(s.Using(path.Dir(at.Filename)), func(d *Deployment) bool { return d.Dir != dir && !d.Sample })
	}
	var stages []Stage
	for _, variable := range slices.Sorted(maps.Keys(given)) {
		// A directory that is named after its stage has no other.
		ownsDir := func(stage string) bool {
			words := func(text string) string { return "-" + separators.Replace(strings.ReplaceAll(text, "/", "-")) + "-" }
			return stageName.MatchString(stage) && strings.Contains(words(vfs.Rel(s.Top, dir)), words(stage))
		}
		if !slices.ContainsFunc(given[variable], stageName.MatchString) || slices.ContainsFunc(given[variable], ownsDir) {
			continue
		}
		sv := survey{everywhere: true}
		marked := Stage{Variable: variable, Name: marker}.In(likely[0])
		sv.module(eval.NewRoot(scope.NewFrames(root, marked.Inputs, nil)[0]))
		for _, name := range slices.Sorted(maps.Keys(sv.places)) {
			if !stageName.MatchString(name) || slices.Contains(given[variable], name) {
				continue
			}
			if places := slices.DeleteFunc(sv.places[name], isShared); len(places) > 0 {
				stages = append(stages, Stage{variable, name, places})
			}
		}
	}
	return stages
}
