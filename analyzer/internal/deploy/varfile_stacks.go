package deploy

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A stack is var files that are applied together, lowest precedence first.
type stack struct {
	files []*syntax.File
	// main is the file that no other stack has, or "".
	main string
	// crossed are the main files of the stacks of other dimensions that were put on top.
	crossed []string
}

func (st stack) inputs() []scope.Input {
	inputs := make([]scope.Input, len(st.files))
	for i, file := range st.files {
		inputs[i].File = file
	}
	return inputs
}

var (
	baseLayer   = regexp.MustCompile(`(?i)(^|[._-])(common|globals?|shared|defaults?|base|all)($|[._-])`)
	topLayer    = regexp.MustCompile(`(?i)override`)
	secretLayer = regexp.MustCompile(`(?i)secret|credential`)
)

// namedAsLayer reports whether a file's name says that it is used along with another.
func namedAsLayer(name string) bool {
	return goesOnTop(name) || baseLayer.MatchString(stem(name)) || baseLayer.MatchString(path.Base(path.Dir(name)))
}

func goesOnTop(name string) bool {
	return topLayer.MatchString(stem(name)) || secretLayer.MatchString(stem(name))
}

// stacksOf returns the likeliest way in which a root's var files are combined.
func stacksOf(root *scope.Module, files []*syntax.File) []stack {
	layers, mains := splitLayers(root, files)
	if len(mains) == 0 {
		if len(layers) > 1 && disjoint(slices.DeleteFunc(slices.Clone(layers), func(f *syntax.File) bool { return goesOnTop(f.Name) })) {
			return []stack{{files: layered(layers, nil), main: layers[0].Name}}
		}
		layers, mains = nil, layers
	}
	stacks := crossDimensions(root, groupByDirectory(root, mains))
	layers = slices.DeleteFunc(layers, func(layer *syntax.File) bool {
		alone := isStageAlone(layer, stacks)
		if alone {
			stacks = append(stacks, stack{files: []*syntax.File{layer}, main: layer.Name})
		}
		return alone
	})
	own := make([][]*syntax.File, len(stacks))
	for _, layer := range layers {
		for _, i := range stacksUnder(layer, stacks) {
			own[i] = append(own[i], layer)
		}
	}
	for i := range stacks {
		stacks[i].files = layered(own[i], stacks[i].files)
	}
	return stacks
}

// splitLayers tells the files that others are used with from those that make a deployment.
func splitLayers(root *scope.Module, files []*syntax.File) (layers, mains []*syntax.File) {
	// setters counts the files that set each variable, of those that are not named as layers.
	setters, unnamed, byDir := map[string]int{}, 0, map[string][]*syntax.File{}
	for _, file := range files {
		if !namedAsLayer(file.Name) {
			unnamed++
			byDir[path.Dir(file.Name)] = append(byDir[path.Dir(file.Name)], file)
			for _, name := range variablesOf(file) {
				setters[name]++
			}
		}
	}
	for _, file := range files {
		names := variablesOf(file)
		var isLayer bool
		if namedAsLayer(file.Name) {
			// One that every other file overrides entirely would be of no use below them.
			isLayer = goesOnTop(file.Name) || unnamed == 0 || slices.ContainsFunc(names, func(name string) bool { return setters[name] < unnamed })
		} else {
			// No other file can be applied without it.
			isLayer = unnamed > 1 && !stageName.MatchString(stem(file.Name)) &&
				!slices.ContainsFunc(names, func(name string) bool { return setters[name] > 1 }) && setsRequired(root, nil, file)
		}
		if isLayer || isStageLayer(root, file, byDir[path.Dir(file.Name)]) {
			layers = append(layers, file)
		} else {
			mains = append(mains, file)
		}
	}
	return layers, mains
}

// isStageLayer reports whether a file holds what the others in a stage's folder have in common,
// as prod/prod.tfvars does beside eu.tfvars and us.tfvars. The files are those of its folder that are
// not named as layers.
func isStageLayer(root *scope.Module, file *syntax.File, files []*syntax.File) bool {
	dir := path.Dir(file.Name)
	if dir == root.Dir || namedAsLayer(file.Name) || len(file.Attrs) == 0 {
		return false
	}
	if len(files) == 1 || slices.ContainsFunc(files, func(f *syntax.File) bool { return f != file && !disjoint([]*syntax.File{f, file}) }) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(files), func(f *syntax.File) bool { return f == file })
	return stem(file.Name) == path.Base(dir) || (stageName.MatchString(path.Base(dir)) && !disjoint(others))
}

// isStageAlone reports whether a layer is all that a stage's folder has, beside the folders of
// stages that have stacks. It is then no layer of theirs.
func isStageAlone(layer *syntax.File, stacks []stack) bool {
	dir, beside := path.Dir(layer.Name), false
	for _, st := range stacks {
		if vfs.Within(st.main, dir) {
			return false
		}
		other := path.Dir(st.main)
		beside = beside || (path.Dir(other) == path.Dir(dir) && stageName.MatchString(path.Base(other)))
	}
	return beside && stageName.MatchString(path.Base(dir))
}

