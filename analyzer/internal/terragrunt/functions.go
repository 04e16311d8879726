package terragrunt

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/analyzer/internal/funcs"
	"github.com/tfsteady/tfsteady/analyzer/internal/value"
	"github.com/tfsteady/tfsteady/analyzer/internal/vfs"
)

// A call is one call of a function of Terragrunt's.
type call struct {
	*config
	host funcs.Host
	name string
	args []*value.Value
}

// Call implements [eval.Dialect]. Package funcs leaves the other functions, such as the
// cloud lookups, unknown.
func (c *config) Call(host funcs.Host, name string, args []*value.Value) *value.Value {
	k := call{c, host, name, args}
	if len(args) > 0 && args[0].Kind() == value.Unknown {
		k.addUnnamedArgument()
	}
	switch dir := c.owner().dir; name {
	case "get_terragrunt_dir":
		return absolute(dir)
	case "get_original_terragrunt_dir":
		return absolute(c.home.Dir)
	case "get_repo_root":
		return absolute(c.Top)
	case "get_path_from_repo_root":
		return value.Str(vfs.Rel(c.Top, dir))
	case "get_path_to_repo_root":
		return value.Str(vfs.Rel(dir, c.Top))
	case "get_parent_terragrunt_dir":
		return k.withInclude(absolute)
	case "path_relative_to_include":
		return k.withInclude(func(parent string) *value.Value { return value.Str(vfs.Rel(parent, dir)) })
	case "path_relative_from_include":
		return k.withInclude(func(parent string) *value.Value { return value.Str(vfs.Rel(dir, parent)) })
	case "get_terraform_command":
		return value.Str("plan")
	case "get_terraform_commands_that_need_vars":
		return words("apply", "console", "destroy", "import", "plan", "push", "refresh")
	case "get_terraform_commands_that_need_locking":
		return words("apply", "destroy", "import", "plan", "refresh", "taint", "untaint")
	case "get_terraform_commands_that_need_input":
		return words("apply", "import", "init", "plan", "refresh")
	case "get_terraform_commands_that_need_parallelism":
		return words("apply", "plan", "destroy")
	case "find_in_parent_folders":
		return k.withText(UnitFile, k.findInParents)
	case "get_env":
		return k.withText("", k.getEnv)
	case "read_terragrunt_config":
		return k.withText("", k.readConfig)
	case "read_tfvars_file":
		return k.withText("", k.readValues)
	case "mark_as_read":
		return k.withText("", value.Str)
	case "run_cmd":
		return k.external()
	case "sops_decrypt_file":
		return k.external().SensitiveIf(true)
	default:
		return nil
	}
}

// addUnnamedArgument notes the files that the unknown first argument may name.
func (k call) addUnnamedArgument() {
	dir := k.owner().dir
	if readsFile(k.name) {
		k.addUnnamed(dir, k.args[0])
	}
	for k.name == "find_in_parent_folders" && dir != k.Top && dir != "." {
		dir = path.Dir(dir)
		k.addUnnamed(dir, k.args[0])
	}
}

func absolute(name string) *value.Value { return value.Str(filepath.ToSlash(vfs.OSPath(name))) }

func words(all ...string) *value.Value {
	elems := make([]*value.Value, len(all))
	for i, word := range all {
		elems[i] = value.Str(word)
	}
	return value.NewTuple(elems)
}

// withText applies f to the first argument, or without one to implied.
func (k call) withText(implied string, f func(string) *value.Value) *value.Value {
	switch {
	case len(k.args) == 0 && implied != "":
		return f(implied)
	case len(k.args) > 0 && k.args[0].Kind() == value.Unknown:
		return value.Derive(k.name, k.args...)
	case len(k.args) == 0 || !k.args[0].IsPrimitive():
		return value.Fail(k.name + " needs a string")
	default:
		return f(k.args[0].Text()).From(k.name, k.args[0].Plain())
	}
}

