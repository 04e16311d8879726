// Package terragrunt works out what Terragrunt would hand to Terraform for a unit: the code,
// the variables and the generated files. It runs nothing.
//
// A unit's file, those that it includes and those that it reads are evaluated by package eval,
// within one budget and the fence. What only running Terragrunt would tell, such as run_cmd or
// a dependency's outputs, is an unknown with a cause. Such an unknown is computed from all that
// we can see of it, so that two revisions which may differ in it do differ.
package terragrunt

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/eval"
	"github.com/tfsteady/tfsteady/analyzer/internal/memo"
	"github.com/tfsteady/tfsteady/analyzer/internal/scope"
	"github.com/tfsteady/tfsteady/analyzer/internal/syntax"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// UnitFile is the name of the file that makes a directory a unit.
const UnitFile = "terragrunt.hcl"

// A Reader reads the units of one unchanging file system, and parses each file once. It is
// safe for concurrent use and must not be copied.
type Reader struct {
	Loader *scope.Loader
	// Top is the real name of the repository.
	Top string
	// Wary takes nothing from a file's absence: where the unit is applied, git may ignore
	// such a file, or a pipeline may write it.
	Wary bool

	parsed memo.Map[string, *syntax.File]
}

// An Environment is what get_env sees. The process's own is never read.
type Environment struct {
	Values map[string]string
	// Open says that other variables may be set too, so that no default of get_env or of a
	// feature flag is certain.
	Open bool
}

// A Unit is what one terragrunt.hcl comes to.
type Unit struct {
	Code
	// Inputs are in the order of precedence that [scope.Input] describes.
	Inputs    []scope.Input
	Generated []scope.Generated
	// Workspace and Binary are empty unless the unit names them.
	Workspace, Binary string
	// Partial is set if something unknown may set any variable.
	Partial bool
	// Unread are the var files that beat the inputs and cannot be read. The unit's own file
	// stands for one whose name is unknown.
	Unread     []string
	Unresolved []Unresolved
	// Reads are the names, in order, of the files and directories that it was worked out from,
	// and of the absent files that would have counted.
	Reads []string
	// Configs are those of Reads that count only by what they come to, in order.
	Configs []string
	// Copied are those of Reads that count only if the module opens them.
	Copied []string
	// State holds the settings of remote_state by name, its backend among them. Under "" is an
	// unknown that may hold any.
	State map[string]*value.Value
	// Assumed holds the environment variables for which get_env gave its default, with that.
	Assumed map[string]string
	// Err is an [*fs.PathError] if its own file or an included one cannot be read.
	Err error

	source, generates *value.Value
	unnamed           []unnamed
	// spare are the var files among Reads that are copied, and that nothing is seen to load.
	spare []string
}

// Digest is the same for two units whose Configs give Terraform the same to work with.
func (u *Unit) Digest() value.ID {
	var ids value.Identifier
	parts := []value.ID{value.Join(u.Workspace), ids.ID(u.generates)}
	if u.source != nil {
		parts = append(parts, ids.ID(u.source))
	}
	for _, name := range slices.Sorted(maps.Keys(u.State)) {
		parts = append(parts, value.Join(name, ids.ID(u.State[name])))
	}
	for _, in := range u.Inputs {
		parts = append(parts, value.Join(fmt.Sprintf("%q %q %t", in.Name, in.Value, in.Env)))
		if computed, ok := in.Expr.(*eval.Computed); ok {
			parts = append(parts, ids.ID(computed.Result))
		}
		if in.File != nil {
			parts = append(parts, value.Join(string(in.File.Src)))
		}
	}
	return value.Join("unit", parts...)
}

// An Unresolved is a part of a unit that is unknown.
type Unresolved struct {
	// Part is the name of an input, or of a setting such as terraform.source.
	Part  string
	Cause value.Cause
}

// Code returns where the code of the unit in a real directory is, and evaluates no more.
func (r *Reader) Code(dir string, env Environment) Code { return r.start(dir, env).code() }

// Includes reports whether the unit in a real directory includes a file.
func (r *Reader) Includes(dir, name string) bool {
	return slices.ContainsFunc(r.start(dir, Environment{}).unit.includes(), func(inc *include) bool {
		return inc.config != nil && inc.config.file.Name == name
	})
}

// Unit reads the unit in a real directory.
func (r *Reader) Unit(dir string, env Environment) *Unit {
	e := r.start(dir, env)
	u := e.result
	u.Code = e.code()
	u.Binary = e.text("terraform_binary", e.unit.setting("terraform_binary", binary))
	e.addInputs()
	e.addGenerated()
	e.addArguments()
	u.State, u.source, u.generates = e.unit.state(), e.unit.setting("terraform.source", source), e.unit.generates()
	u.Configs = slices.DeleteFunc(slices.Sorted(maps.Keys(e.reads)), func(name string) bool { return path.Ext(name) != ".hcl" })
	if !u.InPlace {
		e.readCopied()
	}
	u.Reads = slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(e.reads)), e.session.Read()))))
	return u
}

