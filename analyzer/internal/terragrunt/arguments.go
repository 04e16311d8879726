package terragrunt

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// An extra is one extra_arguments block.
type extra struct {
	*config
	block *analyzer.Block
}

// addArguments gives the unit the flags and the environment of its extra_arguments blocks. A
// block takes the place of an included one of the same label, whatever the merge strategy.
func (e *evaluation) addArguments() {
	var extras []extra
	places := map[string]int{}
	for _, layer := range e.unit.layers() {
		for _, settings := range layer.top.Nested("terraform") {
			for _, b := range settings.Nested("extra_arguments") {
				if i, ok := places[label(b)]; ok {
					extras[i] = extra{layer, b}
					continue
				}
				places[label(b)] = len(extras)
				extras = append(extras, extra{layer, b})
			}
		}
	}
	for _, x := range extras {
		if x.applies() {
			x.with("arguments", x.addFlags)
			x.with("required_var_files", func(names *eval.Computed) { x.addVarFiles(names, true) })
			x.with("optional_var_files", func(names *eval.Computed) { x.addVarFiles(names, false) })
			x.with("env_vars", x.addEnvironment)
		}
	}
}

// applies reports whether the block may be for the commands that decide what is deployed.
func (x extra) applies() bool {
	commands := x.argument(x.block, "commands")
	return commands != nil && (!commands.Known() ||
		slices.ContainsFunc(commands.Elems(), func(v *value.Value) bool { return v.Text() == "plan" || v.Text() == "apply" }))
}

func (x extra) part() string { return "extra_arguments." + label(x.block) }

// with calls add for an argument that is a collection.
func (x extra) with(name string, add func(*eval.Computed)) {
	a := x.block.Attr(name)
	if a == nil {
		return
	}
	if v := x.document.Define(x.part()+"."+name, a.Expr); v.Result.Kind() == value.Unknown {
		x.addUnread(x.part(), x.file.Name, v)
	} else {
		add(v)
	}
}

func (x extra) addFlags(flags *eval.Computed) {
	for args := flags.Result.Elems(); len(args) > 0; args = args[1:] {
		text := knownStart(args[0])
		flag, operand, joined := strings.Cut(text, "=")
		flag = "-" + strings.TrimLeft(flag, "-")
		if !joined && !args[0].Known() {
			x.addUnread(x.part(), x.file.Name, flags.With(args[0]))
			continue
		}
		if flag != "-var" && flag != "-var-file" {
			continue
		}
		if !joined && len(args) > 1 {
			args = args[1:]
			operand = knownStart(args[0])
		}
		switch name, text, named := strings.Cut(operand, "="); {
		case flag == "-var" && named && args[0].Known():
			x.addInput(name, flags.With(value.Str(text).From("-var", args[0])), false)
		case flag == "-var" && named:
			x.addInput(name, flags.With(value.Derive("-var", args[0])), false)
		case flag == "-var-file" && args[0].Known():
			x.addVarFile(flags, operand, true)
		case !args[0].Known():
			x.addUnread(x.part(), x.file.Name, flags.With(args[0]))
			if flag == "-var-file" {
				x.addUnnamed(x.home.Dir, args[0])
			}
		}
	}
}

// knownStart returns a string, or as much of the start of a template as is known.
func knownStart(v *value.Value) string {
	op, parts := v.Derivation()
	if op != "template" {
		return v.Text()
	}
	var text strings.Builder
	for _, part := range parts {
		if !part.Known() {
			break
		}
		text.WriteString(part.Text())
	}
	return text.String()
}

func (x extra) addInput(name string, v *eval.Computed, env bool) {
	if name != "" {
		x.result.Inputs = append(x.result.Inputs, scope.Input{Name: name, Expr: v, Env: env})
		x.unresolved(name, v.Result)
	}
}

func (x extra) addVarFiles(names *eval.Computed, required bool) {
	for _, name := range names.Result.Elems() {
		if name.Known() {
			x.addVarFile(names, name.Text(), required)
		} else {
			x.addUnread(x.part(), x.file.Name, names.With(name))
			x.addUnnamed(x.home.Dir, name)
		}
	}
}

// addVarFile looks for a required file wherever the working directory is assembled from.
func (x extra) addVarFile(from *eval.Computed, name string, required bool) {
	if generated := x.generatedValues[path.Clean(name)]; generated != nil && required {
		x.result.Inputs = append(x.result.Inputs, scope.Input{File: generated})
		return
	}
	file, err := x.read(vfs.Locate(x.home.Dir, name))
	if errors.Is(err, fs.ErrNotExist) && required && x.result.Module != "" {
		file, err = x.read(vfs.Locate(x.result.Module, name))
	}
	switch {
	case err == nil:
		x.result.Inputs = append(x.result.Inputs, scope.Input{File: file})
	case required || x.Wary || !errors.Is(err, fs.ErrNotExist):
		x.addUnread(x.part(), vfs.Locate(x.home.Dir, name), from.With(x.unreadable(vfs.Locate(x.home.Dir, name), err)))
	}
}

func (x extra) addEnvironment(vars *eval.Computed) {
	for key, v := range vars.Result.All() {
		if name, ok := strings.CutPrefix(key.Text(), "TF_VAR_"); ok {
			x.addInput(name, vars.With(v), true)
		} else if key.Text() == "TF_WORKSPACE" {
			x.result.Workspace = x.text(key.Text(), v)
		}
	}
}

// addUnread records a var file or a flag that is unknown. The variables that are seen to be
// set are still taken at their word, as they are beside any var file that is not committed.
func (e *evaluation) addUnread(part, name string, unknown *eval.Computed) {
	e.result.Unread = append(e.result.Unread, name)
	e.addUnknown(part, unknown)
}