// withInclude applies f to the directory of the included file that the call is about.
func (k call) withInclude(f func(dir string) *value.Value) *value.Value {
	includes := k.includes()
	if len(includes) == 0 {
		return f(k.dir)
	}
	if len(includes) > 1 {
		i := slices.IndexFunc(includes, func(inc *include) bool { return len(k.args) == 1 && inc.label == k.args[0].Text() })
		if i < 0 {
			return value.Fail(k.name + " needs the label of an include")
		}
		includes = includes[i:]
	}
	if includes[0].config == nil {
		return value.Derive(k.name, includes[0].missing)
	}
	return f(includes[0].config.dir)
}

// absent is the result of a call that does not find a file.
func (k call) absent(what *value.Value) *value.Value {
	if k.Wary {
		return what
	}
	return k.fallback(what)
}

// fallback is the result of a call that finds nothing: its second argument, or else an error.
// Outside try that error would stop Terragrunt, so what is missing must be there when it runs.
func (k call) fallback(what *value.Value) *value.Value {
	switch {
	case len(k.args) > 1:
		return k.args[1]
	case k.host.Catching():
		return value.Fail(k.name + " finds nothing")
	default:
		return what
	}
}

func (k call) findInParents(name string) *value.Value {
	for dir := path.Dir(k.owner().dir); dir != "." && k.host.Charge(100); dir = path.Dir(dir) {
		if name == ".git" && dir == k.Top { // which the fence hides
			return absolute(path.Join(dir, name))
		}
		if _, err := k.home.RealPath(dir); err != nil {
			break
		}
		candidate := path.Join(dir, filepath.ToSlash(name))
		info, err := k.host.Stat(vfs.OSPath(candidate))
		if err == nil && info.IsDir() {
			return absolute(candidate)
		}
		k.reads[candidate] = true
		if err == nil {
			return absolute(candidate)
		}
	}
	return k.absent(opaque(path.Clean(name) + ", which is not in the repository"))
}

func (k call) getEnv(name string) *value.Value {
	if text, ok := k.env.Values[name]; ok {
		return value.Str(text)
	}
	unset := opaque("the environment variable " + name)
	if k.env.Open {
		return value.Derive(k.name, append([]*value.Value{unset}, k.args[1:]...)...)
	}
	if len(k.args) > 1 {
		k.result.Assumed[name] = k.args[1].Text()
	}
	return k.fallback(unset)
}

func (k call) readConfig(name string) *value.Value {
	name = vfs.Locate(k.owner().dir, name)
	if info, err := k.host.Stat(vfs.OSPath(name)); err == nil && info.IsDir() {
		name = path.Join(name, UnitFile)
	}
	other, err := k.open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return k.absent(k.unreadable(name, err))
	case err != nil:
		return k.unreadable(name, err)
	case path.Ext(name) == ".json":
		return k.unreadable(name, errJSON)
	case !k.host.Charge(len(other.file.Src) / value.BytesPerWeight):
		return value.Derive(k.name, k.args...)
	default:
		return other.whole()
	}
}

// readValues returns a tfvars file as JSON.
func (k call) readValues(name string) *value.Value {
	name = vfs.Locate(k.owner().dir, name)
	values, err := k.open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return k.absent(k.unreadable(name, err))
	case err != nil:
		return k.unreadable(name, err)
	default:
		return funcs.Call(k.host, "jsonencode", []*value.Value{values.arguments(&analyzer.Block{Type: "var", Attrs: values.top.Attrs})})
	}
}

// external stands for what another program prints. It depends on the files that the arguments
// name, such as a script or an encrypted file.
func (k call) external() *value.Value {
	parts := append([]*value.Value{opaque(k.name)}, k.args...)
	for _, arg := range k.args {
		name := vfs.OSPath(vfs.Locate(k.owner().dir, arg.Text()))
		if info, err := k.host.Stat(name); err == nil && info.Mode().IsRegular() {
			src, _ := k.host.ReadFile(name) // one that is too large counts by its size
			parts = append(parts, value.Str(fmt.Sprintf("%d %x", info.Size(), sha256.Sum256(src))))
		}
	}
	return value.Derive(k.name, parts...)
}