// An evaluation is the reading of one unit.
type evaluation struct {
	*Reader
	env     Environment
	home    *scope.Module
	session *eval.Session
	unit    *config
	// configs holds those that stand alone: the unit's, and what read_terragrunt_config has read.
	configs map[string]*config
	reads   map[string]bool
	// generatedValues holds the generated var files that Terraform does not load unasked.
	generatedValues map[string]*syntax.File
	result          *Unit
}

func (r *Reader) start(dir string, env Environment) *evaluation {
	e := &evaluation{
		Reader: r, env: env, home: r.Loader.Empty(dir), result: &Unit{Assumed: map[string]string{}},
		configs: map[string]*config{}, reads: map[string]bool{}, generatedValues: map[string]*syntax.File{},
	}
	e.session = eval.NewSession(e.home)
	name := path.Join(dir, UnitFile)
	e.unit, e.result.Err = e.open(name)
	if e.result.Err != nil {
		e.unit = e.newConfig(&syntax.File{Name: name}, dir, nil)
	}
	return e
}

// open returns the config in a file that is not included.
func (e *evaluation) open(name string) (*config, error) {
	if c := e.configs[name]; c != nil {
		return c, nil
	}
	file, err := e.read(name)
	if err != nil {
		return nil, err
	}
	e.configs[name] = e.newConfig(file, path.Dir(name), nil)
	return e.configs[name], nil
}

// read parses a file, and notes that the unit depends on it.
func (e *evaluation) read(name string) (*syntax.File, error) {
	e.reads[name] = true
	resolved, err := e.home.RealPath(name)
	if err != nil {
		return nil, err
	}
	return e.parse(resolved)
}

var errJSON = errors.New("the JSON form of Terragrunt's files is not supported")

// parse returns a file of Terragrunt's, or a tfvars file, by its real name.
func (r *Reader) parse(name string) (*syntax.File, error) {
	return r.parsed.Try(name, func() (*syntax.File, error) {
		src, err := vfs.ReadFile(r.Loader.FS, name)
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: name, Err: vfs.Reason(err)}
		}
		parse := syntax.Parse
		if scope.IsValues(path.Base(name)) || path.Ext(name) == ".json" {
			parse = syntax.ParseValues
		}
		switch file := parse(name, src); {
		case file.Err != nil && file.Err.Limit:
			err = fmt.Errorf("%w for a file: %s", scope.ErrLimit, file.Err.Message)
		case file.Err != nil:
			err = errors.New(file.Err.Message)
		case file.Legacy:
			err = errors.New(file.WhyLegacy())
		case strings.HasSuffix(name, ".hcl.json"):
			err = errJSON
		default:
			return file, nil
		}
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	})
}

// readCopied notes the files that Terragrunt copies from the unit's directory to the working one.
func (e *evaluation) readCopied() {
	entries, _ := e.Loader.FS.ReadDir(e.home.Dir) // its own file was read from there
	for _, entry := range entries {
		name := path.Join(e.home.Dir, entry.Name())
		unused := strings.HasPrefix(entry.Name(), ".") || path.Ext(name) == ".md" || strings.Contains(entry.Name(), ".tfstate")
		if !unused && (!entry.IsDir() || !e.holdsUnit(name)) {
			switch base := entry.Name(); {
			case scope.IsConfig(base), scope.IsAutoValues(base), e.reads[name]:
			case slices.ContainsFunc(e.session.Read(), func(read string) bool { return vfs.Within(read, name) }):
			case scope.IsValues(base):
				e.result.spare = append(e.result.spare, name)
			default:
				e.result.Copied = append(e.result.Copied, name)
			}
			e.reads[name] = true
		}
	}
}

func (e *evaluation) holdsUnit(dir string) bool {
	entries, _ := e.Loader.FS.ReadDir(dir) // what cannot be listed holds none
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		isVisibleDir := entry.IsDir() && !strings.HasPrefix(entry.Name(), ".")
		return entry.Name() == UnitFile || (isVisibleDir && e.holdsUnit(path.Join(dir, entry.Name())))
	})
}

// text returns a setting that must be a string, or "" if it is absent or unknown.
func (e *evaluation) text(part string, v *value.Value) string {
	if v == nil {
		return ""
	}
	e.unresolved(part, v)
	return v.Text()
}

// unresolved notes why a value is not wholly known, if it is not.
func (e *evaluation) unresolved(part string, v *value.Value) {
	for _, cause := range v.Causes() {
		e.result.Unresolved = append(e.result.Unresolved, Unresolved{part, cause})
	}
}

// unreadable stands for the content of a file. One that is not in the repository, such as a
// file of secrets, is the same in every revision.
func (e *evaluation) unreadable(name string, err error) *value.Value {
	name = vfs.Rel(e.home.Dir, name)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, vfs.ErrOutside):
		return opaque(name + ", which is not in the repository")
	case errors.Is(err, vfs.ErrTooLarge), errors.Is(err, scope.ErrLimit):
		return value.Exceeded("a limit in %s: %v", name, vfs.Reason(err))
	default:
		return value.NewUnknown(value.Cause{Reason: value.Unreadable, Name: name + ", which cannot be read: " + vfs.Reason(err).Error()})
	}
}

func opaque(name string) *value.Value {
	return value.NewUnknown(value.Cause{Reason: value.Opaque, Name: name})
}
