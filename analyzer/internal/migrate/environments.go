package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An environment is one set of inputs that the root may be deployed with. All of
// them get the same moved blocks.
type environment struct {
	name   string
	inputs []scope.Input
	// file is the tfvars file that makes it. It is empty for the run's own inputs.
	file string
	// layered is the file on top of all the run's own inputs, to try if inputs leave
	// the collection without a value.
	layered []scope.Input
	// err is why the file cannot be read.
	err error
}

// MaxEnvironments bounds the tfvars files that are compared.
const MaxEnvironments = 100

var (
	notDeployed = regexp.MustCompile(`(?i)(^|[/._-])(examples?|samples?|template|fixtures?|testdata)([/._-]|$)|(^|/)tests/`)
	layerName   = regexp.MustCompile(`(?i)secret|credential|backend|common|global|shared|default|^base|override`)
)

// isLayer reports whether the file's name says that it is used along with another.
func (e environment) isLayer() bool { return layerName.MatchString(path.Base(e.file)) }

func (e environment) blame(err error) error {
	if err == nil || e.file == "" {
		return err
	}
	return fmt.Errorf("with %s, %w", e.name, err)
}

// findEnvironments returns the run's own inputs, then one environment for each other
// tfvars file that sets a variable of the root.
func (r *run) findEnvironments() []environment {
	root := r.current.root()
	var given []string
	for _, in := range r.Inputs {
		if in.File != nil {
			given = append(given, r.rel(in.File.Name))
		}
	}
	all := []environment{{name: cmp.Or(strings.Join(given, " and "), "the default inputs"), inputs: r.Inputs}}
	for _, name := range r.valuesFiles() {
		env := environment{name: r.rel(name), file: name}
		if slices.Contains(given, env.name) && !r.overridden(name) || root.File(name) != nil || notDeployed.MatchString(env.name) {
			continue
		}
		if len(all) > MaxEnvironments {
			env.err = fmt.Errorf("the run is past the limit of %d tfvars files", MaxEnvironments)
			return append(all, env)
		}
		file, err := readValues(root, name)
		if env.err = err; err == nil {
			if !r.belongs(file) {
				continue
			}
			env.layered = append(slices.Clip(r.Inputs), scope.Input{File: file})
			env.inputs = append(r.inputsBeside(file, env.isLayer()), scope.Input{File: file})
		}
		if err == nil || vfs.Within(name, r.Dir) {
			all = append(all, env)
		}
	}
	return all
}

// overridden reports whether a --var-file looks like one of several environments that
// were all given at once: a later file sets one of its variables again.
func (r *run) overridden(name string) bool {
	at := slices.IndexFunc(r.Inputs, func(in scope.Input) bool { return in.File != nil && in.File.Name == name })
	return at >= 0 && !layerName.MatchString(path.Base(name)) &&
		slices.ContainsFunc(r.Inputs[at+1:], func(in scope.Input) bool { return rival(in, r.Inputs[at].File) })
}

// rival reports whether an input is a file that would be used in place of another,
// because both set the same variable.
func rival(in scope.Input, file *syntax.File) bool {
	if in.File == nil || layerName.MatchString(path.Base(in.File.Name)) {
		return false
	}
	sets := map[string]bool{}
	for _, a := range file.Attrs {
		sets[a.Name] = true
	}
	return slices.ContainsFunc(in.File.Attrs, func(a *hclsyntax.Attribute) bool { return sets[a.Name] })
}

func readValues(root *scope.Module, name string) (*syntax.File, error) {
	src, err := root.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("which cannot be read: %w", vfs.Reason(err))
	}
	file := syntax.ParseValues(name, src)
	if file.Err != nil {
		return nil, errors.New("which does not parse, no list can be compared")
	}
	return file, nil
}

// belongs reports whether a tfvars file is meant for the root: below it one known
// variable is enough, and elsewhere most must be.
func (r *run) belongs(file *syntax.File) bool {
	known := 0
	for _, a := range file.Attrs {
		if r.current.root().Variables[a.Name] != nil {
			known++
		}
	}
	return known > 0 && (vfs.Within(file.Name, r.Dir) || 2*known > len(file.Attrs))
}

// inputsBeside returns the run's inputs without the files that another one would be
// used in place of: those that set the same variables, or failing that the last.
func (r *run) inputsBeside(file *syntax.File, isLayer bool) []scope.Input {
	inputs := slices.DeleteFunc(slices.Clone(r.Inputs), func(in scope.Input) bool { return rival(in, file) })
	if len(inputs) == len(r.Inputs) && !isLayer {
		for i, in := range slices.Backward(inputs) {
			if in.File != nil && !layerName.MatchString(path.Base(in.File.Name)) {
				return slices.Delete(inputs, i, i+1)
			}
		}
	}
	return inputs
}

// valuesFiles returns the tfvars files that are not another module's: those below the
// root, ignored or not, and those in the repository that no module lies above.
func (r *run) valuesFiles() []string {
	modules := map[string]bool{}
	for _, dir := range r.repository.modules() {
		modules[dir] = dir != r.Dir && !vfs.Within(r.Dir, dir)
	}
	names := appendValuesFiles(nil, r.Dir, modules, 0)
	for _, name := range r.repository.files() {
		if scope.IsValues(path.Base(name)) && !vfs.Within(name, r.Dir) && !r.claimed(name, modules) {
			names = append(names, name)
		}
	}
	return names
}

// claimed reports whether a tfvars file outside the root is another module's.
func (r *run) claimed(name string, modules map[string]bool) bool {
	if _, beside := modules[path.Dir(name)]; beside {
		return true
	}
	for dir := path.Dir(name); dir != r.repository.top && dir != "."; dir = path.Dir(dir) {
		if modules[dir] {
			return true
		}
	}
	return false
}

func appendValuesFiles(names []string, dir string, modules map[string]bool, depth int) []string {
	const maxDepth = 6
	entries, _ := vfs.Disk{}.ReadDir(dir) // Terraform could not read them either
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir() && scope.IsValues(entry.Name()):
			names = append(names, name)
		case entry.IsDir() && depth < maxDepth && !modules[name] && entry.Name() != ".git" && !strings.HasPrefix(entry.Name(), ".terra"):
			names = appendValuesFiles(names, name, modules, depth+1)
		}
	}
	return names
}