// A dimension is stacks that set the same variables, so that one of them is chosen.
type dimension struct {
	stacks    []stack
	variables []string
}

// dimensionsOf groups stacks that are linked by variables which they both set.
func dimensionsOf(stacks []stack) []dimension {
	var all []dimension
	for _, st := range stacks {
		var joined dimension
		for _, file := range st.files {
			joined.variables = append(joined.variables, variablesOf(file)...)
		}
		own := joined.variables
		all = slices.DeleteFunc(all, func(d dimension) bool {
			linked := slices.ContainsFunc(own, func(name string) bool { return has(d.variables, name) })
			if linked {
				joined = dimension{append(d.stacks, joined.stacks...), sorted(joined.variables, d.variables)}
			}
			return linked
		})
		all = append(all, dimension{append(joined.stacks, st), sorted(joined.variables)})
	}
	return all
}

// crossDimensions combines each stage with each region, and the like, where the stacks fall into
// several choices that set different variables. Only one of the choices can be that of the stage.
func crossDimensions(root *scope.Module, stacks []stack) []stack {
	var stages, others []dimension
	var apart []stack
	size := 1
	for _, d := range dimensionsOf(stacks) {
		staged := slices.ContainsFunc(d.stacks, func(st stack) bool {
			return slices.ContainsFunc(strings.Split(vfs.Rel(root.Dir, st.main), "/"), stageName.MatchString)
		})
		switch size = min(size*len(d.stacks), maxCombinations+1); {
		case len(d.stacks) == 1:
			apart = append(apart, d.stacks...)
		case staged:
			stages = append(stages, d)
		default:
			others = append(others, d)
		}
	}
	choices := slices.Concat(stages, others)
	if len(stages) > 1 || len(choices) < 2 || size > maxCombinations {
		return stacks
	}
	product := choices[0].stacks
	for _, d := range choices[1:] {
		var next []stack
		for _, st := range product {
			for _, top := range d.stacks {
				next = append(next, stack{slices.Concat(st.files, top.files), st.main, append(slices.Clone(st.crossed), top.main)})
			}
		}
		product = next
	}
	return append(product, apart...)
}

// groupByDirectory makes one stack of the files in a directory of their own, if they set
// different variables, and otherwise one of each file.
func groupByDirectory(root *scope.Module, files []*syntax.File) []stack {
	byDir := map[string][]*syntax.File{}
	var dirs []string
	for _, file := range files {
		dirs = append(dirs, path.Dir(file.Name))
		byDir[path.Dir(file.Name)] = append(byDir[path.Dir(file.Name)], file)
	}
	var stacks []stack
	for _, dir := range sorted(dirs) {
		staged := slices.ContainsFunc(byDir[dir], func(f *syntax.File) bool { return f.Err != nil || stageName.MatchString(stem(f.Name)) })
		if dir != root.Dir && !staged && disjoint(byDir[dir]) {
			stacks = append(stacks, stack{files: byDir[dir], main: byDir[dir][0].Name})
			continue
		}
		for _, file := range byDir[dir] {
			stacks = append(stacks, stack{files: []*syntax.File{file}, main: file.Name})
		}
	}
	return stacks
}

// stacksUnder returns which stacks a layer is for: those that its name names, as
// prod.secrets.tfvars does, or else those at or below its directory, or else all.
func stacksUnder(layer *syntax.File, stacks []stack) []int {
	var named, below, all []int
	words := "-" + separators.Replace(stem(layer.Name)) + "-"
	for i, st := range stacks {
		all = append(all, i)
		if stem(layer.Name) != stem(st.main) && strings.Contains(words, "-"+separators.Replace(stem(st.main))+"-") {
			named = append(named, i)
		}
		if slices.ContainsFunc(st.files, func(f *syntax.File) bool { return vfs.Within(f.Name, path.Dir(layer.Name)) }) {
			below = append(below, i)
		}
	}
	switch {
	case len(named) > 0:
		return named
	case len(below) > 0:
		return below
	default:
		return all
	}
}

var separators = strings.NewReplacer(".", "-", "_", "-")

// layered puts layers around files: the outermost first, and overrides and secrets last.
func layered(layers, files []*syntax.File) []*syntax.File {
	var below, above []*syntax.File
	for _, layer := range layers {
		if goesOnTop(layer.Name) {
			above = append(above, layer)
		} else {
			below = append(below, layer)
		}
	}
	slices.SortStableFunc(below, func(a, b *syntax.File) int {
		return cmp.Compare(strings.Count(a.Name, "/"), strings.Count(b.Name, "/"))
	})
	return slices.Concat(below, files, above)
}

// disjoint reports whether no two files set the same variable.
func disjoint(files []*syntax.File) bool {
	var names []string
	for _, file := range files {
		names = append(names, variablesOf(file)...)
	}
	return len(sorted(names)) == len(names)
}

// setsRequired reports whether a file sets a variable that has no value without it.
func setsRequired(root *scope.Module, others []scope.Input, file *syntax.File) bool {
	return slices.ContainsFunc(variablesOf(file), func(name string) bool {
		v := root.Variables[name]
		return v != nil && v.Default == nil && root.AutoValue(v) == nil && scope.Given(others, v) == nil
	})
}
