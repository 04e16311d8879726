package migrate

import (
	"cmp"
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
//
// Nothing says which tfvars files are used, or with which others. So a guess only
// ever adds an environment, which can decline a group but not misplace an object.
type environment struct {
	name   string
	inputs []scope.Input
	// file is the tfvars file that makes it. It is empty for the run's own inputs.
	file string
	// variants are the other ways in which the file may be combined with the rest.
	variants []environment
	// partial is set if the file need not give the collection a value, because it
	// seems to be a layer, or to be meant for another root.
	partial bool
	// err is why the file cannot be read.
	err error
}

// MaxEnvironments bounds the tfvars files that are compared.
const MaxEnvironments = 100

var layerName = regexp.MustCompile(`(?i)secret|credential|backend|common|global|shared|default|^base|override`)

// isLayer reports whether a file's name says that it is used along with another.
func isLayer(name string) bool { return layerName.MatchString(path.Base(name)) }

func (e environment) blame(err error) error {
	if err == nil || e.file == "" {
		return err
	}
	return fmt.Errorf("with %s, %w", e.name, err)
}

// adviseExclusion tells how to be rid of a tfvars file that a reason names.
func (r *run) adviseExclusion(reason error) {
	if slices.ContainsFunc(r.environments, func(e environment) bool { return e.file != "" && strings.Contains(reason.Error(), e.name) }) {
		r.note("a tfvars file that is never deployed is passed over once it is under exclude in .tfsteady.hcl")
	}
}

// findEnvironments returns the run's own inputs, then one environment for each other
// tfvars file that sets a variable of the root.
func (r *run) findEnvironments() []environment {
	all := []environment{{name: r.describe(r.Inputs), inputs: r.Inputs}}
	var files []*syntax.File
	for _, name := range r.valuesFiles() {
		if r.given(name) && !r.overridden(name) || r.current.root().File(name) != nil || r.Excluded(name) {
			continue
		}
		file, err := readValues(r.current.root(), name)
		switch {
		case len(all)+len(files) > MaxEnvironments:
			err = fmt.Errorf("the run is past the limit of %d tfvars files", MaxEnvironments)
			return append(all, environment{name: r.rel(name), file: name, err: err})
		case err == nil && r.mayUse(file):
			files = append(files, file)
		case err != nil && vfs.Within(name, r.Dir) && r.owner(name) == "":
			all = append(all, environment{name: r.rel(name), file: name, err: err})
		}
	}
	for _, file := range files {
		all = append(all, r.environmentOf(file, files))
	}
	return all
}

// environmentOf returns the environment that one of the files makes: in place of its
// rival among the run's inputs, or else alone, or on top of all that is no rival.
func (r *run) environmentOf(file *syntax.File, files []*syntax.File) environment {
	own := scope.Input{File: file}
	env := environment{
		name: r.rel(file.Name), file: file.Name, inputs: append(r.inputsBeside(file), own),
		partial: isLayer(file.Name) || !vfs.Within(file.Name, r.Dir) && 2*r.current.root().Declares(file) <= len(file.Attrs),
	}
	alone := slices.DeleteFunc(slices.Clone(r.Inputs), func(in scope.Input) bool { return in.File != nil })
	var stacked []scope.Input
	for _, other := range files {
		stacked = append(stacked, scope.Input{File: other})
	}
	stacked = slices.DeleteFunc(append(stacked, r.Inputs...), func(in scope.Input) bool { return in.File == file || rival(in, file) })
	for _, below := range [][]scope.Input{alone, stacked} {
		if inputs := slices.Concat(below, []scope.Input{own}); len(inputs) != len(env.inputs) {
			env.variants = append(env.variants, environment{name: r.describe(inputs), file: file.Name, inputs: inputs})
		}
	}
	return env
}

// describe names the files among some inputs.
func (r *run) describe(inputs []scope.Input) string {
	var names []string
	for _, in := range inputs {
		if in.File != nil {
			names = append(names, r.rel(in.File.Name))
		}
	}
	return cmp.Or(strings.Join(names, " and "), "the default inputs")
}

func isFile(name string) func(scope.Input) bool {
	return func(in scope.Input) bool { return in.File != nil && in.File.Name == name }
}

func (r *run) given(name string) bool { return slices.ContainsFunc(r.Inputs, isFile(name)) }

// overridden reports whether a --var-file looks like one of several environments that
// were all given at once: a later file sets one of its variables again.
func (r *run) overridden(name string) bool {
	at := slices.IndexFunc(r.Inputs, isFile(name))
	return !isLayer(name) && slices.ContainsFunc(r.Inputs[at+1:], func(in scope.Input) bool { return rival(in, r.Inputs[at].File) })
}

// rival reports whether an input is a file that would be used in place of another,
// because both set the same variable.
func rival(in scope.Input, file *syntax.File) bool {
	if in.File == nil || isLayer(in.File.Name) {
		return false
	}
	sets := map[string]bool{}
	for _, a := range file.Attrs {
		sets[a.Name] = true
	}
	return slices.ContainsFunc(in.File.Attrs, func(a *hclsyntax.Attribute) bool { return sets[a.Name] })
}

// inputsBeside returns the run's inputs without the files that another one would be
// used in place of: those that set the same variables, or failing that the last.
func (r *run) inputsBeside(file *syntax.File) []scope.Input {
	inputs := slices.DeleteFunc(slices.Clone(r.Inputs), func(in scope.Input) bool { return rival(in, file) })
	if len(inputs) == len(r.Inputs) && !isLayer(file.Name) {
		for i, in := range slices.Backward(inputs) {
			if in.File != nil && !isLayer(in.File.Name) {
				return slices.Delete(inputs, i, i+1)
			}
		}
	}
	return inputs
}
