package deploy

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A Stage is a value such as "prod" for a root variable, which the code has a row of a map or a
// file for, and which no deployment is seen to give it.
type Stage struct {
	Variable, Name string
	// Places are where the variable picks that row or file.
	Places []hcl.Range
}

// In returns a deployment as it would be in the stage.
func (stage Stage) In(d *Deployment) *Deployment {
	return d.With(append(slices.Clone(d.Inputs), scope.Input{Name: stage.Variable, Value: stage.Name}))
}

// UnseenStages returns those of the root module in dir. A declaration rules them out.
func (s *Snapshot) UnseenStages(dir string) []Stage {
	root, likely := s.module(dir), s.Of(dir)
	if root == nil || len(likely) == 0 || likely[0].Source >= Declared {
		return nil
	}
	given := map[string][]string{}
	for _, d := range likely {
		m := eval.NewRoot(scope.NewFrames(root, d.Inputs, nil)[0])
		for name := range root.Variables {
			ref := &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: "var"}, hcl.TraverseAttr{Name: name}}}
			given[name] = append(given[name], m.Value(ref).Value.Text())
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
			return stageName.MatchString(stage) && strings.Contains(vfs.Rel(s.Top, dir), stage)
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
